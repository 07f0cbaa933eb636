#include "server/live/stream/storing.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_PENDING = 1024, MOST_PARKED = 4096, UPKEEP_MS = 1000, RETRIED_WHILE_FAILING = 16 };

/* A commit costs as much as storing several chunks, and makes every reader read its pages again. */
enum { GATHER_MS = 100, MOST_GATHERED = 64 };

static void park(wg_live *live, wg_cache_entry *entry, wg_store_job *store)
{
    if (live->storing.parked_count < MOST_PARKED) {
        live->storing.parked_count++;
        wg_list_push(&live->storing.parked, &store->job.link);
        return;
    }
    live->counters.unstored++;
    entry->unstored = true;
    free(store);
}

void wg_storing_report(wg_live *live, const wg_error *outcome)
{
    bool was_failing = live->storing.failure.status != WG_OK;
    bool failing = outcome->status != WG_OK;
    if (failing && !was_failing)
        wg_live_log(live, "cannot store, and will keep trying: %s", outcome->message);
    if (!failing && was_failing) {
        wg_live_log(live, "storing works again");
        wg_cache_evict_unstored(&live->cache);
    }
    if (failing || was_failing)
        live->storing.failure = *outcome;
}

static void finish_store(wg_job *job)
{
    wg_store_job *store = (wg_store_job *)job;
    wg_live *live = store->owner;
    wg_cache_entry *entry = wg_cache_find(&live->cache, store->chunk.at);
    wg_live_end_job(live);
    live->storing.pending--;
    wg_storing_report(live, &job->error);
    wg_cache_pin(&live->cache, entry, -1);
    if (job->error.status == WG_OK) {
        live->counters.stored++;
        free(store);
        wg_storing_retry(live, 2);
    } else {
        park(live, entry, store);
    }
    wg_cache_release(&live->cache, entry);
}

static void send_out(wg_live *live, wg_cache_entry *entry, wg_store_job *store)
{
    store->owner = live;
    store->job.finish = finish_store;
    live->storing.pending++;
    wg_cache_pin(&live->cache, entry, 1);
    wg_live_start_job(live, &store->job);
}

void wg_storing_add(wg_live *live, wg_cache_entry *entry, wg_store_job *store)
{
    wg_storing *storing = &live->storing;
    if (storing->failure.status != WG_OK && !live->stopping) {
        park(live, entry, store);
        return;
    }
    send_out(live, entry, store);
    wg_list_push(&storing->gathered, &store->job.link);
    if (storing->gathered_count++ == 0)
        storing->gathered_until_ms = live->now.steady_ms + GATHER_MS;
}

int64_t wg_storing_release(wg_live *live)
{
    wg_storing *storing = &live->storing;
    int64_t left_ms = storing->gathered_until_ms - live->now.steady_ms;
    bool awaited = live->stopping || live->paused || !wg_storing_has_room(live);
    if (storing->gathered_count > 0 && storing->gathered_count < MOST_GATHERED && left_ms > 0 && !awaited)
        return left_ms;
    wg_list_splice(&live->lanes.jobs[WG_LANE_STORE], &storing->gathered);
    storing->gathered_count = 0;
    return INT64_MAX;
}

void wg_storing_retry(wg_live *live, size_t most)
{
    for (; most > 0 && live->storing.parked_count > 0; most--) {
        wg_store_job *store = WG_OWNER(live->storing.parked.next, wg_store_job, job.link);
        wg_cache_entry *entry = wg_cache_enter(&live->cache, store->chunk.at);
        if (!entry)
            return;
        live->storing.parked_count--;
        send_out(live, entry, store);
    }
}

bool wg_storing_has_room(const wg_live *live)
{
    return live->storing.pending < MOST_PENDING && live->cache.pinned_bytes <= live->cache.max_bytes / 2;
}

typedef struct upkeep_job {
    wg_job job;
    wg_live *live;
    wg_registry_size size;
} upkeep_job;

static void run_upkeep(wg_job *job, wg_workspace *writer)
{
    wg_registry_trim_log(writer->registry);
    wg_registry_measure(writer->registry, &((upkeep_job *)job)->size, &job->error);
}

static void finish_upkeep(wg_job *job)
{
    enum { WORRYING_LOG_BYTES = 64 << 20 };
    upkeep_job *self = (upkeep_job *)job;
    wg_storing *storing = &self->live->storing;
    wg_live_end_job(self->live);
    storing->upkeep_out = false;
    if (job->error.status == WG_OK) {
        if (self->size.log_bytes > WORRYING_LOG_BYTES && storing->size.log_bytes <= WORRYING_LOG_BYTES)
            wg_live_log(self->live,
                        "the write-ahead log has grown to %" PRId64
                        " MiB; it shrinks once no program holds a read open",
                        self->size.log_bytes >> 20);
        storing->size = self->size;
    }
    free(self);
}

int64_t wg_storing_step(wg_live *live)
{
    wg_storing *storing = &live->storing;
    if (live->now.steady_ms < storing->next_upkeep_ms)
        return storing->next_upkeep_ms - live->now.steady_ms;
    storing->next_upkeep_ms = live->now.steady_ms + UPKEEP_MS;
    if (storing->pending == 0)
        wg_storing_retry(live, RETRIED_WHILE_FAILING);
    upkeep_job *upkeep = storing->upkeep_out ? NULL : malloc(sizeof *upkeep);
    if (upkeep) {
        *upkeep = (upkeep_job){.job = {.lane = WG_LANE_BETWEEN, .run = run_upkeep, .finish = finish_upkeep},
                               .live = live};
        storing->upkeep_out = true;
        wg_live_start_job(live, &upkeep->job);
    }
    return UPKEEP_MS;
}

void wg_storing_forget(wg_live *live)
{
    for (wg_link *link; (link = wg_list_pop(&live->storing.parked));)
        free(WG_OWNER(link, wg_store_job, job.link));
    live->counters.unstored += live->storing.parked_count;
    live->storing.parked_count = 0;
}

wg_status wg_storing_close(wg_live *live, wg_error *error)
{
    if (live->storing.parked_count == 0)
        return error->status;
    wg_storing_forget(live);
    return wg_fail(error, WG_STORAGE,
                   "%" PRIu64 " %s not stored, and will be generated again; no edit is lost: %s",
                   live->counters.unstored, live->counters.unstored == 1 ? "chunk was" : "chunks were",
                   live->storing.failure.message);
}
