#include "storage/sqlite/log_writes.h"

#include "storage/sqlite/sql.h"
#include "tests/unit/support/daemon.h"
#include "tests/unit/support/scene.h"

#include <stdio.h>

static wg_sql writer, reader;
static char folder[FOLDER_SIZE], path[FOLDER_SIZE + 8];

/* The log's own methods, but that its writes are counted, and can fail. */
static sqlite3_io_methods counting;
static const sqlite3_io_methods *real;
static int writes_made, failing_write;

static int count_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    return ++writes_made == failing_write ? SQLITE_IOERR_WRITE : real->xWrite(file, bytes, size, offset);
}

static sqlite3_file *log_file(void)
{
    sqlite3_file *log = NULL;
    sqlite3_file_control(writer.db, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log);
    return log;
}

static int open_database(void **state)
{
    (void)state;
    wg_error error = {0};
    folder_make(folder);
    snprintf(path, sizeof path, "%s/db", folder);
    wg_sql_connect(&writer, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, &error);
    wg_sql_script(&writer, &error, "PRAGMA journal_mode = WAL; CREATE TABLE t (a)");
    wg_sql_connect(&reader, path, SQLITE_OPEN_READONLY, &error);
    real = log_file()->pMethods;
    counting = *real;
    counting.xWrite = count_write;
    log_file()->pMethods = &counting;
    failing_write = 0;
    return error.status != WG_OK;
}

static int delete_database(void **state)
{
    (void)state;
    wg_sql_disconnect(&reader);
    wg_sql_disconnect(&writer);
    folder_remove(folder);
    return 0;
}

/* Each row has a page to itself. `writes_made` counts the commit alone. */
static wg_status commit_rows(int count)
{
    static wg_log_writes writes;
    wg_error error = {0};
    wg_sql_begin(&writer, &error);
    for (int i = 0; i < count; i++)
        wg_sql_script(&writer, &error, "INSERT INTO t VALUES (randomblob(3000))");
    wg_sql_script(&writer, &error, "UPDATE t SET a = zeroblob(3000) WHERE rowid % 2 = 0");
    writes_made = 0;
    wg_log_writes_join(&writes, writer.db);
    wg_sql_end(&writer, &error);
    wg_log_writes_end(&writes);
    assert_ptr_equal(log_file()->pMethods, &counting);
    return error.status;
}

static void assert_reader_finds(int rows)
{
    wg_error error = {0};
    assert_int_equal(wg_query_number(WG_QUERY_PLAIN(&reader, &error, "SELECT count(*) FROM t")), rows);
    assert_int_equal(
        wg_query_number(WG_QUERY_PLAIN(&reader, &error, "SELECT count(*) FROM t WHERE a = zeroblob(3000)")),
        rows / 2);
    assert_int_equal(wg_sql_check(&reader, true, &error), WG_OK);
}

static void small_commit_is_one_write(void **state)
{
    (void)state;
    assert_int_equal(commit_rows(8), WG_OK);
    assert_int_equal(writes_made, 1);
    assert_reader_finds(8);
}

static void large_commit_is_written_whole_without_a_sync(void **state)
{
    (void)state;
    wg_sql_script(&writer, &(wg_error){0}, "PRAGMA synchronous = OFF");
    assert_int_equal(commit_rows(100), WG_OK);
    assert_int_equal(writes_made, 4);
    assert_reader_finds(100);
}

/* SQLite then writes over frames that are in the log already, and reads them all to mend their checksums. */
static void commit_that_outgrew_the_cache_survives_a_recovery(void **state)
{
    (void)state;
    wg_sql_script(&writer, &(wg_error){0}, "PRAGMA cache_size = 20");
    assert_int_equal(commit_rows(200), WG_OK);
    wg_sql_disconnect(&reader);
    wg_sql_disconnect(&writer);
    wg_error error = {0};
    wg_sql_connect(&writer, path, SQLITE_OPEN_READWRITE, &error);
    wg_sql_script(&writer, &error, "SELECT count(*) FROM t");
    assert_int_equal(wg_sql_connect(&reader, path, SQLITE_OPEN_READONLY, &error), WG_OK);
    assert_reader_finds(200);
}

static void any_failed_write_fails_the_commit(void **state)
{
    (void)state;
    for (failing_write = 1; failing_write <= 4; failing_write++) {
        assert_int_equal(commit_rows(100), WG_STORAGE);
        assert_int_equal(writes_made, failing_write);
        assert_reader_finds(0);
    }
    assert_int_equal(commit_rows(100), WG_OK);
    assert_reader_finds(100);
}

#define WITH_DATABASE(test) cmocka_unit_test_setup_teardown(test, open_database, delete_database)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_DATABASE(small_commit_is_one_write),
        WITH_DATABASE(large_commit_is_written_whole_without_a_sync),
        WITH_DATABASE(commit_that_outgrew_the_cache_survives_a_recovery),
        WITH_DATABASE(any_failed_write_fails_the_commit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
