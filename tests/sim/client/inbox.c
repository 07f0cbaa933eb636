#include "tests/sim/client/inbox.h"

#include "tests/sim/client/lights.h"
#include "tests/sim/client/near.h"
#include "tests/sim/client/replies.h"
#include "tests/sim/client/tiles.h"
#include "tests/sim/model/check.h"

#include <stdlib.h>
#include <string.h>

static bool lacks(const replica *self, wg_chunk_coord at, unsigned layers)
{
    const held_chunk *chunk = replica_chunk(self, at);
    return !chunk || (layers & ~chunk->layers);
}

static bool is_next_for(const replica *self, const viewer *one, wg_chunk_coord at)
{
    if (!one->busy || !viewer_reaches(self, one, at, 0))
        return false;
    const wg_chunk_coord *wanted;
    double distance2 = distance2_to(self->definition, at, one->position);
    for (size_t i = viewer_chunks(self, one, 0, &wanted); i-- > 0;)
        if (distance2_to(self->definition, wanted[i], one->position) < distance2 &&
            lacks(self, wanted[i], one->layers))
            return false;
    return true;
}

/* It replaces one whose ground has changed, and may be ahead of the deltas. */
static void check_resent(const player *self, const held_chunk *chunk)
{
    const replica *held = &self->replica;
    EACH_CHUNK (other, held)
        for (size_t i = 0;
             other->standing == SURE && !wg_chunk_same(other->at, chunk->at) && i < chunk->count; i++)
            require(!chunk_thing(other, chunk->things[i].is.id), "%s is in two chunks",
                    chunk->things[i].is.id);
    seen.ground_resent++;
    seen.ground_resent_to_release_1 += self->of_release_1;
    seen.ground_resent_ahead += chunk_is_outdated(held, replica_chunk(held, chunk->at), chunk->rev - 1);
}

static void check_streamed(player *self, const held_chunk *chunk)
{
    replica *held = &self->replica;
    wg_chunk_coord at = chunk->at;
    const held_chunk *old = replica_chunk(held, at);
    replica_learn(held, chunk->rev);
    require(chunk->layers == replica_wants(held, at), "chunk %d, %d has layers %u, and %u are wanted", at.x,
            at.z, chunk->layers, replica_wants(held, at));
    bool claimed = old && old->standing == CLAIMED;
    bool matches = claimed && old->epoch == chunk->epoch && old->rev == chunk->rev;
    if (old && (old->standing == SURE || matches))
        require(lacks(held, at, chunk->layers), "chunk %d, %d was sent, and is held already", at.x, at.z);
    /* A chunk that was claimed may come in its claimant's turn. One that cannot be loaded is passed. */
    size_t wanting = 0;
    bool in_turn = wg_table_get(&self->out_of_turn, wg_chunk_key(at)) || self->host->troubled;
    for (const viewer *one = held->viewers; one < held->viewers + VIEWER_COUNT; one++) {
        in_turn = in_turn || is_next_for(held, one, at);
        wanting += viewer_reaches(held, one, at, 0);
    }
    require(in_turn, "chunk %d, %d came before a nearer one", at.x, at.z);
    seen.chunk++;
    seen.chunk_shared += wanting > 1;
    seen.claim_resent += claimed;
    seen.layers_widened += old && old->standing == SURE;
}

static void on_chunk(player *self, wg_value map)
{
    replica *held = &self->replica;
    held_chunk *chunk = receive_chunk(self, map, held->near_apart);
    wg_chunk_coord at = chunk->at;
    const held_chunk *old = replica_chunk(held, at);
    if (old && old->standing != OFFERED && old->epoch == chunk->epoch && old->layers == chunk->layers &&
        chunk_is_outdated(held, old, chunk->rev))
        check_resent(self, chunk);
    else
        check_streamed(self, chunk);
    self->chunks++;
    require(chunk->awaits_near == (old && old->has_near && chunk->near_apart) || self->stale_claims ||
                (old && old->standing == OFFERED) || player_has_empty_claim(self, at),
            "chunk %d, %d is wrong about whether its near follows", at.x, at.z);
    player_follow_claim(self, at);
    self->owed_near = chunk->awaits_near ? chunk : NULL;
    replica_keep(held, chunk);
}

/* An unview's drops come before its reply. Returns its viewer if that may be what is happening. */
static viewer *next_to_leave(player *self)
{
    const request *next = next_to_move(self);
    return next && next->method == UNVIEW ? &self->replica.viewers[next->viewer] : NULL;
}

