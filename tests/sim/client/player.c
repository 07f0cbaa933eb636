#include "tests/sim/client/player.h"

#include "proto/encoding/planes.h"
#include "tests/signing/signing.h"
#include "tests/sim/client/lights.h"
#include "tests/sim/client/tiles.h"
#include "tests/sim/model/check.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static const int64_t never_ms = INT64_C(900000000000000);

static wg_buffer outgoing; /* of a request */

/* Returns where the entries of its params go. */
static wg_buffer *begin(player *self, request sent, size_t keys)
{
    static const char *const names[METHOD_COUNT] = {"hello", "view",   "unview", "get_chunk", "get",
                                                    "edit",  "revert", "prune",  "reload"};
    request *requests = realloc(self->requests, (self->request_count + 1) * sizeof *requests);
    require(requests, "out of memory");
    sent.acknowledged = self->host->ledger.acknowledged;
    sent.area = self->area;
    self->requests = requests;
    requests[self->request_count] = sent;
    wg_buffer_clear(&outgoing);
    wg_pack_request(&outgoing, (int64_t)self->request_count++, names[sent.method]);
    wg_pack_map(&outgoing, keys);
    return &outgoing;
}

static void send_request(player *self)
{
    msgpack_object message;
    require(unpack_first(outgoing.data, outgoing.size, &message) == outgoing.size,
            "a request is not one value");
    trace_message(self->name, "sends", &message);
    wg_buffer_join(&self->line.up, &outgoing);
}

void player_hello(player *self, bool compressed)
{
    wg_buffer *out =
        begin(self, (request){HELLO, .compressed = compressed}, 2U + self->replica.takes_patches);
    if (self->replica.takes_patches)
        wg_pack_bool(wg_pack_key(out, "ground_deltas"), true);
    wg_pack_text(wg_pack_key(out, "token"),
                 !self->token          ? NULL
                 : !self->area.bounded ? self->token->secret
                                       : sign_token(self->token->name, wg_role_names[self->token->role],
                                                    never_ms, &self->area));
    wg_pack_array(wg_pack_key(out, "compression"), compressed);
    if (compressed)
        wg_pack_text(out, WG_COMPRESSION_NAME);
    send_request(self);
}

static wg_buffer *begin_view(player *self, size_t index, viewer view, unsigned given, size_t claims,
                             bool claims_tiles)
{
    request sent = {VIEW,           .viewer = index,  .view = view,
                    .given = given, .claims = claims, .claims_tiles = claims_tiles};
    wg_buffer *out = begin(self, sent, 1 + (size_t)__builtin_popcount(given) + (claims > 0 || claims_tiles));
    wg_pack_int(wg_pack_key(out, "viewer"), (int64_t)index);
    if (given & POSITION)
        wg_pack_doubles(wg_pack_key(out, "position"), view.position, 3);
    if (given & RADIUS)
        wg_pack_number(wg_pack_key(out, "radius"), view.radius);
    if (given & NEAR_RADIUS)
        wg_pack_number(wg_pack_key(out, "near_radius"), view.near_radius);
    if (given & FAR_RADIUS)
        wg_pack_number(wg_pack_key(out, "far_radius"), view.far_radius);
    if (given & HORIZON)
        wg_pack_number(wg_pack_key(out, "horizon"), view.horizon);
    if (given & LAYERS)
        wg_pack_layers(wg_pack_key(out, "layers"), view.layers);
    if (given & SHADOW_BUDGET)
        wg_pack_int(wg_pack_key(out, "shadow_budget"), view.shadow_budget);
    return out;
}

void player_view(player *self, size_t index, viewer view, unsigned given)
{
    begin_view(self, index, view, given, 0, false);
    send_request(self);
}

void player_unview(player *self, size_t index)
{
    wg_pack_int(wg_pack_key(begin(self, (request){UNVIEW, .viewer = index}, 1), "viewer"), (int64_t)index);
    send_request(self);
}

void player_get_chunk(player *self, wg_chunk_coord at, unsigned layers)
{
    wg_buffer *out = begin(self, (request){GET_CHUNK, .at = at, .layers = layers}, 3);
    wg_pack_int(wg_pack_key(out, "cx"), at.x);
    wg_pack_int(wg_pack_key(out, "cz"), at.z);
    wg_pack_layers(wg_pack_key(out, "layers"), layers);
    send_request(self);
}

