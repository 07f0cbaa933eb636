#include "client/c/decode.h"

#include "client/c/inflate.h"
#include "proto/encoding/pack.h"
#include "proto/tile_coords.h"

static void *make(wg_value value, wg_arena *arena, size_t count, size_t item_size)
{
    void *memory = wg_arena_zeroed(arena, count, item_size);
    if (!memory)
        wg_fail_memory(value.error);
    return memory;
}

static void *if_whole(wg_value value, void *result)
{
    return value.error->status == WG_OK ? result : NULL;
}

static const char *text(wg_fields *fields, const char *key, wg_arena *arena)
{
    return wg_read_text(wg_field(fields, key), SIZE_MAX, arena);
}

static const char *text_or_null(wg_fields *fields, const char *key, wg_arena *arena)
{
    return wg_given(wg_field(fields, key)) ? text(fields, key, arena) : NULL;
}

static bool flag(wg_fields *fields, const char *key)
{
    return wg_given(wg_field(fields, key)) && wg_read_bool(wg_field(fields, key));
}

static double number_or_zero(wg_fields *fields, const char *key)
{
    return wg_given(wg_field(fields, key)) ? wg_read_number(wg_field(fields, key)) : 0;
}

static int64_t rev(wg_fields *fields)
{
    return wg_read_int(wg_field(fields, "rev"), 0, WG_INTEGER_MAX);
}

int32_t wg_decode_coordinate(wg_value value)
{
    return (int32_t)wg_read_int(value, INT32_MIN, INT32_MAX);
}

wg_bytes wg_decode_bytes(wg_value value, wg_arena *arena)
{
    if (!wg_given(value))
        return (wg_bytes){0};
    wg_buffer packed = {0};
    wg_pack_object(&packed, value.object);
    wg_bytes bytes = {wg_arena_copy(arena, packed.data, packed.size, 1), packed.size};
    if (packed.failed || !bytes.data)
        wg_fail_memory(value.error);
    wg_buffer_free(&packed);
    return bytes;
}

/* An array, which may be left out, as a list of pointers. */
static void *list(wg_value array, const void *(*decode_item)(wg_value, wg_arena *), wg_arena *arena,
                  size_t *count)
{
    *count = wg_given(array) ? wg_read_array(array) : 0;
    const void **items = make(array, arena, *count, sizeof *items);
    for (size_t i = 0; items && i < *count && array.error->status == WG_OK; i++)
        items[i] = decode_item(wg_item(array, i), arena);
    return items;
}

/* A bin of exactly `count` items, or NULL if it is left out. */
static const void *column(wg_value value, size_t count, size_t item_size, wg_arena *arena)
{
    if (!wg_given(value))
        return NULL;
    size_t size;
    const void *bytes = wg_read_bin(value, &size);
    if (size % item_size != 0 || size / item_size != count)
        wg_fail(value.error, WG_INVALID, "%s has %zu bytes, for %zu items of %zu", value.name, size, count,
                item_size);
    const void *copy = wg_arena_copy(arena, bytes, size, 1);
    if (!copy)
        wg_fail_memory(value.error);
    return copy;
}

static const void *decode_text(wg_value value, wg_arena *arena)
{
    return wg_read_text(value, SIZE_MAX, arena);
}

static const void *decode_feature(wg_value value, wg_arena *arena)
{
    wg_fields fields = wg_read_map(value);
    wg_client_feature *feature = make(value, arena, 1, sizeof *feature);
    if (!feature)
        return NULL;
    feature->id = text(&fields, "id", arena);
    feature->rule = text_or_null(&fields, "rule", arena);
    feature->asset = text(&fields, "asset", arena);
    feature->kind = text(&fields, "kind", arena);
    wg_read_numbers(wg_field(&fields, "position"), feature->position, 3);
    wg_read_numbers(wg_field(&fields, "rotation"), feature->rotation, 4);
    feature->scale = wg_read_number(wg_field(&fields, "scale"));
    feature->state = wg_decode_bytes(wg_field(&fields, "state"), arena);
    feature->private_state = wg_decode_bytes(wg_field(&fields, "private"), arena);
    feature->rev = rev(&fields);
    return feature;
}

