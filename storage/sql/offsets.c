/* Offsets: the players', and those of kept ground. A chunk's are the sum of both. */
#include "storage/offset_coding.h"
#include "storage/sql/registry.h"

#include <stdlib.h>
#include <string.h>

#define FROM_PLAYERS " FROM offsets WHERE length(steps) > 0 "
#define FROM_KEPT " FROM kept_ground WHERE edition = (SELECT ground FROM current_edition) "
#define IN_COLUMN "AND cx = ?1 AND cz BETWEEN ?2 AND ?3 "

/* Moves `*x` on to the first column of chunks that has offsets. False if there is none up to `last`. */
static bool seek_column(wg_registry *registry, int32_t *x, int32_t last, wg_error *error)
{
    bool found = false;
    wg_query query = WG_QUERY(wg_about_chunk(&registry->sql, (wg_chunk_coord){*x, INT32_MIN}), error,
                              "SELECT cx FROM offsets WHERE cx BETWEEN ?1 AND ?2 UNION ALL "
                              "SELECT cx" FROM_KEPT "AND cx BETWEEN ?1 AND ?2 ORDER BY cx LIMIT 1",
                              SQL_INT(*x), SQL_INT(last));
    while (wg_query_row(&query)) {
        *x = (int32_t)wg_query_int(&query, 0);
        found = true;
    }
    return found;
}

wg_status wg_registry_list_sculpted(wg_registry *registry, wg_chunk_block block, wg_arena *arena,
                                    wg_chunk_coord **chunks, size_t *count, wg_error *error)
{
    *chunks = NULL;
    *count = 0;
    wg_absences absent = wg_registry_absences(registry, error);
    if (absent.no_sculpting && absent.no_kept_ground)
        return error->status;
    const char *text = absent.no_kept_ground ? "SELECT cz" FROM_PLAYERS IN_COLUMN "ORDER BY cz"
                                             : "SELECT cz" FROM_PLAYERS IN_COLUMN
                                               "UNION SELECT cz" FROM_KEPT IN_COLUMN "ORDER BY cz";
    /* Column by column, or the index would be read from one end of the world to the other. The column after
     * one that has some is likely to have more, and is not sought. */
    bool had_some = false;
    for (int32_t x = block.first.x; had_some || seek_column(registry, &x, block.last.x, error); x++) {
        size_t count_before = *count;
        wg_query query =
            WG_QUERY(&registry->sql, error, text, SQL_INT(x), SQL_INT(block.first.z), SQL_INT(block.last.z));
        while (wg_query_row(&query)) {
            *chunks = wg_query_grow(&query, arena, *chunks, *count, sizeof **chunks);
            if (*chunks)
                (*chunks)[(*count)++] = (wg_chunk_coord){x, (int32_t)wg_query_int(&query, 0)};
        }
        had_some = *count > count_before;
        if (x == block.last.x)
            break;
    }
    if (error->status != WG_OK)
        *count = 0;
    return error->status;
}

static size_t count_of(const wg_offsets *offsets)
{
    return (size_t)offsets->side * (size_t)offsets->side;
}

/* Adds `sign` times the steps of each row that the query gives. */
static wg_status add_rows(wg_query query, int sign, wg_offsets *sum)
{
    wg_offsets part = {sum->at, sum->side, NULL};
    while (wg_query_row(&query)) {
        size_t size;
        const uint8_t *bytes = wg_query_blob(&query, 0, &size);
        if (!part.steps)
            part.steps = malloc(count_of(sum) * sizeof *part.steps);
        if (!part.steps)
            wg_fail_memory(query.error);
        else if (wg_query_int(&query, 1) != sum->side) /* a reload to another grid has been overtaken */
            wg_fail(query.error, WG_CONFLICT,
                    "chunk_size and sample_size cannot change once the ground has been sculpted");
        else if (!wg_offsets_decode(bytes, size, &part))
            wg_sql_damaged(query.error, "a chunk's sculpting cannot be read");
        else
            for (size_t i = 0; i < count_of(sum); i++)
                sum->steps[i] = (int32_t)((uint32_t)sum->steps[i] + (uint32_t)sign * (uint32_t)part.steps[i]);
    }
    free(part.steps);
    return query.error->status;
}

static wg_query kept_row(wg_registry *registry, wg_chunk_coord at, wg_error *error)
{
    return WG_QUERY(&registry->sql, error,
                    "SELECT steps, side" FROM_KEPT "AND cx = ? AND cz = ? AND length(steps) > 0",
                    SQL_INT(at.x), SQL_INT(at.z));
}

wg_status wg_registry_get_kept_offsets(wg_registry *registry, wg_offsets *offsets, wg_error *error)
{
    memset(offsets->steps, 0, count_of(offsets) * sizeof *offsets->steps);
    if (wg_registry_absences(registry, error).no_kept_ground)
        return error->status;
    return add_rows(kept_row(registry, offsets->at, error), 1, offsets);
}

wg_status wg_registry_get_offsets(wg_registry *registry, wg_offsets *offsets, wg_error *error)
{
    wg_registry_get_kept_offsets(registry, offsets, error);
    return add_rows(WG_QUERY(&registry->sql, error, "SELECT steps, side" FROM_PLAYERS "AND cx = ? AND cz = ?",
                             SQL_INT(offsets->at.x), SQL_INT(offsets->at.z)),
                    1, offsets);
}

