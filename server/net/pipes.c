#include "server/net/pipes.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Bytes on their way. Those before `taken` have been read. */
typedef struct byte_queue {
    wg_buffer buffer;
    size_t taken;
} byte_queue;

/* The loop's end of a pipe, which only the loop touches once it is connected. */
typedef struct pipe_connection {
    wg_connection connection;
    wg_pipe *pipe;
    bool opened;
    bool reading;
    bool input_ended; /* the connection has been told so */
    size_t sent;      /* of `sending` */
} pipe_connection;

struct wg_pipe {
    wg_pipes *owner;
    wg_link in_all, in_changed;
    pipe_connection *end; /* NULL once the loop has closed it */
    byte_queue in, out;   /* to the world, and from it */
    uv_cond_t readable;
    bool needs_room; /* the loop has more than `out` holds */
    bool shut;       /* nothing more will come from the world, nor be taken */
    bool hung_up;    /* by its user */
};

static size_t queue_size(const byte_queue *queue)
{
    return queue->buffer.size - queue->taken;
}

/* Adds what fits under `most`, and returns how much that was. Memory may run out, as the buffer shows. */
static size_t queue_add(byte_queue *queue, const void *bytes, size_t size, size_t most)
{
    size_t held = queue_size(queue), room = held < most ? most - held : 0;
    size = size < room ? size : room;
    if (queue->taken >= held) {
        wg_buffer_consume(&queue->buffer, queue->taken);
        queue->taken = 0;
    }
    wg_buffer_append(&queue->buffer, bytes, size);
    return size;
}

/* Returns the next bytes, which last until the queue is added to, and cuts `size` down to how many. */
static const uint8_t *queue_take(byte_queue *queue, size_t *size)
{
    *size = *size < queue_size(queue) ? *size : queue_size(queue);
    queue->taken += *size;
    return queue->buffer.data + queue->taken - *size;
}

static void queue_free(byte_queue *queue)
{
    wg_buffer_free(&queue->buffer);
    queue->taken = 0;
}

/* This and the next few are called with the mutex. */
static void note_change(wg_pipe *pipe)
{
    if (!pipe->end || wg_link_listed(&pipe->in_changed))
        return;
    wg_list_push(&pipe->owner->changed, &pipe->in_changed);
    uv_async_send(&pipe->owner->wake);
}

static bool takes_input(const wg_pipe *pipe)
{
    return !pipe->hung_up && !pipe->shut && !pipe->owner->stopping;
}

static void end_output(wg_pipe *pipe)
{
    pipe->shut = true;
    queue_free(&pipe->in);
    uv_cond_broadcast(&pipe->readable);
}

static void disconnect(wg_pipe *pipe)
{
    end_output(pipe);
    wg_link_remove(&pipe->in_changed);
    pipe->end = NULL;
}

/* Moves what fits of `sending`. False if memory runs out. */
static bool send_some(pipe_connection *self)
{
    wg_pipe *pipe = self->pipe;
    const wg_buffer *bytes = &self->connection.sending.bytes;
    if (bytes->size == 0)
        return true;
    /* The thread that would read may be the one that is waiting for the server to stop. */
    size_t most = pipe->owner->stopping ? SIZE_MAX : WG_PIPE_BYTES;
    size_t left = bytes->size - self->sent;
    self->sent += pipe->hung_up ? left : queue_add(&pipe->out, bytes->data + self->sent, left, most);
    uv_cond_broadcast(&pipe->readable);
    pipe->needs_room = self->sent < bytes->size;
    if (!pipe->needs_room) {
        self->sent = 0;
        wg_connection_sent(&self->connection);
    }
    return !pipe->out.buffer.failed;
}

/* As much as one read of a socket gives, so that the connection can stop reading as promptly. */
static void receive_some(pipe_connection *self)
{
    wg_pipe *pipe = self->pipe;
    size_t size = sizeof self->connection.owner->scratch;
    if (self->reading && queue_size(&pipe->in) > 0) {
        const uint8_t *bytes = queue_take(&pipe->in, &size);
        wg_connection_received(&self->connection, bytes, size);
    }
    if (self->reading && queue_size(&pipe->in) > 0) {
        note_change(pipe);
    } else if (!takes_input(pipe) && queue_size(&pipe->in) == 0 && !self->input_ended) {
        self->input_ended = true;
        wg_connection_input_ended(&self->connection);
    }
}

