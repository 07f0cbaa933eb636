#include "server/live/edit/writes.h"

#include "server/stored/jobs/follower.h"

#include <assert.h>
#include <stdlib.h>

/* Each client's pending writes are limited, but a client that leaves makes room for the next. This bounds the
 * cost of the writes that such clients leave behind. */
enum { MOST_ORPHANED = 64 << 20 };

struct wg_writes {
    const wg_live_base *base;
    wg_streams *streams;
    wg_world_clock *clock;
    wg_history_turns turns;
    size_t orphaned; /* the cost of the writes that are out for clients that have gone */
    int64_t next_restore_ms;
    bool is_out_of_step;
    wg_write_figures figures;
    wg_error last_failure;
};

struct wg_editor {
    wg_writes *all;
    wg_channel *channel; /* NULL once it has closed */
    wg_link waiting;     /* writes that a plan holds up, or that have one to make */
    size_t out;          /* the other writes that have not been answered */
    bool is_planning;    /* one of `out` is making its plan */
    size_t cost;         /* of the writes in `waiting` and `out` */
};

wg_writes *wg_writes_new(const wg_live_base *base, wg_streams *streams, wg_world_clock *clock)
{
    wg_writes *writes = malloc(sizeof *writes);
    if (!writes)
        return NULL;
    *writes = (wg_writes){.base = base, .streams = streams, .clock = clock};
    wg_history_turns_init(&writes->turns, base->jobs);
    return writes;
}

void wg_writes_free(wg_writes *writes)
{
    assert(!writes || writes->orphaned == 0);
    free(writes);
}

wg_write_figures wg_writes_figures(const wg_writes *writes)
{
    return writes->figures;
}

const wg_error *wg_writes_last_failure(const wg_writes *writes)
{
    return &writes->last_failure;
}

wg_clocks wg_writes_clocks(const wg_writes *writes)
{
    return wg_world_clock_read(writes->clock);
}

wg_history_turns *wg_writes_turns(wg_writes *writes)
{
    return &writes->turns;
}

int64_t wg_writes_next_restore(const wg_writes *writes)
{
    return writes->next_restore_ms;
}

void wg_writes_set_next_restore(wg_writes *writes, int64_t at_ms)
{
    writes->next_restore_ms = at_ms;
}

wg_editor *wg_editor_open(wg_writes *writes, wg_channel *channel)
{
    wg_editor *editor = malloc(sizeof *editor);
    if (!editor)
        return NULL;
    *editor = (wg_editor){.all = writes, .channel = channel};
    wg_list_init(&editor->waiting);
    return editor;
}

static void free_if_done(wg_editor *editor)
{
    if (editor->channel || editor->out > 0)
        return;
    assert(wg_list_empty(&editor->waiting) && editor->cost == 0);
    free(editor);
}

void wg_editor_close(wg_editor *editor)
{
    if (!editor)
        return;
    editor->channel = NULL;
    editor->all->orphaned += editor->cost;
    free_if_done(editor);
}

void *wg_write_make(wg_editor *editor, wg_incoming call, size_t size, size_t cost)
{
    if (editor->all->orphaned > MOST_ORPHANED) {
        wg_fail(call.error, WG_BUSY, "too many edits from closed connections are waiting to be written");
        return NULL;
    }
    wg_write_request *write = wg_request_make(editor->all->base, editor->channel, call, size, cost);
    if (!write)
        return NULL;
    write->writes = editor->all;
    write->editor = editor;
    editor->cost += write->request.cost;
    return write;
}

void *wg_write_make_own(wg_writes *writes, size_t size)
{
    wg_write_request *write = calloc(1, size);
    if (write)
        *write = (wg_write_request){.request.base = writes->base, .writes = writes};
    return write;
}

static int64_t later(int64_t a_ms, int64_t b_ms)
{
    return a_ms > b_ms ? a_ms : b_ms;
}

/* Another daemon may have made an edit since this one was handed over, and the clocks must not go back. */
static void run_among_others(wg_write_request *write, wg_workspace *writer)
{
    wg_job *job = &write->request.job;
    wg_clocks last;
    wg_registry_get_clocks(writer->registry, &last, &job->error);
    write->at.served_ms = later(write->at.served_ms, last.served_ms);
    write->at.timer_ms = later(write->at.timer_ms, last.timer_ms);
    write->run(job, writer);
    if (job->error.status == WG_OK && write->delta.rev > 0)
        wg_edit_record_write(&(wg_edit_record){write->delta, write->at, write->next_restore_ms},
                             wg_follower_draft(writer->follower));
}

