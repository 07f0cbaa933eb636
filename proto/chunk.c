#include "proto/chunk.h"

#include "proto/encoding/pack.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

int wg_batch_type_compare(const wg_batch_type *a, const wg_batch_type *b)
{
    int order = strcmp(a->source, b->source);
    if (order == 0)
        order = strcmp(a->asset, b->asset);
    return order != 0 ? order : strcmp(wg_kind_names[a->kind], wg_kind_names[b->kind]);
}

static int compare_batches(const void *a, const void *b)
{
    return wg_batch_type_compare(&((const wg_batch *)a)->type, &((const wg_batch *)b)->type);
}

void wg_chunk_sort_batches(wg_chunk *chunk)
{
    if (chunk->batch_count > 1)
        qsort(chunk->batches, chunk->batch_count, sizeof *chunk->batches, compare_batches);
}

static int compare_key(const void *key, const void *row)
{
    uint32_t a = *(const uint32_t *)key;
    uint32_t b = ((const wg_placement *)row)->key;
    return (a > b) - (a < b);
}

const wg_placement *wg_batch_find(const wg_batch *batch, uint32_t key)
{
    return bsearch(&key, batch->rows, batch->count, sizeof *batch->rows, compare_key);
}

const wg_placement *wg_batch_find_slot(const wg_batch *batch, const wg_slot_id *slot)
{
    return strcmp(batch->type.source, slot->source) == 0 ? wg_batch_find(batch, slot->key) : NULL;
}

wg_feature wg_batch_feature(const wg_batch *batch, const wg_placement *row, wg_chunk_coord home,
                            double chunk_size, char id[WG_ID_SIZE])
{
    wg_feature feature = {
        .id = wg_id_format(batch->type.source, home, row->key, id),
        .rule = batch->type.rule,
        .asset = batch->type.asset,
        .kind = batch->type.kind,
        .position = {home.x * chunk_size, 0, home.z * chunk_size},
        .scale = (double)row->scale / WG_SCALE_STEPS,
    };
    for (size_t i = 0; i < 3; i++)
        feature.position[i] += (double)row->position[i] / WG_POSITION_STEPS;
    for (size_t i = 0; i < 4; i++)
        feature.rotation[i] = (double)row->rotation[i] / WG_ROTATION_STEPS;
    return feature;
}

bool wg_chunk_find(const wg_chunk *chunk, double chunk_size, const wg_slot_id *slot, char id[WG_ID_SIZE],
                   wg_feature *feature)
{
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        const wg_placement *row = wg_batch_find_slot(batch, slot);
        if (row) {
            *feature = wg_batch_feature(batch, row, chunk->at, chunk_size, id);
            return true;
        }
    }
    return false;
}

void wg_chunk_each_feature(const wg_chunk *chunk, double chunk_size, wg_feature_visitor *visit, void *context)
{
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        for (size_t i = 0; i < batch->count; i++) {
            char id[WG_ID_SIZE];
            wg_feature feature = wg_batch_feature(batch, &batch->rows[i], chunk->at, chunk_size, id);
            visit(context, &feature, batch);
        }
    }
    for (size_t i = 0; i < chunk->feature_count; i++)
        visit(context, &chunk->features[i], NULL);
}

static bool has_water(const wg_ground *ground)
{
    for (size_t i = 0; ground->water && i < ground->columns * ground->rows; i++)
        if (ground->water[i] != WG_NO_WATER)
            return true;
    return false;
}

size_t wg_terrain_entries(const wg_ground *ground)
{
    return (ground->heights != NULL) + 2U * has_water(ground);
}

void wg_pack_terrain(wg_buffer *out, const wg_ground *ground)
{
    size_t count = ground->columns * ground->rows;
    if (ground->heights)
        wg_pack_bin(wg_pack_key(out, "heights"), ground->heights, count * sizeof(float));
    if (has_water(ground)) {
        wg_pack_bin(wg_pack_key(out, "water"), ground->water, count * sizeof(float));
        wg_pack_bin(wg_pack_key(out, "flow"), ground->flow, count * 2);
    }
}

void wg_pack_biomes(wg_buffer *out, const wg_ground *ground)
{
    size_t size = ground->columns * ground->rows * WG_BIOMES_PER_SAMPLE;
    wg_pack_bin(wg_pack_key(out, "biome_ids"), ground->biome_ids, size);
    wg_pack_bin(wg_pack_key(out, "biome_weights"), ground->biome_weights, size);
}

/* Starts a column of `width` bytes for each row. Returns where it lies in the buffer, which may yet move. */
static inline size_t start_column(wg_buffer *out, const char *key, size_t count, size_t width)
{
    wg_pack_bin_room(wg_pack_key(out, key), count * width);
    return out->size - count * width;
}

