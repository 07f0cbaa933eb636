/* A connection to SQLite, and its driver for storage/sql/query.h. */
#ifndef WG_SQL_H
#define WG_SQL_H

#include "storage/sql/query.h"
#include "storage/sqlite/header.h"

#include <sqlite3.h>

/* `flags` are SQLite's. Disconnect even if it fails. */
wg_status wg_sql_connect(wg_sql *sql, const char *name, int flags, wg_error *error);
void wg_sql_disconnect(wg_sql *sql);

/* The database's absolute path, with links followed. */
const char *wg_sql_path(const wg_sql *sql);

/* Changes with each commit that the connection has seen, its own or another's. */
unsigned wg_sql_version(wg_sql *sql);

/* What the main file starts with at this moment, whatever the log or the cache hold. */
wg_header wg_sql_read_header(wg_sql *sql, wg_error *error);

/* A connection that writes takes the write lock at once. wg_sql_end commits if `error` is clean, and
 * otherwise rolls back. */
wg_status wg_sql_begin(wg_sql *sql, wg_error *error);
wg_status wg_sql_end(wg_sql *sql, wg_error *error);

/* wg_sql_script for text that is put together, by the rules of sqlite3_mprintf. */
wg_status wg_sql_script_format(wg_sql *sql, wg_error *error, const char *format, ...) WG_PRINTF(3);

/* Reads every page, and records any damage. `with_indexes` also compares each index with its table. */
wg_status wg_sql_check(wg_sql *sql, bool with_indexes, wg_error *error);

/* Records the connection's last failure. */
wg_status wg_sql_fail(sqlite3 *db, wg_error *error);

#endif
