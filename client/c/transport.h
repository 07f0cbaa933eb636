/* A non-blocking TCP connection: all that the client knows of the operating system's sockets. */
#ifndef WG_TRANSPORT_H
#define WG_TRANSPORT_H

#include "proto/base/buffer.h"

typedef struct wg_transport {
    int socket; /* -1 while closed */
    bool connecting;
    struct addrinfo *addresses; /* looked up once, since that may block */
    struct addrinfo *trying;
} wg_transport;

#define WG_TRANSPORT_CLOSED \
    {                       \
        .socket = -1        \
    }

/* Starts to connect. It tries each of the host's addresses in turn. */
wg_status wg_transport_open(wg_transport *transport, const char *address, wg_error *error);
void wg_transport_close(wg_transport *transport);
void wg_transport_free(wg_transport *transport);

/* Waits up to `timeout_ms` for the socket, then sends from `out` and receives into `in` what it can. While
 * closed it only waits. Bytes may have arrived even if it fails. */
wg_status wg_transport_exchange(wg_transport *transport, int timeout_ms, wg_buffer *out, wg_buffer *in,
                                wg_error *error);

/* Sends what fits right now. A failure is left for the next exchange to find. */
void wg_transport_send(wg_transport *transport, wg_buffer *out);

/* Something that no other client will pick. */
uint64_t wg_transport_nonce(void);

#endif
