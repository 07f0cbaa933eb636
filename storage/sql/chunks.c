/* Chunks and their generated rows. */
#include "storage/sql/registry.h"

#include <string.h>

wg_batch *wg_add_stored_batch(wg_registry *registry, int64_t type, wg_arena *arena, wg_chunk *chunk,
                              wg_error *error)
{
    wg_batch *batches = wg_arena_grow(arena, chunk->batches, chunk->batch_count, sizeof *batches);
    if (!batches) {
        wg_fail_memory(error);
        return NULL;
    }
    chunk->batches = batches;
    wg_batch *batch = &batches[chunk->batch_count++];
    *batch = (wg_batch){.type = wg_type_of_number(&registry->names, type, arena, error),
                        .origin = WG_BATCH_STORED};
    return batch;
}

/* Returns the chunk's number, or 0. */
static int64_t read_chunk(wg_registry *registry, bool with_batches, wg_arena *arena, wg_chunk *chunk,
                          wg_error *error)
{
    int64_t number = 0;
    *chunk = (wg_chunk){.at = chunk->at, .rules_run.names = ""};
    wg_query query =
        WG_QUERY(wg_about_chunk(&registry->sql, chunk->at), error,
                 "SELECT number, rule_set, rev, (SELECT number FROM current_edition) FROM stored_chunks "
                 "WHERE cx = ? AND cz = ? AND" IS_CURRENT,
                 SQL_INT(chunk->at.x), SQL_INT(chunk->at.z));
    while (wg_query_row(&query)) {
        number = wg_query_int(&query, 0);
        chunk->stored = true;
        wg_names_use_edition(&registry->names, wg_query_int(&query, 3));
        chunk->rules_run = wg_rule_set_of_number(&registry->names, wg_query_int(&query, 1), arena, error);
        chunk->rev = wg_query_int(&query, 2);
        if (with_batches) {
            registry->backend->placements->read(registry, number, arena, chunk, error);
            wg_chunk_sort_batches(chunk);
        }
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
    wg_placement row;
    int64_t type = registry->backend->placements->read_slot(registry, slot, &row, error);
    wg_batch *batch = type != 0 ? wg_add_stored_batch(registry, type, arena, chunk, error) : NULL;
    if (!batch)
        return error->status;
    batch->rows = wg_arena_copy(arena, &row, 1, sizeof row);
    batch->count = batch->rows != NULL;
    return batch->rows ? error->status : wg_fail_memory(error);
}

static void insert_chunk(wg_registry *registry, const wg_chunk *chunk, wg_rule_set rules, wg_error *error)
{
    int64_t rule_set = wg_number_of_rule_set(&registry->names, rules, error);
    wg_query_run(WG_QUERY(wg_about_chunk(&registry->sql, chunk->at), error,
                          "INSERT INTO stored_chunks (cx, cz, rule_set) VALUES (?, ?, ?)",
                          SQL_INT(chunk->at.x), SQL_INT(chunk->at.z), SQL_INT(rule_set)));
    registry->backend->placements->insert(registry, WG_NEWEST_CHUNK, chunk, "", error);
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
        insert_chunk(registry, chunk, rules, error);
    } else if (strcmp(all, stored.rules_run.names) != 0) {
        int64_t rule_set = wg_number_of_rule_set(&registry->names, (wg_rule_set){all, 0}, error);
        wg_query_run(WG_QUERY(&registry->sql, error, "UPDATE stored_chunks SET rule_set = ? WHERE number = ?",
                              SQL_INT(rule_set), SQL_INT(number)));
        registry->backend->placements->insert(registry, number, chunk, stored.rules_run.names, error);
    }
    wg_arena_free(&arena);
    return error->status;
}

wg_status wg_registry_prepare_chunk(wg_registry *registry, const wg_chunk *chunk, wg_error *error)
{
    int64_t rule_set = wg_number_of_rule_set(&registry->names, chunk->rules_run, error);
    wg_query_run(WG_QUERY(&registry->sql, error,
                          "INSERT INTO stored_chunks (cx, cz, rule_set, rev, edition) "
                          "VALUES (?, ?, ?, ?, (SELECT number + 1 FROM current_edition))",
                          SQL_INT(chunk->at.x), SQL_INT(chunk->at.z), SQL_INT(rule_set),
                          SQL_INT(chunk->rev)));
    registry->backend->placements->insert(registry, WG_NEWEST_CHUNK, chunk, "", error);
    return error->status;
}

wg_status wg_registry_list_chunks(wg_registry *registry, int64_t after, size_t most, wg_arena *arena,
                                  wg_chunk_list *list, wg_error *error)
{
    *list = (wg_chunk_list){0};
    wg_query query =
        WG_QUERY(&registry->sql, error,
                 "SELECT number, cx, cz, rule_set, (SELECT number FROM current_edition) FROM stored_chunks "
                 "WHERE number > ? AND" IS_CURRENT "ORDER BY 1 LIMIT ?",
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
    return wg_query_run(WG_QUERY(
        wg_gathered(wg_about_chunk(&registry->sql, at)), error,
        WG_EITHER(&registry->sql, "UPDATE stored_chunks SET rev = ? WHERE cx = ? AND cz = ?",
                  "UPDATE stored_chunks SET rev = new_rev FROM (SELECT ?, ?, ?) given (new_rev, x, z) "
                  "WHERE cx = x AND cz = z"),
        SQL_INT(rev), SQL_INT(at.x), SQL_INT(at.z)));
}
