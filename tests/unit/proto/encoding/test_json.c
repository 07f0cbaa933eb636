#include "tests/unit/support/wire.h"

static void json_survives_a_trip_through_msgpack(void **state)
{
    (void)state;
    const char *text = "{\"a\":[1,-9007199254740992,0.1,2.0,true,false,null],\"b\":{\"\":\"é\\n\"},\"c\":[]}";
    wg_error error = {0};
    wg_arena arena = {0};
    assert_string_equal(wg_json_finish(wg_json_from_value(value_of_json(text, &error)), &arena), text);
    wg_arena_free(&arena);
}

static void what_json_cannot_hold_is_refused(void **state)
{
    (void)state;
    const struct {
        const char *bytes;
        size_t size;
    } cases[] = {{"\x91\xca\x7f\x80\0\0", 6},   {"\xd4\x01\x01", 3},
                 {"\x81\x01\x01", 3},           {"\x81\xc0\x01", 3},
                 {"\x82\xa1k\x01\xa1k\x02", 7}, {"\xa1\0", 2},
                 {"\xc4\x01\xff", 3},           {"\xcf\0\x20\0\0\0\0\0\x01", 9},
                 {"\xd3\x80\0\0\0\0\0\0\0", 9}};
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        wg_error error = {0};
        msgpack_object object;
        unpack_first(cases[i].bytes, cases[i].size, &object);
        assert_null(wg_json_from_value(wg_value_of(&object, "state", &error)));
        assert_int_equal(error.status, WG_INVALID);
    }
}

static void a_number_reads_back_whatever_digits_its_neighbour_needs(void **state)
{
    (void)state;
    wg_arena arena = {0};
    for (int exponent = -1000; exponent <= 1000; exponent++) {
        double power = ldexp(1, exponent);
        const char *text = wg_json_finish(json_pack("[ff]", power, 0.7999999999999999), &arena);
        assert_true(strtod(text + 1, NULL) == power);
    }
    wg_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_survives_a_trip_through_msgpack),
        cmocka_unit_test(what_json_cannot_hold_is_refused),
        cmocka_unit_test(a_number_reads_back_whatever_digits_its_neighbour_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
