/* Methods that change the world. All that can be checked without the registry is checked here. */
#include "server/rpc/methods.h"

#include "proto/encoding/json.h"
#include "proto/encoding/pack.h"
#include "proto/iso_time.h"
#include "server/live/edit/edits.h"

#include <string.h>

enum { KEY_MAX = 256 };

static const double longest_timer_s = 100 * 365.0 * 86400;

/* A unit quaternion comes back exactly as it was sent; any other is scaled to unit length. */
static void read_rotation(wg_value value, double rotation[4])
{
    wg_read_numbers(value, rotation, 4);
    double squared = 0;
    for (size_t i = 0; i < 4; i++)
        squared += rotation[i] * rotation[i];
    if (squared < 1e-12 || !isfinite(squared))
        wg_fail(value.error, WG_INVALID, "rotation: expected a quaternion [x, y, z, w] of length 1");
    else if (fabs(squared - 1) > 1e-3)
        for (size_t i = 0; i < 4; i++)
            rotation[i] /= sqrt(squared);
}

static const char *read_state(wg_rpc *rpc, wg_value value)
{
    if (wg_read_map(value).count == 0)
        return NULL;
    wg_buffer packed = {0};
    wg_pack_object(&packed, value.object);
    wg_check_limit(strcmp(value.name, "state") == 0 ? "state's size in bytes" : "private's size in bytes",
                   (double)packed.size, rpc->setup->limits.state_bytes, &rpc->error);
    const char *text = rpc->error.status == WG_OK && !packed.failed
                           ? wg_json_finish(wg_json_from_value(value), &rpc->arena)
                           : NULL;
    if (!text)
        wg_fail_memory(&rpc->error);
    wg_buffer_free(&packed);
    return text;
}

/* Asks for a field, and notes in the op whether it is there. */
static bool gives(wg_op *op, unsigned flag, wg_fields *fields, const char *key, wg_value *value)
{
    *value = wg_field(fields, key);
    op->gives |= wg_given(*value) ? flag : 0;
    return wg_given(*value);
}

static void read_values(wg_rpc *rpc, wg_fields *fields, wg_op *op)
{
    wg_value value;
    if (gives(op, WG_GIVES_POSITION, fields, "position", &value) || op->type == WG_OP_ADD)
        wg_read_position(value, op->values.position);
    if (gives(op, WG_GIVES_ROTATION, fields, "rotation", &value))
        read_rotation(value, op->values.rotation);
    if (gives(op, WG_GIVES_SCALE, fields, "scale", &value))
        op->values.scale = wg_read_number_in(value, 1e-6, 1e6);
    if (gives(op, WG_GIVES_STATE, fields, "state", &value))
        op->values.state = read_state(rpc, value);
    if (gives(op, WG_GIVES_PRIVATE, fields, "private", &value))
        op->values.private_state = read_state(rpc, value);
}

static void read_asset(wg_rpc *rpc, wg_value asset, wg_op *op)
{
    if (wg_given(asset))
        op->values.asset = wg_read_text(asset, WG_ASSET_MAX, &rpc->arena);
    if (op->values.asset && !wg_asset_valid(op->values.asset))
        wg_read_refuse(asset, "a name without control characters");
}

static void read_origin(wg_rpc *rpc, wg_fields *fields, wg_op *op)
{
    wg_value rule = wg_field(fields, "rule");
    wg_value asset = wg_field(fields, "asset");
    if (!wg_given(rule) && !wg_given(asset))
        wg_fail(&rpc->error, WG_INVALID, "an add needs an asset or a rule");
    if (wg_given(rule))
        op->values.rule = wg_read_text(rule, WG_SOURCE_MAX, &rpc->arena);
    read_asset(rpc, asset, op);
}

static void read_corner(wg_value value, double *x, double *z)
{
    double point[2];
    wg_read_numbers(value, point, 2);
    wg_check_in_world(value.name, point[0], point[1], value.error);
    *x = point[0];
    *z = point[1];
}

