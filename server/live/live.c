#include "server/live/live.h"

#include "proto/encoding/pack.h"
#include "server/live/edit/timers.h"
#include "server/live/rejoining.h"
#include "server/live/upkeep.h"
#include "server/stored/origin/stored_definition.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* How often the live world is stepped while it is stopping or paused. */
enum { WINDING_DOWN_MS = 20 };

struct wg_live {
    wg_live_context context;
    wg_job_scheduler jobs;
    wg_live_base base;

    wg_streams *streams;
    wg_world_clock *clock;
    wg_writes *writes;
    wg_pruner *pruner;
    wg_timers timers;
    wg_upkeep *upkeep;
    wg_greeting greeting;
    wg_reload_requests reload_requests;

    bool is_paused_by_owner;
    bool has_changed_pace; /* it has paused, resumed or begun to stop since the last step */

    wg_following *following; /* NULL unless the registry is shared */
    wg_lineage lineage;      /* of what is being served */
    wg_rejoining rejoining;
    bool files_differ;
    wg_error not_followed; /* why it is still outdated, once a try has failed */

    int64_t started_ms;
    uint64_t workers, reloads, failed_reloads;
};

static void install(wg_live *live, const wg_setup *setup, wg_preloaded *preloaded, const char *epoch)
{
    assert(wg_live_idle(live));
    live->context.setup = setup;
    wg_visibilities_free(&live->context.visibilities);
    live->context.visibilities = preloaded->visibilities;
    preloaded->visibilities = (wg_visibilities){0};
    live->lineage = preloaded->place.lineage;
    live->not_followed.status = WG_OK;
    if (live->following) {
        snprintf(live->context.epoch, sizeof live->context.epoch, "%016" PRIx64,
                 (uint64_t)live->lineage.epoch);
        snprintf(live->context.world_id, sizeof live->context.world_id, "%016" PRIx64,
                 (uint64_t)live->lineage.world);
        wg_following_start_at(live->following, &preloaded->place);
    } else {
        snprintf(live->context.epoch, sizeof live->context.epoch, "%s", epoch);
    }
    snprintf(live->context.censored_epoch, sizeof live->context.censored_epoch, "%sv", live->context.epoch);
    wg_streams_reset(live->streams, preloaded->rev, &preloaded->light_types);
    wg_writes_set_next_restore(live->writes, preloaded->next_restore_ms);
    wg_greeting_take(&live->greeting, preloaded);
}

/* False if memory runs out. */
static bool make_parts(wg_live *live, const wg_live_options *options)
{
    wg_job_scheduler_init(&live->jobs, options->workers);
    live->base = (wg_live_base){&live->context, &live->jobs, wg_channels_new(&live->context)};
    live->streams = wg_streams_open(&live->base, options->cache_bytes);
    live->clock = wg_world_clock_new(&live->base, options->timers);
    live->writes = wg_writes_new(&live->base, live->streams, live->clock);
    live->pruner = wg_pruner_new(&live->base, live->writes, options->pruning);
    live->timers = (wg_timers){.writes = live->writes};
    live->upkeep = wg_upkeep_new(&live->base, live->writes);
    live->greeting = (wg_greeting){.context = &live->context};
    wg_reload_requests_init(&live->reload_requests, &live->base);
    return live->base.channels && live->streams && live->clock && live->writes && live->pruner &&
           live->upkeep;
}

/* The definition's number must be the one that was adopted, so that is done again if it has changed. */
static wg_status adopt(wg_live *live, wg_workspace *writer, wg_preloaded *preloaded, wg_error *error)
{
    wg_lineage before;
    wg_registry_get_lineage(writer->registry, &before, error);
    wg_stored_definition_adopt(writer, error);
    wg_upkeep_start(live->upkeep, writer, error);
    wg_world_clock_start(live->clock, writer, error);
    while (wg_preloaded_fetch(writer, preloaded, error) == WG_OK &&
           preloaded->place.lineage.definition != before.definition) {
        before = preloaded->place.lineage;
        wg_preloaded_free(preloaded);
        wg_stored_definition_adopt(writer, error);
    }
    return error->status;
}

static void end_rejoining(wg_rejoining *rejoining, wg_preloaded *found);

wg_status wg_live_open(const wg_live_options *options, wg_live **live, wg_error *error)
{
    *live = NULL;
    wg_live *made = malloc(sizeof *made);
    if (!made)
        return wg_fail_memory(error);
    *made = (wg_live){.context = {.setup = options->writer->setup,
                                  .now = options->now,
                                  .log = options->log,
                                  .watched_file = options->watched_file},
                      .started_ms = options->now.steady_ms,
                      .workers = options->workers};
    if (!make_parts(made, options))
        wg_fail_memory(error);
    wg_preloaded preloaded = {0};
    if (error->status == WG_OK && wg_registry_is_shared(options->writer->registry))
        made->following = wg_following_open(&made->base, made->writes, options->writer, error);
    made->rejoining = (wg_rejoining){&made->base, made->following, &made->lineage, .on_end = end_rejoining};
    if (error->status == WG_OK && adopt(made, options->writer, &preloaded, error) == WG_OK) {
        install(made, options->writer->setup, &preloaded, options->epoch);
        *live = made;
    } else {
        wg_live_close(made, error);
    }
    wg_preloaded_free(&preloaded);
    return error->status;
}

