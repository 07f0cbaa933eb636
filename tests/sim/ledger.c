#include "tests/sim/ledger.h"

#include "tests/faults/fault.h"
#include "tests/sim/check.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RESTORED = 256 };

/* The rows of `edits` that have one rev. */
typedef struct entry {
    int64_t rev, at_ms;
    const char *actor;
    const char *ids[MOST_RESTORED];
    size_t count;
} entry;

static sqlite3_stmt *prepare(const ledger *self, const char *sql)
{
    sqlite3_stmt *statement;
    fault_shelter++;
    require(sqlite3_prepare_v2(self->database, sql, -1, &statement, NULL) == SQLITE_OK, "%s: %s", sql,
            sqlite3_errmsg(self->database));
    fault_shelter--;
    return statement;
}

/* Call it until it is false. */
static bool next_row(sqlite3_stmt *statement)
{
    fault_shelter++;
    int result = sqlite3_step(statement);
    require(result == SQLITE_ROW || result == SQLITE_DONE, "%s: %s", sqlite3_sql(statement),
            sqlite3_errstr(result));
    fault_shelter--;
    return result == SQLITE_ROW;
}

static int64_t number_from(sqlite3_stmt *statement)
{
    int64_t number = 0;
    while (next_row(statement))
        number = sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
    return number;
}

static const char *name_in(sqlite3_stmt *statement, int column)
{
    return name_of((const char *)sqlite3_column_text(statement, column));
}

static wg_chunk_coord chunk_in(sqlite3_stmt *statement)
{
    return (wg_chunk_coord){sqlite3_column_int(statement, 0), sqlite3_column_int(statement, 1)};
}

