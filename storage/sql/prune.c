/* Drops old history and receipts, a batch at a time. */
#include "storage/history.h"

#include "storage/journal.h"
#include "storage/sql/registry.h"

#include <stdio.h>

/* Drops a shared state's whole group, unless the feature's next entry uses that group. If it does not, no
 * later one does. */
static void drop_state(wg_sql *sql, const char *id, int64_t number, wg_error *error)
{
    wg_query_run(WG_QUERY(
        sql, error,
        "DELETE FROM states WHERE number BETWEEN (?1 & ~3) AND (?1 | 3) AND NOT coalesce(("
        "SELECT ?1 / 4 IN (before_state / 4, after_state / 4, before_private / 4, after_private / 4) "
        "FROM history WHERE id = ?2 ORDER BY history.number LIMIT 1), FALSE)",
        SQL_INT(number), SQL_TEXT(id)));
}

/* `entry` is at a row of the query below. */
static bool drop_entry(wg_sql *sql, const wg_query *entry)
{
    wg_error *error = entry->error;
    char id[WG_ID_SIZE];
    int64_t number = wg_query_int(entry, 0);
    int64_t states[4];
    snprintf(id, sizeof id, "%s", wg_query_borrow(entry, 3));
    for (int i = 0; i < 4; i++)
        states[i] = wg_query_int(entry, 4 + i);

    /* With a gap in a feature's history, a revert could undo the edits in the gap. Likewise with one among
     * the sculpts, and a sculpt that stays keeps its props' entries. */
    int64_t dropped = wg_query_changes(
        WG_QUERY(sql, error,
                 "DELETE FROM history WHERE number = ?1 "
                 "AND NOT EXISTS (SELECT 1 FROM history WHERE id = ?2 AND number < ?1) "
                 "AND NOT (op = 'sculpt' AND EXISTS (SELECT 1 FROM strokes WHERE entry < ?1)) "
                 "AND NOT EXISTS (SELECT 1 FROM strokes WHERE entry = cause)",
                 SQL_INT(number), SQL_TEXT(id)));
    if (dropped == 0)
        return false;
    wg_query_run(
        WG_QUERY(sql, error, "DELETE FROM undone WHERE id = ? AND last = ?", SQL_TEXT(id), SQL_INT(number)));
    wg_query_run(WG_QUERY(sql, error, "DELETE FROM strokes WHERE entry = ?", SQL_INT(number)));
    for (int i = 0; i < 4; i++)
        if (states[i] != 0)
            drop_state(sql, id, states[i], error);
    return true;
}

/* Returns whether there are more to look at. */
static bool drop_entries(wg_sql *sql, wg_pruning *pruning, wg_error *error)
{
    size_t count = 0;
    wg_query entry =
        WG_QUERY(sql, error,
                 "SELECT number, rev, CASE WHEN ? THEN coalesce(served_ms, at_ms) ELSE at_ms END, id, "
                 "before_state, after_state, before_private, after_private "
                 "FROM history WHERE number > ? ORDER BY number LIMIT ?",
                 SQL_BOOL(pruning->by_age), SQL_INT(pruning->cursor), SQL_INT(pruning->batch_rows));
    for (; wg_query_row(&entry); count++) {
        int64_t at_ms = wg_query_int(&entry, 2);
        bool is_old = at_ms < pruning->before_ms;
        /* By the system's clock an old entry may follow any young one. By the served clock it follows only
         * those that format 1 has dated in the future. */
        if (wg_query_int(&entry, 1) > pruning->rev ||
            (pruning->by_age && !is_old && at_ms <= pruning->served_ms)) {
            wg_query_stop(&entry);
            return false;
        }
        pruning->cursor = wg_query_int(&entry, 0);
        pruning->dropped += is_old && drop_entry(sql, &entry);
    }
    return count == pruning->batch_rows;
}

/* Returns whether it dropped any, in which case there may be more. */
static bool drop_receipts(wg_sql *sql, const wg_pruning *pruning, wg_error *error)
{
    return wg_query_changes(WG_QUERY(sql, error,
                                     "DELETE FROM receipts WHERE at_ms < ? "
                                     "AND number IN (SELECT number FROM receipts ORDER BY number LIMIT ?)",
                                     SQL_INT(pruning->served_ms - WG_RECEIPT_LIFE_MS),
                                     SQL_INT(pruning->batch_rows))) > 0;
}

wg_status wg_registry_prune(wg_registry *writer, wg_pruning *pruning, wg_error *error)
{
    wg_pruning next = *pruning;
    wg_registry_begin(writer, error);
    wg_registry_lift_cap(writer, error);
    if (next.rev == 0)
        wg_registry_get_rev(writer, &next.rev, error);
    next.done = !drop_entries(&writer->sql, &next, error);
    if (next.dropped > pruning->dropped)
        wg_registry_note_history_removal(writer, error);
    next.done &= !drop_receipts(&writer->sql, &next, error);
    if (wg_registry_end(writer, error) == WG_OK)
        *pruning = next;
    return error->status;
}
