/* Keeps track of which tiles the client has, as the daemon's `tile` and `drop_tiles` arrive, and mirrors
 * them. They are claimed after a break as chunks are: see held_chunks.h. */
#ifndef WG_HELD_TILES_H
#define WG_HELD_TILES_H

#include "client/c/state.h"
#include "proto/encoding/read.h"
#include "proto/tile_coords.h"

typedef struct wg_held_tile {
    wg_tile_coord at;
    int64_t rev;                  /* -1 once it is from an earlier epoch */
    unsigned layers;              /* those of its ground */
    int64_t claimed_by;           /* as for a chunk */
    const wg_client_tile *mirror; /* in `arena`, or NULL */
    wg_arena arena;
} wg_held_tile;

/* A failure is left in the value's error. */
void wg_receive_tile(wg_client *client, wg_value params);
void wg_receive_drop_tiles(wg_client *client, wg_value params);

/* Each does for tiles what its namesake does for chunks. */
void wg_held_tiles_drop_claimed(wg_client *client, int64_t call, wg_error *error);
void wg_held_tiles_outdate(wg_client *client);
void wg_held_tiles_free(wg_client *client);

#endif
