/* Reads the daemon's database as another program would, and with no fault. Any error breaks the run. */
#ifndef SIM_ROWS_H
#define SIM_ROWS_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

sqlite3_stmt *rows_of(sqlite3 *database, const char *sql);

/* Call it until it is false. */
bool next_row(sqlite3_stmt *statement);

/* The first column of the last row. It frees the statement. */
int64_t number_from(sqlite3_stmt *statement);

const char *name_in(sqlite3_stmt *statement, int column);

#endif
