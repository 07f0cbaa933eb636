/* The writer's job of storing what has just been generated of a chunk. */
#ifndef WG_STORE_JOB_H
#define WG_STORE_JOB_H

#include "server/stored/jobs/job.h"

typedef struct wg_store_job {
    wg_job job;
    void *owner;
    wg_chunk chunk;  /* its coordinates and new batches */
    size_t features; /* how many those hold */
} wg_store_job;

/* Makes the job for a chunk that has just been loaded. The caller sets `finish` and `owner`, and frees the
 * job with free(). NULL if there is nothing to store, or on failure. */
wg_store_job *wg_store_job_make(const wg_world *world, const wg_chunk *chunk, wg_error *error);

#endif
