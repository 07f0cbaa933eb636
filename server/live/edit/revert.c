/* `revert`: undoes one actor's edits, as one new edit, and never anyone else's.
 *
 * For each feature it undoes the actor's latest unbroken run of changes. Changes that lie under someone
 * else's are left, and reported. Undone entries and reverts drop out of later reverts' view of the history,
 * so several actors can be peeled off one after another. */
#include "server/live/edit/edits.h"

#include "proto/pack.h"

#include <string.h>

typedef struct revert_request {
    wg_write_request write;
    wg_revert revert;
    wg_buffer ids, conflicts;
    size_t id_count, conflict_count;
} revert_request;

static void report_conflict(revert_request *self, const wg_history_entry *other)
{
    wg_buffer *out = &self->conflicts;
    wg_pack_map(out, 4);
    wg_pack_text(wg_pack_key(out, "id"), other->id);
    wg_pack_text(wg_pack_key(out, "actor"), other->actor);
    wg_pack_text(wg_pack_key(out, "op"), other->op);
    wg_pack_int(wg_pack_key(out, "rev"), other->rev);
    self->conflict_count++;
}

static void roll_back(wg_changeset *set, const wg_history_entry *run, size_t count)
{
    const wg_history_entry *earliest = &run[count - 1];
    wg_change *change = wg_changeset_find(set, earliest->id);
    if (!change)
        return;
    wg_edited next = {.feature = change->now.feature, .removed = !earliest->before};
    /* A removed feature keeps its values for a later restore, and those are the ones that
     * it appeared with. */
    const char *values = earliest->before ? earliest->before : earliest->after;
    /* Removing and restoring change no values, and `apply` may have given it better ones since. */
    bool altered = false;
    for (size_t i = 0; i < count; i++)
        altered |= strcmp(run[i].op, wg_op_names[WG_OP_UPDATE]) == 0;
    if (altered && values && !wg_feature_from_json(values, set->arena, &next.feature)) {
        if (set->arena->failed)
            wg_fail_memory(set->error);
        wg_fail(set->error, WG_STORAGE, "cannot read the history of \"%s\"", earliest->id);
    }
    wg_changeset_set(set, change, "revert", next);
    if (set->error->status == WG_OK)
        set->history.entries[set->history.count - 1].cancelled = true;
}

/* A timer's restore is the doing of whoever set it, in the entry before. */
static bool is_by(const wg_history *history, size_t index, const char *actor)
{
    const wg_history_entry *entry = &history->entries[index];
    bool timed = index + 1 < history->count && strcmp(entry->actor, WG_TIMER_ACTOR) == 0 &&
                 strcmp(entry->op, wg_op_names[WG_OP_RESTORE]) == 0;
    return strcmp(entry->actor, actor) == 0 || (timed && strcmp(entry[1].actor, actor) == 0);
}

static void revert_feature(revert_request *self, wg_changeset *set, const wg_history_entry *first,
                           wg_arena *scratch)
{
    wg_registry *registry = set->writer->registry;
    wg_history history;
    if (wg_registry_history_of(registry, first->id, first->number, scratch, &history, set->error) != WG_OK)
        return;
    size_t run = 0;
    while (run < history.count && is_by(&history, run, self->revert.culprit))
        run++;
    if (run < history.count && self->conflict_count < set->writer->setup->limits.revert_features)
        report_conflict(self, &history.entries[run]);
    if (run == 0)
        return;
    wg_pack_text(&self->ids, first->id);
    self->id_count++;
    if (self->revert.dry_run)
        return;
    roll_back(set, history.entries, run);
    for (size_t i = 0; i < run; i++)
        wg_registry_cancel_history(registry, history.entries[i].number, set->error);
}

static void pack_result(revert_request *self, int64_t rev, bool more)
{
    wg_buffer *out = &self->write.request.result;
    wg_pack_map(out, 4);
    wg_pack_int(wg_pack_key(out, "rev"), rev);
    wg_pack_array(wg_pack_key(out, "ids"), self->id_count);
    wg_buffer_join(out, &self->ids);
    wg_pack_array(wg_pack_key(out, "conflicts"), self->conflict_count);
    wg_buffer_join(out, &self->conflicts);
    wg_pack_bool(wg_pack_key(out, "more"), more);
    wg_buffer_free(&self->ids);
    wg_buffer_free(&self->conflicts);
    if (out->failed)
        wg_fail_memory(&self->write.request.job.error);
}

static void run(wg_job *job, wg_workspace *writer)
{
    revert_request *self = (revert_request *)job;
    const wg_revert *revert = &self->revert;
    wg_arena *arena = &self->write.request.arena;
    wg_changeset set = wg_changeset_begin(writer, revert->actor, self->write.at_ms, arena, &job->error);
    wg_history touched;
    wg_registry_history_by(writer->registry, revert->culprit, revert->since_rev, revert->since_ms, arena,
                           &touched, &job->error);
    wg_arena scratch = {0};
    size_t done = 0;
    for (; done < touched.count && self->id_count < writer->setup->limits.revert_features; done++) {
        wg_arena_reset(&scratch);
        revert_feature(self, &set, &touched.entries[done], &scratch);
    }
    wg_arena_free(&scratch);
    pack_result(self, set.history.count > 0 ? set.rev : set.rev - 1, done < touched.count);
    self->write.delta = wg_changeset_write(&set);
    /* History has been marked by now, so no failure may leave the transaction standing. */
    if (job->error.status != WG_OK && !wg_is_storage_failure(job->error.status))
        job->error.status = WG_STORAGE;
}

void wg_editor_revert(wg_editor *editor, wg_incoming call, const wg_revert *revert)
{
    revert_request *self = wg_write_make(editor, call, sizeof *self, 1 << 20);
    if (!self)
        return;
    self->revert = *revert;
    wg_write_start(&self->write, run);
}
