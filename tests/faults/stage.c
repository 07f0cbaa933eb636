#include "tests/faults/stage.h"

#include "proto/base/file.h"
#include "server/gen/base/simd.h"
#include "server/stored/origin/stored_definition.h"
#include "server/stored/origin/world_origin.h"
#include "server/world/load.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

wg_setup stage_setups[STAGE_WORLD_COUNT];
static char folder[PATH_MAX];

/* The first STAGE_FILE_COUNT hold data. */
static const char *const names[] = {STAGE_DATABASE,
                                    STAGE_DATABASE "-wal",
                                    STAGE_DATABASE "-journal",
                                    STAGE_BACKUP,
                                    STAGE_BACKUP "-wal",
                                    STAGE_DATABASE "-shm",
                                    STAGE_DATABASE ".lock",
                                    ".",
                                    "..",
                                    NULL};

void stage_abort(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: not so: %s\n", file, line, condition);
    abort();
}

static bool fetch(void *context, wg_input_kind kind, const char *file, wg_buffer *bytes)
{
    (void)context;
    (void)file;
    const wg_world *first = kind == WG_INPUT_TRIANGLES ? stage_setups[STAGE_FIRST].world : NULL;
    if (first)
        wg_buffer_join(bytes, &first->mesh_files.items[0]->triangles.bytes);
    return first && !bytes->failed;
}

const wg_load_options stage_recall = {.source = {fetch, NULL}};

static wg_setup load_with(const char *old, const char *replacement)
{
    wg_buffer file = {0}, text = {0};
    wg_problems problems = {0};
    REQUIRE(wg_buffer_read_file(&file, STAGE_WORLD_FILE, SIZE_MAX, &(wg_error){0}) == WG_OK);
    const char *start = wg_buffer_text(&file), *found = strstr(start, old);
    REQUIRE(found);
    wg_buffer_print(&text, "%.*s%s%s", (int)(found - start), start, replacement, found + strlen(old));
    wg_setup setup = {NULL, wg_kernels_at(0), STAGE_DATABASE, wg_limits_default()};
    setup.world =
        wg_world_parse(STAGE_WORLD_FILE, text.data, text.size, &setup.limits, &stage_recall, &problems);
    wg_buffer_clear(&text);
    wg_problems_print(&problems, &text);
    fputs(wg_buffer_text(&text), stderr);
    REQUIRE(setup.world);
    wg_buffer_free(&file);
    wg_buffer_free(&text);
    return setup;
}

/* Its meshes come from its database. */
static wg_setup load_release_1(void)
{
    wg_problems problems = {0};
    wg_setup setup = {NULL, wg_kernels_at(0), STAGE_FORMAT_1 "/stored.sqlite", wg_limits_default()};
    setup.world = wg_setup_load_world(&(wg_world_origin){.file = STAGE_FORMAT_1 "/world/world.yaml"}, &setup,
                                      &problems);
    setup.database = STAGE_DATABASE;
    REQUIRE(setup.world);
    wg_problems_free(&problems);
    return setup;
}

void stage_open(void)
{
    /* The files are written thousands of times, so they are better off in memory. */
    if (access("/dev/shm", W_OK) == 0)
        setenv("TMPDIR", "/dev/shm", true);
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/worldgen-faults-XXXXXX", temporary ? temporary : "/tmp");
    REQUIRE(mkdtemp(folder) && chdir(folder) == 0);
    stage_setups[STAGE_FIRST] = load_with("", "");
    stage_setups[STAGE_RESHAPED] =
        load_with("{rock: rock.obj}", "{rock: {file: rock.obj, position: [0, 1, 0]}}");
    stage_setups[STAGE_RAISED] = load_with("height: 10", "height: 11");
    stage_setups[STAGE_REGRIDDED] = load_with("chunk_size: 8", "chunk_size: 16");
    stage_setups[STAGE_RELEASE_1] = load_release_1();
}

/* Removes each file whose name is not in `spared`, if `removing`. Returns the last one's name, or NULL. */
static const char *each_file(const char *const *spared, bool removing)
{
    static char name[NAME_MAX + 1];
    name[0] = '\0';
    DIR *files = opendir(".");
    REQUIRE(files);
    for (const struct dirent *file; (file = readdir(files));) {
        if (wg_text_index(spared, file->d_name) >= 0)
            continue;
        snprintf(name, sizeof name, "%s", file->d_name);
        REQUIRE(!removing || remove(name) == 0);
    }
    closedir(files);
    return name[0] ? name : NULL;
}

const char *stage_stray_file(void)
{
    return each_file(names, false);
}

void stage_save(stage_files *files)
{
    for (size_t i = 0; i < STAGE_FILE_COUNT; i++)
        wg_buffer_read_file(&files->contents[i], names[i], SIZE_MAX, &(wg_error){0});
}

void stage_restore(const stage_files *files)
{
    each_file((const char *[]){".", "..", NULL}, true);
    for (size_t i = 0; i < STAGE_FILE_COUNT; i++) {
        const wg_buffer *bytes = &files->contents[i];
        FILE *file = bytes->data ? fopen(names[i], "wb") : NULL;
        REQUIRE(!bytes->data ||
                (file && fwrite(bytes->data, 1, bytes->size, file) == bytes->size && fclose(file) == 0));
    }
}

void stage_start_from(const char *path)
{
    stage_files files = {0};
    REQUIRE(wg_buffer_read_file(&files.contents[0], path, SIZE_MAX, &(wg_error){0}) == WG_OK);
    stage_restore(&files);
    stage_files_free(&files);
}

void stage_files_free(stage_files *files)
{
    for (size_t i = 0; i < STAGE_FILE_COUNT; i++)
        wg_buffer_free(&files->contents[i]);
}

void stage_forget_database(void)
{
    for (size_t i = 0; i < STAGE_WORLD_COUNT; i++)
        wg_table_free(stage_setups[i].world->no_building);
}

void stage_close(void)
{
    stage_restore(&(stage_files){0});
    REQUIRE(remove(folder) == 0);
    for (size_t i = 0; i < STAGE_WORLD_COUNT; i++)
        wg_world_free((wg_world *)stage_setups[i].world);
}