/* So do those of a hello with another area. */
static bool is_leaving_area(const player *self, wg_chunk_coord at)
{
    const request *next = next_to_move(self);
    return next && next->method == HELLO && !area_has_chunk(&self->replica, &next->area, at);
}

/* The viewers that want it stream it again, before any other. */
static void drop_outdated(player *self, wg_chunk_coord at)
{
    replica *held = &self->replica;
    for (viewer *one = held->viewers; one < held->viewers + VIEWER_COUNT; one++)
        one->busy |= viewer_reaches(held, one, at, 0);
    seen.ground_dropped += replica_wants(held, at) != 0;
    wg_table_put(&self->out_of_turn, wg_chunk_key(at), self);
    replica_forget(held, at);
}

static void drop(player *self, wg_chunk_coord at)
{
    replica *held = &self->replica;
    const held_chunk *chunk = replica_chunk(held, at);
    require(chunk || self->stale_claims || player_has_empty_claim(self, at),
            "chunk %d, %d was dropped, and is not held", at.x, at.z);
    player_follow_claim(self, at);
    if (!chunk)
        return;
    if (chunk->standing != OFFERED && chunk->epoch == held->epoch &&
        chunk_is_outdated(held, chunk, INT64_MAX)) {
        drop_outdated(self, at);
        return;
    }
    if (chunk->standing != OFFERED && near_is_about_to_begin(self)) {
        seen.near_begun_late++;
        replica_forget(held, at);
        return;
    }
    viewer *leaving = next_to_leave(self);
    bool existed = leaving && leaving->exists;
    if (leaving)
        leaving->exists = false;
    bool given_up = chunk->standing == CLAIMED && (existed || !replica_wants(held, at));
    require(chunk->standing != OFFERED && (given_up || is_leaving_area(self, at) || !replica_keeps(held, at)),
            "chunk %d, %d was dropped within the margin", at.x, at.z);
    if (leaving)
        leaving->exists = existed;
    *(chunk->standing == SURE ? &seen.drop : &seen.claim_dropped) += 1;
    replica_forget(held, at);
}

static void on_drop(player *self, wg_value map, void (*drop_one)(player *, wg_chunk_coord))
{
    wg_value chunks = member(map, "chunks");
    for (size_t i = 0; i < wg_read_array(chunks); i++) {
        double at[2];
        wg_read_numbers(wg_item(chunks, i), at, 2);
        drop_one(self, (wg_chunk_coord){(int32_t)at[0], (int32_t)at[1]});
    }
}

static void check_viewer(player *self, size_t index)
{
    const replica *held = &self->replica;
    const wg_chunk_coord *wanted;
    for (size_t i = viewer_chunks(held, &held->viewers[index], 0, &wanted); i-- > 0;)
        require(!lacks(held, wanted[i], held->viewers[index].layers), "viewer %zu lacks chunk %d, %d", index,
                wanted[i].x, wanted[i].z);
    near_check_wanted(held, &held->viewers[index]);
    tiles_check_cover(held, &held->viewers[index]);
    check_all_kept(self);
    lights_check(held, index);
}

static void on_ready(player *self, wg_value map)
{
    replica *held = &self->replica;
    size_t index = (size_t)wg_read_int(member(map, "viewer"), 0, VIEWER_COUNT - 1);
    viewer *one = &held->viewers[index];
    require(one->busy && one->seq == wg_read_int(member(map, "seq"), 0, WG_INTEGER_MAX),
            "viewer %zu is ready for a view that it is not waiting for", index);
    one->busy = false;
    self->readies++;
    EACH_CHUNK (chunk, held)
        if ((chunk->standing == CLAIMED && chunk->claimant == index) ||
            viewer_reaches(held, one, chunk->at, 0))
            replica_confirm(held, chunk);
    check_viewer(self, index);
}

static void on_reset(player *self, wg_value hello)
{
    const char *before = self->replica.epoch;
    wg_role role_before = self->replica.role;
    enter_epoch(self, hello);
    seen.role_reset += self->greeted && self->replica.role != role_before && self->replica.chunks.count > 0;
    require(!self->greeted || self->replica.epoch != before, "a reset kept its epoch");
    replica_clear(&self->replica);
    for (size_t i = 0; i < VIEWER_COUNT; i++)
        self->replica.viewers[i].busy = self->replica.viewers[i].exists;
    for (size_t i = 0; i < self->request_count; i++)
        self->stale_claims |=
            !self->requests[i].answered && (self->requests[i].claims > 0 || self->requests[i].claims_tiles);
}

