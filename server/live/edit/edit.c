/* `edit`: ops that all take effect or none, at most once for each key. */
#include "server/live/edit/edits.h"

#include "proto/encoding/pack.h"
#include "server/live/edit/ground_ops.h"
#include "server/stored/reading/region_work.h"

#include <inttypes.h>
#include <string.h>

const char *const wg_op_names[] = {"add", "update", "remove", "restore", "sculpt", "clear", NULL};

typedef struct edit_request {
    wg_write_request write;
    wg_edit edit;
} edit_request;

static void assign(wg_feature *feature, const wg_op *op)
{
    if (op->gives & WG_GIVES_POSITION)
        memcpy(feature->position, op->values.position, sizeof feature->position);
    if (op->gives & WG_GIVES_ROTATION)
        memcpy(feature->rotation, op->values.rotation, sizeof feature->rotation);
    if (op->gives & WG_GIVES_SCALE)
        feature->scale = op->values.scale;
    if (op->gives & WG_GIVES_STATE)
        feature->state = op->values.state;
    if (op->gives & WG_GIVES_PRIVATE)
        feature->private_state = op->values.private_state;
}

/* This and the next return the feature's id, or NULL. */
static const char *add(wg_changeset *set, const wg_op *op, size_t index)
{
    const wg_placer *placer =
        op->values.rule ? WG_FIND(set->writer->setup->world->placers, op->values.rule) : NULL;
    const char *asset =
        op->values.asset || !placer || !placer->rule ? op->values.asset : placer->rule->thing.asset;
    if (op->values.rule && !placer)
        wg_fail(set->error, WG_NOT_FOUND, "no rule is named \"%s\"", op->values.rule);
    if (!asset)
        wg_fail(set->error, WG_INVALID, "\"%s\" places several assets, so the add must name one",
                op->values.rule);
    const char *id = wg_arena_format(set->arena, "added:%" PRId64 ":%zu", set->history.rev, index);
    if (!id)
        wg_fail_memory(set->error);
    wg_change *change = id && asset && set->error->status == WG_OK ? wg_changeset_create(set, id) : NULL;
    if (!change)
        return NULL;
    wg_edited next = change->now;
    next.removed = false;
    next.feature.rule = op->values.rule;
    next.feature.asset = asset;
    next.feature.kind = placer ? wg_placer_kind(placer, asset) : WG_PROP;
    assign(&next.feature, op);
    wg_changeset_set(set, change, wg_op_names[op->type], next);
    return id;
}

/* A piece keeps its class unless its kit gives the asset another. */
static void change_asset(const wg_world *world, wg_feature *feature, const char *asset)
{
    const wg_placer *placer = feature->rule ? WG_FIND(world->placers, feature->rule) : NULL;
    wg_kind kind = placer ? wg_placer_kind(placer, asset) : feature->kind;
    feature->asset = asset;
    if (wg_is_piece(kind) || !wg_is_piece(feature->kind))
        feature->kind = kind;
}

static const char *alter(wg_changeset *set, const wg_op *op)
{
    const char *id = op->values.id;
    wg_change *change = wg_changeset_find(set, id);
    if (!change)
        return NULL;
    /* Against the rev before this edit, which is the only one that a client can know. */
    int64_t rev = change->before.feature.rev;
    wg_edited next = change->now;
    if (op->if_rev >= 0 && op->if_rev != rev)
        wg_fail(set->error, WG_CONFLICT, "\"%s\" is at rev %" PRId64 ", not %" PRId64, id, rev, op->if_rev);
    else if (op->type == WG_OP_RESTORE && !next.removed)
        wg_fail(set->error, WG_CONFLICT, "\"%s\" is not removed", id);
    else if (op->type != WG_OP_RESTORE && next.removed)
        wg_fail(set->error, WG_NOT_FOUND, "\"%s\" was removed at rev %" PRId64, id, next.feature.rev);
    next.removed = op->type == WG_OP_REMOVE;
    next.restore_at_ms = op->restore_after_ms >= 0 ? set->history.at.timer_ms + op->restore_after_ms : 0;
    if (!next.removed)
        next.follows_generator =
            op->type == WG_OP_RESTORE && wg_changeset_returns_as_generated(set, &change->now);
    assign(&next.feature, op);
    if (op->values.asset)
        change_asset(set->writer->setup->world, &next.feature, op->values.asset);
    wg_changeset_set(set, change, wg_op_names[op->type], next);
    return id;
}

/* The area is checked here, and not as the request is read, so that a retry gets its first result even if the
 * token's area has moved since. */
