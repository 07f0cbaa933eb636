/* What sculpting has changed of one chunk, for the clients that ask for no more than that: the `ground` of a
 * delta's chunk in docs/protocol.md. */
#ifndef WG_GROUND_PATCH_H
#define WG_GROUND_PATCH_H

#include "server/live/base/delta.h"
#include "server/live/edit/brush.h"

/* The decoration of one source that has been lifted. */
typedef struct wg_lifted_rows {
    const char *source; /* the world's text */
    uint32_t *keys;
    float *ys;
    size_t count;
} wg_lifted_rows;

/* Starts zeroed. */
typedef struct wg_ground_patch {
    wg_chunk_coord at;
    wg_sample_block samples; /* within the chunk and its apron; it may be empty */
    WG_LIST(wg_lifted_rows) lifted;
    bool needs_whole_chunk; /* something has moved that a patch cannot carry */
} wg_ground_patch;

/* `y` is in steps. Running out of memory fails the arena. */
void wg_ground_patch_add_row(wg_ground_patch *patch, const wg_world *world, const wg_batch *batch,
                             uint32_t key, int32_t y, wg_arena *arena);

bool wg_ground_patch_is_empty(const wg_ground_patch *patch);

/* Sets the chunk's `patch`, in `arena`, unless the whole chunk is needed. The heights come from the registry.
 */
void wg_ground_patch_encode(const wg_ground_patch *patch, wg_workspace *writer, wg_arena *arena,
                            wg_delta_chunk *chunk, wg_error *error);

#endif
