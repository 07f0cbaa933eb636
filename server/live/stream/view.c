#include "server/live/stream/view.h"

#include "proto/pack.h"
#include "server/live/flow.h"
#include "server/live/lights/tiers.h"
#include "server/live/stream/chunk_job.h"
#include "server/live/stream/interest.h"

#include <stdlib.h>
#include <string.h>

/* A change to one viewer, while it is being made. */
typedef struct move {
    wg_session *session;
    const wg_viewer *from;
    wg_viewer *to;
    wg_buffer queue;   /* of wg_queued */
    wg_buffer dropped; /* of wg_chunk_coord */
} move;

static wg_disc disc_of(const wg_session *session, const wg_viewer *viewer, bool with_margin)
{
    const wg_world *world = session->live->setup->world;
    double margin = with_margin && viewer->radius >= 0 ? wg_keep_margin(world) : 0;
    return (wg_disc){viewer->position[0], viewer->position[2], viewer->radius + margin, world->chunk_size};
}

/* The chunks in the disc of `viewer` and not in that of `except`, which may be NULL. */
static wg_disc_walk walk(const wg_session *session, const wg_viewer *viewer, const wg_viewer *except,
                         bool with_margin)
{
    wg_disc disc = disc_of(session, viewer, with_margin);
    wg_disc other = except ? disc_of(session, except, with_margin) : disc;
    return wg_disc_walk_start(&disc, except ? &other : NULL);
}

static wg_status check_chunk_limit(const move *m, wg_error *error)
{
    const wg_limits *limits = &m->session->live->setup->limits;
    size_t limit = m->session->role >= WG_ROLE_EDITOR ? limits->editor_chunks : limits->chunks;
    const char *what = "this connection's chunk count";
    /* The disc's area bounds the work of the exact count. */
    wg_disc kept = disc_of(m->session, m->to, true);
    double across = 2 * kept.radius / kept.chunk_size + 2;
    if ((double)m->session->interests.count + across * across <= (double)limit)
        return WG_OK;
    if (wg_check_limit(what, (double)wg_disc_count(&kept), limit, error) != WG_OK)
        return error->status;

    size_t count = m->session->interests.count;
    for (wg_disc_walk w = walk(m->session, m->to, m->from, true); wg_disc_walk_next(&w);)
        count += wg_interest_find(m->session, w.at) == NULL;
    for (wg_disc_walk w = walk(m->session, m->from, m->to, true); wg_disc_walk_next(&w);)
        count -= wg_interest_find(m->session, w.at)->keeps == 1;
    return wg_check_limit(what, (double)count, limit, error);
}

static wg_interest *add_interest(wg_session *session, wg_chunk_coord at)
{
    wg_cache *cache = &session->live->cache;
    wg_cache_entry *entry = wg_cache_enter(cache, at);
    wg_interest *interest = entry ? calloc(1, sizeof *interest) : NULL;
    if (!interest || !wg_table_put(&session->interests, wg_chunk_key(at), interest)) {
        free(interest);
        if (entry)
            wg_cache_release(cache, entry);
        return NULL;
    }
    interest->session = session;
    interest->entry = entry;
    wg_list_push(&entry->interests, &interest->in_entry);
    return interest;
}

static void free_interest(wg_interest *interest)
{
    wg_link_remove(&interest->in_entry);
    wg_chunk_abandon(interest->session->live, interest->entry);
    free(interest);
}

static bool keep_new_chunks(const move *m)
{
    for (wg_disc_walk w = walk(m->session, m->to, m->from, true); wg_disc_walk_next(&w);) {
        wg_interest *interest = wg_interest_find(m->session, w.at);
        if (!interest && !(interest = add_interest(m->session, w.at)))
            return false;
        interest->keeps++;
    }
    return true;
}

static void release_old_chunks(move *m)
{
    for (wg_disc_walk w = walk(m->session, m->from, m->to, true); wg_disc_walk_next(&w);) {
        wg_interest *interest = wg_interest_find(m->session, w.at);
        if (--interest->keeps > 0)
            continue;
        if (interest->held || interest->claimed)
            wg_buffer_append(&m->dropped, &w.at, sizeof w.at);
        wg_table_remove(&m->session->interests, wg_chunk_key(w.at));
        free_interest(interest);
    }
}

static void enqueue(move *m, wg_chunk_coord at)
{
    wg_queued queued = {at, wg_chunk_distance2(at, m->session->live->setup->world->chunk_size,
                                               m->to->position[0], m->to->position[2])};
    wg_buffer_append(&m->queue, &queued, sizeof queued);
}

static wg_interest *count_wants(wg_session *session, wg_chunk_coord at, unsigned layers, int change)
{
    wg_interest *interest = wg_interest_find(session, at);
    for (unsigned i = 0; i < WG_LAYER_COUNT; i++)
        if (layers >> i & 1)
            interest->wants[i] = (uint16_t)(interest->wants[i] + change);
    return interest;
}

