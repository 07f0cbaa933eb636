#include "server/stored/apply/apply.h"

#include "proto/base/clock.h"
#include "server/stored/apply/played_chunks.h"
#include "server/stored/apply/stranded_edits.h"
#include "server/stored/origin/old_world.h"
#include "server/stored/origin/stored_definition.h"
#include "storage/claim.h"
#include "storage/journal.h"

#include <assert.h>
#include <stdlib.h>
#include <time.h>

enum { GROUND_CHANGES_NAMED = 50, TIDIED_AT_ONCE = 64 };

/* Beside daemons, whose edits wait for each step. */
enum { STEP_US = 20000, CLAIM_AGAIN_MS = 100 };

struct wg_applying {
    wg_apply_report *report;
    bool begun;
    wg_definition stored;
    wg_lineage lineage; /* when it began */
    const char *file;
    wg_world *loaded; /* the old definition, if it had to come from the database */
    wg_worklist worklist;
    wg_keeping keeping;
    wg_played_chunks played;
    wg_chunk_pass chunks;
    wg_stranded_edits edits;
};

wg_applying *wg_applying_new(const wg_apply_options *options, wg_apply_report *report)
{
    *report = (wg_apply_report){0};
    wg_applying *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (wg_applying){
        .report = report,
        .file = options->file,
        .keeping = {.report = report, .worklist = &self->worklist, .keeps_edited = options->keep_edited},
        .played = {.keeping = &self->keeping, .worklist = &self->worklist, .is_served = options->served},
        .chunks = {.report = report,
                   .keeping = &self->keeping,
                   .worklist = &self->worklist,
                   .served = options->served,
                   .dry_run = options->dry_run,
                   .redoes_all = options->redoes_all},
        .edits = {.report = report, .chunks = &self->chunks}};
    wg_worklist_init(&self->worklist);
    return self;
}

void wg_applying_free(wg_applying *self)
{
    if (!self)
        return;
    wg_chunk_pass_free(&self->chunks);
    wg_stranded_edits_free(&self->edits);
    wg_played_chunks_free(&self->played);
    wg_keeping_free(&self->keeping);
    wg_worklist_free(&self->worklist);
    wg_world_free(self->loaded);
    free(self);
}

static void begin(wg_applying *self, wg_workspace *workspace, wg_error *error)
{
    const wg_definition *stored = &self->stored;
    self->begun = true;
    wg_stored_definition_read(workspace->registry, &self->report->arena, &self->stored, error);
    wg_registry_get_lineage(workspace->registry, &self->lineage, error);
    wg_registry_get_rev(workspace->registry, &self->edits.first_rev, error);
    wg_stored_definition_check_sizes(workspace, stored, error);
    if (stored->generator > WG_GENERATOR_VERSION)
        wg_fail(error, WG_STORAGE,
                "the world was made by generator version %d, and this worldgen has version %d",
                stored->generator, WG_GENERATOR_VERSION);
    self->chunks.old_chunk_size = stored->chunk_size;
    self->chunks.ground_changed =
        error->status == WG_OK && stored->generator != 0 &&
        wg_stored_definition_compare(workspace->setup->world, stored, GROUND_CHANGES_NAMED,
                                     &self->report->ground_changes) > 0;
    self->keeping.keeps_edited &= stored->generator != 0;
    const wg_world *old = self->chunks.served;
    if (!old && self->keeping.keeps_edited)
        old = self->loaded = wg_old_world_load(workspace, stored, self->file, error);
    if (error->status == WG_OK)
        wg_keeping_begin(&self->keeping, workspace, old, self->chunks.ground_changed, error);
}

bool wg_applying_prepare(wg_applying *self, wg_workspace *workspace, wg_error *error)
{
    if (!self->chunks.dry_run && wg_registry_check_claim(workspace->registry, error) != WG_OK)
        return true;
    if (!self->begun && !self->chunks.dry_run &&
        !wg_registry_tidy_editions(workspace->registry, TIDIED_AT_ONCE, error))
        return false;
    if (!self->begun)
        begin(self, workspace, error);
    if (error->status != WG_OK)
        return true;
    wg_keeping_enter(&self->keeping, workspace);
    bool done = wg_played_chunks_step(&self->played, workspace, error) &&
                wg_chunk_pass_step(&self->chunks, workspace, error) &&
                (wg_chunk_pass_work_off(&self->chunks, workspace, error) ||
                 wg_worklist_has_settled(&self->worklist)) &&
                wg_stranded_edits_step(&self->edits, workspace, error);
    wg_keeping_leave(&self->keeping, workspace);
    return done || error->status != WG_OK;
}

/* Restoring a dump may have taken prepared chunks away. */
static void check_lineage(const wg_applying *self, wg_registry *registry, wg_error *error)
{
    wg_lineage now;
    if (wg_registry_get_lineage(registry, &now, error) == WG_OK &&
        (now.epoch != self->lineage.epoch || now.has_moved != self->lineage.has_moved))
        wg_fail(error, WG_BUSY, "the database was restored while the new chunks were prepared; try again");
}

