/* What clients see beyond their chunks. A horizon is the tiles of one connection: which its viewers want,
 * which it holds, and their sending. */
#ifndef WG_HORIZON_H
#define WG_HORIZON_H

#include "server/live/base/base.h"
#include "server/live/base/delta.h"
#include "server/live/tiles/plan.h"

typedef struct wg_horizons wg_horizons;
typedef struct wg_horizon wg_horizon;

/* ---- The horizons of all clients ---- */

typedef struct wg_tile_figures {
    uint64_t cache_bytes, cached, made, sent;
} wg_tile_figures;

/* NULL if memory runs out. When it is freed no horizon is open, and no job out. */
wg_horizons *wg_horizons_new(const wg_live_base *base);
void wg_horizons_free(wg_horizons *horizons);

/* For a new definition, while no job is out: forgets all tiles. Clear each horizon next. */
void wg_horizons_reset(wg_horizons *horizons, int64_t rev);

/* An edit is being published. */
void wg_horizons_note(wg_horizons *horizons, const wg_delta *delta);

/* A step is the first, then waking, then the second, then starting jobs, and then the third, which returns
 * the milliseconds until the next step is due. The second returns the bytes that stay cached. */
void wg_horizons_begin_step(wg_horizons *horizons);
size_t wg_horizons_trim_cache(wg_horizons *horizons, size_t most_bytes);
int64_t wg_horizons_end_step(const wg_horizons *horizons);

wg_tile_figures wg_horizons_figures(const wg_horizons *horizons);

/* ---- One client's ---- */

/* NULL if memory runs out. */
wg_horizon *wg_horizon_open(wg_horizons *horizons, wg_channel *channel);
void wg_horizon_close(wg_horizon *horizon);

/* It has no viewers, and the client holds no tiles. */
void wg_horizon_clear(wg_horizon *horizon);

void wg_horizon_set_compression(wg_horizon *horizon, bool compressed);

/* Fails with WG_LIMIT if the connection would want too many tiles. */
wg_status wg_horizon_check(const wg_horizon *horizon, int64_t viewer, const wg_far_sight *sight,
                           wg_error *error);

/* The sight has been checked. Running out of memory, here or below, fails the channel. */
void wg_horizon_view(wg_horizon *horizon, int64_t viewer, const wg_far_sight *sight);

/* After that viewer's view: the client says that it holds these. */
void wg_horizon_claim(wg_horizon *horizon, int64_t viewer, const char *epoch, unsigned layers,
                      const wg_tile_claim *claims, size_t count);

/* Drops the tiles that no other viewer wants. */
void wg_horizon_unview(wg_horizon *horizon, int64_t viewer);

/* Sends the tiles that are at hand, while the channel has room, and asks for turns to make the others. It
 * wakes the channel when a viewer has all of its. */
void wg_horizon_wake(wg_horizon *horizon);

/* The viewer has its chunks. False if it lacks tiles; otherwise those that they replace are dropped, and it
 * is ready. */
bool wg_horizon_finish(wg_horizon *horizon, int64_t viewer);

#endif
