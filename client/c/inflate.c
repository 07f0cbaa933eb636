#include "client/c/inflate.h"

#include "proto/encoding/frame.h"
#include "proto/encoding/planes.h"

#include <zstd.h>

/* So that a few bytes from a broken daemon cannot ask for all of the memory. */
enum { MOST_LAYERS = 16, MOST_LAYER_BYTES = 256 << 20 };

const bool wg_can_inflate = true;

static wg_status inflate_layer(wg_value value, msgpack_zone *zone, wg_buffer *scratch, msgpack_object *layer)
{
    wg_error *error = value.error;
    size_t frame_size;
    const void *frame = wg_read_bin(value, &frame_size);
    if (error->status != WG_OK)
        return error->status;
    unsigned long long stated = ZSTD_getFrameContentSize(frame, frame_size);
    if (stated == 0 || stated > MOST_LAYER_BYTES)
        return wg_fail(error, WG_INVALID, "a compressed layer states no size, or too large a one");
    size_t size = (size_t)stated;
    uint8_t *bytes = msgpack_zone_malloc(zone, size);
    if (!bytes)
        return wg_fail_memory(error);
    size_t result = ZSTD_decompress(bytes, size, frame, frame_size);
    if (result != size)
        return wg_fail(error, WG_INVALID, "a compressed layer is damaged: %s", ZSTD_getErrorName(result));
    if (wg_frame_scan(&(wg_frame_scanner){0}, bytes, size, (wg_frame_limits){size, WG_FRAME_MAX_DEPTH},
                      &result, error) != WG_OK ||
        result != size)
        return wg_fail(error, WG_INVALID, "a compressed layer is not one whole value");
    if (wg_frame_unpack(bytes, size, zone, layer, error) != WG_OK)
        return error->status;
    return wg_planes_join(layer, scratch, error);
}

static const msgpack_object *merge_maps(const msgpack_object *maps, size_t count, msgpack_zone *zone)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += maps[i].via.map.size;
    msgpack_object *merged = msgpack_zone_malloc(zone, sizeof *merged);
    msgpack_object_kv *entries = msgpack_zone_malloc(zone, total * sizeof *entries);
    if (!merged || !entries)
        return NULL;
    *merged = (msgpack_object){.type = MSGPACK_OBJECT_MAP, .via.map = {(uint32_t)total, entries}};
    for (size_t i = 0; i < count; i++)
        for (uint32_t at = 0; at < maps[i].via.map.size; at++)
            *entries++ = maps[i].via.map.ptr[at];
    return merged;
}

wg_value wg_inflate_chunk(wg_value chunk, msgpack_zone *zone)
{
    wg_fields fields = wg_read_map(chunk);
    wg_value frames = wg_field(&fields, "compressed");
    size_t count = wg_read_array(frames);
    if (count > MOST_LAYERS)
        wg_read_refuse(frames, "a few layers");
    msgpack_object maps[1 + MOST_LAYERS] = {*chunk.object};
    wg_buffer scratch = {0};
    for (size_t i = 0; i < count && chunk.error->status == WG_OK; i++)
        inflate_layer(wg_item(frames, i), zone, &scratch, &maps[1 + i]);
    wg_buffer_free(&scratch);
    const msgpack_object *merged = chunk.error->status == WG_OK ? merge_maps(maps, 1 + count, zone) : NULL;
    if (merged)
        chunk.object = merged;
    else
        wg_fail_memory(chunk.error);
    return chunk;
}