void ledger_open(ledger *self, const char *path, int64_t now_ms)
{
    require(sqlite3_open_v2(path, &self->database, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK, "no database");
    self->news = prepare(self, "SELECT rev, round((julianday(at) - 2440587.5) * 86400000), actor, id "
                               "FROM edits WHERE rev > ?");
    int64_t rev = number_from(prepare(self, "SELECT max(rev) FROM edits"));
    require(rev >= self->model.rev, "the edits after %" PRId64 " are lost", rev);
    ledger_follow(self, now_ms);
}

void ledger_close(ledger *self)
{
    sqlite3_finalize(self->news);
    sqlite3_close(self->database);
}

void ledger_lock(ledger *self, bool locked)
{
    if (locked != ledger_is_locked(self))
        number_from(prepare(self, locked ? "BEGIN IMMEDIATE" : "ROLLBACK"));
}

bool ledger_is_locked(const ledger *self)
{
    return !sqlite3_get_autocommit(self->database);
}

edit *ledger_add(ledger *self, const edit *sent)
{
    edit *copy = wg_arena_copy(&self->model.arena, sent, 1, sizeof *sent);
    copy->number = self->edit_count;
    copy->sent_rev = self->model.rev;
    copy->rev = 0;
    copy->refused = false;
    for (size_t i = 0; i < copy->count; i++)
        if (copy->ops[i].type == WG_OP_ADD)
            copy->ops[i].id = NULL;
    self->edits = wg_arena_grow(&self->model.arena, self->edits, self->edit_count, sizeof *self->edits);
    return self->edits[self->edit_count++] = copy;
}

/* The edit that has used this one's key, or NULL. */
static const edit *holder_of_key(const ledger *self, const edit *one)
{
    for (size_t i = 0; one->key && i < self->edit_count; i++)
        if (self->edits[i]->rev && self->edits[i]->key == one->key && self->edits[i]->owner == one->owner)
            return self->edits[i];
    return NULL;
}

static void commit_timers(ledger *self, const entry *done)
{
    edit_op ops[MOST_RESTORED];
    for (size_t i = 0; i < done->count; i++) {
        version found;
        require(model_find(model_now(&self->model), done->ids[i], &found) && found.restore_at_ms > 0 &&
                    found.restore_at_ms <= done->at_ms,
                "a timer restored %s, which was not due", done->ids[i]);
        ops[i] = op_of(WG_OP_RESTORE, done->ids[i]);
    }
    seen.timer_fired++;
    model_commit(&self->model, ops, done->count, done->at_ms);
}

static void commit_edit(ledger *self, const entry *done)
{
    size_t number = strtoul(done->actor, NULL, 10);
    edit *sent = number < self->edit_count ? self->edits[number] : NULL;
    require(sent && sent->count == done->count && sent->sent_ms <= done->at_ms,
            "edit %" PRId64 " is not one that was sent", done->rev);
    require(!sent->refused, "edit %" PRId64 " was refused, and yet committed", done->rev);
    require(!sent->rev && !holder_of_key(self, sent), "edit %" PRId64 " took effect twice", done->rev);
    for (size_t i = number; i < self->edit_count; i++)
        require(self->edits[i]->line != sent->line || !self->edits[i]->rev,
                "edit %" PRId64 " came after a later one of its connection", done->rev);
    for (size_t i = 0; i < sent->count; i++) {
        version found;
        if (sent->ops[i].type == WG_OP_ADD) {
            require(!model_find(model_now(&self->model), done->ids[i], &found), "%s is taken", done->ids[i]);
            sent->ops[i].id = done->ids[i];
        }
        seen.if_rev_held += sent->ops[i].if_rev >= 0;
    }
    sent->rev = done->rev;
    seen.edit++;
    model_commit(&self->model, sent->ops, sent->count, done->at_ms);
}

static void commit(ledger *self, const entry *done, int64_t now_ms)
{
    trace("committed: rev %" PRId64 " by %s", done->rev, done->actor);
    require(done->rev == self->model.rev + 1 && done->at_ms <= now_ms, "edit %" PRId64 " is out of order",
            done->rev);
    if (strcmp(done->actor, "timer") == 0)
        commit_timers(self, done);
    else
        commit_edit(self, done);
}

void ledger_follow(ledger *self, int64_t now_ms)
{
    entry done = {0};
    sqlite3_reset(self->news);
    sqlite3_bind_int64(self->news, 1, self->model.rev);
    while (next_row(self->news)) {
        if (done.count > 0 && sqlite3_column_int64(self->news, 0) != done.rev) {
            commit(self, &done, now_ms);
            done.count = 0;
        }
        done.rev = sqlite3_column_int64(self->news, 0);
        done.at_ms = sqlite3_column_int64(self->news, 1);
        done.actor = name_in(self->news, 2);
        require(done.count < MOST_RESTORED, "edit %" PRId64 " has too many ops", done.rev);
        done.ids[done.count++] = name_in(self->news, 3);
    }
    if (done.count > 0)
        commit(self, &done, now_ms);
}

const edit *ledger_accepted(ledger *self, edit *answered)
{
    const edit *first = answered->rev ? answered : holder_of_key(self, answered);
    require(first, "an edit was acknowledged, and is not on disk");
    require(first->digest == answered->digest, "a key was accepted with other ops");
    seen.key_repeated += first != answered;
    if (first->rev > self->acknowledged)
        self->acknowledged = first->rev;
    return first;
}

/* A refusal leaves no trace of when it was decided, so it must be right for some moment while it was out. */
void ledger_refused(ledger *self, edit *answered, definition *under, wg_status status)
{
    require(!answered->rev, "edit %" PRId64 " was committed, and yet refused", answered->rev);
    answered->refused = true;
    seen.edit_busy += status == WG_BUSY;
    seen.edit_failed_by_disk += status == WG_STORAGE;
    if (status == WG_BUSY || status == WG_STORAGE)
        return;
    const edit *holder = holder_of_key(self, answered);
    if (status == WG_CONFLICT && holder && holder->digest != answered->digest) {
        seen.key_conflict++;
        return;
    }
    int64_t last = holder ? holder->rev - 1 : self->model.rev;
    moment when = {&self->model, under, answered->sent_rev};
    while (when.rev <= last && model_judge(when, answered->ops, answered->count) != status)
        when.rev++;
    require(when.rev <= last, "an edit was refused without cause");
    seen.edit_not_found += status == WG_NOT_FOUND;
    seen.if_rev_conflict +=
        status == WG_CONFLICT && answered->count == 1 && answered->ops[0].type != WG_OP_RESTORE;
}

bool ledger_has_definition(const ledger *self, const wg_world *world)
{
    sqlite3_stmt *query = prepare(self, "SELECT count(*) FROM definition WHERE source = ?");
    sqlite3_bind_blob(query, 1, world->source, (int)world->source_size, SQLITE_STATIC);
    return number_from(query) > 0;
}

bool ledger_has_chunk(const ledger *self, wg_chunk_coord at)
{
    sqlite3_stmt *query = prepare(self, "SELECT count(*) FROM chunks WHERE cx = ? AND cz = ?");
    sqlite3_bind_int(query, 1, at.x);
    sqlite3_bind_int(query, 2, at.z);
    return number_from(query) == 1;
}

/* Returns how many features the stored chunks should have. */
static size_t audit_chunks(const ledger *self)
{
    moment now = model_now(&self->model);
    wg_buffer things = {0};
    sqlite3_stmt *query = prepare(self, "SELECT cx, cz, rev FROM chunks");
    while (next_row(query)) {
        wg_chunk_coord at = chunk_in(query);
        require(sqlite3_column_int64(query, 2) == model_chunk_rev(now, at),
                "chunk %d, %d is stored with the wrong rev", at.x, at.z);
        model_snapshot(now, at, &things);
    }
    sqlite3_finalize(query);
    size_t count = 0;
    for (size_t i = 0; i < things.size / sizeof(thing); i++)
        count += ((const thing *)things.data)[i].rule != name_of("firefly");
    wg_buffer_free(&things);
    return count;
}

void ledger_audit(const ledger *self)
{
    size_t expected = audit_chunks(self);
    size_t count = 0;
    sqlite3_stmt *query =
        prepare(self, "SELECT x, y, z, id, rev, length(json_extract(state, '$.note')) FROM features");
    for (; next_row(query); count++) {
        version found;
        bool same = model_find(model_now(&self->model), name_in(query, 3), &found) && !found.removed &&
                    found.is.rev == sqlite3_column_int64(query, 4) &&
                    found.is.note == (size_t)sqlite3_column_int(query, 5);
        for (int i = 0; same && i < 3; i++)
            same = found.is.position[i] == sqlite3_column_double(query, i);
        require(same, "%s is stored wrongly", name_in(query, 3));
    }
    sqlite3_finalize(query);
    require(count == expected, "%zu features are stored, and not %zu", count, expected);
}
