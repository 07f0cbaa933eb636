/* The running world. This file puts its parts together: streams, writes, queries and upkeep.
 *
 * It has no sockets, threads or clock. Its owner, on one thread, hands requests to the parts of a session,
 * and repeats: set the time, finish the jobs that have been run, call wg_live_step, hand out wg_live_jobs,
 * and send each channel's output. So a test can drive it in any order that it likes. */
#ifndef WG_LIVE_H
#define WG_LIVE_H

#include "server/live/edit/pruner.h"
#include "server/live/edit/world_clock.h"
#include "server/live/greeting.h"
#include "server/live/preloaded.h"
#include "server/live/reload_requests.h"

typedef struct wg_live wg_live;

typedef struct wg_live_options {
    wg_workspace *writer; /* open for writing; used only by wg_live_open and wg_live_close */
    size_t workers;
    size_t cache_bytes;
    const char *epoch; /* unless the registry is shared, and has its own. The same goes for wg_live_switch */
    void (*log)(const char *message); /* may be NULL */
    wg_time now;
    wg_pruner_options pruning;
    wg_timers_mode timers;
    struct wg_watched_file *watched_file; /* which handles change; or NULL */
} wg_live_options;

/* Refuses a database whose ground is not the definition's. */
wg_status wg_live_open(const wg_live_options *options, wg_live **live, wg_error *error);

/* The live world must be idle and have no sessions. Fails if the database's files are displaced, or if chunks
 * that were streamed could not be stored. */
wg_status wg_live_close(wg_live *live, wg_error *error);

const wg_live_context *wg_live_get_context(const wg_live *live);
const wg_setup *wg_live_setup(const wg_live *live);
const wg_greeting *wg_live_greeting(const wg_live *live);
wg_pruner *wg_live_pruner(wg_live *live);

/* NULL if memory runs out. */
wg_session *wg_live_open_session(wg_live *live, void *owner);

/* Call it when the session's role may have changed. If the new role sees other features, this sends the
 * client `reset`, and starts its views again. */
void wg_live_follow_role(wg_live *live, wg_session *session, wg_role before);

/* ---- Driving it ---- */

/* Sets the time that the live world goes by until the next call. */
void wg_live_set_time(wg_live *live, wg_time now);

/* Streams what can be streamed and starts jobs. Returns the milliseconds within which it must be called
 * again. */
int64_t wg_live_step(wg_live *live);

/* Whether something has happened since the last step that another would act on at once. */
bool wg_live_needs_step(const wg_live *live);

/* The jobs that it has started and the owner has not yet taken. */
wg_lanes *wg_live_jobs(wg_live *live);

/* The `owner` of a session that has new output, has failed, or may take requests again; NULL if there is
 * none. */
void *wg_live_next_needing_io(wg_live *live);

/* Starts no more work but storing. Keep stepping until it is idle. */
void wg_live_stop(wg_live *live);
bool wg_live_idle(const wg_live *live);

/* ---- Changing its definition ---- */

wg_reload_requests *wg_live_reload_requests(wg_live *live);

/* While `held` is true, long queries do not start. */
void wg_live_hold_long_jobs(wg_live *live, bool held);
bool wg_live_has_long_jobs(const wg_live *live);

/* While it is paused, requests stay unread, and neither queries nor chunks are started. */
void wg_live_set_paused(wg_live *live, bool paused);

/* The live world must be paused and idle, and the registry must have the new definition. This takes over what
 * `preloaded` holds, sends `reset`, and starts every view again. Afterwards nothing refers to the old setup.
 */
void wg_live_switch(wg_live *live, const wg_setup *setup, wg_preloaded *preloaded, const char *epoch,
                    const wg_apply_report *report);

/* Call it when a reload has failed. Each line of `text`, which is overwritten, is logged and sent out as a
 * problem. */
void wg_live_report_problems(wg_live *live, char *text);

/* ---- Sharing its registry with other daemons ---- */

/* The journal may have grown. */
void wg_live_hint(wg_live *live);

/* The epoch and the definition's number that it serves; zeros unless the registry is shared. */
wg_lineage wg_live_lineage(const wg_live *live);

/* Whether another program has changed the definition. Until wg_live_switch, clients get only what is cached
 * of the old world, and all else is WG_BUSY. */
bool wg_live_is_outdated(const wg_live *live);

/* Notes that the new definition could not be loaded. Until it is, the second gives the error that turns new
 * clients and views away; otherwise NULL. */
void wg_live_note_not_followed(wg_live *live, const wg_error *failure);
const wg_error *wg_live_not_followed(const wg_live *live);

/* Whether the definition that it serves is not that of the daemon's own files. It logs that. */
void wg_live_note_files(wg_live *live, bool differ);
bool wg_live_files_differ(const wg_live *live);

/* For a request that names a rev. If that has not been published, this returns true, and leaves the session's
 * requests unread until all that has been committed by now is. */
bool wg_live_hold_until_rev(wg_live *live, wg_session *session, int64_t request, int64_t rev);

/* ---- How it is going ---- */

typedef struct wg_live_figures {
    uint64_t uptime_ms, workers, jobs, reloads, failed_reloads;
    wg_channel_figures channels;
    wg_stream_figures streams;
    wg_write_figures writes;
    wg_registry_size size;
    int64_t next_restore_ms;
} wg_live_figures;

wg_live_figures wg_live_get_figures(const wg_live *live);

/* Why edits or chunks cannot be stored now, or NULL. */
const char *wg_live_storage_error(const wg_live *live);

/* What is nearly full, or NULL. */
const char *wg_live_storage_warning(const wg_live *live);

#endif
