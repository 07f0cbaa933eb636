#include "server/host/runner.h"

#include "proto/base/clock.h"
#include "server/host/watch.h"
#include "server/live/reload.h"
#include "server/stored/thread_pool.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

typedef enum phase {
    SERVING,
    LOADING,  /* another thread reads the files, while the old world is served */
    DRAINING, /* the live world is paused, and its jobs are coming back */
    APPLYING, /* another thread has the writer and the thread pool */
} phase;

struct wg_runner {
    const wg_runner_options *options;
    wg_live *live;
    wg_workspace writer;
    wg_thread_pool *pool;
    uv_async_t job_done; /* it only wakes the loop */
    wg_watch watch;
    atomic_bool stopping;
    wg_error failure;

    /* The one being served and the next take turns here. Their worlds are owned, or NULL. */
    wg_setup setups[2];
    wg_setup *next;

    /* A reload. What follows `work` belongs to the other thread while that is out. */
    phase phase;
    uv_work_t work;
    int64_t loaded_ns;
    wg_problems problems;
    wg_renewal renewal;
    char epoch[WG_EPOCH_SIZE];
    wg_error error;
};

static wg_time now(void)
{
    return (wg_time){wg_steady_ms(), wg_unix_ms()};
}

static void make_epoch(char epoch[WG_EPOCH_SIZE], wg_error *error)
{
    uint64_t random = 0;
    int result = uv_random(NULL, NULL, &random, sizeof random, 0, NULL);
    if (result != 0)
        wg_fail(error, WG_NETWORK, "no random numbers: %s", uv_strerror(result));
    snprintf(epoch, WG_EPOCH_SIZE, "%016" PRIx64, random);
}

static void on_job_done(void *context)
{
    uv_async_send(&((wg_runner *)context)->job_done);
}

/* For the setup that the writer has. */
static wg_status start_pool(wg_runner *self, wg_thread_pool **pool, wg_error *error)
{
    wg_thread_pool_options options = {
        .writer = &self->writer,
        .workers = self->options->workers,
        .stores_per_commit = 128, /* an edit may have to wait behind one such commit */
        .on_done = on_job_done,
        .context = self,
        .niceness = 5, /* every client waits while the loop waits for a core */
    };
    return wg_thread_pool_start(&options, pool, error);
}

static void follow_files(wg_runner *self, const char *const *files, size_t count)
{
    if (self->options->watch)
        wg_watch_follow(&self->watch, self->options->file, files, count, self->loaded_ns);
}

wg_status wg_runner_open(const wg_runner_options *options, uv_loop_t *loop, wg_runner **runner,
                         wg_error *error)
{
    wg_runner *self = *runner = calloc(1, sizeof *self);
    if (!self)
        return wg_fail_memory(error);
    self->options = options;
    self->next = self->setups;
    self->loaded_ns = options->loaded_ns;
    self->work.data = self;
    int result = uv_async_init(loop, &self->job_done, NULL);
    if (result != 0)
        return wg_fail(error, WG_NETWORK, "cannot start the event loop: %s", uv_strerror(result));
    if (options->watch)
        wg_watch_start(&self->watch, loop);
    follow_files(self, options->setup->world->files.items, options->setup->world->files.count);
    make_epoch(self->epoch, error);
    wg_live_options live = {&self->writer, options->workers, options->cache_bytes,
                            self->epoch,   options->log,     now()};
    if (wg_workspace_open(&self->writer, options->setup, WG_WRITE, error) == WG_OK)
        wg_live_open(&live, &self->live, error);
    return start_pool(self, &self->pool, error);
}

wg_live *wg_runner_live(const wg_runner *runner)
{
    return runner->live;
}

static void free_world(wg_setup *setup)
{
    wg_world_free((wg_world *)setup->world);
    setup->world = NULL;
}

static void end_reload(wg_runner *self)
{
    free_world(self->next);
    wg_problems_free(&self->problems);
    wg_renewal_free(&self->renewal);
    self->error = (wg_error){0};
    self->phase = SERVING;
}

static void load(uv_work_t *work)
{
    wg_runner *self = work->data;
    self->loaded_ns = wg_file_clock_ns();
    *self->next = *self->options->setup;
    self->next->world = self->options->load(self->options->context, &self->problems);
}

