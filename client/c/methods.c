/* A function for each of the daemon's methods. */
#include "client/c/call.h"

#include "client/c/decode.h"
#include "proto/encoding/pack.h"
#include "proto/layer_names.h"

#include <inttypes.h>
#include <stdio.h>

/* Bytes from the caller go into the stream as they are, so anything but one whole value would derail it. */
static void pack_bytes(wg_call *call, wg_buffer *out, const char *what, wg_bytes bytes)
{
    wg_error error = {0};
    size_t size = 0;
    wg_frame_scan(&(wg_frame_scanner){0}, bytes.data, bytes.size,
                  (wg_frame_limits){bytes.size, WG_FRAME_MAX_DEPTH}, &size, &error);
    if (size != bytes.size)
        wg_fail(&call->error, WG_INVALID, "%s is not one whole msgpack value", what);
    wg_buffer_append(out, bytes.data, bytes.size);
}

/* A map whose size is known only once its optional entries have been written. It has at most 15. */
typedef struct small_map {
    wg_buffer *out;
    size_t header;
} small_map;

static small_map start_map(wg_buffer *out)
{
    small_map map = {out, out->size};
    wg_pack_map(out, 0);
    return map;
}

static wg_buffer *entry(small_map map, const char *key)
{
    if (!map.out->failed)
        map.out->data[map.header]++;
    return wg_pack_key(map.out, key);
}

static void optional_text(small_map map, const char *key, const char *text)
{
    if (text)
        wg_pack_text(entry(map, key), text);
}

static void read_raw(wg_call *call, wg_value result)
{
    call->result.raw = wg_decode_bytes(result, &call->arena);
}

wg_call *wg_client_call(wg_client *client, const char *method, wg_bytes params)
{
    wg_call *call = wg_call_begin(client, method, WG_FAIL_ON_BREAK, read_raw);
    if (!call)
        return NULL;
    if (params.size > 0)
        pack_bytes(call, &call->request, "params", params);
    else
        wg_pack_map(&call->request, 0);
    return wg_call_send(call);
}

static void read_chunk(wg_call *call, wg_value result)
{
    call->result.chunk = wg_decode_chunk(result, call->client->world, &call->arena);
}

wg_call *wg_client_get_chunk(wg_client *client, int32_t cx, int32_t cz, unsigned layers)
{
    wg_call *call = wg_call_begin(client, "get_chunk", WG_REPEAT_ON_BREAK, read_chunk);
    if (!call)
        return NULL;
    small_map params = start_map(&call->request);
    wg_pack_int(entry(params, "cx"), cx);
    wg_pack_int(entry(params, "cz"), cz);
    wg_pack_layers(entry(params, "layers"), layers);
    return wg_call_send(call);
}

static small_map start_grid(wg_call *call, double x, double z, size_t columns, size_t rows, double step)
{
    call->asked.map_size[0] = columns;
    call->asked.map_size[1] = rows;
    small_map params = start_map(&call->request);
    wg_pack_doubles(entry(params, "origin"), (double[]){x, z}, 2);
    wg_pack_doubles(entry(params, "size"), (double[]){(double)columns, (double)rows}, 2);
    wg_pack_double(entry(params, "step"), step);
    return params;
}

static void read_ground(wg_call *call, wg_value result)
{
    call->result.ground =
        wg_decode_ground(result, call->asked.map_size[0], call->asked.map_size[1], &call->arena);
}

wg_call *wg_client_biome_map(wg_client *client, double x, double z, size_t columns, size_t rows, double step,
                             bool packed)
{
    wg_call *call = wg_call_begin(client, "biome_map", WG_REPEAT_ON_BREAK, read_ground);
    if (!call)
        return NULL;
    wg_pack_bool(entry(start_grid(call, x, z, columns, rows, step), "packed"), packed);
    return wg_call_send(call);
}

static void read_values(wg_call *call, wg_value result)
{
    call->result.values =
        wg_decode_values(result, call->asked.map_size[0] * call->asked.map_size[1], &call->arena);
}

wg_call *wg_client_field(wg_client *client, const char *name, double x, double z, size_t columns, size_t rows,
                         double step)
{
    wg_call *call = wg_call_begin(client, "field", WG_REPEAT_ON_BREAK, read_values);
    if (!call)
        return NULL;
    optional_text(start_grid(call, x, z, columns, rows, step), "name", name);
    return wg_call_send(call);
}

