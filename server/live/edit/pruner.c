#include "server/live/edit/pruner.h"

#include "proto/encoding/pack.h"

#include <assert.h>
#include <stdlib.h>

/* Pruning by age comes round eight times in the life of an entry, within these bounds. */
enum { LEAST_INTERVAL_MS = 250, MOST_INTERVAL_MS = 60000 };

/* A client may have only a limited number of requests waiting, but one that leaves makes room for the
 * next. */
enum { MOST_WAITING = 64 };

enum { RESULT_BYTES = 64 };

typedef struct prune_request {
    wg_request request; /* `owner` is the pruner */
    wg_pruning pruning;
} prune_request;

struct wg_pruner {
    const wg_live_base *base;
    wg_writes *writes;
    wg_pruner_options options;
    wg_link waiting; /* requests between two batches, in turn */
    size_t count;    /* of `waiting`, plus the request that is out */
    bool out;

    bool is_ageing;      /* its own request is among them */
    bool ageing_failed;  /* and the log says so */
    int64_t next_age_ms; /* on the steady clock */
};

wg_pruner *wg_pruner_new(const wg_live_base *base, wg_writes *writes, wg_pruner_options options)
{
    wg_pruner *pruner = malloc(sizeof *pruner);
    if (!pruner)
        return NULL;
    options.batch_rows = options.batch_rows ? options.batch_rows : WG_PRUNE_BATCH_ROWS;
    *pruner = (wg_pruner){.base = base, .writes = writes, .options = options};
    wg_list_init(&pruner->waiting);
    return pruner;
}

void wg_pruner_free(wg_pruner *pruner)
{
    if (!pruner)
        return;
    assert(!pruner->out);
    for (wg_link *link; (link = wg_list_pop(&pruner->waiting));)
        wg_request_free(WG_OWNER(link, wg_request, job.link));
    free(pruner);
}

static void end_ageing(wg_pruner *pruner, const wg_error *error)
{
    const wg_live_context *context = pruner->base->context;
    bool failed = error->status != WG_OK && !context->stopping;
    if (failed && !pruner->ageing_failed)
        wg_live_log(context, "cannot prune the history, and will try again: %s", error->message);
    pruner->ageing_failed = failed;
    pruner->is_ageing = false;
    int64_t interval_ms = wg_sooner(pruner->options.keep_ms / 8, MOST_INTERVAL_MS);
    pruner->next_age_ms =
        context->now.steady_ms + (interval_ms < LEAST_INTERVAL_MS ? LEAST_INTERVAL_MS : interval_ms);
}

static void answer(wg_pruner *pruner, prune_request *self)
{
    wg_buffer *out = &self->request.result;
    if (self->pruning.by_age)
        end_ageing(pruner, &self->request.job.error);
    wg_pack_map(out, 2);
    wg_pack_int(wg_pack_key(out, "rev"), self->pruning.rev);
    wg_pack_int(wg_pack_key(out, "dropped"), self->pruning.dropped);
    pruner->count--;
    wg_request_answer(&self->request);
}

static void run(wg_job *job, wg_workspace *writer)
{
    prune_request *self = (prune_request *)job;
    /* What has been dropped must be reported, so the room for that comes first. */
    if (!wg_buffer_reserve(&self->request.result, RESULT_BYTES))
        wg_fail_memory(&job->error);
    wg_registry_prune(writer->registry, &self->pruning, &job->error);
}

static void finish(wg_job *job)
{
    prune_request *self = (prune_request *)job;
    wg_pruner *pruner = self->request.owner;
    wg_job_end(pruner->base->jobs, job);
    wg_history_turns_leave(wg_writes_turns(pruner->writes), job);
    pruner->out = false;
    if (job->error.status == WG_OK && !self->pruning.done)
        wg_list_push(&pruner->waiting, &job->link);
    else
        answer(pruner, self);
}

static void add(wg_pruner *pruner, prune_request *self, int64_t before_ms, bool by_age)
{
    self->request.owner = pruner;
    self->request.job = (wg_job){.lane = WG_LANE_BETWEEN, .run = run, .finish = finish};
    self->pruning = (wg_pruning){.before_ms = before_ms,
                                 .by_age = by_age,
                                 .served_ms = wg_writes_clocks(pruner->writes).served_ms,
                                 .batch_rows = pruner->options.batch_rows};
    wg_list_push(&pruner->waiting, &self->request.job.link);
    pruner->count++;
}

void wg_pruner_ask(wg_pruner *pruner, wg_channel *channel, wg_incoming call, int64_t before_ms)
{
    if (pruner->count >= MOST_WAITING) {
        wg_fail(call.error, WG_BUSY, "%d prunes are under way already", MOST_WAITING);
        return;
    }
    prune_request *self = wg_request_make(pruner->base, channel, call, sizeof *self, 0);
    if (self)
        add(pruner, self, before_ms, false);
}

/* Returns the milliseconds until it is due. */
static int64_t step_ageing(wg_pruner *pruner)
{
    int64_t wait_ms = pruner->next_age_ms - pruner->base->context->now.steady_ms;
    if (pruner->options.keep_ms == 0 || pruner->is_ageing)
        return INT64_MAX;
    if (wait_ms > 0)
        return wait_ms;
    prune_request *self = calloc(1, sizeof *self);
    if (!self)
        return LEAST_INTERVAL_MS;
    self->request.base = pruner->base;
    pruner->is_ageing = true;
    add(pruner, self, wg_writes_clocks(pruner->writes).served_ms - pruner->options.keep_ms, true);
    return INT64_MAX;
}

int64_t wg_pruner_step(wg_pruner *pruner)
{
    const wg_live_context *context = pruner->base->context;
    for (wg_link *link; context->stopping && (link = wg_list_pop(&pruner->waiting));) {
        prune_request *self = WG_OWNER(link, prune_request, request.job.link);
        wg_fail(&self->request.job.error, WG_BUSY, "the daemon is stopping; prune again to drop the rest");
        answer(pruner, self);
    }
    if (context->stopping || context->paused)
        return INT64_MAX;
    int64_t wait_ms = step_ageing(pruner);
    if (!pruner->out && !wg_list_empty(&pruner->waiting)) {
        pruner->out = true;
        wg_history_turns_enter(wg_writes_turns(pruner->writes),
                               WG_OWNER(wg_list_pop(&pruner->waiting), wg_job, link));
    }
    return wait_ms;
}
