#include "tests/sim/daemon/host.h"

#include "server/gen/base/simd.h"
#include "server/live/stats.h"
#include "server/stored/jobs/writer.h"
#include "tests/faults/disk.h"
#include "tests/faults/platter.h"
#include "tests/sim/daemon/line.h"
#include "tests/sim/model/check.h"
#include "tests/unit/support/daemon.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char database[] = "world.db";
static const char backup_file[] = "backup.db";

static char folder[FOLDER_SIZE];
static uint64_t durations_drawn;
static size_t statements; /* that any connection has run */

static int count_statement(unsigned type, void *context, void *statement, void *sql)
{
    (void)type, (void)context, (void)statement, (void)sql;
    statements++;
    return 0;
}

static int watch_connection(sqlite3 *connection, char **message, const struct sqlite3_api_routines *api)
{
    (void)message, (void)api;
    return sqlite3_trace_v2(connection, SQLITE_TRACE_STMT, count_statement, NULL);
}

static int skip_sleep(sqlite3_vfs *vfs, int microseconds)
{
    (void)vfs;
    return microseconds;
}

/* Most things are quick, and some take several rounds of turns. */
static int64_t draw_duration_us(void)
{
    uint64_t roll = wg_mix(++durations_drawn);
    return (int64_t)(roll % 8 ? (roll >> 8) % 100 : (roll >> 8) % 5000);
}

static int64_t read_clock_us(void)
{
    static int64_t now_us;
    return now_us += draw_duration_us();
}

/* By this one, a few chunks take as long as the many of a real world. */
static int64_t read_fast_clock_us(void)
{
    return 100 * read_clock_us();
}

static void log_line(const char *message)
{
    trace("log: %s", message);
}

static wg_world *load(host *self, loaded *slot, definition *file, char epoch[WG_EPOCH_SIZE])
{
    require(self->epoch_count < MOST_EPOCHS, "too many epochs");
    self->epochs[self->epoch_count] = file;
    snprintf(epoch, WG_EPOCH_SIZE, "%u", (unsigned)self->epoch_count++);
    *slot = (loaded){definition_load(file), file, self->epoch_count - 1};
    return slot->scene->world;
}

static wg_world *load_next(void *context, char epoch[WG_EPOCH_SIZE], wg_problems *problems)
{
    host *self = context;
    if (!self->file) {
        wg_problem_add(problems, (wg_file_position){.file = "world.yaml"}, "this is not YAML");
        return NULL;
    }
    self->next = &self->later[self->later[0].scene != NULL];
    require(!self->next->scene, "a definition was never freed");
    return load(self, self->next, self->file, epoch);
}

static void unload(void *context, wg_world *world)
{
    host *self = context;
    loaded *slot = &self->later[!self->later[0].scene || self->later[0].scene->world != world];
    if (slot == self->next)
        self->next = NULL;
    definition_unload(slot->scene);
    slot->scene = NULL;
}

static void start(host *self)
{
    char epoch[WG_EPOCH_SIZE];
    wg_error error = {0};
    self->setup = (wg_setup){load(self, &self->first, self->ledger.model.definition, epoch), wg_kernels_at(0),
                             database, self->options.limits};
    wg_live_options options = {.writer = &self->writer,
                               .workers = self->options.workers,
                               .cache_bytes = self->options.cache_bytes,
                               .epoch = epoch,
                               .log = log_line,
                               .now = self->now,
                               .pruning = self->options.pruning};
    if (wg_workspace_open(&self->writer, &self->setup, WG_WRITE, &error) == WG_OK)
        wg_live_open(&options, &self->live, &error);
    wg_workspace_open(&self->reader, &self->setup, WG_READ, &error);
    require(error.status == WG_OK, "cannot start: %s", error.message);
    self->reloader = wg_reloader_new(
        self->live, &(wg_world_source){"world.yaml", load_next, unload, self, read_fast_clock_us, 0});
    require(self->reloader, "out of memory");
    ledger_open(&self->ledger, database, self->now.unix_ms);
    self->service = (wg_service){.live = self->live,
                                 .tokens = self->options.tokens,
                                 .token_key = self->options.token_key,
                                 .log = log_line,
                                 .clock_us = read_clock_us};
    self->stopping = false;
    self->woken = true;
    self->starts++;
}

