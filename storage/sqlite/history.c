/* Writes the history, and reads an entry's values back. schema.sql says how large states are shared. */
#include "storage/history.h"

#include "storage/sqlite/registry.h"

#include <string.h>

/* In bytes. A shorter state is cheaper to repeat than to refer to. */
enum { LEAST_SHARED = 48 };

/* What stands in a stored feature map where a shared state belongs. JSON has no such characters. */
enum { STATE_MARK = 1, PRIVATE_MARK = 2 };

wg_status wg_registry_get_rev(wg_registry *registry, int64_t *rev, wg_error *error)
{
    *rev = wg_query_number(WG_QUERY_PLAIN(&registry->sql, error, "SELECT rev FROM counters"));
    return error->status;
}

wg_status wg_registry_get_clocks(wg_registry *registry, wg_clocks *clocks, wg_error *error)
{
    *clocks = (wg_clocks){0};
    wg_query query =
        WG_QUERY_PLAIN(&registry->sql, error, "SELECT unix_ms, served_ms, timer_ms FROM counters");
    while (wg_query_row(&query))
        *clocks = (wg_clocks){wg_query_int(&query, 0), wg_query_int(&query, 1), wg_query_int(&query, 2)};
    return error->status;
}

wg_status wg_registry_put_clocks(wg_registry *registry, const wg_clocks *clocks, wg_error *error)
{
    return wg_query_run(WG_QUERY(
        &registry->sql, error,
        "UPDATE counters SET unix_ms = ?1, served_ms = ?2, timer_ms = ?3 WHERE rev > 0 AND served_ms <= ?2",
        SQL_INT(clocks->unix_ms), SQL_INT(clocks->served_ms), SQL_INT(clocks->timer_ms)));
}

static bool is_shared(const char *state)
{
    return state && strnlen(state, LEAST_SHARED) == LEAST_SHARED;
}

static bool has_shared(const wg_feature *feature)
{
    return feature && (is_shared(feature->state) || is_shared(feature->private_state));
}

/* Replaces the "{}" at `empty`. */
static void put_mark(char *empty, char mark)
{
    *empty = mark;
    memmove(empty + 1, empty + 2, strlen(empty + 2) + 1);
}

/* The feature map as JSON, with a mark in place of each state that is shared. */
static const char *marked_json(const wg_feature *feature, wg_arena *arena, wg_error *error)
{
    static const char private_key[] = ",\"private\":";
    if (!feature)
        return NULL;
    wg_feature rest = *feature;
    rest.state = is_shared(rest.state) ? NULL : rest.state;
    rest.private_state = is_shared(rest.private_state) ? NULL : rest.private_state;
    char *json = wg_feature_to_json(&rest, arena);
    if (!json) {
        wg_fail_memory(error);
        return NULL;
    }
    /* Keys are sorted: "state" is the last, and no map comes before "private". */
    if (is_shared(feature->state))
        put_mark(json + strlen(json) - strlen("{}}"), STATE_MARK);
    if (is_shared(feature->private_state))
        put_mark(strstr(json, private_key) + strlen(private_key), PRIVATE_MARK);
    return json;
}

/* The rows of `states` that an entry has for one of the two keys; 0 for none. */
typedef struct state_pair {
    int64_t before, after;
} state_pair;

static int64_t share(wg_registry *registry, const char *state, state_pair last, wg_error *error)
{
    if (!is_shared(state))
        return 0;
    int64_t number = wg_query_number(WG_QUERY(&registry->sql, error,
                                              "SELECT number FROM states WHERE number IN (?, ?) AND text = ?",
                                              SQL_INT(last.before), SQL_INT(last.after), SQL_TEXT(state)));
    if (number != 0)
        return number;
    wg_query_run(WG_QUERY(&registry->sql, error, "INSERT INTO states VALUES (NULL, ?)", SQL_TEXT(state)));
    return sqlite3_last_insert_rowid(registry->sql.db);
}

/* `last` is of the feature's entry before this one. */
static state_pair share_pair(wg_registry *registry, const char *before, const char *after, state_pair last,
                             wg_error *error)
{
    int64_t number = share(registry, before, last, error);
    bool unchanged = before && after && strcmp(before, after) == 0;
    return (state_pair){number, unchanged ? number : share(registry, after, last, error)};
}

