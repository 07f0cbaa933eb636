#include "server/live/base/job_outbox.h"

#include <assert.h>

/* Enough that a worker is never idle while the loop is busy, and few enough that the order is the latest. */
enum { JOBS_PER_WORKER = 16 };

void wg_job_outbox_init(wg_job_outbox *outbox, size_t workers)
{
    *outbox = (wg_job_outbox){.most_with_workers = workers * JOBS_PER_WORKER};
    wg_lanes_init(&outbox->lanes);
}

void wg_job_start(wg_job_outbox *outbox, wg_job *job)
{
    assert(job->run && job->finish);
    outbox->out++;
    outbox->with_workers += job->lane == WG_LANE_WORKER;
    job->error.status = WG_OK;
    wg_lanes_push(&outbox->lanes, job);
}

void wg_job_end(wg_job_outbox *outbox, const wg_job *job)
{
    assert(outbox->out > 0 && !wg_link_listed(&job->link));
    outbox->out--;
    outbox->with_workers -= job->lane == WG_LANE_WORKER;
    assert(outbox->with_workers <= outbox->out);
}

bool wg_job_outbox_has_room(const wg_job_outbox *outbox)
{
    return outbox->with_workers < outbox->most_with_workers;
}

size_t wg_job_outbox_capacity(const wg_job_outbox *outbox)
{
    return outbox->most_with_workers;
}