/* ---- The transport ---- */

static wg_pipe *lock_pipe_of(wg_connection *connection)
{
    wg_pipe *pipe = ((pipe_connection *)connection)->pipe;
    uv_mutex_lock(&pipe->owner->mutex);
    return pipe;
}

static bool send_all(wg_connection *connection)
{
    wg_pipe *pipe = lock_pipe_of(connection);
    bool sound = send_some(pipe->end);
    uv_mutex_unlock(&pipe->owner->mutex);
    return sound;
}

static bool set_reading(wg_connection *connection, bool reading)
{
    wg_pipe *pipe = lock_pipe_of(connection);
    pipe->end->reading = reading;
    if (reading && queue_size(&pipe->in) > 0)
        note_change(pipe);
    uv_mutex_unlock(&pipe->owner->mutex);
    return true;
}

/* What has been sent stays in the pipe to be read, so there is no need to wait for the client to go. */
static void shut(wg_connection *connection)
{
    wg_pipe *pipe = lock_pipe_of(connection);
    end_output(pipe);
    note_change(pipe);
    uv_mutex_unlock(&pipe->owner->mutex);
}

static void close_end(wg_connection *connection)
{
    wg_pipe *pipe = lock_pipe_of(connection);
    disconnect(pipe);
    uv_mutex_unlock(&pipe->owner->mutex);
    wg_connection_release(connection);
}

static const wg_connection_transport transport = {send_all, set_reading, shut, close_end, .in_process = true};

/* The connection's reports only take note, so none of them comes back for the mutex. */
static void look_at(wg_pipe *pipe, wg_server *server)
{
    pipe_connection *self = pipe->end;
    if (!self->opened && server->stopping) {
        disconnect(pipe);
        free(self);
        return;
    }
    if (!self->opened)
        wg_connection_open(&self->connection, &server->connections, &transport, -1);
    self->opened = true;
    if (pipe->in.buffer.failed || !send_some(self))
        wg_connection_broke(&self->connection);
    receive_some(self);
}

static void on_wake(uv_async_t *wake)
{
    wg_pipes *pipes = wake->data;
    wg_link due;
    wg_list_init(&due);
    uv_mutex_lock(&pipes->mutex);
    if (pipes->stopping)
        wg_server_stop_after_pipes(pipes->server);
    wg_list_splice(&due, &pipes->changed);
    for (wg_link *link; (link = wg_list_pop(&due));)
        look_at(WG_OWNER(link, wg_pipe, in_changed), pipes->server);
    uv_mutex_unlock(&pipes->mutex);
}

/* ---- The whole set ---- */

wg_status wg_pipes_init(wg_pipes *pipes, wg_error *error)
{
    pipes->references = 1;
    wg_list_init(&pipes->all);
    wg_list_init(&pipes->changed);
    return uv_mutex_init(&pipes->mutex) == 0 ? error->status : wg_fail_memory(error);
}

static void unlock_and_release(wg_pipes *pipes)
{
    bool last = --pipes->references == 0;
    uv_mutex_unlock(&pipes->mutex);
    if (!last)
        return;
    for (wg_link *link; (link = wg_list_pop(&pipes->all));) {
        wg_pipe *pipe = WG_OWNER(link, wg_pipe, in_all);
        uv_cond_destroy(&pipe->readable);
        free(pipe);
    }
    uv_mutex_destroy(&pipes->mutex);
    free(pipes);
}

void wg_pipes_release(wg_pipes *pipes)
{
    uv_mutex_lock(&pipes->mutex);
    assert(!pipes->server);
    unlock_and_release(pipes);
}

