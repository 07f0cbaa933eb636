/* Walks through the history, without reading its values. */
#include "storage/history.h"

#include "storage/sqlite/registry.h"

/* Format 1 did not tell the timers from an actor of their name, who thus loses only its restores to them. */
#define BY_TIMER "coalesce(by_timer, actor = 'timer' AND op = 'restore')"
#define SELECT_ROWS \
    "SELECT number, rev, id, actor, op, " BY_TIMER ", typeof(before) != 'null' FROM history h "
#define IS_NOT_UNDONE                                                                                \
    "NOT cancelled AND number < coalesce((SELECT first FROM undone u WHERE u.id = h.id AND last >= " \
    "h.number "                                                                                      \
    "ORDER BY last LIMIT 1), number + 1) "

/* Returns whether it came to the end. */
static bool visit_rows(wg_query query, wg_history_visitor *visit, void *context)
{
    while (wg_query_row(&query)) {
        wg_history_row row = {.number = wg_query_int(&query, 0),
                              .rev = wg_query_int(&query, 1),
                              .id = wg_query_borrow(&query, 2),
                              .actor = wg_query_borrow(&query, 3),
                              .op = wg_query_borrow(&query, 4),
                              .by_timer = wg_query_int(&query, 5) != 0,
                              .existed = wg_query_int(&query, 6) != 0};
        if (query.error->status == WG_OK && !visit(context, &row)) {
            wg_query_stop(&query);
            return false;
        }
    }
    return query.error->status == WG_OK;
}

/* Revs rise with the numbers, so bisection does the work of an index. */
wg_status wg_registry_history_before(wg_registry *registry, int64_t rev, int64_t *number, wg_error *error)
{
    int64_t low = 0;
    int64_t high = wg_query_number(WG_QUERY_PLAIN(&registry->sql, error, "SELECT max(number) FROM history"));
    while (low < high && error->status == WG_OK) {
        int64_t middle = high - (high - low) / 2;
        if (wg_query_number(
                WG_QUERY(&registry->sql, error,
                         "SELECT rev >= ? FROM history WHERE number <= ? ORDER BY number DESC LIMIT 1",
                         SQL_INT(rev), SQL_INT(middle))))
            high = middle - 1;
        else
            low = middle;
    }
    *number = low;
    return error->status;
}

wg_status wg_registry_walk_history(wg_registry *registry, int64_t after, wg_history_visitor *visit,
                                   void *context, wg_error *error)
{
    visit_rows(WG_QUERY(&registry->sql, error,
                        SELECT_ROWS "WHERE number > ? AND " IS_NOT_UNDONE "ORDER BY number", SQL_INT(after)),
               visit, context);
    return error->status;
}

wg_status wg_registry_walk_actor(wg_registry *registry, const char *actor, int64_t since_ms, int64_t after,
                                 wg_history_visitor *visit, void *context, wg_error *error)
{
    visit_rows(WG_QUERY(&registry->sql, error,
                        SELECT_ROWS "WHERE actor = ? AND number > ? AND at_ms >= ? AND NOT " BY_TIMER
                                    " AND " IS_NOT_UNDONE "ORDER BY number",
                        SQL_TEXT(actor), SQL_INT(after), SQL_INT(since_ms)),
               visit, context);
    return error->status;
}

/* Reads the stretches between undone ranges, and so never the entries within them. */
wg_status wg_registry_walk_feature(wg_registry *registry, const char *id, int64_t first,
                                   wg_history_visitor *visit, void *context, wg_error *error)
{
    for (int64_t end = INT64_MAX; end > first;) {
        int64_t undone_first = 0, undone_last = 0;
        wg_query range =
            WG_QUERY(&registry->sql, error,
                     "SELECT first, last FROM undone WHERE id = ? AND last < ? ORDER BY last DESC LIMIT 1",
                     SQL_TEXT(id), SQL_INT(end));
        while (wg_query_row(&range)) {
            undone_first = wg_query_int(&range, 0);
            undone_last = wg_query_int(&range, 1);
        }
        if (undone_first > undone_last)
            wg_sql_damaged(error, "a revert undoes entries that come after it");
        wg_query rows =
            WG_QUERY(&registry->sql, error,
                     SELECT_ROWS "WHERE id = ? AND number >= ? AND number < ? AND NOT cancelled "
                                 "ORDER BY number DESC",
                     SQL_TEXT(id), SQL_INT(undone_last < first ? first : undone_last + 1), SQL_INT(end));
        end = visit_rows(rows, visit, context) ? undone_first : first;
    }
    return error->status;
}
