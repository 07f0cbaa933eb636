/* Epochs and the journal. Only PostgreSQL has their tables. */
#include "storage/journal.h"

#include "storage/sql/lineage.h"
#include "storage/sql/signals.h"

#include <string.h>

/* What a row and its key take, beyond the entry's bytes. */
enum { ROW_BYTES = 96 };

/* The first number spells "WGat". */
#define RUNNING_CLASS "1464295796"
#define RUNNING_KEY "(hashtext(current_schema()) & 2147483647)"

int64_t wg_registry_random(wg_registry *registry, wg_error *error)
{
    return wg_query_number(WG_QUERY_PLAIN(
        &registry->sql, error, "SELECT ('x' || left(md5(gen_random_uuid()::text), 15))::bit(60)::bigint"));
}

/* Clients may hold the lost revs, and ids that were made from them. */
static void skip_revs(wg_registry *writer, wg_error *error)
{
    int64_t unix_us = wg_query_number(WG_QUERY_PLAIN(
        &writer->sql, error, "SELECT CAST(extract(epoch FROM clock_timestamp()) * 1000000 AS bigint)"));
    wg_held_counters *held = &writer->counters;
    held->rev = wg_rev_beyond(held->rev, unix_us);
    held->has_changed = true;
}

wg_status wg_registry_begin_epoch(wg_registry *writer, wg_epoch_cause cause, wg_error *error)
{
    wg_lineage old;
    if (!wg_registry_is_shared(writer) || wg_registry_get_lineage(writer, &old, error) != WG_OK)
        return error->status;
    if (cause == WG_LOST_REVS || old.has_moved)
        skip_revs(writer, error);
    int64_t epoch = wg_registry_random(writer, error) + 1;
    wg_query_run(WG_QUERY(&writer->sql, error,
                          "UPDATE lineage SET epoch = ?, definition = ?, server = ?, relation = tableoid",
                          SQL_INT(epoch), SQL_INT(cause == WG_NEW_DEFINITION ? epoch : old.definition),
                          SQL_TEXT(wg_lineage_server(writer, error))));
    /* Older entries stay, since they may yet settle a commit that is in doubt. */
    wg_journal_entry first = {
        .end = wg_query_number(WG_QUERY_PLAIN(&writer->sql, error, "SELECT max(ends_at) FROM journal")),
        .mark = epoch,
        .rev = writer->counters.rev};
    return wg_registry_add_to_journal(writer, &first, INT64_MAX, error);
}

wg_status wg_registry_note_history_removal(wg_registry *writer, wg_error *error)
{
    if (!wg_registry_is_shared(writer))
        return error->status;
    return wg_query_run(
        WG_QUERY_PLAIN(&writer->sql, error, "UPDATE lineage SET history_removals = history_removals + 1"));
}

wg_status wg_registry_read_journal(wg_registry *registry, int64_t end, wg_arena *arena,
                                   wg_journal_reading *reading, wg_error *error)
{
    *reading = (wg_journal_reading){0};
    wg_query rows =
        WG_QUERY(&registry->sql, error,
                 "SELECT ends_at, mark, rev, CASE WHEN ends_at > ?1 THEN bytes END FROM journal "
                 "WHERE ends_at >= coalesce((SELECT max(ends_at) FROM journal WHERE ends_at <= ?1), 0) "
                 "ORDER BY ends_at",
                 SQL_INT(end));
    wg_query lineage = wg_lineage_ask(registry, error);
    while (wg_query_row(&rows)) {
        wg_journal_entry entry = {
            .end = wg_query_int(&rows, 0), .mark = wg_query_int(&rows, 1), .rev = wg_query_int(&rows, 2)};
        const void *bytes = wg_query_blob(&rows, 3, &entry.size);
        if (bytes && !(entry.bytes = wg_arena_copy(arena, bytes, entry.size, 1)))
            wg_fail_memory(error);
        wg_journal_entry *entries =
            wg_query_grow(&rows, arena, reading->entries, reading->count, sizeof entry);
        if (entries)
            (reading->entries = entries)[reading->count++] = entry;
    }
    return wg_lineage_take(registry, &lineage, &reading->lineage);
}

wg_status wg_registry_add_to_journal(wg_registry *writer, wg_journal_entry *entry, int64_t keep_bytes,
                                     wg_error *error)
{
    int64_t start = entry->end, stride = keep_bytes / 16 + 1;
    entry->end += ROW_BYTES + (int64_t)entry->size;
    if (start / stride != entry->end / stride)
        wg_query_run(WG_QUERY(&writer->sql, error, "DELETE FROM journal WHERE ends_at < ?",
                              SQL_INT(start - keep_bytes)));
    wg_query_run(WG_QUERY(&writer->sql, error, "INSERT INTO journal VALUES (?, ?, ?, ?)", SQL_INT(entry->end),
                          SQL_INT(entry->mark), SQL_INT(entry->rev), SQL_BLOB(entry->bytes, entry->size)));
    return wg_registry_announce(writer, error);
}

/* The lock lasts as long as the connection. */
static wg_status mark_running(wg_registry *registry, wg_error *error)
{
    return wg_query_run(WG_QUERY_PLAIN(&registry->sql, error,
                                       "SELECT pg_advisory_lock_shared(" RUNNING_CLASS ", " RUNNING_KEY ")"));
}

wg_status wg_registry_running_ms(wg_registry *registry, int64_t *since_ms, wg_error *error)
{
    *since_ms = -1;
    wg_query query = WG_QUERY_PLAIN(
        &registry->sql, error,
        "SELECT CAST(greatest(extract(epoch FROM clock_timestamp() - written) * 1000, 0) AS bigint) "
        "FROM counters WHERE EXISTS (SELECT 1 FROM pg_locks JOIN pg_database d ON d.oid = database "
        "WHERE locktype = 'advisory' AND datname = current_database() AND classid = " RUNNING_CLASS
        " AND objid = CAST(" RUNNING_KEY " AS oid))");
    while (wg_query_row(&query))
        *since_ms = wg_query_int(&query, 0);
    return error->status;
}

bool wg_registry_await_journal(wg_registry *reader, int wake, int timeout_ms, wg_error *error)
{
    bool has_hint = wg_registry_await(reader, wake, timeout_ms, error);
    if (has_hint && reader->fence.running_in != reader->sql.session && mark_running(reader, error) == WG_OK)
        reader->fence.running_in = reader->sql.session;
    return has_hint;
}
