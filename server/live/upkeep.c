#include "server/live/upkeep.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    UPKEEP_MS = 1000,
    AFTER_WRITES_MS = 100,   /* edits can fill a small database within a second */
    RESCUE_AGAIN_MS = 30000, /* a failed rescue may have copied gigabytes first */
};

struct wg_upkeep {
    wg_job job;
    bool out;

    /* These belong to the job while it is out. */
    bool tries_writing, tries_rescue;
    wg_checkup checkup;

    const wg_live_base *base;
    const wg_writes *writes;
    wg_workspace *writer; /* NULL until it has started */
    wg_health health;
    wg_write_figures writes_seen;
    int64_t started_ms, next_ms, next_write_ms, next_rescue_ms;
};

static void look_at_files(wg_upkeep *self, wg_workspace *writer)
{
    wg_checkup *checkup = &self->checkup;
    wg_registry *registry = writer->registry;
    wg_error error = {0};
    checkup->displaced = (wg_error){0};
    checkup->measured = checkup->could_write = false;
    if (wg_registry_check_files(registry, &checkup->displaced, &error) != WG_OK)
        return;
    if (checkup->displaced.status != WG_OK) {
        if (self->tries_rescue) {
            checkup->not_rescued = (wg_error){0};
            wg_registry_rescue(registry, checkup->rescued, &checkup->not_rescued);
        }
        return;
    }
    wg_registry_trim_log(registry);
    checkup->measured = wg_registry_measure(registry, &checkup->size, &error) == WG_OK;
    checkup->free_disk_bytes = wg_registry_free_disk_bytes(registry);
    if (self->tries_writing)
        checkup->could_write =
            wg_registry_try_writing(registry, wg_health_least_room(&writer->setup->limits) / 2, &error) ==
            WG_OK;
}

static void run(wg_job *job, wg_workspace *writer)
{
    look_at_files((wg_upkeep *)job, writer);
}

/* Returns whether there have been writes since the last call. */
static bool note_writes(wg_upkeep *self)
{
    wg_write_figures figures = wg_writes_figures(self->writes);
    bool failed = figures.not_stored > self->writes_seen.not_stored;
    bool committed = figures.committed > self->writes_seen.committed;
    self->writes_seen = figures;
    if (failed)
        wg_health_note_write(&self->health, wg_writes_last_failure(self->writes));
    if (committed && !figures.failing)
        wg_health_note_write(&self->health, &(wg_error){0});
    return failed || committed;
}

static void finish(wg_job *job)
{
    wg_upkeep *self = (wg_upkeep *)job;
    wg_job_end(self->base->jobs, job);
    self->out = false;
    if (self->checkup.displaced.status == WG_OK)
        self->next_rescue_ms = 0;
    else if (self->tries_rescue && self->checkup.not_rescued.status != WG_OK)
        self->next_rescue_ms = self->base->context->now.steady_ms + RESCUE_AGAIN_MS;
    wg_health_note_checkup(&self->health, &self->checkup);
}

wg_upkeep *wg_upkeep_new(const wg_live_base *base, const wg_writes *writes)
{
    wg_upkeep *upkeep = malloc(sizeof *upkeep);
    if (upkeep)
        *upkeep = (wg_upkeep){.job = {.lane = WG_LANE_BETWEEN, .run = run, .finish = finish},
                              .base = base,
                              .writes = writes,
                              .health.context = base->context};
    return upkeep;
}

wg_status wg_upkeep_start(wg_upkeep *upkeep, wg_workspace *writer, wg_error *error)
{
    if (error->status != WG_OK)
        return error->status;
    const wg_live_context *context = upkeep->base->context;
    int old_format = wg_registry_migrated_from(writer->registry);
    if (old_format != 0)
        wg_live_log(context, "migrated the database from format %d; older releases can no longer open it",
                    old_format);
    wg_lost_edits lost;
    if (wg_registry_skip_lost_revs(writer->registry, context->now.unix_ms * 1000, &lost, error) != WG_OK)
        return error->status;
    if (lost.rescued[0])
        wg_live_log(context, "%s may have edits that this database lacks; restore it, or delete it",
                    lost.rescued);
    if (lost.rev != lost.old_rev)
        wg_live_log(context,
                    "the database %s, so its rev moves from %" PRId64 " to %" PRId64
                    ", beyond those of any lost edits",
                    lost.is_backup ? "was restored from a backup" : "is older than that copy", lost.old_rev,
                    lost.rev);
    if (!wg_registry_is_durable(writer->registry, error))
        wg_live_log(context, "PostgreSQL has fsync off, so a power cut may lose or damage the world");
    upkeep->writer = writer;
    look_at_files(upkeep, writer);
    wg_health_note_checkup(&upkeep->health, &upkeep->checkup);
    return error->status;
}

wg_status wg_upkeep_close(wg_upkeep *upkeep, wg_error *error)
{
    if (upkeep && upkeep->writer) {
        assert(!upkeep->out);
        upkeep->tries_writing = false;
        upkeep->tries_rescue = true;
        look_at_files(upkeep, upkeep->writer);
        if (upkeep->checkup.displaced.status != WG_OK) {
            wg_health_note_checkup(&upkeep->health, &upkeep->checkup);
            wg_fail(error, WG_STORAGE, "%s", upkeep->checkup.displaced.message);
        }
    }
    free(upkeep);
    return error->status;
}

static void start_job(wg_upkeep *self, int64_t now_ms)
{
    /* Clients might not send edits to a daemon that is reported as failing, so it tries a write of its own to
     * learn when the failure is over. */
    self->tries_writing = wg_health_failure(&self->health) && now_ms >= self->next_write_ms;
    if (self->tries_writing)
        self->next_write_ms = now_ms + UPKEEP_MS;
    self->tries_rescue = now_ms >= self->next_rescue_ms;
    self->started_ms = now_ms;
    self->out = true;
    wg_job_start(self->base->jobs, &self->job);
}

int64_t wg_upkeep_step(wg_upkeep *upkeep)
{
    int64_t now_ms = upkeep->base->context->now.steady_ms;
    if (note_writes(upkeep))
        upkeep->next_ms = wg_sooner(upkeep->next_ms, upkeep->started_ms + AFTER_WRITES_MS);
    if (now_ms < upkeep->next_ms)
        return upkeep->next_ms - now_ms;
    upkeep->next_ms = now_ms + UPKEEP_MS;
    if (!upkeep->out)
        start_job(upkeep, now_ms);
    return UPKEEP_MS;
}

const wg_health *wg_upkeep_health(const wg_upkeep *upkeep)
{
    return &upkeep->health;
}