/* A daemon that could not record its clocks at the end may take a jump since the last edit for time away. */
static void doubt_timers(host *self)
{
    int64_t now_ms = true_time(self->now.unix_ms);
    if (self->jumped_ms >= self->ledger.last_at_ms)
        model_shift_timers(&self->ledger.model, DAY_MS, now_ms - self->ledger.last_at_ms);
}

/* It is idle, and has no connections. */
static void end(host *self)
{
    size_t struck = disk_fault.struck;
    /* The loop runs only now, when it has no timers left, so it never acts on the real clock. */
    uv_run(&self->loop, UV_RUN_NOWAIT);
    require(self->connections.count == 0, "a connection was never freed");
    seen.job_cancelled += host_figure(self, "chunks_cancelled");
    wg_error error = {0};
    require(wg_live_close(self->live, &error) == WG_OK || self->troubled, "%s", error.message);
    if (disk_fault.struck != struck || ledger_is_locked(&self->ledger))
        doubt_timers(self);
    ledger_close(&self->ledger);
    wg_workspace_close(&self->reader);
    wg_workspace_close(&self->writer);
    wg_reloader_free(self->reloader);
    definition_unload(self->first.scene);
    fault_arm(&disk_fault, 0, 0);
}

void host_enter_folder(void)
{
    if (access("/dev/shm", W_OK) == 0)
        setenv("TMPDIR", "/dev/shm", false);
    folder_make(folder);
    require(chdir(folder) == 0, "cannot enter %s", folder);
}

void host_leave_folder(void)
{
    folder_remove(folder);
}

static void remove_database(void)
{
    remove(database);
    remove("world.db-wal");
    remove("world.db-shm");
}

host *host_open(const host_options *options)
{
    disk_install();
    sqlite3_vfs_find(NULL)->xSleep = skip_sleep;
    sqlite3_auto_extension((void (*)(void))watch_connection);
    remove_database();
    remove(backup_file);
    platter_forget();
    durations_drawn = 0;
    host *self = calloc(1, sizeof *self);
    require(self && uv_loop_init(&self->loop) == 0, "out of memory");
    self->options = *options;
    self->ledger.model.definition = options->definition;
    self->now = (wg_time){1000, START_MS};
    self->ledger.prunings.keep_ms = options->pruning.keep_ms;
    self->ledger.most_reverted = options->limits.revert_features;
    self->connections.loop = &self->loop;
    self->connections.service = &self->service;
    self->connections.most = SIZE_MAX;
    wg_connections_init(&self->connections);
    wg_link *lists[] = {&self->closed, &self->run, &self->written, &self->done};
    for (size_t i = 0; i < WG_COUNT(lists); i++)
        wg_list_init(lists[i]);
    start(self);
    return self;
}

void host_pass_time(host *self, int64_t ms)
{
    self->now = (wg_time){self->now.steady_ms + ms, self->now.unix_ms + ms};
}

typedef struct wanted_figure {
    const char *name;
    uint64_t value;
} wanted_figure;

static void match_figure(const wg_figure *figure, void *context)
{
    wanted_figure *wanted = context;
    if (strcmp(figure->name, wanted->name) == 0)
        wanted->value = figure->value;
}

uint64_t host_figure(const host *self, const char *name)
{
    wanted_figure wanted = {name, UINT64_MAX};
    wg_live_each_figure(self->live, match_figure, &wanted);
    require(wanted.value != UINT64_MAX, "no figure is named %s", name);
    return wanted.value;
}

/* ---- The thread pool ---- */

static wg_link *link_at(wg_link *list, size_t index)
{
    size_t count = 0;
    for (const wg_link *link = list->next; link != list; link = link->next)
        count++;
    if (count == 0)
        return NULL;
    wg_link *link = list->next;
    for (index %= count; index > 0; index--)
        link = link->next;
    return link;
}

bool host_run_worker(host *self, size_t index)
{
    wg_link *lanes = wg_live_jobs(self->live)->jobs;
    seen.bulk_job += !wg_list_empty(&lanes[WG_LANE_BULK]);
    wg_list_splice(&lanes[WG_LANE_WORKER], &lanes[WG_LANE_BULK]);
    wg_link *link = link_at(&lanes[WG_LANE_WORKER], index);
    if (!link)
        return false;
    trace("a worker runs a job");
    wg_job *job = WG_OWNER(link, wg_job, link);
    size_t struck = disk_fault.struck;
    wg_list_push(&self->run, link);
    wg_workspace_set_setup(&self->reader, wg_live_setup(self->live));
    job->run(job, &self->reader);
    job->spent_us = draw_duration_us();
    self->troubled |= disk_fault.struck != struck;
    seen.read_failed += job->error.status == WG_STORAGE;
    return true;
}

