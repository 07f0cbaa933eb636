#include "client/c/views.h"

#include "client/c/call.h"
#include "client/c/held.h"
#include "proto/layer_names.h"
#include "proto/pack.h"

#include <stdlib.h>

typedef struct viewer {
    wg_client_view latest;
    wg_client_view accepted; /* the last that the daemon took; of size 0 if none */
    int64_t latest_call;     /* until it is answered, and then 0 */
    int64_t seq;             /* of the last accepted view */
    int64_t ready_seq;
    wg_buffer claims; /* of wg_held, only while resuming */
} viewer;

static viewer *find_viewer(const wg_client *client, int64_t id)
{
    return wg_table_get(&client->viewers, (uint64_t)id);
}

static void remove_viewer(wg_client *client, int64_t id)
{
    free(find_viewer(client, id));
    wg_table_remove(&client->viewers, (uint64_t)id);
}

static bool is_ready(const viewer *self)
{
    return self->latest_call == 0 && self->seq > 0 && self->ready_seq == self->seq;
}

static void read_view_reply(wg_call *call, wg_value result)
{
    wg_client *client = call->client;
    viewer *self = find_viewer(client, call->asked.view.viewer);
    if (!self)
        return;
    bool latest = self->latest_call == call->id;
    if (latest)
        self->latest_call = 0;
    if (call->error.status == WG_OK) {
        wg_fields fields = wg_read_map(result);
        self->seq = wg_read_int(wg_field(&fields, "seq"), 1, WG_INTEGER_MAX);
        self->accepted = call->asked.view;
        return;
    }
    client->error = call->error;
    client->deferred = call->error.status;
    if (latest && self->accepted.size > 0)
        self->latest = self->accepted;
    else if (latest)
        remove_viewer(client, call->asked.view.viewer);
    /* The daemon has not heard of the chunks that a refused resume claimed, so only a new connection mends
     * that. Each time round, the viewer falls back further: to its last good view, and then to none. */
    if (call->asked.resuming) {
        self = find_viewer(client, call->asked.view.viewer);
        if (self)
            self->accepted.size = 0;
        wg_fail(result.error, WG_NETWORK, "%s", call->error.message);
    }
}

static void pack_have(wg_buffer *out, const wg_client *client, const viewer *self)
{
    const wg_held *claims = (const wg_held *)(const void *)self->claims.data;
    size_t count = self->claims.size / sizeof *claims;
    wg_pack_map(out, 3);
    wg_pack_text(wg_pack_key(out, "epoch"), client->world->epoch);
    wg_pack_layers(wg_pack_key(out, "layers"), self->latest.layers);
    wg_pack_array(wg_pack_key(out, "chunks"), count);
    for (size_t i = 0; i < count; i++) {
        wg_pack_array(out, 3);
        wg_pack_int(out, claims[i].at.x);
        wg_pack_int(out, claims[i].at.z);
        wg_pack_int(out, claims[i].rev);
    }
    out->failed |= self->claims.failed;
}

/* Sends one of the library's own calls, whose reply nobody waits for. */
static wg_status send_and_free(wg_call *call)
{
    wg_status status = wg_call_send(call)->error.status;
    wg_call_free(call);
    return status;
}

static wg_status send_view(wg_client *client, viewer *self)
{
    wg_call *call = wg_call_begin(client, "view", WG_FORGET_ON_BREAK, read_view_reply);
    if (!call)
        return WG_NO_MEMORY;
    call->asked.view = self->latest;
    self->latest_call = call->id;
    wg_buffer *out = &call->request;
    bool resuming = self->claims.size > 0 || self->claims.failed;
    call->asked.resuming = resuming;
    wg_pack_map(out, 4U + resuming);
    wg_pack_int(wg_pack_key(out, "viewer"), self->latest.viewer);
    wg_pack_doubles(wg_pack_key(out, "position"), self->latest.position, 3);
    wg_pack_double(wg_pack_key(out, "radius"), self->latest.radius);
    wg_pack_layers(wg_pack_key(out, "layers"), self->latest.layers);
    if (resuming)
        pack_have(wg_pack_key(out, "have"), client, self);
    wg_buffer_free(&self->claims);
    return send_and_free(call);
}

