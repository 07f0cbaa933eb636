/* `revert`: undoes one actor's edits, as one new edit, and never anyone else's. A worker reads the history.
 * The writer reads only what has been added since, and sees nothing of a dry run. */
#include "server/live/edit/edits.h"

#include "proto/pack.h"
#include "server/live/edit/revert_plan.h"

typedef struct revert_request {
    wg_write_request write;
    wg_revert revert;
    wg_revert_plan plan;
} revert_request;

/* How many of its verdicts are carried out. */
static size_t count_within_limit(const wg_revert_plan *plan)
{
    size_t count = 0;
    for (size_t runs = 0; count < plan->count && runs < plan->most; count++)
        runs += plan->verdicts[count]->earliest != 0;
    return count;
}

static void pack_conflict(wg_buffer *out, const wg_verdict *verdict)
{
    wg_pack_map(out, 4);
    wg_pack_text(wg_pack_key(out, "id"), verdict->id);
    wg_pack_text(wg_pack_key(out, "actor"), verdict->conflict.actor);
    wg_pack_text(wg_pack_key(out, "op"), verdict->conflict.op);
    wg_pack_int(wg_pack_key(out, "rev"), verdict->conflict.rev);
}

static void pack_result(revert_request *self, int64_t rev)
{
    const wg_revert_plan *plan = &self->plan;
    size_t count = count_within_limit(plan);
    size_t runs = 0, conflicts = 0;
    for (size_t i = 0; i < count; i++) {
        runs += plan->verdicts[i]->earliest != 0;
        conflicts += plan->verdicts[i]->conflict.actor && conflicts < plan->most;
    }
    wg_buffer *out = &self->write.request.result;
    wg_pack_map(out, 4);
    wg_pack_int(wg_pack_key(out, "rev"), rev);
    wg_pack_array(wg_pack_key(out, "ids"), runs);
    for (size_t i = 0; i < count; i++)
        if (plan->verdicts[i]->earliest != 0)
            wg_pack_text(out, plan->verdicts[i]->id);
    wg_pack_array(wg_pack_key(out, "conflicts"), conflicts);
    for (size_t i = 0; conflicts > 0; i++) {
        if (plan->verdicts[i]->conflict.actor) {
            pack_conflict(out, plan->verdicts[i]);
            conflicts--;
        }
    }
    wg_pack_bool(wg_pack_key(out, "more"), count < plan->count);
    if (out->failed)
        wg_fail_memory(&self->write.request.job.error);
}

static void roll_back(wg_changeset *set, const wg_verdict *verdict)
{
    wg_change *change = wg_changeset_find(set, verdict->id);
    if (!change)
        return;
    wg_edited next = {.feature = change->now.feature, .removed = !verdict->existed};
    /* Removing and restoring change no values, and `apply` may have given it better ones since. A feature
     * that goes keeps its values for a later restore, and those are the ones that it appeared with. */
    if (verdict->altered)
        wg_registry_history_values(set->writer->registry, verdict->earliest, set->arena, &next.feature,
                                   set->error);
    wg_changeset_set(set, change, "revert", next);
    if (set->error->status == WG_OK)
        set->history.entries[set->history.count - 1].undoes = verdict->earliest;
}

static void run_on_worker(wg_job *job, wg_workspace *workspace)
{
    revert_request *self = (revert_request *)job;
    self->plan = (wg_revert_plan){.actor = self->revert.culprit,
                                  .since_rev = self->revert.since_rev,
                                  .since_ms = self->revert.since_ms,
                                  .most = workspace->setup->limits.revert_features};
    wg_registry_begin(workspace->registry, &job->error);
    wg_revert_plan_update(&self->plan, workspace->registry, &job->error);
    if (wg_registry_end(workspace->registry, &job->error) != WG_OK)
        return;
    self->write.needs_writer = !self->revert.dry_run && self->plan.run_count > 0;
    if (!self->write.needs_writer)
        pack_result(self, self->plan.rev);
}

static void run_on_writer(wg_job *job, wg_workspace *writer)
{
    revert_request *self = (revert_request *)job;
    wg_revert_plan *plan = &self->plan;
    wg_changeset set = wg_changeset_begin(writer, self->revert.actor, self->write.at,
                                          &self->write.request.arena, &job->error);
    wg_revert_plan_update(plan, writer->registry, &job->error);
    size_t count = count_within_limit(plan);
    for (size_t i = 0; i < count; i++)
        if (plan->verdicts[i]->earliest != 0)
            roll_back(&set, plan->verdicts[i]);
    pack_result(self, set.history.count > 0 ? set.history.rev : plan->rev);
    self->write.delta = wg_changeset_write(&set);
}

static void release(wg_write_request *write)
{
    wg_revert_plan_free(&((revert_request *)write)->plan);
}

void wg_editor_revert(wg_editor *editor, wg_incoming call, const wg_revert *revert)
{
    revert_request *self = wg_write_make(editor, call, sizeof *self, 1 << 20);
    if (!self)
        return;
    self->revert = *revert;
    self->write.plan = run_on_worker;
    self->write.takes_turn = !revert->dry_run;
    self->write.release = release;
    wg_write_start(&self->write, run_on_writer);
}