static const void *decode_batch(wg_value value, wg_arena *arena)
{
    wg_fields fields = wg_read_map(value);
    wg_client_batch *batch = make(value, arena, 1, sizeof *batch);
    if (!batch)
        return NULL;
    batch->rule = text(&fields, "rule", arena);
    batch->asset = text(&fields, "asset", arena);
    batch->kind = text(&fields, "kind", arena);
    batch->prefix = text(&fields, "prefix", arena);
    wg_read_bin(wg_field(&fields, "keys"), &batch->count);
    batch->count /= sizeof(uint32_t);
    batch->keys = column(wg_field(&fields, "keys"), batch->count, sizeof(uint32_t), arena);
    batch->positions = column(wg_field(&fields, "positions"), batch->count, 3 * sizeof(float), arena);
    batch->rotations = column(wg_field(&fields, "rotations"), batch->count, 4 * sizeof(float), arena);
    batch->scales = column(wg_field(&fields, "scales"), batch->count, sizeof(float), arena);
    if (!batch->positions || !batch->rotations || !batch->scales)
        wg_fail(value.error, WG_INVALID, "a batch lacks a column");
    return batch;
}

wg_client_ground *wg_decode_ground(wg_value value, size_t columns, size_t rows, wg_arena *arena)
{
    wg_fields fields = wg_read_map(value);
    wg_client_ground *ground = make(value, arena, 1, sizeof *ground);
    if (!ground)
        return NULL;
    ground->columns = columns;
    ground->rows = rows;
    ground->heights = column(wg_field(&fields, "heights"), columns * rows, sizeof(float), arena);
    ground->biome_ids = column(wg_field(&fields, "biome_ids"), columns * rows, 4, arena);
    ground->biome_weights = column(wg_field(&fields, "biome_weights"), columns * rows, 4, arena);
    ground->packed = column(wg_field(&fields, "packed"), columns * rows, 4 * sizeof(float), arena);
    ground->apron = column(wg_field(&fields, "apron"), 2 * (columns + rows), sizeof(float), arena);
    ground->water = column(wg_field(&fields, "water"), columns * rows, sizeof(float), arena);
    ground->flow = column(wg_field(&fields, "flow"), columns * rows, 2, arena);
    if (!ground->water != !ground->flow || (ground->water && !ground->heights))
        wg_fail(value.error, WG_INVALID, "water and flow must come together, and with heights");
    if (!ground->biome_ids != !ground->biome_weights)
        wg_fail(value.error, WG_INVALID, "biome_ids and biome_weights must come together");
    return if_whole(value, ground);
}

const float *wg_decode_values(wg_value value, size_t count, wg_arena *arena)
{
    wg_fields fields = wg_read_map(value);
    const float *values = column(wg_field(&fields, "values"), count, sizeof(float), arena);
    if (!values)
        wg_fail(value.error, WG_INVALID, "a field lacks its values");
    return values;
}

static size_t samples_across(const wg_client_world *world)
{
    return (size_t)(world->chunk_size / world->sample_size + 0.5) + 1;
}

static void *decode_plain_chunk(wg_value value, const wg_client_world *world, wg_arena *arena)
{
    wg_fields fields = wg_read_map(value);
    size_t side = samples_across(world);
    wg_client_chunk *chunk = make(value, arena, 1, sizeof *chunk);
    const wg_client_ground *ground = wg_decode_ground(value, side, side, arena);
    if (!chunk || !ground)
        return NULL;
    chunk->cx = wg_decode_coordinate(wg_field(&fields, "cx"));
    chunk->cz = wg_decode_coordinate(wg_field(&fields, "cz"));
    chunk->corner_x = chunk->cx * world->chunk_size;
    chunk->corner_z = chunk->cz * world->chunk_size;
    chunk->rev = rev(&fields);
    chunk->ground = ground;
    chunk->near_follows = flag(&fields, "near_follows");
    wg_value batches = wg_field(&fields, "batches");
    chunk->batches = list(batches, decode_batch, arena, &chunk->batch_count);
    for (size_t i = 0; i < chunk->batch_count && value.error->status == WG_OK; i++) {
        wg_client_batch *batch = (wg_client_batch *)chunk->batches[i];
        batch->cx = chunk->cx;
        batch->cz = chunk->cz;
    }
    chunk->features = list(wg_field(&fields, "features"), decode_feature, arena, &chunk->feature_count);
    chunk->layers = (ground->heights ? WG_LAYER_TERRAIN : 0U) | (ground->biome_ids ? WG_LAYER_BIOMES : 0U) |
                    (wg_given(batches) ? WG_LAYER_FEATURES : 0U) | (ground->apron ? WG_LAYER_APRON : 0U);
    return if_whole(value, chunk);
}

