/* The jobs that the live world has started: those that no thread has taken yet, and a count of all that are
 * out. */
#ifndef WG_JOB_OUTBOX_H
#define WG_JOB_OUTBOX_H

#include "server/stored/job.h"

typedef struct wg_job_outbox {
    wg_lanes lanes;
    size_t out;          /* started and not finished, in all lanes */
    size_t with_workers; /* of those, the ones that are not for the writer */
    size_t most_with_workers;
} wg_job_outbox;

void wg_job_outbox_init(wg_job_outbox *outbox, size_t workers);

/* Every job goes out through the first, and its `finish` calls the second. */
void wg_job_start(wg_job_outbox *outbox, wg_job *job);
void wg_job_end(wg_job_outbox *outbox, const wg_job *job);

/* Jobs are started only as workers come free, so that each is the most urgent at that moment. */
bool wg_job_outbox_has_room(const wg_job_outbox *outbox);

/* How many jobs the workers may have at once. */
size_t wg_job_outbox_capacity(const wg_job_outbox *outbox);

#endif
