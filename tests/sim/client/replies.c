#include "tests/sim/client/replies.h"

#include "tests/sim/client/lights.h"
#include "tests/sim/client/near.h"
#include "tests/sim/client/tiles.h"
#include "tests/sim/model/check.h"

#include <stdlib.h>
#include <string.h>

held_chunk *receive_chunk(player *self, wg_value map, bool near_apart)
{
    require(wg_given(member(map, "compressed")) == self->compressed, "a chunk is not encoded as was agreed");
    held_chunk *chunk = read_chunk(&self->replica, map);
    chunk->near_apart = near_apart && (chunk->layers & WG_LAYER_FEATURES);
    seen.apron += (chunk->layers & WG_LAYER_APRON) != 0;
    require(chunk->rev <= self->replica.model->rev, "a chunk shows an edit that is not on disk");
    replica_check(&self->replica, chunk);
    seen.chunk_compressed += self->compressed;
    seen.chunk_edited += chunk->rev > 0;
    return chunk;
}

void enter_epoch(player *self, wg_value hello)
{
    replica *held = &self->replica;
    held->epoch = read_name(member(hello, "epoch"));
    held->role = (wg_role)wg_read_choice(member(hello, "role"), wg_role_names);
    size_t number = strtoul(held->epoch, NULL, 10);
    require(number < self->host->epoch_count, "no such epoch");
    held->definition = self->host->epochs[number];
    wg_value lamp = member(member(member(hello, "rules"), "lamp"), "light");
    require(wg_read_number(member(hello, "chunk_size")) == held->definition->chunk_size &&
                wg_read_number(member(hello, "keep_margin")) == held->definition->chunk_size &&
                wg_read_number(member(lamp, "low_distance")) == held->definition->bulb.low,
            "hello tells of another definition");
}

void check_all_kept(const player *self)
{
    EACH_CHUNK (chunk, &self->replica)
        require(chunk->standing == OFFERED || replica_keeps(&self->replica, chunk->at),
                "chunk %d, %d was never dropped", chunk->at.x, chunk->at.z);
    near_check_kept(&self->replica);
}

/* Whether its viewers keep more chunks than they may. */
static bool keeps_too_many(const player *self)
{
    const replica *held = &self->replica;
    wg_table kept = {0};
    for (const viewer *one = held->viewers; one < held->viewers + VIEWER_COUNT; one++) {
        const wg_chunk_coord *chunks;
        for (size_t i = viewer_chunks(held, one, held->definition->chunk_size, &chunks); i-- > 0;)
            wg_table_put(&kept, wg_chunk_key(chunks[i]), &kept);
    }
    const wg_limits *limits = &self->host->options.limits;
    bool too_many =
        kept.count > (self->replica.role >= WG_ROLE_EDITOR ? limits->editor_chunks : limits->chunks);
    wg_table_free(&kept);
    return too_many;
}

static void on_hello(player *self, const request *sent, wg_value result)
{
    const char *before = self->replica.epoch;
    enter_epoch(self, result);
    require(!self->greeted || self->replica.epoch == before, "the epoch changed with no reset");
    bool compressed = wg_given(member(result, "compression"));
    require(compressed == sent->compressed || (compressed == self->compressed && player_is_owed(self)),
            "compression was not agreed afresh");
    self->compressed = compressed;
    self->greeted = true;
    replica *held = &self->replica;
    if (wg_player_area_same(&held->area, &sent->area))
        return;
    held->area = sent->area;
    bool looks = false;
    for (viewer *one = held->viewers; one < held->viewers + VIEWER_COUNT; one++)
        looks |= one->busy = one->exists;
    if (looks)
        check_all_kept(self);
    require(!keeps_too_many(self), "a new area took it over its limit");
    seen.area_moved += looks;
}

