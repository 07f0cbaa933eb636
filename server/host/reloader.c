#include "server/host/reloader.h"

#include "proto/base/disk.h"
#include "server/stored/apply/apply.h"
#include "server/stored/origin/old_world.h"
#include "server/stored/origin/stored_definition.h"
#include "storage/claim.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* An edit may have to wait for two such jobs. */
enum { JOB_US = 20000, LOOK_AGAIN_MS = 100, FOLLOW_AGAIN_MS = 500 };

/* The old world is served in all of these but the two that pause it, which take a moment. To follow
 * another program, it is paused while it loads too, and has nothing to claim, prepare or tidy. */
typedef enum phase {
    SERVING,
    LOADING,   /* another thread reads the files */
    CLAIMING,  /* it waits until no other program is applying */
    PREPARING, /* the writer prepares the new chunks, between its other work */
    DRAINING,  /* the live world is paused, and its jobs are coming back */
    SWITCHING, /* the writer makes the new definition the database's */
    TIDYING,   /* and deletes the chunks that are left over, whether or not it has done so */
} phase;

/* One reload. It belongs to the other thread while that loads it, or has its job. */
typedef struct attempt {
    wg_problems problems;
    char epoch[WG_EPOCH_SIZE];
    int64_t read_ns;
    bool keep_edited;
    bool is_requested; /* and not only for a save */
    wg_applying *applying;
    bool done;    /* the last job found nothing more to do in this phase */
    bool applied; /* the database has the new definition */
    wg_apply_report report;
    wg_preloaded preloaded;

    /* With a shared registry. */
    int64_t definition; /* the number that the database must still have, or 0 if it is not shared */
    bool is_overtaken;  /* it has another */
    bool may_be_needless, is_needless; /* a save has brought the files to what is being served */
    size_t served_models;
    bool has_waited;
    bool follows, files_differ; /* it loads the database's definition; and that was not its files' */
    wg_error not_loaded;
} attempt;

struct wg_reloader {
    wg_job job;
    wg_live *live;
    wg_world_source source;
    phase phase;
    bool job_out, asked, stopping;
    int64_t next_look_ms;
    int64_t served_read_ns;
    wg_error refusal;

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
    self->served_read_ns = source->read_ns;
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
    wg_applying_free(self->attempt.applying);
    wg_apply_report_free(&self->attempt.report);
    wg_preloaded_free(&self->attempt.preloaded);
    self->attempt = (attempt){0};
    self->phase = SERVING;
}

static int64_t now_ms(const wg_reloader *self)
{
    return wg_live_get_context(self->live)->now.steady_ms;
}

static void resume(wg_reloader *self)
{
    wg_live_hold_long_jobs(self->live, false);
    wg_live_set_paused(self->live, false);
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
    resume(self);
}

static void log_report(const wg_live_context *context, const wg_apply_report *report)
{
    enum { MOST_NAMED = 10 };
    wg_live_log(context, "reloaded: redid %" PRIu64 " chunk%s and kept the edits to %" PRIu64 " feature%s",
                report->chunks, wg_plural(report->chunks), report->edits, wg_plural(report->edits));
    if (report->chunks_kept > 0)
        wg_live_log(context, "kept %" PRIu64 " chunk%s, and eased the ground of %" PRIu64 " around",
                    report->chunks_kept, wg_plural(report->chunks_kept), report->chunks_eased);
    if (report->chunks_released > 0)
        wg_live_log(context, "released %" PRIu64 " chunk%s that had been kept", report->chunks_released,
                    wg_plural(report->chunks_released));
    for (size_t i = 0; i < report->stranded_count && i < MOST_NAMED; i++)
        wg_live_log(context, "%s stays where it is, but %s", report->stranded[i].id,
                    report->stranded[i].lost_rule ? "its rule no longer places it"
                                                  : "its ground has changed");
    if (report->stranded_count > MOST_NAMED)
        wg_live_log(context, "and so do %zu more", report->stranded_count - MOST_NAMED);
}

