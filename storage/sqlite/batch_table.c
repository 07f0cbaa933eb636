#include "storage/sqlite/batch_table.h"

#include <stdlib.h>
#include <string.h>

static const char pointer_type[] = "wg_numbered_batch";

/* The columns between the first and the last are a placement's fields, in their order. */
static const char columns[] = "CREATE TABLE x (type, key, x, y, z, qx, qy, qz, qw, scale, batches HIDDEN)";
enum { TYPE_COLUMN, KEY_COLUMN, BATCHES_COLUMN = 10 };
_Static_assert(sizeof(wg_placement) == (BATCHES_COLUMN - KEY_COLUMN) * sizeof(int32_t), "a word for each");

typedef struct cursor {
    sqlite3_vtab_cursor base;
    const wg_numbered_batch *batch;
    size_t row;
} cursor;

static int connect_table(sqlite3 *db, void *context, int count, const char *const *arguments,
                         sqlite3_vtab **table, char **message)
{
    (void)context, (void)count, (void)arguments, (void)message;
    int result = sqlite3_declare_vtab(db, columns);
    if (result != SQLITE_OK)
        return result;
    *table = calloc(1, sizeof **table);
    return *table ? SQLITE_OK : SQLITE_NOMEM;
}

static int disconnect_table(sqlite3_vtab *table)
{
    free(table);
    return SQLITE_OK;
}

/* The only plan is to be given the batches, and to go through them. */
static int plan(sqlite3_vtab *table, sqlite3_index_info *info)
{
    (void)table;
    if (info->nConstraint != 1 || info->aConstraint->iColumn != BATCHES_COLUMN || !info->aConstraint->usable)
        return SQLITE_CONSTRAINT;
    *info->aConstraintUsage = (struct sqlite3_index_constraint_usage){.argvIndex = 1, .omit = 1};
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **opened)
{
    (void)table;
    cursor *self = calloc(1, sizeof *self);
    *opened = (sqlite3_vtab_cursor *)self;
    return self ? SQLITE_OK : SQLITE_NOMEM;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    free(base);
    return SQLITE_OK;
}

static int start(sqlite3_vtab_cursor *base, int plan_number, const char *plan_text, int count,
                 sqlite3_value **values)
{
    (void)plan_number, (void)plan_text, (void)count;
    cursor *self = (cursor *)base;
    self->batch = sqlite3_value_pointer(values[0], pointer_type);
    self->row = 0;
    return self->batch ? SQLITE_OK : SQLITE_MISUSE;
}

static int step(sqlite3_vtab_cursor *base)
{
    cursor *self = (cursor *)base;
    if (++self->row == self->batch->count) {
        self->batch++;
        self->row = 0;
    }
    return SQLITE_OK;
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
    return ((cursor *)base)->batch->count == 0;
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column)
{
    const cursor *self = (const cursor *)base;
    const wg_placement *row = &self->batch->rows[self->row];
    int32_t word = 0;
    if (column > KEY_COLUMN && column < BATCHES_COLUMN)
        memcpy(&word, (const char *)row + (size_t)(column - KEY_COLUMN) * sizeof word, sizeof word);
    sqlite3_result_int64(result, column == TYPE_COLUMN  ? self->batch->type
                                 : column == KEY_COLUMN ? (int64_t)row->key
                                                        : word);
    return SQLITE_OK;
}

static int read_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
    *rowid = (sqlite3_int64)((cursor *)base)->row;
    return SQLITE_OK;
}

int wg_batch_table_define(sqlite3 *db)
{
    /* Without xCreate it exists by its name alone, and is no part of the schema. */
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xDisconnect = disconnect_table,
        .xBestIndex = plan,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = start,
        .xNext = step,
        .xEof = is_at_end,
        .xColumn = read_column,
        .xRowid = read_rowid,
    };
    return sqlite3_create_module(db, "worldgen_batch_rows", &module, NULL);
}

int wg_batch_table_bind(sqlite3_stmt *statement, int index, const wg_numbered_batch *batches)
{
    return sqlite3_bind_pointer(statement, index, (void *)batches, pointer_type, NULL);
}