static wg_outline read_area(wg_rpc *rpc, wg_fields *fields)
{
    wg_value center = wg_field(fields, "center");
    wg_value radius = wg_field(fields, "radius");
    wg_value box = wg_field(fields, "box");
    wg_outline outline = {0};
    if (wg_given(box) == (wg_given(center) || wg_given(radius))) {
        wg_fail(&rpc->error, WG_INVALID, "a %s needs either center and radius, or box", fields->name);
    } else if (wg_given(box)) {
        wg_fields corners = wg_read_map(box);
        read_corner(wg_field(&corners, "min"), &outline.min_x, &outline.min_z);
        read_corner(wg_field(&corners, "max"), &outline.max_x, &outline.max_z);
        wg_fields_end(&corners);
        if (outline.min_x > outline.max_x || outline.min_z > outline.max_z)
            wg_fail(&rpc->error, WG_INVALID, "box: min must not be beyond max, in x or in z");
    } else {
        read_corner(center, &outline.min_x, &outline.min_z);
        outline = (wg_outline){outline.min_x, outline.min_z, outline.min_x, outline.min_z,
                               wg_read_number_in(radius, 0, WG_WORLD_EXTENT)};
    }
    return outline;
}

static void read_brush(wg_fields *fields, wg_brush *brush)
{
    brush->mode = (wg_sculpt_mode)wg_read_choice(wg_field(fields, "mode"), wg_sculpt_mode_names);
    if (brush->mode == WG_RAISE || brush->mode == WG_FLATTEN)
        brush->level = wg_read_number_in(wg_field(fields, brush->mode == WG_RAISE ? "amount" : "height"),
                                         -WG_WORLD_HEIGHT, WG_WORLD_HEIGHT);
    wg_value falloff = wg_field(fields, "falloff");
    wg_value props = wg_field(fields, "props");
    if (wg_given(falloff))
        brush->falloff = wg_read_number_in(falloff, 0, WG_WORLD_EXTENT);
    if (wg_given(props))
        brush->props = (wg_props_fate)wg_read_choice(props, wg_props_fate_names);
}

static void read_op(wg_rpc *rpc, wg_value value, wg_op *op)
{
    wg_fields fields = wg_read_map(value);
    *op = (wg_op){.type = (wg_op_type)wg_read_choice(wg_field(&fields, "op"), wg_op_names),
                  .if_rev = -1,
                  .restore_after_ms = -1};
    fields.name = wg_op_names[op->type];
    if (op->type == WG_OP_ADD) {
        read_origin(rpc, &fields, op);
    } else if (op->type == WG_OP_SCULPT || op->type == WG_OP_CLEAR) {
        op->brush.outline = read_area(rpc, &fields);
    } else {
        op->values.id = wg_read_text(wg_field(&fields, "id"), WG_ID_SIZE, &rpc->arena);
        wg_value if_rev = wg_field(&fields, "if_rev");
        if (wg_given(if_rev))
            op->if_rev = wg_read_int(if_rev, 0, WG_INTEGER_MAX);
    }
    if (op->type == WG_OP_ADD || op->type == WG_OP_UPDATE)
        read_values(rpc, &fields, op);
    if (op->type == WG_OP_UPDATE)
        read_asset(rpc, wg_field(&fields, "asset"), op);
    if (op->type == WG_OP_SCULPT)
        read_brush(&fields, &op->brush);
    if (op->type == WG_OP_REMOVE) {
        wg_value after = wg_field(&fields, "restore_after");
        if (wg_given(after))
            op->restore_after_ms = (int64_t)ceil(wg_read_number_in(after, 0, longest_timer_s) * 1000);
    }
    wg_fields_end(&fields);
}

static const char *kept(wg_rpc *rpc, const char *text)
{
    const char *copy = wg_arena_string(&rpc->arena, text);
    if (!copy)
        wg_fail_memory(&rpc->error);
    return copy;
}

/* Whom the history names when the request does not. */
static const char *caller_name(wg_rpc *rpc)
{
    const wg_caller *caller = rpc->caller;
    return kept(rpc, caller->identity.name[0] ? caller->identity.name
                     : caller->name[0]        ? caller->name
                                              : "anonymous");
}

/* The owner of the caller's edit keys. No name in the file of tokens has a colon, so a player never shares
 * keys with one of those names. */
static const char *key_owner(wg_rpc *rpc)
{
    const wg_identity *identity = &rpc->caller->identity;
    const char *owner =
        wg_arena_format(&rpc->arena, "%s%s", identity->is_player ? "player:" : "", identity->name);
    if (!owner)
        wg_fail_memory(&rpc->error);
    return owner;
}

