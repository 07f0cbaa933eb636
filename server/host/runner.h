/* The live world on a server's loop: its clock, its thread pool, and the watching and reading of its files.
 */
#ifndef WG_RUNNER_H
#define WG_RUNNER_H

#include "server/live/live.h"
#include "server/stored/origin/world_origin.h"

typedef struct wg_runner wg_runner;
struct uv_loop_s;

/* What a user may ask for. */
enum { WG_MAX_WORKERS = 256, WG_DEFAULT_CACHE_MB = 256, WG_MAX_CACHE_MB = 1 << 20, WG_MAX_KEEP_DAYS = 36500 };
#define WG_MIN_KEEP_DAYS 1e-5

/* One for each core, within reason. */
size_t wg_default_workers(void);

typedef struct wg_runner_options {
    const wg_setup *setup;  /* with the world as it was first loaded */
    wg_world_origin origin; /* from which it was */
    int64_t loaded_ns;      /* when that began, by wg_file_clock_ns */
    bool watch;             /* reload whenever one of its files is saved */
    size_t workers;
    size_t cache_bytes;
    int64_t keep_history_ms; /* or 0 for ever */
    wg_timers_mode timers;
    void (*log)(const char *message);
} wg_runner_options;

/* `options` outlive it. Close it even if this fails. Its handles are closed with the loop's others. */
wg_status wg_runner_open(const wg_runner_options *options, struct uv_loop_s *loop, wg_runner **runner,
                         wg_error *error);
wg_live *wg_runner_live(const wg_runner *runner);

/* A turn of the loop is the first, then requests, then the second, which returns the milliseconds until the
 * next turn is due. */
void wg_runner_begin_turn(wg_runner *runner);
int64_t wg_runner_end_turn(wg_runner *runner);

/* Whether it cannot serve the definition that a shared registry now has. wg_runner_close says why. */
bool wg_runner_must_stop(const wg_runner *runner);

/* Starts no more work but storing, and abandons a reload. Keep taking turns until it is idle. */
void wg_runner_stop(wg_runner *runner);
bool wg_runner_idle(const wg_runner *runner);

/* The first ends its threads, and comes before the loop's handles are closed; the second after. Both take
 * NULL. */
wg_status wg_runner_close(wg_runner *runner, wg_error *error);
void wg_runner_free(wg_runner *runner);

#endif