static void on_notification(player *self, const char *method_name, wg_value params)
{
    if (strcmp(method_name, "chunk") == 0)
        on_chunk(self, params);
    else if (strcmp(method_name, "drop") == 0)
        on_drop(self, params, drop);
    else if (strcmp(method_name, "near") == 0)
        near_apply(self, params);
    else if (strcmp(method_name, "drop_near") == 0)
        on_drop(self, params, near_drop);
    else if (strcmp(method_name, "tile") == 0)
        tiles_receive(&self->replica, params, self->compressed);
    else if (strcmp(method_name, "drop_tiles") == 0)
        tiles_drop(&self->replica, params, next_to_move(self) && next_to_move(self)->method != VIEW,
                   self->stale_claims);
    else if (strcmp(method_name, "delta") == 0)
        replica_apply_delta(&self->replica, params);
    else if (strcmp(method_name, "lights") == 0)
        lights_apply(&self->replica, params);
    else if (strcmp(method_name, "ready") == 0)
        on_ready(self, params);
    else if (strcmp(method_name, "reset") == 0)
        on_reset(self, params);
    else
        require(strcmp(method_name, "problems") == 0 && self->replica.role >= WG_ROLE_EDITOR,
                "%s should not have come", method_name);
}

static void on_message(player *self, const uint8_t *bytes, size_t size)
{
    wg_error error = {0};
    msgpack_object object;
    unpack_first(bytes, size, &object);
    trace_message(self->name, "gets", &object);
    wg_value message = wg_value_of(&object, "a message", &error);
    const held_chunk *owed = self->owed_near;
    self->owed_near = NULL;
    require(!owed || (wg_read_array(message) == 3 && read_name(wg_item(message, 1)) == name_of("near") &&
                      wg_chunk_same(read_place(wg_item(wg_item(message, 2), 0)), owed->at)),
            "no near has followed its chunk");
    if (wg_read_array(message) == 4)
        receive_reply(self, message);
    else
        on_notification(self, read_name(wg_item(message, 1)), wg_item(wg_item(message, 2), 0));
    require(error.status == WG_OK, "%s", error.message);
}

static void on_end(player *self)
{
    const host *daemon = self->host;
    bool stopped = daemon->stopping || daemon->starts != self->start;
    bool slow = self->line.too_slow;
    bool served = self->line.shut && !player_is_owed(self);
    require(served || self->dismissed || stopped || slow, "%s was hung up on", self->name);
    for (size_t i = 0; stopped && !slow && !self->dismissed && i < self->request_count; i++) {
        const request *sent = &self->requests[i];
        require(sent->answered || !sent->edit || !sent->edit->rev, "an edit was left unanswered by a stop");
    }
    seen.half_close += served;
    player_disconnect(self);
}

bool inbox_read(player *self, size_t most)
{
    wg_buffer *bytes = &self->line.down;
    if (!player_is_connected(self) || self->stalled_steps > 0 ||
        !(line_pull(&self->line, most) || self->line.ended))
        return false;
    size_t done = 0;
    for (size_t size = 1; size > 0 && done < bytes->size; done += size) {
        wg_error error = {0};
        require(wg_frame_scan(&self->scanner, bytes->data + done, bytes->size - done,
                              (wg_frame_limits){SIZE_MAX, WG_FRAME_MAX_DEPTH}, &size, &error) == WG_OK,
                "%s", error.message);
        if (size > 0)
            on_message(self, bytes->data + done, size);
    }
    wg_buffer_consume(bytes, done);
    if (self->line.ended)
        on_end(self);
    return true;
}

void inbox_check_at_rest(player *self)
{
    replica *held = &self->replica;
    if (!player_is_connected(self))
        return;
    require(!self->line.shut && !self->rude, "%s should have been hung up on", self->name);
    replica_learn(held, held->model->rev);
    require(strtoul(held->epoch, NULL, 10) == strtoul(wg_live_get_context(self->host->live)->epoch, NULL, 10),
            "%s has missed a reset", self->name);
    for (size_t i = 0; i < VIEWER_COUNT; i++)
        check_viewer(self, i);
    tiles_check_at_rest(held);
    EACH_CHUNK (chunk, held) {
        require(chunk->standing == SURE, "a claim was never settled");
        if (chunk->sent && (chunk->layers & WG_LAYER_FEATURES))
            require(ledger_has_chunk(&self->host->ledger, chunk->at), "chunk %d, %d was never stored",
                    chunk->at.x, chunk->at.z);
    }
}
