#include "client/c/transport.h"

#include "client/c/sockets.h"
#include "proto/address.h"
#include "proto/base/clock.h"
#include "proto/base/hash.h"

enum { MOST_SENT = 1 << 30 };

static wg_socket socket_of(const wg_transport *transport)
{
    return (wg_socket)transport->socket;
}

void wg_transport_close(wg_transport *transport)
{
    if (socket_of(transport) != WG_NO_SOCKET)
        wg_socket_close(socket_of(transport));
    wg_host_link_close(&transport->link);
    transport->socket = -1;
    transport->connecting = false;
    transport->failure.status = WG_OK;
    wg_buffer_clear(&transport->sealed);
}

void wg_transport_free(wg_transport *transport)
{
    wg_transport_close(transport);
    wg_host_link_free(&transport->link);
    wg_tls_destroy(transport->tls);
    wg_buffer_free(&transport->sealed);
    if (transport->addresses)
        freeaddrinfo(transport->addresses);
    if (transport->started)
        wg_sockets_stop();
}

/* A daemon that vanishes with its machine is noticed within half a minute. */
static void set_options(wg_socket socket)
{
    static const int options[][3] = {
        {IPPROTO_TCP, TCP_NODELAY, 1},   {SOL_SOCKET, SO_KEEPALIVE, 1}, {IPPROTO_TCP, TCP_KEEPIDLE, 15},
        {IPPROTO_TCP, TCP_KEEPINTVL, 5}, {IPPROTO_TCP, TCP_KEEPCNT, 3},
    };
    for (size_t i = 0; i < WG_COUNT(options); i++)
        setsockopt(socket, options[i][0], options[i][1], (const void *)&options[i][2], sizeof(int));
}

static wg_status fail_with(wg_error *error, const char *what, int cause)
{
    char text[WG_CAUSE_SIZE];
    return wg_fail(error, WG_NETWORK, "%s: %s", what, wg_cause_text(cause, text));
}

/* Goes on from `transport->trying`. `cause` is why the one before failed. */
static wg_status try_addresses(wg_transport *transport, int cause, wg_error *error)
{
    for (; transport->trying; transport->trying = transport->trying->ai_next) {
        const struct addrinfo *address = transport->trying;
        wg_socket socket = wg_socket_open(address->ai_family);
        transport->socket = (intptr_t)socket;
        if (socket != WG_NO_SOCKET &&
            (connect(socket, address->ai_addr, (socklen_t)address->ai_addrlen) == 0 ||
             wg_cause_is_wait(wg_socket_cause()))) {
            set_options(socket);
            transport->connecting = true;
            return WG_OK;
        }
        cause = wg_socket_cause();
        wg_transport_close(transport);
    }
    return fail_with(error, "cannot connect", cause);
}

/* A daemon may come back at another address. While its name cannot be looked up, the last ones serve. */
static wg_status look_up(wg_transport *transport, const wg_address *address, wg_error *error)
{
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found;
    char text[WG_CAUSE_SIZE];
    int result = getaddrinfo(address->host, address->port, &hints, &found);
    if (result != 0)
        return transport->addresses
                   ? WG_OK
                   : wg_fail(error, WG_NETWORK, "cannot find the host: %s", wg_lookup_text(result, text));
    if (transport->addresses)
        freeaddrinfo(transport->addresses);
    transport->addresses = found;
    return WG_OK;
}

wg_status wg_transport_open(wg_transport *transport, const wg_client_options *options, wg_error *error)
{
    if (options->host || options->host_connect)
        return wg_host_link_open(&transport->link, options, error);
    wg_address address;
    if (wg_address_parse(options->address, &address, error) != WG_OK)
        return error->status;
    if (transport->addresses && transport->found_for != options->address) {
        freeaddrinfo(transport->addresses);
        transport->addresses = NULL;
    }
    transport->found_for = options->address;
    if (!transport->started && !(transport->started = wg_sockets_start()))
        return wg_fail(error, WG_NETWORK, "the system's sockets cannot be started");
    if (options->tls && !transport->tls && !(transport->tls = wg_tls_create(options->ca_file, error)))
        return error->status;
    if ((transport->tls && wg_tls_start(transport->tls, address.host, error) != WG_OK) ||
        look_up(transport, &address, error) != WG_OK)
        return error->status;
    transport->trying = transport->addresses;
    return try_addresses(transport, 0, error);
}

