/* A pipe to a host in this process, in place of a socket. It is reached only through the options' pointers,
 * so that this library does not depend on that one. */
#ifndef WG_HOST_LINK_H
#define WG_HOST_LINK_H

#include "client/c/worldgen_client.h"
#include "proto/base/buffer.h"

/* The most that is read at once, from a pipe or a socket. */
enum { WG_READ_SIZE = 64 << 10 };

/* Starts zeroed. Its functions are those of transport.h. */
typedef struct wg_host_link {
    const wg_client_options *options; /* NULL unless they have a host */
    struct wg_pipe *pipe;
    bool ended; /* by the host. The pipe is kept until there is another, since that makes it safe to ask */
} wg_host_link;

wg_status wg_host_link_open(wg_host_link *link, const wg_client_options *options, wg_error *error);
void wg_host_link_close(wg_host_link *link);
void wg_host_link_free(wg_host_link *link);

static inline bool wg_host_link_is_open(const wg_host_link *link)
{
    return link->pipe && !link->ended;
}

/* Only while it is open. */
void wg_host_link_send(wg_host_link *link, wg_buffer *out);
wg_status wg_host_link_exchange(wg_host_link *link, int timeout_ms, wg_buffer *out, wg_buffer *in,
                                wg_error *error);

#endif
