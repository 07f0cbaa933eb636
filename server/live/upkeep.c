#include "server/live/upkeep.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

enum { UPKEEP_MS = 1000, WORRYING_LOG_BYTES = 64 << 20 };

struct wg_upkeep {
    wg_job job;
    wg_registry_size measured; /* belongs to the job while that is out */
    bool out;

    const wg_live_base *base;
    wg_registry_size size;
    int64_t next_ms;
};

static void run(wg_job *job, wg_workspace *writer)
{
    wg_registry_trim_log(writer->registry);
    wg_registry_measure(writer->registry, &((wg_upkeep *)job)->measured, &job->error);
}

static void finish(wg_job *job)
{
    wg_upkeep *self = (wg_upkeep *)job;
    wg_job_end(self->base->jobs, job);
    self->out = false;
    if (job->error.status != WG_OK)
        return;
    if (self->measured.log_bytes > WORRYING_LOG_BYTES && self->size.log_bytes <= WORRYING_LOG_BYTES)
        wg_live_log(self->base->context,
                    "the write-ahead log has grown to %" PRId64
                    " MiB; it shrinks once no program holds a read open",
                    self->measured.log_bytes >> 20);
    self->size = self->measured;
}

wg_upkeep *wg_upkeep_new(const wg_live_base *base)
{
    wg_upkeep *upkeep = malloc(sizeof *upkeep);
    if (upkeep)
        *upkeep = (wg_upkeep){.job = {.lane = WG_LANE_BETWEEN, .run = run, .finish = finish}, .base = base};
    return upkeep;
}

void wg_upkeep_free(wg_upkeep *upkeep)
{
    assert(!upkeep || !upkeep->out);
    free(upkeep);
}

int64_t wg_upkeep_step(wg_upkeep *upkeep)
{
    int64_t now_ms = upkeep->base->context->now.steady_ms;
    if (now_ms < upkeep->next_ms)
        return upkeep->next_ms - now_ms;
    upkeep->next_ms = now_ms + UPKEEP_MS;
    if (!upkeep->out)
        wg_job_start(upkeep->base->jobs, &upkeep->job);
    upkeep->out = true;
    return UPKEEP_MS;
}

wg_registry_size wg_upkeep_size(const wg_upkeep *upkeep)
{
    return upkeep->size;
}

void wg_upkeep_set_size(wg_upkeep *upkeep, wg_registry_size size)
{
    upkeep->size = size;
}
