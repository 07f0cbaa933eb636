/* A request that is answered by a job. */
#ifndef WG_REQUEST_H
#define WG_REQUEST_H

#include "server/live/state.h"

/* The first member of each kind. */
typedef struct wg_request {
    wg_job job;
    wg_live *live;
    uint64_t session; /* 0 for the daemon's own */
    int64_t id;
    size_t cost;      /* what it adds to the session's `promised` */
    wg_arena arena;   /* its params, and whatever else must last until it is answered */
    wg_buffer result; /* written by `run` */
} wg_request;

/* A zeroed request of `size` bytes that has taken over `params`. NULL if memory runs out. */
void *wg_request_make(wg_session *session, int64_t id, size_t size, size_t cost, wg_arena *params,
                      wg_error *error);

/* Queues it for a worker. A session has one query out at a time, so that a greedy one holds
 * only one worker. */
void wg_request_queue_query(wg_session *session, wg_request *request, void (*run)(wg_job *, wg_workspace *));

/* Starts the session's next query if it may. */
bool wg_request_start_query(wg_session *session);

/* Sends its result or its failure, if the session is still there, and frees it. */
void wg_request_answer(wg_request *request);

/* Frees a session's queries that have not started. */
void wg_requests_clear(wg_session *session);

#endif
