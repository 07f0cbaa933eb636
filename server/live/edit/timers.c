#include "server/live/edit/timers.h"

enum { RESTORED_AT_ONCE = 256, RETRY_MS = 1000 };

static void restore(wg_changeset *set, wg_change *change)
{
    if (!wg_id_lookup_is_kept_out(&set->lookup, &change->now, set->error)) {
        wg_edited next = {.feature = change->now.feature,
                          .follows_generator = wg_changeset_returns_as_generated(set, &change->now)};
        wg_changeset_set(set, change, "restore", next);
        return;
    }
    change->now.restore_at_ms = WG_TIMER_HELD;
    wg_registry_put_edited(set->writer->registry, &change->now, set->error);
}

static void run(wg_job *job, wg_workspace *writer)
{
    wg_write_request *self = (wg_write_request *)job;
    wg_changeset set = wg_changeset_begin(writer, "timer", self->at, &self->request.arena, &job->error);
    set.history.by_timer = true;
    wg_edited_list due;
    wg_registry_edited_due(writer->registry, self->at.timer_ms, RESTORED_AT_ONCE, &self->request.arena, &due,
                           &job->error);
    for (size_t i = 0; i < due.count; i++) {
        wg_change *change = wg_changeset_find(&set, due.items[i].feature.id);
        if (change)
            restore(&set, change);
    }
    wg_write_changes(self, &set);
    wg_registry_next_restore(writer->registry, &self->next_restore_ms, &job->error);
}

static void finish(wg_job *job)
{
    const wg_request *request = (wg_request *)job;
    wg_timers *timers = request->owner;
    timers->out = false;
    /* The job has seen every timer set before it, and those set after it are finished after it. */
    wg_writes_set_next_restore(timers->writes, job->error.status == WG_OK
                                                   ? 0
                                                   : wg_writes_clocks(timers->writes).timer_ms + RETRY_MS);
    wg_write_finish(job);
}

int64_t wg_timers_step(wg_timers *timers)
{
    int64_t now_ms = wg_writes_clocks(timers->writes).timer_ms;
    int64_t due_ms = wg_writes_next_restore(timers->writes);
    if (due_ms == 0 || timers->out)
        return INT64_MAX;
    if (due_ms > now_ms)
        return due_ms - now_ms;
    wg_write_request *write = wg_write_make_own(timers->writes, sizeof *write);
    if (!write)
        return RETRY_MS;
    timers->out = true;
    write->request.owner = timers;
    wg_write_start(write, run);
    write->request.job.finish = finish;
    return INT64_MAX;
}