static const void *decode_tile_batch(wg_value value, wg_arena *arena)
{
    wg_fields fields = wg_read_map(value);
    wg_client_batch *batch = (wg_client_batch *)decode_batch(value, arena);
    if (batch) {
        batch->cx = wg_decode_coordinate(wg_field(&fields, "cx"));
        batch->cz = wg_decode_coordinate(wg_field(&fields, "cz"));
    }
    return batch;
}

static void *decode_plain_tile(wg_value value, const wg_client_world *world, wg_arena *arena)
{
    wg_fields fields = wg_read_map(value);
    wg_tile_coord at =
        wg_read_tile_coord(wg_field(&fields, "level"), wg_field(&fields, "tx"), wg_field(&fields, "tz"));
    wg_client_tile *tile = make(value, arena, 1, sizeof *tile);
    const wg_client_ground *ground =
        wg_decode_ground(value, samples_across(world), samples_across(world), arena);
    if (!tile || !ground)
        return NULL;
    double side = world->chunk_size * wg_tile_chunks_across(at);
    *tile = (wg_client_tile){at.level,    at.x, at.z,         at.x * side,
                             at.z * side, side, rev(&fields), .ground = ground};
    tile->batches = list(wg_field(&fields, "batches"), decode_tile_batch, arena, &tile->batch_count);
    tile->features = list(wg_field(&fields, "features"), decode_feature, arena, &tile->feature_count);
    return if_whole(value, tile);
}

/* Inflates a chunk or a tile, if need be, for `decode_plain`. */
static void *decode_inflated(wg_value value,
                             void *(*decode_plain)(wg_value, const wg_client_world *, wg_arena *),
                             const wg_client_world *world, wg_arena *arena)
{
    wg_fields fields = wg_read_map(value);
    if (!wg_given(wg_field(&fields, "compressed")))
        return decode_plain(value, world, arena);
    msgpack_zone zone;
    if (!msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE)) {
        wg_fail_memory(value.error);
        return NULL;
    }
    void *decoded = decode_plain(wg_inflate_chunk(value, &zone), world, arena);
    msgpack_zone_destroy(&zone);
    return decoded;
}

wg_client_chunk *wg_decode_chunk(wg_value value, const wg_client_world *world, wg_arena *arena)
{
    return decode_inflated(value, decode_plain_chunk, world, arena);
}

wg_client_tile *wg_decode_tile(wg_value value, const wg_client_world *world, wg_arena *arena)
{
    return decode_inflated(value, decode_plain_tile, world, arena);
}

static const void *decode_lifted_rows(wg_value value, wg_arena *arena)
{
    wg_fields fields = wg_read_map(value);
    wg_client_lifted_rows *rows = make(value, arena, 1, sizeof *rows);
    if (!rows)
        return NULL;
    rows->prefix = text(&fields, "prefix", arena);
    wg_read_bin(wg_field(&fields, "keys"), &rows->count);
    rows->count /= sizeof(uint32_t);
    rows->keys = column(wg_field(&fields, "keys"), rows->count, sizeof(uint32_t), arena);
    rows->ys = column(wg_field(&fields, "ys"), rows->count, sizeof(float), arena);
    if (!rows->ys)
        wg_fail(value.error, WG_INVALID, "lifted rows lack their ys");
    return rows;
}

