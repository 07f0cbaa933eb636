#include "tests/unit/support/wire.h"

static wg_error error;

static wg_value json(const char *text)
{
    return value_of_json(text, &error);
}

static wg_value raw(const char *bytes, size_t size)
{
    static msgpack_object object;
    unpack_first(bytes, size, &object);
    error.status = WG_OK;
    return wg_value_of(&object, "it", &error);
}

static void assert_refused(const char *message)
{
    assert_int_equal(error.status, WG_INVALID);
    assert_contains(error.message, message);
}

static void input_is_read_as_encoders_send_it(void **state)
{
    (void)state;
    wg_arena arena = {0};
    assert_true(wg_read_int(json("3.0"), 0, 9) == 3 && !error.status);
    assert_true(wg_read_number(json("-3")) == -3 && !error.status);
    assert_true(wg_read_number(raw("\xca\x3f\xc0\0\0", 5)) == 1.5 && !error.status);
    assert_string_equal(wg_read_text(raw("\xc4\x02hi", 4), 2, &arena), "hi");
    assert_true(wg_read_map(json("[]")).count == 0 && !error.status);
    assert_true(wg_read_array(json("{}")) == 0 && !error.status);
    assert_false(wg_given(member(json("{'a': null}"), "a")));
    wg_arena_free(&arena);
}

static void a_refusal_names_the_value_and_what_was_expected(void **state)
{
    (void)state;
    wg_arena arena = {0};
    wg_read_number(raw("\xca\x7f\xc0\0\0", 5));
    assert_refused("it: expected a finite number, got nan");
    wg_read_int(json("1.5"), 0, 9);
    assert_refused("a whole number");
    assert_int_equal(wg_read_int(json("1e300"), 2, 9), 2);
    assert_refused("outside 2 to 9");
    wg_read_bool(member(json("{}"), "flag"));
    assert_refused("flag is missing");
    wg_read_numbers(json("[1, 2]"), (double[3]){0}, 3);
    assert_refused("an array of 3 numbers, got an array of 2");
    wg_read_text(json("'abc'"), 2, &arena);
    assert_refused("3 bytes of text");
    wg_read_text(raw("\xa1\xff", 2), 2, &arena);
    assert_refused("UTF-8");
    wg_read_choice(json("'c'"), (const char *[]){"a", "b", NULL});
    assert_refused("one of a, b, got \"c\"");
}

static void an_integer_beyond_2_to_the_53_is_not_rounded_into_range(void **state)
{
    (void)state;
    assert_true(wg_read_int(json("9007199254740992"), 0, WG_INTEGER_MAX) == 9007199254740992 &&
                !error.status);
    wg_read_int(json("9007199254740993"), 0, WG_INTEGER_MAX);
    assert_refused("2^53");
    wg_read_int(json("-9007199254740993"), -WG_INTEGER_MAX, 0);
    assert_refused("2^53");
}

static void end_after_a(wg_value map)
{
    wg_fields fields = wg_read_map(map);
    wg_field(&fields, "a");
    wg_fields_end(&fields);
}

static void stray_keys_are_refused(void **state)
{
    (void)state;
    end_after_a(json("{'a': 1}"));
    assert_int_equal(error.status, WG_OK);
    end_after_a(json("{'a': 1, 'b': 2}"));
    assert_refused("unknown key \"b\"");
    end_after_a(raw("\x82\xa1\x61\x01\xa1\x61\x02", 7));
    assert_refused("repeated key \"a\"");
    end_after_a(raw("\x81\x01\x01", 3));
    assert_refused("keys must be text");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(input_is_read_as_encoders_send_it),
        cmocka_unit_test(a_refusal_names_the_value_and_what_was_expected),
        cmocka_unit_test(an_integer_beyond_2_to_the_53_is_not_rounded_into_range),
        cmocka_unit_test(stray_keys_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
