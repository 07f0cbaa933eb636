#include "server/net/connection/connection.h"

#include "proto/base/clock.h"
#include "proto/base/sockets.h"
#include "proto/encoding/pack.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

enum { LINGER_MS = 1000 };

/* A token expires by the wall clock, which may be set while a timer runs. */
enum { CLOCK_CHECK_MS = 10000 };

/* Workers get new jobs once in each turn of the loop, and would stand idle through a long one. */
enum { MOST_PER_TURN = 32, MOST_US_PER_TURN = 2000, MOST_SLICES_PER_TURN = 8 };

/* Once requests have brought this much output, it is sent while it is still in the processor's cache. */
enum { MOST_OUTPUT_PER_TURN = 256 << 10 };

/* This many connections beyond the limit may linger until they have read why. Descriptors are kept free for
 * them. */
enum { MOST_TURNED_AWAY = 8 };

static const wg_error draining = {WG_BUSY, "this daemon is draining: connect to another"};

static void drop_reference(wg_connection *self)
{
    if (--self->references > 0)
        return;
    self->owner->count--;
    self->owner->turned_away -= self->turned_away;
    wg_buffer_free(&self->sending.bytes);
    free(self);
}

static void on_timer_closed(uv_handle_t *handle)
{
    drop_reference(handle->data);
}

static void close_now(wg_connection *self)
{
    if (self->closed)
        return;
    self->closed = true;
    wg_link_remove(&self->in_all);
    wg_turn_leave(&self->turn);
    wg_link_remove(&self->in_changed);
    wg_peer_close(&self->peer);
    uv_close((uv_handle_t *)&self->deadline, on_timer_closed);
    if (self->transport)
        self->transport->close(self);
}

static void close_with_reason(wg_connection *self, const char *reason)
{
    char message[256];
    snprintf(message, sizeof message, "dropped a connection from %s: %s", self->host, reason);
    self->owner->service->log(message);
    close_now(self);
}

static void activate(wg_connection *self)
{
    if (!self->moving_off)
        wg_turns_join(&self->owner->active, &self->turn);
}

static void note_change(wg_connection *self)
{
    if (!self->closed && !wg_link_listed(&self->in_changed))
        wg_list_push(&self->owner->changed, &self->in_changed);
}

static void set_reading(wg_connection *self, bool reading)
{
    if (reading == self->reading)
        return;
    self->reading = reading;
    if (!self->transport->set_reading(self, reading))
        close_now(self);
}

/* A slice for each turn of the loop, so that a fast reader of a large message does not hold up the others. */
static void send_output(wg_connection *self)
{
    assert(self->peer.caller.session);
    wg_channel *channel = self->peer.caller.session->channel;
    if (self->sending.bytes.size > 0)
        return;
    if (self->sent_in_flush == self->owner->flushes && wg_channel_has_output(channel)) {
        wg_list_push(&self->owner->unfinished, &self->in_changed);
        return;
    }
    wg_channel_take_output(channel, &self->sending);
    if (self->sending.bytes.size == 0)
        return;
    self->sent_in_flush = self->owner->flushes;
    if (!self->transport->send(self))
        close_now(self);
}

static bool has_sent_all(const wg_connection *self)
{
    const wg_session *session = self->peer.caller.session;
    return self->sending.bytes.size == 0 && !(session && wg_channel_has_output(session->channel));
}

static const wg_limits *limits_of(const wg_connection *self)
{
    return &wg_live_setup(self->owner->service->live)->limits;
}

