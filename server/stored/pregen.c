#include "server/stored/pregen.h"

#include "server/stored/jobs/store_job.h"
#include "server/stored/jobs/thread_pool.h"
#include "server/stored/origin/stored_definition.h"

#include <stdlib.h>

/* No edit waits behind these commits, so they can be long. */
enum { CHUNKS_PER_JOB = 64, STORES_PER_COMMIT = 2048, MOST_IN_FLIGHT = 2 * STORES_PER_COMMIT };

/* Stores wait until they are worth a commit, which costs as much as a thousand features. */
enum { CHUNKS_GATHERED = STORES_PER_COMMIT / 2, FEATURES_GATHERED = 32768 };

typedef struct pregen {
    wg_lanes lanes;
    size_t in_flight; /* chunks, with the workers or the writer */
    size_t strips;    /* with the workers */
    wg_link gathered;
    size_t gathered_chunks, gathered_features;
    wg_pregen_progress *progress;
    wg_error *error;
} pregen;

typedef struct strip_job {
    wg_job job;
    pregen *owner;
    size_t count;
    wg_chunk_coord chunks[CHUNKS_PER_JOB];
    wg_store_job *stores[CHUNKS_PER_JOB];
} strip_job;

static void run_strip(wg_job *job, wg_workspace *workspace)
{
    strip_job *self = (strip_job *)job;
    const wg_world *world = workspace->setup->world;
    wg_registry_begin(workspace->registry, &job->error);
    for (size_t i = 0; i < self->count; i++) {
        wg_chunk chunk;
        if (wg_workspace_load(workspace, self->chunks[i], 0, &chunk, &job->error) != WG_OK ||
            !wg_chunk_needs_storing(world, &chunk))
            continue;
        if (chunk.stored)
            wg_workspace_load(workspace, self->chunks[i], WG_MAKE_STORED, &chunk, &job->error);
        else
            wg_workspace_generate(workspace, WG_MAKE_STORED, &workspace->arena, &chunk, &job->error);
        self->stores[i] = wg_store_job_make(world, &chunk, &job->error);
    }
    wg_registry_end(workspace->registry, &job->error);
}

static bool went_well(pregen *run, const wg_job *job)
{
    if (job->error.status != WG_OK && run->error->status == WG_OK)
        *run->error = job->error;
    return job->error.status == WG_OK;
}

static void finish_store(wg_job *job)
{
    wg_store_job *store = (wg_store_job *)job;
    pregen *run = store->owner;
    run->in_flight--;
    if (went_well(run, job)) {
        run->progress->stored++;
        run->progress->features += store->features;
    }
    free(store);
}

static void finish_strip(wg_job *job)
{
    strip_job *self = (strip_job *)job;
    pregen *run = self->owner;
    for (size_t i = 0; i < self->count; i++) {
        wg_store_job *store = self->stores[i];
        if (store) {
            store->owner = run;
            store->job.finish = finish_store;
            wg_list_push(&run->gathered, &store->job.link);
            run->gathered_chunks++;
            run->gathered_features += store->features;
        } else {
            run->in_flight--;
            run->progress->skipped += job->error.status == WG_OK;
        }
    }
    run->strips--;
    went_well(run, job);
    free(self);
}

static void release_stores(pregen *run)
{
    if (run->strips > 0 && run->gathered_chunks < CHUNKS_GATHERED &&
        run->gathered_features < FEATURES_GATHERED)
        return;
    wg_list_splice(&run->lanes.jobs[WG_LANE_STORE], &run->gathered);
    run->gathered_chunks = run->gathered_features = 0;
}

/* False once the disc has run out. */
static bool start_strip(pregen *run, wg_disc_walk *walk)
{
    strip_job *self = malloc(sizeof *self);
    if (!self) {
        wg_fail_memory(run->error);
        return false;
    }
    *self =
        (strip_job){.job = {.lane = WG_LANE_WORKER, .run = run_strip, .finish = finish_strip}, .owner = run};
    while (self->count < CHUNKS_PER_JOB && wg_disc_walk_next(walk))
        self->chunks[self->count++] = walk->at;
    if (self->count == 0) {
        free(self);
        return false;
    }
    run->in_flight += self->count;
    run->strips++;
    wg_lanes_push(&run->lanes, &self->job);
    return true;
}

wg_status wg_pregen(const wg_pregen_options *options, wg_pregen_progress *progress, wg_error *error)
{
    *progress = (wg_pregen_progress){.total = wg_disc_count(&options->disc)};
    wg_thread_pool_options pool_options = {
        .writer = options->writer,
        .workers = options->workers,
        .stores_per_commit = STORES_PER_COMMIT,
        .niceness = 5, /* the writer is the limit, so it must not wait for a core */
    };
    wg_thread_pool *pool;
    wg_stored_definition_pin(options->writer, error);
    if (wg_thread_pool_start(&pool_options, &pool, error) != WG_OK)
        return error->status;

    pregen run = {.progress = progress, .error = error};
    wg_lanes_init(&run.lanes);
    wg_list_init(&run.gathered);
    wg_disc_walk walk = wg_disc_walk_start(&options->disc, NULL);
    for (bool more = true;;) {
        while (more && error->status == WG_OK && run.in_flight < MOST_IN_FLIGHT)
            more = start_strip(&run, &walk);
        if (run.in_flight == 0)
            break;
        release_stores(&run);
        wg_thread_pool_submit(pool, options->writer->setup, &run.lanes);
        wg_thread_pool_collect(pool, true);
        if (options->on_progress && !options->on_progress(progress, options->context))
            more = false;
    }
    wg_thread_pool_stop(pool);
    return error->status;
}