bool host_return_worker(host *self, size_t index)
{
    wg_link *link = link_at(&self->run, index);
    if (!link)
        return false;
    trace("a worker hands back a job");
    seen.job_overtook += link != self->run.next;
    wg_list_push(&self->done, link);
    return self->woken = true;
}

/* The model changes its definition at the moment when the database does. */
static void follow_definition(host *self)
{
    model *expected = &self->ledger.model;
    if (!self->next || !ledger_has_definition(&self->ledger, self->next->scene->world))
        return;
    bool regrids = self->next->definition->chunk_size != expected->definition->chunk_size;
    require(!regrids || expected->rev == 0, "a reload ended in a new grid under edits");
    seen.reload_of_grid += regrids;
    model_reload(expected, self->next->definition, self->next->epoch);
    self->next = NULL;
}

bool host_run_writer(host *self, size_t most_stores)
{
    wg_lanes batch;
    if (!wg_lanes_take_batch(wg_live_jobs(self->live), most_stores, &batch))
        return false;
    trace("the writer runs a batch");
    size_t struck = disk_fault.struck;
    /* The ledger must see each edit before a prune in the same batch drops it. */
    wg_lanes between;
    wg_lanes_init(&between);
    wg_list_splice(&between.jobs[WG_LANE_BETWEEN], &batch.jobs[WG_LANE_BETWEEN]);
    for (wg_lanes *part = &batch; part; part = part == &batch ? &between : NULL) {
        wg_writer_run(&self->writer, part, NULL, &self->written);
        ledger_follow(&self->ledger, self->now.unix_ms);
    }
    self->troubled |= disk_fault.struck != struck || ledger_is_locked(&self->ledger);
    follow_definition(self);
    return true;
}

bool host_return_writer(host *self, size_t most)
{
    if (wg_list_empty(&self->written))
        return false;
    for (; most > 0 && !wg_list_empty(&self->written); most--) {
        const wg_job *job = WG_OWNER(self->written.next, wg_job, link);
        trace("the writer hands back a job of lane %d: %s", job->lane, wg_status_code(job->error.status));
        seen.store_failed += job->lane == WG_LANE_STORE && job->error.status != WG_OK;
        wg_list_push(&self->done, self->written.next);
    }
    return self->woken = true;
}

/* A reload may fail only because of the disk, or of a new grid under edits. */
static void check_failed_reload(host *self, const definition *file, const wg_error *error)
{
    const model *expected = &self->ledger.model;
    bool refused = file && file->chunk_size != expected->definition->chunk_size && expected->rev > 0;
    require(error->status == WG_CONFLICT ? refused : self->troubled && wg_is_storage_failure(error->status),
            "a reload ended in %s", error->message);
    *(error->status == WG_CONFLICT ? &seen.reload_refused : &seen.reload_failed_by_disk) += 1;
}

static void collect(host *self)
{
    const wg_link *between = &wg_live_jobs(self->live)->jobs[WG_LANE_BETWEEN];
    for (wg_link *link; (link = wg_list_pop(&self->done));) {
        wg_job *job = WG_OWNER(link, wg_job, link);
        const wg_link *last = between->previous;
        wg_error error = job->error;
        wg_live_figures before = wg_live_get_figures(self->live);
        job->finish(job);
        wg_live_figures after = wg_live_get_figures(self->live);
        seen.job_ahead_of_edit += between->previous != last;
        seen.chunk_outdated += after.streams.supply.outdated > before.streams.supply.outdated &&
                               after.streams.chunks_sent > before.streams.chunks_sent;
        seen.reload += after.reloads - before.reloads;
        require(after.reloads == before.reloads || self->ledger.model.definition == self->file,
                "a definition is served that the database does not have");
        if (after.failed_reloads > before.failed_reloads)
            check_failed_reload(self, self->file, &error);
    }
}

bool host_read_file(host *self, definition *file)
{
    if (!self->loading)
        return false;
    trace("a reload has read its file");
    self->loading = false;
    self->file = file;
    seen.reload_broken += !file;
    wg_live_set_time(self->live, self->now);
    wg_reloader_load(self->reloader);
    wg_reloader_loaded(self->reloader);
    return self->woken = true;
}

/* ---- The loop ---- */

bool host_is_due(const host *self)
{
    return self->woken || self->now.steady_ms >= self->alarm_ms;
}