static const wg_client_ground_patch *decode_patch(wg_value value, wg_arena *arena)
{
    enum { MOST_SAMPLES = 8192 }; /* along a side; more than any chunk has */
    wg_fields fields = wg_read_map(value);
    wg_client_ground_patch *patch = make(value, arena, 1, sizeof *patch);
    if (!patch)
        return NULL;
    wg_value first = wg_field(&fields, "first"), size = wg_field(&fields, "size");
    patch->first_column = (int32_t)wg_read_int(wg_item(first, 0), -1, MOST_SAMPLES);
    patch->first_row = (int32_t)wg_read_int(wg_item(first, 1), -1, MOST_SAMPLES);
    patch->columns = (size_t)wg_read_int(wg_item(size, 0), 0, MOST_SAMPLES);
    patch->rows = (size_t)wg_read_int(wg_item(size, 1), 0, MOST_SAMPLES);
    patch->heights = column(wg_field(&fields, "heights"), patch->columns * patch->rows, sizeof(float), arena);
    if (!patch->heights)
        wg_fail(value.error, WG_INVALID, "a delta's ground lacks its heights");
    patch->lifted = list(wg_field(&fields, "lifted"), decode_lifted_rows, arena, &patch->lifted_count);
    return patch;
}

static const void *decode_delta_chunk(wg_value value, wg_arena *arena)
{
    wg_fields fields = wg_read_map(value);
    wg_client_delta_chunk *chunk = make(value, arena, 1, sizeof *chunk);
    if (!chunk)
        return NULL;
    chunk->cx = wg_decode_coordinate(wg_field(&fields, "cx"));
    chunk->cz = wg_decode_coordinate(wg_field(&fields, "cz"));
    chunk->removes = list(wg_field(&fields, "remove"), decode_text, arena, &chunk->remove_count);
    chunk->upserts = list(wg_field(&fields, "upsert"), decode_feature, arena, &chunk->upsert_count);
    wg_value ground = wg_field(&fields, "ground");
    chunk->ground = wg_given(ground) ? decode_patch(ground, arena) : NULL;
    return chunk;
}

wg_client_delta *wg_decode_delta(wg_value value, wg_arena *arena)
{
    wg_fields fields = wg_read_map(value);
    wg_client_delta *delta = make(value, arena, 1, sizeof *delta);
    if (!delta)
        return NULL;
    delta->rev = rev(&fields);
    delta->chunks = list(wg_field(&fields, "chunks"), decode_delta_chunk, arena, &delta->chunk_count);
    return if_whole(value, delta);
}

static uint32_t color(wg_fields *fields, wg_arena *arena)
{
    const char *digits = text(fields, "color", arena);
    return (uint32_t)strtoul(digits + (digits[0] == '#'), NULL, 16);
}

static void decode_biomes(wg_value array, wg_arena *arena, wg_client_world *world)
{
    world->biome_count = wg_read_array(array);
    const char **names = make(array, arena, world->biome_count, sizeof *names);
    uint32_t *colors = make(array, arena, world->biome_count, sizeof *colors);
    for (size_t i = 0; names && colors && i < world->biome_count; i++) {
        wg_fields biome = wg_read_map(wg_item(array, i));
        names[i] = text(&biome, "name", arena);
        colors[i] = color(&biome, arena);
    }
    world->biome_names = names;
    world->biome_colors = colors;
}

wg_client_world *wg_decode_world(wg_value value, wg_arena *arena)
{
    wg_fields fields = wg_read_map(value);
    wg_client_world *world = make(value, arena, 1, sizeof *world);
    if (!world)
        return NULL;
    world->epoch = text(&fields, "epoch", arena);
    world->role = text(&fields, "role", arena);
    world->chunk_size = wg_read_number_in(wg_field(&fields, "chunk_size"), 1, 1e6);
    world->cell_size = wg_read_number(wg_field(&fields, "cell_size"));
    world->sample_size = wg_read_number_in(wg_field(&fields, "sample_size"), world->chunk_size / 4096, 1e6);
    world->keep_margin = wg_read_number(wg_field(&fields, "keep_margin"));
    world->has_terrain = wg_read_bool(wg_field(&fields, "terrain"));
    world->has_sea = wg_given(wg_field(&fields, "sea_level"));
    world->sea_level = world->has_sea ? wg_read_number(wg_field(&fields, "sea_level")) : 0;
    world->has_area = wg_given(wg_field(&fields, "area"));
    if (world->has_area)
        wg_read_numbers(wg_field(&fields, "area"), world->area, 3);
    world->has_rivers = flag(&fields, "rivers");
    world->field_names = list(wg_field(&fields, "fields"), decode_text, arena, &world->field_count);
    world->has_spawn = wg_given(wg_field(&fields, "spawn"));
    if (world->has_spawn)
        wg_read_numbers(wg_field(&fields, "spawn"), world->spawn, 3);
    world->place_names = list(wg_field(&fields, "places"), decode_text, arena, &world->place_count);
    decode_biomes(wg_field(&fields, "biomes"), arena, world);
    world->rules = wg_decode_bytes(wg_field(&fields, "rules"), arena);
    world->limits = wg_decode_bytes(wg_field(&fields, "limits"), arena);
    return if_whole(value, world);
}

