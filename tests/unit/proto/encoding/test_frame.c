#include "tests/unit/support/wire.h"

static wg_status scan(const void *bytes, size_t size, wg_frame_limits limits, size_t *frame_size)
{
    return wg_frame_scan(&(wg_frame_scanner){0}, bytes, size, limits, frame_size, &(wg_error){0});
}

/* msgpack-c says where the value ends. */
static void check_byte_by_byte(const uint8_t *bytes, size_t size)
{
    size_t expected = unpack_first(bytes, size, &(msgpack_object){0});
    wg_frame_scanner scanner = {0};
    for (int round = 0; round < 2; round++) {
        for (size_t arrived = 0; arrived <= expected; arrived++) {
            size_t found;
            assert_int_equal(wg_frame_scan(&scanner, bytes, arrived, (wg_frame_limits){expected, 4}, &found,
                                           &(wg_error){0}),
                             WG_OK);
            assert_int_equal(found, arrived == expected ? expected : 0);
        }
    }
    size_t found;
    assert_true(scan(bytes, size, (wg_frame_limits){size, 4}, &found) == WG_OK && found == expected);
    assert_int_equal(scan(bytes, size, (wg_frame_limits){expected - 1, 4}, &found), WG_LIMIT);
}

static void every_type_ends_where_the_unpacker_says(void **state)
{
    (void)state;
    static uint8_t bytes[8192];
    for (unsigned tag = 0; tag < 256; tag++) {
        /* The 3 is the last byte of a length of four bytes, or falls in a payload. */
        for (size_t three = 0; tag != 0xc1 && three < 3; three++) {
            bool long_length = tag == 0xc6 || tag == 0xc9 || tag == 0xdb || tag == 0xdd || tag == 0xdf;
            memset(bytes, 0, 8);
            bytes[0] = 0x92;
            bytes[1] = (uint8_t)tag;
            bytes[1 + (long_length ? 4 : 1U << three)] = 3;
            check_byte_by_byte(bytes + 1, sizeof bytes - 1);
            check_byte_by_byte(bytes, sizeof bytes);
        }
    }
    assert_int_equal(scan("\x91\xc1", 2, (wg_frame_limits){100, 4}, &(size_t){0}), WG_INVALID);
}

static void a_huge_claim_is_refused_from_its_header(void **state)
{
    (void)state;
    const uint8_t tags[] = {0xc6, 0xc9, 0xdb, 0xdd, 0xdf};
    for (size_t i = 0; i < WG_COUNT(tags); i++) {
        const uint8_t bytes[] = {tags[i], 0xff, 0xff, 0xff, 0xff};
        assert_int_equal(scan(bytes, 5, (wg_frame_limits){1 << 30, 4}, &(size_t){0}), WG_LIMIT);
    }
}

static void nesting_passes_up_to_the_limit_and_then_unpacks(void **state)
{
    (void)state;
    const size_t limits[] = {1, 16, 32, 1000};
    msgpack_zone *zone = msgpack_zone_new(1024);
    for (size_t i = 0; i < WG_COUNT(limits); i++) {
        for (size_t depth = 1; depth < 40; depth++) {
            uint8_t bytes[41];
            memset(bytes, 0x91, depth);
            bytes[depth] = 0;
            bool fits = depth <= limits[i] && depth <= 32;
            assert_int_equal(scan(bytes, depth + 1, (wg_frame_limits){100, limits[i]}, &(size_t){0}),
                             fits ? WG_OK : WG_LIMIT);
            if (fits)
                assert_int_equal(
                    wg_frame_unpack(bytes, depth + 1, zone, &(msgpack_object){0}, &(wg_error){0}), WG_OK);
        }
    }
    msgpack_zone_free(zone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_ends_where_the_unpacker_says),
        cmocka_unit_test(a_huge_claim_is_refused_from_its_header),
        cmocka_unit_test(nesting_passes_up_to_the_limit_and_then_unpacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
