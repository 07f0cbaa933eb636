#include "client/c/tool/crowd.h"

#include "client/c/tool/tool.h"
#include "proto/base/clock.h"
#include "proto/base/hash.h"
#include "proto/base/sockets.h"
#include "proto/base/system.h"
#include "proto/space/geometry.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double ping_interval_s = 0.5;
static const double tick_s = 0.0005; /* between looks at what is due: answers come far more often */
static const double longest_wind_down_s = 10;

typedef struct timed_call {
    wg_call *call;
    double sent_s, due_s;
} timed_call;

typedef struct player {
    wg_client_view view;
    double heading; /* in turns */
    double walked_s, view_due_s;
    double waiting_since_s; /* of its oldest view that is not ready; 0 if there is none */
    bool arrived;
    timed_call edit;
    char marker[64]; /* its id, or empty */
    bool removing;
} player;

typedef struct crowd crowd;

typedef struct connection {
    crowd *crowd;
    wg_client *client;
    player *players;
    size_t player_count;
    timed_call ping;
    bool may_edit;
    bool busy;    /* it is waiting for an answer */
    double due_s; /* until then, only an answer can give it something to do */
} connection;

struct crowd {
    const wg_crowd_options *options;
    wg_crowd_report *report;
    uint64_t draws;
    bool winding_down;
    player *players;
    connection *connections;
    size_t connection_count;
    size_t joined; /* players whose first view is ready */
    wg_socket_set *sockets;
};

static double draw(crowd *self)
{
    return wg_hash_unit(wg_hash_number(self->options->seed, self->draws++));
}

static void record(crowd *self, wg_latency what, double since_s)
{
    double ms = (wg_steady_seconds() - since_s) * 1000;
    wg_buffer_append(&self->report->latencies[what], &ms, sizeof ms);
}

static void on_chunk(void *user, const wg_client_chunk *chunk)
{
    (void)chunk;
    ((connection *)user)->crowd->report->chunks++;
}

static void on_delta(void *user, const wg_client_delta *delta)
{
    (void)delta;
    ((connection *)user)->crowd->report->deltas++;
}

static void on_ready(void *user, int64_t viewer)
{
    connection *self = user;
    player *one = &self->players[viewer];
    /* A reload sends it without being asked. */
    if (one->waiting_since_s == 0)
        return;
    record(self->crowd, one->arrived ? WG_NEXT_VIEW : WG_FIRST_VIEW, one->waiting_since_s);
    one->waiting_since_s = 0;
    self->crowd->joined += !one->arrived;
    one->arrived = true;
}

/* Records a call that is done, and leaves the caller to free it. NULL unless it has succeeded. */
static const wg_result *collect(crowd *self, wg_latency what, const timed_call *timed)
{
    wg_status status = wg_call_wait(timed->call);
    if (status == WG_OK) {
        record(self, what, timed->sent_s);
    } else {
        self->report->failed_calls++;
        wg_fail(&self->report->first_failure, status, "%s: %s", wg_status_name(status),
                wg_call_error(timed->call));
    }
    return wg_call_result(timed->call);
}

static void collect_calls(connection *self)
{
    if (self->ping.call && wg_call_done(self->ping.call)) {
        collect(self->crowd, WG_PING, &self->ping);
        wg_call_free(self->ping.call);
        self->ping.call = NULL;
    }
    for (player *one = self->players; one < self->players + self->player_count; one++) {
        if (!one->edit.call || !wg_call_done(one->edit.call))
            continue;
        const wg_result *result = collect(self->crowd, WG_EDIT, &one->edit);
        if (one->removing)
            one->marker[0] = '\0';
        else if (result && result->id_count == 1 && self->crowd->options->dig_radius == 0)
            snprintf(one->marker, sizeof one->marker, "%s", result->ids[0]);
        wg_call_free(one->edit.call);
        one->edit.call = NULL;
    }
}

static void walk(connection *self, player *one, double now_s)
{
    const wg_crowd_options *options = self->crowd->options;
    double sine, cosine;
    one->heading += (draw(self->crowd) - 0.5) * 0.01;
    wg_sincos(one->heading, &sine, &cosine);
    one->view.position[0] += sine * options->speed * (now_s - one->walked_s);
    one->view.position[2] += cosine * options->speed * (now_s - one->walked_s);
    one->walked_s = now_s;
    one->view_due_s = wg_max(one->view_due_s + 1 / options->view_rate, now_s);
    if (one->waiting_since_s == 0)
        one->waiting_since_s = now_s;
    self->crowd->report->views++;
    wg_client_set_view(self->client, &one->view);
}

