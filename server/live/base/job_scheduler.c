#include "server/live/base/job_scheduler.h"

#include <assert.h>

/* What starting a job counts for, before its real cost is known. */
enum { START_US = 50 };

void wg_job_scheduler_init(wg_job_scheduler *scheduler, size_t workers)
{
    *scheduler = (wg_job_scheduler){
        .most_in = {[WG_LANE_WORKER] = workers * WG_JOBS_PER_WORKER, [WG_LANE_BULK] = workers}};
    wg_lanes_init(&scheduler->lanes);
    for (size_t lane = 0; lane < WG_READING_LANES; lane++)
        wg_turns_init(&scheduler->turns[lane]);
}

static bool is_for_readers(const wg_job *job)
{
    return (size_t)job->lane < WG_READING_LANES;
}

void wg_job_start(wg_job_scheduler *scheduler, wg_job *job)
{
    assert(job->run && job->finish);
    scheduler->out++;
    if (is_for_readers(job))
        scheduler->out_in[job->lane]++;
    job->error.status = WG_OK;
    job->epoch = scheduler->epoch;
    wg_lanes_push(&scheduler->lanes, job);
}

void wg_job_end(wg_job_scheduler *scheduler, const wg_job *job)
{
    assert(scheduler->out > 0 && !wg_link_listed(&job->link));
    assert(!is_for_readers(job) || scheduler->out_in[job->lane] > 0);
    scheduler->out--;
    if (is_for_readers(job))
        scheduler->out_in[job->lane]--;
}

void wg_job_scheduler_ask(wg_job_scheduler *scheduler, wg_lane lane, wg_job_source *source)
{
    assert((size_t)lane < WG_READING_LANES);
    wg_turns_join(&scheduler->turns[lane], &source->turn);
}

void wg_job_scheduler_fill(wg_job_scheduler *scheduler)
{
    for (size_t lane = 0; lane < WG_READING_LANES; lane++) {
        for (wg_turn *turn; !scheduler->held[lane] && scheduler->out_in[lane] < scheduler->most_in[lane] &&
                            (turn = wg_turns_next(&scheduler->turns[lane]));) {
            wg_job_source *source = WG_OWNER(turn, wg_job_source, turn);
            if (!source->start(source))
                continue;
            turn->spent_us += START_US;
            wg_turns_join(&scheduler->turns[lane], turn);
        }
    }
}

void wg_job_scheduler_hold(wg_job_scheduler *scheduler, wg_lane lane, bool held)
{
    scheduler->held[lane] = held;
}

size_t wg_job_scheduler_count(const wg_job_scheduler *scheduler, wg_lane lane)
{
    return scheduler->out_in[lane];
}

size_t wg_job_scheduler_capacity(const wg_job_scheduler *scheduler)
{
    return scheduler->most_in[WG_LANE_WORKER];
}