static wg_status finish_connecting(wg_transport *transport, wg_error *error)
{
    int cause = 0;
    socklen_t size = sizeof cause;
    if (getsockopt(socket_of(transport), SOL_SOCKET, SO_ERROR, (void *)&cause, &size) != 0)
        cause = wg_socket_cause();
    transport->connecting = false;
    if (cause == 0)
        return WG_OK;
    wg_transport_close(transport);
    transport->trying = transport->trying->ai_next;
    return try_addresses(transport, cause, error);
}

/* Returns whether the socket took all of it. */
static bool send_some(const wg_transport *transport, wg_buffer *bytes)
{
    wg_io_size size = (wg_io_size)(bytes->size < MOST_SENT ? bytes->size : MOST_SENT);
    intptr_t sent = size ? send(socket_of(transport), (const void *)bytes->data, size, WG_SEND_FLAGS) : 0;
    wg_buffer_consume(bytes, sent > 0 ? (size_t)sent : 0);
    return sent > 0 && bytes->size == 0;
}

void wg_transport_send(wg_transport *transport, wg_buffer *out)
{
    if (wg_host_link_is_open(&transport->link) && !out->failed)
        wg_host_link_send(&transport->link, out);
    if (socket_of(transport) == WG_NO_SOCKET || transport->connecting || out->failed)
        return;
    if (!transport->tls) {
        send_some(transport, out);
        return;
    }
    /* This leaves something in `sealed` whenever the socket is what holds things up. */
    do {
        if (transport->sealed.size == 0 && transport->failure.status == WG_OK)
            wg_tls_seal(transport->tls, out, &transport->sealed, &transport->failure);
    } while (send_some(transport, &transport->sealed));
}

static wg_status receive(wg_transport *transport, wg_buffer *in, wg_error *error)
{
    uint8_t *room = wg_buffer_reserve(in, WG_READ_SIZE);
    if (!room)
        return wg_fail_memory(error);
    intptr_t size = recv(socket_of(transport), (void *)room, WG_READ_SIZE, 0);
    if (size == 0)
        return wg_fail(error, WG_NETWORK, "the daemon closed the connection");
    if (size < 0) {
        int cause = wg_socket_cause();
        return wg_cause_is_wait(cause) ? WG_OK : fail_with(error, "the connection broke", cause);
    }
    if (transport->tls)
        return wg_tls_unseal(transport->tls, room, (size_t)size, in, error);
    in->size += (size_t)size;
    return WG_OK;
}

wg_status wg_transport_exchange(wg_transport *transport, int timeout_ms, wg_buffer *out, wg_buffer *in,
                                wg_error *error)
{
    if (out->failed)
        return wg_fail_memory(error);
    if (wg_host_link_is_open(&transport->link))
        return wg_host_link_exchange(&transport->link, timeout_ms, out, in, error);
    if (transport->failure.status != WG_OK)
        return wg_fail(error, transport->failure.status, "%s", transport->failure.message);
    bool writing = transport->connecting || (transport->tls ? &transport->sealed : out)->size > 0;
    unsigned ready = wg_socket_wait(socket_of(transport), writing, timeout_ms);
    if (!ready)
        return WG_OK;
    if (transport->connecting && (finish_connecting(transport, error) != WG_OK || transport->connecting))
        return error->status;
    if (ready & WG_WRITABLE)
        wg_transport_send(transport, out);
    return ready & WG_READABLE ? receive(transport, in, error) : WG_OK;
}

uint64_t wg_transport_nonce(void)
{
    uint64_t nonce;
    return wg_random_bits(&nonce) ? nonce
                                  : wg_hash_number((uintptr_t)&nonce, (uint64_t)(wg_steady_seconds() * 1e9));
}
