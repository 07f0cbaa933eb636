#include "tests/sim/model/ledger.h"

#include "tests/sim/model/check.h"
#include "tests/sim/model/rows.h"

enum { MOST_RESTORED = 256 };

/* The rows of the history that have one rev. */
typedef struct entry {
    int64_t rev;
    author by;
    bool reverts;
    const char *ids[MOST_RESTORED];
    size_t count;
    const char *made[MOST_OPS]; /* those of the ids that are new */
    size_t made_count;
} entry;

static wg_chunk_coord chunk_in(sqlite3_stmt *statement)
{
    return (wg_chunk_coord){sqlite3_column_int(statement, 0), sqlite3_column_int(statement, 1)};
}

static void end_doubts(ledger *self)
{
    for (size_t i = 0; i < self->edit_count; i++)
        self->edits[i]->in_doubt = false;
}

void ledger_open(ledger *self, const char *path, int64_t unix_ms)
{
    require(sqlite3_open_v2(path, &self->database, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK, "no database");
    self->news = rows_of(self->database, "SELECT rev, at_ms, actor, id, by_timer, op = 'revert', op IN "
                                         "('add', 'sculpt', 'clear') FROM history "
                                         "WHERE rev > ? ORDER BY number");
    self->started_ms = true_time(unix_ms);
    self->opening = true;
    ledger_follow(self, unix_ms);
    self->opening = false;
    end_doubts(self);
}

void ledger_close(ledger *self)
{
    sqlite3_finalize(self->news);
    sqlite3_close(self->database);
}

void ledger_lock(ledger *self, bool locked)
{
    if (locked != ledger_is_locked(self))
        number_from(rows_of(self->database, locked ? "BEGIN IMMEDIATE" : "ROLLBACK"));
}

bool ledger_is_locked(const ledger *self)
{
    return !sqlite3_get_autocommit(self->database);
}

static int64_t day_of(int64_t unix_ms)
{
    return (unix_ms - true_time(unix_ms)) / DAY_MS;
}

edit *ledger_add(ledger *self, const edit *sent)
{
    edit *copy = wg_arena_copy(&self->model.arena, sent, 1, sizeof *sent);
    copy->number = self->edit_count;
    copy->sent_rev = self->model.rev;
    copy->rev = 0;
    copy->refused = copy->in_doubt = copy->recovered = copy->idle = false;
    copy->lost_rev = 0;
    copy->day = day_of(sent->sent_ms);
    copy->sent_ms = true_time(sent->sent_ms);
    copy->sent_prunings = self->model.prunings;
    if (!copy->actor && !copy->revert.culprit)
        copy->actor = name_of(wg_arena_format(&self->model.arena, "%zu", copy->number));
    for (size_t i = 0; i < copy->count; i++)
        if (op_makes_id(&copy->ops[i]))
            copy->ops[i].id = NULL;
    self->edits = wg_arena_grow(&self->model.arena, self->edits, self->edit_count, sizeof *self->edits);
    return self->edits[self->edit_count++] = copy;
}

static bool may_be_committed(const edit *one)
{
    return !one->rev && !one->refused && !one->idle && !one->revert.dry_run;
}

/* The one refusal that may not hold: an edit whose sync failed is in the log until the next write, and a
 * restart before then finds it. */
static bool may_be_recovered(const ledger *self, const edit *one)
{
    return self->opening && one->in_doubt && !one->rev;
}

/* The latest request with this actor, or NULL. */
static edit *latest_by(const ledger *self, const char *actor)
{
    for (size_t i = self->edit_count; i-- > 0;)
        if (self->edits[i]->actor == actor)
            return self->edits[i];
    return NULL;
}

bool ledger_actor_is_free(const ledger *self, const char *actor)
{
    const edit *latest = latest_by(self, actor);
    return !latest || !may_be_committed(latest);
}

bool ledger_culprit_is_free(const ledger *self, const char *culprit)
{
    for (size_t i = 0; i < self->edit_count; i++)
        if (self->edits[i]->revert.culprit == culprit && may_be_committed(self->edits[i]))
            return false;
    return true;
}

/* The edit that has used this one's key, or NULL. */
static const edit *holder_of_key(const ledger *self, const edit *one)
{
    for (size_t i = 0; one->key && i < self->edit_count; i++)
        if (self->edits[i]->rev && self->edits[i]->key == one->key && self->edits[i]->owner == one->owner)
            return self->edits[i];
    return NULL;
}

static void note_timer(const ledger *self, const version *removed, author timer)
{
    const deed *removal = self->model.deeds;
    while (removal->rev != removed->is.rev)
        removal++;
    bool jumped = day_of(removal->by.unix_ms) != day_of(timer.unix_ms);
    bool exact = removed->restore_at_ms == removed->restore_by_ms;
    bool away = removed->restore_at_ms < removal->by.at_ms;
    seen.timer_outlived_jump += jumped && exact && !away;
    seen.timer_outlived_jump_and_restart += jumped && exact && !away && removal->by.at_ms < self->started_ms;
    seen.timer_due_after_time_away += exact && away;
}

static void commit_timers(ledger *self, const entry *done)
{
    edit_op ops[MOST_RESTORED];
    for (size_t i = 0; i < done->count; i++) {
        version found;
        require(model_find(model_now(&self->model), done->ids[i], &found) && found.restore_at_ms > 0 &&
                    found.restore_at_ms <= done->by.at_ms,
                "a timer restored %s, which was not due", done->ids[i]);
        require(!model_keeps_out(model_now(&self->model), &found.is), "a timer restored %s in a clearing",
                done->ids[i]);
        note_timer(self, &found, done->by);
        ops[i] = op_of(WG_OP_RESTORE, done->ids[i]);
    }
    seen.timer_fired++;
    draft_commit_ops(&self->model, ops, done->count, done->by);
}

static void note_commit(ledger *self, edit *sent, const entry *done)
{
    for (size_t i = sent->number; i < self->edit_count; i++)
        require(self->edits[i]->line != sent->line || !self->edits[i]->rev,
                "edit %" PRId64 " came after a later one of its connection", done->rev);
    sent->rev = done->rev;
    sent->recovered = self->opening;
    sent->day = day_of(done->by.unix_ms);
}

static bool undoes(const model *world, const undoing *plan, const entry *done)
{
    size_t count = plan->sculpt_count + plan->count;
    bool same = count > 0 && count <= done->count;
    for (size_t i = 0; same && i < count; i++) {
        size_t undone = i < plan->sculpt_count ? plan->sculpts[i] : plan->earliest[i - plan->sculpt_count];
        same = world->deeds[undone].after.is.id == done->ids[i];
    }
    return same;
}

static void commit_revert(ledger *self, const entry *done)
{
    model *world = &self->model;
    for (size_t i = self->edit_count; i-- > 0;) {
        edit *sent = self->edits[i];
        if (!sent->revert.culprit || !(may_be_committed(sent) || may_be_recovered(self, sent)))
            continue;
        undoing plan = undoing_of(world, &sent->revert, self->most_reverted, world->rev, world->prunings);
        if (!undoes(world, &plan, done))
            continue;
        seen.revert++;
        seen.revert_overtaken +=
            plan.count > 0 && world->deeds[plan.earliest[plan.count - 1]].rev > sent->sent_rev;
        note_commit(self, sent, done);
        undoing_commit(world, &plan, done->by);
        return;
    }
    broken("edit %" PRId64 " is not what any revert should have done", done->rev);
}

static void commit_edit(ledger *self, const entry *done)
{
    edit *sent = latest_by(self, done->by.actor);
    require(sent && sent->count <= done->count && sent->sent_ms <= done->by.at_ms,
            "edit %" PRId64 " is not one that was sent", done->rev);
    require(!sent->refused || may_be_recovered(self, sent), "edit %" PRId64 " was refused, and yet committed",
            done->rev);
    require(!sent->rev && !holder_of_key(self, sent), "edit %" PRId64 " took effect twice", done->rev);
    for (size_t i = 0, made = 0; i < sent->count; i++) {
        if (op_makes_id(&sent->ops[i])) {
            require(made < done->made_count, "edit %" PRId64 " lacks an op", done->rev);
            const char *id = sent->ops[i].id = done->made[made++];
            require(!model_find(model_now(&self->model), id, &(version){0}), "%s is taken", id);
        }
        seen.if_rev_held += sent->ops[i].if_rev >= 0;
    }
    note_commit(self, sent, done);
    seen.edit++;
    draft_commit_ops(&self->model, sent->ops, sent->count, done->by);
}

static void commit(ledger *self, const entry *done, int64_t now_ms)
{
    trace("committed: rev %" PRId64 " by %s", done->rev, done->by.actor);
    require(done->rev == self->model.rev + 1 && done->by.at_ms <= now_ms, "edit %" PRId64 " is out of order",
            done->rev);
    for (size_t i = 0; i < self->edit_count; i++)
        require(self->edits[i]->lost_rev != done->rev, "rev %" PRId64 " has been given twice", done->rev);
    self->last_at_ms = done->by.at_ms;
    if (!self->opening)
        end_doubts(self);
    if (done->by.is_timer)
        commit_timers(self, done);
    else if (done->reverts)
        commit_revert(self, done);
    else
        commit_edit(self, done);
}

void ledger_follow(ledger *self, int64_t unix_ms)
{
    int64_t now_ms = true_time(unix_ms);
    entry done = {0};
    sqlite3_reset(self->news);
    sqlite3_bind_int64(self->news, 1, self->model.rev);
    while (next_row(self->news)) {
        if (done.count > 0 && sqlite3_column_int64(self->news, 0) != done.rev) {
            commit(self, &done, now_ms);
            done.count = done.made_count = 0;
        }
        done.rev = sqlite3_column_int64(self->news, 0);
        int64_t stamp_ms = sqlite3_column_int64(self->news, 1);
        done.by = (author){name_in(self->news, 2), sqlite3_column_int(self->news, 4), true_time(stamp_ms),
                           stamp_ms};
        done.reverts = sqlite3_column_int(self->news, 5);
        bool makes = sqlite3_column_int(self->news, 6);
        require(done.count < MOST_RESTORED && done.made_count + makes <= MOST_OPS,
                "edit %" PRId64 " has too many ops", done.rev);
        done.ids[done.count++] = name_in(self->news, 3);
        if (makes)
            done.made[done.made_count++] = name_in(self->news, 3);
    }
    if (done.count > 0)
        commit(self, &done, now_ms);
    prunings_follow(&self->prunings, &self->model, self->database, now_ms);
}

const edit *ledger_accepted(ledger *self, edit *answered)
{
    const edit *first = answered->rev ? answered : holder_of_key(self, answered);
    require(first, "an edit was acknowledged, and is not on disk");
    require(first->digest == answered->digest, "a key was accepted with other ops");
    answered->idle = first != answered;
    seen.key_repeated += answered->idle;
    seen.key_outlived_jump += answered->idle && first->day != answered->day;
    if (first->rev > self->acknowledged)
        self->acknowledged = first->rev;
    return first;
}

/* A refusal leaves no trace of when it was decided, so it must be right for some moment while it was out. */
void ledger_refused(ledger *self, edit *answered, moment when, wg_status status)
{
    require(!answered->rev || (answered->recovered && status == WG_STORAGE),
            "edit %" PRId64 " was committed, and yet refused", answered->rev);
    answered->refused = true;
    answered->in_doubt = status == WG_STORAGE && !answered->revert.dry_run;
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
    when.rev = answered->sent_rev;
    while (when.rev <= last && draft_judge(when, answered->ops, answered->count) != status)
        when.rev++;
    require(when.rev <= last, "an edit was refused without cause");
    for (size_t i = 0; status == WG_NOT_FOUND && i < self->edit_count; i++)
        seen.lost_id_refused += self->edits[i]->lost_rev && self->edits[i]->ops[0].type == WG_OP_ADD &&
                                self->edits[i]->ops[0].id == answered->ops[0].id;
    seen.edit_not_found += status == WG_NOT_FOUND;
    seen.if_rev_conflict +=
        status == WG_CONFLICT && answered->count == 1 && answered->ops[0].type != WG_OP_RESTORE;
}

int64_t ledger_reverted(ledger *self, edit *answered, int64_t rev)
{
    answered->idle = !answered->rev;
    require(answered->rev ? rev == answered->rev : answered->sent_rev <= rev && rev <= self->model.rev,
            "a revert has the wrong rev");
    for (size_t i = 0; i < self->edit_count; i++) {
        const edit *other = self->edits[i];
        require(other->line != answered->line || !other->rev ||
                    (i <= answered->number) == (other->rev <= rev),
                "a revert has lost its place among the edits of its connection");
    }
    if (answered->rev > self->acknowledged)
        self->acknowledged = answered->rev;
    return answered->rev ? rev - 1 : rev;
}

void ledger_restore(ledger *self, const model *backup)
{
    for (size_t i = 0; i < self->edit_count; i++) {
        edit *one = self->edits[i];
        if (one->rev > backup->rev) {
            one->lost_rev = one->rev;
            one->rev = 0;
        }
        one->refused |= !one->rev;
    }
    self->prunings.ask_count = 0;
    model_restore(&self->model, backup);
}

void ledger_skip_to(ledger *self, int64_t rev)
{
    require(rev > self->model.rev, "a restored backup has kept its rev");
    self->acknowledged = self->model.rev = rev;
}

bool ledger_has_definition(const ledger *self, const wg_world *world)
{
    sqlite3_stmt *query = rows_of(self->database, "SELECT count(*) FROM definition WHERE source = ?");
    sqlite3_bind_blob(query, 1, world->source, (int)world->source_size, SQLITE_STATIC);
    return number_from(query) > 0;
}

bool ledger_has_chunk(const ledger *self, wg_chunk_coord at)
{
    sqlite3_stmt *query = rows_of(self->database, "SELECT count(*) FROM chunks WHERE cx = ? AND cz = ?");
    sqlite3_bind_int(query, 1, at.x);
    sqlite3_bind_int(query, 2, at.z);
    return number_from(query) == 1;
}

/* Returns how many features the stored chunks should have. */
static size_t audit_chunks(const ledger *self)
{
    moment now = model_now(&self->model);
    wg_buffer things = {0};
    sqlite3_stmt *query = rows_of(self->database, "SELECT cx, cz, rev FROM chunks");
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

static void audit_sculpts(const ledger *self)
{
    sqlite3_stmt *query =
        rows_of(self->database, "SELECT DISTINCT id, actor, rev FROM sculpts ORDER BY rev, id");
    for (const deed *one = self->model.deeds; one < self->model.deeds + self->model.deed_count; one++)
        if (one->stroke && one->undone_at == INT64_MAX && one->pruned_at == SIZE_MAX)
            require(next_row(query) && name_in(query, 0) == one->after.is.id &&
                        name_in(query, 1) == one->by.actor,
                    "the view of sculpts lacks %s", one->after.is.id);
    require(!next_row(query), "the view of sculpts has a row too many");
    sqlite3_finalize(query);
}

void ledger_audit(const ledger *self)
{
    audit_sculpts(self);
    size_t expected = audit_chunks(self);
    size_t count = 0;
    sqlite3_stmt *query = rows_of(
        self->database, "SELECT x, y, z, id, rev, length(json_extract(state, '$.note')) FROM features");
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
    prunings_audit(&self->model, self->database);
}
