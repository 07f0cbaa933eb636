#include "server/live/stream/storing.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

enum { MOST_PENDING = 1024, MOST_PARKED = 4096, RETRY_MS = 1000, RETRIED_AT_ONCE = 16 };

/* A commit costs as much as storing several chunks, and makes every reader read its pages again. So new
 * chunks are gathered for a moment, to share one. */
enum { GATHER_MS = 100, MOST_GATHERED = 256 };

struct wg_storing {
    const wg_live_base *base;
    wg_cache *cache;
    size_t pending;   /* jobs with the writer, or gathered for it */
    wg_link gathered; /* started, but held back from their lane */
    size_t gathered_count;
    int64_t gathered_until_ms;
    wg_link parked; /* jobs that failed, to be tried again */
    size_t parked_count;
    int64_t next_retry_ms;
    wg_error failure; /* of the last write; clean once one has worked again */
    uint64_t stored, given_up;
};

wg_storing *wg_storing_open(const wg_live_base *base, wg_cache *cache)
{
    wg_storing *storing = malloc(sizeof *storing);
    if (!storing)
        return NULL;
    *storing = (wg_storing){.base = base, .cache = cache};
    wg_list_init(&storing->gathered);
    wg_list_init(&storing->parked);
    return storing;
}

static void retry(wg_storing *storing, size_t most);

static void park(wg_storing *storing, wg_cache_entry *entry, wg_store_job *store)
{
    if (storing->parked_count < MOST_PARKED) {
        storing->parked_count++;
        wg_list_push(&storing->parked, &store->job.link);
        return;
    }
    storing->given_up++;
    entry->unstored = true;
    free(store);
}

/* Notes how a write went, and logs when that differs from the last. */
static void report(wg_storing *storing, const wg_error *outcome)
{
    bool was_failing = storing->failure.status != WG_OK;
    bool failing = outcome->status != WG_OK;
    if (failing && !was_failing)
        wg_live_log(storing->base->context, "cannot store, and will keep trying: %s", outcome->message);
    if (!failing && was_failing) {
        wg_live_log(storing->base->context, "storing works again");
        wg_cache_evict_unstored(storing->cache);
    }
    if (failing || was_failing)
        storing->failure = *outcome;
}

static void finish_store(wg_job *job)
{
    wg_store_job *store = (wg_store_job *)job;
    wg_storing *storing = store->owner;
    wg_cache_entry *entry = wg_cache_find(storing->cache, store->chunk.at);
    assert(entry && storing->pending > 0);
    wg_job_end(storing->base->jobs, job);
    storing->pending--;
    report(storing, &job->error);
    wg_cache_pin(storing->cache, entry, -1);
    if (job->error.status == WG_OK) {
        storing->stored++;
        free(store);
        retry(storing, 2);
    } else {
        park(storing, entry, store);
    }
    wg_cache_release(storing->cache, entry);
}

static void send_out(wg_storing *storing, wg_cache_entry *entry, wg_store_job *store)
{
    store->owner = storing;
    store->job.finish = finish_store;
    storing->pending++;
    wg_cache_pin(storing->cache, entry, 1);
    wg_job_start(storing->base->jobs, &store->job);
}

void wg_storing_add(wg_storing *storing, wg_cache_entry *entry, wg_store_job *store)
{
    if (storing->failure.status != WG_OK && !storing->base->context->stopping) {
        park(storing, entry, store);
        return;
    }
    send_out(storing, entry, store);
    wg_list_push(&storing->gathered, &store->job.link);
    if (storing->gathered_count++ == 0)
        storing->gathered_until_ms = storing->base->context->now.steady_ms + GATHER_MS;
}

/* Hands the gathered chunks to the writer if it is time. Returns the milliseconds until that time, or
 * INT64_MAX if none is left gathered. */
static int64_t release(wg_storing *storing)
{
    int64_t left_ms = storing->gathered_until_ms - storing->base->context->now.steady_ms;
    bool awaited =
        storing->base->context->stopping || storing->base->context->paused || !wg_storing_has_room(storing);
    if (storing->gathered_count > 0 && storing->gathered_count < MOST_GATHERED && left_ms > 0 && !awaited)
        return left_ms;
    wg_list_splice(&storing->base->jobs->lanes.jobs[WG_LANE_STORE], &storing->gathered);
    storing->gathered_count = 0;
    return INT64_MAX;
}

static void retry(wg_storing *storing, size_t most)
{
    for (; most > 0 && storing->parked_count > 0; most--) {
        wg_store_job *store = WG_OWNER(storing->parked.next, wg_store_job, job.link);
        wg_cache_entry *entry = wg_cache_enter(storing->cache, store->chunk.at);
        if (!entry)
            return;
        storing->parked_count--;
        send_out(storing, entry, store);
    }
}

void wg_storing_retry(wg_storing *storing)
{
    retry(storing, RETRIED_AT_ONCE);
}

bool wg_storing_has_room(const wg_storing *storing)
{
    return storing->pending < MOST_PENDING && storing->cache->pinned_bytes <= storing->cache->max_bytes / 2;
}

int64_t wg_storing_step(wg_storing *storing)
{
    const wg_live_context *context = storing->base->context;
    int64_t release_ms = release(storing);
    if (context->stopping || context->paused)
        return release_ms;
    if (context->now.steady_ms >= storing->next_retry_ms) {
        storing->next_retry_ms = context->now.steady_ms + RETRY_MS;
        if (storing->pending == 0)
            wg_storing_retry(storing);
    }
    return wg_sooner(release_ms, storing->next_retry_ms - context->now.steady_ms);
}

static void give_up_parked(wg_storing *storing)
{
    assert(storing->pending == 0);
    for (wg_link *link; (link = wg_list_pop(&storing->parked));)
        free(WG_OWNER(link, wg_store_job, job.link));
    storing->given_up += storing->parked_count;
    storing->parked_count = 0;
}

void wg_storing_reset(wg_storing *storing)
{
    give_up_parked(storing);
    report(storing, &(wg_error){0});
}

const char *wg_storing_failure(const wg_storing *storing)
{
    return storing->failure.status == WG_OK ? NULL : storing->failure.message;
}

wg_storing_figures wg_storing_get_figures(const wg_storing *storing)
{
    return (wg_storing_figures){storing->stored, storing->pending + storing->parked_count, storing->given_up};
}

wg_status wg_storing_close(wg_storing *storing, wg_error *error)
{
    if (storing && storing->parked_count > 0) {
        give_up_parked(storing);
        wg_fail(error, WG_STORAGE,
                "%" PRIu64 " %s not stored, and will be generated again; no edit is lost: %s",
                storing->given_up, storing->given_up == 1 ? "chunk was" : "chunks were",
                storing->failure.message);
    }
    free(storing);
    return error->status;
}
