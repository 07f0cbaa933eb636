#include "server/net/tcp.h"

#include <stdlib.h>

typedef struct tcp_connection {
    wg_connection connection;
    uv_tcp_t tcp;
    uv_write_t write;
    uv_shutdown_t shutdown;
} tcp_connection;

static uv_stream_t *stream_of(wg_connection *connection)
{
    return (uv_stream_t *)&((tcp_connection *)connection)->tcp;
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    (void)suggested;
    wg_connections *owner = ((wg_connection *)handle->data)->owner;
    *buffer = uv_buf_init((char *)owner->scratch, sizeof owner->scratch);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer)
{
    if (size == UV_EOF)
        wg_connection_input_ended(stream->data);
    else if (size < 0)
        wg_connection_broke(stream->data);
    else
        wg_connection_received(stream->data, buffer->base, (size_t)size);
}

static bool set_reading(wg_connection *connection, bool reading)
{
    uv_stream_t *stream = stream_of(connection);
    return (reading ? uv_read_start(stream, on_allocate, on_read) : uv_read_stop(stream)) == 0;
}

static void on_written(uv_write_t *write, int status)
{
    if (status == 0)
        wg_connection_sent(write->handle->data);
    else
        wg_connection_broke(write->handle->data);
}

static bool send_all(wg_connection *connection)
{
    uv_buf_t buffer = {.base = (char *)connection->sending.data, .len = connection->sending.size};
    /* Most writes fit the socket, and then need neither a request nor another turn of the loop. */
    int taken = uv_try_write(stream_of(connection), &buffer, 1);
    size_t done = taken > 0 ? (size_t)taken : 0;
    if (done == buffer.len) {
        wg_connection_sent(connection);
        return true;
    }
    if (taken < 0 && taken != UV_EAGAIN)
        return false;
    buffer.base += done;
    buffer.len -= done;
    return uv_write(&((tcp_connection *)connection)->write, stream_of(connection), &buffer, 1, on_written) ==
           0;
}

static void shut(wg_connection *connection)
{
    uv_shutdown(&((tcp_connection *)connection)->shutdown, stream_of(connection), NULL);
}

static void on_closed(uv_handle_t *handle)
{
    wg_connection_release(handle->data);
}

static void close_socket(wg_connection *connection)
{
    uv_close((uv_handle_t *)stream_of(connection), on_closed);
}

static const wg_transport transport = {send_all, set_reading, shut, close_socket};

void wg_tcp_accept(wg_connections *connections, uv_stream_t *listener)
{
    tcp_connection *self = malloc(sizeof *self);
    if (!self)
        return;
    uv_tcp_init(listener->loop, &self->tcp);
    self->tcp.data = self;
    int socket = -1;
    if (uv_accept(listener, (uv_stream_t *)&self->tcp) == 0)
        uv_fileno((uv_handle_t *)&self->tcp, &socket);
    wg_connection_open(&self->connection, connections, &transport, socket);
    if (socket < 0)
        wg_connection_broke(&self->connection);
}
