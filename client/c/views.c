#include "client/c/views.h"

#include "client/c/call.h"
#include "client/c/held_chunks.h"
#include "client/c/held_tiles.h"
#include "proto/encoding/pack.h"
#include "proto/layer_names.h"

#include <stdlib.h>

/* The most that a view takes on the wire besides its claims and their epoch, and the most that
 * a claim takes. */
enum { VIEW_BYTES = 280, CLAIM_BYTES = 21 };

enum { GROUND_LAYERS = WG_LAYER_TERRAIN | WG_LAYER_BIOMES };

typedef struct viewer {
    wg_client_view latest;
    wg_client_view accepted;    /* the last that the daemon took; of size 0 if none */
    int64_t created_after_call; /* calls up to this one were about an earlier viewer with its id */
    int64_t latest_call;        /* until it is answered, and then 0 */
    int64_t changing_call;      /* likewise, of the last view that did more than creep */
    int64_t seq;                /* of the last view accepted on this connection, or 0 */
    int64_t ready_seq;
    bool gives_horizon; /* and far_radius: a daemon of the first release knows neither */
    wg_buffer
        claims[WG_KNOWN_LAYERS + 1]; /* of wg_held_chunk pointers, by their layers; only while resuming */
} viewer;

/* What one view says that the client has. */
typedef struct claim_list {
    unsigned layers;
    wg_held_chunk *const *chunks;
    size_t count;
    wg_held_tile *const *tiles;
    size_t tile_count;
} claim_list;

static viewer *find_viewer(const wg_client *client, int64_t id)
{
    return wg_table_get(&client->viewers, (uint64_t)id);
}

static viewer *add_viewer(wg_client *client, int64_t id)
{
    viewer *self = calloc(1, sizeof *self);
    if (!self || !wg_table_put(&client->viewers, (uint64_t)id, self)) {
        free(self);
        return NULL;
    }
    self->created_after_call = client->last_id;
    return self;
}

static void remove_viewer(wg_client *client, int64_t id)
{
    free(find_viewer(client, id));
    wg_table_remove(&client->viewers, (uint64_t)id);
}

static double near_radius_of(const wg_client_view *view)
{
    return view->near_radius != 0 ? view->near_radius : view->radius;
}

static bool asks_for_tiles(const wg_client_view *view)
{
    return view->far_radius != 0 || view->horizon != 0;
}

static bool is_ready(const viewer *self)
{
    return self->latest_call == 0 && self->seq > 0 && self->ready_seq == self->seq;
}

/* A game that sets a view in every frame always has one unanswered. So the `ready` of an earlier view counts,
 * if all those since have only crept. */
static void tell_if_ready(const wg_client *client, const viewer *self)
{
    if (self->changing_call == 0 && self->seq > 0 && self->ready_seq == self->seq && client->options.on_ready)
        client->options.on_ready(client->options.user, self->latest.viewer);
}

static bool differ_only_in_position(const wg_client_view *a, const wg_client_view *b)
{
    return a->radius == b->radius && a->layers == b->layers && a->shadow_budget == b->shadow_budget &&
           a->near_radius == b->near_radius && a->far_radius == b->far_radius && a->horizon == b->horizon;
}

static bool reaches_new_chunks(const double from[3], const double to[3], double radius, double chunk_size)
{
    wg_disc_walk walk = wg_disc_walk_start(&(wg_disc){to[0], to[2], radius, chunk_size},
                                           &(wg_disc){from[0], from[2], radius, chunk_size});
    return wg_disc_walk_next(&walk);
}

/* Whether `to` has moved by at most `keep_margin`, and wants no chunk or near batch that `from` does not. One
 * of them must be known to be within the daemon's limits. */
static bool only_creeps(const wg_client_world *world, const wg_client_view *from, const wg_client_view *to)
{
    if (!differ_only_in_position(from, to))
        return false;
    for (size_t i = 0; i < 3; i++)
        if (!(fabs(to->position[i] - from->position[i]) <= world->keep_margin))
            return false;
    double near_radius = fmin(near_radius_of(to), to->radius);
    return !reaches_new_chunks(from->position, to->position, to->radius, world->chunk_size) &&
           (near_radius == to->radius ||
            !reaches_new_chunks(from->position, to->position, near_radius, world->chunk_size));
}

static wg_status send_view(wg_client *client, viewer *self, claim_list claims);

/* The viewer's latest view has been refused. A new connection has yet to be told of the one before it; if
 * that is refused in its turn, the viewer goes. */
