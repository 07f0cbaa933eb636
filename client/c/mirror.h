/* The client's own copy of the chunks that it holds, and what each message means for single features. */
#ifndef WG_MIRROR_H
#define WG_MIRROR_H

#include "client/c/lights.h"
#include "proto/base/arena.h"
#include "proto/base/table.h"

/* A chunk's near batches are kept as a chunk of their own. */
typedef enum wg_portion { WG_MAIN_PORTION, WG_NEAR_PORTION, WG_PORTION_COUNT } wg_portion;

/* Starts zeroed, but for `options` and `lights`. Features are found by id across all chunks, since after a
 * break the chunk that one has moved to may arrive before the chunk that it has left. */
typedef struct wg_mirror {
    const wg_client_options *options;
    wg_lights *lights;
    wg_table chunks[WG_PORTION_COUNT];
    wg_table batches;  /* by the hash of their prefix */
    wg_table features; /* by the hash of their id */
    bool failed;       /* memory ran out, so the copy is incomplete */
} wg_mirror;

/* `chunk` lives in `arena`, which the mirror takes over. */
void wg_mirror_put(wg_mirror *mirror, wg_portion portion, const wg_client_chunk *chunk, wg_arena *arena);
void wg_mirror_drop(wg_mirror *mirror, wg_portion portion, int32_t cx, int32_t cz);
void wg_mirror_apply(wg_mirror *mirror, const wg_client_delta *delta);
const wg_client_chunk *wg_mirror_get(const wg_mirror *mirror, wg_portion portion, int32_t cx, int32_t cz);

/* Frees the mirror without calling any callback. */
void wg_mirror_free(wg_mirror *mirror);

#endif