static void commit(wg_reloader *self)
{
    wg_live_switch(self->live, self->next, &self->attempt.preloaded, self->attempt.epoch,
                   &self->attempt.report);
    if (self->attempt.follows)
        wg_live_log(wg_live_get_context(self->live), "reloaded: another program has changed the definition");
    else
        log_report(wg_live_get_context(self->live), &self->attempt.report);
    wg_live_note_files(self->live, self->attempt.files_differ);
    self->served_read_ns = self->attempt.read_ns;
    for (size_t i = 0; i < self->next->world->warnings.count; i++)
        wg_live_log(wg_live_get_context(self->live), "warning: %s", self->next->world->warnings.items[i]);
    if (!self->attempt.follows)
        wg_reload_requests_answer(wg_live_reload_requests(self->live), &self->attempt.report, NULL);
    resume(self);
    self->next = self->next == self->setups ? self->setups + 1 : self->setups;
    unload(self, self->next);
}

/* ---- Following another program ---- */

/* Its own files come first, since they have the models. */
static void load_shared(wg_reloader *self)
{
    attempt *it = &self->attempt;
    wg_shared_world shared;
    wg_shared_world_load(self->next, self->source.file, &shared, &it->not_loaded);
    it->definition = shared.definition;
    if (shared.definition == 0)
        wg_fail(&it->not_loaded, WG_STORAGE, "the database has no definition");
    if (!shared.world)
        return;
    unload(self, self->next);
    self->next->world = shared.world;
    it->files_differ = true;
}

static void fail_to_follow(wg_reloader *self, const wg_error *failure)
{
    if (failure->status == WG_CONFLICT)
        self->refusal = *failure;
    wg_live_note_not_followed(self->live, failure);
    self->next_look_ms = now_ms(self) + FOLLOW_AGAIN_MS;
    resume(self);
    end_attempt(self);
}

static void finish_following(wg_reloader *self, const wg_error *outcome)
{
    if (self->attempt.is_overtaken) {
        resume(self);
    } else if (outcome->status == WG_OK) {
        commit(self);
    } else {
        fail_to_follow(self, outcome);
    }
    end_attempt(self);
}

/* It was to change a definition that is no longer the database's, so it begins again after following. */
static void give_way(wg_reloader *self)
{
    self->asked |= !self->attempt.is_requested;
    if (self->attempt.is_requested)
        wg_reload_requests_put_back(wg_live_reload_requests(self->live), self->attempt.keep_edited);
    wg_live_hint(self->live);
    resume(self);
    end_attempt(self);
}

/* The database does not have them, so it cannot tell. */
static bool has_new_models(const wg_reloader *self, const wg_world *world)
{
    bool found = world->models.count != self->attempt.served_models;
    for (const wg_model *model = world->models.items; model < world->models.items + world->models.count;
         model++)
        for (size_t i = 0; i < model->files.count && !found; i++) {
            wg_file_info file;
            found =
                wg_file_stat(model->files.items[i].path, &file) && file.changed_ns >= self->served_read_ns;
        }
    return found;
}

/* ---- On the writer ---- */

static int64_t now_us(const wg_reloader *self)
{
    return self->source.clock_us ? self->source.clock_us() : 0;
}

/* Both editions are in the database until the old one is tidied away. */
static void check_room(wg_workspace *writer, wg_error *error)
{
    wg_error refusal = {0};
    wg_check_room_for_chunks(writer, error, &refusal);
    if (refusal.status != WG_OK)
        wg_fail(error, WG_LIMIT,
                "the new chunks do not fit beside the old: %s. Raise that, or stop the daemon and run "
                "`worldgen apply`, which needs no extra room",
                refusal.message);
}

static bool take_step(wg_reloader *self, wg_workspace *writer, wg_error *error)
{
    attempt *it = &self->attempt;
    if (self->phase == TIDYING)
        return wg_applying_tidy(it->applying, writer, it->applied, error);
    if (self->phase == CLAIMING) {
        it->is_needless = it->may_be_needless && !wg_stored_definition_is_outdated(writer, error);
        return true;
    }
    if (self->phase == SWITCHING) {
        if (it->follows)
            wg_registry_lift_cap(writer->registry, error);
        else
            wg_applying_finish(it->applying, writer, error);
        wg_preloaded_read(writer, &it->preloaded, error);
        return true;
    }
    uint64_t writes = it->report.writes;
    bool done = wg_applying_prepare(it->applying, writer, error);
    if (it->report.writes > writes)
        check_room(writer, error);
    return done;
}

