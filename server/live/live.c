#include "server/live/edit/timers.h"
#include "server/live/flow.h"
#include "server/live/reload.h"
#include "server/live/stream/storing.h"
#include "server/live/stream/stream.h"
#include "server/stored/stored_definition.h"

#include <stdio.h>
#include <stdlib.h>

/* Enough that a worker is never idle while the loop is busy, and few enough that the order is the latest. */
enum { JOBS_PER_WORKER = 16 };
enum { REST_MS = 20 };

static wg_status read_registry(wg_live *live, wg_workspace *writer, wg_error *error)
{
    wg_records records = {0};
    wg_stored_definition_adopt(writer, error);
    if (wg_records_read(writer, &records, error) == WG_OK)
        wg_records_install(&records, live);
    wg_records_free(&records);
    return error->status;
}

wg_status wg_live_open(const wg_live_options *options, wg_live **live, wg_error *error)
{
    *live = NULL;
    wg_live *made = malloc(sizeof *made);
    if (!made)
        return wg_fail_memory(error);
    *made = (wg_live){
        .setup = options->writer->setup,
        .log = options->log,
        .now = options->now,
        .started = options->now,
        .workers = options->workers,
        .max_worker_jobs = options->workers * JOBS_PER_WORKER,
    };
    snprintf(made->epoch, sizeof made->epoch, "%s", options->epoch);
    wg_cache_init(&made->cache, options->cache_bytes);
    wg_lanes_init(&made->lanes);
    wg_link *lists[] = {&made->stirred,       &made->dirty,          &made->hungry,
                        &made->resting,       &made->storing.parked, &made->storing.gathered,
                        &made->reloads_asked, &made->reloads_begun};
    for (size_t i = 0; i < WG_COUNT(lists); i++)
        wg_list_init(lists[i]);
    if (read_registry(made, options->writer, error) == WG_OK)
        *live = made;
    else
        wg_live_close(made, error);
    return error->status;
}

static int64_t sooner(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

void wg_live_set_time(wg_live *live, wg_time now)
{
    live->now = now;
}

int64_t wg_live_step(wg_live *live)
{
    wg_wake_rested(live);
    wg_stream_step(live);
    int64_t wait_ms = wg_storing_release(live);
    if (live->stopping || live->paused)
        return REST_MS;
    wait_ms = sooner(wait_ms, sooner(wg_storing_step(live), wg_timers_step(live)));
    return wg_list_empty(&live->resting) ? wait_ms : sooner(wait_ms, REST_MS);
}

bool wg_live_needs_step(const wg_live *live)
{
    return !wg_list_empty(&live->dirty);
}

wg_lanes *wg_live_jobs(wg_live *live)
{
    return &live->lanes;
}

void *wg_live_next_stirred(wg_live *live)
{
    wg_link *link = wg_list_pop(&live->stirred);
    return link ? WG_OWNER(link, wg_session, in_stirred)->owner : NULL;
}

void wg_live_stop(wg_live *live)
{
    if (live->stopping)
        return;
    live->stopping = true;
    /* If these go through, the rest follow them. */
    if (!live->paused)
        wg_storing_retry(live, JOBS_PER_WORKER);
}

bool wg_live_idle(const wg_live *live)
{
    return live->jobs == 0;
}

wg_status wg_live_close(wg_live *live, wg_error *error)
{
    if (!live)
        return error->status;
    wg_reload_cancel(live);
    wg_buffer_free(&live->problems);
    wg_storing_close(live, error);
    wg_cache_free(&live->cache);
    wg_table_free(&live->sessions);
    wg_buffer_free(&live->rules);
    wg_lamp_types_free(&live->lamp_types);
    free(live);
    return error->status;
}

const wg_setup *wg_live_setup(const wg_live *live)
{
    return live->setup;
}