void player_get(player *self, const char *id)
{
    wg_buffer *out = begin(self, (request){GET, .id = id}, 1);
    wg_pack_array(wg_pack_key(out, "ids"), 1);
    wg_pack_text(out, id);
    send_request(self);
}

static void pack_note(wg_buffer *out, int length)
{
    char note[2048] = "";
    require(length < (int)sizeof note, "a note is too long");
    if (length < 0) {
        wg_pack_nil(out);
        return;
    }
    wg_pack_map(out, length > 0);
    if (length > 0)
        wg_pack_text(wg_pack_key(out, "note"), memset(note, 'n', (size_t)length));
}

static void pack_ground_op(wg_buffer *out, const edit_op *one)
{
    const wg_brush *brush = &one->brush;
    const wg_outline *area = &brush->outline;
    bool sculpts = one->type == WG_OP_SCULPT;
    bool has_level = sculpts && (brush->mode == WG_RAISE || brush->mode == WG_FLATTEN);
    wg_pack_map(out, 2U + (area->radius > 0) + 3U * sculpts + has_level);
    wg_pack_text(wg_pack_key(out, "op"), wg_op_names[one->type]);
    if (area->radius > 0) {
        wg_pack_doubles(wg_pack_key(out, "center"), (double[]){area->min_x, area->min_z}, 2);
        wg_pack_number(wg_pack_key(out, "radius"), area->radius);
    } else {
        wg_pack_map(wg_pack_key(out, "box"), 2);
        wg_pack_doubles(wg_pack_key(out, "min"), (double[]){area->min_x, area->min_z}, 2);
        wg_pack_doubles(wg_pack_key(out, "max"), (double[]){area->max_x, area->max_z}, 2);
    }
    if (sculpts) {
        wg_pack_text(wg_pack_key(out, "mode"), wg_sculpt_mode_names[brush->mode]);
        wg_pack_text(wg_pack_key(out, "props"), wg_props_fate_names[brush->props]);
        wg_pack_number(wg_pack_key(out, "falloff"), brush->falloff);
    }
    if (has_level)
        wg_pack_number(wg_pack_key(out, brush->mode == WG_RAISE ? "amount" : "height"), brush->level);
}

static void pack_op(wg_buffer *out, const edit_op *one)
{
    bool assigns = one->type == WG_OP_ADD || one->type == WG_OP_UPDATE;
    wg_pack_map(out, 2U + one->moves + 2U * assigns + (one->if_rev >= 0) + (one->restore_after_ms >= 0) +
                         (one->asset != NULL));
    wg_pack_text(wg_pack_key(out, "op"), wg_op_names[one->type]);
    if (one->type == WG_OP_ADD)
        wg_pack_text(wg_pack_key(out, one->light ? "rule" : "asset"), one->light ? "lamp" : "crate");
    else
        wg_pack_text(wg_pack_key(out, "id"), one->id);
    if (one->asset)
        wg_pack_text(wg_pack_key(out, "asset"), one->asset);
    if (one->moves)
        wg_pack_doubles(wg_pack_key(out, "position"), one->position, 3);
    if (assigns) {
        pack_note(wg_pack_key(out, "state"), one->note);
        pack_note(wg_pack_key(out, "private"), one->secret);
    }
    if (one->if_rev >= 0)
        wg_pack_int(wg_pack_key(out, "if_rev"), one->if_rev);
    if (one->restore_after_ms >= 0)
        wg_pack_number(wg_pack_key(out, "restore_after"), (double)one->restore_after_ms / 1000);
}

static edit *note_edit(player *self, edit sent)
{
    sent.owner = self->token ? name_of(self->token->name) : NULL;
    sent.line = self->line.number;
    sent.sent_ms = self->host->now.unix_ms;
    return ledger_add(&self->host->ledger, &sent);
}

