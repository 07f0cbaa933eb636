/* Which lights are high, low and off for each viewer of one client. It is told what the client holds and
 * where its viewers are, and writes `lights` to the channel. Running out of memory fails the channel. */
#ifndef WG_TIERS_H
#define WG_TIERS_H

#include "server/live/base/channel.h"
#include "server/live/lights/viewer_lights.h"

typedef struct wg_tiers wg_tiers;

/* NULL if memory runs out. */
wg_tiers *wg_tiers_open(const wg_live_context *context, const wg_light_index *index, wg_channel *channel);
void wg_tiers_close(wg_tiers *tiers);

/* Call it when a viewer has appeared or moved, and its view has begun to stream. */
void wg_tiers_view(wg_tiers *tiers, const wg_viewpoint *viewpoint);

/* Call it when the view has all its chunks. This sends the viewer's tiers, if they have changed. */
void wg_tiers_ready(wg_tiers *tiers, int64_t viewer_id);

void wg_tiers_unview(wg_tiers *tiers, int64_t viewer_id);

/* These note that the client has been sent the chunk's features, or has lost them. */
void wg_tiers_hold(wg_tiers *tiers, wg_chunk_coord at, bool with_near);
void wg_tiers_release(wg_tiers *tiers, wg_chunk_coord at);

/* Notes that the client has lost only the chunk's near batches. It must have had every edit that the index
 * has. */
void wg_tiers_release_near(wg_tiers *tiers, wg_chunk_coord at);

/* Forgets all of the client's chunks and viewers. */
void wg_tiers_clear(wg_tiers *tiers);

/* Takes note of an edit to a chunk that the client holds. The index may be further on, but the client must
 * have had every edit that the index has before wg_tiers_ready or wg_tiers_send is called. */
void wg_tiers_follow(wg_tiers *tiers, const wg_delta_chunk *chunk, bool with_near);

/* Sends what has changed, while the channel has room. Tiers can wait for a slow reader: only the latest
 * matter. After a turn's work it stops, and wakes the channel for the rest. */
void wg_tiers_send(wg_tiers *tiers);

#endif
