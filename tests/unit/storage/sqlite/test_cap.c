#include "storage/sqlite/cap.h"

#include "tests/unit/support/scene.h"

static wg_status add_row(wg_sql *sql)
{
    return wg_sql_script(sql, &(wg_error){0}, "INSERT INTO t VALUES (zeroblob(8000))");
}

static void a_full_database_grows_only_while_its_cap_is_lifted(void **state)
{
    (void)state;
    wg_sql sql;
    wg_cap cap = {.bytes = 1 << 20};
    wg_error error = {0};
    wg_sql_connect(&sql, "file::memory:", SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI, &error);
    wg_sql_script(&sql, &error, "CREATE TABLE t (a)");
    assert_int_equal(wg_cap_enforce(&cap, &sql, &error), WG_OK);
    int rows = 0;
    while (rows < 1000 && add_row(&sql) == WG_OK)
        rows++;
    assert_in_range(rows, 100, 131);

    wg_sql_begin(&sql, &error);
    wg_cap_lift(&cap, &sql, &error);
    assert_int_equal(add_row(&sql), WG_OK);
    assert_int_equal(wg_sql_end(&sql, &error), WG_OK);

    assert_int_equal(wg_cap_enforce(&cap, &sql, &error), WG_OK);
    assert_int_equal(add_row(&sql), WG_STORAGE);
    wg_sql_disconnect(&sql);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_full_database_grows_only_while_its_cap_is_lifted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