static void share_states(wg_registry *registry, const wg_history_entry *entry, state_pair *state,
                         state_pair *private_state, wg_error *error)
{
    static const wg_feature nothing;
    wg_query query = WG_QUERY(&registry->sql, error,
                              "SELECT before_state, after_state, before_private, after_private FROM history "
                              "WHERE id = ? ORDER BY number DESC LIMIT 1",
                              SQL_TEXT(entry->id));
    while (wg_query_row(&query)) {
        *state = (state_pair){wg_query_int(&query, 0), wg_query_int(&query, 1)};
        *private_state = (state_pair){wg_query_int(&query, 2), wg_query_int(&query, 3)};
    }
    const wg_feature *before = entry->before ? entry->before : &nothing;
    const wg_feature *after = entry->after ? entry->after : &nothing;
    *state = share_pair(registry, before->state, after->state, *state, error);
    *private_state = share_pair(registry, before->private_state, after->private_state, *private_state, error);
}

/* The new range takes in those that lie within it. */
static void add_undone(wg_registry *registry, const char *id, int64_t first, int64_t last, wg_error *error)
{
    wg_query_run(WG_QUERY(&registry->sql, error, "DELETE FROM undone WHERE id = ? AND last > ?", SQL_TEXT(id),
                          SQL_INT(first)));
    wg_query_run(WG_QUERY(&registry->sql, error, "INSERT INTO undone (id, first, last) VALUES (?, ?, ?)",
                          SQL_TEXT(id), SQL_INT(first), SQL_INT(last)));
}

static void add_entry(wg_registry *registry, const wg_history_edit *edit, const wg_history_entry *entry,
                      wg_arena *scratch, wg_error *error)
{
    state_pair state = {0}, private_state = {0};
    if (has_shared(entry->before) || has_shared(entry->after))
        share_states(registry, entry, &state, &private_state, error);
    const char *before = marked_json(entry->before, scratch, error);
    const char *after = marked_json(entry->after, scratch, error);
    wg_query_run(WG_QUERY(&registry->sql, error,
                          "INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?)",
                          SQL_INT(edit->rev), SQL_INT(edit->at.unix_ms), SQL_TEXT(edit->actor),
                          SQL_TEXT(entry->op), SQL_TEXT(entry->id), SQL_TEXT(before), SQL_TEXT(after),
                          SQL_INT(edit->at.served_ms), SQL_INT(edit->by_timer), SQL_INT(state.before),
                          SQL_INT(state.after), SQL_INT(private_state.before), SQL_INT(private_state.after)));
    if (entry->undoes)
        add_undone(registry, entry->id, entry->undoes, sqlite3_last_insert_rowid(registry->sql.db), error);
}

wg_status wg_registry_add_history(wg_registry *registry, const wg_history_edit *edit, wg_error *error)
{
    wg_query_run(WG_QUERY(&registry->sql, error,
                          "UPDATE counters SET rev = ?, unix_ms = ?, served_ms = ?, timer_ms = ?",
                          SQL_INT(edit->rev), SQL_INT(edit->at.unix_ms), SQL_INT(edit->at.served_ms),
                          SQL_INT(edit->at.timer_ms)));
    wg_arena scratch = {0};
    for (size_t i = 0; i < edit->count && error->status == WG_OK; i++) {
        wg_arena_reset(&scratch);
        add_entry(registry, edit, &edit->entries[i], &scratch, error);
    }
    wg_arena_free(&scratch);
    return error->status;
}

wg_status wg_registry_history_values(wg_registry *registry, int64_t number, wg_arena *arena,
                                     wg_feature *feature, wg_error *error)
{
    bool is_whole = false;
    wg_query query =
        WG_QUERY(&registry->sql, error,
                 "SELECT replace(replace(coalesce(before, after), char(1), coalesce(s.text, '')), "
                 "               char(2), coalesce(p.text, '')) FROM history h "
                 "LEFT JOIN states s ON s.number = iif(before IS NULL, after_state, before_state) "
                 "LEFT JOIN states p ON p.number = iif(before IS NULL, after_private, before_private) "
                 "WHERE h.number = ?",
                 SQL_INT(number));
    while (wg_query_row(&query)) {
        const char *json = wg_query_borrow(&query, 0);
        is_whole = wg_feature_from_json(json, arena, feature);
    }
    if (arena->failed)
        wg_fail_memory(error);
    return is_whole ? error->status : wg_sql_damaged(error, "an entry of the history cannot be read");
}
