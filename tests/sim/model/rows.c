#include "tests/sim/model/rows.h"

#include "tests/faults/fault.h"
#include "tests/sim/model/check.h"
#include "tests/sim/model/worlds.h"

sqlite3_stmt *rows_of(sqlite3 *database, const char *sql)
{
    sqlite3_stmt *statement;
    fault_shelter++;
    require(sqlite3_prepare_v2(database, sql, -1, &statement, NULL) == SQLITE_OK, "%s: %s", sql,
            sqlite3_errmsg(database));
    fault_shelter--;
    return statement;
}

bool next_row(sqlite3_stmt *statement)
{
    fault_shelter++;
    int result = sqlite3_step(statement);
    require(result == SQLITE_ROW || result == SQLITE_DONE, "%s: %s", sqlite3_sql(statement),
            sqlite3_errstr(result));
    fault_shelter--;
    return result == SQLITE_ROW;
}

int64_t number_from(sqlite3_stmt *statement)
{
    int64_t number = 0;
    while (next_row(statement))
        number = sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
    return number;
}

const char *name_in(sqlite3_stmt *statement, int column)
{
    return name_of((const char *)sqlite3_column_text(statement, column));
}
