/* Chunks and their generated rows. */
#include "storage/sqlite/registry.h"

#include <string.h>

/* Of a row of stored_chunks. The + keeps the planner to one search for each chunk. */
#define IS_CURRENT " +edition IN (0, (SELECT number FROM current_edition)) "

static wg_placement read_placement(const wg_query *query)
{
    wg_placement row = {.key = (uint32_t)wg_query_int(query, 1), .scale = (int32_t)wg_query_int(query, 9)};
    for (int i = 0; i < 3; i++)
        row.position[i] = (int32_t)wg_query_int(query, 2 + i);
    for (int i = 0; i < 4; i++)
        row.rotation[i] = (int32_t)wg_query_int(query, 5 + i);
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
            wg_batch *batches =
                wg_query_grow(&query, arena, chunk->batches, chunk->batch_count, sizeof *batches);
            if (!batches)
                continue;
            chunk->batches = batches;
            batch = &batches[chunk->batch_count++];
            *batch = (wg_batch){.type = wg_type_of_number(&registry->names, type, arena, error),
                                .origin = WG_BATCH_STORED};
        }
        batch->rows = wg_query_grow(&query, arena, batch->rows, batch->count, sizeof *batch->rows);
        if (batch->rows)
            batch->rows[batch->count++] = read_placement(&query);
    }
    wg_chunk_sort_batches(chunk);
}

/* Returns the chunk's number, or 0. */
static int64_t read_chunk(wg_registry *registry, bool with_batches, wg_arena *arena, wg_chunk *chunk,
                          wg_error *error)
{
    int64_t number = 0;
    *chunk = (wg_chunk){.at = chunk->at, .rules_run.names = ""};
    wg_query query =
        WG_QUERY(&registry->sql, error,
                 "SELECT number, rule_set, rev, (SELECT number FROM current_edition) FROM stored_chunks "
                 "WHERE cx = ? AND cz = ? AND" IS_CURRENT,
                 SQL_INT(chunk->at.x), SQL_INT(chunk->at.z));
    while (wg_query_row(&query)) {
        number = wg_query_int(&query, 0);
        chunk->stored = true;
        wg_names_use_edition(&registry->names, wg_query_int(&query, 3));
        chunk->rules_run = wg_rule_set_of_number(&registry->names, wg_query_int(&query, 1), arena, error);
        chunk->rev = wg_query_int(&query, 2);
        if (with_batches)
            read_batches(registry, number, arena, chunk, error);
    }
    return number;
}

wg_status wg_registry_get_chunk(wg_registry *registry, bool with_batches, wg_arena *arena, wg_chunk *chunk,
                                wg_error *error)
{
    read_chunk(registry, with_batches, arena, chunk, error);
    return error->status;
}

wg_status wg_registry_get_slot(wg_registry *registry, const wg_slot_id *slot, wg_arena *arena,
                               wg_chunk *chunk, wg_error *error)
{
    *chunk = (wg_chunk){.at = slot->home};
    wg_query query =
        WG_QUERY(&registry->sql, error,
                 "SELECT type, key, x, y, z, qx, qy, qz, qw, scale "
                 "FROM stored_chunks c CROSS JOIN batch_types t CROSS JOIN placements "
                 "WHERE cx = ? AND cz = ? AND" IS_CURRENT "AND source = ? "
                 "AND chunk = c.number AND type = t.number AND key = ? LIMIT 1",
                 SQL_INT(slot->home.x), SQL_INT(slot->home.z), SQL_TEXT(slot->source), SQL_INT(slot->key));
    while (wg_query_row(&query)) {
        wg_placement row = read_placement(&query);
        wg_batch batch = {wg_type_of_number(&registry->names, wg_query_int(&query, 0), arena, error),
                          WG_BATCH_STORED, wg_arena_copy(arena, &row, 1, sizeof row), 1};
        chunk->batches = wg_arena_copy(arena, &batch, 1, sizeof batch);
        chunk->batch_count = batch.rows && chunk->batches;
        if (chunk->batch_count == 0)
            wg_fail_memory(error);
    }
    return error->status;
}

/* Rows wait here to be inserted many to a statement, which is far cheaper than one by one. */
enum { COLUMNS = 10, MOST_ROWS = 16 };

typedef struct insertion {
    wg_registry *registry;
    wg_error *error;
    int64_t chunk;
    int64_t values[MOST_ROWS][COLUMNS];
    size_t count;
} insertion;

/* OR FAIL spares SQLite a journal for undoing half a statement: after any failure the transaction is rolled
 * back. */
#define ROW "(?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
#define FOUR(rows) rows ", " rows ", " rows ", " rows

static void flush(insertion *rows)
{
    static const struct {
        size_t rows;
        const char *sql;
    } sizes[] = {
        {16, "INSERT OR FAIL INTO placements VALUES " FOUR(FOUR(ROW))},
        {4, "INSERT OR FAIL INTO placements VALUES " FOUR(ROW)},
        {1, "INSERT OR FAIL INTO placements VALUES " ROW},
    };
    size_t done = 0;
    for (size_t i = 0; i < WG_COUNT(sizes); i++) {
        for (; rows->count - done >= sizes[i].rows; done += sizes[i].rows) {
            wg_query query = WG_QUERY(&rows->registry->sql, rows->error, sizes[i].sql, SQL_INT(rows->chunk));
            for (size_t at = 0; query.statement && at < sizes[i].rows * COLUMNS; at++)
                sqlite3_bind_int64(query.statement, (int)at + 2,
                                   rows->values[done + at / COLUMNS][at % COLUMNS]);
            wg_query_run(query);
        }
    }
    rows->count = 0;
}