void player_edit(player *self, edit sent)
{
    edit *noted = note_edit(self, sent);
    wg_buffer *out = begin(self, (request){EDIT, .edit = noted}, 3);
    wg_pack_text(wg_pack_key(out, "actor"), noted->actor);
    wg_pack_text(wg_pack_key(out, "key"), sent.key);
    wg_pack_array(wg_pack_key(out, "ops"), sent.count);
    size_t start = out->size;
    for (size_t i = 0; i < sent.count; i++)
        (sent.ops[i].type == WG_OP_SCULPT || sent.ops[i].type == WG_OP_CLEAR ? pack_ground_op
                                                                             : pack_op)(out, &sent.ops[i]);
    noted->digest = wg_hash_bytes(0, out->data + start, out->size - start);
    send_request(self);
}

static void pack_time(wg_buffer *out, int64_t unix_ms)
{
    char seconds[32], text[48];
    struct tm parts;
    strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", gmtime_r(&(time_t){unix_ms / 1000}, &parts));
    snprintf(text, sizeof text, "%s.%03dZ", seconds, (int)(unix_ms % 1000));
    wg_pack_text(out, text);
}

void player_revert(player *self, revert_ask ask)
{
    wg_buffer *out = begin(self, (request){REVERT, .edit = note_edit(self, (edit){.revert = ask})}, 3);
    wg_pack_text(wg_pack_key(out, "actor"), ask.culprit);
    wg_pack_bool(wg_pack_key(out, "dry_run"), ask.dry_run);
    if (ask.since_unix_ms > 0)
        pack_time(wg_pack_key(out, "since"), ask.since_unix_ms);
    else
        wg_pack_int(wg_pack_key(out, "since"), ask.since_rev);
    send_request(self);
}

void player_prune(player *self, int64_t before_unix_ms)
{
    ledger *books = &self->host->ledger;
    request sent = {PRUNE, .prune = prunings_add(&books->prunings, &books->model, before_unix_ms)};
    pack_time(wg_pack_key(begin(self, sent, 1), "before"), before_unix_ms);
    send_request(self);
}

void player_reload(player *self)
{
    begin(self, (request){.method = RELOAD}, 0);
    send_request(self);
}

void player_send_garbage(player *self)
{
    wg_buffer_print(&self->line.up, "GET / HTTP/1.1");
    self->rude = true;
}

/* One view claims all that the viewer is to claim with the epoch and layers of `like`. */
static void offer_like(player *self, size_t index, const held_chunk *like, unsigned given)
{
    wg_buffer claims = {0};
    size_t count = 0;
    EACH_CHUNK (chunk, &self->replica) {
        if (chunk->standing != CLAIMED || chunk->claimant != index || chunk->epoch != like->epoch ||
            chunk->layers != like->layers)
            continue;
        wg_table_put(&self->out_of_turn, wg_chunk_key(chunk->at), self);
        chunk->standing = OFFERED;
        chunk->claimant = self->request_count;
        wg_pack_array(&claims, 3U + chunk->claims_near);
        wg_pack_int(&claims, chunk->at.x);
        wg_pack_int(&claims, chunk->at.z);
        wg_pack_int(&claims, chunk->rev);
        if (chunk->claims_near)
            wg_pack_bool(&claims, true);
        count++;
    }
    wg_buffer *out = begin_view(self, index, self->last_views[index], given, count, false);
    wg_pack_map(wg_pack_key(out, "have"), 3);
    wg_pack_text(wg_pack_key(out, "epoch"), like->epoch);
    wg_pack_layers(wg_pack_key(out, "layers"), like->layers);
    wg_pack_array(wg_pack_key(out, "chunks"), count);
    wg_buffer_join(out, &claims);
    wg_buffer_free(&claims);
    send_request(self);
}

static void offer_tiles(player *self, size_t index, unsigned given)
{
    for (wg_buffer have = {0}; tiles_offer(&self->replica, self->request_count, &have);
         wg_buffer_free(&have)) {
        wg_buffer_join(wg_pack_key(begin_view(self, index, self->last_views[index], given, 0, true), "have"),
                       &have);
        send_request(self);
    }
}

/* A viewer that keeps the chunk, or else any. There is one. */
static size_t claimant_for(const player *self, wg_chunk_coord at, bool carefully)
{
    const replica *held = &self->replica;
    size_t first = dice_below(VIEWER_COUNT), any = 0;
    for (size_t i = first; i < first + VIEWER_COUNT; i++) {
        const viewer *one = &self->last_views[i % VIEWER_COUNT];
        if (carefully && viewer_reaches(held, one, at, held->definition->chunk_size))
            return i % VIEWER_COUNT;
        any = one->exists ? i % VIEWER_COUNT : any;
    }
    return any;
}

