#include "server/cli/filling.h"

#include "server/stored/thread_pool.h"

#include <stdlib.h>

enum { JOBS_PER_WORKER = 8 };

typedef struct chunk_job {
    wg_job job;
    wg_chunk_coord at;
    double chunk_size;
    wg_buffer placed; /* of wg_placed */
    wg_arena ids;
    uint64_t crowded;
    bool done;
} chunk_job;

static void keep(void *context, const wg_rule *rule, const wg_batch *batch, wg_vec3 normal)
{
    chunk_job *self = context;
    char id[WG_ID_SIZE];
    wg_placed placed = {
        wg_batch_feature(batch, &batch->rows[batch->count - 1], self->at, self->chunk_size, id),
        rule->surface, normal};
    placed.feature.id = wg_arena_string(&self->ids, id);
    wg_buffer_append(&self->placed, &placed, sizeof placed);
}

static void run(wg_job *job, wg_workspace *workspace)
{
    chunk_job *self = (chunk_job *)job;
    wg_observer observer = {keep, self, 0};
    wg_arena_reset(&workspace->arena);
    if (!wg_chunk_observe(&workspace->generator, self->at, &observer) || self->placed.failed ||
        self->ids.failed)
        wg_fail_memory(&job->error);
    self->crowded = observer.crowded;
}

static void finish(wg_job *job)
{
    ((chunk_job *)job)->done = true;
}

static void start(wg_thread_pool *pool, chunk_job *self, const wg_filling *filling, wg_chunk_coord at)
{
    *self = (chunk_job){.job = {.lane = WG_LANE_WORKER, .run = run, .finish = finish},
                        .at = at,
                        .chunk_size = filling->setup->world->chunk_size};
    wg_lanes lanes;
    wg_lanes_init(&lanes);
    wg_lanes_push(&lanes, &self->job);
    wg_thread_pool_submit(pool, filling->setup, &lanes);
}

static void deliver(wg_thread_pool *pool, chunk_job *self, const wg_filling *filling, wg_error *error)
{
    while (!self->done)
        wg_thread_pool_collect(pool, true);
    if (error->status == WG_OK)
        *error = self->job.error;
    const wg_placed *all = (const wg_placed *)(const void *)self->placed.data;
    for (size_t i = 0; i < self->placed.size / sizeof *all && error->status == WG_OK; i++)
        filling->on_placed(filling->context, &all[i]);
    wg_buffer_free(&self->placed);
    wg_arena_free(&self->ids);
}

uint64_t wg_fill(const wg_filling *filling, wg_error *error)
{
    size_t size = JOBS_PER_WORKER * filling->workers;
    chunk_job *ring = calloc(size, sizeof *ring);
    if (!ring) {
        wg_fail_memory(error);
        return 0;
    }
    wg_thread_pool *pool;
    wg_workspace no_writer = {.setup = filling->setup};
    wg_thread_pool_start(&(wg_thread_pool_options){.writer = &no_writer, .workers = filling->workers}, &pool,
                         error);
    uint64_t crowded = 0;
    wg_chunk_coord at = filling->first;
    for (size_t started = 0, delivered = 0;;) {
        bool more = error->status == WG_OK && at.x <= filling->last.x && at.z <= filling->last.z;
        if (more && started < delivered + size) {
            start(pool, &ring[started++ % size], filling, at);
            at = at.x < filling->last.x ? (wg_chunk_coord){at.x + 1, at.z}
                                        : (wg_chunk_coord){filling->first.x, at.z + 1};
        } else if (delivered < started) {
            deliver(pool, &ring[delivered % size], filling, error);
            crowded += ring[delivered++ % size].crowded;
        } else {
            break;
        }
    }
    wg_thread_pool_stop(pool);
    free(ring);
    return crowded;
}
