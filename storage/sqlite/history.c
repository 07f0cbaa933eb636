/* What each edit did, and what it was answered. */
#include "storage/sqlite/registry.h"

wg_status wg_registry_get_rev(wg_registry *registry, int64_t *rev, wg_error *error)
{
    *rev = wg_query_number(WG_QUERY_PLAIN(&registry->sql, error, "SELECT rev FROM counters"));
    return error->status;
}

wg_status wg_registry_add_history(wg_registry *registry, const wg_history_entry *entry, wg_error *error)
{
    wg_query_run(
        WG_QUERY(&registry->sql, error, "UPDATE counters SET rev = ?1 WHERE rev < ?1", SQL_INT(entry->rev)));
    return wg_query_run(WG_QUERY(
        &registry->sql, error, "INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        SQL_INT(entry->rev), SQL_INT(entry->at_ms), SQL_TEXT(entry->actor), SQL_TEXT(entry->op),
        SQL_TEXT(entry->id), SQL_INT(entry->cancelled), SQL_TEXT(entry->before), SQL_TEXT(entry->after)));
}

wg_status wg_registry_cancel_history(wg_registry *registry, int64_t number, wg_error *error)
{
    return wg_query_run(WG_QUERY(&registry->sql, error, "UPDATE history SET cancelled = 1 WHERE number = ?",
                                 SQL_INT(number)));
}

static wg_status read_history(wg_query query, wg_arena *arena, wg_history *history)
{
    *history = (wg_history){0};
    while (wg_query_row(&query)) {
        history->entries =
            wg_query_grow(&query, arena, history->entries, history->count, sizeof *history->entries);
        if (!history->entries)
            continue;
        history->entries[history->count++] = (wg_history_entry){
            .number = wg_query_int(&query, 0),
            .id = wg_query_name(&query, 1, arena),
            .rev = wg_query_int(&query, 2),
            .actor = wg_query_text(&query, 3, arena),
            .op = wg_query_text(&query, 4, arena),
            .before = wg_query_text(&query, 5, arena),
            .after = wg_query_text(&query, 6, arena),
        };
    }
    if (query.error->status != WG_OK)
        history->count = 0;
    return query.error->status;
}

wg_status wg_registry_history_by(wg_registry *registry, const char *actor, int64_t since_rev,
                                 int64_t since_ms, wg_arena *arena, wg_history *history, wg_error *error)
{
    return read_history(
        WG_QUERY(&registry->sql, error,
                 "SELECT min(number), id, NULL, NULL, NULL, NULL, NULL FROM history "
                 "INDEXED BY history_by_actor "
                 "WHERE actor = ? AND rev >= ? AND at_ms >= ? AND NOT cancelled GROUP BY id ORDER BY 1",
                 SQL_TEXT(actor), SQL_INT(since_rev), SQL_INT(since_ms)),
        arena, history);
}

wg_status wg_registry_history_of(wg_registry *registry, const char *id, int64_t number, wg_arena *arena,
                                 wg_history *history, wg_error *error)
{
    return read_history(WG_QUERY(&registry->sql, error,
                                 "SELECT number, id, rev, actor, op, before, after FROM history "
                                 "WHERE id = ? AND number >= ? AND NOT cancelled ORDER BY number DESC",
                                 SQL_TEXT(id), SQL_INT(number)),
                        arena, history);
}

wg_status wg_registry_get_receipt(wg_registry *registry, wg_arena *arena, wg_receipt *receipt,
                                  wg_error *error)
{
    wg_query query = WG_QUERY(&registry->sql, error,
                              "SELECT at_ms, digest, result FROM receipts WHERE owner = ? AND key = ?",
                              SQL_TEXT(receipt->owner), SQL_TEXT(receipt->key));
    while (wg_query_row(&query)) {
        receipt->at_ms = wg_query_int(&query, 0);
        receipt->digest = (uint64_t)wg_query_int(&query, 1);
        const void *result = sqlite3_column_blob(query.statement, 2);
        receipt->result_size = (size_t)sqlite3_column_bytes(query.statement, 2);
        receipt->result = result ? wg_arena_copy(arena, result, receipt->result_size, 1) : NULL;
        if (!receipt->result)
            wg_fail_memory(error);
    }
    return error->status;
}

wg_status wg_registry_add_receipt(wg_registry *registry, const wg_receipt *receipt, int64_t expired_ms,
                                  wg_error *error)
{
    wg_query_run(
        WG_QUERY(&registry->sql, error,
                 "DELETE FROM receipts WHERE number < (SELECT min(number) + 4 FROM receipts) AND at_ms < ?",
                 SQL_INT(expired_ms)));
    return wg_query_run(WG_QUERY(&registry->sql, error, "INSERT INTO receipts VALUES (NULL, ?, ?, ?, ?, ?)",
                                 SQL_TEXT(receipt->owner), SQL_TEXT(receipt->key), SQL_INT(receipt->at_ms),
                                 SQL_INT(receipt->digest), SQL_BLOB(receipt->result, receipt->result_size)));
}
