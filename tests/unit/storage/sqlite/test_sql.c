#include "storage/sqlite/sql.h"

#include "tests/unit/support/scene.h"

#include <string.h>

static int deny_rollback(void *context, int action, const char *verb, const char *a, const char *b,
                         const char *c)
{
    (void)context, (void)a, (void)b, (void)c;
    return action == SQLITE_TRANSACTION && strcmp(verb, "ROLLBACK") == 0 ? SQLITE_DENY : SQLITE_OK;
}

static int64_t count_rows(wg_sql *sql, wg_error *error)
{
    return wg_query_number(WG_QUERY_PLAIN(sql, error, "SELECT count(*) FROM t"));
}

static void nothing_runs_until_a_failed_rollback_succeeds(void **state)
{
    (void)state;
    wg_sql sql;
    wg_error error = {0};
    wg_sql_connect(&sql, "file::memory:", SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI, &error);
    wg_sql_script(&sql, &error, "CREATE TABLE t (a); INSERT INTO t VALUES (1)");
    wg_sql_begin(&sql, &error);
    assert_int_equal(wg_sql_script(&sql, &error, "INSERT INTO t VALUES (2)"), WG_OK);
    sqlite3_set_authorizer(sql.db, deny_rollback, NULL);
    wg_fail(&error, WG_CONFLICT, "refused");
    assert_int_equal(wg_sql_end(&sql, &error), WG_CONFLICT);

    error = (wg_error){0};
    count_rows(&sql, &error);
    assert_int_equal(error.status, WG_STORAGE);
    assert_int_equal(wg_sql_script(&sql, &(wg_error){0}, "COMMIT"), WG_STORAGE);

    sqlite3_set_authorizer(sql.db, NULL, NULL);
    error = (wg_error){0};
    wg_sql_begin(&sql, &error);
    assert_int_equal(count_rows(&sql, &error), 1);
    assert_int_equal(wg_sql_end(&sql, &error), WG_OK);
    wg_sql_disconnect(&sql);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(nothing_runs_until_a_failed_rollback_succeeds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