static wg_call *dig(connection *self, const player *one)
{
    const double center[] = {one->view.position[0], one->view.position[2]};
    wg_client_op op = wg_client_op_default(WG_SCULPT, NULL);
    op.mode = "raise";
    op.amount = -0.1;
    op.center = center;
    op.radius = self->crowd->options->dig_radius;
    op.falloff = 1;
    return wg_client_edit(self->client, &op, 1, "load", NULL);
}

static wg_call *move_marker(connection *self, player *one)
{
    bool placed = one->marker[0] != '\0';
    one->removing = self->crowd->winding_down;
    wg_client_op op = wg_client_op_default(one->removing ? WG_REMOVE
                                           : placed      ? WG_UPDATE
                                                         : WG_ADD,
                                           placed ? one->marker : NULL);
    op.asset = placed ? NULL : "load_marker";
    op.position = one->removing ? NULL : one->view.position;
    return wg_client_edit(self->client, &op, 1, "load", NULL);
}

static void edit(connection *self, player *one, double now_s)
{
    const wg_crowd_options *options = self->crowd->options;
    one->edit = (timed_call){options->dig_radius > 0 ? dig(self, one) : move_marker(self, one), now_s,
                             wg_max(one->edit.due_s + 1 / options->edit_rate, now_s)};
}

static void act(connection *self, double now_s)
{
    bool winding_down = self->crowd->winding_down;
    if (!winding_down && !self->ping.call && now_s >= self->ping.due_s)
        self->ping =
            (timed_call){wg_client_call(self->client, "ping", (wg_bytes){0}), now_s, now_s + ping_interval_s};
    self->busy = self->ping.call != NULL;
    self->due_s = self->busy ? INFINITY : self->ping.due_s;
    for (player *one = self->players; one < self->players + self->player_count; one++) {
        if (!winding_down && now_s >= one->view_due_s)
            walk(self, one, now_s);
        bool edit_due = winding_down ? one->marker[0] != '\0' : self->may_edit && now_s >= one->edit.due_s;
        if (edit_due && !one->edit.call)
            edit(self, one, now_s);
        self->busy |= one->edit.call || one->waiting_since_s != 0;
        self->due_s = wg_min(self->due_s, one->view_due_s);
        if (self->may_edit && !one->edit.call)
            self->due_s = wg_min(self->due_s, one->edit.due_s);
    }
}

/* Waits a millisecond at most. */
static void receive(crowd *self, wg_error *error)
{
    void *ready[WG_MOST_READY];
    size_t count = wg_socket_set_wait(self->sockets, 1, ready);
    for (size_t i = 0; i < count; i++) {
        connection *one = ready[i];
        wg_status status = wg_client_poll(one->client, 0);
        if (status != WG_OK)
            wg_fail(error, status, "%s: %s", wg_status_name(status), wg_client_error(one->client));
        collect_calls(one);
        one->due_s = 0;
    }
}

static void connect_all(crowd *self, wg_error *error)
{
    const wg_crowd_options *options = self->options;
    wg_most_open_files(SIZE_MAX, true);
    for (size_t i = 0; i < self->connection_count; i++) {
        size_t first = i * options->per_connection;
        connection *one = &self->connections[i];
        *one = (connection){.crowd = self, .players = self->players + first};
        one->player_count = options->players - first < options->per_connection ? options->players - first
                                                                               : options->per_connection;
        wg_client_options client = options->client;
        client.user = one;
        client.on_chunk = on_chunk;
        client.on_delta = on_delta;
        client.on_ready = on_ready;
        if (!(one->client = wg_tool_connect(&client, error)))
            return;
        one->may_edit =
            options->edit_rate > 0 && strcmp(wg_client_get_world(one->client)->role, "viewer") != 0;
        if (!wg_socket_set_add(self->sockets, (intptr_t)wg_client_socket(one->client), one)) {
            wg_fail(error, WG_NETWORK, "cannot watch a connection: %s", strerror(errno));
            return;
        }
    }
}

