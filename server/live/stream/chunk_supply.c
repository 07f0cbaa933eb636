#include "server/live/stream/chunk_supply.h"

#include "server/stored/jobs/follower.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>

struct wg_chunk_supply {
    wg_chunk_supply_options options;
    wg_table jobs; /* by chunk: one for each entry that is loading */
    wg_supply_figures figures;
    int64_t quiet_until_ms; /* of the log */
};

typedef struct chunk_job {
    wg_job job;
    wg_chunk_supply *supply;
    wg_cache_entry *entry;
    uint64_t requester;
    wg_chunk_coord at;
    unsigned parts;
    bool with_features;      /* it loads them */
    wg_encoded_chunk *plain; /* cached bytes that it only has to compress; or NULL */
    wg_wire_form encoding;
    const wg_light_types *light_types;
    const wg_visibilities *visibilities;
    int64_t asked_at_rev; /* the last rev that had been published */
    atomic_bool abandoned;

    wg_encoded_chunk *encoded;
    wg_chunk_lights *lights;
    wg_store_job *store;
} chunk_job;

/* Returns the chunk's plain bytes, or NULL with a failure. */
static wg_encoded_chunk *load(chunk_job *self, wg_workspace *workspace)
{
    wg_job *job = &self->job;
    wg_chunk chunk;
    wg_registry_begin(workspace->registry, &job->error);
    wg_workspace_load(workspace, self->at,
                      (self->with_features ? WG_MAKE_ALL : WG_MAKE_GROUND) |
                          (self->parts & WG_LAYER_APRON ? WG_MAKE_APRON : 0),
                      &chunk, &job->error);
    if (self->with_features) {
        self->store = wg_store_job_make(workspace->setup->world, &chunk, &job->error);
        if (wg_workspace_overlay(workspace, &chunk, &job->error) == WG_OK &&
            !wg_visibilities_mark(self->visibilities, &chunk, &workspace->arena))
            wg_fail_memory(&job->error);
        if (job->error.status == WG_OK)
            self->lights = wg_chunk_lights_of(&chunk, workspace->setup->world->chunk_size, self->light_types,
                                              &job->error);
    }
    wg_registry_end(workspace->registry, &job->error);
    if (job->error.status != WG_OK)
        return NULL;
    wg_encoded_chunk *plain = wg_chunk_encode(&chunk, self->parts, &workspace->scratch);
    if (!plain)
        wg_fail_memory(&job->error);
    return plain;
}

static void run(wg_job *job, wg_workspace *workspace)
{
    chunk_job *self = (chunk_job *)job;
    if (atomic_load_explicit(&self->abandoned, memory_order_relaxed))
        return;
    wg_encoded_chunk *plain = self->plain ? self->plain : load(self, workspace);
    if (!plain || self->encoding == WG_PLAIN) {
        self->encoded = plain;
        return;
    }
    self->encoded = wg_chunk_compress(&workspace->compressor, plain, self->parts, &job->error);
    if (plain != self->plain)
        free(plain);
}

static void discard_result(chunk_job *self)
{
    wg_shared_release((wg_shared *)self->encoded);
    free(self->store);
    wg_chunk_lights_free(self->lights);
    self->encoded = NULL;
    self->lights = NULL;
    self->store = NULL;
}

/* Returns whether the chunk is new. */
static bool accept_result(chunk_job *self)
{
    wg_chunk_supply *supply = self->supply;
    wg_chunk_lights *lights = self->lights;
    self->lights = NULL;
    if (self->with_features && !wg_light_index_put(supply->options.lights, self->at, lights)) {
        wg_fail_memory(&self->job.error);
        return false;
    }
    wg_shared_retain(&self->encoded->shared);
    wg_cache_fill(supply->options.cache, self->entry, self->encoding, self->encoded);
    supply->figures.loaded += self->with_features && !self->store;
    /* If the entry is pinned, the chunk was made in another form a moment ago, and is on its way to the disk
     * already. */
    if (!self->store || self->entry->pins > 0)
        return false;
    self->entry->unstored = false;
    supply->figures.generated++;
    wg_storing_add(supply->options.storing, self->entry, self->store);
    self->store = NULL;
    return true;
}

/* Another daemon's edit has to be fetched. */
static void await_edit(wg_job *job, wg_workspace *writer)
{
    if (writer->follower && wg_follower_place(writer->follower)->last.rev < ((chunk_job *)job)->encoded->rev)
        wg_follower_look(writer->follower, &job->error);
}

/* While a shared database is away, every chunk that anyone wants fails each second. */
static void log_failure(const chunk_job *self)
{
    wg_live_log_seldom(self->supply->options.base->context, &self->supply->quiet_until_ms,
                       "cannot load chunk %d, %d: %s", self->at.x, self->at.z, self->job.error.message);
}