wg_status wg_pipes_attach(wg_pipes *pipes, wg_server *server, wg_error *error)
{
    int result = uv_async_init(&server->loop, &pipes->wake, on_wake);
    if (result != 0)
        return wg_fail(error, WG_NETWORK, "cannot start the event loop: %s", uv_strerror(result));
    pipes->wake.data = pipes;
    pipes->server = server;
    return error->status;
}

void wg_pipes_detach(wg_pipes *pipes)
{
    uv_mutex_lock(&pipes->mutex);
    assert(wg_list_empty(&pipes->changed));
    pipes->server = NULL;
    uv_mutex_unlock(&pipes->mutex);
}

void wg_pipes_stop_server(wg_pipes *pipes)
{
    uv_mutex_lock(&pipes->mutex);
    pipes->stopping = true;
    WG_LIST_EACH (link, &pipes->all)
        note_change(WG_OWNER(link, wg_pipe, in_all));
    if (pipes->server)
        uv_async_send(&pipes->wake);
    uv_mutex_unlock(&pipes->mutex);
}

/* ---- The user's end ---- */

wg_pipe *wg_pipes_connect(wg_pipes *pipes)
{
    wg_pipe *pipe = calloc(1, sizeof *pipe);
    pipe_connection *end = calloc(1, sizeof *end);
    uv_mutex_lock(&pipes->mutex);
    bool made = pipe && end && !pipes->stopping && uv_cond_init(&pipe->readable) == 0;
    if (made) {
        pipe->owner = pipes;
        pipe->end = end;
        end->pipe = pipe;
        pipes->references++;
        wg_list_push(&pipes->all, &pipe->in_all);
        note_change(pipe);
    }
    uv_mutex_unlock(&pipes->mutex);
    if (made)
        return pipe;
    free(pipe);
    free(end);
    return NULL;
}

int64_t wg_pipe_put(wg_pipe *pipe, const void *bytes, size_t size)
{
    int64_t taken = -1;
    uv_mutex_lock(&pipe->owner->mutex);
    if (takes_input(pipe)) {
        size = queue_add(&pipe->in, bytes, size, WG_PIPE_BYTES);
        taken = pipe->in.buffer.failed ? -1 : (int64_t)size;
        if (taken != 0)
            note_change(pipe);
    }
    uv_mutex_unlock(&pipe->owner->mutex);
    return taken;
}

static void wait_until_readable(wg_pipe *pipe, int timeout_ms)
{
    uint64_t end_ns = uv_hrtime() + (uint64_t)(timeout_ms > 0 ? timeout_ms : 0) * 1000000;
    while (queue_size(&pipe->out) == 0 && !pipe->shut && !pipe->hung_up) {
        uint64_t now_ns = uv_hrtime();
        if (timeout_ms < 0)
            uv_cond_wait(&pipe->readable, &pipe->owner->mutex);
        else if (now_ns >= end_ns ||
                 uv_cond_timedwait(&pipe->readable, &pipe->owner->mutex, end_ns - now_ns) != 0)
            return;
    }
}

int64_t wg_pipe_take(wg_pipe *pipe, void *bytes, size_t size, int timeout_ms)
{
    wg_pipes *pipes = pipe->owner;
    uv_mutex_lock(&pipes->mutex);
    pipes->references++;
    wait_until_readable(pipe, timeout_ms);
    bool ended = queue_size(&pipe->out) == 0 && (pipe->shut || pipe->hung_up);
    const uint8_t *next = queue_take(&pipe->out, &size);
    if (size > 0)
        memcpy(bytes, next, size);
    if (pipe->needs_room && queue_size(&pipe->out) <= WG_PIPE_BYTES / 2)
        note_change(pipe);
    unlock_and_release(pipes);
    return ended ? -1 : (int64_t)size;
}

void wg_pipe_hang_up(wg_pipe *pipe)
{
    wg_pipes *pipes = pipe->owner;
    uv_mutex_lock(&pipes->mutex);
    if (pipe->hung_up) {
        uv_mutex_unlock(&pipes->mutex);
        return;
    }
    pipe->hung_up = true;
    queue_free(&pipe->out);
    uv_cond_broadcast(&pipe->readable);
    note_change(pipe);
    unlock_and_release(pipes);
}