static void read_samples(wg_call *call, wg_value result)
{
    wg_decode_samples(result, &call->arena, &call->result);
}

wg_call *wg_client_sample_points(wg_client *client, const double *points, size_t count)
{
    wg_call *call = wg_call_begin(client, "sample", WG_REPEAT_ON_BREAK, read_samples);
    if (!call)
        return NULL;
    wg_pack_array(entry(start_map(&call->request), "points"), count);
    for (size_t i = 0; i < count; i++)
        wg_pack_doubles(&call->request, points + 2 * i, 2);
    return wg_call_send(call);
}

static void read_lists(wg_call *call, wg_value result)
{
    wg_decode_lists(result, &call->arena, &call->result);
}

wg_call *wg_client_paths(wg_client *client, double x, double z, double radius, const char *kind)
{
    wg_call *call = wg_call_begin(client, "paths", WG_REPEAT_ON_BREAK, read_lists);
    if (!call)
        return NULL;
    small_map params = start_map(&call->request);
    wg_pack_doubles(entry(params, "center"), (double[]){x, z}, 2);
    wg_pack_double(entry(params, "radius"), radius);
    optional_text(params, "kind", kind);
    return wg_call_send(call);
}

static void read_hit(wg_call *call, wg_value result)
{
    call->result.hit = wg_decode_hit(result, &call->arena);
}

wg_call *wg_client_raycast(wg_client *client, const double origin[3], const double direction[3],
                           double max_distance)
{
    wg_call *call = wg_call_begin(client, "raycast", WG_REPEAT_ON_BREAK, read_hit);
    if (!call)
        return NULL;
    small_map params = start_map(&call->request);
    wg_pack_doubles(entry(params, "origin"), origin, 3);
    wg_pack_doubles(entry(params, "direction"), direction, 3);
    wg_pack_double(entry(params, "max_distance"), max_distance);
    return wg_call_send(call);
}

static void read_building(wg_call *call, wg_value result)
{
    read_raw(call, result);
    read_lists(call, result);
}

wg_call *wg_client_building(wg_client *client, const char *style, const char *seed, const char *id)
{
    wg_call *call = wg_call_begin(client, "building", WG_REPEAT_ON_BREAK, read_building);
    if (!call)
        return NULL;
    small_map params = start_map(&call->request);
    optional_text(params, "style", style);
    optional_text(params, "seed", seed);
    optional_text(params, "id", id);
    return wg_call_send(call);
}

wg_call *wg_client_get(wg_client *client, const char *const *ids, size_t count)
{
    wg_call *call = wg_call_begin(client, "get", WG_REPEAT_ON_BREAK, read_lists);
    if (!call)
        return NULL;
    wg_pack_array(entry(start_map(&call->request), "ids"), count);
    for (size_t i = 0; i < count; i++)
        wg_pack_text(&call->request, ids[i]);
    return wg_call_send(call);
}

wg_call *wg_client_find(wg_client *client, const wg_client_search *search)
{
    wg_call *call = wg_call_begin(client, "find", WG_REPEAT_ON_BREAK, read_lists);
    if (!call)
        return NULL;
    wg_client_search own = wg_client_search_default();
    wg_copy_sized_struct(&own, sizeof own, search, "wg_client_search", &call->error);
    small_map params = start_map(&call->request);
    wg_pack_doubles(entry(params, "position"), own.position, 3);
    wg_pack_double(entry(params, "radius"), own.radius);
    optional_text(params, "rule", own.rule);
    optional_text(params, "asset", own.asset);
    optional_text(params, "kind", own.kind);
    if (own.limit > 0)
        wg_pack_number(entry(params, "limit"), (double)own.limit);
    return wg_call_send(call);
}

wg_call *wg_client_locate(wg_client *client, const wg_client_locate_query *query)
{
    wg_call *call = wg_call_begin(client, "locate", WG_REPEAT_ON_BREAK, read_lists);
    if (!call)
        return NULL;
    wg_client_locate_query own = wg_client_locate_query_default();
    wg_copy_sized_struct(&own, sizeof own, query, "wg_client_locate_query", &call->error);
    small_map params = start_map(&call->request);
    optional_text(params, "place", own.place);
    optional_text(params, "structure", own.structure);
    optional_text(params, "biome", own.biome);
    wg_pack_doubles(entry(params, "from"), own.from, 2);
    if (own.max_distance != 0)
        wg_pack_double(entry(params, "max_distance"), own.max_distance);
    wg_pack_number(entry(params, "count"), (double)own.count);
    return wg_call_send(call);
}