/* Places the viewer, and returns how the view should have been answered. */
static wg_status try_view(player *self, const request *sent)
{
    viewer *one = &self->replica.viewers[sent->viewer];
    double dx = sent->view.position[0] - sent->area.x, dz = sent->view.position[2] - sent->area.z;
    if (sent->area.bounded && (sent->given & POSITION) &&
        dx * dx + dz * dz > sent->area.radius * sent->area.radius)
        return WG_UNAUTHORIZED;
    if (!one->exists && (~sent->given & (POSITION | RADIUS)))
        return WG_INVALID;
    bool is_new = !one->exists;
    if (is_new)
        *one = (viewer){.exists = true, .near_radius = 1000, .layers = WG_ALL_LAYERS, .shadow_budget = -1};
    if (sent->given & POSITION)
        memcpy(one->position, sent->view.position, sizeof one->position);
    one->radius = sent->given & RADIUS ? sent->view.radius : one->radius;
    one->near_radius = sent->given & NEAR_RADIUS ? sent->view.near_radius : one->near_radius;
    one->far_radius = sent->given & FAR_RADIUS ? sent->view.far_radius : one->far_radius;
    one->horizon = sent->given & HORIZON ? sent->view.horizon : one->horizon;
    one->layers = sent->given & LAYERS ? sent->view.layers : one->layers;
    one->shadow_budget = sent->given & SHADOW_BUDGET ? sent->view.shadow_budget : one->shadow_budget;
    size_t viewers = 0;
    for (size_t i = 0; i < VIEWER_COUNT; i++)
        viewers += self->replica.viewers[i].exists;
    const wg_limits *limits = &self->host->options.limits;
    bool editor = self->replica.role >= WG_ROLE_EDITOR;
    bool over = (is_new && viewers > (editor ? limits->editor_viewers : limits->viewers)) ||
                sent->claims > (editor ? limits->editor_chunks : limits->chunks) || keeps_too_many(self);
    return over ? WG_LIMIT : WG_OK;
}

static void settle_offers(player *self, const request *sent, bool accepted)
{
    wg_buffer refused = {0};
    EACH_CHUNK (chunk, &self->replica) {
        if (chunk->standing != OFFERED || &self->requests[chunk->claimant] != sent)
            continue;
        chunk->standing = CLAIMED;
        chunk->claimant = sent->viewer;
        if (!accepted)
            wg_buffer_append(&refused, &chunk->at, sizeof chunk->at);
    }
    for (size_t i = 0; i < refused.size / sizeof(wg_chunk_coord); i++)
        replica_forget(&self->replica, ((const wg_chunk_coord *)refused.data)[i]);
    wg_buffer_free(&refused);
}

static void on_view(player *self, const request *sent, wg_status status, wg_value result)
{
    viewer *one = &self->replica.viewers[sent->viewer];
    viewer before = *one;
    wg_status expected = try_view(self, sent);
    require(status == expected, "a view was answered %s, and not %s", wg_status_code(status),
            wg_status_code(expected));
    if (status == WG_OK && (sent->given & NEAR_RADIUS) && !self->replica.near_apart)
        near_begin(self);
    settle_offers(self, sent, status == WG_OK);
    tiles_settle_offer(&self->replica, (size_t)(sent - self->requests), status == WG_OK);
    if (status != WG_OK) {
        *one = before;
        seen.view_refused++;
        seen.outside_area += status == WG_UNAUTHORIZED;
        return;
    }
    wg_chunk_coord rim = chunk_under(self->replica.definition,
                                     (double[]){one->position[0] + one->radius, 0, one->position[2]});
    seen.area_clipped += !area_has_chunk(&self->replica, &sent->area, rim);
    seen.view_superseded += before.busy;
    one->busy = true;
    one->seq = wg_read_int(member(result, "seq"), (double)before.seq + 1, WG_INTEGER_MAX);
}

static void on_unview(player *self, const request *sent)
{
    self->replica.viewers[sent->viewer] = (viewer){0};
    lights_put_out(&self->replica, sent->viewer);
    check_all_kept(self);
    /* Those that were not dropped had been found to match. */
    EACH_CHUNK (chunk, &self->replica)
        if (chunk->standing == CLAIMED && chunk->claimant == sent->viewer)
            replica_confirm(&self->replica, chunk);
}

/* In how many of two: that in which it was asked, and today's, by which a reload judges it again. */
static int has_chunk_in_areas(const player *self, const request *sent)
{
    const replica *held = &self->replica;
    return area_has_chunk(held, &sent->area, sent->at) + area_has_chunk(held, &held->area, sent->at);
}