typedef int32_t four_steps __attribute__((vector_size(16)));
typedef float four_floats __attribute__((vector_size(16)));

static void pack_columns(wg_buffer *out, const wg_placement *rows, size_t count)
{
    size_t keys = start_column(out, "keys", count, 4), positions = start_column(out, "positions", count, 12);
    size_t rotations = start_column(out, "rotations", count, 16),
           scales = start_column(out, "scales", count, 4);
    uint8_t *data = out->data;
    for (size_t i = 0, end = out->failed ? 0 : count; i < end; i++) {
        /* The position is converted along with the number after it, to fill a vector. */
        four_steps first, second;
        memcpy(&first, (const char *)&rows[i] + offsetof(wg_placement, position), sizeof first);
        memcpy(&second, rows[i].rotation, sizeof second);
        four_floats position = __builtin_convertvector(first, four_floats) / (float)WG_POSITION_STEPS;
        four_floats rotation = __builtin_convertvector(second, four_floats) / (float)WG_ROTATION_STEPS;
        float scale = (float)rows[i].scale / WG_SCALE_STEPS;
        memcpy(data + keys + i * 4, &rows[i].key, 4);
        memcpy(data + positions + i * 12, &position, 12);
        memcpy(data + rotations + i * 16, &rotation, 16);
        memcpy(data + scales + i * 4, &scale, 4);
    }
}

void wg_pack_batch(wg_buffer *out, const wg_batch *batch, wg_chunk_coord home, size_t more_entries)
{
    char prefix[WG_ID_SIZE];
    wg_pack_map(out, 8 + more_entries);
    wg_pack_text(wg_pack_key(out, "rule"), batch->type.rule);
    wg_pack_text(wg_pack_key(out, "asset"), batch->type.asset);
    wg_pack_text(wg_pack_key(out, "kind"), wg_kind_names[batch->type.kind]);
    wg_pack_text(wg_pack_key(out, "prefix"), wg_id_prefix(batch->type.source, home, prefix));
    pack_columns(out, batch->rows, batch->count);
}

/* A set of visibilities has a bit for each. */
enum { NEAR = 1 << WG_VISIBLE_NEAR, EDITORS = 1 << WG_VISIBLE_EDITORS };

/* The parts that have both batches and features, and what each leaves out. */
static const struct {
    unsigned part, without;
} selections[] = {{WG_LAYER_FEATURES, 0},
                  {WG_PART_DISTANT, NEAR},
                  {WG_PART_CENSORED, EDITORS},
                  {WG_PART_DISTANT_CENSORED, NEAR | EDITORS}};

/* An edit reaches all who hold the chunk, so a feature that
 * has had one is never near. */
static unsigned visibility_at(const wg_chunk *chunk, size_t index)
{
    unsigned own = 1U << wg_chunk_visibility(chunk, index);
    return own == NEAR && index >= chunk->batch_count ? 1U << WG_VISIBLE_NORMAL : own;
}

static size_t count_shown(const wg_chunk *chunk, size_t first, size_t count, unsigned without)
{
    size_t shown = 0;
    for (size_t i = first; i < first + count; i++)
        shown += !(visibility_at(chunk, i) & without);
    return shown;
}

static void pack_batches(wg_buffer *out, const wg_chunk *chunk, unsigned without)
{
    wg_pack_array(wg_pack_key(out, "batches"), count_shown(chunk, 0, chunk->batch_count, without));
    for (size_t i = 0; i < chunk->batch_count; i++)
        if (!(visibility_at(chunk, i) & without))
            wg_pack_batch(out, &chunk->batches[i], chunk->at, 0);
}

static void pack_features(wg_buffer *out, const wg_chunk *chunk, unsigned without)
{
    wg_pack_array(wg_pack_key(out, "features"),
                  count_shown(chunk, chunk->batch_count, chunk->feature_count, without));
    for (size_t i = 0; i < chunk->feature_count; i++)
        if (!(visibility_at(chunk, chunk->batch_count + i) & without))
            wg_pack_feature(out, &chunk->features[i], WG_FOR_VIEWERS);
}

static void set_part(wg_encoded_chunk *header, unsigned bit, wg_encoded_part part)
{
    header->parts |= bit;
    header->part[__builtin_ctz(bit)] = part;
}

/* All that has been written since the part before. */
static wg_encoded_part end_part(wg_encoded_chunk *header, const wg_buffer *out, size_t entries)
{
    wg_encoded_part part = {header->size, out->size - header->size, entries};
    header->size = out->size;
    return part;
}

