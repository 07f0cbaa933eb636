#include "server/stored/origin/old_world.h"

#include "server/stored/origin/stored_definition.h"
#include "server/stored/origin/world_origin.h"
#include "server/world/load.h"
#include "storage/journal.h"
#include "storage/location.h"

#include <string.h>

enum { CHANGES_NAMED = 5 };

typedef struct fetching {
    wg_registry *registry;
    wg_error *error;
    bool lacks_table, lacks_picture;
} fetching;

static bool fetch(void *context, wg_input_kind kind, const char *name, wg_buffer *bytes)
{
    fetching *self = context;
    wg_error error = *self->error;
    if (kind == WG_INPUT_MODEL)
        return false;
    if (kind == WG_INPUT_TRIANGLES)
        wg_registry_get_mesh(self->registry, name, bytes, &error);
    else
        wg_registry_get_file(self->registry, name, bytes, &error);
    self->lacks_table |= kind == WG_INPUT_TABLE && error.status == WG_NOT_FOUND;
    self->lacks_picture |= kind == WG_INPUT_PICTURE && error.status == WG_NOT_FOUND;
    if (error.status != WG_NOT_FOUND)
        *self->error = error;
    return error.status == WG_OK;
}

static void refuse(const char *causes, bool lacks_picture, wg_error *error)
{
    wg_fail(error, WG_CONFLICT,
            "edited chunks cannot be kept, because the old ground cannot be made again:\n%s%s", causes,
            lacks_picture ? "A database of format 1 holds no pictures. Put the old files back and serve it "
                            "once, which stores them; then change them"
                          : "Put the old files back, or apply without keeping them");
}

static wg_world *parse(wg_workspace *workspace, const char *file, const char *seed, const wg_buffer *text,
                       fetching *files, wg_error *error)
{
    const wg_limits *limits = &workspace->setup->limits;
    wg_load_options options = {
        .source = {fetch, files}, .seed = seed, .ignored_keys = (const char *[]){"models", NULL}};
    wg_problems problems = {0};
    wg_world *world = wg_world_parse(file, text->data, text->size, limits, &options, &problems);
    /* The rules are needed only for chunks that were never stored, so a lost table is no reason to refuse. */
    if (!world && files->lacks_table && !problems.out_of_memory) {
        static const char *const all_but_ground[] = {"models",   "tables", "collections",
                                                     "features", "zones",  NULL};
        options.ignored_keys = all_but_ground;
        wg_problems_free(&problems);
        world = wg_world_parse(file, text->data, text->size, limits, &options, &problems);
    }
    world = wg_with_places(world, file, workspace->setup->kernels, &problems);
    if (!world && problems.out_of_memory)
        wg_fail_memory(error);
    wg_buffer lines = {0};
    for (size_t i = 0; i < problems.kept && i < CHANGES_NAMED; i++)
        wg_buffer_print(&lines, "  %s\n", problems.items[i].cause);
    if (!world)
        refuse(wg_buffer_text(&lines), files->lacks_picture, error);
    wg_buffer_free(&lines);
    wg_problems_free(&problems);
    return world;
}

wg_world *wg_old_world_load(wg_workspace *workspace, const wg_definition *stored, const char *file,
                            wg_error *error)
{
    wg_buffer text = {0}, changes = {0};
    fetching files = {.registry = workspace->registry, .error = error};
    wg_world *world = wg_registry_get_source(workspace->registry, &text, error) == WG_OK
                          ? parse(workspace, file, stored->own_seed, &text, &files, error)
                          : NULL;
    if (world && wg_stored_definition_compare(world, stored, CHANGES_NAMED, &changes) > 0)
        refuse(wg_buffer_text(&changes), files.lacks_picture, error);
    if (world)
        wg_stored_definition_complete(world, workspace->registry, error);
    wg_buffer_free(&changes);
    wg_buffer_free(&text);
    if (error->status == WG_OK)
        return world;
    wg_world_free(world);
    return NULL;
}

/* ---- All of it, for a daemon that must serve it ---- */

