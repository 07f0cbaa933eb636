/* Batches in memory, as a table that SQL can read: SELECT * FROM worldgen_batch_rows(?) gives the columns of
 * `placements` that follow `chunk`. So one statement inserts any number of rows, with nothing to bind. */
#ifndef WG_BATCH_TABLE_H
#define WG_BATCH_TABLE_H

#include "proto/chunk.h"

#include <sqlite3.h>

/* It has at least one row. */
typedef struct wg_numbered_batch {
    int64_t type;
    const wg_placement *rows;
    size_t count;
} wg_numbered_batch;

/* These return SQLite's result. A connection needs the first once. */
int wg_batch_table_define(sqlite3 *db);

/* `batches` end with one whose `count` is 0, and must last until the statement has run. */
int wg_batch_table_bind(sqlite3_stmt *statement, int index, const wg_numbered_batch *batches);

#endif