/* The value lasts as long as `bytes`. An empty one is not NULL. */
static wg_sql_value blob_of(const wg_buffer *bytes, wg_error *error)
{
    if (bytes->failed)
        wg_fail_memory(error);
    return (wg_sql_value)SQL_BLOB(bytes->size > 0 ? bytes->data : (const void *)"", bytes->size);
}

#define INTO_OFFSETS " INTO offsets (cx, cz, side, steps) VALUES (?, ?, ?, ?) "

wg_status wg_registry_put_offsets(wg_registry *registry, const wg_offsets *offsets, wg_error *error)
{
    size_t size = count_of(offsets) * sizeof *offsets->steps;
    wg_offsets players = {offsets->at, offsets->side, malloc(size)};
    if (!players.steps)
        return wg_fail_memory(error);
    memcpy(players.steps, offsets->steps, size);
    add_rows(kept_row(registry, offsets->at, error), -1, &players);
    wg_buffer bytes = {0};
    wg_offsets_encode(&players, &bytes);
    wg_query_run(WG_QUERY(
        &registry->sql, error,
        WG_EITHER(&registry->sql, "REPLACE" INTO_OFFSETS,
                  "INSERT" INTO_OFFSETS
                  "ON CONFLICT (cx, cz) DO UPDATE SET (number, cx, cz, side, steps) = ROW(excluded.*)"),
        SQL_INT(offsets->at.x), SQL_INT(offsets->at.z), SQL_INT(offsets->side), blob_of(&bytes, error)));
    wg_buffer_free(&bytes);
    free(players.steps);
    return error->status;
}

wg_status wg_registry_prepare_kept_ground(wg_registry *registry, const wg_offsets *offsets, bool kept,
                                          const wg_outlines *yards, wg_error *error)
{
    wg_buffer steps = {0}, corners = {0};
    wg_offsets_encode(offsets, &steps);
    for (size_t i = 0; i < yards->count; i++) {
        const wg_outline *yard = &yards->items[i];
        const double four[] = {yard->min_x, yard->min_z, yard->max_x, yard->max_z};
        wg_buffer_append(&corners, four, sizeof four);
    }
    wg_query_run(WG_QUERY(
        &registry->sql, error,
        "INSERT INTO kept_ground VALUES ((SELECT number + 1 FROM current_edition), ?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (edition, cx, cz) DO UPDATE "
        "SET kept = excluded.kept, side = excluded.side, steps = excluded.steps, yards = excluded.yards",
        SQL_INT(offsets->at.x), SQL_INT(offsets->at.z), SQL_BOOL(kept), SQL_INT(offsets->side),
        blob_of(&steps, error), blob_of(&corners, error)));
    wg_buffer_free(&corners);
    wg_buffer_free(&steps);
    return error->status;
}

wg_status wg_registry_get_kept_yards(wg_registry *registry, wg_chunk_coord at, wg_arena *arena,
                                     wg_outlines *yards, wg_error *error)
{
    *yards = (wg_outlines){0};
    wg_query query = WG_QUERY(&registry->sql, error,
                              "SELECT yards" FROM_KEPT "AND cx = ? AND cz = ? AND length(yards) > 0",
                              SQL_INT(at.x), SQL_INT(at.z));
    while (wg_query_row(&query)) {
        size_t size;
        const uint8_t *bytes = wg_query_blob(&query, 0, &size);
        double four[4];
        size_t count = size / sizeof four;
        for (size_t i = 0; bytes && i < count && error->status == WG_OK; i++) {
            memcpy(four, bytes + i * sizeof four, sizeof four);
            yards->items = wg_query_grow(&query, arena, yards->items, yards->count, sizeof *yards->items);
            if (yards->items)
                yards->items[yards->count++] = (wg_outline){four[0], four[1], four[2], four[3], 0};
        }
    }
    if (error->status != WG_OK)
        yards->count = 0;
    return error->status;
}

wg_status wg_registry_offsets_side(wg_registry *registry, int32_t *side, wg_error *error)
{
    *side =
        (int32_t)wg_query_number(WG_QUERY_PLAIN(&registry->sql, error,
                                                "SELECT side" FROM_PLAYERS "UNION ALL SELECT side" FROM_KEPT
                                                "UNION ALL SELECT side FROM strokes LIMIT 1"));
    return error->status;
}

static wg_chunk_coord read_coord(const wg_query *query)
{
    return (wg_chunk_coord){(int32_t)wg_query_int(query, 0), (int32_t)wg_query_int(query, 1)};
}

size_t wg_registry_sculpted_after(wg_registry *registry, int64_t *cursor, wg_sculpted_chunk *chunks,
                                  size_t most, wg_error *error)
{
    size_t count = 0;
    wg_query query =
        WG_QUERY(&registry->sql, error,
                 "SELECT cx, cz, length(steps), number FROM offsets WHERE number > ? ORDER BY number LIMIT ?",
                 SQL_INT(*cursor), SQL_INT(most));
    while (wg_query_row(&query)) {
        chunks[count++] = (wg_sculpted_chunk){read_coord(&query), wg_query_int(&query, 2) == 0};
        *cursor = wg_query_int(&query, 3);
    }
    return error->status == WG_OK ? count : 0;
}

wg_status wg_registry_walk_kept_ground(wg_registry *registry, wg_kept_ground_visitor *visit, void *context,
                                       wg_error *error)
{
    wg_query query = WG_QUERY_PLAIN(&registry->sql, error, "SELECT cx, cz, kept" FROM_KEPT);
    while (wg_query_row(&query))
        visit(context, read_coord(&query), wg_query_int(&query, 2) != 0);
    return error->status;
}
