#include "server/live/request.h"

#include "proto/pack.h"
#include "server/live/flow.h"

#include <stdlib.h>

/* Bounds how many requests a session can have waiting, however small. */
enum { LEAST_COST = 16 << 10 };

void *wg_request_make(wg_session *session, int64_t id, size_t size, size_t cost, wg_arena *params,
                      wg_error *error)
{
    wg_request *request = calloc(1, size);
    if (!request) {
        wg_fail_memory(error);
        return NULL;
    }
    *request = (wg_request){
        .live = session->live, .session = session->id, .id = id, .cost = cost + LEAST_COST, .arena = *params};
    *params = (wg_arena){0};
    session->promised += request->cost;
    return request;
}

static void free_request(wg_request *request)
{
    wg_arena_free(&request->arena);
    wg_buffer_free(&request->result);
    free(request);
}

void wg_request_answer(wg_request *request)
{
    wg_session *session = wg_live_session(request->live, request->session);
    if (request->result.failed)
        wg_fail_memory(&request->job.error);
    if (session)
        session->promised -= request->cost;
    if (session && wg_session_keeps_up(session)) {
        wg_buffer *out = wg_session_out(session);
        if (request->job.error.status == WG_OK) {
            wg_pack_reply(out, request->id);
            wg_buffer_join(out, &request->result);
        } else {
            wg_pack_failure(out, request->id, &request->job.error);
        }
    }
    free_request(request);
}

static void finish_query(wg_job *job)
{
    wg_request *request = (wg_request *)job;
    wg_session *session = wg_live_session(request->live, request->session);
    wg_live_end_job(request->live);
    request->live->worker_jobs--;
    if (session) {
        session->querying = false;
        wg_session_wake(session);
    }
    wg_request_answer(request);
}

void wg_request_queue_query(wg_session *session, wg_request *request, void (*run)(wg_job *, wg_workspace *))
{
    request->job = (wg_job){.lane = WG_LANE_WORKER, .run = run, .finish = finish_query};
    wg_list_push(&session->queries, &request->job.link);
    wg_session_wake(session);
}

bool wg_request_start_query(wg_session *session)
{
    /* A query points into the definition, so a reload cannot leave it waiting for a slow reader. */
    if (session->querying || wg_list_empty(&session->queries) ||
        !(wg_session_has_room(session) || session->live->paused))
        return false;
    session->querying = true;
    session->live->worker_jobs++;
    wg_live_start_job(session->live, WG_OWNER(session->queries.next, wg_job, link));
    return true;
}

void wg_requests_clear(wg_session *session)
{
    for (wg_link *link; (link = wg_list_pop(&session->queries));)
        free_request(WG_OWNER(link, wg_request, job.link));
}
