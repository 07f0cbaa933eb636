#include "server/live/edit/timers.h"

#include "server/live/edit/publish.h"

#include <stdlib.h>

enum { RESTORED_AT_ONCE = 256, RETRY_MS = 1000 };

static void run(wg_job *job, wg_workspace *writer)
{
    wg_write_request *self = (wg_write_request *)job;
    wg_changeset set =
        wg_changeset_begin(writer, WG_TIMER_ACTOR, self->at_ms, &self->request.arena, &job->error);
    wg_edited_list due;
    wg_registry_edited_due(writer->registry, self->at_ms, RESTORED_AT_ONCE, &self->request.arena, &due,
                           &job->error);
    for (size_t i = 0; i < due.count; i++) {
        wg_change *change = wg_changeset_find(&set, due.items[i].feature.id);
        if (change)
            wg_changeset_set(&set, change, "restore", (wg_edited){.feature = change->now.feature});
    }
    self->delta = wg_changeset_write(&set);
    wg_registry_next_restore(writer->registry, &self->next_restore_ms, &job->error);
}

static void finish(wg_job *job)
{
    wg_live *live = ((wg_request *)job)->live;
    live->restore_out = false;
    /* The job has seen every timer set before it, and those set after it are finished after it. */
    live->next_restore_ms = job->error.status == WG_OK ? 0 : live->now.unix_ms + RETRY_MS;
    wg_write_finish(job);
}

int64_t wg_timers_step(wg_live *live)
{
    if (live->next_restore_ms == 0 || live->restore_out)
        return INT64_MAX;
    if (live->next_restore_ms > live->now.unix_ms)
        return live->next_restore_ms - live->now.unix_ms;
    wg_write_request *self = calloc(1, sizeof *self);
    if (!self)
        return RETRY_MS;
    self->request.live = live;
    live->restore_out = true;
    wg_write_start(self, run);
    self->request.job.finish = finish;
    return INT64_MAX;
}
