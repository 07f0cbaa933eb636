/* `view` and `unview`: a client's viewers, and what they ask for. */
#ifndef WG_VIEW_H
#define WG_VIEW_H

#include "proto/tile.h"
#include "server/live/base/request.h"

typedef struct wg_stream wg_stream;

typedef struct wg_claim {
    wg_chunk_coord at;
    int64_t rev;
    bool near; /* the client has its near batches too */
} wg_claim;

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
        const wg_claim *chunks;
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

void wg_stream_view(wg_stream *stream, wg_incoming call, const wg_view *view);
void wg_stream_unview(wg_stream *stream, wg_incoming call, int64_t viewer_id);

/* The client holds nothing, and its viewers want their discs again. If those are over its limit it is
 * dismissed, with an error that begins with `cause`. */
void wg_viewers_restart(wg_stream *stream, const char *cause);

/* Call it when the channel's area may have changed. Chunks beyond it are dropped, and the viewers stream what
 * it has gained. */
void wg_stream_follow_area(wg_stream *stream);

/* ---- For the rest of this folder ---- */

/* Frees all of a stream's viewers and interests. */
void wg_viewers_clear(wg_stream *stream);

#endif