static void fall_back(wg_client *client, viewer *self, wg_error *error)
{
    if (self->accepted.size == 0) {
        remove_viewer(client, self->latest.viewer);
        return;
    }
    self->latest = self->accepted;
    self->gives_horizon = asks_for_tiles(&self->accepted);
    if (self->seq > 0) {
        tell_if_ready(client, self);
        return;
    }
    self->accepted.size = 0;
    if (send_view(client, self, (claim_list){0}) != WG_OK)
        wg_fail_memory(error);
}

static void read_view_reply(wg_call *call, wg_value result)
{
    wg_client *client = call->client;
    bool refused = call->error.status != WG_OK;
    /* The daemon has not heard of these chunks, so it would neither update them nor drop them. */
    if (refused && call->asked.resuming) {
        wg_held_drop_claimed(client, call->id, result.error);
        wg_held_tiles_drop_claimed(client, call->id, result.error);
    }
    if (!refused && call->asked.with_near_radius)
        client->near_phase = WG_NEAR_APART;
    viewer *self = find_viewer(client, call->asked.view.viewer);
    if (!self || call->id <= self->created_after_call)
        return;
    bool latest = self->latest_call == call->id;
    if (latest)
        self->latest_call = 0;
    if (self->changing_call == call->id)
        self->changing_call = 0;
    if (!refused) {
        wg_fields fields = wg_read_map(result);
        self->seq = wg_read_int(wg_field(&fields, "seq"), 1, WG_INTEGER_MAX);
        self->accepted = call->asked.view;
        return;
    }
    client->refusal = call->error;
    if (latest)
        fall_back(client, self, result.error);
}

static void pack_tile_claims(wg_call *call, claim_list claims)
{
    wg_buffer *out = wg_pack_key(&call->request, "tiles");
    wg_pack_array(out, claims.tile_count);
    for (size_t i = 0; i < claims.tile_count; i++) {
        wg_held_tile *held = claims.tiles[i];
        held->claimed_by = call->id;
        wg_pack_array(out, 4);
        wg_pack_int(out, held->at.level);
        wg_pack_int(out, held->at.x);
        wg_pack_int(out, held->at.z);
        wg_pack_int(out, held->rev);
    }
}

static void pack_have(wg_call *call, claim_list claims)
{
    wg_buffer *out = wg_pack_key(&call->request, "have");
    wg_pack_map(out, 3U + (claims.tile_count > 0));
    if (claims.tile_count > 0)
        pack_tile_claims(call, claims);
    wg_pack_text(wg_pack_key(out, "epoch"), call->client->world->epoch);
    wg_pack_layers(wg_pack_key(out, "layers"), claims.layers);
    wg_pack_array(wg_pack_key(out, "chunks"), claims.count);
    for (size_t i = 0; i < claims.count; i++) {
        wg_held_chunk *held = claims.chunks[i];
        held->claimed_by = call->id;
        bool with_near = held->has_near && !held->near_is_stale;
        wg_pack_array(out, 3U + with_near);
        wg_pack_int(out, held->at.x);
        wg_pack_int(out, held->at.z);
        wg_pack_int(out, held->rev);
        if (with_near)
            wg_pack_bool(out, true);
    }
}

static wg_status out_of_memory(wg_client *client)
{
    client->error.status = WG_OK;
    return wg_fail_memory(&client->error);
}

/* Sends one of the library's own calls, whose reply nobody waits for. */
static wg_status send_and_free(wg_call *call)
{
    wg_client *client = call->client;
    wg_status status = wg_call_send(call)->error.status;
    if (status != WG_OK)
        client->error = call->error;
    wg_call_free(call);
    return status;
}

static wg_status send_view(wg_client *client, viewer *self, claim_list claims)
{
    wg_call *call = wg_call_begin(client, "view", WG_FORGET_ON_BREAK, read_view_reply);
    if (!call)
        return out_of_memory(client);
    call->asked.view = self->latest;
    self->latest_call = self->changing_call = call->id;
    wg_buffer *out = &call->request;
    bool resuming = claims.count + claims.tile_count > 0;
    self->gives_horizon |= asks_for_tiles(&self->latest);
    call->asked.resuming = resuming;
    call->asked.with_near_radius = client->near_phase != WG_NEAR_UNUSED;
    wg_pack_map(out, 5U + call->asked.with_near_radius + 2U * self->gives_horizon + resuming);
    wg_pack_int(wg_pack_key(out, "viewer"), self->latest.viewer);
    wg_pack_doubles(wg_pack_key(out, "position"), self->latest.position, 3);
    wg_pack_double(wg_pack_key(out, "radius"), self->latest.radius);
    if (call->asked.with_near_radius)
        wg_pack_double(wg_pack_key(out, "near_radius"), near_radius_of(&self->latest));
    if (self->gives_horizon) {
        wg_pack_double(wg_pack_key(out, "far_radius"), self->latest.far_radius);
        wg_pack_double(wg_pack_key(out, "horizon"), self->latest.horizon);
    }
    wg_pack_layers(wg_pack_key(out, "layers"), self->latest.layers);
    wg_pack_int(wg_pack_key(out, "shadow_budget"),
                self->latest.shadow_budget < 0 ? -1 : self->latest.shadow_budget);
    if (resuming)
        pack_have(call, claims);
    return send_and_free(call);
}

