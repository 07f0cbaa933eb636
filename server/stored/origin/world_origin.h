/* Where a world comes from, and loading it with what its database remembers. */
#ifndef WG_WORLD_ORIGIN_H
#define WG_WORLD_ORIGIN_H

#include "server/stored/reading/workspace.h"
#include "server/world/schema/problems.h"

typedef struct wg_world_origin {
    const char *file;   /* a world file or a bundle; with `bundle`, only a name for messages */
    const void *bundle; /* in memory, or NULL */
    size_t bundle_size;
    const char *seed; /* in place of the file's, or NULL */
    bool hold_models;
} wg_world_origin;

enum { WG_SEED_MAX_BYTES = 1024 };

/* The file that a user means by WORLD, and the database that goes with a file unless another is named. Both
 * are NULL if memory runs out, and wg_database_beside accepts a NULL `file`. */
const char *wg_world_file_at(const char *path, wg_arena *arena);
const char *wg_database_beside(const char *file, wg_arena *arena);

/* The message does not name the option. */
wg_status wg_seed_check(const char *seed, wg_error *error);

/* Completes a world that has just been read, by wg_found_places. If that fails it frees the world, adds the
 * problem and returns NULL, as it does for a NULL `world`. With NULL `kernels` it uses the fastest. */
wg_world *wg_with_places(wg_world *world, const char *file, const wg_kernels *kernels, wg_problems *problems);

/* wg_world_load and wg_with_places, under the setup's limits. Its database gives the triangles of unchanged
 * meshes, and the seed that it was made with unless the origin has one. Any thread may call it. */
wg_world *wg_setup_load_world(const wg_world_origin *origin, const wg_setup *setup, wg_problems *problems);

#endif