static void step(host *self)
{
    uint64_t cached = host_figure(self, "cache_chunks");
    self->alarm_ms = self->now.steady_ms + wg_live_step(self->live);
    seen.eviction += host_figure(self, "cache_chunks") < cached;
    require(host_figure(self, "cache_bytes") <= self->options.cache_bytes ||
                host_figure(self, "chunks_pending") > 0,
            "the cache is over its cap");
}

/* Returns whether it has stopped. */
static bool take_turn(host *self)
{
    trace("turn at %" PRId64 " ms", self->now.steady_ms);
    size_t statements_before = statements;
    self->woken = false;
    wg_live_set_time(self->live, self->now);
    collect(self);
    if (!self->stopping)
        wg_connections_process(&self->connections);
    step(self);
    self->loading |= wg_reloader_step(self->reloader);
    lines_review(self);
    self->woken |= wg_connections_flush(&self->connections);
    self->woken |= wg_live_needs_step(self->live);
    bool ending = self->stopping && wg_reloader_idle(self->reloader) && wg_live_idle(self->live);
    if (ending)
        wg_connections_finish(&self->connections);
    lines_release(self);
    require(statements == statements_before, "the loop's thread ran SQL");
    return ending && wg_list_empty(&self->connections.all);
}

void host_turn(host *self)
{
    if (!take_turn(self))
        return;
    trace("restart");
    seen.restart++;
    end(self);
    start(self);
}

void host_stop(host *self)
{
    trace("stop");
    self->stopping = self->woken = true;
    wg_reloader_stop(self->reloader);
    wg_live_stop(self->live);
}

static void run_down(host *self)
{
    host_stop(self);
    for (size_t turns = 0; !take_turn(self); turns++) {
        require(turns < 10000, "the daemon does not stop");
        host_read_file(self, NULL);
        while (host_run_worker(self, 0) || host_return_worker(self, 0) || host_run_writer(self, SIZE_MAX) ||
               host_return_writer(self, SIZE_MAX))
            continue;
    }
    end(self);
}

/* The jobs that are out still come back, for their memory's sake, but none reaches the disk. */
void host_cut_power(host *self)
{
    trace("power cut");
    seen.power_cut++;
    self->troubled = true;
    fault_arm(&disk_fault, 1, SIZE_MAX);
    run_down(self);
    platter_lose_power(PLATTER_LOSES_ALL, 0);
    start(self);
}

/* ---- The clock, and backups ---- */

void host_set_clock(host *self, int days)
{
    trace("the clock jumps by %d days", days);
    self->now.unix_ms += days * DAY_MS;
    self->jumped_ms = true_time(self->now.unix_ms);
    /* The real loop would notice at its next alarm, which is soon enough. */
    self->woken = true;
}

static void stop_cleanly(host *self)
{
    fault_arm(&disk_fault, 0, 0);
    ledger_lock(&self->ledger, false);
    run_down(self);
}

void host_set_clock_while_stopped(host *self, int days)
{
    stop_cleanly(self);
    host_set_clock(self, days);
    if (days > 0)
        model_shift_timers(&self->ledger.model, DAY_MS, -DAY_MS);
    start(self);
}

void host_back_up(host *self)
{
    if (self->ledger.model.rev == 0)
        return;
    trace("backup");
    wg_error error = {0};
    fault_shelter++;
    require(wg_registry_backup(self->reader.registry, backup_file, &error) == WG_OK, "%s", error.message);
    fault_shelter--;
    self->backup = model_back_up(&self->ledger.model);
}

void host_restore(host *self)
{
    trace("the backup is restored");
    seen.backup_restored++;
    stop_cleanly(self);
    remove_database();
    require(rename(backup_file, database) == 0, "cannot restore the backup");
    platter_forget();
    host_pass_time(self, 1000);
    ledger_restore(&self->ledger, &self->backup);
    self->backup.rev = 0;
    const model *world = &self->ledger.model;
    self->ledger.last_at_ms = world->deeds[world->deed_count - 1].by.at_ms;
    doubt_timers(self);
    start(self);
    ledger_skip_to(&self->ledger, (int64_t)host_figure(self, "rev"));
}

void host_close(host *self)
{
    run_down(self);
    platter_forget();
    wg_connections_free(&self->connections);
    require(uv_loop_close(&self->loop) == 0, "the loop has handles left");
    wg_arena_free(&self->ledger.model.arena);
    free(self);
}
