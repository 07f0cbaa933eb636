/* The state of the horizons, which only the files of this folder touch. */
#ifndef WG_TILES_STATE_H
#define WG_TILES_STATE_H

#include "proto/base/table.h"
#include "server/live/tiles/plan.h"
#include "server/live/tiles/tile_cache.h"

typedef struct wg_horizons {
    const wg_live_base *base;
    wg_tile_cache *cache;
    wg_table by_channel;
    uint64_t tiles_sent;
} wg_horizons;

typedef struct wg_horizon {
    wg_job_source source;
    wg_horizons *all;
    wg_channel *channel;
    bool compressed;
    wg_table viewers, interests;
    size_t planned;       /* tiles, in all its viewers' plans */
    wg_link busy_viewers; /* those that are owed tiles */
    wg_link outdated;     /* interests that may have to be sent again, though no view waits for them */
} wg_horizon;

/* What a horizon wants of one tile. It exists while one of its viewers wants the tile, or that lingers. */
typedef struct wg_tile_interest {
    wg_horizon *horizon;
    wg_tile_entry *entry;
    wg_link in_entry, in_outdated, in_lingering;
    uint16_t wants[WG_TILE_LAYER_COUNT]; /* viewers that want each layer */
    bool on_client;                      /* it has a copy, which must be dropped in the end */
    bool outdated;                       /* a review has found that the copy lacks an edit */
    uint8_t held;                        /* the layers of the copy; 0 if it is of no use */
    int64_t rev;                         /* the copy shows all edits up to this */
    uint64_t digest;                     /* of the copy; 0 if it was claimed */
} wg_tile_interest;

typedef struct wg_wanted_tile {
    wg_tile_interest *interest;
    unsigned layers;
} wg_wanted_tile;

/* Only viewers that have asked for tiles, or claimed some, have one. */
typedef struct wg_far_viewer {
    wg_far_sight sight;     /* that `wanted` was planned for */
    wg_wanted_tile *wanted; /* nearest first */
    size_t count;
    size_t sent; /* the client has those before this */
    wg_link in_busy;
    /* Interests that nobody wants any more. They are dropped when the viewer is ready, so that the client
     * is never left without ground. */
    wg_link lingering;
} wg_far_viewer;

static inline unsigned wg_tile_interest_wanted(const wg_tile_interest *interest)
{
    return wg_layers_counted(interest->wants, WG_TILE_LAYER_COUNT);
}

static inline const wg_live_context *wg_horizon_context(const wg_horizon *horizon)
{
    return horizon->all->base->context;
}

#endif
