#include "server/mesh/import.h"

#include "proto/base/hash.h"
#include "proto/base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* From bin or lib, from a lib with a folder for each architecture, or wherever a game keeps them both. */
static void find_importer(char path[PATH_MAX])
{
    static const char *const places[] = {"../libexec/worldgen/", "../../libexec/worldgen/", ""};
    const char *named = getenv("WORLDGEN_IMPORTER");
    char folder[PATH_MAX];
    if (named) {
        snprintf(path, PATH_MAX, "%s", named);
        return;
    }
    wg_own_folder(folder);
    /* It ends at the first again, which is then the one that is said to be missing. */
    for (size_t i = 0; i <= WG_COUNT(places); i++) {
        snprintf(path, PATH_MAX, "%.*s/%sworldgen-import", PATH_MAX - 64, folder,
                 places[i % WG_COUNT(places)]);
        if (access(path, X_OK) == 0)
            return;
    }
}

/* Returns an errno. The child's alarm must work whatever this thread blocks or ignores. */
static int spawn(char *const *arguments, int output, pid_t *child)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    int failure = posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    if (!failure)
        failure = posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    if (!failure)
        failure = posix_spawn(child, arguments[0], &files, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

/* Returns the end of a pipe from the child, or -1. */
static int start(const char *path, const wg_limits *limits, pid_t *child, wg_error *error)
{
    const size_t caps[] = {limits->mesh_mb, limits->mesh_triangles, limits->import_seconds,
                           limits->import_mb};
    char program[PATH_MAX];
    char texts[WG_COUNT(caps)][24];
    find_importer(program);
    for (size_t i = 0; i < WG_COUNT(caps); i++)
        snprintf(texts[i], sizeof texts[i], "%zu", caps[i]);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        wg_fail(error, WG_STORAGE, "cannot start the importer: %s", strerror(errno));
        return -1;
    }
    int failure = spawn((char *[]){program, (char *)path, texts[0], texts[1], texts[2], texts[3], NULL},
                        ends[1], child);
    close(ends[1]);
    if (!failure)
        return ends[0];
    close(ends[0]);
    wg_fail(error, WG_STORAGE,
            "cannot start the importer, %s: %s; a world made by `worldgen bundle` needs none", program,
            strerror(failure));
    return -1;
}

static void read_all(int from, wg_buffer *bytes)
{
    enum { STEP = 1 << 16 };
    for (uint8_t *room; (room = wg_buffer_reserve(bytes, STEP));) {
        ssize_t size = read(from, room, STEP);
        if (size > 0)
            bytes->size += (size_t)size;
        else if (size == 0 || errno != EINTR)
            return;
    }
}

wg_status wg_import(const char *path, const wg_limits *limits, wg_triangles *triangles, wg_error *error)
{
    pid_t child = 0;
    int from = start(path, limits, &child, error);
    if (from < 0)
        return error->status;
    wg_buffer *output = &triangles->bytes;
    wg_buffer_clear(output);
    read_all(from, output);
    close(from);
    int status = 0;
    pid_t ended;
    while ((ended = waitpid(child, &status, 0)) < 0 && errno == EINTR)
        continue;
    /* A game may ignore or reap its children. The output must then speak for itself. */
    if (ended < 0 && !output->failed &&
        (output->size < sizeof(uint32_t) ||
         memcmp(output->data, &(uint32_t){WG_TRIANGLES_MAGIC}, sizeof(uint32_t)) != 0))
        return wg_fail(error, WG_INVALID, "%s",
                       output->size > 0 ? wg_buffer_text(output) : "the importer gave out on it");

    if (output->failed)
        return wg_fail_memory(error);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return wg_fail(error, WG_LIMIT, "importing it took longer than the limit of %zu s (import_seconds)",
                       limits->import_seconds);
    if (WIFSIGNALED(status))
        return wg_fail(error, WG_INVALID, "the importer gave out on it (%s); it may be damaged or cut short",
                       strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) == 0)
        return wg_triangles_parse(triangles, error);
    if (output->size > 0)
        return wg_fail(error, WG_INVALID, "%s", wg_buffer_text(output));
    return wg_fail(error, WG_INVALID, "the importer ended with status %d, and no reason",
                   WEXITSTATUS(status));
}

void wg_source_path(const char *path, const wg_mesh_source *source, wg_buffer *out)
{
    const char *slash = strrchr(path, '/');
    wg_buffer_print(out, "%.*s%.*s", slash ? (int)(slash - path) + 1 : 0, path, source->name_size,
                    source->name);
}

bool wg_import_is_current(const char *path, const wg_limits *limits, const wg_triangles *triangles)
{
    wg_buffer name = {0};
    wg_buffer bytes = {0};
    bool current = triangles->count <= limits->mesh_triangles;
    wg_mesh_source source;
    for (const char *cursor = triangles->sources; current && wg_source_next(&cursor, &source);) {
        wg_buffer_clear(&name);
        wg_buffer_clear(&bytes);
        wg_source_path(path, &source, &name);
        current = wg_buffer_read_file(&bytes, wg_buffer_text(&name), limits->mesh_mb << 20, &(wg_error){0}) ==
                      WG_OK &&
                  wg_hash_bytes(0, bytes.data, bytes.size) == source.hash;
    }
    wg_buffer_free(&name);
    wg_buffer_free(&bytes);
    return current;
}