wg_status wg_applying_finish(wg_applying *self, wg_workspace *workspace, wg_error *error)
{
    const wg_apply_report *report = self->report;
    while (!wg_applying_prepare(self, workspace, error) ||
           (self->worklist.count > 0 && error->status == WG_OK))
        continue;
    check_lineage(self, workspace->registry, error);
    /* The first edit may have come meanwhile. */
    wg_stored_definition_check_sizes(workspace, &self->stored, error);
    wg_stranded_edits_end(&self->edits, workspace, error);
    if (report->arena.failed || report->difference.arena.failed || report->ground_changes.failed)
        wg_fail_memory(error);
    if (self->chunks.dry_run || error->status != WG_OK)
        return error->status;
    /* Their rows, which lie on the sculpted ground, take over. */
    if (report->chunks + report->chunks_kept > 0)
        wg_registry_forget_followers(workspace->registry, error);
    wg_edition edition = {workspace->setup->world->stored_rules, report->chunks_kept > 0,
                          self->chunks.ground_changed};
    wg_registry_begin_edition(workspace->registry, &edition, error);
    wg_stored_definition_record(workspace, error);
    return wg_registry_begin_epoch(workspace->registry, WG_NEW_DEFINITION, error);
}

bool wg_applying_tidy(wg_applying *self, wg_workspace *writer, bool applied, wg_error *error)
{
    assert(!self->chunks.dry_run);
    if (wg_registry_check_claim(writer->registry, error) != WG_OK)
        return true;
    return (!applied || wg_stranded_edits_note_ground(&self->edits, writer, error)) &&
           wg_registry_tidy_editions(writer->registry, TIDIED_AT_ONCE, error);
}

/* ---- All of it ---- */

static void tell_progress(const wg_applying *self, const wg_apply_options *options, int64_t total,
                          wg_error *error)
{
    uint64_t seen = self ? self->chunks.seen : 0;
    if (options->on_progress &&
        !options->on_progress(seen, seen > (uint64_t)total ? seen : (uint64_t)total, options->context))
        wg_fail(error, WG_CONFLICT, "interrupted; nothing has been changed");
}

static void apply_at_once(wg_applying *self, wg_workspace *workspace, const wg_apply_options *options,
                          wg_error *error)
{
    int64_t total;
    wg_registry_begin(workspace->registry, error);
    wg_registry_count_chunks(workspace->registry, &total, error);
    while (!wg_applying_prepare(self, workspace, error)) {
        /* So the new chunks take the room of the old, and the file need not grow. */
        if (self->begun && !options->dry_run)
            wg_registry_delete_retired(workspace->registry, error);
        tell_progress(self, options, total, error);
    }
    wg_applying_finish(self, workspace, error);
    while (error->status == WG_OK && !options->dry_run && !wg_applying_tidy(self, workspace, true, error))
        continue;
    wg_registry_end(workspace->registry, error);
}

/* If it fails, the next apply does the rest. */
static void tidy_in_steps(wg_applying *self, wg_workspace *writer, bool applied)
{
    wg_error error = {0};
    for (bool done = false; !done;) {
        wg_registry_begin(writer->registry, &error);
        done = wg_applying_tidy(self, writer, applied, &error);
        wg_registry_end(writer->registry, &error);
    }
}

static void apply_in_steps(wg_applying *self, wg_workspace *writer, const wg_apply_options *options,
                           wg_error *error)
{
    int64_t total;
    wg_registry_count_chunks(writer->registry, &total, error);
    for (bool done = false; !done && error->status == WG_OK;) {
        wg_registry_begin(writer->registry, error);
        int64_t end_us = wg_steady_us() + STEP_US;
        for (int steps = 0; !done && (steps < WG_LEAST_SHARED_STEPS || wg_steady_us() < end_us); steps++)
            done = wg_applying_prepare(self, writer, error);
        wg_registry_end(writer->registry, error);
        tell_progress(self, options, total, error);
    }
    if (error->status == WG_OK) {
        wg_registry_begin(writer->registry, error);
        wg_applying_finish(self, writer, error);
        wg_registry_end(writer->registry, error);
    }
    tidy_in_steps(self, writer, error->status == WG_OK);
}

/* NULL if no daemon is serving. So too if this program cannot load their definition, since they must then
 * wait for it. */
static wg_world *load_served(wg_workspace *writer, const char *file, wg_error *error)
{
    int64_t since_ms = -1;
    if (wg_registry_is_shared(writer->registry))
        wg_registry_running_ms(writer->registry, &since_ms, error);
    if (since_ms < 0 || error->status != WG_OK)
        return NULL;
    wg_setup setup = *writer->setup;
    setup.world = NULL;
    wg_shared_world served;
    if (wg_shared_world_load(&setup, file, &served, error) == WG_CONFLICT)
        *error = (wg_error){0};
    return served.world;
}

wg_status wg_apply(wg_workspace *workspace, const wg_apply_options *options, wg_apply_report *report,
                   wg_error *error)
{
    assert(!options->served);
    while (!options->dry_run && !wg_registry_claim_editions(workspace->registry, error) &&
           error->status == WG_OK) {
        tell_progress(NULL, options, 0, error);
        nanosleep(&(struct timespec){.tv_nsec = CLAIM_AGAIN_MS * 1000000L}, NULL);
    }
    wg_world *served = options->dry_run ? NULL : load_served(workspace, options->file, error);
    wg_apply_options how = *options;
    how.served = served;
    how.redoes_all = true;
    wg_applying *self = wg_applying_new(&how, report);
    if (!self)
        wg_fail_memory(error);
    else if (error->status == WG_OK)
        (served ? apply_in_steps : apply_at_once)(self, workspace, options, error);
    wg_applying_free(self);
    wg_world_free(served);
    wg_registry_release_editions(workspace->registry);
    return error->status;
}