static void resume(player *self)
{
    bool looks = false;
    for (size_t i = 0; i < VIEWER_COUNT; i++) {
        lights_put_out(&self->replica, i);
        looks |= self->last_views[i].exists;
    }
    if (!looks)
        replica_clear(&self->replica);
    tiles_disown(&self->replica, self->host->ledger.acknowledged);
    unsigned given = self->of_release_1 ? WHOLE_VIEW : WHOLE_VIEW | FAR_RADIUS | HORIZON;
    EACH_CHUNK (chunk, &self->replica) {
        uint32_t slip = dice_below(16);
        chunk->sent = false;
        chunk->standing = CLAIMED;
        chunk->claimant = claimant_for(self, chunk->at, slip != 0);
        chunk->rev = slip == 1 ? -1 : chunk->rev;
        chunk->claims_near = chunk->has_near && !chunk->awaits_near && slip != 2;
        given |= chunk->near_apart ? NEAR_RADIUS : 0;
    }
    for (size_t i = 0; i < VIEWER_COUNT; i++) {
        size_t before = self->request_count;
        EACH_CHUNK (chunk, &self->replica)
            if (chunk->standing == CLAIMED && chunk->claimant == i)
                offer_like(self, i, chunk, given);
        if (self->last_views[i].exists)
            offer_tiles(self, i, given);
        if (self->last_views[i].exists && self->request_count == before)
            player_view(self, i, self->last_views[i], given);
    }
}

void player_connect(player *self, bool compressed)
{
    trace("%s connects", self->name);
    line_open(&self->line, self->host);
    self->replica.model = &self->host->ledger.model;
    self->replica.published = 0;
    self->replica.few_lights = self->host->options.limits.lights < wg_limits_default().lights;
    self->scanner = (wg_frame_scanner){0};
    self->request_count = 0;
    self->start = self->host->starts;
    self->greeted = self->compressed = self->rude = self->dismissed = false;
    self->stale_claims = self->replica.near_apart = false;
    self->owed_near = NULL;
    self->replica.role = self->token ? WG_ROLE_NONE : WG_ROLE_ADMIN;
    player_hello(self, compressed);
    resume(self);
}

void player_disconnect(player *self)
{
    if (!player_is_connected(self))
        return;
    trace("%s disconnects", self->name);
    line_cut(&self->line);
    wg_table_free(&self->out_of_turn);
    size_t cursor = 0;
    for (size_t *claimant; (claimant = wg_table_next(&self->overtaken, &cursor));)
        free(claimant);
    wg_table_free(&self->overtaken);
    for (size_t i = 0; i < VIEWER_COUNT; i++) {
        if (self->greeted)
            self->last_views[i] = self->replica.viewers[i];
        self->replica.viewers[i] = (viewer){0};
    }
}

void player_free(player *self)
{
    player_disconnect(self);
    replica_clear(&self->replica);
    free(self->requests);
    *self = (player){0};
}

bool player_has_empty_claim(const player *self, wg_chunk_coord at)
{
    const size_t *claimant = wg_table_get(&self->overtaken, wg_chunk_key(at));
    return claimant && self->requests[*claimant].answered && !replica_chunk(&self->replica, at);
}

void player_follow_claim(player *self, wg_chunk_coord at)
{
    const held_chunk *chunk = replica_chunk(&self->replica, at);
    size_t *claimant = wg_table_get(&self->overtaken, wg_chunk_key(at));
    if (claimant && self->requests[*claimant].answered) {
        wg_table_remove(&self->overtaken, wg_chunk_key(at));
        free(claimant);
    } else if (!claimant && chunk && chunk->standing == OFFERED) {
        claimant = malloc(sizeof *claimant);
        require(claimant && wg_table_put(&self->overtaken, wg_chunk_key(at), claimant), "out of memory");
        *claimant = chunk->claimant;
    }
}

bool player_is_owed(const player *self)
{
    bool owed = false;
    for (size_t i = 0; i < self->request_count; i++)
        owed |= !self->requests[i].answered;
    for (size_t i = 0; i < VIEWER_COUNT; i++)
        owed |= self->replica.viewers[i].busy;
    return owed && player_is_connected(self);
}
