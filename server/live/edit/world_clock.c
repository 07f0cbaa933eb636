#include "server/live/edit/world_clock.h"

#include "storage/journal.h"

#include <assert.h>
#include <stdlib.h>

enum {
    LEAST_JUMP_MS = 1000,
    RECORD_EVERY_MS = 600000,        /* a crash loses this much of the served time at most */
    RECORD_RUNNING_EVERY_MS = 30000, /* where timers lose it too */
    RETRY_MS = 10000,
};

const char *const wg_timers_mode_names[] = {"always", "running", NULL};

struct wg_world_clock {
    wg_job job;
    bool out;
    wg_clocks recording; /* belongs to the job while it is out */

    const wg_live_base *base;
    wg_timers_mode mode;
    wg_workspace *writer;                          /* NULL until it has started */
    int64_t served_less_steady, timer_less_steady; /* in ms */
    wg_clocks recorded;
    int64_t retry_ms;
};

static wg_status record(wg_workspace *writer, const wg_clocks *clocks, wg_error *error)
{
    wg_registry_begin(writer->registry, error);
    wg_registry_put_clocks(writer->registry, clocks, error);
    return wg_registry_end(writer->registry, error);
}

static void run(wg_job *job, wg_workspace *writer)
{
    record(writer, &((wg_world_clock *)job)->recording, &job->error);
}

static void finish(wg_job *job)
{
    wg_world_clock *self = (wg_world_clock *)job;
    wg_job_end(self->base->jobs, job);
    self->out = false;
    if (job->error.status == WG_OK)
        self->recorded = self->recording;
    else
        self->retry_ms = self->base->context->now.steady_ms + RETRY_MS;
}

wg_world_clock *wg_world_clock_new(const wg_live_base *base, wg_timers_mode mode)
{
    wg_world_clock *clock = malloc(sizeof *clock);
    if (clock)
        *clock = (wg_world_clock){
            .job = {.lane = WG_LANE_BETWEEN, .run = run, .finish = finish}, .base = base, .mode = mode};
    return clock;
}

/* If another daemon is running, the clocks have run since they were recorded, and this machine's own time of
 * day does not count. The first daemon records them, so that the next does not count the time before it. */
static wg_status join_others(wg_world_clock *clock, wg_registry *registry, wg_error *error)
{
    int64_t steady_ms = clock->base->context->now.steady_ms, since_ms;
    wg_clocks last;
    wg_registry_begin(registry, error);
    wg_registry_lift_cap(registry, error);
    wg_registry_get_clocks(registry, &last, error);
    wg_registry_running_ms(registry, &since_ms, error);
    if (since_ms >= 0 && last.unix_ms != 0) {
        clock->served_less_steady = last.served_ms + since_ms - steady_ms;
        clock->timer_less_steady = last.timer_ms + since_ms - steady_ms;
    }
    clock->recorded = wg_world_clock_read(clock);
    if (since_ms < 0)
        wg_registry_put_clocks(registry, &clock->recorded, error);
    return wg_registry_end(registry, error);
}

wg_status wg_world_clock_start(wg_world_clock *clock, wg_workspace *writer, wg_error *error)
{
    if (error->status != WG_OK || wg_registry_get_clocks(writer->registry, &clock->recorded, error) != WG_OK)
        return error->status;
    wg_time now = clock->base->context->now;
    /* Both start from Unix time, by which format 1 dated everything. */
    if (clock->recorded.unix_ms == 0)
        clock->recorded = (wg_clocks){now.unix_ms, now.unix_ms, now.unix_ms};
    int64_t away_ms = clock->mode == WG_TIMERS_ALWAYS && now.unix_ms > clock->recorded.unix_ms
                          ? now.unix_ms - clock->recorded.unix_ms
                          : 0;
    clock->served_less_steady = clock->recorded.served_ms - now.steady_ms;
    clock->timer_less_steady = clock->recorded.timer_ms + away_ms - now.steady_ms;
    if (wg_registry_is_shared(writer->registry) && join_others(clock, writer->registry, error) != WG_OK)
        return error->status;
    clock->writer = writer;
    return WG_OK;
}

void wg_world_clock_close(wg_world_clock *clock)
{
    if (clock && clock->writer) {
        assert(!clock->out);
        wg_clocks now = wg_world_clock_read(clock);
        /* A failure costs no more than a crash would. */
        record(clock->writer, &now, &(wg_error){0});
    }
    free(clock);
}

wg_clocks wg_world_clock_read(const wg_world_clock *clock)
{
    wg_time now = clock->base->context->now;
    return (wg_clocks){.unix_ms = now.unix_ms,
                       .served_ms = now.steady_ms + clock->served_less_steady,
                       .timer_ms = now.steady_ms + clock->timer_less_steady};
}

void wg_world_clock_keep_up(wg_world_clock *clock, const wg_clocks *other)
{
    wg_clocks now = wg_world_clock_read(clock);
    if (other->served_ms > now.served_ms)
        clock->served_less_steady += other->served_ms - now.served_ms;
    if (other->timer_ms > now.timer_ms)
        clock->timer_less_steady += other->timer_ms - now.timer_ms;
}

void wg_world_clock_step(wg_world_clock *clock)
{
    wg_clocks now = wg_world_clock_read(clock);
    const wg_clocks *then = &clock->recorded;
    int64_t jump_ms = (now.unix_ms - then->unix_ms) - (now.timer_ms - then->timer_ms);
    int64_t every_ms = clock->mode == WG_TIMERS_RUNNING ? RECORD_RUNNING_EVERY_MS : RECORD_EVERY_MS;
    bool is_due = llabs(jump_ms) >= LEAST_JUMP_MS || now.served_ms - then->served_ms >= every_ms;
    if (!is_due || clock->out || clock->base->context->now.steady_ms < clock->retry_ms)
        return;
    clock->recording = now;
    clock->out = true;
    wg_job_start(clock->base->jobs, &clock->job);
}