/* This and the next return the milliseconds that the connection has left, or 0 with the cause in `error`. */
static uint64_t patience_left(wg_connection *self, wg_error *error)
{
    const wg_limits *limits = limits_of(self);
    uint64_t now_ms = uv_now(self->owner->loop);
    bool greeted = wg_channel_role(self->peer.caller.session->channel) != WG_ROLE_NONE;
    if (greeted && limits->idle_seconds == 0)
        return UINT64_MAX;
    /* What the client has sent may be waiting unread. */
    if (wg_live_get_context(self->owner->service->live)->paused ||
        (greeted && self->state == WG_PEER_PAUSED)) {
        self->opened_ms = self->heard_ms = now_ms;
        return LINGER_MS;
    }
    uint64_t due_ms =
        greeted ? self->heard_ms + limits->idle_seconds * 1000 : self->opened_ms + limits->hello_ms;
    if (now_ms < due_ms)
        return due_ms - now_ms;
    if (greeted)
        wg_fail(error, WG_LIMIT, "no request for %zu s, which is the limit idle_seconds",
                limits->idle_seconds);
    else
        wg_fail(error, WG_UNAUTHORIZED, "no hello with a token within %zu ms", limits->hello_ms);
    return 0;
}

static uint64_t time_left(wg_connection *self, wg_error *error)
{
    int64_t now_ms = wg_unix_ms();
    if (wg_caller_check_expiry(&self->peer.caller, now_ms, error) != WG_OK)
        return 0;
    uint64_t left_ms = patience_left(self, error);
    int64_t expires_ms = wg_caller_expires_ms(&self->peer.caller);
    uint64_t token_ms =
        expires_ms == INT64_MAX ? UINT64_MAX : (uint64_t)wg_sooner(expires_ms - now_ms, CLOCK_CHECK_MS);
    return token_ms < left_ms ? token_ms : left_ms;
}

static void on_deadline(uv_timer_t *timer)
{
    wg_connection *self = timer->data;
    wg_error error = {0};
    uint64_t left_ms = self->leaving ? 0 : time_left(self, &error);
    if (self->leaving)
        wg_connection_broke(self);
    else if (left_ms == 0)
        wg_connection_refuse(self, &error);
    else if (left_ms < UINT64_MAX)
        uv_timer_start(timer, on_deadline, left_ms, 0);
}

static void start_leaving(wg_connection *self)
{
    if (self->leaving)
        return;
    self->leaving = true;
    if (self->peer.caller.session)
        wg_channel_dismiss(self->peer.caller.session->channel, WG_NO_REQUEST_ID, NULL);
    wg_turn_leave(&self->turn);
    uv_timer_start(&self->deadline, on_deadline, LINGER_MS, 0);
}

/* Closing with input unread would reset the connection, and the client could lose the last message, which
 * says why. So the writing side is shut first, and input is discarded until the client has gone. */
static void leave(wg_connection *self)
{
    if (self->peer.caller.session)
        send_output(self);
    if (self->closed)
        return;
    if (self->peer.caller.session && !wg_channel_has_output(self->peer.caller.session->channel))
        wg_peer_close(&self->peer);
    bool hurried = self->turned_away && self->owner->turned_away > MOST_TURNED_AWAY;
    if (hurried || (has_sent_all(self) && self->input_ended)) {
        close_now(self);
        return;
    }
    if (has_sent_all(self) && !self->shut) {
        self->shut = true;
        self->transport->shut(self);
    }
    set_reading(self, !self->input_ended);
}

/* While it waits for its turn, a connection is read only so far ahead. */
static bool has_input_piled_up(const wg_connection *self)
{
    return self->turn.waiting_in && self->peer.in.size >= sizeof self->owner->scratch;
}

static void service(wg_connection *self)
{
    wg_session *session = self->peer.caller.session;
    if (self->broken)
        close_now(self);
    else if (session && wg_channel_failure(session->channel))
        close_with_reason(self, wg_channel_failure(session->channel));
    if (self->closed)
        return;
    if (session && self->moving_off && !wg_channel_owes(session->channel))
        wg_connection_refuse(self, &draining);
    if (session && wg_channel_is_dismissed(session->channel))
        start_leaving(self);
    if (self->leaving) {
        leave(self);
        return;
    }
    send_output(self);
    if (self->closed)
        return;
    if (self->state == WG_PEER_PAUSED && wg_channel_accepts(session->channel))
        activate(self);
    bool needs_input = self->state == WG_PEER_NEEDS_INPUT && !self->moving_off;
    if (self->input_ended && needs_input && !self->turn.waiting_in && !wg_channel_owes(session->channel) &&
        has_sent_all(self))
        close_now(self);
    else
        set_reading(self, needs_input && !self->input_ended && !has_input_piled_up(self));
}

