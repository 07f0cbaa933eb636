/* The frame scanner: it says the same however the bytes arrive, and msgpack-c agrees with it. */
#include "proto/encoding/frame.h"
#include "proto/encoding/json.h"
#include "tests/fuzz/fuzz.h"

/* What is let into a feature's state must come out of storage as it went in. */
static void check_json(const msgpack_object *object, msgpack_zone *zone)
{
    wg_error error = {0};
    wg_arena arena = {0};
    wg_buffer packed = {0};
    const char *text = wg_json_finish(wg_json_from_value(wg_value_of(object, "it", &error)), &arena);
    if (text && object->type == MSGPACK_OBJECT_MAP) {
        msgpack_object again;
        wg_pack_json_text(&packed, text);
        fuzz_require(wg_frame_unpack(packed.data, packed.size, zone, &again, &error) == WG_OK);
        const char *same = wg_json_finish(wg_json_from_value(wg_value_of(&again, "it", &error)), &arena);
        fuzz_require(same && strcmp(same, text) == 0);
    }
    wg_buffer_free(&packed);
    wg_arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const wg_frame_limits limits = {1024, WG_FRAME_MAX_DEPTH};
    wg_error at_once = {0}, bit_by_bit = {0};
    size_t frame_size = 0, slow_size = 0;
    wg_frame_scan(&(wg_frame_scanner){0}, data, size, limits, &frame_size, &at_once);
    wg_frame_scanner scanner = {0};
    for (size_t arrived = 0; arrived <= size && slow_size == 0 && bit_by_bit.status == WG_OK; arrived++)
        wg_frame_scan(&scanner, data, arrived, limits, &slow_size, &bit_by_bit);
    fuzz_require(at_once.status == bit_by_bit.status && frame_size == slow_size);
    if (frame_size == 0)
        return 0;

    fuzz_require(frame_size <= limits.bytes && frame_size <= size);
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    msgpack_object object;
    size_t used = 0;
    fuzz_require(msgpack_unpack((const char *)data, size, &used, zone, &object) > MSGPACK_UNPACK_CONTINUE);
    fuzz_require(used == frame_size);
    check_json(&object, zone);
    msgpack_zone_free(zone);
    return 0;
}
