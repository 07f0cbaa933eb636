/* Reverts and batches of pruning take turns, since only they take entries out of the history. While a revert
 * has its turn, the history can only grow, so a plan made on a worker is cheap to bring up to date. */
#ifndef WG_HISTORY_TURNS_H
#define WG_HISTORY_TURNS_H

#include "server/live/base/job_scheduler.h"

#include <assert.h>

typedef struct wg_history_turns {
    wg_job_scheduler *jobs;
    wg_link waiting;
    const wg_job *holder; /* or NULL */
} wg_history_turns;

static inline void wg_history_turns_init(wg_history_turns *turns, wg_job_scheduler *jobs)
{
    *turns = (wg_history_turns){.jobs = jobs};
    wg_list_init(&turns->waiting);
}

/* Starts the job once those that came before it have left. */
static inline void wg_history_turns_enter(wg_history_turns *turns, wg_job *job)
{
    if (turns->holder) {
        wg_list_push(&turns->waiting, &job->link);
        return;
    }
    turns->holder = job;
    wg_job_start(turns->jobs, job);
}

static inline void wg_history_turns_leave(wg_history_turns *turns, const wg_job *job)
{
    assert(turns->holder == job);
    (void)job;
    turns->holder = NULL;
    wg_link *next = wg_list_pop(&turns->waiting);
    if (next)
        wg_history_turns_enter(turns, WG_OWNER(next, wg_job, link));
}

#endif
