/* The running world: who sees what, the cache of chunks, and the jobs that fill it.
 *
 * It has no sockets, threads or clock. Its owner, on one thread, turns requests into the calls below and
 * repeats: set the time, finish the jobs that have been run, call wg_live_step, hand out wg_live_jobs, and
 * send each session's output. So a test can drive it in any order that it likes. */
#ifndef WG_LIVE_H
#define WG_LIVE_H

#include "proto/roles.h"
#include "server/stored/job.h"

typedef struct wg_live wg_live;
typedef struct wg_session wg_session;

enum { WG_EPOCH_SIZE = 17 };

typedef struct wg_time {
    int64_t steady_ms; /* never goes back */
    int64_t unix_ms;
} wg_time;

typedef struct wg_live_options {
    wg_workspace *writer; /* open for writing; used only until wg_live_open returns */
    size_t workers;
    size_t cache_bytes;
    const char *epoch;
    void (*log)(const char *message); /* may be NULL */
    wg_time now;
} wg_live_options;

/* Refuses a database whose ground is not the definition's. */
wg_status wg_live_open(const wg_live_options *options, wg_live **live, wg_error *error);

/* The time of all that follows, until it is set again. */
void wg_live_set_time(wg_live *live, wg_time now);

/* Streams what can be streamed and starts jobs. Returns the milliseconds within which it must be called
 * again. */
int64_t wg_live_step(wg_live *live);

/* Whether sending, since the last step, has made room for a stream that was waiting. */
bool wg_live_needs_step(const wg_live *live);

/* The jobs that it has started and the owner has not yet taken. */
wg_lanes *wg_live_jobs(wg_live *live);

/* The `owner` of a session that has new output, has failed, or may take requests again; NULL if there is
 * none. */
void *wg_live_next_stirred(wg_live *live);

/* Starts no more work but storing. Keep stepping until it is idle. */
void wg_live_stop(wg_live *live);
bool wg_live_idle(const wg_live *live);

/* It is idle and has no sessions. Fails if chunks that were streamed could not be stored. */
wg_status wg_live_close(wg_live *live, wg_error *error);

const wg_setup *wg_live_setup(const wg_live *live);

typedef struct wg_figure {
    const char *name;
    uint64_t value;
    bool counts; /* it only grows, from the start */
    const char *help;
} wg_figure;

/* Returns how many there are. `visit` may be NULL. */
size_t wg_live_each_figure(const wg_live *live, void (*visit)(const wg_figure *figure, void *context),
                           void *context);

/* Why chunks cannot be stored now, or NULL. */
const char *wg_live_storage_error(const wg_live *live);

/* Writes the result of `stats`. */
void wg_live_pack_stats(const wg_live *live, wg_buffer *out);

/* ---- Sessions: one for each connection ---- */

/* NULL if memory runs out. */
wg_session *wg_session_open(wg_live *live, void *owner);
void wg_session_close(wg_session *session);

/* The role decides which limits apply. It starts as WG_ROLE_NONE. */
void wg_session_set_role(wg_session *session, wg_role role);
wg_role wg_session_role(const wg_session *session);

/* Whether its chunks are compressed from now on. At first they are not. While it is owed chunks, this stays
 * as it is. */
void wg_session_set_compression(wg_session *session, bool compressed);

/* Writes the result of `hello`. */
void wg_session_pack_hello(const wg_session *session, wg_buffer *out);

/* False while it owes so much that further requests should stay unread. */
bool wg_session_accepts(const wg_session *session);

/* Whether a request has yet to be answered, or a view to become ready. */
bool wg_session_owes(const wg_session *session);

/* Has wg_live_next_stirred return it. */
void wg_session_stir(wg_session *session);

/* Where to append a whole message. */
wg_buffer *wg_session_out(wg_session *session);

/* Moves the output to `sending`, which is empty. It counts as unsent until wg_session_sent. */
void wg_session_take_output(wg_session *session, wg_buffer *sending);
void wg_session_sent(wg_session *session);

/* Sends `error` as the reply to a request, or to WG_NO_REQUEST_ID, and as the last word: the owner reads no
 * more, and closes the session once its output is sent. With NULL, the last word has been said. */
void wg_session_dismiss(wg_session *session, int64_t request, const wg_error *error);
bool wg_session_is_dismissed(const wg_session *session);

/* Why the session must be closed, or NULL. */
const char *wg_session_failure(const wg_session *session);

/* ---- Requests. Each is answered in the session's output, now or later, unless it returns a failure. ---- */

typedef struct wg_claim {
    wg_chunk_coord at;
    int64_t rev;
} wg_claim;

/* What is not given stays as it was. */
typedef struct wg_view {
    int64_t viewer;
    bool has_position, has_radius, has_shadow_budget;
    double position[3];
    double radius;
    size_t shadow_budget;
    unsigned layers; /* or 0 */
    struct {
        const char *epoch;
        unsigned layers;
        const wg_claim *chunks;
        size_t count;
    } have;
} wg_view;

wg_status wg_session_view(wg_session *session, int64_t request, const wg_view *view, wg_error *error);
void wg_session_unview(wg_session *session, int64_t request, int64_t viewer_id);
wg_status wg_session_get_chunk(wg_session *session, int64_t request, wg_chunk_coord at, unsigned layers,
                               wg_error *error);

#endif
