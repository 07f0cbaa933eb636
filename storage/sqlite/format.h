/* The formats of a database: which one a file has, and how an older one is read or migrated. */
#ifndef WG_FORMAT_H
#define WG_FORMAT_H

#include "storage/sql/registry.h"
#include "storage/sqlite/sql.h"

enum { WG_APPLICATION_ID = 0x5747656e /* "WGen" */ };

/* From 1 to WG_DATABASE_FORMAT, or 0 if the database is empty. If it is foreign or newer, this fails with 0.
 */
int wg_format_of(wg_sql *sql, wg_error *error);

/* Fails unless each table and index of `format` is there, unaltered. An admin may have added others. */
wg_status wg_format_check_schema(wg_sql *sql, int format, wg_error *error);

/* Makes the tables of an empty database, or migrates an older one, in one transaction. It also makes any
 * public view that is missing. */
wg_status wg_format_make_current(wg_sql *sql, int format, wg_error *error);

/* Lets this connection read an older database as if it had been migrated. The file stays as it is. */
wg_status wg_format_read_as_current(wg_sql *sql, int format, wg_error *error);

#endif
