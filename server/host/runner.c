#include "server/host/runner.h"

#include "proto/base/clock.h"
#include "proto/base/system.h"
#include "server/host/hints.h"
#include "server/host/reloader.h"
#include "server/host/watch.h"
#include "server/live/handles/watched_file.h"
#include "server/stored/jobs/thread_pool.h"
#include "server/stored/origin/old_world.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_STARTS = 3, RELOADING_MS = 100 };

struct wg_runner {
    const wg_runner_options *options;
    wg_setup first;        /* that it serves */
    wg_world *first_world; /* if that came from a shared registry; or NULL */
    wg_live *live;
    wg_workspace writer;
    wg_thread_pool *pool;
    wg_reloader *reloader;
    wg_hints *hints;     /* NULL unless the registry is shared */
    uv_async_t job_done; /* it only wakes the loop */
    wg_watch watch;
    wg_watched_file file;

    /* Reading the files again. What follows `loaded` belongs to `loader` until that sets it. */
    wg_thread loader;
    atomic_bool loaded;
    int64_t loaded_ns;
    const char *const *files; /* that the world names, whether or not it could be loaded */
    size_t file_count;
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

static wg_status start_pool(wg_runner *self, wg_error *error)
{
    wg_thread_pool_options options = {
        .writer = &self->writer,
        .workers = self->options->workers,
        .bulk_workers = self->options->workers,
        .stores_per_commit = 256, /* an edit may have to wait behind one such commit */
        .most_gathered = self->options->workers * WG_JOBS_PER_WORKER / 2,
        .on_done = on_job_done,
        .context = self,
        /* Every client waits while the loop waits for a core. And workers who outrun the writer must stop,
         * and then leave cores idle. */
        .niceness = 5,
        .writer_niceness = 1,
    };
    return wg_thread_pool_start(&options, &self->pool, error);
}

static void follow_files(wg_runner *self, const char *const *files, size_t count)
{
    if (self->options->watch)
        wg_watch_follow(&self->watch, self->options->origin.file, files, count, self->loaded_ns);
}

static wg_world *load_world(void *context, char epoch[WG_EPOCH_SIZE], wg_problems *problems)
{
    wg_runner *self = context;
    wg_error error = {0};
    self->loaded_ns = wg_file_clock_ns();
    wg_world *world = wg_setup_load_world(&self->options->origin, self->options->setup, problems);
    make_epoch(epoch, &error);
    if (world && error.status != WG_OK) {
        wg_problem_add(problems, (wg_file_position){.file = self->options->origin.file}, "%s", error.message);
        wg_world_free(world);
        world = NULL;
    }
    self->files = world ? world->files.items : problems->files;
    self->file_count = world ? world->files.count : problems->file_count;
    return world;
}

static void unload_world(void *context, wg_world *world)
{
    (void)context;
    wg_world_free(world);
}

static void load(void *context)
{
    wg_runner *self = context;
    wg_reloader_load(self->reloader);
    atomic_store(&self->loaded, true);
    uv_async_send(&self->job_done);
}

/* libuv's own threads belong to the whole process, and have its locale. */
static void start_loading(wg_runner *self)
{
    self->loader = (wg_thread){.name = "wg-loader", .run = load, .argument = self};
    wg_error error = {0};
    if (wg_thread_start(&self->loader, &error) != WG_OK)
        wg_reloader_cannot_load(self->reloader, &error);
}

static void finish_loading(wg_runner *self)
{
    wg_thread_join(&self->loader);
    atomic_store(&self->loaded, false);
    follow_files(self, self->files, self->file_count);
    wg_reloader_loaded(self->reloader);
}

/* A shared registry's definition comes before the files, and may change between reading it and joining. */
static void open_live(wg_runner *self, const wg_live_options *live, wg_error *error)
{
    if (!wg_registry_is_shared(self->writer.registry)) {
        wg_live_open(live, &self->live, error);
        return;
    }
    for (int starts = 1;; starts++) {
        wg_shared_world shared;
        if (wg_shared_world_load(self->options->setup, self->options->origin.file, &shared, error) != WG_OK)
            return;
        wg_world_free(self->first_world);
        self->first_world = shared.world;
        self->first = *self->options->setup;
        self->first.world = shared.world ? shared.world : self->first.world;
        wg_workspace_set_setup(&self->writer, &self->first);
        if (wg_live_open(live, &self->live, error) != WG_CONFLICT || starts == MOST_STARTS)
            break;
        *error = (wg_error){0};
    }
    if (self->live)
        wg_live_note_files(self->live, self->first_world != NULL);
}

size_t wg_default_workers(void)
{
    enum { MOST = 32 };
    size_t cores = uv_available_parallelism();
    return cores < MOST ? cores : MOST;
}

wg_status wg_runner_open(const wg_runner_options *options, uv_loop_t *loop, wg_runner **runner,
                         wg_error *error)
{
    wg_runner *self = *runner = calloc(1, sizeof *self);
    if (!self)
        return wg_fail_memory(error);
    self->options = options;
    self->file.origin = &options->origin;
    self->loaded_ns = options->loaded_ns;
    int result = uv_async_init(loop, &self->job_done, NULL);
    if (result != 0)
        return wg_fail(error, WG_NETWORK, "cannot start the event loop: %s", uv_strerror(result));
    if (options->watch)
        wg_watch_start(&self->watch, loop);
    follow_files(self, options->setup->world->files.items, options->setup->world->files.count);
    char epoch[WG_EPOCH_SIZE];
    make_epoch(epoch, error);
    wg_live_options live = {&self->writer,
                            options->workers,
                            options->cache_bytes,
                            epoch,
                            options->log,
                            now(),
                            {.keep_ms = options->keep_history_ms},
                            options->timers,
                            options->watch ? &self->file : NULL};
    if (wg_workspace_open(&self->writer, options->setup, WG_WRITE, error) == WG_OK)
        open_live(self, &live, error);
    wg_world_source source = {options->origin.file, load_world,        unload_world, self,
                              wg_steady_us,         options->loaded_ns};
    if (self->live && !(self->reloader = wg_reloader_new(self->live, &source)))
        wg_fail_memory(error);
    if (self->live && wg_registry_is_shared(self->writer.registry))
        self->hints = wg_hints_start(options->setup->database, on_job_done, self, error);
    return start_pool(self, error);
}

wg_live *wg_runner_live(const wg_runner *runner)
{
    return runner->live;
}

void wg_runner_begin_turn(wg_runner *runner)
{
    wg_live_set_time(runner->live, now());
    wg_thread_pool_collect(runner->pool, false);
    if (wg_hints_take(runner->hints))
        wg_live_hint(runner->live);
    if (atomic_load(&runner->loaded))
        finish_loading(runner);
}

int64_t wg_runner_end_turn(wg_runner *runner)
{
    int64_t wait_ms = wg_live_step(runner->live);
    if (wg_reloader_idle(runner->reloader) && wg_watch_take_save(&runner->watch))
        wg_reloader_ask(runner->reloader);
    if (wg_reloader_step(runner->reloader))
        start_loading(runner);
    wg_thread_pool_submit(runner->pool, wg_live_setup(runner->live), wg_live_jobs(runner->live));
    wait_ms = wg_sooner(wait_ms, wg_thread_pool_wait_ms(runner->pool));
    return wg_reloader_idle(runner->reloader) ? wait_ms : wg_sooner(wait_ms, RELOADING_MS);
}

bool wg_runner_must_stop(const wg_runner *runner)
{
    return wg_reloader_refusal(runner->reloader) != NULL;
}

void wg_runner_stop(wg_runner *runner)
{
    wg_reloader_stop(runner->reloader);
    wg_live_stop(runner->live);
}

bool wg_runner_idle(const wg_runner *runner)
{
    return wg_reloader_idle(runner->reloader) && wg_live_idle(runner->live);
}

wg_status wg_runner_close(wg_runner *runner, wg_error *error)
{
    if (!runner)
        return error->status;
    wg_hints_stop(runner->hints);
    wg_thread_pool_stop(runner->pool);
    if (runner->reloader && wg_runner_must_stop(runner) && error->status == WG_OK)
        *error = *wg_reloader_refusal(runner->reloader);
    wg_live_close(runner->live, error);
    wg_workspace_close(&runner->writer);
    wg_reloader_free(runner->reloader);
    wg_world_free(runner->first_world);
    return error->status;
}

void wg_runner_free(wg_runner *runner)
{
    if (runner)
        wg_watch_free(&runner->watch);
    free(runner);
}
