/* Tells everyone who holds a chunk what an edit did to it. */
#ifndef WG_DELTAS_H
#define WG_DELTAS_H

#include "server/live/base/delta.h"
#include "server/live/stream/chunk_supply.h"

typedef struct wg_streams wg_streams;

/* Edits are published in the order of their revs, once they are on disk. This takes over `memory`, in which
 * the delta lives. */
void wg_streams_publish(wg_streams *streams, const wg_delta *delta, wg_arena *memory);

#endif
