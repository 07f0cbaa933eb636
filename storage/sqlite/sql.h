/* A connection to SQLite, and a short way to run SQL on it. */
#ifndef WG_SQL_H
#define WG_SQL_H

#include "proto/base/arena.h"
#include "proto/base/error.h"
#include "proto/base/table.h"
#include "proto/chunk.h"
#include "storage/sqlite/header.h"

#include <sqlite3.h>

typedef struct wg_sql {
    sqlite3 *db;
    bool writes;
    bool needs_rollback; /* a ROLLBACK has failed, and must succeed before anything else runs */
    wg_table statements; /* by the address of their text */
} wg_sql;

/* `flags` are SQLite's. Disconnect even if it fails. */
wg_status wg_sql_connect(wg_sql *sql, const char *name, int flags, wg_error *error);
void wg_sql_disconnect(wg_sql *sql);

/* The database's absolute path, with links followed. */
const char *wg_sql_path(const wg_sql *sql);

/* What the main file starts with at this moment, whatever the log or the cache hold. */
wg_header wg_sql_read_header(wg_sql *sql, wg_error *error);

/* A connection that writes takes the write lock at once. wg_sql_end commits if `error` is clean, and
 * otherwise rolls back. */
wg_status wg_sql_begin(wg_sql *sql, wg_error *error);
wg_status wg_sql_end(wg_sql *sql, wg_error *error);

typedef struct wg_sql_value {
    int type; /* SQLITE_INTEGER and so on */
    int64_t integer;
    double real;
    const void *bytes;
    size_t size;
} wg_sql_value;

/* Text and blobs are not copied: they must outlive the query. NULL text and NaN are bound as NULL. */
#define SQL_NULL            \
    {                       \
        .type = SQLITE_NULL \
    }
#define SQL_INT(value)                                      \
    {                                                       \
        .type = SQLITE_INTEGER, .integer = (int64_t)(value) \
    }
#define SQL_INT_IF(present, value)                                                    \
    {                                                                                 \
        .type = (present) ? SQLITE_INTEGER : SQLITE_NULL, .integer = (int64_t)(value) \
    }
#define SQL_REAL(value)                       \
    {                                         \
        .type = SQLITE_FLOAT, .real = (value) \
    }
#define SQL_TEXT(text)                                         \
    {                                                          \
        .type = SQLITE_TEXT, .bytes = (text), .size = SIZE_MAX \
    }
#define SQL_TEXT_OF(text, length)                              \
    {                                                          \
        .type = SQLITE_TEXT, .bytes = (text), .size = (length) \
    }
#define SQL_BLOB(data, length)                                 \
    {                                                          \
        .type = SQLITE_BLOB, .bytes = (data), .size = (length) \
    }

/* A statement being stepped. After a failure, here or earlier, it has no rows. */
typedef struct wg_query {
    wg_sql *sql;
    sqlite3_stmt *statement;
    wg_error *error;
} wg_query;

/* `text` is prepared once and remembered by its address, so it must be a literal. */
wg_query wg_query_start(wg_sql *sql, wg_error *error, const char *text, const wg_sql_value *values,
                        size_t count);

#define WG_QUERY(sql, error, text, ...) \
    wg_query_start(sql, error, text, (wg_sql_value[]){__VA_ARGS__}, WG_COUNT(((wg_sql_value[]){__VA_ARGS__})))

#define WG_QUERY_PLAIN(sql, error, text) wg_query_start(sql, error, text, NULL, 0)

/* Steps to the next row. Every query must be stepped until this is false, or stopped: otherwise it would hold
 * its snapshot. */
bool wg_query_row(const wg_query *query);

/* Ends a query that has rows left. */
void wg_query_stop(const wg_query *query);

/* Steps to the end, and returns the status. */
wg_status wg_query_run(wg_query query);

/* Steps to the end, and returns the first column of the last row, or 0. */
int64_t wg_query_number(wg_query query);

int64_t wg_query_int(const wg_query *query, int column);

/* NaN for NULL. */
double wg_query_real(const wg_query *query, int column);

/* A copy in `arena`; NULL for NULL. */
const char *wg_query_text(const wg_query *query, int column, wg_arena *arena);

/* The same for a column that is never NULL: after a failure it gives "". */
const char *wg_query_name(const wg_query *query, int column, wg_arena *arena);

/* The same without a copy: it lasts until the next step. */
const char *wg_query_borrow(const wg_query *query, int column);

wg_kind wg_query_kind(const wg_query *query, int column);

/* wg_arena_grow that records its failure. */
void *wg_query_grow(const wg_query *query, wg_arena *arena, void *items, size_t count, size_t item_size);

/* Runs statements without keeping them prepared. */
wg_status wg_sql_script(wg_sql *sql, wg_error *error, const char *text);

/* The same for text that is put together, by the rules of sqlite3_mprintf. */
wg_status wg_sql_script_format(wg_sql *sql, wg_error *error, const char *format, ...) WG_PRINTF(3);

/* Reads every page, and records any damage. `with_indexes` also compares each index with its table. */
wg_status wg_sql_check(wg_sql *sql, bool with_indexes, wg_error *error);

/* Records the connection's last failure. */
wg_status wg_sql_fail(sqlite3 *db, wg_error *error);

/* Records that the rows contradict each other. */
wg_status wg_sql_damaged(wg_error *error, const char *what);

#endif
