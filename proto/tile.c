#include "proto/tile.h"

#include "proto/encoding/pack.h"

#include <assert.h>
#include <string.h>

static void pack_features(wg_buffer *out, const wg_tile *tile)
{
    wg_pack_array(wg_pack_key(out, "batches"), tile->batch_count);
    for (const wg_tile_batch *one = tile->batches; one < tile->batches + tile->batch_count; one++) {
        wg_pack_batch(out, &one->batch, one->home, 2);
        wg_pack_int(wg_pack_key(out, "cx"), one->home.x);
        wg_pack_int(wg_pack_key(out, "cz"), one->home.z);
    }
    wg_pack_array(wg_pack_key(out, "features"), tile->feature_count);
    for (size_t i = 0; i < tile->feature_count; i++)
        wg_pack_feature(out, &tile->features[i], WG_FOR_VIEWERS);
}

/* Returns how many entries of a map it has written. */
static size_t pack_layer(wg_buffer *out, const wg_tile *tile, unsigned layer)
{
    if (layer == WG_LAYER_TERRAIN) {
        wg_pack_terrain(out, &tile->ground);
        return wg_terrain_entries(&tile->ground);
    }
    if (layer == WG_LAYER_BIOMES)
        wg_pack_biomes(out, &tile->ground);
    else
        pack_features(out, tile);
    return 2;
}

wg_encoded_tile *wg_tile_encode(const wg_tile *tile, wg_compressor **compressor, wg_buffer *scratch,
                                wg_error *error)
{
    wg_encoded_tile header = {
        .at = tile->at, .rev = tile->rev, .layers = tile->layers, .compressed = compressor != NULL};
    wg_buffer_clear(scratch);
    for (size_t i = 0; i < WG_TILE_LAYER_COUNT; i++) {
        size_t start = scratch->size;
        if (tile->layers >> i & 1)
            header.entries[i] = pack_layer(scratch, tile, 1U << i);
        if (scratch->size > start)
            header.digests[i] = wg_hash_bytes(0, scratch->data + start, scratch->size - start);
        if (scratch->size > start && compressor)
            wg_compress_tail(compressor, scratch, start, header.entries[i], error);
        header.ends[i] = scratch->size;
    }
    wg_encoded_tile *encoded =
        scratch->failed || error->status != WG_OK ? NULL : malloc(sizeof header + scratch->size);
    if (!encoded) {
        wg_fail_memory(error);
        return NULL;
    }
    *encoded = header;
    if (scratch->size > 0)
        memcpy(encoded->bytes, scratch->data, scratch->size);
    return encoded;
}

size_t wg_encoded_tile_size(const wg_encoded_tile *tile)
{
    return sizeof *tile + tile->ends[WG_TILE_LAYER_COUNT - 1];
}

uint64_t wg_encoded_tile_digest(const wg_encoded_tile *tile, unsigned layers)
{
    uint64_t digest = wg_hash_number(0, layers);
    for (size_t i = 0; i < WG_TILE_LAYER_COUNT; i++)
        digest = wg_hash_number(digest, layers >> i & 1 ? tile->digests[i] : 0);
    return digest;
}

const uint8_t *wg_encoded_tile_layer(const wg_encoded_tile *tile, size_t index, size_t *size)
{
    size_t start = index > 0 ? tile->ends[index - 1] : 0;
    *size = tile->ends[index] - start;
    return tile->bytes + start;
}

void wg_pack_tile_start(wg_buffer *out, const wg_encoded_tile *tile, unsigned layers)
{
    assert((layers & ~tile->layers) == 0);
    size_t frames = 0, entries = 0;
    for (size_t i = 0; i < WG_TILE_LAYER_COUNT; i++) {
        if (layers >> i & 1 && tile->entries[i] > 0) {
            frames++;
            entries += tile->entries[i];
        }
    }
    bool with_features = layers & WG_LAYER_FEATURES;
    wg_pack_notification(out, "tile");
    wg_pack_map(out, (with_features ? 4 : 6) + (tile->compressed ? 1 : entries));
    wg_pack_int(wg_pack_key(out, "level"), tile->at.level);
    wg_pack_int(wg_pack_key(out, "tx"), tile->at.x);
    wg_pack_int(wg_pack_key(out, "tz"), tile->at.z);
    wg_pack_int(wg_pack_key(out, "rev"), 2 * tile->rev + with_features);
    if (!with_features)
        pack_features(out, &(wg_tile){0});
    if (tile->compressed)
        wg_pack_array(wg_pack_key(out, "compressed"), frames);
}

wg_tile_claim wg_tile_claim_of(wg_tile_coord at, int64_t sent_rev)
{
    return (wg_tile_claim){at, sent_rev < 0 ? -1 : sent_rev / 2, sent_rev % 2 == 1};
}