/* NULL unless it comes out as it was recorded. Without its models, it needs nothing from the disk. */
static wg_world *parse_whole(const wg_workspace *reader, const char *file, const char *seed, bool with_models,
                             wg_problems *problems, wg_error *error)
{
    wg_setup setup = *reader->setup;
    wg_buffer text = {0};
    fetching files = {.registry = reader->registry, .error = error};
    wg_load_options options = {.source = {fetch, &files},
                               .source_only = !with_models,
                               .seed = seed,
                               .ignored_keys = with_models ? NULL : (const char *[]){"models", NULL}};
    wg_world *world = NULL;
    if (wg_registry_get_source(reader->registry, &text, error) == WG_OK)
        world = wg_world_parse(file, text.data, text.size, &setup.limits, &options, problems);
    wg_buffer_free(&text);
    setup.world = world = wg_with_places(world, file, setup.kernels, problems);
    if (!world && problems->out_of_memory)
        wg_fail_memory(error);
    wg_workspace trial = {.setup = &setup, .registry = reader->registry};
    bool differs = world && wg_stored_definition_is_outdated(&trial, error);
    wg_arena_free(&trial.arena);
    if (!differs)
        return world;
    wg_problem_add(problems, (wg_file_position){.file = file}, "it does not come out as it was recorded");
    wg_world_free(world);
    return NULL;
}

/* NULL after setting `refusal`, or `error`. */
static wg_world *load_whole(const wg_workspace *reader, const wg_definition *stored, const char *file,
                            wg_error *refusal, wg_error *error)
{
    wg_problems problems = {0};
    wg_world *world = parse_whole(reader, file, stored->own_seed, true, &problems, error);
    wg_problems_free(&problems);
    if (!world)
        world = parse_whole(reader, file, stored->own_seed, false, &problems, error);
    if (!world && problems.kept > 0)
        wg_fail(refusal, WG_CONFLICT,
                "the definition in %s cannot be loaded: %s. Use the worldgen and the limits that applied it, "
                "or replace it with `worldgen apply`",
                wg_database_label(reader->setup->database).text, problems.items[0].cause);
    wg_problems_free(&problems);
    return world;
}

static void read_shared(wg_workspace *reader, const char *file, wg_shared_world *shared, wg_error *error)
{
    const wg_world *own = reader->setup->world;
    wg_arena arena = {0};
    wg_definition stored;
    wg_error refusal = {0};
    wg_stored_definition_read(reader->registry, &arena, &stored, error);
    if (stored.generator != WG_GENERATOR_VERSION)
        wg_fail(&refusal, WG_CONFLICT,
                "%s was made by generator version %d, and this worldgen has version %d",
                wg_database_label(reader->setup->database).text, stored.generator, WG_GENERATOR_VERSION);
    else if (own && own->own_seed)
        wg_stored_definition_check_seed(reader, &stored, &refusal);
    if (refusal.status == WG_OK && (!own || wg_stored_definition_is_outdated(reader, error)))
        shared->world = load_whole(reader, &stored, file, &refusal, error);
    if (refusal.status == WG_OK && error->status == WG_OK)
        wg_stored_definition_complete(shared->world ? shared->world : own, reader->registry, error);
    /* A lost connection must not be taken for a definition that is unfit. */
    if (wg_registry_get_rev(reader->registry, &(int64_t){0}, error) == WG_OK)
        *error = refusal;
    wg_arena_free(&arena);
}

wg_status wg_shared_world_load(const wg_setup *setup, const char *file, wg_shared_world *shared,
                               wg_error *error)
{
    *shared = (wg_shared_world){0};
    wg_workspace reader;
    wg_lineage lineage;
    if (wg_workspace_open(&reader, setup, WG_READ, error) == WG_OK && reader.registry) {
        wg_registry_begin(reader.registry, error);
        if (wg_registry_get_lineage(reader.registry, &lineage, error) == WG_OK && lineage.epoch != 0)
            read_shared(&reader, file, shared, error);
        shared->definition = lineage.definition;
        wg_registry_end(reader.registry, error);
    }
    wg_workspace_close(&reader);
    if (error->status != WG_OK) {
        wg_world_free(shared->world);
        shared->world = NULL;
    }
    return error->status;
}
