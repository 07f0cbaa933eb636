/* Work that leaves the loop thread, and comes back to it. */
#ifndef WG_JOB_H
#define WG_JOB_H

#include "proto/base/list.h"
#include "server/stored/reading/workspace.h"

typedef enum wg_lane {
    WG_LANE_WORKER,
    WG_LANE_BULK, /* jobs that may take long: they have threads of their own, which give way to the workers */

    /* The rest belong to the one writer. Its jobs come back in the order in which it ran them. */
    WG_LANE_EDIT,    /* inside the writer's transaction, first */
    WG_LANE_STORE,   /* inside it, after the edits */
    WG_LANE_BETWEEN, /* between transactions */
    WG_LANE_COUNT,
} wg_lane;

/* How many lanes come before the writer's. */
enum { WG_READING_LANES = WG_LANE_EDIT };

typedef struct wg_job wg_job;
typedef void wg_job_run(wg_job *job, wg_workspace *workspace);

/* The first member of each kind of job. */
struct wg_job {
    wg_link link;
    wg_lane lane;
    /* On another thread: it touches only the job and the workspace. It is skipped if the
     * transaction has failed. */
    wg_job_run *run;
    /* Optional, for an edit or a store: runs on the writer ahead of its batch, and changes no result. */
    wg_job_run *warm;
    /* Back on the thread that made it. It frees the job, or sends it out again. */
    void (*finish)(wg_job *job);
    wg_error error;
    int64_t epoch;    /* of a shared registry, outside which a worker's transactions fail; or 0 */
    int64_t spent_us; /* how long it ran, unless that was on the writer */
};

/* Jobs that wait for a thread. */
typedef struct wg_lanes {
    wg_link jobs[WG_LANE_COUNT];
} wg_lanes;

void wg_lanes_init(wg_lanes *lanes);
void wg_lanes_push(wg_lanes *lanes, wg_job *job);

/* Moves what the writer should do next into `batch`: edits go first, and keep the commit short. False if that
 * is nothing. */
bool wg_lanes_take_batch(wg_lanes *lanes, size_t most_stores, wg_lanes *batch);

/* Moves to `more` as many edits as fit in one commit with those already `taken`. */
void wg_lanes_take_more_edits(wg_lanes *lanes, const wg_link *taken, wg_link *more);

/* New chunks stop a sixteenth short of the cap, which leaves that much for edits. Past that point, this sets
 * `refusal`. */
void wg_check_room_for_chunks(wg_workspace *writer, wg_error *transaction, wg_error *refusal);

/* Finishes each job of a list, in order. */
void wg_jobs_finish(wg_link *done);

/* Whether a failure is the registry's, which leaves its transaction unfit to commit, and
 * not the request's. */
bool wg_is_storage_failure(wg_status status);

#endif
