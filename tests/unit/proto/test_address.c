#include "proto/address.h"
#include "tests/unit/support/scene.h"

static void host_and_port_are_split(void **state)
{
    (void)state;
    const char *cases[][3] = {{"127.0.0.1:0", "127.0.0.1", "0"},
                              {"[::1]:65535", "::1", "65535"},
                              {"localhost:80", "localhost", "80"}};
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        wg_address address;
        assert_int_equal(wg_address_parse(cases[i][0], &address, &(wg_error){0}), WG_OK);
        assert_string_equal(address.host, cases[i][1]);
        assert_string_equal(address.port, cases[i][2]);
    }
}

static void anything_else_is_refused(void **state)
{
    (void)state;
    const char *cases[] = {"",      "host",    "host:",   ":80",        "::1:80",
                           "[::1]", "host:-1", "host:8o", "host:65536", "host:99999999999999999999"};
    for (size_t i = 0; i < WG_COUNT(cases); i++)
        assert_int_equal(wg_address_parse(cases[i], &(wg_address){0}, &(wg_error){0}), WG_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_and_port_are_split),
        cmocka_unit_test(anything_else_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
