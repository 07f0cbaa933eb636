#include "server/stored/jobs/thread_pool.h"

#include "proto/base/clock.h"
#include "proto/base/system.h"
#include "server/stored/jobs/writer.h"
#include "storage/journal.h"
#include "storage/location.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

typedef struct pool_thread {
    wg_thread_pool *pool;
    wg_workspace workspace; /* the writer's thread uses the owner's instead */
    wg_lane lane;           /* the first of the lanes that it serves */
    wg_thread thread;
} pool_thread;

struct wg_thread_pool {
    wg_thread_pool_options options;
    pthread_mutex_t mutex; /* guards the six fields below */
    const wg_setup *setup; /* for the workers' jobs */
    wg_lanes waiting;
    wg_link done;
    size_t gathered;  /* jobs of `done` that have not woken the owner */
    bool owner_woken; /* since it last collected */
    bool stopping;
    bool may_gather; /* the owner's: several jobs waited for workers when it last looked */
    pthread_cond_t reader_needed[WG_READING_LANES], writer_needed, job_done;
    size_t thread_count;
    pool_thread threads[]; /* the workers, the bulk workers, then the writer */
};

static bool has_several(const wg_link *list)
{
    return list->next != list->previous;
}

/* Entered without the mutex, and left with it. */
static void hand_back(wg_thread_pool *pool, wg_lane lane, wg_link *jobs)
{
    pthread_mutex_lock(&pool->mutex);
    wg_list_splice(&pool->done, jobs);
    bool can_gather = lane == WG_LANE_WORKER && has_several(&pool->waiting.jobs[lane]) &&
                      ++pool->gathered < pool->options.most_gathered;
    if (pool->owner_woken || can_gather)
        return;
    pool->owner_woken = true;
    /* Waking the owner may cost this thread its core, so it is done without the mutex. */
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_signal(&pool->job_done);
    if (pool->options.on_done)
        pool->options.on_done(pool->options.context);
    pthread_mutex_lock(&pool->mutex);
}

static void work(void *argument)
{
    pool_thread *self = argument;
    wg_thread_pool *pool = self->pool;
    wg_link done;
    wg_list_init(&done);
    pthread_mutex_lock(&pool->mutex);
    while (!pool->stopping) {
        wg_link *link = wg_list_pop(&pool->waiting.jobs[self->lane]);
        if (!link) {
            pthread_cond_wait(&pool->reader_needed[self->lane], &pool->mutex);
            continue;
        }
        wg_workspace_set_setup(&self->workspace, pool->setup);
        pthread_mutex_unlock(&pool->mutex);
        wg_job *job = WG_OWNER(link, wg_job, link);
        int64_t start_us = wg_steady_us();
        if (self->workspace.registry)
            wg_registry_expect_epoch(self->workspace.registry, job->epoch);
        job->run(job, &self->workspace);
        job->spent_us = wg_steady_us() - start_us;
        wg_list_push(&done, link);
        hand_back(pool, self->lane, &done);
    }
    pthread_mutex_unlock(&pool->mutex);
}

static void take_more_edits(void *context, const wg_link *taken, wg_link *more)
{
    wg_thread_pool *pool = context;
    pthread_mutex_lock(&pool->mutex);
    wg_lanes_take_more_edits(&pool->waiting, taken, more);
    pthread_mutex_unlock(&pool->mutex);
}

static void write_batches(void *argument)
{
    wg_thread_pool *pool = ((pool_thread *)argument)->pool;
    wg_link done;
    wg_list_init(&done);
    pthread_mutex_lock(&pool->mutex);
    while (!pool->stopping) {
        wg_lanes batch;
        if (!wg_lanes_take_batch(&pool->waiting, pool->options.stores_per_commit, &batch)) {
            pthread_cond_wait(&pool->writer_needed, &pool->mutex);
            continue;
        }
        pthread_mutex_unlock(&pool->mutex);
        wg_writer_run(pool->options.writer, &batch, &(wg_edit_source){take_more_edits, pool}, &done);
        hand_back(pool, WG_LANE_EDIT, &done);
    }
    pthread_mutex_unlock(&pool->mutex);
}

static void start_thread(pool_thread *one, void (*run)(void *), wg_error *error)
{
    const wg_thread_pool_options *options = &one->pool->options;
    bool writes = run == write_batches, bulk = one->lane == WG_LANE_BULK;
    one->thread =
        (wg_thread){.name = writes ? "wg-writer"
                            : bulk ? "wg-bulk"
                                   : "wg-worker",
                    .niceness = writes ? options->writer_niceness : (bulk ? 2 : 1) * options->niceness,
                    .run = run,
                    .argument = one};
    wg_thread_start(&one->thread, error);
}

