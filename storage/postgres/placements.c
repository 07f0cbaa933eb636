#include "storage/postgres/placements.h"

#include "storage/postgres/pipeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ARRAYS "keys, xs, ys, zs, qxs, qys, qzs, qws, scales"
#define OF_CHUNK                                                            \
    " FROM stored_chunks c CROSS JOIN placements CROSS JOIN batch_types t " \
    "WHERE cx = ? AND cz = ? AND" IS_CURRENT "AND chunk = c.number AND t.number = type "

/* An integer[] is five words of header, and then each element's size and value. */
enum { ARRAY_COUNT = 9, Y_ARRAY = 2, HEADER_BYTES = 20, ELEMENT_BYTES = 8 };

/* The arrays are in the order of a placement's fields. */
_Static_assert(sizeof(wg_placement) == ARRAY_COUNT * sizeof(uint32_t), "a placement is nine words");

static size_t size_of_array(size_t count)
{
    return HEADER_BYTES + count * ELEMENT_BYTES;
}

/* One field of each row, in `bytes`. */
static wg_sql_value array_of(const wg_placement *rows, size_t count, size_t field, uint8_t *bytes)
{
    const uint64_t header[] = {1, 0, WG_PG_INTEGER, count,
                               1}; /* dimensions, NULLs, type, length, first index */
    for (size_t i = 0; i < WG_COUNT(header); i++)
        wg_put_big_endian(bytes + 4 * i, 4, header[i]);
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, (const char *)&rows[i] + field * sizeof word, sizeof word);
        wg_put_big_endian(bytes + size_of_array(i), ELEMENT_BYTES, (uint64_t)sizeof word << 32 | word);
    }
    return (wg_sql_value){.type = WG_SQL_INT_ARRAY, .bytes = bytes, .size = size_of_array(count)};
}

/* Reads the arrays that a query's columns begin with. Returns how many rows they hold: 0 after a failure. */
static size_t read_rows(const wg_query *query, wg_arena *arena, wg_placement **rows)
{
    size_t size;
    wg_query_blob(query, 0, &size);
    size_t count = size > HEADER_BYTES ? (size - HEADER_BYTES) / ELEMENT_BYTES : 0;
    *rows = WG_ARRAY(arena, wg_placement, count);
    if (!*rows) {
        wg_fail_memory(query->error);
        return 0;
    }
    for (size_t field = 0; field < ARRAY_COUNT; field++) {
        const uint8_t *bytes = wg_query_blob(query, (int)field, &size);
        if (size != size_of_array(count)) {
            wg_sql_damaged(query->error, "a chunk's features cannot be read");
            return 0;
        }
        for (size_t i = 0; i < count; i++) {
            uint32_t word = (uint32_t)wg_get_big_endian(bytes + size_of_array(i) + 4, sizeof word);
            memcpy((char *)&(*rows)[i] + field * sizeof word, &word, sizeof word);
        }
    }
    return count;
}

static void read_batches(wg_registry *registry, int64_t number, wg_arena *arena, wg_chunk *chunk,
                         wg_error *error)
{
    wg_query query = WG_QUERY(&registry->sql, error,
                              "SELECT " ARRAYS ", type FROM placements WHERE chunk = ?", SQL_INT(number));
    while (wg_query_row(&query)) {
        wg_batch *batch =
            wg_add_stored_batch(registry, wg_query_int(&query, ARRAY_COUNT), arena, chunk, error);
        if (batch)
            batch->count = read_rows(&query, arena, &batch->rows);
    }
}

