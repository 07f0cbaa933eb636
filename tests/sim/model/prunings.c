#include "tests/sim/model/prunings.h"

#include "tests/sim/model/check.h"
#include "tests/sim/model/rows.h"

#include <stdlib.h>

prune_ask *prunings_add(prunings *self, model *world, int64_t before_unix_ms)
{
    prune_ask ask = {before_unix_ms, world->rev, world->prunings, INT64_MAX};
    self->asks = wg_arena_grow(&world->arena, self->asks, self->ask_count, sizeof(prune_ask *));
    return self->asks[self->ask_count++] = wg_arena_copy(&world->arena, &ask, 1, sizeof ask);
}

static bool is_kept(const deed *one)
{
    return one->pruned_at == SIZE_MAX;
}

static bool covers(const prune_ask *ask, const deed *one)
{
    return one->by.unix_ms < ask->before_unix_ms && one->rev <= ask->last_rev;
}

/* Whether a deed must stay while an earlier one does. Sculpts that were undone by `rev` shield no others. */
static bool shields(const model *world, const deed *earlier, const deed *one, int64_t rev)
{
    return earlier->after.is.id == one->after.is.id ||
           (earlier->stroke && earlier->undone_at > rev &&
            (one->op == name_of("sculpt") || one->cause == (size_t)(earlier - world->deeds)));
}

static bool follows_a_kept_deed(const model *world, const deed *one)
{
    for (const deed *earlier = world->deeds; earlier < one; earlier++)
        if (is_kept(earlier) && shields(world, earlier, one, world->rev))
            return true;
    return false;
}

static void check_due(const prunings *self, const model *world, const deed *one, int64_t now_ms)
{
    bool asked = false;
    for (size_t i = 0; i < self->ask_count; i++)
        asked |= covers(self->asks[i], one);
    require(asked || (self->keep_ms > 0 && now_ms - one->by.at_ms > self->keep_ms),
            "edit %" PRId64 " has left the history too soon", one->rev);
    require(!follows_a_kept_deed(world, one), "edit %" PRId64 " has left a gap in the history", one->rev);
    seen.sculpt_pruned += one->stroke != NULL;
    *(asked ? &seen.pruned : &seen.pruned_by_age) += 1;
}

/* Newest first, since of an edit's ops on one feature the earlier go first. */
void prunings_follow(const prunings *self, model *world, sqlite3 *database, int64_t now_ms)
{
    bool any = false;
    sqlite3_stmt *rows = rows_of(database, "SELECT rev, id FROM history ORDER BY number DESC");
    bool has_row = next_row(rows);
    for (size_t i = world->deed_count; i-- > 0;) {
        deed *one = &world->deeds[i];
        if (!is_kept(one))
            continue;
        if (has_row && sqlite3_column_int64(rows, 0) == one->rev && name_in(rows, 1) == one->after.is.id) {
            has_row = next_row(rows);
            continue;
        }
        one->pruned_at = world->prunings + 1;
        any = true;
    }
    require(!has_row, "the history has a row of edit %" PRId64 " too many",
            (int64_t)sqlite3_column_int64(rows, 0));
    sqlite3_finalize(rows);
    world->prunings += any;
    for (size_t i = 0; any && i < world->deed_count; i++)
        if (world->deeds[i].pruned_at == world->prunings)
            check_due(self, world, &world->deeds[i], now_ms);
}

void prunings_answered(prune_ask *ask, const model *world, int64_t rev, int64_t dropped)
{
    require(ask->sent_rev <= rev && rev <= world->rev, "a prune has the wrong rev");
    ask->last_rev = rev;
    /* A deed that it has passed over may since have lost its reason to another prune. */
    int64_t gone = 0;
    bool *may_stay = calloc(world->deed_count + 1, sizeof *may_stay);
    require(may_stay, "out of memory");
    for (const deed *one = world->deeds; one < world->deeds + world->deed_count; one++) {
        may_stay[one - world->deeds] = one->pruned_at > ask->sent_prunings;
        if (!covers(ask, one) || one->pruned_at <= ask->sent_prunings)
            continue;
        bool shielded = false;
        for (const deed *earlier = world->deeds; earlier < one; earlier++)
            shielded |= may_stay[earlier - world->deeds] && shields(world, earlier, one, ask->sent_rev);
        may_stay[one - world->deeds] = shielded;
        require(shielded || !is_kept(one), "a prune has left edit %" PRId64, one->rev);
        seen.prune_kept_for_gap += is_kept(one);
        gone += !is_kept(one);
    }
    free(may_stay);
    bool alone = world->prunings <= ask->sent_prunings + 1;
    require(dropped <= gone && (!alone || dropped == 0 || dropped == gone), "a prune has miscounted");
}

/* The columns from `first` are those of VALUES_OF. */
static bool has_values(sqlite3_stmt *rows, int first, const version *expected)
{
    if (sqlite3_column_type(rows, first) == SQLITE_NULL || expected->removed)
        return sqlite3_column_type(rows, first) == SQLITE_NULL && expected->removed;
    return sqlite3_column_int64(rows, first) == expected->is.rev &&
           sqlite3_column_double(rows, first + 1) == expected->is.position[1] &&
           (size_t)sqlite3_column_int(rows, first + 2) == expected->is.note &&
           (size_t)sqlite3_column_int(rows, first + 3) == expected->secret;
}

#define VALUES_OF(map)                                                                                 \
    "json_extract(" map ", '$.rev'), json_extract(" map ", '$.position[1]'), length(json_extract(" map \
    ", '$.state.note')), length(json_extract(" map ", '$.private.note'))"

void prunings_audit(const model *world, sqlite3 *database)
{
    sqlite3_stmt *rows =
        rows_of(database, "SELECT op, " VALUES_OF("before") ", " VALUES_OF("after") " FROM edits");
    for (const deed *one = world->deeds; one < world->deeds + world->deed_count; one++)
        require(!is_kept(one) || (next_row(rows) && name_in(rows, 0) == one->op &&
                                  (!one->has_values ||
                                   (has_values(rows, 1, &one->before) && has_values(rows, 5, &one->after)))),
                "the history has edit %" PRId64 " wrongly", one->rev);
    require(!next_row(rows), "the history has a row too many");
    sqlite3_finalize(rows);
    require(
        number_from(rows_of(
            database, "SELECT (SELECT count(*) FROM undone WHERE last NOT IN (SELECT number FROM history)) + "
                      "count(*) FROM states s WHERE NOT EXISTS (SELECT 1 FROM history "
                      "WHERE s.number / 4 IN (before_state / 4, after_state / 4, before_private / 4, "
                      "after_private / 4))")) == 0,
        "pruning has left something behind");
}
