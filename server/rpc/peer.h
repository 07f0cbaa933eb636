/* The protocol's end of one connection: bytes in, method calls out. It knows no transport. */
#ifndef WG_PEER_H
#define WG_PEER_H

#include "proto/encoding/frame.h"
#include "server/rpc/rpc.h"

typedef struct wg_peer {
    wg_caller caller;
    wg_buffer in; /* the transport appends to it */
    wg_frame_scanner scanner;
} wg_peer;

/* `owner` is the session's. False if memory runs out. */
bool wg_peer_open(wg_peer *peer, const wg_service *service, void *owner);
void wg_peer_close(wg_peer *peer);

typedef enum wg_peer_state {
    WG_PEER_NEEDS_INPUT,
    WG_PEER_HAS_MORE, /* its turn is over: call again once others have had theirs */
    WG_PEER_PAUSED,   /* call again when its channel needs I/O */
} wg_peer_state;

/* Handles whole messages that have arrived, for one turn, and adds the time that took to `spent_us`. `zone`
 * is scratch. */
wg_peer_state wg_peer_process(wg_peer *peer, msgpack_zone *zone, int64_t *spent_us);

#endif