static void shift_wants(move *m)
{
    bool same_layers = m->from->layers == m->to->layers;
    for (wg_disc_walk w = walk(m->session, m->from, same_layers ? m->to : NULL, false);
         wg_disc_walk_next(&w);)
        count_wants(m->session, w.at, m->from->layers, -1);
    for (wg_disc_walk w = walk(m->session, m->to, same_layers ? m->from : NULL, false);
         wg_disc_walk_next(&w);)
        if (wg_interest_needs(count_wants(m->session, w.at, m->to->layers, 1)))
            enqueue(m, w.at);
}

/* What the last view left unsent stays in the queue if it still matters. A claim is never left unchecked. */
static void carry_queue_over(move *m)
{
    wg_disc wanted = disc_of(m->session, m->to, false);
    for (size_t i = m->from->sent; i < m->from->count; i++) {
        wg_chunk_coord at = m->from->queue[i].at;
        wg_interest *interest = wg_interest_find(m->session, at);
        if (!wg_interest_needs(interest))
            continue;
        if (interest->claimed && m->to->radius < 0) {
            interest->claimed = 0;
            wg_buffer_append(&m->dropped, &at, sizeof at);
        } else if (interest->claimed || wg_disc_holds(&wanted, at)) {
            enqueue(m, at);
        }
    }
}

static void note_claims(move *m, const wg_view *view)
{
    bool this_epoch = view->have.count > 0 && strcmp(view->have.epoch, m->session->live->epoch) == 0;
    for (size_t i = 0; i < view->have.count; i++) {
        wg_chunk_coord at = view->have.chunks[i].at;
        wg_interest *interest = wg_interest_find(m->session, at);
        if (interest && interest->held)
            continue;
        if (!interest || (!this_epoch && !wg_interest_wanted(interest))) {
            wg_buffer_append(&m->dropped, &at, sizeof at);
            continue;
        }
        interest->claimed = (uint8_t)(this_epoch ? view->have.layers : wg_interest_wanted(interest));
        interest->claimed_rev = this_epoch ? view->have.chunks[i].rev : -1;
        enqueue(m, at);
    }
}

static int compare_queued(const void *left, const void *right)
{
    const wg_queued *a = left;
    const wg_queued *b = right;
    if (a->distance2 != b->distance2)
        return a->distance2 < b->distance2 ? -1 : 1;
    return (wg_chunk_key(a->at) > wg_chunk_key(b->at)) - (wg_chunk_key(a->at) < wg_chunk_key(b->at));
}

static void install_queue(move *m)
{
    wg_queued *queue = (wg_queued *)(void *)m->queue.data;
    size_t count = m->queue.size / sizeof *queue;
    if (count > 1)
        qsort(queue, count, sizeof *queue, compare_queued);
    free(m->from->queue);
    m->to->queue = queue;
    m->to->count = m->to->sent = m->to->requested = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || !wg_chunk_same(queue[i].at, queue[i - 1].at))
            queue[m->to->count++] = queue[i];
}

void wg_send_drop(wg_session *session, const wg_chunk_coord *chunks, size_t count)
{
    if (count == 0)
        return;
    wg_buffer *out = wg_session_out(session);
    wg_pack_notification(out, "drop");
    wg_pack_map(out, 1);
    wg_pack_array(wg_pack_key(out, "chunks"), count);
    for (size_t i = 0; i < count; i++) {
        wg_pack_array(out, 2);
        wg_pack_int(out, chunks[i].x);
        wg_pack_int(out, chunks[i].z);
    }
}

/* Running out of memory half-way leaves the counts wrong, so it ends the session. `view` may be NULL. */
static void make_move(move *m, const wg_view *view)
{
    bool kept = keep_new_chunks(m);
    if (kept) {
        shift_wants(m);
        release_old_chunks(m);
        carry_queue_over(m);
        if (view)
            note_claims(m, view);
    }
    install_queue(m);
    wg_send_drop(m->session, (const wg_chunk_coord *)(const void *)m->dropped.data,
                 m->dropped.size / sizeof(wg_chunk_coord));
    if (!kept || m->queue.failed || m->dropped.failed)
        wg_session_fail(m->session, "out of memory");
    wg_buffer_free(&m->dropped);
}

static void start_streaming(wg_session *session, wg_viewer *viewer)
{
    wg_tiers_mark_stale(session, viewer);
    if (!wg_link_listed(&viewer->in_busy))
        wg_list_push(&session->busy_viewers, &viewer->in_busy);
    wg_session_wake(session);
}

