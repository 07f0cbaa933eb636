/* Makes a tile, on a worker. It stores nothing. */
#ifndef WG_TILE_MAKING_H
#define WG_TILE_MAKING_H

#include "proto/tile.h"
#include "server/live/base/context.h"

/* Fills in `tile`, given its `at` and `layers`, from one snapshot of the registry. It lasts until the
 * workspace is next used, or `arena` freed. */
wg_status wg_tile_make(wg_workspace *workspace, const wg_visibilities *visibilities, wg_arena *arena,
                       wg_tile *tile, wg_error *error);

#endif
