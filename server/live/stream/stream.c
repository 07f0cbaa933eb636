#include "server/live/stream/stream.h"

#include "proto/pack.h"
#include "server/live/flow.h"
#include "server/live/lights/tiers.h"
#include "server/live/request.h"
#include "server/live/stream/chunk_job.h"
#include "server/live/stream/interest.h"
#include "server/live/stream/storing.h"
#include "server/live/stream/view.h"

#include <stdlib.h>
#include <string.h>

enum { RETRY_MS = 1000 };

static void pack_cached(wg_session *session, wg_cache_entry *entry, unsigned layers)
{
    if (session->encoding == WG_COMPRESSED)
        wg_pack_compressed_chunk(&session->out, entry->encoded[session->encoding], layers);
    else
        wg_pack_chunk(&session->out, entry->encoded[session->encoding], layers);
    wg_cache_touch(&session->live->cache, entry);
    session->live->counters.sent++;
}

/* The chunk is at hand: confirm the client's claim, send the chunk, or have it dropped. */
static void settle(wg_interest *interest)
{
    wg_cache_entry *entry = interest->entry;
    unsigned wanted = wg_interest_wanted(interest);
    if (!(interest->held & WG_LAYER_FEATURES))
        interest->holding = ++interest->session->last_holding;
    if (interest->claimed && interest->claimed_rev == entry->encoded[interest->session->encoding]->rev &&
        (wanted & ~interest->claimed) == 0) {
        interest->held = interest->claimed;
    } else if (wanted) {
        wg_pack_notification(wg_session_out(interest->session), "chunk");
        pack_cached(interest->session, entry, wanted);
        interest->held = (uint8_t)wanted;
    } else {
        wg_send_drop(interest->session, &entry->at, 1);
    }
    interest->claimed = 0;
    wg_tiers_notice(interest->session, entry);
}

static void send_ready(wg_session *session, wg_viewer *viewer)
{
    wg_tiers_update(session, viewer);
    wg_buffer *out = wg_session_out(session);
    wg_pack_notification(out, "ready");
    wg_pack_map(out, 2);
    wg_pack_int(wg_pack_key(out, "viewer"), viewer->id);
    wg_pack_int(wg_pack_key(out, "seq"), viewer->seq);
    wg_link_remove(&viewer->in_busy);
    free(viewer->queue);
    viewer->queue = NULL;
    viewer->count = viewer->sent = viewer->requested = 0;
}

static bool is_passed_by(const wg_interest *interest)
{
    return wg_interest_needs(interest) && interest->session->live->now.steady_ms < interest->entry->retry_ms;
}

/* A chunk that cannot be loaded must not hold up those behind it. This brings the first of them to the head
 * of the queue, and returns its interest; or else leaves the head, and has the session look again later. */
static wg_interest *pass_failures(wg_session *session, wg_viewer *viewer, wg_interest *first)
{
    wg_queued *head = viewer->queue + viewer->sent;
    for (wg_queued *next = head + 1; next < viewer->queue + viewer->count; next++) {
        wg_interest *interest = wg_interest_find(session, next->at);
        if (is_passed_by(interest))
            continue;
        wg_queued brought = *next;
        memmove(head + 1, head, (size_t)(next - head) * sizeof *head);
        *head = brought;
        return interest;
    }
    wg_session_rest(session);
    return first;
}

/* Settles the viewer's next chunk. False if it must wait for that, or has no more and is ready. */
static bool advance(wg_session *session, wg_viewer *viewer)
{
    for (; viewer->sent < viewer->count; viewer->sent++) {
        wg_interest *interest = wg_interest_find(session, viewer->queue[viewer->sent].at);
        if (is_passed_by(interest))
            interest = pass_failures(session, viewer, interest);
        unsigned needed = wg_interest_needs(interest);
        if (!needed)
            continue;
        if (!wg_cache_has(interest->entry, session->encoding, needed) || !wg_session_has_room(session))
            return false;
        settle(interest);
        return true;
    }
    send_ready(session, viewer);
    return false;
}

