/* The jobs that the live world has started, and whose turn it is to start the next. Jobs for workers are
 * started only as workers come free, so that each job is the most urgent at that moment. */
#ifndef WG_JOB_SCHEDULER_H
#define WG_JOB_SCHEDULER_H

#include "server/live/base/turns.h"
#include "server/stored/jobs/job.h"

/* Enough that a worker is never idle while the loop is busy, and few enough that the jobs are still the most
 * urgent when they run. A bulk worker gets one job at a time, so that nobody waits behind two long ones. */
enum { WG_JOBS_PER_WORKER = 16 };

/* Part of whoever has jobs for the workers. Starts zeroed, except for `start`. */
typedef struct wg_job_source {
    wg_turn turn; /* add each job's `spent_us` to it */
    /* Starts one job in the lane that it has asked for. Returns whether it should be asked for another. */
    bool (*start)(struct wg_job_source *source);
} wg_job_source;

typedef struct wg_job_scheduler {
    wg_lanes lanes; /* the jobs that no thread has taken yet */
    size_t out;     /* started and not finished, in all lanes */
    int64_t epoch;  /* that each job is given: see wg_job */
    size_t out_in[WG_READING_LANES], most_in[WG_READING_LANES];
    bool held[WG_READING_LANES];
    wg_turns turns[WG_READING_LANES];
} wg_job_scheduler;

void wg_job_scheduler_init(wg_job_scheduler *scheduler, size_t workers);

/* Send each job out with wg_job_start. Its `finish` must call wg_job_end. */
void wg_job_start(wg_job_scheduler *scheduler, wg_job *job);
void wg_job_end(wg_job_scheduler *scheduler, const wg_job *job);

/* Notes that the source may have a job for this lane. Its `start` is called in each of its turns, until that
 * returns false. */
void wg_job_scheduler_ask(wg_job_scheduler *scheduler, wg_lane lane, wg_job_source *source);

/* Gives turns until the lanes are full, or nobody has a job. */
void wg_job_scheduler_fill(wg_job_scheduler *scheduler);

/* While a lane is held, nobody gets a turn in it. */
void wg_job_scheduler_hold(wg_job_scheduler *scheduler, wg_lane lane, bool held);

/* How many jobs are out in a lane that is not the writer's. */
size_t wg_job_scheduler_count(const wg_job_scheduler *scheduler, wg_lane lane);

/* How many jobs the workers may have at once. */
size_t wg_job_scheduler_capacity(const wg_job_scheduler *scheduler);

#endif
