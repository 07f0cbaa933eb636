/* A non-blocking TCP connection, with TLS or without, or else a pipe to a host: all that the client knows of
 * the network. */
#ifndef WG_TRANSPORT_H
#define WG_TRANSPORT_H

#include "client/c/host_link.h"
#include "client/c/tls.h"
#include "client/c/worldgen_client.h"

typedef struct wg_transport {
    intptr_t socket; /* -1 while closed */
    bool started;    /* wg_sockets_start has succeeded */
    bool connecting;
    struct addrinfo *addresses; /* the last that the host was found at */
    const char *found_for;      /* the address whose host that was */
    struct addrinfo *trying;
    wg_tls *tls;      /* NULL for plain TCP */
    wg_buffer sealed; /* encrypted bytes that have not been sent yet */
    wg_error failure; /* of a send, for the next exchange to return */
    wg_host_link link;
} wg_transport;

#define WG_TRANSPORT_CLOSED \
    {                       \
        .socket = -1        \
    }

/* Looks up the host, which may block, and starts to connect. It tries each of its addresses in turn. */
wg_status wg_transport_open(wg_transport *transport, const wg_client_options *options, wg_error *error);
void wg_transport_close(wg_transport *transport);
void wg_transport_free(wg_transport *transport);

/* Waits up to `timeout_ms` for the socket, then sends what it can from `out`, and reads up to WG_READ_SIZE
 * bytes into `in`. While closed it only waits. Bytes may have arrived even if it fails. */
wg_status wg_transport_exchange(wg_transport *transport, int timeout_ms, wg_buffer *out, wg_buffer *in,
                                wg_error *error);

/* Sends what fits right now. A failure is left for the next exchange to find. */
void wg_transport_send(wg_transport *transport, wg_buffer *out);

/* A random number that no other client will pick. */
uint64_t wg_transport_nonce(void);

#endif