static void on_get_chunk(player *self, const request *sent, wg_value result)
{
    held_chunk *chunk = receive_chunk(self, result, false);
    replica_learn(&self->replica, chunk->rev);
    seen.whole_beside_near += self->replica.near_apart;
    require(wg_chunk_same(chunk->at, sent->at) && chunk->layers == sent->layers, "get_chunk got another");
    require(has_chunk_in_areas(self, sent) > 0, "get_chunk reached beyond the area");
    chunk_free(chunk);
    seen.get_chunk++;
}

static bool is_as_at(moment when, const char *id, wg_value features)
{
    version expected;
    if (!model_find(when, id, &expected) || expected.removed)
        return wg_read_array(features) == 0;
    if (wg_read_array(features) != 1)
        return false;
    thing got = read_thing(wg_item(features, 0));
    return same_thing(&got, &expected.is) &&
           read_note(member(wg_item(features, 0), "private")) == expected.secret;
}

static void on_get(player *self, const request *sent, wg_value result)
{
    moment when = replica_moment(&self->replica, sent->acknowledged);
    while (when.rev <= when.model->rev && !is_as_at(when, sent->id, member(result, "features")))
        when.rev++;
    require(when.rev <= when.model->rev, "get gave %s as it has not been since it was asked", sent->id);
    seen.get++;
}

static void on_edit(player *self, const request *sent, wg_value result)
{
    const edit *first = ledger_accepted(&self->host->ledger, sent->edit);
    wg_value ids = member(result, "ids");
    bool same =
        wg_read_number(member(result, "rev")) == (double)first->rev && wg_read_array(ids) == first->count;
    for (size_t i = 0; same && i < first->count; i++)
        same = read_name(wg_item(ids, i)) == first->ops[i].id;
    require(same, "edit %" PRId64 " has the wrong result", first->rev);
    replica_learn(&self->replica, first->rev);
}

static bool tells_of_deed(wg_value conflict, const deed *other)
{
    return read_name(member(conflict, "op")) == other->op &&
           read_name(member(conflict, "actor")) == other->by.actor &&
           wg_read_number(member(conflict, "rev")) == (double)other->rev;
}

/* Several deeds may lie on top of a sculpt, and it may name any. */
static bool tells_of_sculpt(wg_value conflict, const model *world, const deed *sculpt)
{
    for (const deed *later = sculpt + 1; later < world->deeds + world->deed_count; later++)
        if (tells_of_deed(conflict, later))
            return read_name(member(conflict, "id")) == sculpt->after.is.id;
    return false;
}

static bool tells_of(const model *world, const undoing *plan, wg_value result)
{
    wg_value ids = member(result, "ids"), conflicts = member(result, "conflicts");
    size_t sculpts = plan->sculpt_count, staying = plan->staying_count;
    bool same = wg_read_array(ids) == sculpts + plan->count &&
                wg_read_array(conflicts) == staying + plan->conflict_count &&
                wg_read_bool(member(result, "more")) == plan->more;
    for (size_t i = 0; same && i < sculpts + plan->count; i++) {
        size_t undone = i < sculpts ? plan->sculpts[sculpts - 1 - i] : plan->earliest[i - sculpts];
        same = read_name(wg_item(ids, i)) == world->deeds[undone].after.is.id;
    }
    for (size_t i = 0; same && i < staying; i++)
        same = tells_of_sculpt(wg_item(conflicts, i), world, &world->deeds[plan->staying[staying - 1 - i]]);
    for (size_t i = 0; same && i < plan->conflict_count; i++) {
        const deed *other = &world->deeds[plan->conflicts[i]];
        wg_value told = wg_item(conflicts, staying + i);
        same = read_name(member(told, "id")) == other->after.is.id && tells_of_deed(told, other);
    }
    return same;
}

