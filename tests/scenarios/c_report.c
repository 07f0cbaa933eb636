#include "tests/scenarios/c_report.h"

#include "proto/encoding/frame.h"
#include "proto/encoding/json.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

json_t *report_msgpack(wg_bytes bytes)
{
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    msgpack_object object;
    wg_error error = {0};
    wg_status status = wg_frame_unpack(bytes.data, bytes.size, zone, &object, &error);
    assert(status == WG_OK);
    json_t *json = wg_json_from_value(wg_value_of(&object, "value", &error));
    msgpack_zone_free(zone);
    return json;
}

static json_t *feature_json(const wg_client_feature *feature)
{
    const double *p = feature->position, *q = feature->rotation;
    return json_pack("{sssss[fff]s[ffff]sfso}", "id", feature->id, "asset", feature->asset, "position", p[0],
                     p[1], p[2], "rotation", q[0], q[1], q[2], q[3], "scale", feature->scale, "state",
                     feature->state.size ? report_msgpack(feature->state) : json_object());
}

/* Takes over `member`. */
static void include(json_t *set, json_t *member, bool included)
{
    char *key = json_dumps(member, JSON_COMPACT);
    if (included)
        json_object_set(set, key, member);
    else
        json_object_del(set, key);
    free(key);
    json_decref(member);
}

static void on_chunk(void *user, const wg_client_chunk *chunk)
{
    include(((report *)user)->chunks, json_pack("[ii]", chunk->cx, chunk->cz), true);
}

static void on_drop(void *user, int32_t cx, int32_t cz)
{
    include(((report *)user)->chunks, json_pack("[ii]", cx, cz), false);
}

static void on_tile(void *user, const wg_client_tile *tile)
{
    include(((report *)user)->tiles, json_pack("[iii]", tile->level, tile->tx, tile->tz), true);
}

static void on_drop_tile(void *user, int32_t level, int32_t tx, int32_t tz)
{
    include(((report *)user)->tiles, json_pack("[iii]", level, tx, tz), false);
}

static void on_light(void *user, int64_t viewer, const char *id, wg_client_tier tier)
{
    static const char *const names[] = {[WG_LIGHT_LOW] = "low", [WG_LIGHT_HIGH] = "high"};
    for (wg_client_tier each = WG_LIGHT_LOW; each <= WG_LIGHT_HIGH; each++)
        include(((report *)user)->lights,
                json_pack("{sIssss}", "viewer", (json_int_t)viewer, "id", id, "tier", names[each]),
                each == tier);
}

static void on_feature(void *user, wg_client_event event, const wg_client_feature *feature)
{
    json_t *features = ((report *)user)->features;
    assert((event == WG_FEATURE_APPEARED) == !json_object_get(features, feature->id));
    if (event == WG_FEATURE_LEFT)
        json_object_del(features, feature->id);
    else
        json_object_set_new(features, feature->id, feature_json(feature));
}

void report_start(report *self, wg_client_options *options)
{
    *self = (report){json_object(), json_object(), json_object(), json_object()};
    options->user = self;
    options->mirror = true;
    options->on_chunk = on_chunk;
    options->on_drop = on_drop;
    options->on_tile = on_tile;
    options->on_drop_tile = on_drop_tile;
    options->on_light = on_light;
    options->on_feature = on_feature;
}

void report_free(report *self)
{
    json_decref(self->chunks);
    json_decref(self->tiles);
    json_decref(self->lights);
    json_decref(self->features);
}

static void add_column(json_t *part, const char *name, const void *column, size_t size)
{
    if (!column)
        return;
    char *digits = malloc(2 * size);
    assert(digits);
    for (size_t i = 0; i < 2 * size; i++)
        digits[i] = "0123456789abcdef"[((const uint8_t *)column)[i / 2] >> (i % 2 ? 0 : 4) & 15];
    json_object_set_new(part, name, json_stringn(digits, 2 * size));
    free(digits);
}