static wg_status insert_batches(wg_registry *registry, int64_t number, const wg_chunk *chunk,
                                const char *except_rules, wg_error *error)
{
    insertion rows = {.registry = registry, .error = error, .chunk = number};
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        if (batch->origin != WG_BATCH_NEW || wg_rule_set_has(except_rules, batch->type.rule))
            continue;
        int64_t type = wg_number_of_type(&registry->names, &batch->type, error);
        for (const wg_placement *row = batch->rows; row < batch->rows + batch->count; row++) {
            const int32_t *p = row->position;
            const int32_t *q = row->rotation;
            const int64_t values[COLUMNS] = {type, row->key, p[0], p[1], p[2],
                                             q[0], q[1],     q[2], q[3], row->scale};
            memcpy(rows.values[rows.count++], values, sizeof values);
            if (rows.count == MOST_ROWS)
                flush(&rows);
        }
    }
    flush(&rows);
    return error->status;
}

/* Returns its number. */
static int64_t insert_chunk(wg_registry *registry, wg_chunk_coord at, wg_rule_set rules, wg_error *error)
{
    int64_t rule_set = wg_number_of_rule_set(&registry->names, rules, error);
    wg_query_run(WG_QUERY(&registry->sql, error,
                          "INSERT INTO stored_chunks (cx, cz, rule_set) VALUES (?, ?, ?)", SQL_INT(at.x),
                          SQL_INT(at.z), SQL_INT(rule_set)));
    return sqlite3_last_insert_rowid(registry->sql.db);
}

wg_status wg_registry_add_chunk(wg_registry *registry, const wg_chunk *chunk, wg_rule_set rules,
                                wg_error *error)
{
    wg_arena arena = {0};
    wg_chunk stored = {.at = chunk->at};
    int64_t number = read_chunk(registry, false, &arena, &stored, error);
    const char *all = stored.stored ? wg_rule_set_union(stored.rules_run.names, rules.names, &arena) : "";
    if (!all) {
        wg_fail_memory(error);
    } else if (!stored.stored) {
        insert_batches(registry, insert_chunk(registry, chunk->at, rules, error), chunk, "", error);
    } else if (strcmp(all, stored.rules_run.names) != 0) {
        int64_t rule_set = wg_number_of_rule_set(&registry->names, (wg_rule_set){all, 0}, error);
        wg_query_run(WG_QUERY(&registry->sql, error, "UPDATE stored_chunks SET rule_set = ? WHERE number = ?",
                              SQL_INT(rule_set), SQL_INT(number)));
        insert_batches(registry, number, chunk, stored.rules_run.names, error);
    }
    wg_arena_free(&arena);
    return error->status;
}

wg_status wg_registry_prepare_chunk(wg_registry *registry, const wg_chunk *chunk, wg_error *error)
{
    int64_t rule_set = wg_number_of_rule_set(&registry->names, chunk->rules_run, error);
    wg_query_run(WG_QUERY(
        &registry->sql, error,
        "INSERT INTO stored_chunks VALUES (NULL, ?, ?, ?, ?, (SELECT number + 1 FROM current_edition))",
        SQL_INT(chunk->at.x), SQL_INT(chunk->at.z), SQL_INT(rule_set), SQL_INT(chunk->rev)));
    return insert_batches(registry, sqlite3_last_insert_rowid(registry->sql.db), chunk, "", error);
}

wg_status wg_registry_list_chunks(wg_registry *registry, int64_t after, size_t most, wg_arena *arena,
                                  wg_chunk_list *list, wg_error *error)
{
    *list = (wg_chunk_list){0};
    wg_query query =
        WG_QUERY(&registry->sql, error,
                 "SELECT number, cx, cz, rule_set, (SELECT number FROM current_edition) FROM stored_chunks "
                 "WHERE number > ? AND" IS_CURRENT "ORDER BY number LIMIT ?",
                 SQL_INT(after), SQL_INT(most));
    while (wg_query_row(&query)) {
        wg_names_use_edition(&registry->names, wg_query_int(&query, 4));
        list->items = wg_query_grow(&query, arena, list->items, list->count, sizeof *list->items);
        if (list->items)
            list->items[list->count++] = (wg_listed_chunk){
                wg_query_int(&query, 0),
                {(int32_t)wg_query_int(&query, 1), (int32_t)wg_query_int(&query, 2)},
                wg_rule_set_of_number(&registry->names, wg_query_int(&query, 3), arena, error)};
    }
    if (error->status != WG_OK)
        list->count = 0;
    return error->status;
}

wg_status wg_registry_count_chunks(wg_registry *registry, int64_t *count, wg_error *error)
{
    *count = wg_query_number(
        WG_QUERY_PLAIN(&registry->sql, error, "SELECT count(*) FROM stored_chunks WHERE" IS_CURRENT));
    return error->status;
}

wg_status wg_registry_amend_digests(wg_registry *registry, uint64_t with, wg_error *error)
{
    wg_names_forget(&registry->names);
    /* SQLite has no XOR. */
    return wg_query_run(WG_QUERY(
        &registry->sql, error,
        "UPDATE rule_sets SET digest = (digest | ?1) & ~(digest & ?1) WHERE digest != 0", SQL_INT(with)));
}

wg_status wg_registry_set_chunk_rev(wg_registry *registry, wg_chunk_coord at, int64_t rev, wg_error *error)
{
    return wg_query_run(WG_QUERY(&registry->sql, error,
                                 "UPDATE stored_chunks SET rev = ? WHERE cx = ? AND cz = ?", SQL_INT(rev),
                                 SQL_INT(at.x), SQL_INT(at.z)));
}