static void join(crowd *self, size_t index)
{
    const wg_crowd_options *options = self->options;
    player *one = &self->players[index];
    one->view = wg_client_view_default();
    one->view.viewer = (int64_t)(index % options->per_connection);
    one->view.radius = options->radius;
    one->view.position[0] = (draw(self) - 0.5) * options->spread;
    one->view.position[2] = (draw(self) - 0.5) * options->spread;
    one->heading = draw(self);
    one->waiting_since_s = wg_steady_seconds();
    wg_client_set_view(self->connections[index / options->per_connection].client, &one->view);
}

static void join_all(crowd *self, wg_error *error)
{
    const wg_crowd_options *options = self->options;
    double start_s = wg_steady_seconds();
    double joined_s = start_s;
    for (size_t next = 0; error->status == WG_OK && self->joined < options->players && !wg_interrupted();) {
        for (; next < options->players && next < self->joined + options->joining; next++)
            join(self, next);
        uint64_t before = self->report->chunks + self->joined;
        receive(self, error);
        if (self->report->chunks + self->joined > before)
            joined_s = wg_steady_seconds();
        else if (wg_steady_seconds() - joined_s > options->client.timeout_ms / 1000.0)
            wg_fail(error, WG_TIMEOUT, "the daemon fell silent when %zu players had joined", self->joined);
    }
    self->report->join_seconds = joined_s - start_s;
    self->report->chunks = 0;
}

/* Spreads the players' views, edits and pings at random within their intervals, as those of real players
 * are. */
static void schedule_all(crowd *self, double now_s)
{
    const wg_crowd_options *options = self->options;
    for (player *one = self->players; one < self->players + options->players; one++) {
        one->walked_s = one->view_due_s = now_s + draw(self) / options->view_rate;
        one->edit.due_s = now_s + draw(self) / wg_max(options->edit_rate, 1e-9);
    }
    for (size_t i = 0; i < self->connection_count; i++)
        self->connections[i].ping.due_s = now_s + draw(self) * ping_interval_s;
}

static void simulate(crowd *self, wg_error *error)
{
    self->options->on_joined(self->options, self->report);
    double start_s = wg_steady_seconds();
    double end_s = start_s + self->options->seconds;
    double next_tick_s = start_s;
    schedule_all(self, start_s);
    for (bool busy = true; error->status == WG_OK && (busy || !self->winding_down);) {
        receive(self, error);
        double now_s = wg_steady_seconds();
        if (now_s < next_tick_s)
            continue;
        next_tick_s = now_s + tick_s;
        if (wg_interrupted())
            end_s = wg_min(end_s, now_s);
        if (now_s > end_s + longest_wind_down_s)
            wg_fail(error, WG_TIMEOUT, "the daemon was still behind %.0f s after the end",
                    longest_wind_down_s);
        self->winding_down = now_s >= end_s;
        busy = false;
        for (connection *one = self->connections; one < self->connections + self->connection_count; one++) {
            if (now_s >= one->due_s || self->winding_down)
                act(one, now_s);
            busy |= one->busy;
        }
    }
    self->report->seconds = wg_steady_seconds() - start_s;
}

wg_status wg_crowd_run(const wg_crowd_options *options, wg_crowd_report *report, wg_error *error)
{
    *report = (wg_crowd_report){0};
    crowd self = {.options = options,
                  .report = report,
                  .connection_count =
                      (options->players + options->per_connection - 1) / options->per_connection};
    self.players = calloc(options->players, sizeof *self.players);
    self.connections = calloc(self.connection_count, sizeof *self.connections);
    self.sockets = wg_socket_set_open(self.connection_count);
    if (self.players && self.connections && self.sockets) {
        connect_all(&self, error);
        join_all(&self, error);
        if (error->status == WG_OK && self.joined == options->players)
            simulate(&self, error);
        for (size_t i = 0; i < options->players; i++)
            wg_call_free(self.players[i].edit.call);
        for (size_t i = 0; i < self.connection_count; i++) {
            wg_call_free(self.connections[i].ping.call);
            wg_client_destroy(self.connections[i].client);
        }
    } else {
        wg_fail_memory(error);
    }
    free(self.players);
    free(self.connections);
    wg_socket_set_close(self.sockets);
    return error->status;
}