/* Its rev says when it was planned, but not how far pruning had got. */
static void on_revert(player *self, const request *sent, wg_value result)
{
    ledger *books = &self->host->ledger;
    edit *asked = sent->edit;
    int64_t rev = ledger_reverted(books, asked, wg_read_int(member(result, "rev"), 0, WG_INTEGER_MAX));
    undoing plan;
    size_t pruned = asked->sent_prunings;
    do {
        require(pruned <= books->model.prunings, "a revert has the wrong result");
        plan = undoing_of(&books->model, &asked->revert, books->most_reverted, rev, pruned++);
    } while (!tells_of(&books->model, &plan, result));
    require(plan.count + plan.sculpt_count == 0 || asked->rev || asked->revert.dry_run,
            "a revert was acknowledged, and is not on disk");
    seen.revert_dry += asked->revert.dry_run && plan.count > 0;
    seen.revert_conflict += plan.conflict_count > 0;
    seen.revert_more += plan.more;
    replica_learn(&self->replica, asked->rev);
}

static void on_prune(player *self, const request *sent, wg_value result)
{
    prunings_answered(sent->prune, &self->host->ledger.model,
                      wg_read_int(member(result, "rev"), 0, WG_INTEGER_MAX),
                      wg_read_int(member(result, "dropped"), 0, WG_INTEGER_MAX));
}

static bool may_fail(const player *self, const request *sent, wg_status status)
{
    method asked = sent->method;
    if (asked == GET_CHUNK && status == WG_UNAUTHORIZED)
        return has_chunk_in_areas(self, sent) < 2;
    if (asked == RELOAD)
        return status == WG_INVALID || status == WG_CONFLICT || wg_is_storage_failure(status);
    if (asked == PRUNE && status == WG_BUSY && (self->host->stopping || self->host->starts != self->start))
        return true;
    if (wg_is_storage_failure(status))
        return self->host->troubled &&
               (asked == EDIT || asked == REVERT || asked == PRUNE || asked == GET || asked == GET_CHUNK);
    return asked == VIEW || asked == EDIT;
}

const request *next_to_move(const player *self)
{
    for (const request *sent = self->requests; sent < self->requests + self->request_count; sent++)
        if (!sent->answered && (sent->method == VIEW || sent->method == UNVIEW || sent->method == HELLO))
            return sent;
    return NULL;
}

static void on_dismissal(player *self, wg_status status)
{
    const request *next = next_to_move(self);
    if (status == WG_LIMIT && next && next->method == HELLO && !keeps_too_many(self))
        self->replica.area = next->area;
    require(status == WG_INVALID ? self->rude : status == WG_LIMIT && keeps_too_many(self),
            "%s was dismissed without cause", self->name);
    seen.garbage += status == WG_INVALID;
    self->dismissed = true;
}

void receive_reply(player *self, wg_value message)
{
    wg_value failure = wg_item(message, 2), result = wg_item(message, 3);
    wg_status status = wg_given(failure) ? wg_status_from_code(read_name(member(failure, "code"))) : WG_OK;
    if (!wg_given(wg_item(message, 1))) {
        on_dismissal(self, status);
        return;
    }
    request *sent = &self->requests[wg_read_int(wg_item(message, 1), 0, (double)self->request_count - 1)];
    require(!sent->answered, "a request was answered twice");
    require(status == WG_OK || may_fail(self, sent, status), "a request failed: %s",
            read_name(member(failure, "message")));
    sent->answered = true;
    self->refusals += status != WG_OK;
    replica_learn(&self->replica, sent->acknowledged);
    if (sent->method == VIEW)
        on_view(self, sent, status, result);
    else if (sent->edit && status != WG_OK)
        ledger_refused(&self->host->ledger, sent->edit, replica_moment(&self->replica, 0), status);
    else if (status != WG_OK)
        return;
    else if (sent->method == EDIT)
        on_edit(self, sent, result);
    else if (sent->method == REVERT)
        on_revert(self, sent, result);
    else if (sent->method == PRUNE)
        on_prune(self, sent, result);
    else if (sent->method == HELLO)
        on_hello(self, sent, result);
    else if (sent->method == UNVIEW)
        on_unview(self, sent);
    else if (sent->method == GET_CHUNK)
        on_get_chunk(self, sent, result);
    else if (sent->method == GET)
        on_get(self, sent, result);
}