static wg_status check_area(wg_changeset *set, const wg_op *op)
{
    const wg_player_area *area = &set->lookup.area;
    if (!area->bounded)
        return set->error->status;
    if (op->type == WG_OP_SCULPT || op->type == WG_OP_CLEAR) {
        if (!wg_player_area_holds_outline(area, &op->brush.outline, op->brush.falloff))
            wg_player_area_refuse(area, "all the ground that it changes", set->error);
    } else if (op->values.id && wg_is_clearing_id(op->values.id)) {
        const wg_clearing_change *change = wg_groundwork_find_clearing(&set->ground, op->values.id);
        /* The refusal has the same words whether or not the feature exists. */
        if (set->error->status == WG_NOT_FOUND)
            *set->error = (wg_error){0};
        if (!change || !wg_player_area_holds_outline(area, &change->now.outline, 0))
            wg_player_area_refuse(area, "the clearing", set->error);
    } else if (op->values.id) {
        const wg_change *change = wg_changeset_find(set, op->values.id);
        wg_check_id_in_area(area, set->writer->setup->world->chunk_size, op->values.id,
                            change ? &change->now.feature : NULL, set->error);
    }
    const double *position = op->values.position;
    if (op->gives & WG_GIVES_POSITION)
        wg_player_area_check_point(area, "position", position[0], position[2], set->error);
    return set->error->status;
}

static const char *lift_clearing(wg_changeset *set, const wg_op *op)
{
    const char *id = op->values.id;
    wg_clearing_change *change = wg_groundwork_find_clearing(&set->ground, id);
    if (!change)
        return NULL;
    if (op->type != WG_OP_REMOVE || op->restore_after_ms >= 0)
        wg_fail(set->error, WG_INVALID, "\"%s\" is a clearing, which can only be removed, and for good", id);
    else if (op->if_rev >= 0 && op->if_rev != change->before.rev)
        wg_fail(set->error, WG_CONFLICT, "\"%s\" is at rev %" PRId64 ", not %" PRId64, id, change->before.rev,
                op->if_rev);
    else if (change->now.lifted)
        wg_fail(set->error, WG_NOT_FOUND, "\"%s\" was removed at rev %" PRId64, id, change->now.rev);
    wg_set_clearing(set, change, (wg_history_entry){.op = wg_op_names[op->type]}, true);
    return id;
}

static const char *apply_op(wg_changeset *set, const wg_op *op, size_t index)
{
    switch (op->type) {
    case WG_OP_ADD:
        return add(set, op, index);
    case WG_OP_SCULPT:
        return wg_sculpt(set, &op->brush, index);
    case WG_OP_CLEAR:
        return wg_clear(set, &op->brush.outline, index);
    default:
        return wg_is_clearing_id(op->values.id) ? lift_clearing(set, op) : alter(set, op);
    }
}

static void expect_features(wg_changeset *set, const wg_edit *edit)
{
    const char **ids = WG_ARRAY(set->arena, const char *, edit->count);
    if (!ids) {
        wg_fail_memory(set->error);
        return;
    }
    for (size_t i = 0; i < edit->count; i++)
        ids[i] = edit->ops[i].values.id;
    wg_id_lookup_expect(&set->lookup, ids, edit->count, set->error);
}

static void apply_ops(edit_request *self, wg_workspace *writer)
{
    wg_request *request = &self->write.request;
    wg_error *error = &request->job.error;
    wg_changeset set = wg_changeset_begin(writer, self->edit.actor, self->write.at, &request->arena, error);
    set.lookup.area = request->area;
    expect_features(&set, &self->edit);
    wg_pack_map(&request->result, 2);
    wg_pack_int(wg_pack_key(&request->result, "rev"), set.history.rev);
    wg_pack_array(wg_pack_key(&request->result, "ids"), self->edit.count);
    for (size_t i = 0; i < self->edit.count && error->status == WG_OK; i++) {
        const wg_op *op = &self->edit.ops[i];
        if (check_area(&set, op) == WG_OK)
            wg_pack_text(&request->result, apply_op(&set, op, i));
        if (error->status != WG_OK && !wg_is_storage_failure(error->status))
            wg_error_prefix(error, "ops[%zu]: ", i);
        int64_t restore_ms = self->write.at.timer_ms + op->restore_after_ms;
        if (op->restore_after_ms >= 0 &&
            (!self->write.next_restore_ms || restore_ms < self->write.next_restore_ms))
            self->write.next_restore_ms = restore_ms;
    }
    wg_changeset_check_room(&set);
    /* An edit that is committed must be reported as such, so this failure has to come first. */
    if (request->result.failed)
        wg_fail_memory(error);
    wg_write_changes(&self->write, &set);
}

static uint64_t hash_optional(uint64_t hash, const char *text)
{
    return text ? wg_hash_text(hash, text) : wg_hash_number(hash, 0);
}

/* A digest of what the ops mean, so that a retry matches however its encoder orders keys or writes
 * numbers. */
