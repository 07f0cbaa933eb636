#include "tests/sim/host.h"

#include "server/gen/base/simd.h"
#include "server/live/state.h"
#include "tests/faults/disk.h"
#include "tests/faults/platter.h"
#include "tests/sim/check.h"
#include "tests/sim/line.h"
#include "tests/unit/support/daemon.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char database[] = "world.db";

static char folder[FOLDER_SIZE];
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

static void log_line(const char *message)
{
    trace("log: %s", message);
}

static loaded *load(const host *self, definition *file)
{
    loaded *made = calloc(1, sizeof *made);
    require(made, "out of memory");
    made->definition = file;
    made->scene = definition_load(file);
    made->setup = (wg_setup){made->scene->world, wg_kernels_at(0), database, self->options.limits};
    return made;
}

static void unload(loaded **slot)
{
    if (!*slot)
        return;
    wg_workspace_close(&(*slot)->reader);
    scene_free((*slot)->scene);
    free(*slot);
    *slot = NULL;
}

static const char *new_epoch(host *self, char text[WG_EPOCH_SIZE])
{
    require(self->epoch_count < MOST_EPOCHS, "too many epochs");
    self->epochs[self->epoch_count] = self->ledger.model.definition;
    snprintf(text, WG_EPOCH_SIZE, "%u", (unsigned)self->epoch_count++);
    return text;
}

static void start(host *self)
{
    char epoch[WG_EPOCH_SIZE];
    wg_error error = {0};
    self->current = load(self, self->ledger.model.definition);
    wg_live_options options = {.writer = &self->writer,
                               .workers = self->options.workers,
                               .cache_bytes = self->options.cache_bytes,
                               .epoch = new_epoch(self, epoch),
                               .log = log_line,
                               .now = self->now};
    if (wg_workspace_open(&self->writer, &self->current->setup, WG_WRITE, &error) == WG_OK)
        wg_live_open(&options, &self->live, &error);
    wg_workspace_open(&self->current->reader, &self->current->setup, WG_READ, &error);
    require(error.status == WG_OK, "cannot start: %s", error.message);
    ledger_open(&self->ledger, database, self->now.unix_ms);
    self->service = (wg_service){.live = self->live, .tokens = self->options.tokens, .log = log_line};
    self->stopping = false;
    self->woken = true;
    self->starts++;
}