static void run_transaction(wg_reloader *self, wg_workspace *writer, wg_error *error)
{
    attempt *it = &self->attempt;
    const wg_setup *served = writer->setup;
    wg_lineage lineage;
    wg_registry_begin(writer->registry, error);
    int64_t end_us = now_us(self) + JOB_US;
    if (self->phase != TIDYING) {
        wg_workspace_set_setup(writer, self->next);
        it->is_overtaken = wg_registry_get_lineage(writer->registry, &lineage, error) == WG_OK &&
                           lineage.definition != it->definition;
    }
    int steps_due = it->definition != 0 ? WG_LEAST_SHARED_STEPS : 1;
    do
        it->done = error->status != WG_OK || it->is_overtaken || take_step(self, writer, error);
    while (!it->done && (--steps_due > 0 || now_us(self) < end_us));
    if (wg_registry_end(writer->registry, error) == WG_OK && self->phase == SWITCHING && !it->is_overtaken)
        it->applied = true;
    else
        wg_workspace_set_setup(writer, served);
}

/* Whether the job that has just run was the attempt's last. After a failure to tidy, the next reload does the
 * rest, or on SQLite the next start. */
static bool is_over(const wg_reloader *self)
{
    const attempt *it = &self->attempt;
    return it->is_overtaken || it->is_needless ||
           (self->phase == TIDYING && (it->done || self->job.error.status != WG_OK));
}

static void run(wg_job *job, wg_workspace *writer)
{
    wg_reloader *self = (wg_reloader *)job;
    if (self->phase != CLAIMING || wg_registry_claim_editions(writer->registry, &job->error))
        run_transaction(self, writer, &job->error);
    if (is_over(self))
        wg_registry_release_editions(writer->registry);
}

/* ---- On the loop ---- */

static void finish_claiming(wg_reloader *self)
{
    attempt *it = &self->attempt;
    if (it->done)
        self->phase = PREPARING;
    else if (!it->has_waited)
        wg_live_log(wg_live_get_context(self->live), "the reload waits for another program's to end");
    it->has_waited = true;
    it->done = false;
}

static void finish(wg_job *job)
{
    wg_reloader *self = (wg_reloader *)job;
    self->job_out = false;
    if (self->attempt.follows) {
        finish_following(self, &job->error);
    } else if (self->attempt.is_overtaken) {
        give_way(self);
    } else if (is_over(self)) {
        if (self->attempt.is_needless)
            wg_live_note_files(self->live, false);
        end_attempt(self);
    } else if (job->error.status != WG_OK) {
        wg_problem_add(&self->attempt.problems, (wg_file_position){.file = self->source.file}, "%s",
                       job->error.message);
        fail(self, job->error.status);
        self->phase = TIDYING;
    } else if (self->phase == CLAIMING) {
        finish_claiming(self);
    } else if (self->phase == SWITCHING) {
        commit(self);
        self->phase = TIDYING;
    }
}

static void start_job(wg_reloader *self)
{
    self->job_out = true;
    self->job = (wg_job){.lane = WG_LANE_BETWEEN, .run = run, .finish = finish};
    wg_lanes_push(wg_live_jobs(self->live), &self->job);
}

static void start_job_if_due(wg_reloader *self, bool hurry)
{
    if (!hurry && now_ms(self) < self->next_look_ms)
        return;
    self->next_look_ms = now_ms(self) + LOOK_AGAIN_MS;
    start_job(self);
}

/* Long queries are let finish before the pause, so that no edit waits for them. More may be stored meanwhile,
 * so preparing then goes on. */
