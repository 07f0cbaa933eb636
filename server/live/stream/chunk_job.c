#include "server/live/stream/chunk_job.h"

#include "server/live/flow.h"
#include "server/live/lights/tiers.h"
#include "server/live/stream/storing.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct wg_chunk_job {
    wg_job job;
    wg_live *live;
    wg_cache_entry *entry;
    wg_chunk_arrival *on_arrival;
    uint64_t session;
    wg_chunk_coord at;
    bool with_features;
    wg_encoding encoding;
    const wg_lamp_types *lamp_types;
    atomic_bool abandoned;

    wg_encoded_chunk *encoded;
    wg_lamps *lamps;
    wg_store_job *store;
} wg_chunk_job;

static void run(wg_job *job, wg_workspace *workspace)
{
    wg_chunk_job *self = (wg_chunk_job *)job;
    if (atomic_load_explicit(&self->abandoned, memory_order_relaxed))
        return;
    /* Nothing can commit while the writer itself reads, so it needs no transaction. */
    bool snapshot = job->lane == WG_LANE_WORKER;
    wg_chunk chunk;
    if (snapshot)
        wg_registry_begin(workspace->registry, &job->error);
    wg_workspace_load(workspace, self->at, self->with_features ? WG_MAKE_ALL : WG_MAKE_GROUND, &chunk,
                      &job->error);
    if (self->with_features) {
        self->store = wg_store_job_make(workspace->setup->world, &chunk, &job->error);
        if (wg_workspace_overlay(workspace, &chunk, &job->error) == WG_OK)
            self->lamps =
                wg_lamps_of(&chunk, workspace->setup->world->chunk_size, self->lamp_types, &job->error);
    }
    if (snapshot)
        wg_registry_end(workspace->registry, &job->error);
    if (job->error.status != WG_OK)
        return;
    self->encoded =
        wg_chunk_encode(&chunk, self->with_features ? WG_ALL_LAYERS : WG_LAYER_TERRAIN | WG_LAYER_BIOMES,
                        &workspace->scratch);
    if (!self->encoded)
        wg_fail_memory(&job->error);
    if (self->encoded && self->encoding == WG_COMPRESSED) {
        wg_encoded_chunk *plain = self->encoded;
        self->encoded = wg_chunk_compress(&workspace->compressor, plain, &job->error);
        free(plain);
    }
}

static void discard_result(wg_chunk_job *self)
{
    free(self->encoded);
    free(self->store);
    free(self->lamps);
    self->encoded = NULL;
    self->lamps = NULL;
    self->store = NULL;
}

/* A worker reads while the writer commits, so its chunk may lack an edit that has been published, or show one
 * that has not. */
static bool is_in_step(const wg_chunk_job *self)
{
    return self->job.lane == WG_LANE_BETWEEN ||
           (self->encoded->rev >= self->entry->rev && self->encoded->rev <= self->live->rev);
}

static void accept_result(wg_chunk_job *self)
{
    wg_live *live = self->live;
    wg_cache_fill(&live->cache, self->entry, self->encoding, self->encoded);
    if (self->with_features)
        wg_index_lamps(live, self->entry, self->lamps);
    if (!self->store) {
        live->counters.loaded += self->with_features;
        return;
    }
    /* It was made in another encoding a moment ago, and is on its way to the disk already. */
    if (self->entry->pins > 0) {
        free(self->store);
        return;
    }
    self->entry->unstored = false;
    live->counters.generated++;
    wg_session *session = wg_live_session(live, self->session);
    if (session)
        wg_session_charge(session, 1);
    wg_storing_add(live, self->entry, self->store);
}

static void finish(wg_job *job)
{
    wg_chunk_job *self = (wg_chunk_job *)job;
    wg_live *live = self->live;
    wg_live_end_job(live);
    if (self->encoded && !is_in_step(self)) {
        /* The writer's results arrive in order with its edits, so a chunk that is edited without pause still
         * gets out. */
        discard_result(self);
        job->lane = WG_LANE_BETWEEN;
        wg_live_start_job(live, job);
        return;
    }

    if (self->encoded)
        accept_result(self);
    else
        discard_result(self);
    if (job->error.status != WG_OK)
        wg_live_log(live, "cannot load chunk %d, %d: %s", self->at.x, self->at.z, job->error.message);
    live->counters.cancelled += !self->encoded && job->error.status == WG_OK;
    live->worker_jobs--;
    self->on_arrival(live, self->entry, &job->error);
    self->entry->job = NULL;
    wg_cache_release(&live->cache, self->entry);
    free(self);
}

void wg_chunk_request(wg_session *session, wg_cache_entry *entry, unsigned layers,
                      wg_chunk_arrival *on_arrival)
{
    wg_chunk_job *self = malloc(sizeof *self);
    if (!self) {
        wg_session_fail(session, "out of memory");
        return;
    }
    *self = (wg_chunk_job){
        .job = {.lane = WG_LANE_WORKER, .run = run, .finish = finish},
        .live = session->live,
        .entry = entry,
        .on_arrival = on_arrival,
        .session = session->id,
        .at = entry->at,
        .lamp_types = &session->live->lamp_types,
        .encoding = session->encoding,
        .with_features = layers & WG_LAYER_FEATURES,
    };
    entry->job = self;
    session->live->worker_jobs++;
    wg_live_start_job(session->live, &self->job);
}

void wg_chunk_abandon(wg_live *live, wg_cache_entry *entry)
{
    if (entry->job && wg_list_empty(&entry->interests) && wg_list_empty(&entry->waiters))
        atomic_store_explicit(&entry->job->abandoned, true, memory_order_relaxed);
    wg_cache_release(&live->cache, entry);
}
