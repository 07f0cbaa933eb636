/* Changes to the world, on their way from the request to the writer's commit, the deltas and the reply. */
#ifndef WG_WRITES_H
#define WG_WRITES_H

#include "server/live/base/request.h"
#include "server/live/edit/changeset.h"
#include "server/live/edit/edit_record.h"
#include "server/live/edit/history_turns.h"
#include "server/live/edit/world_clock.h"
#include "server/live/stream/deltas.h"

/* ---- The writes of all clients, and the daemon's own ---- */

typedef struct wg_writes wg_writes;

typedef struct wg_write_figures {
    uint64_t committed, not_stored;
    uint64_t followed; /* edits of other daemons */
    bool failing;      /* the latest write that these count was not stored */
} wg_write_figures;

/* NULL if memory runs out. Free it only when no write is out. */
wg_writes *wg_writes_new(const wg_live_base *base, wg_streams *streams, wg_world_clock *clock);
void wg_writes_free(wg_writes *writes);

wg_write_figures wg_writes_figures(const wg_writes *writes);

/* The error of the latest write that was not stored. */
const wg_error *wg_writes_last_failure(const wg_writes *writes);

wg_clocks wg_writes_clocks(const wg_writes *writes);
wg_history_turns *wg_writes_turns(wg_writes *writes);

/* When the soonest `restore_after` is up, on the timers' clock, or 0. A write that sets an earlier timer
 * lowers it. */
int64_t wg_writes_next_restore(const wg_writes *writes);
void wg_writes_set_next_restore(wg_writes *writes, int64_t at_ms);

/* Publishes another daemon's edit. It may take over `memory`, in which that lives. */
void wg_writes_publish_foreign(wg_writes *writes, const wg_edit_record *record, wg_arena *memory);

/* While the daemon is not in step with the journal, no delta is published, and a write that fails is no sign
 * of failing storage. */
void wg_writes_set_out_of_step(wg_writes *writes, bool is_out_of_step);

/* ---- One client's ---- */

typedef struct wg_editor wg_editor;

/* NULL if memory runs out. Its writes take effect in their order, even after it has closed. */
wg_editor *wg_editor_open(wg_writes *writes, wg_channel *channel);
void wg_editor_close(wg_editor *editor);

/* ---- One write ---- */

/* The first member of each kind of request that edits. */
typedef struct wg_write_request {
    wg_request request;
    wg_writes *writes;
    wg_editor *editor; /* NULL for the daemon's own */
    wg_job_run *run;
    wg_job_run *warm; /* optional: see wg_job */

    /* These three are optional. `plan` runs first, on a worker, once the client's earlier writes are on disk.
     * The client's later ones wait for it. */
    wg_job_run *plan;
    bool takes_turn;                                 /* at the history, from `plan` to the end */
    void (*release)(struct wg_write_request *write); /* frees what `plan` has made */

    bool needs_writer;       /* set by `plan`, which otherwise writes the result itself */
    wg_clocks at;            /* when it went to the writer */
    wg_delta delta;          /* set by `run` */
    int64_t next_restore_ms; /* likewise: the soonest timer that it knows of, or 0 */
} wg_write_request;

/* As wg_request_make, but it fails with WG_BUSY while too many edits have outlasted their clients. */
void *wg_write_make(wg_editor *editor, wg_incoming call, size_t size, size_t cost);

/* Makes a write of the daemon's own, which no client has asked for. */
void *wg_write_make_own(wg_writes *writes, size_t size);

/* Hands the write to the writer, after the client's earlier ones. Once it is on disk its delta is published,
 * and then it is answered. */
void wg_write_start(wg_write_request *write, wg_job_run *run);

/* For `run`: writes a changeset, and notes its delta and the timers that it lets go. */
void wg_write_changes(wg_write_request *write, wg_changeset *set);

/* Publishes the write's delta and answers it. A request that sets a `finish` of its own calls this from
 * there. */
void wg_write_finish(wg_job *job);

#endif