wg_status wg_client_set_view(wg_client *client, const wg_client_view *view)
{
    if (client->phase == WG_PHASE_ENDED)
        return client->error.status;
    wg_client_view own = wg_client_view_default();
    wg_error error = {0};
    if (wg_copy_sized_struct(&own, sizeof own, view, "wg_client_view", &error) != WG_OK) {
        client->error = error;
        return error.status;
    }
    viewer *known = find_viewer(client, own.viewer);
    viewer *self = known ? known : add_viewer(client, own.viewer);
    if (!self)
        return out_of_memory(client);
    wg_client_view before = self->latest;
    int64_t call_before = self->latest_call, changing_before = self->changing_call;
    /* Once the last view has been answered, it is the one that was accepted. */
    bool creeps = self->seq > 0 && only_creeps(client->world, &self->accepted, &own) &&
                  (self->latest_call == 0 || only_creeps(client->world, &before, &own));
    self->latest = own;
    if (own.near_radius != 0 && client->near_phase == WG_NEAR_UNUSED)
        client->near_phase = WG_NEAR_ASKED;
    wg_status status = client->phase == WG_PHASE_CONNECTED ? send_view(client, self, (claim_list){0}) : WG_OK;
    if (creeps || status != WG_OK)
        self->changing_call = changing_before;
    if (status == WG_OK)
        return WG_OK;
    /* No answer will come, so the view before it stays in force. */
    self->latest = before;
    self->latest_call = call_before;
    if (!known)
        remove_viewer(client, own.viewer);
    return status;
}

/* After this reply the daemon sends nothing more about this viewer's lights. */
static void read_unview_reply(wg_call *call, wg_value result)
{
    (void)result;
    if (call->error.status == WG_OK)
        wg_lights_turn_off_for(&call->client->lights, call->asked.view.viewer);
}

static wg_status send_unview(wg_client *client, int64_t id)
{
    wg_call *call = wg_call_begin(client, "unview", WG_FORGET_ON_BREAK, read_unview_reply);
    if (!call)
        return out_of_memory(client);
    call->asked.view.viewer = id;
    wg_pack_map(&call->request, 1);
    wg_pack_int(wg_pack_key(&call->request, "viewer"), id);
    return send_and_free(call);
}

wg_status wg_client_unview(wg_client *client, int64_t id)
{
    wg_status status = client->phase == WG_PHASE_CONNECTED ? send_unview(client, id) : WG_OK;
    if (status == WG_OK)
        remove_viewer(client, id);
    return status;
}

void wg_receive_ready(wg_client *client, wg_value params)
{
    wg_fields fields = wg_read_map(params);
    int64_t id = wg_read_int(wg_field(&fields, "viewer"), 0, WG_INTEGER_MAX);
    viewer *self = find_viewer(client, id);
    if (!self)
        return;
    self->ready_seq = wg_read_int(wg_field(&fields, "seq"), 1, WG_INTEGER_MAX);
    tell_if_ready(client, self);
}

bool wg_viewer_ready(const wg_client *client, int64_t id)
{
    const viewer *self = find_viewer(client, id);
    return !self || (client->phase == WG_PHASE_CONNECTED && is_ready(self));
}

/* A viewer that keeps the chunk, or its near batches; or NULL. */
static viewer *find_keeper(const wg_client *client, wg_chunk_coord at, bool of_near)
{
    size_t cursor = 0;
    for (viewer *self; (self = wg_table_next(&client->viewers, &cursor));) {
        const wg_client_view *view = &self->latest;
        double radius = of_near && near_radius_of(view) < view->radius ? near_radius_of(view) : view->radius;
        wg_disc kept = {view->position[0], view->position[2], radius + client->world->keep_margin,
                        client->world->chunk_size};
        if (wg_disc_holds(&kept, at) && (!of_near || view->layers & WG_LAYER_FEATURES))
            return self;
    }
    return NULL;
}