static void add_ground(json_t *part, const wg_client_ground *ground)
{
    size_t count = ground->columns * ground->rows;
    add_column(part, "heights", ground->heights, count * sizeof(float));
    add_column(part, "biome_ids", ground->biome_ids, count * 4);
    add_column(part, "biome_weights", ground->biome_weights, count * 4);
    add_column(part, "apron", ground->apron, 4 * ground->columns * sizeof(float));
    add_column(part, "water", ground->water, count * sizeof(float));
    add_column(part, "flow", ground->flow, count * 2);
}

static void add_rows(json_t *features, const wg_client_batch *batch, double corner_x, double corner_z)
{
    for (size_t row = 0; row < batch->count; row++) {
        char id[256];
        snprintf(id, sizeof id, "%s%" PRIu32, batch->prefix, batch->keys[row]);
        const float *p = batch->positions + 3 * row, *q = batch->rotations + 4 * row;
        wg_client_feature feature = {.id = id,
                                     .asset = batch->asset,
                                     .position = {corner_x + p[0], p[1], corner_z + p[2]},
                                     .rotation = {q[0], q[1], q[2], q[3]},
                                     .scale = batch->scales[row]};
        json_array_append_new(features, feature_json(&feature));
    }
}

static void add_features(json_t *features, const wg_client_chunk *chunk)
{
    for (size_t i = 0; chunk && i < chunk->batch_count; i++)
        add_rows(features, chunk->batches[i], chunk->corner_x, chunk->corner_z);
    for (size_t i = 0; chunk && i < chunk->feature_count; i++)
        json_array_append_new(features, feature_json(chunk->features[i]));
}

static json_t *chunk_json(const wg_client *client, json_t *at)
{
    int cx, cz;
    json_unpack(at, "[ii]", &cx, &cz);
    const wg_client_chunk *chunk = wg_client_chunk_at(client, cx, cz);
    assert(chunk);
    json_t *features = json_array(), *part = json_pack("{sisiso}", "cx", cx, "cz", cz, "features", features);
    add_ground(part, chunk->ground);
    add_features(features, chunk);
    add_features(features, wg_client_near_at(client, cx, cz));
    return part;
}

static json_t *tile_json(const wg_client *client, json_t *at)
{
    int level, tx, tz;
    json_unpack(at, "[iii]", &level, &tx, &tz);
    const wg_client_tile *tile = wg_client_tile_at(client, level, tx, tz);
    assert(tile);
    json_t *features = json_array();
    json_t *part = json_pack("{sisisiso}", "level", level, "tx", tx, "tz", tz, "features", features);
    add_ground(part, tile->ground);
    add_features(features, &(wg_client_chunk){.corner_x = tile->corner_x,
                                              .corner_z = tile->corner_z,
                                              .batches = tile->batches,
                                              .batch_count = tile->batch_count,
                                              .features = tile->features,
                                              .feature_count = tile->feature_count});
    return part;
}

static void check_events(const report *self, const json_t *chunks)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(chunks); i++) {
        const json_t *features = json_object_get(json_array_get(chunks, i), "features");
        for (size_t j = 0; j < json_array_size(features); j++, count++) {
            const json_t *feature = json_array_get(features, j);
            const char *id = json_string_value(json_object_get(feature, "id"));
            assert(json_equal(feature, json_object_get(self->features, id)));
        }
    }
    assert(count == json_object_size(self->features));
}

json_t *report_held(const report *self, const wg_client *client)
{
    json_t *chunks = json_array(), *tiles = json_array(), *lights = json_array(), *member;
    const char *key;
    json_object_foreach (self->chunks, key, member)
        json_array_append_new(chunks, chunk_json(client, member));
    json_object_foreach (self->tiles, key, member)
        json_array_append_new(tiles, tile_json(client, member));
    json_object_foreach (self->lights, key, member)
        json_array_append(lights, member);
    check_events(self, chunks);
    return json_pack("{sssososo}", "epoch", wg_client_get_world(client)->epoch, "chunks", chunks, "tiles",
                     tiles, "lights", lights);
}
