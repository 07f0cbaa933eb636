#include "server/live/edit/writes.h"

#include <assert.h>
#include <stdlib.h>

/* A client may have only so much with the writer, but one that leaves makes room for the next. */
enum { MOST_ORPHANED = 64 << 20 };

struct wg_writes {
    const wg_live_base *base;
    wg_streams *streams;
    size_t orphaned; /* the cost of the writes that are out for clients that have gone */
    int64_t next_restore_ms;
    wg_write_figures figures;
    wg_error last_failure;
};

struct wg_editor {
    wg_writes *all;
    wg_channel *channel;
    wg_link out; /* its writes that have not been answered */
};

wg_writes *wg_writes_new(const wg_live_base *base, wg_streams *streams)
{
    wg_writes *writes = malloc(sizeof *writes);
    if (writes)
        *writes = (wg_writes){.base = base, .streams = streams};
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
    wg_list_init(&editor->out);
    return editor;
}

void wg_editor_close(wg_editor *editor)
{
    if (!editor)
        return;
    for (wg_link *link; (link = wg_list_pop(&editor->out));)
        editor->all->orphaned += WG_OWNER(link, wg_write_request, in_editor)->request.cost;
    free(editor);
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
    wg_list_push(&editor->out, &write->in_editor);
    return write;
}

void *wg_write_make_own(wg_writes *writes, size_t size)
{
    wg_write_request *write = calloc(1, size);
    if (write)
        *write = (wg_write_request){.request.base = writes->base, .writes = writes};
    return write;
}

void wg_write_start(wg_write_request *write, wg_job_run *run)
{
    const wg_live_base *base = write->request.base;
    write->at_ms = base->context->now.unix_ms;
    write->request.job = (wg_job){.lane = WG_LANE_EDIT, .run = run, .finish = wg_write_finish};
    wg_job_start(base->jobs, &write->request.job);
}

static void take_effect(wg_writes *writes, wg_write_request *write)
{
    if (write->delta.rev > 0) {
        writes->figures.committed++;
        writes->figures.failing = false;
        wg_streams_publish(writes->streams, &write->delta, &write->request.arena);
    }
    if (write->next_restore_ms &&
        (!writes->next_restore_ms || write->next_restore_ms < writes->next_restore_ms))
        writes->next_restore_ms = write->next_restore_ms;
}

void wg_write_finish(wg_job *job)
{
    wg_write_request *write = (wg_write_request *)job;
    wg_writes *writes = write->writes;
    wg_job_end(writes->base->jobs, job);
    if (!wg_link_listed(&write->in_editor)) {
        assert(write->request.cost <= writes->orphaned);
        writes->orphaned -= write->request.cost;
    }
    wg_link_remove(&write->in_editor);
    if (job->error.status == WG_OK)
        take_effect(writes, write);
    if (wg_is_storage_failure(job->error.status)) {
        writes->figures.not_stored++;
        writes->figures.failing = true;
        writes->last_failure = job->error;
    }
    wg_request_answer(&write->request);
}