static void go_on_preparing(wg_reloader *self)
{
    if (self->attempt.done)
        wg_live_hold_long_jobs(self->live, true);
    if (self->attempt.done && !wg_live_has_long_jobs(self->live)) {
        wg_live_set_paused(self->live, true);
        self->phase = DRAINING;
    } else {
        start_job_if_due(self, !self->attempt.done);
    }
}

void wg_reloader_ask(wg_reloader *self)
{
    self->asked = true;
}

/* Returns whether there is anything to load. Requests wait for the first try at following, and fail during
 * later ones. */
static bool begin_attempt(wg_reloader *self)
{
    wg_reload_requests *requests = wg_live_reload_requests(self->live);
    attempt *it = &self->attempt;
    if (wg_live_is_outdated(self->live)) {
        bool has_failed = wg_live_not_followed(self->live) != NULL;
        if (self->refusal.status != WG_OK || (has_failed && now_ms(self) < self->next_look_ms))
            return false;
        it->follows = true;
        wg_live_set_paused(self->live, !has_failed);
        return true;
    }
    if (!self->asked && !wg_reload_requests_are_waiting(requests))
        return false;
    self->asked = false;
    it->definition = wg_live_lineage(self->live).definition;
    it->served_models = wg_live_setup(self->live)->world->models.count;
    it->is_requested = wg_reload_requests_are_waiting(requests);
    it->keep_edited = wg_reload_requests_begin(requests);
    return true;
}

bool wg_reloader_step(wg_reloader *self)
{
    if (self->job_out || self->phase == LOADING)
        return false;
    if (self->phase == CLAIMING && wg_live_is_outdated(self->live))
        give_way(self);
    if (self->stopping) {
        wg_reload_requests_cancel(wg_live_reload_requests(self->live));
        end_attempt(self);
    } else if (self->phase == SERVING && begin_attempt(self)) {
        self->phase = LOADING;
        return true;
    }
    if (self->phase == CLAIMING)
        start_job_if_due(self, !self->attempt.has_waited);
    if (self->phase == PREPARING)
        go_on_preparing(self);
    if (self->phase == DRAINING && wg_live_idle(self->live))
        self->phase = SWITCHING;
    if (self->phase == SWITCHING || self->phase == TIDYING)
        start_job(self);
    return false;
}

void wg_reloader_load(wg_reloader *self)
{
    attempt *it = &self->attempt;
    it->read_ns = wg_file_clock_ns();
    self->next->world = self->source.load(self->source.context, it->epoch, &it->problems);
    if (it->follows)
        load_shared(self);
    else if (self->next->world && it->definition != 0 && !it->is_requested)
        it->may_be_needless = !has_new_models(self, self->next->world);
}

void wg_reloader_loaded(wg_reloader *self)
{
    assert(self->phase == LOADING);
    attempt *it = &self->attempt;
    wg_apply_options options = {.keep_edited = it->keep_edited, .served = wg_live_setup(self->live)->world};
    if (it->not_loaded.status != WG_OK) {
        fail_to_follow(self, &it->not_loaded);
    } else if (it->follows) {
        wg_live_set_paused(self->live, true);
        self->phase = DRAINING;
    } else if (self->next->world && (it->applying = wg_applying_new(&options, &it->report))) {
        self->phase = it->definition != 0 ? CLAIMING : PREPARING;
    } else {
        fail(self, WG_INVALID);
        end_attempt(self);
    }
}

void wg_reloader_cannot_load(wg_reloader *self, const wg_error *cause)
{
    attempt *it = &self->attempt;
    if (it->follows)
        wg_fail(&it->not_loaded, WG_BUSY, "%s", cause->message);
    else
        wg_problem_add(&it->problems, (wg_file_position){.file = self->source.file}, "%s", cause->message);
    wg_reloader_loaded(self);
}

void wg_reloader_stop(wg_reloader *self)
{
    self->stopping = true;
}

bool wg_reloader_idle(const wg_reloader *self)
{
    return self->phase == SERVING;
}

const wg_error *wg_reloader_refusal(const wg_reloader *self)
{
    return self->refusal.status == WG_OK ? NULL : &self->refusal;
}
