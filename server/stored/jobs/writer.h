/* What the one writer does with a batch of jobs. */
#ifndef WG_STORED_WRITER_H
#define WG_STORED_WRITER_H

#include "server/stored/jobs/job.h"

/* Where more edits may be waiting by the time that a shared registry's lock is held. */
typedef struct wg_edit_source {
    void (*take)(void *context, const wg_link *taken, wg_link *more); /* as wg_lanes_take_more_edits */
    void *context;
} wg_edit_source;

/* Runs a batch with one commit, and moves its jobs to `done`. If the commit fails they all have its error.
 * `source` may be NULL. */
void wg_writer_run(wg_workspace *writer, wg_lanes *batch, const wg_edit_source *source, wg_link *done);

#endif
