/* Keeps track of which chunks the client has, as the daemon's `chunk`, `drop` and `delta` arrive. After a
 * break, views claim these chunks, so that the daemon need not send them again. */
#ifndef WG_HELD_CHUNKS_H
#define WG_HELD_CHUNKS_H

#include "client/c/state.h"
#include "proto/encoding/read.h"
#include "proto/space/coords.h"

typedef struct wg_held_chunk {
    wg_chunk_coord at;
    int64_t rev; /* -1 once it is from an earlier epoch */
    unsigned layers;
    bool has_near;      /* its near batches, apart from it */
    bool near_is_stale; /* so they must not be claimed */
    int64_t claimed_by; /* the view call that has claimed it; 0 if it came on this connection */
} wg_held_chunk;

enum { WG_UNCLAIMED = -1, WG_ANY_CLAIM = -2 };

/* A failure is left in the value's error. */
void wg_receive_chunk(wg_client *client, wg_value params);
void wg_receive_drop(wg_client *client, wg_value params);
void wg_receive_near(wg_client *client, wg_value params);
void wg_receive_drop_near(wg_client *client, wg_value params);
void wg_receive_delta(wg_client *client, wg_value params);

/* Drops every chunk with this `claimed_by`, or with any. */
void wg_held_drop_claimed(wg_client *client, int64_t call, wg_error *error);

/* No chunk can be trusted until it has come again, as when the daemon has restarted. */
void wg_held_outdate(wg_client *client);

void wg_held_free(wg_client *client);

#endif
