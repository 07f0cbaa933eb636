#include "storage/sqlite/sql.h"

#include "proto/base/disk.h"
#include "storage/sqlite/batch_table.h"

#include <assert.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* A writer gives up soon, since edits are waiting for its answer. A reader only ever waits for a recovery. */
enum { WRITER_PATIENCE_MS = 500, READER_PATIENCE_MS = 5000 };

static const wg_sql_driver driver;

wg_status wg_sql_connect(wg_sql *sql, const char *name, int flags, wg_error *error)
{
    *sql = (wg_sql){.driver = &driver, .writes = flags & SQLITE_OPEN_READWRITE};
    /* Debian's SQLite would take a name that starts with "file:" for a URI, even without the flag. */
    char *plain =
        sqlite3_mprintf("%s%s", wg_path_is_absolute(name) || flags & SQLITE_OPEN_URI ? "" : "./", name);
    if (!plain)
        return wg_fail_memory(error);
    int result = sqlite3_open_v2(plain, &sql->db, flags | SQLITE_OPEN_NOMUTEX, NULL);
    sqlite3_free(plain);
    if (result != SQLITE_OK || (sql->writes && wg_batch_table_define(sql->db) != SQLITE_OK))
        return wg_sql_fail(sql->db, error);
    sqlite3_busy_timeout(sql->db, sql->writes ? WRITER_PATIENCE_MS : READER_PATIENCE_MS);
    /* A file that is refused stays untouched, its log included. */
    sqlite3_db_config(sql->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    return error->status;
}

void wg_sql_disconnect(wg_sql *sql)
{
    size_t cursor = 0;
    for (sqlite3_stmt *statement; (statement = wg_table_next(&sql->statements, &cursor));)
        sqlite3_finalize(statement);
    wg_table_free(&sql->statements);
    sqlite3_close(sql->db);
}

const char *wg_sql_path(const wg_sql *sql)
{
    return sqlite3_db_filename(sql->db, "main");
}

unsigned wg_sql_version(wg_sql *sql)
{
    unsigned version = 0;
    sqlite3_file_control(sql->db, "main", SQLITE_FCNTL_DATA_VERSION, &version);
    return version;
}

/* Through SQLite: closing a descriptor of our own would drop this process's locks on the file. */
wg_header wg_sql_read_header(wg_sql *sql, wg_error *error)
{
    uint8_t bytes[WG_HEADER_SIZE] = {0};
    sqlite3_file *file = NULL;
    sqlite3_file_control(sql->db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    int result = file->pMethods->xRead(file, bytes, sizeof bytes, 0);
    if (result != SQLITE_OK && result != SQLITE_IOERR_SHORT_READ)
        wg_fail(error, WG_STORAGE, "%s", sqlite3_errstr(result));
    return wg_header_parse(bytes);
}

wg_status wg_sql_fail(sqlite3 *db, wg_error *error)
{
    int code = sqlite3_errcode(db) & 0xff;
    int system = sqlite3_system_errno(db);
    switch (code) {
    case SQLITE_NOMEM:
        return wg_fail_memory(error);
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        return wg_fail(error, WG_BUSY, "the database is locked by another program");
    case SQLITE_FULL:
        return wg_fail(error, WG_STORAGE,
                       "the disk is full, or the database has reached its limit, database_mb");
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return wg_sql_damaged(error, sqlite3_errmsg(db));
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        return wg_fail(error, WG_STORAGE, "%s%s%s", sqlite3_errmsg(db), system ? ": " : "",
                       system ? strerror(system) : "");
    default:
        return wg_fail(error, WG_STORAGE, "%s", sqlite3_errmsg(db));
    }
}

/* Even a ROLLBACK can fail, for want of memory. Its transaction is then still open, with writes that must
 * be neither read nor committed. */
static void try_rollback(wg_sql *sql, wg_error *error)
{
    /* SQLite rolls back by itself after some failures. */
    if (!sqlite3_get_autocommit(sql->db) && sqlite3_exec(sql->db, "ROLLBACK", NULL, NULL, NULL) != SQLITE_OK)
        wg_sql_fail(sql->db, error);
    sql->needs_rollback = !sqlite3_get_autocommit(sql->db);
}

static bool can_run(wg_sql *sql, wg_error *error)
{
    if (error->status == WG_OK && sql->needs_rollback)
        try_rollback(sql, error);
    return error->status == WG_OK;
}

wg_status wg_sql_begin(wg_sql *sql, wg_error *error)
{
    assert(error->status != WG_OK || sql->needs_rollback || sqlite3_get_autocommit(sql->db));
    return wg_query_run(WG_QUERY_PLAIN(sql, error, sql->writes ? "BEGIN IMMEDIATE" : "BEGIN"));
}

wg_status wg_sql_end(wg_sql *sql, wg_error *error)
{
    if (wg_query_run(WG_QUERY_PLAIN(sql, error, "COMMIT")) != WG_OK)
        try_rollback(sql, error);
    return error->status;
}

static sqlite3_stmt *prepare(wg_sql *sql, const char *text, wg_error *error)
{
    sqlite3_stmt *statement = wg_table_get(&sql->statements, (uintptr_t)text);
    if (statement)
        return statement;
    if (sqlite3_prepare_v3(sql->db, text, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL) != SQLITE_OK)
        wg_sql_fail(sql->db, error);
    else if (wg_table_put(&sql->statements, (uintptr_t)text, statement))
        return statement;
    sqlite3_finalize(statement);
    wg_fail_memory(error);
    return NULL;
}

static int bind_value(sqlite3_stmt *statement, int index, const wg_sql_value *value)
{
    switch (value->type) {
    case WG_SQL_INT:
    case WG_SQL_BOOL:
        return value->is_null ? sqlite3_bind_null(statement, index)
                              : sqlite3_bind_int64(statement, index, value->integer);
    case WG_SQL_REAL:
        return sqlite3_bind_double(statement, index, value->real);
    case WG_SQL_TEXT:
        return sqlite3_bind_text(statement, index, value->bytes,
                                 value->size == SIZE_MAX ? -1 : (int)value->size, SQLITE_STATIC);
    default:
        return sqlite3_bind_blob64(statement, index, value->bytes, value->size, SQLITE_STATIC);
    }
}

static void *start(wg_sql *sql, const char *text, const wg_sql_value *values, size_t count, wg_error *error)
{
    sqlite3_stmt *statement = can_run(sql, error) ? prepare(sql, text, error) : NULL;
    assert(!sqlite3_stmt_busy(statement));
    for (size_t i = 0; statement && i < count; i++)
        if (bind_value(statement, (int)i + 1, &values[i]) != SQLITE_OK)
            wg_sql_fail(sql->db, error);
    return statement;
}

static bool step(const wg_query *query)
{
    int result = query->error->status == WG_OK ? sqlite3_step(query->statement) : SQLITE_DONE;
    if (result == SQLITE_ROW)
        return true;
    if (result != SQLITE_DONE)
        wg_sql_fail(query->sql->db, query->error);
    sqlite3_reset(query->statement);
    return false;
}

static void stop(const wg_query *query)
{
    sqlite3_reset(query->statement);
}

static void run(const wg_query *query)
{
    while (step(query))
        continue;
}

static int64_t changes(const wg_query *query)
{
    run(query);
    return sqlite3_changes(query->sql->db);
}

static int64_t inserted_number(wg_sql *sql, wg_error *error)
{
    (void)error;
    return sqlite3_last_insert_rowid(sql->db);
}

static void script(wg_sql *sql, const char *text, wg_error *error)
{
    if (can_run(sql, error) && sqlite3_exec(sql->db, text, NULL, NULL, NULL) != SQLITE_OK)
        wg_sql_fail(sql->db, error);
}

static bool is_null(const wg_query *query, int column)
{
    return sqlite3_column_type(query->statement, column) == SQLITE_NULL;
}

static int64_t read_integer(const wg_query *query, int column)
{
    return sqlite3_column_int64(query->statement, column);
}

static double read_real(const wg_query *query, int column)
{
    return sqlite3_column_double(query->statement, column);
}

static const char *read_text(const wg_query *query, int column)
{
    return (const char *)sqlite3_column_text(query->statement, column);
}

static const void *read_blob(const wg_query *query, int column, size_t *size)
{
    const void *blob = sqlite3_column_blob(query->statement, column);
    *size = blob ? (size_t)sqlite3_column_bytes(query->statement, column) : 0;
    if (!blob && sqlite3_errcode(query->sql->db) == SQLITE_NOMEM)
        wg_fail_memory(query->error);
    return blob;
}

static const wg_sql_driver driver = {
    .start = start,
    .step = step,
    .stop = stop,
    .run = run,
    .changes = changes,
    .inserted_number = inserted_number,
    .script = script,
    .is_null = is_null,
    .integer = read_integer,
    .real = read_real,
    .text = read_text,
    .blob = read_blob,
};

wg_status wg_sql_script_format(wg_sql *sql, wg_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    if (!text)
        wg_fail_memory(error);
    wg_sql_script(sql, error, text);
    sqlite3_free(text);
    return error->status;
}

/* A finding may have several lines, of which the last is reported. A page that could not be read is a finding
 * too, though it may be sound, so its error code decides. */
static void report_finding(const char *finding, wg_error *error)
{
    static const char before_code[] = "error code=";
    const char *code = strstr(finding, before_code);
    int result = code ? (int)strtol(code + strlen(before_code), NULL, 10) : SQLITE_CORRUPT;
    if ((result & 0xff) == SQLITE_NOMEM || result == SQLITE_IOERR_NOMEM)
        wg_fail_memory(error);
    else if ((result & 0xff) == SQLITE_IOERR)
        wg_fail(error, WG_STORAGE, "%s", sqlite3_errstr(result));
    else
        wg_sql_damaged(error, strchr(finding, '\n') ? strrchr(finding, '\n') + 1 : finding);
}

static wg_status run_check(wg_sql *sql, const char *pragma, wg_error *error)
{
    wg_query query = WG_QUERY_PLAIN(sql, error, pragma);
    while (wg_query_row(&query)) {
        const char *finding = (const char *)sqlite3_column_text(query.statement, 0);
        if (!finding)
            wg_fail_memory(error);
        else if (strcmp(finding, "ok") != 0)
            report_finding(finding, error);
    }
    return error->status;
}

/* Short of memory, SQLite 3.46 can lose the text of a page's error. It then crashes if it was to stop at the
 * first finding, and otherwise reports damage that is not there, which a second run tells from the real kind.
 */
wg_status wg_sql_check(wg_sql *sql, bool with_indexes, wg_error *error)
{
    const char *pragma = with_indexes ? "PRAGMA integrity_check(4)" : "PRAGMA quick_check(4)";
    wg_error again = {0};
    if (error->status == WG_OK && run_check(sql, pragma, error) == WG_STORAGE &&
        run_check(sql, pragma, &again) == WG_NO_MEMORY)
        *error = again;
    return error->status;
}
