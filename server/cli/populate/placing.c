#include "server/cli/populate/placing.h"

#include "server/stored/jobs/thread_pool.h"

#include <assert.h>
#include <stdlib.h>

enum { JOBS_PER_WORKER = 8 };

typedef struct placing_job {
    wg_job job;
    wg_chunk_coord at;
    double chunk_size;
    wg_buffer placed; /* of wg_placed_feature */
    wg_arena ids;
    uint64_t crowded;
    bool done;
} placing_job;

static void keep_feature(void *context, const wg_rule *rule, const wg_batch *batch, wg_vec3 normal)
{
    placing_job *self = context;
    char id[WG_ID_SIZE];
    wg_placed_feature placed = {
        wg_batch_feature(batch, &batch->rows[batch->count - 1], self->at, self->chunk_size, id),
        rule->surface, normal};
    placed.feature.id = wg_arena_string(&self->ids, id);
    wg_buffer_append(&self->placed, &placed, sizeof placed);
}

static void run(wg_job *job, wg_workspace *workspace)
{
    placing_job *self = (placing_job *)job;
    wg_observer observer = {keep_feature, self, 0};
    wg_arena_reset(&workspace->arena);
    if (!wg_chunk_observe(&workspace->generator, self->at, &observer) || self->placed.failed ||
        self->ids.failed)
        wg_fail_memory(&job->error);
    self->crowded = observer.crowded;
}

static void finish(wg_job *job)
{
    ((placing_job *)job)->done = true;
}

static void start(wg_thread_pool *pool, placing_job *self, const wg_placing_options *options,
                  wg_chunk_coord at)
{
    *self = (placing_job){.job = {.lane = WG_LANE_WORKER, .run = run, .finish = finish},
                          .at = at,
                          .chunk_size = options->setup->world->chunk_size};
    wg_lanes lanes;
    wg_lanes_init(&lanes);
    wg_lanes_push(&lanes, &self->job);
    wg_thread_pool_submit(pool, options->setup, &lanes);
}

static void deliver(wg_thread_pool *pool, placing_job *self, const wg_placing_options *options,
                    wg_error *error)
{
    while (!self->done)
        wg_thread_pool_collect(pool, true);
    if (error->status == WG_OK)
        *error = self->job.error;
    const wg_placed_feature *all = (const wg_placed_feature *)(const void *)self->placed.data;
    for (size_t i = 0; i < self->placed.size / sizeof *all && error->status == WG_OK; i++)
        options->on_placed(options->context, &all[i]);
    wg_buffer_free(&self->placed);
    wg_arena_free(&self->ids);
}

uint64_t wg_generate_features(const wg_placing_options *options, wg_error *error)
{
    assert(options->workers > 0);
    size_t size = JOBS_PER_WORKER * options->workers;
    placing_job *ring = calloc(size, sizeof *ring);
    if (!ring) {
        wg_fail_memory(error);
        return 0;
    }
    wg_thread_pool *pool;
    wg_workspace no_writer = {.setup = options->setup};
    wg_thread_pool_start(&(wg_thread_pool_options){.writer = &no_writer, .workers = options->workers}, &pool,
                         error);
    uint64_t crowded = 0;
    wg_chunk_coord at = options->first;
    for (size_t started = 0, delivered = 0;;) {
        bool more = error->status == WG_OK && at.x <= options->last.x && at.z <= options->last.z;
        if (more && started < delivered + size) {
            start(pool, &ring[started++ % size], options, at);
            at = at.x < options->last.x ? (wg_chunk_coord){at.x + 1, at.z}
                                        : (wg_chunk_coord){options->first.x, at.z + 1};
        } else if (delivered < started) {
            deliver(pool, &ring[delivered % size], options, error);
            crowded += ring[delivered++ % size].crowded;
        } else {
            break;
        }
    }
    wg_thread_pool_stop(pool);
    free(ring);
    return crowded;
}