static int64_t read_slot(wg_registry *registry, const wg_slot_id *slot, wg_placement *row, wg_error *error)
{
    int64_t type = 0;
    wg_query query = WG_QUERY(
        &registry->sql, error,
        "SELECT type, xs[i], ys[i], zs[i], qxs[i], qys[i], qzs[i], qws[i], scales[i] FROM ("
        "SELECT type, " ARRAYS ", array_position(keys, CAST(?4 AS integer)) AS i "
        "FROM stored_chunks c CROSS JOIN placements CROSS JOIN batch_types t "
        "WHERE cx = ?1 AND cz = ?2 AND" IS_CURRENT "AND chunk = c.number AND t.number = type AND source = ?3 "
        "OFFSET 0) found WHERE i > 0 LIMIT 1",
        SQL_INT(slot->home.x), SQL_INT(slot->home.z), SQL_TEXT(slot->source), SQL_INT((int32_t)slot->key));
    while (wg_query_row(&query)) {
        int32_t words[ARRAY_COUNT] = {(int32_t)slot->key};
        for (int i = 1; i < ARRAY_COUNT; i++)
            words[i] = (int32_t)wg_query_int(&query, i);
        memcpy(row, words, sizeof words);
        type = wg_query_int(&query, 0);
    }
    return type;
}

static void insert_batches(wg_registry *registry, int64_t number, const wg_chunk *chunk,
                           const char *except_rules, wg_error *error)
{
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        if (batch->origin != WG_BATCH_NEW || wg_rule_set_has(except_rules, batch->type.rule))
            continue;
        int64_t type = wg_number_of_type(&registry->names, &batch->type, error);
        if (batch->count == 0)
            continue;
        size_t size = size_of_array(batch->count);
        uint8_t *bytes = malloc(ARRAY_COUNT * size);
        if (!bytes) {
            wg_fail_memory(error);
            return;
        }
        wg_sql_value values[2 + ARRAY_COUNT] = {SQL_INT_IF(number != WG_NEWEST_CHUNK, number), SQL_INT(type)};
        for (size_t field = 0; field < ARRAY_COUNT; field++)
            values[2 + field] = array_of(batch->rows, batch->count, field, bytes + field * size);
        wg_query_run(
            wg_query_start(wg_about_chunk(&registry->sql, chunk->at), error,
                           "INSERT INTO placements VALUES (coalesce(?, currval('stored_chunks_number_seq')), "
                           "?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                           values, WG_COUNT(values)));
        free(bytes);
    }
}

static bool is_within(const wg_outline *outline, const wg_placement *row)
{
    return row->position[0] >= floor(outline->min_x * WG_POSITION_STEPS) &&
           row->position[0] <= ceil(outline->max_x * WG_POSITION_STEPS) &&
           row->position[2] >= floor(outline->min_z * WG_POSITION_STEPS) &&
           row->position[2] <= ceil(outline->max_z * WG_POSITION_STEPS);
}

static void lift_rows(wg_registry *registry, wg_chunk_coord at, const wg_outline *within, wg_row_lifter *lift,
                      void *context, wg_error *error)
{
    wg_arena arena = {0};
    wg_query query = WG_QUERY(&registry->sql, error,
                              "SELECT " ARRAYS ", chunk, type, source" OF_CHUNK
                              "AND kind IN ('prop', 'light') AND strpos(source, '@') = 0",
                              SQL_INT(at.x), SQL_INT(at.z));
    while (wg_query_row(&query)) {
        wg_placement *rows;
        size_t count = read_rows(&query, &arena, &rows);
        const char *source = wg_query_borrow(&query, ARRAY_COUNT + 2);
        bool has_moved = false;
        for (size_t i = 0; i < count; i++) {
            int32_t steps = is_within(within, &rows[i]) ? lift(context, at, source, &rows[i]) : 0;
            rows[i].position[1] += steps;
            has_moved |= steps != 0;
        }
        uint8_t *bytes = WG_ARRAY(&arena, uint8_t, size_of_array(count));
        if (!bytes)
            wg_fail_memory(error);
        else if (has_moved)
            wg_query_run(
                WG_QUERY(&registry->sql, error, "UPDATE placements SET ys = ? WHERE chunk = ? AND type = ?",
                         array_of(rows, count, Y_ARRAY, bytes), SQL_INT(wg_query_int(&query, ARRAY_COUNT)),
                         SQL_INT(wg_query_int(&query, ARRAY_COUNT + 1))));
    }
    wg_arena_free(&arena);
}

const wg_placement_store wg_postgres_placements = {read_batches, read_slot, insert_batches, lift_rows};