bool wg_connections_init(wg_connections *connections)
{
    wg_list_init(&connections->all);
    wg_turns_init(&connections->active);
    wg_list_init(&connections->changed);
    wg_list_init(&connections->unfinished);
    return msgpack_zone_init(&connections->zone, MSGPACK_ZONE_CHUNK_SIZE);
}

void wg_connections_free(wg_connections *connections)
{
    msgpack_zone_destroy(&connections->zone);
}

void wg_connections_process(wg_connections *connections)
{
    int64_t spent_us = 0;
    size_t output = 0;
    wg_turn *turn;
    for (size_t i = 0; i < MOST_PER_TURN && spent_us < MOST_US_PER_TURN && output < MOST_OUTPUT_PER_TURN &&
                       (turn = wg_turns_next(&connections->active));
         i++) {
        wg_connection *self = WG_OWNER(turn, wg_connection, turn);
        wg_channel *channel = self->peer.caller.session->channel;
        size_t unsent = wg_channel_unsent(channel);
        int64_t own_us = 0;
        int64_t expires_ms = wg_caller_expires_ms(&self->peer.caller);
        self->state = wg_peer_process(&self->peer, &connections->zone, &own_us);
        if (wg_caller_expires_ms(&self->peer.caller) < expires_ms)
            on_deadline(&self->deadline);
        turn->spent_us += own_us;
        spent_us += own_us;
        output += wg_channel_unsent(channel) - unsent;
        if (self->state == WG_PEER_HAS_MORE)
            activate(self);
        wg_channel_mark_for_io(channel);
    }
}

bool wg_connections_flush(wg_connections *connections)
{
    connections->flushes++;
    for (size_t i = 0; i < MOST_SLICES_PER_TURN && !wg_list_empty(&connections->unfinished); i++)
        wg_list_push(&connections->changed, connections->unfinished.next);
    for (wg_link *link; (link = wg_list_pop(&connections->changed));)
        service(WG_OWNER(link, wg_connection, in_changed));
    for (wg_connection *self; (self = wg_live_next_needing_io(connections->service->live));)
        service(self);
    return connections->active.waiting > 0 || !wg_list_empty(&connections->unfinished);
}

bool wg_connections_have_piped_input(const wg_connections *connections)
{
    WG_LIST_EACH (link, &connections->all) {
        const wg_connection *self = WG_OWNER(link, wg_connection, in_all);
        if (self->transport && self->transport->in_process && !self->leaving &&
            (!self->input_ended || self->turn.waiting_in || self->state != WG_PEER_NEEDS_INPUT))
            return true;
    }
    return false;
}

void wg_connections_check_tokens(wg_connections *connections)
{
    WG_LIST_EACH (link, &connections->all) {
        wg_connection *self = WG_OWNER(link, wg_connection, in_all);
        wg_error error = {0};
        if (wg_caller_check_token(&self->peer.caller, wg_unix_ms(), &error) != WG_OK)
            wg_connection_refuse(self, &error);
    }
}

void wg_connections_move_off(wg_connections *connections, size_t staying)
{
    size_t left = 0;
    WG_LIST_EACH (link, &connections->all)
        left += !WG_OWNER(link, wg_connection, in_all)->leaving;
    WG_LIST_EACH (link, &connections->all) {
        wg_connection *self = WG_OWNER(link, wg_connection, in_all);
        if (self->leaving || left <= staying)
            continue;
        left--;
        self->moving_off = true;
        wg_turn_leave(&self->turn);
        note_change(self);
    }
}