/* Its height, normal and water are filled in afterwards. */
static const void *decode_sample(wg_value value, wg_arena *arena)
{
    wg_fields shares = wg_read_map(value);
    wg_client_sample *sample = make(value, arena, 1, sizeof *sample);
    for (size_t i = 0; sample && i < shares.count && i < WG_COUNT(sample->biomes); i++) {
        sample->biomes[i] = decode_text(wg_value_of(&shares.entries[i].key, value.name, value.error), arena);
        sample->weights[i] = wg_read_number(wg_value_of(&shares.entries[i].val, value.name, value.error));
        sample->biome_count++;
    }
    return sample;
}

void wg_decode_samples(wg_value value, wg_arena *arena, wg_result *result)
{
    wg_fields fields = wg_read_map(value);
    wg_value heights = wg_field(&fields, "heights"), water = wg_field(&fields, "water");
    result->samples = list(wg_field(&fields, "biomes"), decode_sample, arena, &result->sample_count);
    for (size_t i = 0; wg_given(heights) && value.error->status == WG_OK && i < result->sample_count; i++) {
        wg_client_sample *sample = (wg_client_sample *)result->samples[i];
        sample->height = wg_read_number(wg_item(heights, i));
        wg_read_numbers(wg_item(wg_field(&fields, "normals"), i), sample->normal, 3);
        sample->wet = wg_given(water) && wg_given(wg_item(water, i));
        sample->water = sample->wet ? wg_read_number(wg_item(water, i)) : 0;
    }
}

static const void *decode_conflict(wg_value value, wg_arena *arena)
{
    wg_fields fields = wg_read_map(value);
    wg_client_conflict *conflict = make(value, arena, 1, sizeof *conflict);
    if (conflict)
        *conflict = (wg_client_conflict){text(&fields, "id", arena), text(&fields, "actor", arena),
                                         text(&fields, "op", arena), rev(&fields)};
    return conflict;
}

static void decode_bridges(wg_value value, wg_arena *arena, wg_client_path *path)
{
    size_t count = wg_given(value) ? wg_read_array(value) : 0;
    size_t *ends = make(value, arena, count, 2 * sizeof *ends);
    for (size_t i = 0; ends && i < count; i++) {
        wg_value pair = wg_item(value, i);
        if (wg_read_array(pair) != 2)
            wg_read_refuse(pair, "[first, last]");
        for (size_t k = 0; k < 2 && value.error->status == WG_OK; k++)
            ends[2 * i + k] = (size_t)wg_read_int(wg_item(pair, k), 0, (double)path->count - 1);
    }
    path->bridges = ends;
    path->bridge_count = count;
}

static const void *decode_path(wg_value value, wg_arena *arena)
{
    wg_fields fields = wg_read_map(value);
    size_t count = wg_read_array(wg_field(&fields, "points"));
    wg_client_path *path = make(value, arena, 1, sizeof *path);
    double *points = make(value, arena, count, 3 * sizeof *points);
    double *widths = make(value, arena, count, sizeof *widths);
    if (!path || !points || !widths)
        return NULL;
    for (size_t i = 0; i < count; i++)
        wg_read_numbers(wg_item(wg_field(&fields, "points"), i), points + 3 * i, 3);
    wg_read_numbers(wg_field(&fields, "widths"), widths, count);
    *path = (wg_client_path){.count = count, .points = points, .widths = widths};
    path->id = text(&fields, "id", arena);
    path->name = text_or_null(&fields, "name", arena);
    path->kind = text(&fields, "kind", arena);
    path->next = text_or_null(&fields, "next", arena);
    path->end = text_or_null(&fields, "end", arena);
    path->is_tube = flag(&fields, "tube");
    decode_bridges(wg_field(&fields, "bridges"), arena, path);
    return path;
}