static wg_status open_reader(wg_workspace *reader, const wg_workspace *writer, wg_error *error)
{
    if (wg_workspace_open(reader, writer->setup, WG_READ, error) == WG_OK && writer->registry &&
        !reader->registry)
        wg_fail(error, WG_STORAGE, "%s was deleted or moved while it was in use",
                wg_database_label(writer->setup->database).text);
    return error->status;
}

wg_status wg_thread_pool_start(const wg_thread_pool_options *options, wg_thread_pool **pool, wg_error *error)
{
    *pool = NULL;
    if (error->status != WG_OK)
        return error->status;
    size_t readers = options->workers + options->bulk_workers;
    wg_thread_pool *made = calloc(1, sizeof *made + (readers + 1) * sizeof(pool_thread));
    if (!made)
        return wg_fail_memory(error);
    made->options = *options;
    made->thread_count = readers + 1;
    wg_lanes_init(&made->waiting);
    wg_list_init(&made->done);
    pthread_mutex_init(&made->mutex, NULL);
    for (size_t lane = 0; lane < WG_READING_LANES; lane++)
        pthread_cond_init(&made->reader_needed[lane], NULL);
    pthread_cond_init(&made->writer_needed, NULL);
    pthread_cond_init(&made->job_done, NULL);

    for (size_t i = 0; i <= readers && error->status == WG_OK; i++) {
        pool_thread *one = &made->threads[i];
        one->pool = made;
        one->lane = i < options->workers ? WG_LANE_WORKER : i < readers ? WG_LANE_BULK : WG_LANE_EDIT;
        if (i == readers)
            start_thread(one, write_batches, error);
        else if (open_reader(&one->workspace, options->writer, error) == WG_OK)
            start_thread(one, work, error);
    }
    if (error->status == WG_OK)
        *pool = made;
    else
        wg_thread_pool_stop(made);
    return error->status;
}

void wg_thread_pool_stop(wg_thread_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->mutex);
    pool->stopping = true;
    for (size_t lane = 0; lane < WG_READING_LANES; lane++)
        pthread_cond_broadcast(&pool->reader_needed[lane]);
    pthread_cond_signal(&pool->writer_needed);
    pthread_mutex_unlock(&pool->mutex);
    for (size_t i = 0; i < pool->thread_count; i++) {
        wg_thread_join(&pool->threads[i].thread);
        wg_workspace_close(&pool->threads[i].workspace);
    }
    for (size_t lane = 0; lane < WG_READING_LANES; lane++)
        pthread_cond_destroy(&pool->reader_needed[lane]);
    pthread_cond_destroy(&pool->writer_needed);
    pthread_cond_destroy(&pool->job_done);
    pthread_mutex_destroy(&pool->mutex);
    free(pool);
}

void wg_thread_pool_submit(wg_thread_pool *pool, const wg_setup *setup, wg_lanes *lanes)
{
    bool any[WG_LANE_COUNT], several[WG_LANE_COUNT], for_readers = false, for_writer = false;
    for (size_t lane = 0; lane < WG_LANE_COUNT; lane++) {
        any[lane] = !wg_list_empty(&lanes->jobs[lane]);
        several[lane] = has_several(&lanes->jobs[lane]);
        *(lane < WG_READING_LANES ? &for_readers : &for_writer) |= any[lane];
    }
    assert(!any[WG_LANE_BULK] || pool->options.bulk_workers > 0);
    if (!for_readers && !for_writer)
        return;
    pthread_mutex_lock(&pool->mutex);
    pool->setup = setup;
    for (size_t lane = 0; lane < WG_LANE_COUNT; lane++)
        wg_list_splice(&pool->waiting.jobs[lane], &lanes->jobs[lane]);
    pool->may_gather = has_several(&pool->waiting.jobs[WG_LANE_WORKER]);
    pthread_mutex_unlock(&pool->mutex);
    for (size_t lane = 0; lane < WG_READING_LANES; lane++)
        if (any[lane])
            (several[lane] ? pthread_cond_broadcast : pthread_cond_signal)(&pool->reader_needed[lane]);
    if (for_writer)
        pthread_cond_signal(&pool->writer_needed);
}

void wg_thread_pool_collect(wg_thread_pool *pool, bool wait)
{
    wg_link done;
    wg_list_init(&done);
    pthread_mutex_lock(&pool->mutex);
    while (wait && wg_list_empty(&pool->done))
        pthread_cond_wait(&pool->job_done, &pool->mutex);
    wg_list_splice(&done, &pool->done);
    pool->gathered = 0;
    pool->owner_woken = false;
    pool->may_gather = has_several(&pool->waiting.jobs[WG_LANE_WORKER]);
    pthread_mutex_unlock(&pool->mutex);
    wg_jobs_finish(&done);
}

int64_t wg_thread_pool_wait_ms(const wg_thread_pool *pool)
{
    enum { GATHER_MS = 2 };
    return pool->may_gather && pool->options.most_gathered > 1 ? GATHER_MS : INT64_MAX;
}
