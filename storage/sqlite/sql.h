/* Inside the registry: the connection, and a short way to run SQL on it. */
#ifndef WG_SQL_H
#define WG_SQL_H

#include "proto/base/table.h"
#include "storage/registry.h"

#include <sqlite3.h>

enum { WG_APPLICATION_ID = 0x5747656e /* "WGen" */, WG_DATABASE_FORMAT = 1 };

/* schema.sql, embedded by the build. */
extern const char wg_schema_sql[];

/* One of its CREATE statements, without the semicolon. */
typedef struct wg_schema_object {
    const char *sql;
    int size;
    bool is_view;
} wg_schema_object;

/* Steps to the next, if there is one. `object` starts zeroed. */
bool wg_schema_next(wg_schema_object *object);

struct wg_registry {
    sqlite3 *db;
    wg_access access;
    int lock;            /* the descriptor of the writer's lock file, or -1 */
    wg_table statements; /* by the address of their text */

    /* Batch types and rule sets never change once committed, so they are remembered until a rollback. */
    wg_table names_by_number;
    wg_table numbers_by_hash;
    wg_arena names;
};

/* Opens `registry->db`, with SQLite's flags. Disconnect even if it fails. */
wg_status wg_sql_connect(wg_registry *registry, const char *name, int flags, wg_error *error);
void wg_sql_disconnect(wg_registry *registry);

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
    wg_registry *registry;
    sqlite3_stmt *statement;
    wg_error *error;
} wg_query;

/* `sql` stays at its address for ever, as a literal does: it is prepared once. */
wg_query wg_query_start(wg_registry *registry, wg_error *error, const char *sql, const wg_sql_value *values,
                        size_t count);

#define WG_QUERY(registry, error, sql, ...)                             \
    wg_query_start(registry, error, sql, (wg_sql_value[]){__VA_ARGS__}, \
                   WG_COUNT(((wg_sql_value[]){__VA_ARGS__})))

#define WG_QUERY_PLAIN(registry, error, sql) wg_query_start(registry, error, sql, NULL, 0)

/* Steps to the next row. Every query is stepped until this is false, or it would hold its snapshot. */
bool wg_query_row(const wg_query *query);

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

wg_kind wg_query_kind(const wg_query *query, int column);

/* wg_arena_grow that records its failure. */
void *wg_query_grow(const wg_query *query, wg_arena *arena, void *items, size_t count, size_t item_size);

/* Runs statements that are not worth keeping. */
wg_status wg_sql_script(wg_registry *registry, wg_error *error, const char *sql);

/* Runs one of the pragmas that look for damage, and records what it finds. */
wg_status wg_sql_check(wg_registry *registry, const char *pragma, wg_error *error);

/* Records the connection's last failure. */
wg_status wg_sql_fail(sqlite3 *db, wg_error *error);

/* Records that the rows contradict each other. */
wg_status wg_sql_damaged(wg_error *error, const char *what);

void wg_sql_forget_names(wg_registry *registry);

#endif
