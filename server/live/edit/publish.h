/* A change to the world, from the writer's commit to the deltas and the reply. */
#ifndef WG_PUBLISH_H
#define WG_PUBLISH_H

#include "server/live/edit/changeset.h"
#include "server/live/request.h"

/* The first member of each kind of request that edits. */
typedef struct wg_write_request {
    wg_request request;
    int64_t at_ms;
    wg_delta delta;          /* set by `run` */
    int64_t next_restore_ms; /* likewise: the soonest timer that it knows of, or 0 */
} wg_write_request;

/* As wg_request_make, but it fails with WG_BUSY while too many edits have outlasted their sessions. */
void *wg_write_make(wg_session *session, int64_t id, size_t size, size_t cost, wg_arena *params,
                    wg_error *error);

/* Hands it to the writer. Once it is on disk its delta is published, and then it is answered. */
void wg_write_start(wg_write_request *write, void (*run)(wg_job *, wg_workspace *));

/* What then happens, for a request that sets a `finish` of its own. */
void wg_write_finish(wg_job *job);

#endif
