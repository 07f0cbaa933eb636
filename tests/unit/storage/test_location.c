#include "storage/location.h"

#include "tests/unit/support/scene.h"

#include <string.h>

static void a_label_has_no_password_and_no_parameters(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"worlds/a@b:c.db", "worlds/a@b:c.db"},
        {"./a:b@c.db", "./a:b@c.db"},
        {"C:\\saves\\me@home.db", "C:\\saves\\me@home.db"},
        {"c:/saves/me@home.db", "c:/saves/me@home.db"},
        {"me@home:1.db", "me@home:1.db"},
        {"postgres.db", "postgres.db"},
        {"postgresql://", "postgresql://"},
        {"postgresql://me:secret@one:5432,[::1]:5433/name", "postgresql://me@one:5432,[::1]:5433/name"},
        {"postgres://me:sec:ret@one", "postgres://me@one"},
        {"postgresql:///name?host=/run&password=secret", "postgresql:///name"},
    };
    for (size_t i = 0; i < WG_COUNT(cases); i++)
        assert_string_equal(wg_database_label(cases[i][0]).text, cases[i][1]);
}

static void what_is_mistyped_is_neither_a_file_nor_quoted(void **state)
{
    (void)state;
    static const char *const names[] = {
        "postgresql://me:se@secret@one/name",
        "postgresql://me:secret/x@one/name",
        "postgresql://me:secret/name",
        "postgresql://one?password=a@secret",
        "postgresql://one/name&password=secret",
        "postgresql:/me:secret@one",
        "postgresql//me:secret@one",
        "POSTGRESQL://me:secret@one",
        "jdbc:postgresql://me:secret@one",
        " postgresql://me:secret@one",
        "me:secret@one",
        "m:secret@one:5432/name",
        "me:x/secret@one",
        "//me:secret@one/name",
        "host=one password=secret",
    };
    for (size_t i = 0; i < WG_COUNT(names); i++) {
        wg_error error = {0};
        assert_true(wg_database_is_url(names[i]));
        assert_int_equal(wg_database_check_url(names[i], &error), WG_INVALID);
        assert_null(strstr(error.message, "secret"));
        assert_null(strstr(wg_database_label(names[i]).text, "secret"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_label_has_no_password_and_no_parameters),
        cmocka_unit_test(what_is_mistyped_is_neither_a_file_nor_quoted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
