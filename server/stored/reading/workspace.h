/* What one thread needs to read a world as it is now: the generator and the registry, with edits laid over
 * both. */
#ifndef WG_WORKSPACE_H
#define WG_WORKSPACE_H

#include "proto/compress.h"
#include "proto/limits.h"
#include "server/gen/generate.h"
#include "server/gen/scatter/base/surroundings.h"
#include "server/stored/reading/earthworks.h"
#include "storage/upkeep.h"

/* A setup must outlive all that is opened with it. */
typedef struct wg_setup {
    const wg_world *world;
    const wg_kernels *kernels;
    const char *database; /* NULL for the world as generated */
    wg_limits limits;
} wg_setup;

/* What stands in the chunk where wg_workspace_ground last looked. */
typedef struct wg_ground_cache {
    wg_chunk_coord at;
    size_t uses_left;
    wg_surroundings around;
    wg_generator generator; /* over `arena` */
    wg_arena arena;
} wg_ground_cache;

/* It must not move while it is open. */
typedef struct wg_workspace {
    const wg_setup *setup;
    wg_registry *registry;  /* NULL without a database */
    wg_generator generator; /* over `arena`. It knows nothing of sculpting */
    wg_arena arena; /* reset by most functions below: what one returns lasts until the next is called */
    wg_ground_cache ground;
    wg_next_offsets *next_offsets; /* NULL, except during a step that prepares the next edition */
    struct wg_follower *follower;  /* NULL, except for the writer of a daemon whose registry is shared */
    wg_buffer scratch;
    wg_compressor *compressor;
} wg_workspace;

/* For reading, a database that does not exist is the same as none. Close the workspace even if this fails. */
wg_status wg_workspace_open(wg_workspace *workspace, const wg_setup *setup, wg_access access,
                            wg_error *error);
void wg_workspace_close(wg_workspace *workspace);

/* Switches the workspace to another definition of the same database. */
void wg_workspace_set_setup(wg_workspace *workspace, const wg_setup *setup);

/* Opens the workspace's earthworks, which the caller closes. */
wg_earthworks wg_workspace_earthworks(const wg_workspace *workspace, wg_error *error);

/* Has the regions under a point cached, so that a transaction to come need not wait while they are built. If
 * memory runs out, that is left for the transaction to find. */
void wg_workspace_warm(wg_workspace *workspace, double x, double z);

/* wg_chunk_generate into `arena`, on the sculpted ground. */
wg_status wg_workspace_generate(wg_workspace *workspace, unsigned parts, wg_arena *arena, wg_chunk *chunk,
                                wg_error *error);

/* The chunk `at` with the WG_MAKE_ `parts` asked for: what is stored is loaded, and the rest generated. */
wg_status wg_workspace_load(wg_workspace *workspace, wg_chunk_coord at, unsigned parts, wg_chunk *chunk,
                            wg_error *error);

static inline bool wg_is_beyond_edge(double x, double z)
{
    return fabs(x) > WG_WORLD_EXTENT || fabs(z) > WG_WORLD_EXTENT;
}

/* Takes out of a chunk's batches the props that stand in clearings, and all that is beyond the world's edge.
 */
wg_status wg_workspace_hide_cleared(wg_workspace *workspace, wg_chunk *chunk, wg_error *error);

/* Takes cleared and edited features out of the batches of the chunk just loaded, and adds those that stand
 * there now. A reader calls wg_workspace_load and this inside one transaction. */
wg_status wg_workspace_overlay(wg_workspace *workspace, wg_chunk *chunk, wg_error *error);

/* wg_workspace_load and then wg_workspace_overlay: the chunk as clients see it. */
wg_status wg_workspace_view(wg_workspace *workspace, wg_chunk_coord at, unsigned parts, wg_chunk *chunk,
                            wg_error *error);

/* Whether a loaded chunk has anything that the registry lacks. */
bool wg_chunk_needs_storing(const wg_world *world, const wg_chunk *chunk);

#endif
