#include "storage/sqlite/sql.h"

#include <stdlib.h>
#include <string.h>

/* A writer gives up soon, since edits are waiting for its answer. A reader only ever waits for a recovery. */
enum { WRITER_PATIENCE_MS = 500, READER_PATIENCE_MS = 5000 };

wg_status wg_sql_connect(wg_registry *registry, const char *name, int flags, wg_error *error)
{
    /* Debian's SQLite would take a name that starts with "file:" for a URI, even without the flag. */
    char *plain = sqlite3_mprintf("%s%s", name[0] == '/' || flags & SQLITE_OPEN_URI ? "" : "./", name);
    if (!plain)
        return wg_fail_memory(error);
    int result = sqlite3_open_v2(plain, &registry->db, flags | SQLITE_OPEN_NOMUTEX, NULL);
    sqlite3_free(plain);
    if (result != SQLITE_OK)
        return wg_sql_fail(registry->db, error);
    sqlite3_busy_timeout(registry->db,
                         registry->access == WG_WRITE ? WRITER_PATIENCE_MS : READER_PATIENCE_MS);
    /* A file that is refused stays untouched, its log included. */
    sqlite3_db_config(registry->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    return error->status;
}

void wg_sql_disconnect(wg_registry *registry)
{
    size_t cursor = 0;
    for (sqlite3_stmt *statement; (statement = wg_table_next(&registry->statements, &cursor));)
        sqlite3_finalize(statement);
    wg_table_free(&registry->statements);
    wg_sql_forget_names(registry);
    sqlite3_close(registry->db);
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

wg_status wg_sql_damaged(wg_error *error, const char *what)
{
    return wg_fail(error, WG_STORAGE, "the database is damaged: %s", what);
}

static sqlite3_stmt *prepare(wg_registry *registry, const char *sql, wg_error *error)
{
    sqlite3_stmt *statement = wg_table_get(&registry->statements, (uintptr_t)sql);
    if (statement)
        return statement;
    if (sqlite3_prepare_v3(registry->db, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL) != SQLITE_OK)
        wg_sql_fail(registry->db, error);
    else if (wg_table_put(&registry->statements, (uintptr_t)sql, statement))
        return statement;
    sqlite3_finalize(statement);
    wg_fail_memory(error);
    return NULL;
}

static int bind_value(sqlite3_stmt *statement, int index, const wg_sql_value *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, index, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, index, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, index, value->bytes,
                                 value->size == SIZE_MAX ? -1 : (int)value->size, SQLITE_STATIC);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(statement, index, value->bytes, value->size, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

wg_query wg_query_start(wg_registry *registry, wg_error *error, const char *sql, const wg_sql_value *values,
                        size_t count)
{
    wg_query query = {registry, error->status == WG_OK ? prepare(registry, sql, error) : NULL, error};
    for (size_t i = 0; query.statement && i < count; i++)
        if (bind_value(query.statement, (int)i + 1, &values[i]) != SQLITE_OK)
            wg_sql_fail(registry->db, error);
    return query;
}

bool wg_query_row(const wg_query *query)
{
    int result = query->error->status == WG_OK ? sqlite3_step(query->statement) : SQLITE_DONE;
    if (result == SQLITE_ROW)
        return true;
    if (result != SQLITE_DONE)
        wg_sql_fail(query->registry->db, query->error);
    sqlite3_reset(query->statement);
    return false;
}

int64_t wg_query_number(wg_query query)
{
    int64_t number = 0;
    while (wg_query_row(&query))
        number = wg_query_int(&query, 0);
    return number;
}

wg_status wg_query_run(wg_query query)
{
    wg_query_number(query);
    return query.error->status;
}

int64_t wg_query_int(const wg_query *query, int column)
{
    return sqlite3_column_int64(query->statement, column);
}

double wg_query_real(const wg_query *query, int column)
{
    return sqlite3_column_type(query->statement, column) == SQLITE_NULL
               ? NAN
               : sqlite3_column_double(query->statement, column);
}

const char *wg_query_text(const wg_query *query, int column, wg_arena *arena)
{
    if (sqlite3_column_type(query->statement, column) == SQLITE_NULL)
        return NULL;
    const char *copy = wg_arena_string(arena, (const char *)sqlite3_column_text(query->statement, column));
    if (!copy)
        wg_fail_memory(query->error);
    return copy;
}

const char *wg_query_name(const wg_query *query, int column, wg_arena *arena)
{
    const char *text = wg_query_text(query, column, arena);
    if (!text)
        wg_sql_damaged(query->error, "a name is missing");
    return text ? text : "";
}

wg_kind wg_query_kind(const wg_query *query, int column)
{
    const char *name = (const char *)sqlite3_column_text(query->statement, column);
    if (!name && sqlite3_errcode(query->registry->db) == SQLITE_NOMEM)
        wg_fail_memory(query->error);
    int kind = name ? wg_text_index(wg_kind_names, name) : -1;
    if (kind < 0)
        wg_sql_damaged(query->error, "a feature has an unknown kind");
    return kind < 0 ? WG_PROP : (wg_kind)kind;
}

void *wg_query_grow(const wg_query *query, wg_arena *arena, void *items, size_t count, size_t item_size)
{
    void *grown = wg_arena_grow(arena, items, count, item_size);
    if (!grown)
        wg_fail_memory(query->error);
    return grown;
}

bool wg_schema_next(wg_schema_object *object)
{
    const char *sql = strstr(object->sql ? object->sql + object->size : wg_schema_sql, "\nCREATE ");
    if (!sql)
        return false;
    sql++;
    *object = (wg_schema_object){sql, (int)strcspn(sql, ";"),
                                 strncmp(sql, "CREATE VIEW", strlen("CREATE VIEW")) == 0};
    return true;
}

wg_status wg_sql_script(wg_registry *registry, wg_error *error, const char *sql)
{
    if (error->status == WG_OK && sqlite3_exec(registry->db, sql, NULL, NULL, NULL) != SQLITE_OK)
        wg_sql_fail(registry->db, error);
    return error->status;
}

/* Its last line says what is wrong. A page that could not be read is told there too, but may be sound. */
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

wg_status wg_sql_check(wg_registry *registry, const char *pragma, wg_error *error)
{
    wg_query query = WG_QUERY_PLAIN(registry, error, pragma);
    while (wg_query_row(&query)) {
        const char *finding = (const char *)sqlite3_column_text(query.statement, 0);
        if (!finding)
            wg_fail_memory(error);
        else if (strcmp(finding, "ok") != 0)
            report_finding(finding, error);
    }
    return error->status;
}

void wg_sql_forget_names(wg_registry *registry)
{
    wg_table_free(&registry->names_by_number);
    wg_table_free(&registry->numbers_by_hash);
    wg_arena_free(&registry->names);
}