wg_status wg_live_close(wg_live *live, wg_error *error)
{
    if (!live)
        return error->status;
    assert(wg_live_idle(live));
    wg_reload_requests_cancel(&live->reload_requests);
    wg_greeting_free(&live->greeting);
    wg_pruner_free(live->pruner);
    wg_world_clock_close(live->clock);
    wg_upkeep_close(live->upkeep, error);
    wg_following_close(live->following);
    wg_writes_free(live->writes);
    wg_streams_close(live->streams, error);
    wg_channels_free(live->base.channels);
    wg_visibilities_free(&live->context.visibilities);
    free(live);
    return error->status;
}

const wg_live_context *wg_live_get_context(const wg_live *live)
{
    return &live->context;
}

const wg_setup *wg_live_setup(const wg_live *live)
{
    return live->context.setup;
}

const wg_greeting *wg_live_greeting(const wg_live *live)
{
    return &live->greeting;
}

wg_session *wg_live_open_session(wg_live *live, void *owner)
{
    return wg_session_open(&live->base, live->streams, live->writes, owner);
}

void wg_live_set_time(wg_live *live, wg_time now)
{
    assert(now.steady_ms >= live->context.now.steady_ms);
    live->context.now = now;
}

/* Whatever waits for a reader or for the clock must look again, since neither a pause nor a stop waits for
 * those. That goes for held replies, and for gathered chunks, which have no channel. */
static void note_change_of_pace(wg_live *live)
{
    live->has_changed_pace = true;
    size_t cursor = 0;
    for (wg_channel *channel; (channel = wg_channels_next(live->base.channels, &cursor));) {
        wg_channel_wake(channel);
        wg_channel_mark_for_io(channel);
    }
}

static void update_pause(wg_live *live)
{
    bool paused = live->is_paused_by_owner || live->rejoining.needs_pause;
    if (paused == live->context.paused)
        return;
    live->context.paused = paused;
    note_change_of_pace(live);
}

/* Returns the milliseconds until it is next due. */
static int64_t step_sharing(wg_live *live)
{
    if (!live->following)
        return INT64_MAX;
    wg_rejoining_step(&live->rejoining, live->is_paused_by_owner || live->context.stopping);
    update_pause(live);
    return wg_following_step(live->following);
}

int64_t wg_live_step(wg_live *live)
{
    live->has_changed_pace = false;
    int64_t prune_ms = wg_pruner_step(live->pruner);
    wg_streams_begin_step(live->streams);
    wg_channels_visit_woken(live->base.channels, wg_session_wake);
    wg_streams_trim_cache(live->streams);
    if (!live->context.stopping)
        wg_job_scheduler_fill(&live->jobs);
    int64_t wait_ms = wg_sooner(prune_ms, wg_streams_end_step(live->streams));
    wait_ms = wg_sooner(wait_ms, step_sharing(live));
    if (live->context.stopping || live->context.paused)
        return WINDING_DOWN_MS;
    wg_world_clock_step(live->clock);
    wait_ms = wg_sooner(wait_ms, wg_upkeep_step(live->upkeep));
    return wg_sooner(wait_ms, wg_timers_step(&live->timers));
}

bool wg_live_needs_step(const wg_live *live)
{
    return live->has_changed_pace || wg_channels_any_woken(live->base.channels);
}

wg_lanes *wg_live_jobs(wg_live *live)
{
    return &live->jobs.lanes;
}

void *wg_live_next_needing_io(wg_live *live)
{
    wg_channel *channel = wg_channels_take_needing_io(live->base.channels);
    return channel ? ((wg_session *)wg_channel_owner(channel))->owner : NULL;
}

void wg_live_stop(wg_live *live)
{
    if (!live->context.stopping && !live->context.paused)
        wg_storing_retry(wg_streams_storing(live->streams));
    live->context.stopping = true;
    note_change_of_pace(live);
}

bool wg_live_idle(const wg_live *live)
{
    return live->jobs.out == 0;
}

wg_pruner *wg_live_pruner(wg_live *live)
{
    return live->pruner;
}

wg_reload_requests *wg_live_reload_requests(wg_live *live)
{
    return &live->reload_requests;
}

void wg_live_hold_long_jobs(wg_live *live, bool held)
{
    wg_job_scheduler_hold(&live->jobs, WG_LANE_BULK, held);
}

bool wg_live_has_long_jobs(const wg_live *live)
{
    return wg_job_scheduler_count(&live->jobs, WG_LANE_BULK) > 0;
}

void wg_live_set_paused(wg_live *live, bool paused)
{
    live->is_paused_by_owner = paused;
    update_pause(live);
}

static void send_problems(wg_live *live)
{
    size_t cursor = 0;
    for (wg_channel *channel; (channel = wg_channels_next(live->base.channels, &cursor));)
        wg_greeting_send_problems(&live->greeting, channel);
}

