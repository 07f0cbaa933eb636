#include "server/live/query/query_queue.h"

#include <assert.h>
#include <stdlib.h>

struct wg_query_queue {
    const wg_live_base *base;
    wg_channel *channel;
    wg_link waiting;
    wg_request *running; /* or NULL */
};

wg_query_queue *wg_query_queue_open(const wg_live_base *base, wg_channel *channel)
{
    wg_query_queue *queue = malloc(sizeof *queue);
    if (!queue)
        return NULL;
    *queue = (wg_query_queue){.base = base, .channel = channel};
    wg_list_init(&queue->waiting);
    return queue;
}

void wg_query_queue_close(wg_query_queue *queue)
{
    if (!queue)
        return;
    for (wg_link *link; (link = wg_list_pop(&queue->waiting));)
        wg_request_free(WG_OWNER(link, wg_request, job.link));
    if (queue->running)
        queue->running->owner = NULL;
    free(queue);
}

const wg_setup *wg_query_queue_setup(const wg_query_queue *queue)
{
    return queue->base->context->setup;
}

bool wg_query_queue_is_empty(const wg_query_queue *queue)
{
    return !queue->running && wg_list_empty(&queue->waiting);
}

static void finish(wg_job *job)
{
    wg_request *request = (wg_request *)job;
    wg_query_queue *queue = request->owner;
    wg_job_end(request->base->jobs, job);
    if (queue) {
        assert(queue->running == request);
        queue->running = NULL;
        wg_channel_wake(queue->channel);
    }
    wg_request_answer(request);
}

void *wg_query_queue_add(wg_query_queue *queue, wg_incoming call, size_t size, size_t cost, wg_job_run *run)
{
    wg_request *request = wg_request_make(queue->base, queue->channel, call, size, cost);
    if (!request)
        return NULL;
    request->owner = queue;
    request->job = (wg_job){.lane = WG_LANE_WORKER, .run = run, .finish = finish};
    wg_list_push(&queue->waiting, &request->job.link);
    wg_channel_wake(queue->channel);
    return request;
}

bool wg_query_queue_start(wg_query_queue *queue)
{
    /* A query points into the definition, so a reload cannot leave it waiting for a slow reader. */
    if (queue->running || wg_list_empty(&queue->waiting) ||
        !(wg_channel_has_room(queue->channel) || queue->base->context->paused))
        return false;
    queue->running = WG_OWNER(queue->waiting.next, wg_request, job.link);
    wg_job_start(queue->base->jobs, &queue->running->job);
    return true;
}
