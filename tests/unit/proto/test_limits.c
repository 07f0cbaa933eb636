#include "proto/limits.h"
#include "tests/unit/support/wire.h"

static void an_assignment_changes_one_limit(void **state)
{
    (void)state;
    wg_limits limits = wg_limits_default();
    assert_int_equal(wg_limits_set(&limits, "viewers=65535", &(wg_error){0}), WG_OK);
    wg_buffer out = {0};
    wg_pack_limits(&out, &limits);
    assert_contains(json_of_bytes(out.data, out.size), "'viewers':65535");
    assert_contains(json_of_bytes(out.data, out.size), "'editor_viewers':1024");
    wg_buffer_free(&out);
}

static void a_bad_assignment_is_explained(void **state)
{
    (void)state;
    const char *cases[][2] = {{"radius", "NAME=VALUE"},
                              {"radius=0", "from 1 to 65536"},
                              {"radius=65537", "from 1 to 65536"},
                              {"radius=1.5", "whole number"},
                              {"radius=", "whole number"},
                              {"raduis=5", "did you mean \"radius\""},
                              {"=5", "lists them"}};
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        wg_limits limits = wg_limits_default();
        wg_error error = {0};
        assert_int_equal(wg_limits_set(&limits, cases[i][0], &error), WG_INVALID);
        assert_contains(error.message, cases[i][1]);
        assert_int_equal(limits.radius, 1024);
    }
}

static void a_limit_includes_its_own_value(void **state)
{
    (void)state;
    wg_error error = {0};
    assert_int_equal(wg_check_limit("radius", 1024, 1024, &error), WG_OK);
    assert_int_equal(wg_check_limit("radius", 1024.5, 1024, &error), WG_LIMIT);
    assert_string_equal(error.message, "radius 1024.5 is over the limit of 1024");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_assignment_changes_one_limit),
        cmocka_unit_test(a_bad_assignment_is_explained),
        cmocka_unit_test(a_limit_includes_its_own_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
