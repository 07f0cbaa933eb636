/* The threads that run jobs: some workers, and the one writer. One other thread owns the crew. */
#ifndef WG_CREW_H
#define WG_CREW_H

#include "server/live/job.h"

typedef struct wg_crew wg_crew;

typedef struct wg_crew_options {
    wg_worker *writer; /* open, and left alone by its owner until the crew has stopped */
    size_t workers;
    size_t stores_per_commit;
    void (*on_done)(void *context); /* from any thread, when there is something to collect; may be NULL */
    void *context;
    int niceness; /* added to that of each thread, which then gives way to the owner */
} wg_crew_options;

wg_status wg_crew_start(const wg_crew_options *options, wg_crew **crew, wg_error *error);

/* Every job has been collected. */
void wg_crew_stop(wg_crew *crew);

/* Takes all the jobs in `lanes`. */
void wg_crew_submit(wg_crew *crew, wg_lanes *lanes);

/* Finishes the jobs that have been run. With `wait`, it first waits for one. */
void wg_crew_collect(wg_crew *crew, bool wait);

#endif
