#include "server/live/flow.h"

#include "proto/pack.h"

/* Chunks wait at the first mark. Requests wait at the second, so a client that is behind can still move its
 * view. */
enum { STREAM_MARK = 256 << 10, REQUEST_MARK = 4 << 20 };
enum { IDLE_BYTES = 8 << 10 };

static size_t unsent(const wg_session *session)
{
    return session->out.size + session->sending;
}

/* Both marks stay under the hard cap, however low that is set. */
static size_t mark(const wg_session *session, size_t usual, size_t share)
{
    size_t most = session->live->setup->limits.unsent_bytes / share;
    return usual < most ? usual : most;
}

void wg_session_stir(wg_session *session)
{
    if (!wg_link_listed(&session->in_stirred))
        wg_list_push(&session->live->stirred, &session->in_stirred);
}

void wg_session_wake(wg_session *session)
{
    if (!wg_link_listed(&session->in_dirty))
        wg_list_push(&session->live->dirty, &session->in_dirty);
}

void wg_session_fail(wg_session *session, const char *reason)
{
    if (!session->failure)
        session->failure = reason;
    wg_session_stir(session);
}

void wg_session_dismiss(wg_session *session, int64_t request, const wg_error *error)
{
    if (error && !session->dismissed)
        wg_pack_failure(&session->out, request, error);
    session->dismissed = true;
    wg_session_stir(session);
}

bool wg_session_is_dismissed(const wg_session *session)
{
    return session->dismissed;
}

const char *wg_session_failure(const wg_session *session)
{
    return session->out.failed && !session->failure ? "out of memory" : session->failure;
}

wg_buffer *wg_session_out(wg_session *session)
{
    wg_session_stir(session);
    return &session->out;
}

void wg_session_take_output(wg_session *session, wg_buffer *sending)
{
    wg_buffer empty = *sending;
    *sending = session->out;
    session->out = empty;
    session->sending = sending->size;
    session->taken += sending->size;
    /* The two buffers take turns while there is a stream. Between streams a session holds little. */
    if (sending->size == 0 && wg_list_empty(&session->busy_viewers) &&
        sending->capacity + empty.capacity > IDLE_BYTES) {
        wg_buffer_free(sending);
        wg_buffer_free(&session->out);
    }
}

void wg_session_sent(wg_session *session)
{
    if (wg_session_owes(session) || !wg_session_has_room(session))
        wg_session_wake(session);
    session->live->counters.bytes_sent += session->sending;
    session->sending = 0;
    if (session->out.size == 0)
        session->largest = 0;
    wg_session_stir(session);
}

bool wg_session_has_room(const wg_session *session)
{
    return !wg_session_failure(session) && unsent(session) < mark(session, STREAM_MARK, 4);
}

bool wg_session_accepts(const wg_session *session)
{
    return !wg_session_failure(session) && !session->live->paused &&
           unsent(session) + session->promised < mark(session, REQUEST_MARK, 2);
}

bool wg_session_owes(const wg_session *session)
{
    return session->promised > 0 || !wg_list_empty(&session->busy_viewers);
}

bool wg_session_keeps_up(wg_session *session)
{
    /* One message may be larger than the limit, and that says nothing about its reader. */
    uint64_t written = session->taken + session->out.size;
    size_t lot =
        written - session->checked < unsent(session) ? (size_t)(written - session->checked) : unsent(session);
    session->checked = written;
    if (lot > session->largest)
        session->largest = lot;
    if (!session->failure && unsent(session) > session->live->setup->limits.unsent_bytes + session->largest) {
        session->live->counters.slow_readers++;
        wg_session_fail(session, "it reads too slowly, and is over the limit unsent_bytes");
    }
    return !wg_session_failure(session);
}

static double chunks_per_second(const wg_session *session)
{
    const wg_limits *limits = &session->live->setup->limits;
    return (double)(session->role >= WG_ROLE_EDITOR ? limits->editor_new_chunks : limits->new_chunks);
}

/* Up to two seconds' worth can be saved, which by default is a whole view. */
static void refill(wg_session *session)
{
    int64_t now_ms = session->live->now.steady_ms;
    double rate = chunks_per_second(session);
    session->allowance =
        wg_min(session->allowance + rate * (double)(now_ms - session->allowance_at_ms) / 1000, 2 * rate);
    session->allowance_at_ms = now_ms;
}

void wg_session_rest(wg_session *session)
{
    if (!wg_link_listed(&session->in_resting))
        wg_list_push(&session->live->resting, &session->in_resting);
}

bool wg_session_has_allowance(wg_session *session)
{
    refill(session);
    if (session->allowance <= 0)
        wg_session_rest(session);
    return session->allowance > 0;
}

void wg_session_charge(wg_session *session, double chunks)
{
    refill(session);
    session->allowance -= chunks;
}

void wg_session_charge_failure(wg_session *session)
{
    enum { FAILURES_A_SECOND = 32 };
    wg_session_charge(session, chunks_per_second(session) / FAILURES_A_SECOND);
}

void wg_wake_rested(wg_live *live)
{
    WG_LIST_EACH (link, &live->resting) {
        wg_session *session = WG_OWNER(link, wg_session, in_resting);
        if (!wg_session_has_allowance(session))
            continue;
        wg_link_remove(link);
        wg_session_wake(session);
    }
}