static void send_reset(wg_live *live, wg_session *session)
{
    if (!wg_channel_check_pace(session->channel))
        return;
    wg_buffer *out = wg_channel_out(session->channel);
    wg_pack_notification(out, "reset");
    wg_greeting_pack(&live->greeting, session, out);
}

void wg_live_follow_role(wg_live *live, wg_session *session, wg_role before)
{
    wg_role now = wg_channel_role(session->channel);
    if (before == WG_ROLE_NONE ||
        wg_is_censored(&live->context, before) == wg_is_censored(&live->context, now))
        return;
    send_reset(live, session);
    wg_viewers_restart(session->stream, "with the new role, ");
}

static void reset_session(wg_live *live, wg_session *session)
{
    if (wg_channel_role(session->channel) == WG_ROLE_NONE)
        return;
    wg_stream_flush_backlog(session->stream);
    send_reset(live, session);
    wg_stream_restart(session->stream);
}

static void reset_sessions(wg_live *live)
{
    size_t cursor = 0;
    for (wg_channel *channel; (channel = wg_channels_next(live->base.channels, &cursor));)
        reset_session(live, wg_channel_owner(channel));
}

void wg_live_switch(wg_live *live, const wg_setup *setup, wg_preloaded *preloaded, const char *epoch,
                    const wg_apply_report *report)
{
    assert(live->context.paused);
    wg_greeting_set_stranded(&live->greeting, report);
    bool had_problems = wg_greeting_clear_problems(&live->greeting);
    install(live, setup, preloaded, epoch);
    live->reloads++;
    reset_sessions(live);
    if (had_problems)
        send_problems(live);
}

void wg_live_report_problems(wg_live *live, char *text)
{
    wg_live_log(&live->context, "cannot reload, so the world stays as it was:");
    wg_greeting_clear_problems(&live->greeting);
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        wg_live_log(&live->context, "%s", line);
        wg_greeting_add_problem(&live->greeting, line);
    }
    live->failed_reloads++;
    send_problems(live);
}

static void end_rejoining(wg_rejoining *rejoining, wg_preloaded *found)
{
    wg_live *live = WG_OWNER(rejoining, wg_live, rejoining);
    if (found) {
        install(live, live->context.setup, found, "");
        reset_sessions(live);
    }
    update_pause(live);
}

void wg_live_hint(wg_live *live)
{
    if (live->following)
        wg_following_hint(live->following);
}

wg_lineage wg_live_lineage(const wg_live *live)
{
    return live->lineage;
}

bool wg_live_is_outdated(const wg_live *live)
{
    return live->following && wg_following_standing(live->following) == WG_REDEFINED;
}

void wg_live_note_not_followed(wg_live *live, const wg_error *failure)
{
    if (!wg_live_not_followed(live))
        wg_live_log(&live->context, "cannot load the world's new definition: %s", failure->message);
    live->not_followed = (wg_error){0};
    wg_fail(&live->not_followed, WG_BUSY, "this daemon cannot load the world's new definition: %s",
            failure->message);
}

const wg_error *wg_live_not_followed(const wg_live *live)
{
    return live->not_followed.status == WG_OK ? NULL : &live->not_followed;
}

void wg_live_note_files(wg_live *live, bool differ)
{
    if (differ)
        wg_live_log(&live->context,
                    "warning: this daemon's files differ from the database's definition, so it serves the "
                    "database's. `reload` here, or `worldgen apply`, would take every daemon to these files");
    else if (live->files_differ)
        wg_live_log(&live->context, "this daemon's files are now the database's definition");
    live->files_differ = differ;
}

bool wg_live_files_differ(const wg_live *live)
{
    return live->files_differ;
}

bool wg_live_hold_until_rev(wg_live *live, wg_session *session, int64_t request, int64_t rev)
{
    if (!live->following || rev <= wg_streams_figures(live->streams).supply.rev)
        return false;
    wg_following_hold(live->following, session->channel, request, rev);
    return true;
}

wg_live_figures wg_live_get_figures(const wg_live *live)
{
    return (wg_live_figures){
        .uptime_ms = (uint64_t)(live->context.now.steady_ms - live->started_ms),
        .workers = live->workers,
        .jobs = live->jobs.out,
        .reloads = live->reloads,
        .failed_reloads = live->failed_reloads,
        .channels = wg_channels_figures(live->base.channels),
        .streams = wg_streams_figures(live->streams),
        .writes = wg_writes_figures(live->writes),
        .size = wg_upkeep_health(live->upkeep)->size,
        .next_restore_ms = wg_writes_next_restore(live->writes),
    };
}

const char *wg_live_storage_error(const wg_live *live)
{
    if (live->following && wg_following_failure(live->following))
        return wg_following_failure(live->following);
    if (wg_live_not_followed(live))
        return wg_live_not_followed(live)->message;
    const char *edits = wg_health_failure(wg_upkeep_health(live->upkeep));
    return edits ? edits : wg_storing_failure(wg_streams_storing(live->streams));
}

const char *wg_live_storage_warning(const wg_live *live)
{
    return wg_health_warning(wg_upkeep_health(live->upkeep));
}
