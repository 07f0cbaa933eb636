#include "tests/sim/daemon/line.h"

#include "tests/sim/model/check.h"

#include <stdlib.h>

enum { LARGEST_MESSAGE = 16 << 10 };

typedef struct far_end {
    wg_connection connection;
    host *host;
    line *line; /* NULL once it is cut */
    wg_link in_closed;
    size_t pulled; /* of what is being sent */
    bool reading, told_of_end;
} far_end;

static void move_down(far_end *self, size_t most)
{
    size_t left = self->connection.sending.bytes.size - self->pulled;
    size_t size = most < left ? most : left;
    wg_buffer_append(&self->line->down, self->connection.sending.bytes.data + self->pulled, size);
    self->pulled += size;
    self->line->unread |= size > 0;
    seen.split_output += size > 0 && size < left;
    if (size == left)
        wg_connection_sent(&self->connection);
}

static bool start_sending(wg_connection *connection)
{
    far_end *self = (far_end *)connection;
    const wg_buffer *bytes = &connection->sending.bytes;
    require(bytes->size <= 2 * self->host->options.limits.unsent_bytes + LARGEST_MESSAGE,
            "%zu bytes piled up for a slow reader", bytes->size);
    self->host->digest = wg_hash_bytes(self->host->digest, bytes->data, bytes->size);
    self->pulled = 0;
    seen.message_sliced += connection->sending.continues;
    if (!self->line)
        return false;
    size_t room = self->line->room;
    self->line->room -= room < bytes->size ? room : bytes->size;
    seen.sent_at_once += room >= bytes->size;
    move_down(self, room);
    return true;
}

static bool set_reading(wg_connection *connection, bool reading)
{
    ((far_end *)connection)->reading = reading;
    return true;
}

static void shut(wg_connection *connection)
{
    far_end *self = (far_end *)connection;
    if (self->line)
        self->line->ended = true;
}

static void hang_up(wg_connection *connection)
{
    far_end *self = (far_end *)connection;
    shut(connection);
    if (self->line)
        self->line->far = NULL;
    wg_list_push(&self->host->closed, &self->in_closed);
}

void lines_review(host *self)
{
    WG_LIST_EACH (link, &self->connections.all) {
        far_end *far = WG_OWNER(link, far_end, connection.in_all);
        wg_session *session = far->connection.peer.caller.session;
        if (!far->line || !session || !wg_channel_failure(session->channel))
            continue;
        size_t unsent = wg_channel_unsent(session->channel);
        require(unsent > self->options.limits.unsent_bytes, "a connection failed: %s",
                wg_channel_failure(session->channel));
        far->line->too_slow = true;
        seen.slow_reader_dropped++;
    }
}

void lines_release(host *self)
{
    for (wg_link *link; (link = wg_list_pop(&self->closed));)
        wg_connection_release(&WG_OWNER(link, far_end, in_closed)->connection);
}

void line_open(line *self, host *to)
{
    static const wg_connection_transport transport = {
        .send = start_sending, .set_reading = set_reading, .shut = shut, .close = hang_up};
    far_end *far = malloc(sizeof *far);
    require(far, "out of memory");
    *far = (far_end){.host = to, .line = self};
    *self = (line){.host = to, .number = ++to->line_count, .far = far, .room = to->options.socket_bytes};
    wg_live_set_time(to->live, to->now);
    wg_connection_open(&far->connection, &to->connections, &transport, -1);
    to->woken = true;
}

void line_cut(line *self)
{
    if (self->far) {
        self->far->line = NULL;
        wg_connection_broke(&self->far->connection);
        self->host->woken = true;
    }
    wg_buffer_free(&self->up);
    wg_buffer_free(&self->down);
    *self = (line){0};
}

bool line_push(line *self, size_t most)
{
    far_end *far = self->far;
    if (!far || (self->up.size == 0 && (!self->shut || far->told_of_end)))
        return false;
    if (!far->reading) {
        seen.request_waited += far->connection.state == WG_PEER_PAUSED;
        return false;
    }
    size_t size = most < self->up.size ? most : self->up.size;
    seen.split_request += size < self->up.size;
    far->told_of_end = size == 0;
    if (size == 0)
        wg_connection_input_ended(&far->connection);
    else
        wg_connection_received(&far->connection, self->up.data, size);
    wg_buffer_consume(&self->up, size);
    return self->host->woken = true;
}

bool line_pull(line *self, size_t most)
{
    far_end *far = self->far;
    if (far && far->connection.sending.bytes.size > 0) {
        move_down(far, most);
        self->host->woken |= far->connection.sending.bytes.size == 0;
    }
    bool news = self->unread;
    self->unread = false;
    self->room = self->host->options.socket_bytes;
    return news;
}
