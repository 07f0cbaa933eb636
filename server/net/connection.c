#include "server/net/connection.h"

#include "proto/pack.h"

#include <stdio.h>
#include <stdlib.h>

enum { LINGER_MS = 1000, KEEPALIVE_S = 60 };

typedef struct connection {
    uv_tcp_t tcp;
    uv_timer_t deadline; /* for a hello, and then for a goodbye */
    uv_write_t write;
    uv_shutdown_t shutdown;
    wg_connections *owner;
    wg_link in_all, in_active;
    wg_peer peer;
    wg_peer_state state;
    wg_buffer sending; /* one write at a time, so the session knows how far behind it is */
    int open_handles;
    bool reading;
    bool input_ended; /* the client has shut its side, and may still be waiting for replies */
    bool leaving;     /* only what has been written so far will be sent */
    bool shut;
} connection;

static void on_closed(uv_handle_t *handle)
{
    connection *self = handle->data;
    if (--self->open_handles > 0)
        return;
    self->owner->count--;
    wg_buffer_free(&self->sending);
    free(self);
}

static bool is_closed(const connection *self)
{
    return uv_is_closing((const uv_handle_t *)&self->tcp);
}

static void close_now(connection *self)
{
    if (is_closed(self))
        return;
    wg_link_remove(&self->in_all);
    wg_link_remove(&self->in_active);
    wg_peer_close(&self->peer);
    uv_close((uv_handle_t *)&self->tcp, on_closed);
    uv_close((uv_handle_t *)&self->deadline, on_closed);
}

static void close_with_reason(connection *self, const char *reason)
{
    struct sockaddr_storage address = {0};
    int size = sizeof address;
    char host[64] = "?";
    char message[256];
    if (uv_tcp_getpeername(&self->tcp, (struct sockaddr *)&address, &size) == 0)
        uv_ip_name((struct sockaddr *)&address, host, sizeof host);
    snprintf(message, sizeof message, "dropped a connection from %s: %s", host, reason);
    self->owner->log(message);
    close_now(self);
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    (void)suggested;
    connection *self = handle->data;
    *buffer = uv_buf_init(self->owner->read_buffer, sizeof self->owner->read_buffer);
}

static void service(connection *self);

static void activate(connection *self)
{
    if (!wg_link_listed(&self->in_active))
        wg_list_push(&self->owner->active, &self->in_active);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer)
{
    connection *self = stream->data;
    if (size == UV_EOF) {
        self->input_ended = true;
        self->reading = false;
        service(self);
    } else if (size < 0) {
        close_now(self);
    } else if (size > 0 && !self->leaving) {
        wg_buffer_append(&self->peer.in, buffer->base, (size_t)size);
        activate(self);
    }
}

static void set_reading(connection *self, bool reading)
{
    if (reading == self->reading)
        return;
    self->reading = reading;
    int result = reading ? uv_read_start((uv_stream_t *)&self->tcp, on_allocate, on_read)
                         : uv_read_stop((uv_stream_t *)&self->tcp);
    if (result != 0)
        close_now(self);
}

static void on_written(uv_write_t *write, int status)
{
    connection *self = write->handle->data;
    if (status != 0)
        close_now(self);
    if (is_closed(self))
        return;
    self->sending.size = 0;
    if (self->peer.caller.session)
        wg_session_sent(self->peer.caller.session);
    else
        service(self);
}

static void send_output(connection *self)
{
    if (self->sending.size > 0)
        return;
    wg_session_take_output(self->peer.caller.session, &self->sending);
    uv_buf_t buffer = {.base = (char *)self->sending.data, .len = self->sending.size};
    if (buffer.len > 0 && uv_write(&self->write, (uv_stream_t *)&self->tcp, &buffer, 1, on_written) != 0)
        close_now(self);
}

static void on_deadline(uv_timer_t *timer)
{
    connection *self = timer->data;
    if (self->leaving) {
        close_now(self);
    } else if (wg_session_role(self->peer.caller.session) == WG_ROLE_NONE) {
        wg_error error = {0};
        wg_fail(&error, WG_UNAUTHORIZED, "no hello with a token within %zu ms",
                wg_live_setup(self->owner->live)->limits.hello_ms);
        wg_peer_dismiss(&self->peer, &error);
    }
}

static void start_leaving(connection *self)
{
    if (self->leaving)
        return;
    self->leaving = true;
    wg_link_remove(&self->in_active);
    uv_timer_start(&self->deadline, on_deadline, LINGER_MS, 0);
}