/* The daemon drops a claimed chunk unless a viewer that it already knows keeps it. So each chunk is
 * claimed by a viewer that keeps it. */
static void assign_claim(wg_client *client, wg_held_chunk *held)
{
    viewer *self = held->has_near ? find_keeper(client, held->at, true) : NULL;
    held->claimed_by = WG_UNCLAIMED;
    if (!self && !(self = find_keeper(client, held->at, false)))
        return;
    /* Without terrain, a chunk has all that there is of its layers. */
    unsigned empty =
        client->world->has_terrain ? 0 : WG_LAYER_TERRAIN | (self->latest.layers & WG_LAYER_APRON);
    if (held->layers | empty)
        wg_buffer_append(&self->claims[held->layers | empty], &held, sizeof held);
}

static size_t at_most(size_t count, size_t most)
{
    return count < most ? count : most;
}

/* A view must fit in a request, so it is repeated as often as needed. Empties both lists. */
static void send_claims(wg_client *client, viewer *self, unsigned layers, wg_buffer *chunks, wg_buffer *tiles,
                        wg_error *error)
{
    size_t fixed = VIEW_BYTES + strlen(client->world->epoch);
    size_t room = client->request_limits.bytes;
    size_t most = room > fixed + CLAIM_BYTES ? (room - fixed) / CLAIM_BYTES : 1;
    size_t chunk_count = chunks->size / sizeof(void *), tile_count = tiles->size / sizeof(void *);
    for (size_t chunk = 0, tile = 0; chunk < chunk_count || tile < tile_count;) {
        claim_list claims = {.layers = layers, .count = at_most(chunk_count - chunk, most)};
        claims.tile_count = at_most(tile_count - tile, most - claims.count);
        claims.chunks = claims.count ? (wg_held_chunk *const *)(const void *)chunks->data + chunk : NULL;
        claims.tiles = claims.tile_count ? (wg_held_tile *const *)(const void *)tiles->data + tile : NULL;
        if (send_view(client, self, claims) != WG_OK)
            wg_fail_memory(error);
        chunk += claims.count;
        tile += claims.tile_count;
    }
    wg_buffer_free(chunks);
    wg_buffer_free(tiles);
}

/* A view claims what has one set of layers. `tiles` are by the layers of their ground: the first viewer
 * claims them all, along with its chunks where it can. */
static void resume_viewer(wg_client *client, viewer *self, wg_buffer *tiles, wg_error *error)
{
    self->seq = self->ready_seq = self->latest_call = self->changing_call = 0;
    for (unsigned layers = 1; layers <= WG_KNOWN_LAYERS; layers++)
        if (self->claims[layers].size > 0 || self->claims[layers].failed)
            send_claims(client, self, layers, &self->claims[layers], &tiles[layers & GROUND_LAYERS], error);
    for (unsigned layers = 0; layers <= GROUND_LAYERS; layers++)
        send_claims(client, self, layers | WG_LAYER_FEATURES, &(wg_buffer){0}, &tiles[layers], error);
    if (self->latest_call == 0 && send_view(client, self, (claim_list){0}) != WG_OK)
        wg_fail_memory(error);
}

void wg_views_resume(wg_client *client, wg_error *error)
{
    if (client->near_phase == WG_NEAR_ASKED)
        wg_held_outdate(client);
    size_t cursor = 0;
    for (wg_held_chunk *held; (held = wg_table_next(&client->held, &cursor));)
        assign_claim(client, held);
    wg_buffer tiles[GROUND_LAYERS + 1] = {{0}}; /* of wg_held_tile pointers */
    cursor = 0;
    for (wg_held_tile *held; (held = wg_table_next(&client->held_tiles, &cursor));) {
        held->claimed_by = WG_UNCLAIMED;
        if (client->viewers.count > 0)
            wg_buffer_append(&tiles[held->layers], &held, sizeof held);
    }
    cursor = 0;
    for (viewer *self; (self = wg_table_next(&client->viewers, &cursor));)
        resume_viewer(client, self, tiles, error);
    /* Last, since the callbacks may change views. */
    wg_held_drop_claimed(client, WG_UNCLAIMED, error);
    wg_held_tiles_drop_claimed(client, WG_UNCLAIMED, error);
}

void wg_views_restart(wg_client *client)
{
    size_t cursor = 0;
    for (viewer *self; (self = wg_table_next(&client->viewers, &cursor));)
        self->ready_seq = 0;
}

void wg_views_free(wg_client *client)
{
    size_t cursor = 0;
    for (viewer *self; (self = wg_table_next(&client->viewers, &cursor));)
        free(self);
    wg_table_free(&client->viewers);
}
