#include "tests/unit/support/wire.h"

#include <inttypes.h>

static uint64_t dice;

void dice_seed(uint64_t seed)
{
    dice = wg_mix(seed);
}

void dice_start(void)
{
    const char *text = getenv("WORLDGEN_TEST_SEED");
    uint64_t seed = text ? strtoull(text, NULL, 10) : 1;
    print_message("WORLDGEN_TEST_SEED=%" PRIu64 "\n", seed);
    dice_seed(seed);
}

uint64_t dice_bits(void)
{
    return wg_hash_number(0, dice++);
}

uint32_t dice_below(uint32_t count)
{
    return wg_hash_below(dice_bits(), count);
}

double dice_between(double least, double most)
{
    return least + (most - least) * wg_hash_unit(dice_bits());
}

size_t unpack_first(const void *bytes, size_t size, msgpack_object *object)
{
    static msgpack_zone *zone;
    if (!zone)
        zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    msgpack_zone_clear(zone);
    size_t used = 0;
    assert_true(msgpack_unpack(bytes, size, &used, zone, object) > MSGPACK_UNPACK_CONTINUE);
    return used;
}

static void replace(wg_buffer *text, uint8_t from, uint8_t to)
{
    for (size_t i = 0; i < text->size; i++)
        if (text->data[i] == from)
            text->data[i] = to;
}

wg_value value_of_json(const char *json, wg_error *error)
{
    static wg_buffer bytes;
    static msgpack_object object;
    wg_buffer_clear(&bytes);
    wg_buffer_print(&bytes, "%s", json);
    replace(&bytes, '\'', '"');
    json_t *parsed = json_loads(wg_buffer_text(&bytes), JSON_DECODE_ANY, NULL);
    assert_non_null(parsed);
    wg_buffer_clear(&bytes);
    wg_pack_json(&bytes, parsed);
    json_decref(parsed);
    unpack_first(bytes.data, bytes.size, &object);
    error->status = WG_OK;
    return wg_value_of(&object, "it", error);
}

const char *json_of_bytes(const void *bytes, size_t size)
{
    static wg_buffer text;
    wg_error error = {0};
    msgpack_object object;
    assert_int_equal(unpack_first(bytes, size, &object), size);
    json_t *json = wg_json_from_value(wg_value_of(&object, "it", &error));
    assert_string_equal(error.message, "");
    wg_buffer_clear(&text);
    wg_json_print(&text, json, JSON_COMPACT | JSON_SORT_KEYS);
    json_decref(json);
    replace(&text, '"', '\'');
    return wg_buffer_text(&text);
}

wg_value member(wg_value map, const char *key)
{
    wg_fields fields = wg_read_map(map);
    return wg_field(&fields, key);
}
