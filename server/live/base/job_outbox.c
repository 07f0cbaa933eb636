#include "server/live/base/job_outbox.h"

#include <assert.h>

/* Enough that a worker is never idle while the loop is busy, and few enough that the jobs are still the most
 * urgent when they run. A bulk worker gets one job at a time, so that nobody waits behind two long ones. */
enum { JOBS_PER_WORKER = 16 };

/* What starting a job counts for, before its real cost is known. */
enum { START_US = 50 };

void wg_job_outbox_init(wg_job_outbox *outbox, size_t workers)
{
    *outbox =
        (wg_job_outbox){.most_in = {[WG_LANE_WORKER] = workers * JOBS_PER_WORKER, [WG_LANE_BULK] = workers}};
    wg_lanes_init(&outbox->lanes);
    for (size_t lane = 0; lane < WG_READING_LANES; lane++)
        wg_turns_init(&outbox->turns[lane]);
}

static bool is_for_readers(const wg_job *job)
{
    return (size_t)job->lane < WG_READING_LANES;
}

void wg_job_start(wg_job_outbox *outbox, wg_job *job)
{
    assert(job->run && job->finish);
    outbox->out++;
    if (is_for_readers(job))
        outbox->out_in[job->lane]++;
    job->error.status = WG_OK;
    wg_lanes_push(&outbox->lanes, job);
}

void wg_job_end(wg_job_outbox *outbox, const wg_job *job)
{
    assert(outbox->out > 0 && !wg_link_listed(&job->link));
    assert(!is_for_readers(job) || outbox->out_in[job->lane] > 0);
    outbox->out--;
    if (is_for_readers(job))
        outbox->out_in[job->lane]--;
}

void wg_job_outbox_ask(wg_job_outbox *outbox, wg_lane lane, wg_job_source *source)
{
    assert((size_t)lane < WG_READING_LANES);
    wg_turns_join(&outbox->turns[lane], &source->turn);
}

void wg_job_outbox_fill(wg_job_outbox *outbox)
{
    for (size_t lane = 0; lane < WG_READING_LANES; lane++) {
        for (wg_turn *turn; !outbox->held[lane] && outbox->out_in[lane] < outbox->most_in[lane] &&
                            (turn = wg_turns_next(&outbox->turns[lane]));) {
            wg_job_source *source = WG_OWNER(turn, wg_job_source, turn);
            if (!source->start(source))
                continue;
            turn->spent_us += START_US;
            wg_turns_join(&outbox->turns[lane], turn);
        }
    }
}

void wg_job_outbox_hold(wg_job_outbox *outbox, wg_lane lane, bool held)
{
    outbox->held[lane] = held;
}

size_t wg_job_outbox_count(const wg_job_outbox *outbox, wg_lane lane)
{
    return outbox->out_in[lane];
}

size_t wg_job_outbox_capacity(const wg_job_outbox *outbox)
{
    return outbox->most_in[WG_LANE_WORKER];
}