static uint64_t digest_of(const wg_edit *edit)
{
    uint64_t hash = edit->count;
    for (const wg_op *op = edit->ops; op < edit->ops + edit->count; op++) {
        const wg_feature *values = &op->values;
        const char *texts[] = {values->id, values->rule, values->asset, values->state, values->private_state};
        const int64_t numbers[] = {op->type, op->gives, op->if_rev, op->restore_after_ms};
        for (size_t i = 0; i < WG_COUNT(texts); i++)
            hash = hash_optional(hash, texts[i]);
        hash = wg_hash_bytes(hash, numbers, sizeof numbers);
        hash = wg_hash_bytes(hash, values->position, sizeof values->position);
        hash = wg_hash_bytes(hash, values->rotation, sizeof values->rotation);
        hash = wg_hash_bytes(hash, &values->scale, sizeof values->scale);
        const wg_brush *brush = &op->brush;
        const double shape[] = {brush->mode, brush->props, brush->falloff, brush->level};
        if (op->type >= WG_OP_SCULPT)
            hash = wg_hash_bytes(wg_hash_bytes(hash, shape, sizeof shape), &brush->outline,
                                 sizeof brush->outline);
    }
    return hash;
}

/* False if the op alone does not say. */
static bool find_place_of(const void *ops, size_t index, double chunk_size, double *x, double *z)
{
    const wg_op *op = (const wg_op *)ops + index;
    wg_slot_id slot;
    if (op->type >= WG_OP_SCULPT) {
        *x = op->brush.outline.min_x;
        *z = op->brush.outline.min_z;
    } else if (op->gives & WG_GIVES_POSITION) {
        *x = op->values.position[0];
        *z = op->values.position[2];
    } else if (op->values.id && wg_id_parse(op->values.id, &slot)) {
        *x = (slot.home.x + 0.5) * chunk_size;
        *z = (slot.home.z + 0.5) * chunk_size;
    } else {
        return false;
    }
    return fabs(*x) <= WG_WORLD_EXTENT && fabs(*z) <= WG_WORLD_EXTENT;
}

static void run(wg_job *job, wg_workspace *writer)
{
    edit_request *self = (edit_request *)job;
    wg_request *request = &self->write.request;
    wg_receipt receipt = {.owner = self->edit.owner, .key = self->edit.key};
    if (receipt.key &&
        wg_registry_get_receipt(writer->registry, &request->arena, &receipt, &job->error) != WG_OK)
        return;
    if (receipt.result) {
        if (receipt.digest == digest_of(&self->edit))
            wg_buffer_append(&request->result, receipt.result, receipt.result_size);
        else
            wg_fail(&job->error, WG_CONFLICT, "the key \"%s\" has been used with other ops", receipt.key);
        return;
    }
    if (wg_check_region_work_at(writer->setup, self->edit.ops, self->edit.count, find_place_of,
                                &job->error) != WG_OK)
        return;
    apply_ops(self, writer);
    if (!receipt.key)
        return;
    receipt = (wg_receipt){receipt.owner,          receipt.key,          self->write.at.served_ms,
                           digest_of(&self->edit), request->result.data, request->result.size};
    wg_registry_add_receipt(writer->registry, &receipt, &job->error);
}

/* Only the first few ops: the rest mostly lie near them, and an edit that will be refused should cost little.
 */
static void warm(wg_job *job, wg_workspace *writer)
{
    enum { MOST_OPS = 4 };
    const edit_request *self = (const edit_request *)job;
    double x, z, chunk_size = writer->setup->world->chunk_size;
    if (self->edit.key)
        wg_registry_expect_receipt(writer->registry, self->edit.owner, self->edit.key);
    for (size_t i = 0; i < self->edit.count && i < MOST_OPS; i++) {
        if (self->edit.ops[i].type < WG_OP_SCULPT && self->edit.ops[i].values.id)
            wg_registry_expect_feature(writer->registry, self->edit.ops[i].values.id);
        if (find_place_of(self->edit.ops, i, chunk_size, &x, &z) &&
            wg_player_area_holds_point(&self->write.request.area, x, z)) {
            wg_workspace_warm(writer, x, z);
            wg_registry_expect_chunk(writer->registry, wg_chunk_at(x, z, chunk_size));
            if (self->edit.ops[i].type == WG_OP_ADD)
                wg_registry_expect_count(writer->registry, wg_chunk_at(x, z, chunk_size));
        }
    }
}

/* A square metre counts as 16 bytes. */
static size_t cost_of_area(const wg_brush *brush)
{
    wg_rect rect = wg_rect_grown(wg_outline_bounds(&brush->outline), brush->falloff);
    return 4096 + (size_t)wg_min(16 * (rect.max_x - rect.min_x) * (rect.max_z - rect.min_z), 1 << 20);
}

void wg_editor_edit(wg_editor *editor, wg_incoming call, const wg_edit *edit)
{
    /* An op costs the writer far more than its bytes say: this leaves a client a few thousand ops in the
     * queue. */
    size_t cost = edit->count * 1024;
    for (const wg_op *op = edit->ops; op < edit->ops + edit->count; op++)
        cost += (op->values.state ? strlen(op->values.state) : 0) +
                (op->values.private_state ? strlen(op->values.private_state) : 0) +
                (op->type >= WG_OP_SCULPT ? cost_of_area(&op->brush) : 0);
    edit_request *self = wg_write_make(editor, call, sizeof *self, cost);
    if (!self)
        return;
    self->edit = *edit;
    self->write.warm = warm;
    wg_write_start(&self->write, run);
}
