/* Generated features, a row for each. */
#include "storage/sqlite/registry.h"

#include "storage/sqlite/batch_table.h"

#include <math.h>

static wg_placement read_placement(sqlite3_stmt *statement)
{
    wg_placement row = {.key = (uint32_t)sqlite3_column_int64(statement, 1),
                        .scale = sqlite3_column_int(statement, 9)};
    for (int i = 0; i < 3; i++)
        row.position[i] = sqlite3_column_int(statement, 2 + i);
    for (int i = 0; i < 4; i++)
        row.rotation[i] = sqlite3_column_int(statement, 5 + i);
    return row;
}

static void read_batches(wg_registry *registry, int64_t number, wg_arena *arena, wg_chunk *chunk,
                         wg_error *error)
{
    wg_query query = WG_QUERY(
        &registry->sql, error,
        "SELECT type, key, x, y, z, qx, qy, qz, qw, scale FROM placements WHERE chunk = ? ORDER BY type, key",
        SQL_INT(number));
    wg_batch *batch = NULL;
    for (int64_t type = 0; wg_query_row(&query);) {
        if (!batch || wg_query_int(&query, 0) != type) {
            type = wg_query_int(&query, 0);
            batch = wg_add_stored_batch(registry, type, arena, chunk, error);
            if (!batch)
                continue;
        }
        batch->rows = wg_query_grow(&query, arena, batch->rows, batch->count, sizeof *batch->rows);
        if (batch->rows)
            batch->rows[batch->count++] = read_placement(query.statement);
    }
}

static int64_t read_slot(wg_registry *registry, const wg_slot_id *slot, wg_placement *row, wg_error *error)
{
    int64_t type = 0;
    wg_query query =
        WG_QUERY(&registry->sql, error,
                 "SELECT type, key, x, y, z, qx, qy, qz, qw, scale "
                 "FROM stored_chunks c CROSS JOIN batch_types t CROSS JOIN placements "
                 "WHERE cx = ? AND cz = ? AND" IS_CURRENT "AND source = ? "
                 "AND chunk = c.number AND type = t.number AND key = ? LIMIT 1",
                 SQL_INT(slot->home.x), SQL_INT(slot->home.z), SQL_TEXT(slot->source), SQL_INT(slot->key));
    while (wg_query_row(&query)) {
        type = wg_query_int(&query, 0);
        *row = read_placement(query.statement);
    }
    return type;
}

/* OR FAIL spares SQLite a journal for undoing half a statement: after any failure the transaction is rolled
 * back. */
static void insert_numbered(wg_sql *sql, int64_t number, wg_numbered_batch *batches, size_t count,
                            wg_error *error)
{
    batches[count].count = 0;
    wg_query query =
        WG_QUERY(sql, error, "INSERT OR FAIL INTO placements SELECT ?, * FROM worldgen_batch_rows(?)",
                 SQL_INT(number));
    if (query.statement && wg_batch_table_bind(query.statement, 2, batches) != SQLITE_OK)
        wg_sql_fail(sql->db, error);
    wg_query_run(query);
}

/* The batches go in the table's order, since SQLite need not search for the place of a row that comes last.
 */
static void insert_batches(wg_registry *registry, int64_t number, const wg_chunk *chunk,
                           const char *except_rules, wg_error *error)
{
    enum { MOST_AT_ONCE = 128 };
    wg_numbered_batch sorted[MOST_AT_ONCE + 1];
    size_t count = 0;
    if (number == WG_NEWEST_CHUNK)
        number = wg_sql_inserted_number(&registry->sql, error);
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        if (batch->origin != WG_BATCH_NEW || wg_rule_set_has(except_rules, batch->type.rule))
            continue;
        int64_t type = wg_number_of_type(&registry->names, &batch->type, error);
        if (batch->count == 0)
            continue;
        size_t at = count++;
        for (; at > 0 && sorted[at - 1].type > type; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = (wg_numbered_batch){type, batch->rows, batch->count};
        if (count == MOST_AT_ONCE) {
            insert_numbered(&registry->sql, number, sorted, count, error);
            count = 0;
        }
    }
    if (count > 0)
        insert_numbered(&registry->sql, number, sorted, count, error);
}

static void lift_rows(wg_registry *registry, wg_chunk_coord at, const wg_outline *within, wg_row_lifter *lift,
                      void *context, wg_error *error)
{
    /* SQLite may step to a row again once it has been changed, so no row is changed until all have been
     * read. */
    typedef struct lifted {
        int64_t chunk, type, key, steps;
    } lifted;
    wg_buffer rows = {0};
    wg_query query = WG_QUERY(&registry->sql, error,
                              "SELECT chunk, type, key, x, z, source "
                              "FROM stored_chunks c CROSS JOIN placements CROSS JOIN batch_types t "
                              "WHERE cx = ? AND cz = ? AND" IS_CURRENT
                              "AND chunk = c.number AND x BETWEEN ? AND ? AND z BETWEEN ? AND ? "
                              "AND t.number = type AND kind IN ('prop', 'light') AND instr(source, '@') = 0",
                              SQL_INT(at.x), SQL_INT(at.z), SQL_INT(floor(within->min_x * WG_POSITION_STEPS)),
                              SQL_INT(ceil(within->max_x * WG_POSITION_STEPS)),
                              SQL_INT(floor(within->min_z * WG_POSITION_STEPS)),
                              SQL_INT(ceil(within->max_z * WG_POSITION_STEPS)));
    while (wg_query_row(&query)) {
        wg_placement row = {
            .position = {(int32_t)wg_query_int(&query, 3), 0, (int32_t)wg_query_int(&query, 4)}};
        const char *source = wg_query_borrow(&query, 5);
        lifted one = {wg_query_int(&query, 0), wg_query_int(&query, 1), wg_query_int(&query, 2),
                      source ? lift(context, at, source, &row) : 0};
        if (one.steps != 0)
            wg_buffer_append(&rows, &one, sizeof one);
    }
    if (rows.failed)
        wg_fail_memory(error);
    const lifted *all = (const lifted *)(const void *)rows.data;
    for (size_t i = 0; i < rows.size / sizeof *all; i++)
        wg_query_run(WG_QUERY(
            &registry->sql, error, "UPDATE placements SET y = y + ? WHERE chunk = ? AND type = ? AND key = ?",
            SQL_INT(all[i].steps), SQL_INT(all[i].chunk), SQL_INT(all[i].type), SQL_INT(all[i].key)));
    wg_buffer_free(&rows);
}

const wg_placement_store wg_sqlite_placements = {read_batches, read_slot, insert_batches, lift_rows};
