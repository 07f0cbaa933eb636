#include "server/host/reloader.h"

#include <assert.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef enum phase {
    SERVING,
    LOADING,  /* another thread reads the files, while the old world is served */
    DRAINING, /* the live world is paused, and its jobs are coming back */
    APPLYING, /* the writer has the job */
} phase;

/* One reload. It belongs to the other thread while that loads or applies it. */
typedef struct attempt {
    wg_problems problems;
    char epoch[WG_EPOCH_SIZE];
    bool applied; /* if so, even after a failure, the old definition can no longer be served */
    wg_apply_report report;
    wg_records records;
} attempt;

struct wg_reloader {
    wg_job job;
    wg_live *live;
    wg_world_source source;
    phase phase;
    bool asked;
    atomic_bool stopping;
    wg_error failure;

    /* The one being served and the next take turns here. Their worlds are owned, or NULL. */
    wg_setup setups[2];
    wg_setup *next;
    attempt attempt;
};

wg_reloader *wg_reloader_new(wg_live *live, const wg_world_source *source)
{
    wg_reloader *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->live = live;
    self->source = *source;
    for (size_t i = 0; i < WG_COUNT(self->setups); i++) {
        self->setups[i] = *wg_live_setup(live);
        self->setups[i].world = NULL;
    }
    self->next = self->setups;
    return self;
}

static void unload(wg_reloader *self, wg_setup *setup)
{
    if (setup->world)
        self->source.unload(self->source.context, (wg_world *)setup->world);
    setup->world = NULL;
}

void wg_reloader_free(wg_reloader *self)
{
    if (!self)
        return;
    assert(wg_reloader_idle(self));
    for (size_t i = 0; i < WG_COUNT(self->setups); i++)
        unload(self, &self->setups[i]);
    free(self);
}

static void end_attempt(wg_reloader *self)
{
    unload(self, self->next);
    wg_problems_free(&self->attempt.problems);
    wg_apply_report_free(&self->attempt.report);
    wg_records_free(&self->attempt.records);
    self->attempt = (attempt){0};
    self->phase = SERVING;
}

/* The old definition carries on. */
static void fail(wg_reloader *self, wg_status status)
{
    const wg_problems *problems = &self->attempt.problems;
    wg_buffer buffer = {0};
    wg_problems_print(problems, &buffer);
    char *text = (char *)wg_buffer_text(&buffer);
    wg_utf8_repair(text);
    int first_line = (int)strcspn(text, "\n");
    wg_error failure = {0};
    if (first_line == 0)
        wg_fail_memory(&failure);
    else if (problems->count > 1)
        wg_fail(&failure, status, "%.*s (and %zu more)", first_line < 700 ? first_line : 700, text,
                problems->count - 1);
    else
        wg_fail(&failure, status, "%.*s", first_line, text);
    wg_live_report_problems(self->live, text);
    wg_buffer_free(&buffer);
    wg_reload_requests_answer(wg_live_reload_requests(self->live), NULL, &failure);
    wg_live_set_paused(self->live, false);
}

static void log_report(const wg_live_context *context, const wg_apply_report *report)
{
    enum { MOST_NAMED = 10 };
    wg_live_log(context, "reloaded: redid %" PRIu64 " chunk%s and kept the edits to %" PRIu64 " feature%s",
                report->chunks, wg_plural(report->chunks), report->edits, wg_plural(report->edits));
    for (size_t i = 0; i < report->stranded_count && i < MOST_NAMED; i++)
        wg_live_log(context, "%s stays where it is, but %s", report->stranded[i].id,
                    report->stranded[i].lost_rule ? "its rule no longer places it"
                                                  : "its ground has changed");
    if (report->stranded_count > MOST_NAMED)
        wg_live_log(context, "and so do %zu more", report->stranded_count - MOST_NAMED);
}

static void commit(wg_reloader *self)
{
    wg_live_switch(self->live, self->next, &self->attempt.records, self->attempt.epoch);
    log_report(wg_live_get_context(self->live), &self->attempt.report);
    wg_reload_requests_answer(wg_live_reload_requests(self->live), &self->attempt.report, NULL);
    wg_live_set_paused(self->live, false);
    self->next = self->next == self->setups ? self->setups + 1 : self->setups;
}

static bool goes_on(uint64_t done, uint64_t total, void *context)
{
    (void)done;
    (void)total;
    return !atomic_load(&((wg_reloader *)context)->stopping);
}

static void run_apply(wg_job *job, wg_workspace *writer)
{
    wg_reloader *self = (wg_reloader *)job;
    const wg_setup *old = writer->setup;
    wg_workspace_set_setup(writer, self->next);
    wg_apply_options options = {.workspace = writer, .on_progress = goes_on, .context = self};
    self->attempt.applied = wg_apply(&options, &self->attempt.report, &job->error) == WG_OK;
    if (wg_records_read(writer, &self->attempt.records, &job->error) != WG_OK)
        wg_workspace_set_setup(writer, old);
}

static void finish_apply(wg_job *job)
{
    wg_reloader *self = (wg_reloader *)job;
    if (job->error.status == WG_OK) {
        commit(self);
    } else if (self->attempt.applied) {
        self->failure = job->error;
        wg_error_prefix(&self->failure, "the new world was applied, but cannot be served: ");
        wg_reloader_stop(self);
    } else if (!atomic_load(&self->stopping)) {
        wg_problem_add(&self->attempt.problems, (wg_place){.file = self->source.file}, "%s",
                       job->error.message);
        fail(self, job->error.status);
    }
    end_attempt(self);
}

void wg_reloader_ask(wg_reloader *self)
{
    self->asked = true;
}

bool wg_reloader_step(wg_reloader *self)
{
    wg_reload_requests *requests = wg_live_reload_requests(self->live);
    if (atomic_load(&self->stopping) && (self->phase == SERVING || self->phase == DRAINING)) {
        wg_reload_requests_cancel(requests);
        end_attempt(self);
    } else if (self->phase == SERVING && (self->asked || wg_reload_requests_are_waiting(requests))) {
        self->asked = false;
        self->phase = LOADING;
        wg_reload_requests_begin(requests);
        return true;
    } else if (self->phase == DRAINING && wg_live_idle(self->live)) {
        self->phase = APPLYING;
        self->job = (wg_job){.lane = WG_LANE_BETWEEN, .run = run_apply, .finish = finish_apply};
        wg_lanes_push(wg_live_jobs(self->live), &self->job);
    }
    return false;
}

void wg_reloader_load(wg_reloader *self)
{
    self->next->world = self->source.load(self->source.context, self->attempt.epoch, &self->attempt.problems);
}

void wg_reloader_loaded(wg_reloader *self)
{
    assert(self->phase == LOADING);
    if (self->next->world) {
        wg_live_set_paused(self->live, true);
        self->phase = DRAINING;
    } else {
        fail(self, WG_INVALID);
        end_attempt(self);
    }
}

void wg_reloader_stop(wg_reloader *self)
{
    atomic_store(&self->stopping, true);
}

bool wg_reloader_idle(const wg_reloader *self)
{
    return self->phase == SERVING;
}

const wg_error *wg_reloader_failure(const wg_reloader *self)
{
    return self->failure.status == WG_OK ? NULL : &self->failure;
}