static const char *read_label(wg_rpc *rpc, wg_value value, size_t max_size)
{
    const char *text = wg_read_text(value, max_size, &rpc->arena);
    if (text[0] == '\0')
        wg_read_refuse(value, "text that is not empty");
    return text;
}

void wg_method_edit(wg_rpc *rpc)
{
    wg_edit edit = {.owner = key_owner(rpc)};
    wg_value list = wg_param(rpc, "ops");
    wg_op *ops = wg_rpc_array(rpc, list, rpc->setup->limits.edit_ops, sizeof *ops, &edit.count);
    if (edit.count == 0)
        wg_read_refuse(list, "at least one op");
    for (size_t i = 0; i < edit.count && rpc->error.status == WG_OK; i++) {
        read_op(rpc, wg_item(list, i), &ops[i]);
        if (rpc->error.status != WG_OK)
            wg_error_prefix(&rpc->error, "ops[%zu]: ", i);
    }
    edit.ops = ops;
    wg_value key = wg_param(rpc, "key");
    wg_value actor = wg_param(rpc, "actor");
    edit.key = wg_given(key) ? read_label(rpc, key, KEY_MAX) : NULL;
    edit.actor = wg_given(actor) && !rpc->caller->identity.is_player ? read_label(rpc, actor, WG_ACTOR_MAX)
                                                                     : caller_name(rpc);
    if (wg_params_end(rpc))
        wg_editor_edit(rpc->caller->session->editor, wg_rpc_incoming(rpc), &edit);
}

static bool read_time(wg_rpc *rpc, wg_value value, int64_t *unix_ms)
{
    return wg_is_text(value) && wg_iso_time_parse(wg_read_text(value, 64, &rpc->arena), unix_ms);
}

void wg_method_revert(wg_rpc *rpc)
{
    wg_revert revert = {.scope.actor = read_label(rpc, wg_param(rpc, "actor"), WG_ACTOR_MAX),
                        .actor = caller_name(rpc)};
    wg_value since = wg_param(rpc, "since");
    if (wg_is_text(since)) {
        if (!read_time(rpc, since, &revert.since_ms))
            wg_read_refuse(since, "a rev, or " WG_ISO_TIME_EXAMPLE);
    } else if (wg_given(since)) {
        revert.since_rev = wg_read_int(since, 0, WG_INTEGER_MAX);
    }
    wg_value dry_run = wg_param(rpc, "dry_run");
    revert.dry_run = wg_given(dry_run) && wg_read_bool(dry_run);
    if (wg_params_end(rpc))
        wg_editor_revert(rpc->caller->session->editor, wg_rpc_incoming(rpc), &revert);
}

void wg_method_undo(wg_rpc *rpc)
{
    wg_revert revert = {.actor = caller_name(rpc)};
    wg_value list = wg_param(rpc, "revs");
    size_t count;
    int64_t *revs = wg_rpc_array(rpc, list, rpc->setup->limits.edit_ops, sizeof *revs, &count);
    if (count == 0)
        wg_read_refuse(list, "at least one rev");
    for (size_t i = 0; i < count && rpc->error.status == WG_OK; i++)
        revs[i] = wg_read_int(wg_item(list, i), 1, WG_INTEGER_MAX);
    wg_value dry_run = wg_param(rpc, "dry_run");
    revert.dry_run = wg_given(dry_run) && wg_read_bool(dry_run);
    if (!wg_params_end(rpc))
        return;
    qsort(revs, count, sizeof *revs, wg_compare_revs);
    revert.scope = (wg_undo_scope){revert.actor, revs, count};
    revert.since_rev = revs[0];
    wg_editor_revert(rpc->caller->session->editor, wg_rpc_incoming(rpc), &revert);
}

void wg_method_prune(wg_rpc *rpc)
{
    int64_t before_ms = 0;
    wg_value before = wg_param(rpc, "before");
    if (!read_time(rpc, before, &before_ms))
        wg_read_refuse(before, WG_ISO_TIME_EXAMPLE);
    if (wg_params_end(rpc))
        wg_pruner_ask(wg_live_pruner(rpc->caller->service->live), rpc->caller->session->channel,
                      wg_rpc_incoming(rpc), before_ms);
}