static wg_status check_view(const wg_session *session, const wg_view *view, bool first, wg_error *error)
{
    const wg_limits *limits = &session->live->setup->limits;
    bool editor = session->role >= WG_ROLE_EDITOR;
    if (first && (!view->has_position || !view->has_radius))
        wg_fail(error, WG_INVALID, "%s is missing: a viewer's first view needs position and radius",
                view->has_position ? "radius" : "position");
    if (first)
        wg_check_limit("this connection's viewer count", (double)session->viewers.count + 1,
                       editor ? limits->editor_viewers : limits->viewers, error);
    if (view->has_radius)
        wg_check_limit("radius", view->radius, limits->radius, error);
    return wg_check_limit("the count of chunks in have", (double)view->have.count,
                          editor ? limits->editor_chunks : limits->chunks, error);
}

wg_status wg_session_view(wg_session *session, int64_t request, const wg_view *view, wg_error *error)
{
    wg_viewer *viewer = wg_table_get(&session->viewers, (uint64_t)view->viewer);
    wg_viewer from = viewer ? *viewer
                            : (wg_viewer){.id = view->viewer,
                                          .radius = -1,
                                          .layers = WG_ALL_LAYERS,
                                          .shadow_budget = SIZE_MAX,
                                          .surveyed.radius = -1};
    wg_viewer to = from;
    if (view->has_position)
        memcpy(to.position, view->position, sizeof to.position);
    if (view->has_radius)
        to.radius = view->radius;
    if (view->layers)
        to.layers = view->layers;
    if (view->has_shadow_budget)
        to.shadow_budget = view->shadow_budget;
    move m = {.session = session, .from = &from, .to = &to};
    if (check_view(session, view, !viewer, error) != WG_OK || check_chunk_limit(&m, error) != WG_OK)
        return error->status;
    if (!viewer) {
        viewer = malloc(sizeof *viewer);
        if (!viewer || !wg_table_put(&session->viewers, (uint64_t)view->viewer, viewer)) {
            free(viewer);
            return wg_fail_memory(error);
        }
        session->live->viewer_count++;
    }

    to.seq = ++session->last_seq;
    wg_buffer *out = wg_session_out(session);
    wg_pack_reply(out, request);
    wg_pack_map(out, 1);
    wg_pack_int(wg_pack_key(out, "seq"), to.seq);
    make_move(&m, view);
    *viewer = to;
    start_streaming(session, viewer);
    return WG_OK;
}

static void free_viewer(wg_session *session, wg_viewer *viewer)
{
    session->live->viewer_count--;
    wg_link_remove(&viewer->in_busy);
    wg_link_remove(&viewer->in_stale);
    free(viewer->lit);
    wg_buffer_free(&viewer->lamp_chunks);
    free(viewer->queue);
    free(viewer);
}

void wg_session_unview(wg_session *session, int64_t request, int64_t viewer_id)
{
    wg_viewer *viewer = wg_table_get(&session->viewers, (uint64_t)viewer_id);
    if (viewer) {
        wg_viewer from = *viewer;
        viewer->radius = -1;
        make_move(&(move){.session = session, .from = &from, .to = viewer}, NULL);
        wg_table_remove(&session->viewers, (uint64_t)viewer_id);
        free_viewer(session, viewer);
        wg_session_wake(session);
    }
    /* No `ready` follows, so the reply comes after the drops and tells that they are done. */
    wg_pack_reply(wg_session_out(session), request);
    wg_pack_map(&session->out, 0);
}

static void clear_interests(wg_session *session)
{
    size_t cursor = 0;
    for (wg_interest *interest; (interest = wg_table_next(&session->interests, &cursor));)
        free_interest(interest);
    wg_table_free(&session->interests);
}

static void restart(wg_session *session, wg_viewer *viewer, wg_error *error)
{
    wg_viewer from = {.radius = -1, .layers = viewer->layers, .queue = viewer->queue};
    move m = {.session = session, .from = &from, .to = viewer};
    if (check_chunk_limit(&m, error) != WG_OK)
        return;
    viewer->lit_count = 0;
    make_move(&m, NULL);
    start_streaming(session, viewer);
}

void wg_viewers_restart(wg_session *session)
{
    clear_interests(session);
    wg_error error = {0};
    size_t cursor = 0;
    for (wg_viewer *viewer; error.status == WG_OK && (viewer = wg_table_next(&session->viewers, &cursor));)
        restart(session, viewer, &error);
    if (error.status == WG_OK)
        return;
    wg_error_prefix(&error, "with the new chunk_size, ");
    wg_session_dismiss(session, WG_NO_REQUEST_ID, &error);
    wg_viewers_clear(session);
}

void wg_viewers_clear(wg_session *session)
{
    size_t cursor = 0;
    for (wg_viewer *viewer; (viewer = wg_table_next(&session->viewers, &cursor));)
        free_viewer(session, viewer);
    wg_table_free(&session->viewers);
    clear_interests(session);
}
