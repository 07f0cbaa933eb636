/* Writes the history, and reads an entry's values back. schema.sql says how large states are shared. */
#include "storage/history.h"

#include "storage/sql/registry.h"

#include <string.h>

/* In bytes. A shorter state is cheaper to repeat than to refer to. */
enum { LEAST_SHARED = 48 };

/* What stands in a stored feature map where a shared state belongs. JSON has no such characters. */
enum { STATE_MARK = 1, PRIVATE_MARK = 2 };

wg_status wg_registry_get_rev(wg_registry *registry, int64_t *rev, wg_error *error)
{
    *rev = registry->counters.is_held
               ? registry->counters.rev
               : wg_query_number(WG_QUERY_PLAIN(&registry->sql, error, "SELECT rev FROM counters"));
    return error->status;
}

/* No world takes a million edits a second, so the time in microseconds is beyond every rev given before it,
 * however often a backup is restored. Where the clock is plainly wrong, a long stride has to do. */
int64_t wg_rev_beyond(int64_t rev, int64_t unix_us)
{
    const int64_t stride = INT64_C(1) << 32;
    if (unix_us > rev && unix_us < WG_HIGHEST_SKIPPED_REV)
        return unix_us;
    return rev + stride + (unix_us & (stride - 1));
}

wg_status wg_registry_get_clocks(wg_registry *registry, wg_clocks *clocks, wg_error *error)
{
    *clocks = registry->counters.clocks;
    if (registry->counters.is_held)
        return error->status;
    wg_query query =
        WG_QUERY_PLAIN(&registry->sql, error, "SELECT unix_ms, served_ms, timer_ms FROM counters");
    while (wg_query_row(&query))
        *clocks = (wg_clocks){wg_query_int(&query, 0), wg_query_int(&query, 1), wg_query_int(&query, 2)};
    return error->status;
}