/* Closing with input unread would reset the connection, and the client could lose the last message, which
 * says why. So the writing side is shut first, and input is discarded until the client has gone. */
static void leave(connection *self)
{
    if (self->peer.caller.session && self->sending.size == 0) {
        send_output(self);
        wg_peer_close(&self->peer);
    }
    if (is_closed(self))
        return;
    if (self->sending.size == 0 && self->input_ended) {
        close_now(self);
        return;
    }
    if (self->sending.size == 0 && !self->shut)
        self->shut = uv_shutdown(&self->shutdown, (uv_stream_t *)&self->tcp, NULL) == 0;
    set_reading(self, !self->input_ended);
}

static void service(connection *self)
{
    wg_session *session = self->peer.caller.session;
    if (session && wg_session_failure(session)) {
        close_with_reason(self, wg_session_failure(session));
        return;
    }
    if (self->peer.dismissed)
        start_leaving(self);
    if (self->leaving) {
        leave(self);
        return;
    }
    send_output(self);
    if (is_closed(self))
        return;
    if (self->state == WG_PEER_PAUSED && wg_session_accepts(session))
        activate(self);
    bool starved = self->state == WG_PEER_NEEDS_INPUT;
    if (self->input_ended && starved && !wg_link_listed(&self->in_active) && !wg_session_owes(session) &&
        self->sending.size == 0)
        close_now(self);
    else
        set_reading(self, starved && !self->input_ended);
}

bool wg_connections_init(wg_connections *connections)
{
    wg_list_init(&connections->all);
    wg_list_init(&connections->active);
    return msgpack_zone_init(&connections->zone, MSGPACK_ZONE_CHUNK_SIZE);
}

void wg_connections_free(wg_connections *connections)
{
    msgpack_zone_destroy(&connections->zone);
}

/* It must not linger: descriptors are what has run out. */
static void turn_away(connection *self)
{
    wg_error error = {0};
    wg_check_limit("the count of connections", (double)self->owner->count, self->owner->most, &error);
    wg_pack_failure(&self->sending, WG_NO_REQUEST_ID, &error);
    uv_try_write((uv_stream_t *)&self->tcp,
                 &(uv_buf_t){.base = (char *)self->sending.data, .len = self->sending.size}, 1);
    close_now(self);
}

void wg_connections_accept(wg_connections *connections, uv_stream_t *listener)
{
    connection *self = malloc(sizeof *self);
    if (!self)
        return;
    *self = (connection){.owner = connections, .open_handles = 2};
    uv_tcp_init(listener->loop, &self->tcp);
    uv_timer_init(listener->loop, &self->deadline);
    self->tcp.data = self->deadline.data = self;
    connections->count++;
    wg_list_push(&connections->all, &self->in_all);
    if (uv_accept(listener, (uv_stream_t *)&self->tcp) != 0 ||
        !wg_peer_open(&self->peer, connections->live, connections->tokens, self)) {
        close_now(self);
    } else if (connections->count > connections->most) {
        turn_away(self);
    } else {
        uv_tcp_nodelay(&self->tcp, 1);
        uv_tcp_keepalive(&self->tcp, 1, KEEPALIVE_S);
        if (connections->tokens)
            uv_timer_start(&self->deadline, on_deadline, wg_live_setup(connections->live)->limits.hello_ms,
                           0);
        set_reading(self, true);
    }
}

void wg_connections_process(wg_connections *connections)
{
    wg_link turn;
    wg_list_init(&turn);
    wg_list_splice(&turn, &connections->active);
    for (wg_link *link; (link = wg_list_pop(&turn));) {
        connection *self = WG_OWNER(link, connection, in_active);
        self->state = wg_peer_process(&self->peer, &connections->zone);
        if (self->state == WG_PEER_HAS_MORE)
            activate(self);
        wg_session_stir(self->peer.caller.session);
    }
}

bool wg_connections_flush(wg_connections *connections)
{
    for (connection *self; (self = wg_live_next_stirred(connections->live));)
        service(self);
    return !wg_list_empty(&connections->active);
}

void wg_connections_finish(wg_connections *connections)
{
    WG_LIST_EACH (link, &connections->all) {
        connection *self = WG_OWNER(link, connection, in_all);
        start_leaving(self);
        leave(self);
    }
}