wg_status wg_client_set_view(wg_client *client, const wg_client_view *view)
{
    if (client->phase == WG_PHASE_ENDED)
        return client->error.status;
    wg_client_view own = wg_client_view_default();
    wg_take_fields(&own, sizeof own, view);
    viewer *self = find_viewer(client, own.viewer);
    if (!self) {
        self = calloc(1, sizeof *self);
        if (!self || !wg_table_put(&client->viewers, (uint64_t)own.viewer, self)) {
            free(self);
            return WG_NO_MEMORY;
        }
    }
    self->latest = own;
    return client->phase == WG_PHASE_CONNECTED ? send_view(client, self) : WG_OK;
}

static void ignore_reply(wg_call *call, wg_value result)
{
    (void)call;
    (void)result;
}

wg_status wg_client_unview(wg_client *client, int64_t id)
{
    remove_viewer(client, id);
    if (client->phase != WG_PHASE_CONNECTED)
        return WG_OK;
    wg_call *call = wg_call_begin(client, "unview", WG_FORGET_ON_BREAK, ignore_reply);
    if (!call)
        return WG_NO_MEMORY;
    wg_pack_map(&call->request, 1);
    wg_pack_int(wg_pack_key(&call->request, "viewer"), id);
    return send_and_free(call);
}

void wg_receive_ready(wg_client *client, wg_value params)
{
    wg_fields fields = wg_read_map(params);
    int64_t id = wg_read_int(wg_field(&fields, "viewer"), 0, WG_INTEGER_MAX);
    viewer *self = find_viewer(client, id);
    if (!self)
        return;
    self->ready_seq = wg_read_int(wg_field(&fields, "seq"), 1, WG_INTEGER_MAX);
    if (is_ready(self) && client->options.on_ready)
        client->options.on_ready(client->options.user, id);
}

bool wg_viewer_ready(const wg_client *client, int64_t id)
{
    const viewer *self = find_viewer(client, id);
    return !self || (client->phase == WG_PHASE_CONNECTED && is_ready(self));
}

/* The daemon drops a claim that no viewer keeps yet, so each chunk is claimed by a viewer that keeps it. The
 * claim only counts if that viewer's layers are the chunk's. False if no viewer keeps it. */
static bool assign_claim(wg_client *client, wg_held claim)
{
    const wg_client_world *world = client->world;
    unsigned existing = world->has_terrain ? WG_ALL_LAYERS : WG_ALL_LAYERS & ~(unsigned)WG_LAYER_TERRAIN;
    viewer *keeper = NULL;
    size_t cursor = 0;
    for (viewer *self; (self = wg_table_next(&client->viewers, &cursor));) {
        const wg_client_view *view = &self->latest;
        if (!wg_disc_holds(&(wg_disc){view->position[0], view->position[2], view->radius + world->keep_margin,
                                      world->chunk_size},
                           claim.at))
            continue;
        keeper = self;
        if ((view->layers & existing) == claim.layers)
            break;
    }
    if (!keeper)
        return false;
    if ((keeper->latest.layers & existing) != claim.layers)
        claim.rev = -1;
    wg_buffer_append(&keeper->claims, &claim, sizeof claim);
    return true;
}

void wg_views_resume(wg_client *client, wg_error *error)
{
    wg_buffer unkept = {0};
    size_t cursor = 0;
    for (const wg_held *held; (held = wg_table_next(&client->held, &cursor));)
        if (!assign_claim(client, *held))
            wg_buffer_append(&unkept, &held->at, sizeof held->at);
    cursor = 0;
    for (viewer *self; (self = wg_table_next(&client->viewers, &cursor));) {
        self->seq = self->ready_seq = 0;
        if (send_view(client, self) != WG_OK)
            wg_fail_memory(error);
    }
    /* Last, since the callbacks may change views. */
    if (unkept.failed)
        wg_fail_memory(error);
    const wg_chunk_coord *chunks = (const wg_chunk_coord *)(const void *)unkept.data;
    for (size_t i = 0; i < unkept.size / sizeof *chunks; i++)
        wg_held_drop(client, chunks[i]);
    wg_buffer_free(&unkept);
}

void wg_views_free(wg_client *client)
{
    size_t cursor = 0;
    for (viewer *self; (self = wg_table_next(&client->viewers, &cursor));)
        free(self);
    wg_table_free(&client->viewers);
}