wg_status wg_registry_put_clocks(wg_registry *registry, const wg_clocks *clocks, wg_error *error)
{
    wg_held_counters *held = &registry->counters;
    if (held->is_held) {
        if (held->rev > 0 && held->clocks.served_ms <= clocks->served_ms)
            *held = (wg_held_counters){true, true, held->rev, *clocks};
        return error->status;
    }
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

/* `json` starts with a map that this program wrote. */
static size_t size_of_map(const char *json)
{
    size_t size = 0;
    int depth = 0;
    bool in_string = false;
    do {
        char c = json[size++];
        size += c == '\\';
        in_string ^= c == '"';
        if (!in_string)
            depth += (c == '{') - (c == '}');
    } while (depth > 0);
    return size;
}

/* One of an entry's four states. */
typedef struct state_use {
    const char *own; /* as the feature has it */
    char *spelled;   /* in the entry's JSON, if it is shared; otherwise NULL */
    size_t size;     /* of `spelled` */
    int64_t number;  /* of its row, or 0 */
} state_use;

/* An entry's `before` or `after`. */
typedef struct side {
    char *json; /* NULL if the feature did not exist */
    state_use state, private_state;
} side;

static side side_of(const wg_feature *feature, wg_arena *arena, wg_error *error)
{
    static const char private_key[] = ",\"private\":", state_key[] = ",\"state\":";
    side made = {.json = feature ? wg_feature_to_json(feature, arena) : NULL};
    if (feature && !made.json)
        wg_fail_memory(error);
    if (!made.json || !has_shared(feature))
        return made;
    /* Keys are sorted: no map comes before "private", and none between it and "state". */
    char *private_state = strstr(made.json, private_key) + strlen(private_key);
    size_t private_size = size_of_map(private_state);
    char *state = strstr(private_state + private_size, state_key) + strlen(state_key);
    if (is_shared(feature->private_state))
        made.private_state = (state_use){feature->private_state, private_state, private_size, 0};
    if (is_shared(feature->state))
        made.state = (state_use){feature->state, state, size_of_map(state), 0};
    return made;
}

static void put_mark(const state_use *use, char mark)
{
    if (!use->spelled)
        return;
    *use->spelled = mark;
    memmove(use->spelled + 1, use->spelled + use->size, strlen(use->spelled + use->size) + 1);
}

/* The later mark goes in first, since each moves the text after it. */
static void put_marks(const side *self)
{
    put_mark(&self->state, STATE_MARK);
    put_mark(&self->private_state, PRIVATE_MARK);
}

/* Finds its row in the group of the row `same`, which has the same state, or else adds one. 0 is no row. */
static void share(wg_sql *sql, state_use *use, int64_t same, wg_error *error)
{
    if (!use->spelled)
        return;
    int64_t spare = 0;
    if (same != 0) {
        wg_query group =
            WG_QUERY(wg_about_text(sql, "states"), error,
                     "SELECT number, text = ? FROM states WHERE number BETWEEN (?2 & ~3) AND (?2 | 3)",
                     SQL_TEXT_OF(use->spelled, use->size), SQL_INT(same));
        while (wg_query_row(&group)) {
            spare = wg_query_int(&group, 0) + 1;
            use->number = wg_query_int(&group, 1) ? spare - 1 : use->number;
        }
    }
    if (use->number != 0)
        return;
    use->number =
        spare % 4 != 0
            ? spare
            : wg_query_number(WG_QUERY_PLAIN(wg_about_text(sql, "states"), error,
                                             "SELECT (coalesce(max(number), 0) | 3) + 1 FROM states"));
    wg_query_run(WG_QUERY(wg_about_text(sql, "states"), error, "INSERT INTO states VALUES (?, ?)",
                          SQL_INT(use->number), SQL_TEXT_OF(use->spelled, use->size)));
}

/* `last` is the row with which the feature's entry before this one has left it. */
static void share_pair(wg_sql *sql, state_use *before, state_use *after, bool existed, int64_t last,
                       wg_error *error)
{
    share(sql, before, last, error);
    bool is_unchanged = before->own && after->own && strcmp(before->own, after->own) == 0;
    share(sql, after, is_unchanged ? before->number : existed ? 0 : last, error);
}

/* What the feature's latest entry has left behind. */
typedef struct last_entry {
    char *json; /* its `after`, marks and all, if that is the new entry's `before`; otherwise NULL */
    int64_t state, private_state;
} last_entry;

wg_query wg_query_last_entry(wg_sql *sql, const char *id, wg_error *error)
{
    return WG_QUERY(wg_about_text(sql, id), error,
                    "SELECT after, CASE WHEN after IS NULL THEN before_state ELSE after_state END, "
                    "       CASE WHEN after IS NULL THEN before_private ELSE after_private END, "
                    "       CASE WHEN served_ms IS NOT NULL THEN rev END "
                    "FROM history WHERE id = ? ORDER BY number DESC LIMIT 1",
                    SQL_TEXT(id));
}

static last_entry read_last(wg_sql *sql, const wg_history_entry *entry, wg_arena *arena, wg_error *error)
{
    last_entry last = {0};
    int64_t rev = entry->before ? entry->before->rev : 0;
    if (rev == 0 && !has_shared(entry->after))
        return last;
    wg_query query = wg_query_last_entry(sql, entry->id, error);
    while (wg_query_row(&query))
        last = (last_entry){
            rev != 0 && wg_query_int(&query, 3) == rev ? (char *)wg_query_text(&query, 0, arena) : NULL,
            wg_query_int(&query, 1), wg_query_int(&query, 2)};
    return last;
}

/* Printing JSON is half the cost of an edit, so the last entry's is used again where it can be. */
static side side_before(const wg_feature *feature, last_entry last, wg_arena *arena, wg_error *error)
{
    if (!feature || !last.json)
        return side_of(feature, arena, error);
    return (side){last.json,
                  {.own = feature->state, .number = last.state},
                  {.own = feature->private_state, .number = last.private_state}};
}

/* The new range takes in those that lie within it. */
static void add_undone(wg_registry *registry, const char *id, int64_t first, int64_t last, wg_error *error)
{
    wg_query_run(WG_QUERY(&registry->sql, error, "DELETE FROM undone WHERE id = ? AND last > ?", SQL_TEXT(id),
                          SQL_INT(first)));
    wg_query_run(WG_QUERY(&registry->sql, error, "INSERT INTO undone (id, first, last) VALUES (?, ?, ?)",
                          SQL_TEXT(id), SQL_INT(first), SQL_INT(last)));
}

static void add_stroke(wg_registry *registry, int64_t number, const wg_stroke *stroke, wg_error *error)
{
    for (const wg_stroke_part *part = stroke->parts; part < stroke->parts + stroke->count; part++)
        wg_query_run(
            WG_QUERY(&registry->sql, error, "INSERT INTO strokes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     SQL_INT(number), SQL_INT(part->at.x), SQL_INT(part->at.z), SQL_REAL(part->bounds.min_x),
                     SQL_REAL(part->bounds.min_z), SQL_REAL(part->bounds.max_x), SQL_REAL(part->bounds.max_z),
                     SQL_BOOL(stroke->props_stay), SQL_INT(stroke->side), SQL_BLOB(part->bytes, part->size)));
}

#define INTO_HISTORY                                                                                  \
    "INSERT INTO history (rev, at_ms, actor, op, id, cancelled, before, after, served_ms, by_timer, " \
    "before_state, after_state, before_private, after_private, cause) "
#define HISTORY_VALUES "?, ?, ?, ?, ?, FALSE, ?, ?, ?, ?, ?, ?, ?, ?, ?"

/* `*sculpt` is the number of the last entry with a stroke. */
static void add_entry(wg_registry *registry, const wg_history_edit *edit, const wg_history_entry *entry,
                      int64_t *sculpt, wg_arena *scratch, wg_error *error)
{
    wg_sql *sql = &registry->sql;
    last_entry last = read_last(sql, entry, scratch, error);
    side before = side_before(entry->before, last, scratch, error);
    side after = side_of(entry->after, scratch, error);
    share_pair(sql, &before.state, &after.state, entry->before, last.state, error);
    share_pair(sql, &before.private_state, &after.private_state, entry->before, last.private_state, error);
    put_marks(&before);
    put_marks(&after);
    bool needs_number = entry->undoes || entry->stroke, gathers = sql->postgres && !needs_number;
    wg_query_run(
        WG_QUERY(gathers ? wg_gathered(wg_about_text(sql, entry->id)) : sql, error,
                 gathers ? INTO_HISTORY "SELECT " HISTORY_VALUES : INTO_HISTORY "VALUES (" HISTORY_VALUES ")",
                 SQL_INT(edit->rev), SQL_INT(edit->at.unix_ms), SQL_TEXT(edit->actor), SQL_TEXT(entry->op),
                 SQL_TEXT(entry->id), SQL_TEXT(before.json ? before.json : entry->before_text),
                 SQL_TEXT(after.json ? after.json : entry->after_text), SQL_INT(edit->at.served_ms),
                 SQL_BOOL(edit->by_timer), SQL_INT(before.state.number), SQL_INT(after.state.number),
                 SQL_INT(before.private_state.number), SQL_INT(after.private_state.number),
                 SQL_INT_IF(entry->by_sculpt, *sculpt)));
    int64_t number = needs_number ? wg_sql_inserted_number(sql, error) : 0;
    if (entry->undoes)
        add_undone(registry, entry->id, entry->undoes == WG_UNDOES_NOTHING ? number : entry->undoes, number,
                   error);
    if (entry->stroke && entry->undoes)
        wg_query_run(
            WG_QUERY(&registry->sql, error, "DELETE FROM strokes WHERE entry = ?", SQL_INT(entry->undoes)));
    else if (entry->stroke)
        add_stroke(registry, *sculpt = number, entry->stroke, error);
}

wg_status wg_registry_add_history(wg_registry *registry, const wg_history_edit *edit, wg_error *error)
{
    if (registry->counters.is_held)
        registry->counters = (wg_held_counters){true, true, edit->rev, edit->at};
    else
        wg_query_run(WG_QUERY(&registry->sql, error,
                              "UPDATE counters SET rev = ?, unix_ms = ?, served_ms = ?, timer_ms = ?",
                              SQL_INT(edit->rev), SQL_INT(edit->at.unix_ms), SQL_INT(edit->at.served_ms),
                              SQL_INT(edit->at.timer_ms)));
    wg_arena scratch = {0};
    int64_t sculpt = 0;
    for (size_t i = 0; i < edit->count && error->status == WG_OK; i++) {
        wg_arena_reset(&scratch);
        add_entry(registry, edit, &edit->entries[i], &sculpt, &scratch, error);
    }
    wg_arena_free(&scratch);
    return error->status;
}

wg_status wg_registry_history_values(wg_registry *registry, int64_t number, wg_arena *arena,
                                     wg_feature *feature, wg_error *error)
{
    bool is_whole = false;
    wg_query query = WG_QUERY(&registry->sql, error,
                              "SELECT replace(replace(coalesce(before, after), '\1', coalesce(s.text, '')), "
                              "               '\2', coalesce(p.text, '')) FROM history h "
                              "LEFT JOIN states s ON s.number = "
                              "CASE WHEN before IS NULL THEN after_state ELSE before_state END "
                              "LEFT JOIN states p ON p.number = "
                              "CASE WHEN before IS NULL THEN after_private ELSE before_private END "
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
