/* A layer of a compressed chunk. The input is what lies inside the frame, so that the fuzzer need not get it
 * past Zstandard; fuzz_client meets damaged frames. And whatever the filter splits, it must join again. */
#include "client/c/decode.h"
#include "proto/encoding/frame.h"
#include "proto/encoding/planes.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_IN_BLOCK = 128 << 10 };

/* One raw block, in a frame of one segment that states its size in four bytes. */
static void put_frame(wg_buffer *frame, const uint8_t *data, size_t size)
{
    const uint32_t stated = (uint32_t)size, block = stated << 3 | 1;
    wg_buffer_append(frame, "\x28\xb5\x2f\xfd\xa0", 5);
    wg_buffer_append(frame, &stated, 4);
    wg_buffer_append(frame, &block, 3);
    wg_buffer_append(frame, data, size);
}

static void decode(const uint8_t *data, size_t size, bool is_whole)
{
    wg_buffer frame = {0};
    put_frame(&frame, data, size);
    msgpack_object layer = {MSGPACK_OBJECT_BIN, .via.bin = {(uint32_t)frame.size, (char *)frame.data}};
    msgpack_object_kv entry = {{MSGPACK_OBJECT_STR, .via.str = {10, "compressed"}},
                               {MSGPACK_OBJECT_ARRAY, .via.array = {1, &layer}}};
    msgpack_object chunk = {MSGPACK_OBJECT_MAP, .via.map = {1, &entry}};
    wg_error error = {0};
    wg_arena arena = {0};
    const wg_client_world world = {.chunk_size = 8, .sample_size = 4};
    bool decoded = wg_decode_chunk(wg_value_of(&chunk, "a chunk", &error), &world, &arena);
    fuzz_require(decoded == (error.status == WG_OK) && (is_whole || !decoded));
    /* A frame that Zstandard refused would leave all that lies behind it untried. */
    fuzz_require(strstr(error.message, "a compressed layer is damaged") != error.message);
    wg_arena_free(&arena);
    wg_buffer_free(&frame);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || size > MOST_IN_BLOCK)
        return 0;
    wg_error error = {0};
    size_t whole = 0;
    wg_frame_scan(&(wg_frame_scanner){0}, data, size, (wg_frame_limits){size, WG_FRAME_MAX_DEPTH}, &whole,
                  &error);
    decode(data, size, whole == size);

    wg_buffer copy = {0}, scratch = {0};
    wg_buffer_append(&copy, data, size);
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    msgpack_object layer;
    if (whole == size && wg_frame_unpack(copy.data, size, zone, &layer, &error) == WG_OK &&
        wg_planes_split(&layer, &scratch, &error) == WG_OK)
        fuzz_require(wg_planes_join(&layer, &scratch, &error) == WG_OK && memcmp(copy.data, data, size) == 0);
    msgpack_zone_free(zone);
    wg_buffer_free(&scratch);
    wg_buffer_free(&copy);
    return 0;
}