static const void *decode_located(wg_value value, wg_arena *arena)
{
    wg_fields fields = wg_read_map(value);
    wg_client_located *found = make(value, arena, 1, sizeof *found);
    if (!found)
        return NULL;
    found->name = text(&fields, "name", arena);
    wg_read_numbers(wg_field(&fields, "position"), found->position, 3);
    found->distance = wg_read_number(wg_field(&fields, "distance"));
    found->radius = number_or_zero(&fields, "radius");
    if (wg_given(wg_field(&fields, "direction")))
        wg_read_numbers(wg_field(&fields, "direction"), found->direction, 2);
    found->id = text_or_null(&fields, "id", arena);
    return found;
}

void wg_decode_lists(wg_value value, wg_arena *arena, wg_result *result)
{
    wg_fields fields = wg_read_map(value);
    wg_value pieces = wg_field(&fields, "pieces");
    result->features = list(wg_given(pieces) ? pieces : wg_field(&fields, "features"), decode_feature, arena,
                            &result->feature_count);
    result->ids = list(wg_field(&fields, "ids"), decode_text, arena, &result->id_count);
    result->conflicts = list(wg_field(&fields, "conflicts"), decode_conflict, arena, &result->conflict_count);
    result->paths = list(wg_field(&fields, "paths"), decode_path, arena, &result->path_count);
    result->found = list(wg_field(&fields, "found"), decode_located, arena, &result->found_count);
    result->searched = number_or_zero(&fields, "searched");
    result->rev = wg_given(wg_field(&fields, "rev")) ? rev(&fields) : 0;
    result->more = flag(&fields, "more");
}

static void add_light_type(wg_value value, const char *rule, const char *asset, wg_arena *arena,
                           const wg_named_light **types)
{
    wg_fields fields = wg_read_map(value);
    wg_named_light *type = wg_given(value) ? make(value, arena, 1, sizeof *type) : NULL;
    if (!type)
        return;
    *type = (wg_named_light){rule, asset, {.color = color(&fields, arena)}, *types};
    type->light.intensity = wg_read_number(wg_field(&fields, "intensity"));
    type->light.range = wg_read_number(wg_field(&fields, "range"));
    type->light.low_range = wg_read_number(wg_field(&fields, "low_range"));
    type->light.flicker = number_or_zero(&fields, "flicker");
    *types = type;
}

const wg_named_light *wg_decode_light_types(wg_value hello, wg_arena *arena)
{
    const wg_named_light *types = NULL;
    wg_fields fields = wg_read_map(hello);
    wg_fields rules = wg_read_map(wg_field(&fields, "rules"));
    for (size_t i = 0; i < rules.count; i++) {
        const char *rule = decode_text(wg_value_of(&rules.entries[i].key, "a rule", hello.error), arena);
        wg_fields info = wg_read_map(wg_value_of(&rules.entries[i].val, "a rule", hello.error));
        add_light_type(wg_field(&info, "light"), rule, NULL, arena, &types);
        wg_fields lights = wg_read_map(wg_field(&info, "lights"));
        for (const msgpack_object_kv *entry = lights.entries; entry < lights.entries + lights.count; entry++)
            add_light_type(wg_value_of(&entry->val, "a light", hello.error), rule,
                           decode_text(wg_value_of(&entry->key, "an asset", hello.error), arena), arena,
                           &types);
    }
    return types;
}

const wg_client_hit *wg_decode_hit(wg_value value, wg_arena *arena)
{
    wg_fields fields = wg_read_map(value);
    wg_client_hit *hit = wg_read_bool(wg_field(&fields, "hit")) ? make(value, arena, 1, sizeof *hit) : NULL;
    if (!hit)
        return NULL;
    hit->distance = wg_read_number(wg_field(&fields, "distance"));
    wg_read_numbers(wg_field(&fields, "position"), hit->position, 3);
    wg_read_numbers(wg_field(&fields, "normal"), hit->normal, 3);
    hit->surface = text(&fields, "surface", arena);
    hit->target = text(&fields, "target", arena);
    hit->kind = text_or_null(&fields, "kind", arena);
    return if_whole(value, hit);
}
