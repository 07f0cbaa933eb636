#include "server/net/listener.h"

#include "proto/address.h"

#include <stdio.h>
#include <string.h>

wg_status wg_endpoint_resolve(const char *option, const char *text, wg_endpoint *endpoint, wg_error *error)
{
    *endpoint = (wg_endpoint){.option = option, .text = text};
    wg_address parts;
    if (wg_address_parse(text, &parts, error) != WG_OK)
        return error->status;
    struct addrinfo *found;
    int result =
        getaddrinfo(parts.host, parts.port,
                    &(struct addrinfo){.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, &found);
    if (result != 0)
        return wg_fail(error, WG_NETWORK, "cannot listen on %s: %s", text, gai_strerror(result));
    /* Of a name with both kinds of address, such as localhost, IPv4 is the one that every client tries. */
    const struct addrinfo *chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next)
        chosen = chosen->ai_next;
    if (chosen->ai_family != AF_INET)
        chosen = found;
    memcpy(&endpoint->address, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    return WG_OK;
}

bool wg_endpoint_is_loopback(const wg_endpoint *endpoint)
{
    if (endpoint->address.ss_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)&endpoint->address)->sin6_addr);
    return ntohl(((const struct sockaddr_in *)&endpoint->address)->sin_addr.s_addr) >> 24 == 127;
}

wg_status wg_listen(uv_tcp_t *tcp, const wg_endpoint *endpoint, uv_connection_cb on_connection,
                    char bound[WG_ENDPOINT_TEXT_SIZE], wg_error *error)
{
    struct sockaddr_storage address = {0};
    int size = sizeof address;
    char host[INET6_ADDRSTRLEN];
    int result = uv_tcp_bind(tcp, (const struct sockaddr *)&endpoint->address, 0);
    if (result == 0)
        result = uv_listen((uv_stream_t *)tcp, SOMAXCONN, on_connection);
    if (result == 0)
        result = uv_tcp_getsockname(tcp, (struct sockaddr *)&address, &size);
    if (result == 0)
        result = uv_ip_name((struct sockaddr *)&address, host, sizeof host);
    if (result == UV_EADDRINUSE)
        return wg_fail(error, WG_NETWORK,
                       "cannot listen on %s: %s; stop what has the port, or choose another with %s",
                       endpoint->text, uv_strerror(result), endpoint->option);
    if (result != 0)
        return wg_fail(error, WG_NETWORK, "cannot listen on %s: %s", endpoint->text, uv_strerror(result));
    bool v6 = address.ss_family == AF_INET6;
    unsigned port =
        ntohs(v6 ? ((struct sockaddr_in6 *)&address)->sin6_port : ((struct sockaddr_in *)&address)->sin_port);
    snprintf(bound, WG_ENDPOINT_TEXT_SIZE, "%s%s%s:%u", v6 ? "[" : "", host, v6 ? "]" : "", port);
    return WG_OK;
}