/* Viewers take turns. One that has been served goes to the back, so the turns go on where a full session
 * stopped. */
static void deliver(wg_session *session)
{
    if (wg_session_failure(session))
        return;
    wg_link stalled;
    wg_list_init(&stalled);
    while (!wg_list_empty(&session->busy_viewers)) {
        wg_link *link = session->busy_viewers.next;
        bool served = advance(session, WG_OWNER(link, wg_viewer, in_busy));
        if (wg_link_listed(link))
            wg_list_push(served ? &session->busy_viewers : &stalled, link);
    }
    wg_list_splice(&session->busy_viewers, &stalled);
}

/* Roughly the size of a reply to get_chunk. */
static size_t waiter_cost(const wg_session *session)
{
    size_t side = (size_t)session->live->setup->world->quads_per_side + 1;
    return side * side * 12 + (32 << 10);
}

static void free_waiter(wg_waiter *waiter)
{
    waiter->session->promised -= waiter->cost;
    wg_link_remove(&waiter->in_entry);
    wg_link_remove(&waiter->in_session);
    free(waiter);
}

/* Its viewers passed over a chunk that had a job, but that was for other layers or another encoding. */
static void look_ahead_again(wg_session *session)
{
    WG_LIST_EACH (link, &session->busy_viewers)
        WG_OWNER(link, wg_viewer, in_busy)->requested = 0;
}

/* It is sent at once, since the next edit or eviction could take the bytes away again. */
static void on_arrival(wg_live *live, wg_cache_entry *entry, const wg_error *error)
{
    entry->retry_ms = error->status == WG_OK ? 0 : live->now.steady_ms + RETRY_MS;
    WG_LIST_EACH (link, &entry->waiters) {
        wg_waiter *waiter = WG_OWNER(link, wg_waiter, in_entry);
        wg_session_wake(waiter->session);
        if (error->status != WG_OK) {
            wg_pack_failure(wg_session_out(waiter->session), waiter->request, error);
        } else if (wg_cache_has(entry, waiter->session->encoding, waiter->layers)) {
            wg_pack_reply(wg_session_out(waiter->session), waiter->request);
            pack_cached(waiter->session, entry, waiter->layers);
        } else {
            continue;
        }
        free_waiter(waiter);
    }
    WG_LIST_EACH (link, &entry->interests) {
        wg_interest *interest = WG_OWNER(link, wg_interest, in_entry);
        if (!wg_interest_needs(interest))
            continue;
        if (error->status != WG_OK)
            wg_session_charge_failure(interest->session);
        else if (!wg_cache_has(entry, interest->session->encoding, wg_interest_needs(interest)))
            look_ahead_again(interest->session);
        deliver(interest->session);
        wg_session_wake(interest->session);
    }
}

wg_status wg_session_get_chunk(wg_session *session, int64_t request, wg_chunk_coord at, unsigned layers,
                               wg_error *error)
{
    wg_cache *cache = &session->live->cache;
    wg_cache_entry *entry = wg_cache_enter(cache, at);
    if (entry && wg_cache_has(entry, session->encoding, layers)) {
        wg_pack_reply(wg_session_out(session), request);
        pack_cached(session, entry, layers);
        return WG_OK;
    }
    wg_waiter *waiter = entry ? malloc(sizeof *waiter) : NULL;
    if (!waiter) {
        if (entry)
            wg_cache_release(cache, entry);
        return wg_fail_memory(error);
    }
    *waiter = (wg_waiter){.session = session,
                          .entry = entry,
                          .request = request,
                          .layers = layers,
                          .cost = waiter_cost(session)};
    wg_list_push(&entry->waiters, &waiter->in_entry);
    wg_list_push(&session->waiters, &waiter->in_session);
    session->promised += waiter->cost;
    wg_session_wake(session);
    return WG_OK;
}

