/* What a `view` asks for. */
#ifndef WG_VIEW_PARAMS_H
#define WG_VIEW_PARAMS_H

#include "proto/tile.h"
#include "server/live/base/context.h"

typedef struct wg_claimed_chunk {
    wg_chunk_coord at;
    int64_t rev;
    bool near; /* the client has its near batches too */
} wg_claimed_chunk;

/* What is not given stays as it was. */
typedef struct wg_view {
    int64_t viewer;
    bool has_position, has_radius, has_near_radius, has_far_radius, has_horizon, has_shadow_budget;
    double position[3];
    double radius, near_radius, far_radius, horizon;
    size_t shadow_budget;
    unsigned layers; /* or 0 */
    struct {
        const char *epoch;
        unsigned layers;
        const wg_claimed_chunk *chunks;
        size_t count;
        const wg_tile_claim *tiles;
        size_t tile_count;
    } have;
} wg_view;

/* How far beyond its radius a viewer keeps a chunk, so that pacing across a border sends nothing. */
static inline double wg_keep_margin(const wg_world *world)
{
    return world->chunk_size;
}

#endif