static void pack_ground_op(small_map map, const wg_client_op *op)
{
    if (op->center)
        wg_pack_doubles(entry(map, "center"), op->center, 2);
    if (!(op->radius < 0))
        wg_pack_double(entry(map, "radius"), op->radius);
    if (op->box) {
        wg_pack_map(entry(map, "box"), 2);
        wg_pack_doubles(wg_pack_key(map.out, "min"), op->box, 2);
        wg_pack_doubles(wg_pack_key(map.out, "max"), op->box + 2, 2);
    }
    optional_text(map, "mode", op->mode);
    if (op->mode && strcmp(op->mode, "raise") == 0)
        wg_pack_double(entry(map, "amount"), op->amount);
    if (op->mode && strcmp(op->mode, "flatten") == 0)
        wg_pack_double(entry(map, "height"), op->height);
    if (!(op->falloff < 0))
        wg_pack_double(entry(map, "falloff"), op->falloff);
    optional_text(map, "props", op->props);
}

static void pack_op(wg_call *call, const wg_client_op *op)
{
    static const char *const names[] = {"add", "update", "remove", "restore", "sculpt", "clear"};
    small_map map = start_map(&call->request);
    optional_text(map, "op", (size_t)op->type < WG_COUNT(names) ? names[op->type] : NULL);
    if (op->type == WG_SCULPT || op->type == WG_CLEAR) {
        pack_ground_op(map, op);
        return;
    }
    optional_text(map, "id", op->id);
    optional_text(map, "rule", op->rule);
    optional_text(map, "asset", op->asset);
    if (op->position)
        wg_pack_doubles(entry(map, "position"), op->position, 3);
    if (op->rotation)
        wg_pack_doubles(entry(map, "rotation"), op->rotation, 4);
    /* A NaN is sent, so that it is refused and not dropped in silence. */
    if (!(op->scale < 0))
        wg_pack_double(entry(map, "scale"), op->scale);
    if (op->state.size > 0)
        pack_bytes(call, entry(map, "state"), "state", op->state);
    if (op->private_state.size > 0)
        pack_bytes(call, entry(map, "private"), "private_state", op->private_state);
    if (op->if_rev >= 0)
        wg_pack_int(entry(map, "if_rev"), op->if_rev);
    if (!(op->restore_after_s < 0))
        wg_pack_double(entry(map, "restore_after"), op->restore_after_s);
}

wg_call *wg_client_edit(wg_client *client, const wg_client_op *ops, size_t count, const char *actor,
                        const char *key)
{
    wg_call *call = wg_call_begin(client, "edit", WG_REPEAT_ON_BREAK, read_lists);
    if (!call)
        return NULL;
    call->asked.keyed_edit = client->options.reconnect;
    char own_key[48];
    snprintf(own_key, sizeof own_key, "%016" PRIx64 "-%" PRId64, client->nonce, call->id);
    small_map params = start_map(&call->request);
    optional_text(params, "actor", actor);
    optional_text(params, "key", !key && client->options.reconnect ? own_key : key);
    wg_pack_array(entry(params, "ops"), count);
    for (size_t i = 0; i < count; i++) {
        wg_client_op op = wg_client_op_default(WG_ADD, NULL);
        wg_copy_sized_struct(&op, sizeof op, (const char *)ops + i * ops->size, "wg_client_op", &call->error);
        pack_op(call, &op);
    }
    return wg_call_send(call);
}

wg_call *wg_client_revert(wg_client *client, const char *actor, int64_t since_rev, bool dry_run)
{
    wg_call *call = wg_call_begin(client, "revert", WG_FAIL_ON_BREAK, read_lists);
    if (!call)
        return NULL;
    small_map params = start_map(&call->request);
    optional_text(params, "actor", actor);
    wg_pack_int(entry(params, "since"), since_rev);
    wg_pack_bool(entry(params, "dry_run"), dry_run);
    return wg_call_send(call);
}