/* It is idle, and has no connections. */
static void end(host *self)
{
    /* The loop runs only now, when it has no timers left, so it never acts on the real clock. */
    uv_run(&self->loop, UV_RUN_NOWAIT);
    require(self->connections.count == 0, "a connection was never freed");
    seen.job_cancelled += host_figure(self, "chunks_cancelled");
    wg_error error = {0};
    require(wg_live_close(self->live, &error) == WG_OK || self->troubled, "%s", error.message);
    ledger_close(&self->ledger);
    unload(&self->next);
    unload(&self->current);
    wg_workspace_close(&self->writer);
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

host *host_open(const host_options *options)
{
    disk_install();
    sqlite3_vfs_find(NULL)->xSleep = skip_sleep;
    sqlite3_auto_extension((void (*)(void))watch_connection);
    remove(database);
    remove("world.db-wal");
    remove("world.db-shm");
    platter_forget();
    host *self = calloc(1, sizeof *self);
    require(self && uv_loop_init(&self->loop) == 0, "out of memory");
    self->options = *options;
    self->ledger.model.definition = options->definition;
    self->now = (wg_time){1000, 1700000000000};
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
    wg_link *link = link_at(&wg_live_jobs(self->live)->jobs[WG_LANE_WORKER], index);
    if (!link)
        return false;
    trace("a worker runs a job");
    wg_job *job = WG_OWNER(link, wg_job, link);
    size_t struck = disk_fault.struck;
    wg_list_push(&self->run, link);
    job->run(job, &self->current->reader);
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

bool host_run_writer(host *self, size_t most_stores)
{
    wg_lanes batch;
    if (!wg_lanes_take_batch(wg_live_jobs(self->live), most_stores, &batch))
        return false;
    trace("the writer runs a batch");
    size_t struck = disk_fault.struck;
    wg_writer_run(&self->writer, &batch, &self->written);
    self->troubled |= disk_fault.struck != struck || ledger_is_locked(&self->ledger);
    ledger_follow(&self->ledger, self->now.unix_ms);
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

static void collect(host *self)
{
    const wg_link *between = &wg_live_jobs(self->live)->jobs[WG_LANE_BETWEEN];
    for (wg_link *link; (link = wg_list_pop(&self->done));) {
        wg_job *job = WG_OWNER(link, wg_job, link);
        const wg_link *last = between->previous;
        job->finish(job);
        seen.job_redone += between->previous != last;
    }
}

/* ---- Reloading ---- */

static void fail_reload(host *self, const wg_error *error)
{
    wg_problems problems = {0};
    wg_problem_add(&problems, (wg_place){.file = "world.yaml"}, "%s", error->message);
    wg_reload_fail(self->live, error->status, &problems);
    wg_problems_free(&problems);
}

static void apply(host *self)
{
    require(wg_live_idle(self->live), "a job was started in the middle of a reload");
    WG_LIST_EACH (link, &self->connections.all) {
        const wg_session *session = WG_OWNER(link, wg_connection, in_all)->peer.caller.session;
        require(!session || wg_list_empty(&session->queries), "a query would outlive its definition");
    }
    model *expected = &self->ledger.model;
    bool regrids = self->next->definition->chunk_size != expected->definition->chunk_size;
    size_t struck = disk_fault.struck;
    wg_renewal renewal = {0};
    wg_error error = {0};
    wg_workspace_set_setup(&self->writer, &self->next->setup);
    wg_workspace_open(&self->next->reader, &self->next->setup, WG_READ, &error);
    wg_renewal_make(&(wg_apply_options){.workspace = &self->writer}, &renewal, &error);
    bool troubled = disk_fault.struck != struck || ledger_is_locked(&self->ledger);
    wg_status due = regrids && expected->rev > 0 ? WG_CONFLICT : WG_OK;
    require(error.status == due || (troubled && wg_is_storage_failure(error.status)), "a reload ended in %s",
            error.status == WG_OK ? "a new grid under edits" : error.message);
    self->troubled |= troubled;
    if (renewal.applied)
        model_reload(expected, self->next->definition);
    if (error.status == WG_OK) {
        char epoch[WG_EPOCH_SIZE];
        wg_reload_commit(self->live, &renewal, new_epoch(self, epoch));
        unload(&self->current);
        self->current = self->next;
        self->next = NULL;
        seen.reload++;
        seen.reload_of_grid += regrids;
    } else {
        wg_workspace_set_setup(&self->writer, &self->current->setup);
        if (renewal.applied)
            host_stop(self);
        else if (!self->stopping)
            fail_reload(self, &error);
        *(error.status == WG_CONFLICT ? &seen.reload_refused : &seen.reload_failed_by_disk) += 1;
    }
    wg_renewal_free(&renewal);
    unload(&self->next);
}

bool host_advance_reload(host *self, definition *file)
{
    if (self->phase != LOADING && self->phase != APPLYING)
        return false;
    trace("a reload has %s", self->phase == APPLYING ? "been applied" : "loaded its file");
    wg_live_set_time(self->live, self->now);
    if (self->phase == APPLYING) {
        apply(self);
    } else if (file) {
        self->next = load(self, file);
        wg_reload_pause(self->live);
    } else {
        fail_reload(self, &(wg_error){WG_INVALID, "this is not YAML"});
        seen.reload_broken++;
    }
    self->phase = self->next ? DRAINING : SERVING;
    return self->woken = true;
}

static void follow_reload(host *self)
{
    if (self->stopping && (self->phase == SERVING || self->phase == DRAINING)) {
        wg_reload_cancel(self->live);
        unload(&self->next);
        self->phase = SERVING;
    } else if (self->phase == SERVING && (self->saved || wg_reload_is_asked(self->live))) {
        self->saved = false;
        self->phase = LOADING;
        wg_reload_begin(self->live);
    } else if (self->phase == DRAINING && wg_live_idle(self->live)) {
        self->phase = APPLYING;
    }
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
    follow_reload(self);
    lines_review(self);
    self->woken |= wg_connections_flush(&self->connections) && !self->stopping;
    self->woken |= wg_live_needs_step(self->live);
    bool ending = self->stopping && self->phase == SERVING && wg_live_idle(self->live);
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
    wg_live_stop(self->live);
}

static void run_down(host *self)
{
    host_stop(self);
    for (size_t turns = 0; !take_turn(self); turns++) {
        require(turns < 10000, "the daemon does not stop");
        host_advance_reload(self, NULL);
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

void host_close(host *self)
{
    run_down(self);
    platter_forget();
    wg_connections_free(&self->connections);
    require(uv_loop_close(&self->loop) == 0, "the loop has handles left");
    wg_arena_free(&self->ledger.model.arena);
    free(self);
}
