#include "client/c/transport.h"

#include "proto/address.h"
#include "proto/base/clock.h"
#include "proto/base/hash.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { READ_SIZE = 64 << 10, MOST_READS = 16 };

void wg_transport_close(wg_transport *transport)
{
    if (transport->socket >= 0)
        close(transport->socket);
    transport->socket = -1;
    transport->connecting = false;
}

void wg_transport_free(wg_transport *transport)
{
    wg_transport_close(transport);
    if (transport->addresses)
        freeaddrinfo(transport->addresses);
    transport->addresses = NULL;
}

/* A daemon that vanishes with its machine is noticed within half a minute. */
static void set_options(int socket)
{
    static const int options[][3] = {
        {IPPROTO_TCP, TCP_NODELAY, 1},   {SOL_SOCKET, SO_KEEPALIVE, 1}, {IPPROTO_TCP, TCP_KEEPIDLE, 15},
        {IPPROTO_TCP, TCP_KEEPINTVL, 5}, {IPPROTO_TCP, TCP_KEEPCNT, 3},
    };
    for (size_t i = 0; i < WG_COUNT(options); i++)
        setsockopt(socket, options[i][0], options[i][1], &options[i][2], sizeof(int));
}

/* Goes on from `transport->trying`. `cause` is why the one before failed. */
static wg_status try_addresses(wg_transport *transport, int cause, wg_error *error)
{
    for (; transport->trying; transport->trying = transport->trying->ai_next) {
        const struct addrinfo *address = transport->trying;
        transport->socket = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        if (transport->socket >= 0 &&
            (connect(transport->socket, address->ai_addr, address->ai_addrlen) == 0 ||
             errno == EINPROGRESS)) {
            set_options(transport->socket);
            transport->connecting = true;
            return WG_OK;
        }
        cause = errno;
        wg_transport_close(transport);
    }
    return wg_fail(error, WG_NETWORK, "cannot connect: %s", strerror(cause));
}

wg_status wg_transport_open(wg_transport *transport, const char *address, wg_error *error)
{
    wg_address parts;
    if (wg_address_parse(address, &parts, error) != WG_OK)
        return error->status;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int result =
        transport->addresses ? 0 : getaddrinfo(parts.host, parts.port, &hints, &transport->addresses);
    if (result != 0)
        return wg_fail(error, WG_NETWORK, "cannot find the host: %s", gai_strerror(result));
    transport->trying = transport->addresses;
    return try_addresses(transport, 0, error);
}

static wg_status finish_connecting(wg_transport *transport, wg_error *error)
{
    int cause = 0;
    socklen_t size = sizeof cause;
    if (getsockopt(transport->socket, SOL_SOCKET, SO_ERROR, &cause, &size) != 0)
        cause = errno;
    transport->connecting = false;
    if (cause == 0)
        return WG_OK;
    wg_transport_close(transport);
    transport->trying = transport->trying->ai_next;
    return try_addresses(transport, cause, error);
}

void wg_transport_send(wg_transport *transport, wg_buffer *out)
{
    if (transport->socket < 0 || transport->connecting || out->size == 0 || out->failed)
        return;
    ssize_t sent = send(transport->socket, out->data, out->size, MSG_NOSIGNAL);
    if (sent > 0)
        wg_buffer_consume(out, (size_t)sent);
}

static wg_status receive(wg_transport *transport, wg_buffer *in, wg_error *error)
{
    for (size_t i = 0; i < MOST_READS; i++) {
        uint8_t *room = wg_buffer_reserve(in, READ_SIZE);
        if (!room)
            return wg_fail_memory(error);
        ssize_t size = recv(transport->socket, room, READ_SIZE, 0);
        if (size == 0)
            return wg_fail(error, WG_NETWORK, "the daemon closed the connection");
        if (size < 0)
            return errno == EAGAIN || errno == EINTR
                       ? WG_OK
                       : wg_fail(error, WG_NETWORK, "the connection broke: %s", strerror(errno));
        in->size += (size_t)size;
        if (size < READ_SIZE)
            break;
    }
    return WG_OK;
}

wg_status wg_transport_exchange(wg_transport *transport, int timeout_ms, wg_buffer *out, wg_buffer *in,
                                wg_error *error)
{
    if (out->failed)
        return wg_fail_memory(error);
    struct pollfd watch = {.fd = transport->socket,
                           .events = transport->connecting || out->size > 0 ? POLLIN | POLLOUT : POLLIN};
    if (poll(&watch, 1, timeout_ms) <= 0)
        return WG_OK;
    if (transport->connecting && (finish_connecting(transport, error) != WG_OK || transport->connecting))
        return error->status;
    if (watch.revents & POLLOUT)
        wg_transport_send(transport, out);
    return watch.revents & ~POLLOUT ? receive(transport, in, error) : WG_OK;
}

uint64_t wg_transport_nonce(void)
{
    uint64_t nonce;
    return getentropy(&nonce, sizeof nonce) == 0
               ? nonce
               : wg_hash_number((uint64_t)getpid(), (uint64_t)(wg_steady_seconds() * 1e9));
}