static void run_write(wg_job *job, wg_workspace *writer)
{
    wg_write_request *write = (wg_write_request *)job;
    if (writer->follower)
        run_among_others(write, writer);
    else
        write->run(job, writer);
}

static void hand_to_writer(wg_write_request *write)
{
    write->at = wg_writes_clocks(write->writes);
    write->request.job =
        (wg_job){.lane = WG_LANE_EDIT, .run = run_write, .warm = write->warm, .finish = wg_write_finish};
    wg_job_start(write->request.base->jobs, &write->request.job);
}

static void finish_plan(wg_job *job);

static void start_plan(wg_write_request *write)
{
    wg_job *job = &write->request.job;
    *job = (wg_job){.lane = WG_LANE_BULK, .run = write->plan, .finish = finish_plan};
    write->editor->is_planning = true;
    if (write->takes_turn)
        wg_history_turns_enter(&write->writes->turns, job);
    else
        wg_job_start(write->request.base->jobs, job);
}

static void start_waiting(wg_editor *editor)
{
    while (!editor->is_planning && !wg_list_empty(&editor->waiting)) {
        wg_write_request *write = WG_OWNER(editor->waiting.next, wg_write_request, request.job.link);
        if (write->plan && editor->out > 0)
            return;
        wg_link_remove(&write->request.job.link);
        editor->out++;
        (write->plan ? start_plan : hand_to_writer)(write);
    }
}

void wg_write_start(wg_write_request *write, wg_job_run *run)
{
    write->run = run;
    if (!write->editor) {
        hand_to_writer(write);
        return;
    }
    wg_list_push(&write->editor->waiting, &write->request.job.link);
    start_waiting(write->editor);
}

void wg_write_changes(wg_write_request *write, wg_changeset *set)
{
    write->delta = wg_changeset_write(set);
    if (set->ground.released_timers)
        write->next_restore_ms = write->at.timer_ms;
}

static void leave_editor(wg_editor *editor, size_t cost)
{
    assert(editor->out > 0 && cost <= editor->cost);
    editor->out--;
    editor->cost -= cost;
    if (!editor->channel)
        editor->all->orphaned -= cost;
    start_waiting(editor);
    free_if_done(editor);
}

static void answer(wg_write_request *write)
{
    if (write->takes_turn)
        wg_history_turns_leave(&write->writes->turns, &write->request.job);
    if (write->editor)
        leave_editor(write->editor, write->request.cost);
    if (write->release)
        write->release(write);
    wg_request_answer(&write->request);
}

static void finish_plan(wg_job *job)
{
    wg_write_request *write = (wg_write_request *)job;
    wg_job_end(write->request.base->jobs, job);
    write->editor->is_planning = false;
    if (job->error.status != WG_OK || !write->needs_writer) {
        answer(write);
        return;
    }
    hand_to_writer(write);
    start_waiting(write->editor);
}

static void take_effect(wg_writes *writes, const wg_edit_record *edit, wg_arena *memory)
{
    wg_world_clock_keep_up(writes->clock, &edit->at);
    if (edit->delta.rev > 0 && !writes->is_out_of_step)
        wg_streams_publish(writes->streams, &edit->delta, memory);
    if (edit->next_restore_ms &&
        (!writes->next_restore_ms || edit->next_restore_ms < writes->next_restore_ms))
        writes->next_restore_ms = edit->next_restore_ms;
}

void wg_writes_publish_foreign(wg_writes *writes, const wg_edit_record *record, wg_arena *memory)
{
    writes->figures.followed++;
    take_effect(writes, record, memory);
}

void wg_writes_set_out_of_step(wg_writes *writes, bool is_out_of_step)
{
    writes->is_out_of_step = is_out_of_step;
}

void wg_write_finish(wg_job *job)
{
    wg_write_request *write = (wg_write_request *)job;
    wg_writes *writes = write->writes;
    wg_job_end(writes->base->jobs, job);
    if (job->error.status == WG_OK && write->delta.rev > 0) {
        writes->figures.committed++;
        writes->figures.failing = false;
    }
    if (job->error.status == WG_OK)
        take_effect(writes, &(wg_edit_record){write->delta, write->at, write->next_restore_ms},
                    &write->request.arena);
    if (wg_is_storage_failure(job->error.status) && !writes->is_out_of_step) {
        writes->figures.not_stored++;
        writes->figures.failing = true;
        writes->last_failure = job->error;
    }
    answer(write);
}
