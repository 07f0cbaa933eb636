/* Sends each viewer its tiles, nearest first, replaces those that are outdated, and asks for what is missing.
 */
#ifndef WG_TILE_DELIVERY_H
#define WG_TILE_DELIVERY_H

#include "server/live/tiles/state.h"

/* Sends what is at hand, while the channel has room. */
void wg_horizon_deliver(wg_horizon *horizon);

/* A horizon's `source.start`. */
bool wg_horizon_start_job(wg_job_source *source);

/* The cache's `on_made`, whose context is the horizons, and its `on_review`. */
void wg_horizons_on_made(void *context, wg_tile_entry *entry, uint64_t requester, int64_t spent_us);
void wg_horizons_on_review(wg_tile_entry *entry);

#endif