static void finish(wg_job *job)
{
    chunk_job *self = (chunk_job *)job;
    wg_chunk_supply *supply = self->supply;
    const wg_live_base *base = supply->options.base;
    wg_job_end(base->jobs, job);
    /* A worker reads while the writer commits, so its chunk may show an edit that has not been published. The
     * writer's jobs come back in order, so the job waits for that edit by passing through the writer's
     * queue. */
    if (self->encoded && self->encoded->rev > supply->figures.rev && job->lane == WG_LANE_WORKER) {
        job->lane = WG_LANE_BETWEEN;
        job->run = await_edit;
        wg_job_start(base->jobs, job);
        return;
    }
    if (self->encoded && self->encoded->rev > supply->figures.rev && job->epoch != 0) {
        wg_fail(&job->error, WG_BUSY, "it has an edit that this daemon has not caught up with");
        discard_result(self);
    }
    supply->figures.cancelled += !self->encoded && job->error.status == WG_OK;
    wg_chunk_arrival arrival = {.entry = self->entry,
                                .error = &job->error,
                                .encoding = self->encoding,
                                .requester = self->requester,
                                .spent_us = job->spent_us};
    arrival.outdated = self->encoded && self->encoded->rev < self->entry->rev;
    supply->figures.outdated += arrival.outdated;
    arrival.is_new = self->encoded && !arrival.outdated && accept_result(self);
    arrival.chunk = job->error.status == WG_OK ? self->encoded : NULL;
    arrival.lights = arrival.outdated && self->with_features ? &self->lights : NULL;
    if (job->error.status != WG_OK)
        log_failure(self);
    supply->options.on_arrival(supply->options.context, &arrival);
    discard_result(self);
    wg_shared_release((wg_shared *)self->plain);
    wg_table_remove(&supply->jobs, wg_chunk_key(self->at));
    self->entry->loading = false;
    wg_cache_release(supply->options.cache, self->entry);
    free(self);
}

bool wg_chunk_supply_request(wg_chunk_supply *supply, wg_cache_entry *entry, wg_wire_form encoding,
                             unsigned parts, uint64_t requester)
{
    assert(!entry->loading);
    parts |=
        WG_LAYER_TERRAIN | WG_LAYER_BIOMES | (entry->encoded[encoding] ? entry->encoded[encoding]->parts : 0);
    chunk_job *self = malloc(sizeof *self);
    if (!self || !wg_table_put(&supply->jobs, wg_chunk_key(entry->at), self)) {
        free(self);
        return false;
    }
    bool only_compresses = encoding == WG_COMPRESSED && wg_cache_has(entry, WG_PLAIN, parts);
    if (only_compresses)
        wg_shared_retain(&entry->encoded[WG_PLAIN]->shared);
    *self = (chunk_job){
        .job = {.lane = WG_LANE_WORKER, .run = run, .finish = finish},
        .supply = supply,
        .entry = entry,
        .requester = requester,
        .asked_at_rev = supply->figures.rev,
        .at = entry->at,
        .light_types = wg_light_index_types(supply->options.lights),
        .encoding = encoding,
        .visibilities = &supply->options.base->context->visibilities,
        .parts = parts,
        .with_features = !only_compresses && parts & WG_PARTS_WITH_FEATURES,
        .plain = only_compresses ? entry->encoded[WG_PLAIN] : NULL,
    };
    entry->loading = true;
    wg_job_start(supply->options.base->jobs, &self->job);
    return true;
}

void wg_chunk_supply_abandon(wg_chunk_supply *supply, wg_cache_entry *entry)
{
    if (entry->loading && wg_list_empty(&entry->waiters) &&
        !wg_interest_index_has(supply->options.cache->interests, entry->at)) {
        chunk_job *job = wg_table_get(&supply->jobs, wg_chunk_key(entry->at));
        atomic_store_explicit(&job->abandoned, true, memory_order_relaxed);
    }
    wg_cache_release(supply->options.cache, entry);
}

bool wg_chunk_supply_is_current(const wg_chunk_supply *supply, const wg_cache_entry *entry)
{
    const chunk_job *job = entry->loading ? wg_table_get(&supply->jobs, wg_chunk_key(entry->at)) : NULL;
    return job && entry->rev <= job->asked_at_rev;
}

void wg_chunk_supply_invalidate(wg_chunk_supply *supply, const wg_delta *delta)
{
    assert(delta->rev >= supply->figures.rev);
    supply->figures.rev = delta->rev;
    for (const wg_delta_chunk *chunk = delta->chunks; chunk < delta->chunks + delta->count; chunk++) {
        wg_cache_entry *entry = wg_cache_find(supply->options.cache, chunk->at);
        if (!entry)
            continue;
        entry->rev = delta->rev;
        if (chunk->ground_changed)
            entry->ground_rev = delta->rev;
        if (chunk->ground_changed && !chunk->patch)
            entry->unpatched_rev = delta->rev;
        wg_cache_drop(supply->options.cache, entry);
        wg_cache_release(supply->options.cache, entry);
    }
}

wg_supply_figures wg_chunk_supply_figures(const wg_chunk_supply *supply)
{
    return supply->figures;
}

wg_chunk_supply *wg_chunk_supply_new(const wg_chunk_supply_options *options)
{
    wg_chunk_supply *supply = calloc(1, sizeof *supply);
    if (supply)
        supply->options = *options;
    return supply;
}

void wg_chunk_supply_free(wg_chunk_supply *supply)
{
    if (!supply)
        return;
    assert(supply->jobs.count == 0);
    wg_table_free(&supply->jobs);
    free(supply);
}