static void abandon_waiter(wg_waiter *waiter)
{
    wg_live *live = waiter->session->live;
    wg_cache_entry *entry = waiter->entry;
    free_waiter(waiter);
    wg_chunk_abandon(live, entry);
}

void wg_waiters_clear(wg_session *session)
{
    WG_LIST_EACH (link, &session->waiters)
        abandon_waiter(WG_OWNER(link, wg_waiter, in_session));
}

void wg_waiters_review(wg_session *session)
{
    WG_LIST_EACH (link, &session->waiters) {
        wg_waiter *waiter = WG_OWNER(link, wg_waiter, in_session);
        if (wg_chunk_in_world(waiter->entry->at, session->live->setup->world->chunk_size))
            continue;
        wg_pack_failure(wg_session_out(session), waiter->request,
                        &(wg_error){WG_INVALID, "with the new chunk_size this chunk is outside the world"});
        abandon_waiter(waiter);
    }
}

static bool request_if_missing(wg_session *session, wg_cache_entry *entry, unsigned layers)
{
    if (entry->job || wg_cache_has(entry, session->encoding, layers))
        return false;
    wg_chunk_request(session, entry, layers, on_arrival);
    return true;
}

static bool request_queued(wg_session *session, const wg_viewer *viewer, size_t index)
{
    wg_interest *interest = index < viewer->count ? wg_interest_find(session, viewer->queue[index].at) : NULL;
    unsigned needed = wg_interest_needs(interest);
    return needed && !is_passed_by(interest) && request_if_missing(session, interest->entry, needed);
}

/* A viewer looks only so far ahead, so that its chunks are still cached when their turn comes. */
static bool request_for_viewer(wg_session *session, wg_viewer *viewer)
{
    /* The head may have been evicted or edited since it was requested. */
    if (request_queued(session, viewer, viewer->sent))
        return true;
    if (viewer->requested < viewer->sent)
        viewer->requested = viewer->sent;
    while (viewer->requested < viewer->count &&
           viewer->requested < viewer->sent + session->live->max_worker_jobs)
        if (request_queued(session, viewer, viewer->requested++))
            return true;
    return false;
}

static bool start_one_job(wg_session *session)
{
    if (wg_session_failure(session))
        return false;
    if (wg_request_start_query(session))
        return true;
    if (session->live->paused || !wg_session_has_allowance(session))
        return false;
    WG_LIST_EACH (link, &session->waiters) {
        wg_waiter *waiter = WG_OWNER(link, wg_waiter, in_session);
        if (request_if_missing(session, waiter->entry, waiter->layers))
            return true;
    }
    if (!wg_session_has_room(session))
        return false;
    WG_LIST_EACH (link, &session->busy_viewers) {
        if (request_for_viewer(session, WG_OWNER(link, wg_viewer, in_busy))) {
            wg_list_push(&session->busy_viewers, link);
            return true;
        }
    }
    return false;
}

void wg_stream_step(wg_live *live)
{
    for (wg_link *link; (link = wg_list_pop(&live->dirty));) {
        wg_session *session = WG_OWNER(link, wg_session, in_dirty);
        deliver(session);
        /* Tiers can wait for a slow reader, as chunks do: only the latest matter. */
        while (!wg_list_empty(&session->stale_viewers) && wg_session_has_room(session))
            wg_tiers_update(session, WG_OWNER(session->stale_viewers.next, wg_viewer, in_stale));
        if (!wg_link_listed(&session->in_hungry))
            wg_list_push(&live->hungry, &session->in_hungry);
    }
    wg_cache_trim(&live->cache);
    while (!live->stopping && live->worker_jobs < live->max_worker_jobs && wg_storing_has_room(live) &&
           !wg_list_empty(&live->hungry)) {
        wg_link *link = wg_list_pop(&live->hungry);
        if (start_one_job(WG_OWNER(link, wg_session, in_hungry)))
            wg_list_push(&live->hungry, link);
    }
}
