/* Connections, whatever carries them: when each is read, sent to and closed. A transport moves the bytes. */
#ifndef WG_CONNECTION_H
#define WG_CONNECTION_H

#include "server/host/loop.h"
#include "server/net/connection/tls.h"
#include "server/rpc/peer.h"

typedef struct wg_connection wg_connection;

/* None of these is called from inside one of the transport's reports below. False means that the connection
 * is broken. */
typedef struct wg_connection_transport {
    bool (*send)(wg_connection *connection); /* all of `sending` */
    bool (*set_reading)(wg_connection *connection, bool reading);
    void (*shut)(wg_connection *connection);  /* tells the client that nothing more will come */
    void (*close)(wg_connection *connection); /* at once; wg_connection_release follows */
    bool in_process;                          /* so its client is an admin, and may be idle for ever */
} wg_connection_transport;

/* All the connections of one loop. */
typedef struct wg_connections {
    uv_loop_t *loop;
    const wg_service *service;
    wg_certificate *certificate; /* NULL without TLS */
    size_t most;

    size_t count;           /* until their descriptors are closed */
    size_t turned_away;     /* how many of `count` were over the limit */
    int64_t quiet_until_ms; /* of the log, about those */
    wg_link all;
    wg_turns active;    /* with input to process */
    wg_link unfinished; /* that have had their turn to send, and have more */
    uint64_t flushes;
    wg_link changed; /* whose transport has reported something */
    msgpack_zone zone;
    uint8_t scratch[64 << 10]; /* for a transport, during one call */
} wg_connections;

/* The start of a block from malloc, in which a transport keeps its own fields too. The transport may read the
 * first three fields here. */
struct wg_connection {
    wg_connections *owner;
    wg_slice sending; /* what the transport is writing; the channel counts it as unsent */
    bool closed;

    const wg_connection_transport *transport;
    char host[INET6_ADDRSTRLEN];
    wg_link in_all, in_changed;
    wg_turn turn;
    wg_peer peer;
    wg_peer_state state;
    uv_timer_t deadline;          /* for a hello, then for idleness or expiry, then for a goodbye */
    uint64_t opened_ms, heard_ms; /* by the loop's clock */
    int references;               /* to the block: the timer and the transport */
    uint64_t sent_in_flush;
    bool reading;
    bool input_ended; /* the client has shut its side, and may still be waiting for replies */
    bool moving_off;  /* it is read no more, and leaves once it is owed nothing */
    bool leaving;     /* only what has been written so far will be sent */
    bool turned_away; /* it was one too many */
    bool shut;
    bool broken;
};

/* The caller must have set the first four fields. False if memory runs out. */
bool wg_connections_init(wg_connections *connections);

/* No connection may be left. */
void wg_connections_free(wg_connections *connections);

/* Gives turns to the connections that have input, for a few milliseconds. */
void wg_connections_process(wg_connections *connections);

/* Sends what the live world has for them. Returns whether any has input left, or more to send at once. */
bool wg_connections_flush(wg_connections *connections);

/* Whether any in this process may yet send a request, or has sent one that has not been taken. */
bool wg_connections_have_piped_input(const wg_connections *connections);

/* Ends the connections whose tokens have been revoked or changed. */
void wg_connections_check_tokens(wg_connections *connections);

/* Sends the oldest to other daemons, until only so many stay. Each is first given all that it is owed. */
void wg_connections_move_off(wg_connections *connections, size_t staying);

/* Ends every connection. Each closes once it has sent what it has, or after a moment. */
void wg_connections_finish(wg_connections *connections);

/* ---- A transport's reports. They only take note: the work is done in the loop's next turn. ---- */

/* Takes over the block. `socket` gives the peer's address and has its TCP options set; it is not used in
 * process. */
void wg_connection_open(wg_connection *self, wg_connections *owner, const wg_connection_transport *transport,
                        intptr_t socket);

/* Accepts a client as `tcp`. Returns its socket, which stays libuv's, or -1. */
intptr_t wg_accept(uv_stream_t *listener, uv_tcp_t *tcp);

void wg_connection_received(wg_connection *self, const void *bytes, size_t size);
void wg_connection_input_ended(wg_connection *self);

/* Reports input that the transport cannot take. The client is told why, and the connection ends. */
void wg_connection_refuse(wg_connection *self, const wg_error *error);

/* Reports that all of `sending` has gone. */
void wg_connection_sent(wg_connection *self);
void wg_connection_broke(wg_connection *self);

/* Reports that the descriptor is closed, and that the transport will not touch the block again. */
void wg_connection_release(wg_connection *self);

#endif