static void encode_selections(wg_encoded_chunk *header, wg_buffer *out, const wg_chunk *chunk, unsigned parts)
{
    unsigned present = 0;
    for (size_t i = 0; chunk->visibilities && i < chunk->batch_count + chunk->feature_count; i++)
        present |= visibility_at(chunk, i);
    for (size_t i = 0; i < WG_COUNT(selections); i++) {
        if (!(parts & ~header->parts & selections[i].part))
            continue;
        pack_batches(out, chunk, selections[i].without);
        pack_features(out, chunk, selections[i].without);
        wg_encoded_part part = end_part(header, out, 2);
        for (size_t same = 0; same < WG_COUNT(selections); same++)
            if ((selections[same].without & present) == (selections[i].without & present))
                set_part(header, selections[same].part, part);
    }
}

wg_encoded_chunk *wg_chunk_encode(const wg_chunk *chunk, unsigned parts, wg_buffer *scratch)
{
    wg_encoded_chunk header = {.at = chunk->at, .rev = chunk->rev};
    wg_buffer_clear(scratch);
    if (parts & WG_LAYER_TERRAIN) {
        wg_pack_terrain(scratch, &chunk->ground);
        set_part(&header, WG_LAYER_TERRAIN, end_part(&header, scratch, wg_terrain_entries(&chunk->ground)));
    }
    if (parts & WG_LAYER_BIOMES) {
        wg_pack_biomes(scratch, &chunk->ground);
        set_part(&header, WG_LAYER_BIOMES, end_part(&header, scratch, 2));
    }
    if (parts & WG_LAYER_APRON) {
        if (chunk->apron)
            wg_pack_bin(wg_pack_key(scratch, "apron"), chunk->apron,
                        WG_APRON_SIDES * chunk->ground.columns * sizeof(float));
        set_part(&header, WG_LAYER_APRON, end_part(&header, scratch, chunk->apron != NULL));
    }
    if (parts & WG_PART_NEAR) {
        pack_batches(scratch, chunk, ~(unsigned)NEAR);
        set_part(&header, WG_PART_NEAR, end_part(&header, scratch, 1));
    }
    encode_selections(&header, scratch, chunk, parts);
    return wg_encoded_chunk_make(&header, scratch);
}

wg_encoded_chunk *wg_encoded_chunk_make(const wg_encoded_chunk *header, const wg_buffer *bytes)
{
    wg_encoded_chunk *made = bytes->failed ? NULL : malloc(sizeof *header + bytes->size);
    if (!made)
        return NULL;
    *made = *header;
    made->size = bytes->size;
    if (bytes->size)
        memcpy(made->bytes, bytes->data, bytes->size);
    return made;
}

size_t wg_encoded_chunk_size(const wg_encoded_chunk *chunk)
{
    return sizeof *chunk + chunk->size;
}

unsigned wg_encoded_chunk_filled(const wg_encoded_chunk *chunk, unsigned parts)
{
    assert((parts & ~(chunk->parts | WG_NEAR_FOLLOWS)) == 0);
    unsigned filled = 0;
    for (size_t i = 0; i < WG_PART_COUNT; i++)
        filled |= (unsigned)(chunk->part[i].entries > 0) << i;
    return parts & filled;
}

void wg_pack_chunk_head(wg_buffer *out, const wg_encoded_chunk *chunk, unsigned parts, size_t more)
{
    assert(__builtin_popcount(wg_encoded_chunk_filled(chunk, parts) & WG_PARTS_WITH_FEATURES) <= 1);
    bool near_follows = parts & WG_NEAR_FOLLOWS;
    wg_pack_map(out, 3 + near_follows + more);
    wg_pack_int(wg_pack_key(out, "cx"), chunk->at.x);
    wg_pack_int(wg_pack_key(out, "cz"), chunk->at.z);
    wg_pack_int(wg_pack_key(out, "rev"), chunk->rev);
    if (near_follows)
        wg_pack_bool(wg_pack_key(out, "near_follows"), true);
}

void wg_pack_chunk_start(wg_buffer *out, const wg_encoded_chunk *chunk, unsigned parts)
{
    size_t entries = 0;
    for (size_t i = 0; i < WG_PART_COUNT; i++)
        entries += (parts >> i & 1) * chunk->part[i].entries;
    wg_pack_chunk_head(out, chunk, parts, entries);
}

void wg_pack_chunk_layers(wg_buffer *out, const wg_encoded_chunk *chunk, unsigned parts)
{
    for (size_t i = 0; i < WG_PART_COUNT; i++)
        if (parts >> i & 1)
            wg_buffer_append(out, chunk->bytes + chunk->part[i].start, chunk->part[i].size);
}

void wg_pack_chunk(wg_buffer *out, const wg_encoded_chunk *chunk, unsigned parts)
{
    wg_pack_chunk_start(out, chunk, parts);
    wg_pack_chunk_layers(out, chunk, parts);
}
