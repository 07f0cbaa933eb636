#include "server/live/tiles/horizon.h"

#include "server/live/tiles/tile_delivery.h"

#include <assert.h>
#include <stdlib.h>

wg_horizons *wg_horizons_new(const wg_live_base *base)
{
    wg_horizons *horizons = malloc(sizeof *horizons);
    if (!horizons)
        return NULL;
    wg_tile_cache_options options = {base, wg_horizons_on_made, wg_horizons_on_review, horizons};
    *horizons = (wg_horizons){.base = base, .cache = wg_tile_cache_new(&options)};
    if (horizons->cache)
        return horizons;
    free(horizons);
    return NULL;
}

void wg_horizons_free(wg_horizons *horizons)
{
    if (!horizons)
        return;
    assert(horizons->by_channel.count == 0);
    wg_tile_cache_free(horizons->cache);
    wg_table_free(&horizons->by_channel);
    free(horizons);
}

void wg_horizons_reset(wg_horizons *horizons, int64_t rev)
{
    wg_tile_cache_reset(horizons->cache, rev);
}

void wg_horizons_note(wg_horizons *horizons, const wg_delta *delta)
{
    wg_tile_cache_note(horizons->cache, delta);
}

void wg_horizons_begin_step(wg_horizons *horizons)
{
    wg_tile_cache_review(horizons->cache);
}

size_t wg_horizons_trim_cache(wg_horizons *horizons, size_t most_bytes)
{
    wg_tile_cache_trim(horizons->cache, most_bytes);
    return wg_tile_cache_get_figures(horizons->cache).bytes;
}

int64_t wg_horizons_end_step(const wg_horizons *horizons)
{
    return wg_tile_cache_wait_ms(horizons->cache);
}

wg_tile_figures wg_horizons_figures(const wg_horizons *horizons)
{
    wg_tile_cache_figures cache = wg_tile_cache_get_figures(horizons->cache);
    return (wg_tile_figures){cache.bytes, cache.tiles, cache.made, horizons->tiles_sent};
}

wg_horizon *wg_horizon_open(wg_horizons *horizons, wg_channel *channel)
{
    wg_horizon *horizon = malloc(sizeof *horizon);
    if (!horizon || !wg_table_put(&horizons->by_channel, wg_channel_id(channel), horizon)) {
        free(horizon);
        return NULL;
    }
    *horizon = (wg_horizon){.source.start = wg_horizon_start_job, .all = horizons, .channel = channel};
    wg_list_init(&horizon->busy_viewers);
    wg_list_init(&horizon->outdated);
    return horizon;
}

void wg_horizon_close(wg_horizon *horizon)
{
    if (!horizon)
        return;
    wg_horizon_clear(horizon);
    wg_turn_leave(&horizon->source.turn);
    wg_table_remove(&horizon->all->by_channel, wg_channel_id(horizon->channel));
    free(horizon);
}

void wg_horizon_set_compression(wg_horizon *horizon, bool compressed)
{
    horizon->compressed = compressed;
}

void wg_horizon_wake(wg_horizon *horizon)
{
    wg_horizon_deliver(horizon);
    if (!wg_list_empty(&horizon->busy_viewers) || !wg_list_empty(&horizon->outdated))
        wg_job_scheduler_ask(horizon->all->base->jobs, WG_LANE_BULK, &horizon->source);
}
