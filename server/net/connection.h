/* TCP connections: they move bytes between sockets and peers. */
#ifndef WG_CONNECTION_H
#define WG_CONNECTION_H

#include "server/net/peer.h"

#include <uv.h>

/* All the connections of one loop. */
typedef struct wg_connections {
    wg_live *live;
    const wg_tokens *tokens;
    void (*log)(const char *message);
    size_t most;
    size_t count;
    wg_link all;
    wg_link active; /* with input to process */
    msgpack_zone zone;
    char read_buffer[64 << 10];
} wg_connections;

/* The caller has set the first four fields. False if memory runs out. */
bool wg_connections_init(wg_connections *connections);

/* None is left. */
void wg_connections_free(wg_connections *connections);

void wg_connections_accept(wg_connections *connections, uv_stream_t *listener);

/* Gives each connection that has input one turn. */
void wg_connections_process(wg_connections *connections);

/* Sends what the live world has for them. Returns whether any has input left. */
bool wg_connections_flush(wg_connections *connections);

/* Each closes once it has sent what it has, or after a moment. */
void wg_connections_finish(wg_connections *connections);

#endif
