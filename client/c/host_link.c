#include "client/c/host_link.h"

enum { FULL_RETRY_MS = 1 };

wg_status wg_host_link_open(wg_host_link *link, const wg_client_options *options, wg_error *error)
{
    if (!options->host_connect || !options->pipe_write || !options->pipe_read || !options->pipe_close)
        return wg_fail(error, WG_INVALID, "its functions are missing; set it with WG_CLIENT_USE_HOST");
    struct wg_pipe *pipe = options->host_connect(options->host);
    if (!pipe)
        return wg_fail(error, WG_NETWORK, "cannot connect: it is closed, or out of memory");
    wg_host_link_free(link);
    *link = (wg_host_link){options, pipe, false};
    return WG_OK;
}

void wg_host_link_close(wg_host_link *link)
{
    if (!link->ended)
        wg_host_link_free(link);
}

void wg_host_link_free(wg_host_link *link)
{
    if (link->pipe)
        link->options->pipe_close(link->pipe);
    *link = (wg_host_link){0};
}

void wg_host_link_send(wg_host_link *link, wg_buffer *out)
{
    int64_t taken = out->size > 0 ? link->options->pipe_write(link->pipe, out->data, out->size) : 0;
    wg_buffer_consume(out, taken > 0 ? (size_t)taken : 0);
}

wg_status wg_host_link_exchange(wg_host_link *link, int timeout_ms, wg_buffer *out, wg_buffer *in,
                                wg_error *error)
{
    wg_host_link_send(link, out);
    /* Nothing tells when a full pipe has room again. */
    if (out->size > 0 && timeout_ms > FULL_RETRY_MS)
        timeout_ms = FULL_RETRY_MS;
    uint8_t *room = wg_buffer_reserve(in, WG_READ_SIZE);
    if (!room)
        return wg_fail_memory(error);
    int64_t size = link->options->pipe_read(link->pipe, room, WG_READ_SIZE, timeout_ms);
    in->size += size > 0 ? (size_t)size : 0;
    link->ended = size < 0;
    return link->ended ? wg_fail(error, WG_NETWORK, "it closed the connection") : WG_OK;
}
