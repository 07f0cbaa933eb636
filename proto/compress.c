#include "proto/compress.h"

#include "proto/encoding/frame.h"
#include "proto/encoding/pack.h"
#include "proto/encoding/planes.h"

#include <assert.h>
#include <stdlib.h>
#include <zstd.h>

/* After the filter a chunk is runs and noise, so coding its bytes by their frequencies, which begins at level
 * 1, takes two thirds longer and saves 5%. A tile takes so long to make that this is worth it. */
enum { CHUNK_LEVEL = -3, TILE_LEVEL = 1 };

struct wg_compressor {
    ZSTD_CCtx *zstd;
    msgpack_zone *zone;
    wg_buffer layer, scratch, frames;
};

void wg_compressor_free(wg_compressor *compressor)
{
    if (!compressor)
        return;
    ZSTD_freeCCtx(compressor->zstd);
    msgpack_zone_free(compressor->zone);
    wg_buffer_free(&compressor->layer);
    wg_buffer_free(&compressor->scratch);
    wg_buffer_free(&compressor->frames);
    free(compressor);
}

static wg_compressor *make_compressor(void)
{
    wg_compressor *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (wg_compressor){.zstd = ZSTD_createCCtx(), .zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE)};
    if (self->zstd && self->zone)
        return self;
    wg_compressor_free(self);
    return NULL;
}

/* Appends a bin to `frames`, for so many entries of a map. */
static void compress_layer(wg_compressor *self, size_t entries, const uint8_t *bytes, size_t size, int level,
                           wg_error *error)
{
    wg_buffer *layer = &self->layer;
    msgpack_object map;
    wg_buffer_clear(layer);
    wg_pack_map(layer, entries);
    wg_buffer_append(layer, bytes, size);
    if (layer->failed)
        wg_fail_memory(error);
    else if (wg_frame_unpack(layer->data, layer->size, self->zone, &map, error) == WG_OK)
        wg_planes_split(&map, &self->scratch, error);
    msgpack_zone_clear(self->zone);
    if (error->status != WG_OK)
        return;
    wg_buffer_clear(&self->scratch);
    size_t room = ZSTD_compressBound(layer->size);
    uint8_t *frame = wg_buffer_reserve(&self->scratch, room);
    size_t frame_size =
        frame ? ZSTD_compressCCtx(self->zstd, frame, room, layer->data, layer->size, level) : 0;
    if (!frame || ZSTD_isError(frame_size))
        wg_fail_memory(error);
    else
        wg_pack_bin(&self->frames, frame, frame_size);
}

void wg_compress_tail(wg_compressor **compressor, wg_buffer *buffer, size_t start, size_t entries,
                      wg_error *error)
{
    wg_compressor *self = *compressor ? *compressor : (*compressor = make_compressor());
    if (!self || buffer->failed) {
        wg_fail_memory(error);
        return;
    }
    wg_buffer_clear(&self->frames);
    compress_layer(self, entries, buffer->data + start, buffer->size - start, TILE_LEVEL, error);
    buffer->size = start;
    wg_buffer_join(buffer, &self->frames);
}

wg_encoded_chunk *wg_chunk_compress(wg_compressor **compressor, const wg_encoded_chunk *plain, unsigned parts,
                                    wg_error *error)
{
    wg_compressor *self = *compressor ? *compressor : (*compressor = make_compressor());
    if (!self) {
        wg_fail_memory(error);
        return NULL;
    }
    assert((parts & ~plain->parts) == 0);
    wg_encoded_chunk header = {.at = plain->at, .rev = plain->rev};
    wg_buffer_clear(&self->frames);
    for (size_t i = 0; i < WG_PART_COUNT; i++) {
        const wg_encoded_part *part = &plain->part[i];
        if (!((parts & ~header.parts) >> i & 1))
            continue;
        size_t start = self->frames.size;
        if (part->entries > 0)
            compress_layer(self, part->entries, plain->bytes + part->start, part->size, CHUNK_LEVEL, error);
        for (size_t same = 0; same < WG_PART_COUNT; same++) {
            const wg_encoded_part *other = &plain->part[same];
            if (!(plain->parts >> same & 1) || other->start != part->start || other->size != part->size)
                continue;
            header.parts |= 1U << same;
            header.part[same] = (wg_encoded_part){start, self->frames.size - start, part->entries};
        }
    }
    wg_encoded_chunk *made = error->status == WG_OK ? wg_encoded_chunk_make(&header, &self->frames) : NULL;
    if (!made)
        wg_fail_memory(error);
    return made;
}

void wg_pack_compressed_chunk_start(wg_buffer *out, const wg_encoded_chunk *chunk, unsigned parts)
{
    wg_pack_chunk_head(out, chunk, parts, 1);
    wg_pack_array(wg_pack_key(out, "compressed"),
                  (size_t)__builtin_popcount(wg_encoded_chunk_filled(chunk, parts)));
}