static void after_load(uv_work_t *work, int status)
{
    (void)status;
    wg_runner *self = work->data;
    const wg_world *world = self->next->world;
    if (world) {
        follow_files(self, world->files.items, world->files.count);
        wg_reload_pause(self->live);
        self->phase = DRAINING;
    } else {
        follow_files(self, self->problems.files, self->problems.file_count);
        wg_reload_fail(self->live, WG_INVALID, &self->problems);
        end_reload(self);
    }
}

static bool goes_on(uint64_t done, uint64_t total, void *context)
{
    (void)done;
    (void)total;
    return !atomic_load(&((wg_runner *)context)->stopping);
}

/* A reader remembers names by numbers that `apply` may give out again, so the new world gets a new thread
 * pool. That is started first: after the commit there is no way back. */
static void apply(uv_work_t *work)
{
    wg_runner *self = work->data;
    const wg_setup *old = self->writer.setup;
    wg_thread_pool *pool;
    make_epoch(self->epoch, &self->error);
    wg_workspace_set_setup(&self->writer, self->next);
    start_pool(self, &pool, &self->error);
    wg_apply_options options = {.workspace = &self->writer, .on_progress = goes_on, .context = self};
    if (wg_renewal_make(&options, &self->renewal, &self->error) == WG_OK) {
        wg_thread_pool_stop(self->pool);
        self->pool = pool;
    } else {
        wg_thread_pool_stop(pool);
        wg_workspace_set_setup(&self->writer, old);
    }
}

static void after_apply(uv_work_t *work, int status)
{
    (void)status;
    wg_runner *self = work->data;
    wg_live_set_time(self->live, now());
    if (self->error.status == WG_OK) {
        wg_reload_commit(self->live, &self->renewal, self->epoch);
        self->next = self->next == self->setups ? self->setups + 1 : self->setups;
    } else if (self->renewal.applied) {
        self->failure = self->error;
        wg_error_prefix(&self->failure, "the new world was applied, but cannot be served: ");
    } else if (!atomic_load(&self->stopping)) {
        wg_problem_add(&self->problems, (wg_place){.file = self->options->file}, "%s", self->error.message);
        wg_reload_fail(self->live, self->error.status, &self->problems);
    }
    end_reload(self);
}

static void advance_reload(wg_runner *self)
{
    bool ending = atomic_load(&self->stopping) || wg_runner_has_failed(self);
    if (ending && (self->phase == SERVING || self->phase == DRAINING)) {
        wg_reload_cancel(self->live);
        end_reload(self);
    } else if (self->phase == SERVING && (self->watch.saved || wg_reload_is_asked(self->live))) {
        self->watch.saved = false;
        self->phase = LOADING;
        wg_reload_begin(self->live);
        uv_queue_work(self->job_done.loop, &self->work, load, after_load);
    } else if (self->phase == DRAINING && wg_live_idle(self->live)) {
        self->phase = APPLYING;
        uv_queue_work(self->job_done.loop, &self->work, apply, after_apply);
    }
}

void wg_runner_begin_turn(wg_runner *runner)
{
    wg_live_set_time(runner->live, now());
    if (runner->phase != APPLYING)
        wg_thread_pool_collect(runner->pool, false);
}

int64_t wg_runner_end_turn(wg_runner *runner)
{
    int64_t wait_ms = wg_live_step(runner->live);
    if (runner->phase != APPLYING)
        wg_thread_pool_submit(runner->pool, wg_live_jobs(runner->live));
    advance_reload(runner);
    return wait_ms;
}

bool wg_runner_has_failed(const wg_runner *runner)
{
    return runner->failure.status != WG_OK;
}

void wg_runner_stop(wg_runner *runner)
{
    atomic_store(&runner->stopping, true);
    wg_live_stop(runner->live);
}

bool wg_runner_idle(const wg_runner *runner)
{
    return runner->phase == SERVING && wg_live_idle(runner->live);
}

wg_status wg_runner_close(wg_runner *runner, wg_error *error)
{
    if (!runner)
        return error->status;
    if (wg_runner_has_failed(runner))
        wg_fail(error, runner->failure.status, "%s", runner->failure.message);
    wg_thread_pool_stop(runner->pool);
    wg_live_close(runner->live, error);
    wg_workspace_close(&runner->writer);
    return error->status;
}

void wg_runner_free(wg_runner *runner)
{
    if (!runner)
        return;
    for (size_t i = 0; i < WG_COUNT(runner->setups); i++)
        free_world(&runner->setups[i]);
    wg_watch_free(&runner->watch);
    free(runner);
}