void wg_connections_finish(wg_connections *connections)
{
    WG_LIST_EACH (link, &connections->all) {
        wg_connection *self = WG_OWNER(link, wg_connection, in_all);
        start_leaving(self);
        service(self);
    }
}

static void prepare_socket(wg_connection *self, intptr_t socket)
{
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    if (getpeername((uv_os_sock_t)socket, (struct sockaddr *)&address, &size) == 0)
        uv_ip_name((struct sockaddr *)&address, self->host, sizeof self->host);
    /* The kernel finds out whether a silent peer is still there, so that no client has to know. */
    wg_socket_tune(socket, (int)limits_of(self)->dead_seconds);
}

static void turn_away(wg_connection *self, const wg_error *error)
{
    wg_connections *owner = self->owner;
    wg_connection_refuse(self, error);
    wg_channel_count_as_refused(self->peer.caller.session->channel);
    self->turned_away = true;
    owner->turned_away++;
    wg_live_log_seldom(wg_live_get_context(owner->service->live), &owner->quiet_until_ms,
                       "turning connections away: %zu are open, which is the limit connections", owner->most);
}

void wg_connection_open(wg_connection *self, wg_connections *owner, const wg_connection_transport *transport,
                        intptr_t socket)
{
    *self = (wg_connection){.owner = owner, .transport = transport, .host = "?", .references = 2};
    uv_timer_init(owner->loop, &self->deadline);
    self->deadline.data = self;
    self->opened_ms = self->heard_ms = uv_now(owner->loop);
    owner->count++;
    wg_list_push(&owner->all, &self->in_all);
    note_change(self);
    if (transport->in_process)
        snprintf(self->host, sizeof self->host, "this process");
    else
        prepare_socket(self, socket);
    wg_error error = {0};
    if (!wg_peer_open(&self->peer, owner->service, self)) {
        wg_connection_broke(self);
    } else if (owner->service->draining) {
        wg_connection_refuse(self, &draining);
    } else if (wg_check_limit("the count of connections", (double)(owner->count - owner->turned_away),
                              owner->most, &error) != WG_OK) {
        turn_away(self, &error);
    } else if (transport->in_process) {
        wg_caller_trust(&self->peer.caller);
    } else {
        on_deadline(&self->deadline);
    }
}

static bool listens(const wg_connection *self)
{
    return !self->closed && !self->broken && !self->leaving &&
           !wg_channel_is_dismissed(self->peer.caller.session->channel);
}

void wg_connection_received(wg_connection *self, const void *bytes, size_t size)
{
    if (!listens(self) || size == 0)
        return;
    self->heard_ms = uv_now(self->owner->loop);
    wg_buffer_append(&self->peer.in, bytes, size);
    activate(self);
    if (has_input_piled_up(self))
        note_change(self);
}

void wg_connection_input_ended(wg_connection *self)
{
    self->input_ended = true;
    note_change(self);
}

void wg_connection_refuse(wg_connection *self, const wg_error *error)
{
    if (listens(self))
        wg_channel_dismiss(self->peer.caller.session->channel, WG_NO_REQUEST_ID, error);
}

void wg_connection_sent(wg_connection *self)
{
    self->sending.bytes.size = 0;
    if (self->peer.caller.session)
        wg_channel_sent(self->peer.caller.session->channel);
    else
        note_change(self);
}

void wg_connection_broke(wg_connection *self)
{
    self->broken = true;
    note_change(self);
}

void wg_connection_release(wg_connection *self)
{
    self->transport = NULL;
    wg_connection_broke(self);
    drop_reference(self);
}

intptr_t wg_accept(uv_stream_t *listener, uv_tcp_t *tcp)
{
    uv_os_fd_t socket;
    uv_tcp_init(listener->loop, tcp);
    if (uv_accept(listener, (uv_stream_t *)tcp) != 0 || uv_fileno((uv_handle_t *)tcp, &socket) != 0)
        return -1;
    return (intptr_t)socket;
}
