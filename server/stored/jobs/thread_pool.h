/* The threads that run jobs: some workers, and the one writer. One other thread owns the thread pool. */
#ifndef WG_THREAD_POOL_H
#define WG_THREAD_POOL_H

#include "server/stored/jobs/job.h"

typedef struct wg_thread_pool wg_thread_pool;

typedef struct wg_thread_pool_options {
    wg_workspace *writer; /* open, and left alone by its owner until the thread pool has stopped */
    size_t workers, bulk_workers;
    size_t stores_per_commit;
    /* While more jobs wait for the workers, they finish up to so many before they wake the owner. With more
     * than 1, the owner must mind wg_thread_pool_wait_ms. */
    size_t most_gathered;
    void (*on_done)(void *context); /* from any thread, when there is something to collect; may be NULL */
    void *context;
    int niceness; /* added to that of each worker, which then gives way to the owner */
    int writer_niceness;
} wg_thread_pool_options;

wg_status wg_thread_pool_start(const wg_thread_pool_options *options, wg_thread_pool **pool, wg_error *error);

/* Every job must have been collected first. */
void wg_thread_pool_stop(wg_thread_pool *pool);

/* Takes all the jobs in `lanes`. The workers run theirs under `setup`, which may change only while they have
 * none. */
void wg_thread_pool_submit(wg_thread_pool *pool, const wg_setup *setup, wg_lanes *lanes);

/* Finishes the jobs that have been run. With `wait`, it first waits for one. */
void wg_thread_pool_collect(wg_thread_pool *pool, bool wait);

/* The milliseconds within which to collect again, woken or not, so that a long job holds back no finished
 * one. */
int64_t wg_thread_pool_wait_ms(const wg_thread_pool *pool);

#endif
