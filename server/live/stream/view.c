#include "server/live/stream/view.h"

#include "proto/pack.h"
#include "server/live/stream/delivery.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* A change to one viewer, while it is being made. */
typedef struct move {
    wg_stream *stream;
    const wg_viewer *from;
    wg_viewer *to;
    size_t spare;                    /* chunks that may be about to go, and do not count against the limit */
    wg_buffer queue;                 /* of wg_queued */
    wg_buffer dropped, dropped_near; /* of wg_chunk_coord */
} move;

static wg_disc disc_of(const wg_stream *stream, const wg_viewer *viewer, bool with_margin)
{
    const wg_world *world = wg_stream_context(stream)->setup->world;
    double margin = with_margin && viewer->radius >= 0 ? wg_keep_margin(world) : 0;
    return (wg_disc){viewer->position[0], viewer->position[2], viewer->radius + margin, world->chunk_size};
}

/* The chunks in the disc of `viewer` and not in that of `except`, which may be NULL. */
static wg_disc_walk walk(const wg_stream *stream, const wg_viewer *viewer, const wg_viewer *except,
                         bool with_margin)
{
    wg_disc disc = disc_of(stream, viewer, with_margin);
    wg_disc other = except ? disc_of(stream, except, with_margin) : disc;
    wg_disc_walk chunks = wg_disc_walk_start(&disc, except ? &other : NULL);
    if (viewer->area.bounded || (except && except->area.bounded)) {
        wg_disc clip = wg_player_area_chunks(&viewer->area, disc.chunk_size);
        wg_disc other_clip = except ? wg_player_area_chunks(&except->area, disc.chunk_size) : clip;
        wg_disc_walk_clip(&chunks, &clip, &other_clip);
    }
    return chunks;
}

static size_t most_chunks(const wg_stream *stream)
{
    const wg_limits *limits = &wg_stream_context(stream)->setup->limits;
    return wg_channel_role(stream->channel) >= WG_ROLE_EDITOR ? limits->editor_chunks : limits->chunks;
}

static wg_status check_chunk_count(const wg_stream *stream, double count, wg_error *error)
{
    return wg_check_limit("this connection's chunk count", count, most_chunks(stream), error);
}

static wg_status check_chunk_limit(const move *m, wg_error *error)
{
    /* The disc's area bounds the work of the exact count. */
    wg_disc kept = disc_of(m->stream, m->to, true);
    double across = 2 * kept.radius / kept.chunk_size + 2;
    if ((double)m->stream->interests.count + across * across <= (double)most_chunks(m->stream))
        return WG_OK;
    wg_disc area = wg_player_area_chunks(&m->to->area, kept.chunk_size);
    if (check_chunk_count(m->stream, (double)wg_disc_count_shared(&kept, &area), error) != WG_OK)
        return error->status;

    size_t count = m->stream->interests.count;
    for (wg_disc_walk w = walk(m->stream, m->to, m->from, true); wg_disc_walk_next(&w);)
        count += wg_interest_find(m->stream, w.at) == NULL;
    for (wg_disc_walk w = walk(m->stream, m->from, m->to, true); wg_disc_walk_next(&w);)
        count -= wg_interest_find(m->stream, w.at)->keeps == 1;
    return check_chunk_count(m->stream, (double)count - (double)m->spare, error);
}

static wg_interest *add_interest(wg_stream *stream, wg_chunk_coord at)
{
    wg_cache *cache = &stream->all->cache;
    wg_cache_entry *entry = wg_cache_enter(cache, at);
    wg_interest *interest = entry ? calloc(1, sizeof *interest) : NULL;
    if (!interest || !wg_table_put(&stream->interests, wg_chunk_key(at), interest)) {
        free(interest);
        if (entry)
            wg_cache_release(cache, entry);
        return NULL;
    }
    interest->stream = stream;
    interest->entry = entry;
    wg_list_push(&entry->interests, &interest->in_entry);
    return interest;
}

static void free_interest(wg_interest *interest)
{
    wg_link_remove(&interest->in_entry);
    wg_chunk_supply_abandon(interest->stream->all->supply, interest->entry);
    free(interest);
}

static bool keep_new_chunks(const move *m)
{
    for (wg_disc_walk w = walk(m->stream, m->to, m->from, true); wg_disc_walk_next(&w);) {
        wg_interest *interest = wg_interest_find(m->stream, w.at);
        if (!interest && !(interest = add_interest(m->stream, w.at)))
            return false;
        interest->keeps++;
    }
    return true;
}

static void release_old_chunks(move *m)
{
    for (wg_disc_walk w = walk(m->stream, m->from, m->to, true); wg_disc_walk_next(&w);) {
        wg_interest *interest = wg_interest_find(m->stream, w.at);
        assert(interest && interest->keeps > 0);
        if (--interest->keeps > 0)
            continue;
        assert(wg_interest_wanted(interest) == 0);
        wg_tiers_release(m->stream->tiers, w.at);
        if (interest->held || interest->claimed)
            wg_buffer_append(&m->dropped, &w.at, sizeof w.at);
        wg_table_remove(&m->stream->interests, wg_chunk_key(w.at));
        free_interest(interest);
    }
}

static void enqueue(move *m, wg_chunk_coord at)
{
    wg_queued queued = {at, wg_chunk_distance2(at, wg_stream_context(m->stream)->setup->world->chunk_size,
                                               m->to->position[0], m->to->position[2])};
    wg_buffer_append(&m->queue, &queued, sizeof queued);
}

static wg_interest *count_wants(wg_stream *stream, wg_chunk_coord at, unsigned layers, int change)
{
    wg_interest *interest = wg_interest_find(stream, at);
    assert(interest); /* what is wanted is also kept */
    for (unsigned i = 0; i < WG_VIEW_LAYER_COUNT; i++)
        if (layers >> i & 1)
            interest->wants[i] = (uint16_t)(interest->wants[i] + change);
    return interest;
}

static void shift_wants(move *m, const wg_viewer *from, const wg_viewer *to)
{
    bool same_layers = from->layers == to->layers;
    for (wg_disc_walk w = walk(m->stream, from, same_layers ? to : NULL, false); wg_disc_walk_next(&w);)
        count_wants(m->stream, w.at, from->layers, -1);
    for (wg_disc_walk w = walk(m->stream, to, same_layers ? from : NULL, false); wg_disc_walk_next(&w);)
        if (wg_interest_needs(count_wants(m->stream, w.at, to->layers, 1)))
            enqueue(m, w.at);
}

/* A viewer sees near batches as would a second one in its place, with a smaller radius. */
static wg_viewer near_part_of(const wg_viewer *viewer)
{
    wg_viewer near = *viewer;
    near.radius = viewer->layers & WG_LAYER_FEATURES ? wg_min(viewer->near_radius, viewer->radius) : -1;
    near.layers = WG_LAYER_NEAR;
    return near;
}

static void release_near(move *m, wg_interest *interest)
{
    if (!((interest->held | interest->claimed) & WG_LAYER_NEAR))
        return;
    interest->held &= (uint8_t)~WG_LAYER_NEAR;
    interest->claimed &= (uint8_t)~WG_LAYER_NEAR;
    wg_tiers_release_near(m->stream->tiers, interest->entry->at);
    wg_buffer_append(&m->dropped_near, &interest->entry->at, sizeof(wg_chunk_coord));
}

/* What goes with its chunk needs no message of its own. */
static void release_old_near(move *m, const wg_viewer *from, const wg_viewer *to)
{
    for (wg_disc_walk w = walk(m->stream, from, to, true); wg_disc_walk_next(&w);) {
        wg_interest *interest = wg_interest_find(m->stream, w.at);
        assert(!interest || interest->near_keeps > 0);
        if (interest && --interest->near_keeps == 0)
            release_near(m, interest);
    }
}

/* Each step needs the interests of both discs, until those of the old one are released. */
static void shift_discs(move *m)
{
    wg_viewer near_from = near_part_of(m->from);
    wg_viewer near_to = near_part_of(m->to);
    shift_wants(m, m->from, m->to);
    if (m->stream->splits_near) {
        shift_wants(m, &near_from, &near_to);
        for (wg_disc_walk w = walk(m->stream, &near_to, &near_from, true); wg_disc_walk_next(&w);)
            wg_interest_find(m->stream, w.at)->near_keeps++;
    }
    release_old_chunks(m);
    if (m->stream->splits_near)
        release_old_near(m, &near_from, &near_to);
}

/* What the last view left unsent stays in the queue if it still matters. A claim is never left unchecked. */
static void carry_queue_over(move *m)
{
    wg_disc wanted = disc_of(m->stream, m->to, false);
    for (size_t i = m->from->sent; i < m->from->count; i++) {
        wg_chunk_coord at = m->from->queue[i].at;
        wg_interest *interest = wg_interest_find(m->stream, at);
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
    bool this_epoch = view->have.count > 0 &&
                      strcmp(view->have.epoch, wg_epoch_for(wg_stream_context(m->stream),
                                                            wg_channel_role(m->stream->channel))) == 0;
    for (size_t i = 0; i < view->have.count; i++) {
        wg_chunk_coord at = view->have.chunks[i].at;
        wg_interest *interest = wg_interest_find(m->stream, at);
        if (interest && interest->held)
            continue;
        if (!interest || (!this_epoch && !wg_interest_wanted(interest))) {
            wg_buffer_append(&m->dropped, &at, sizeof at);
            continue;
        }
        interest->claimed =
            (uint8_t)(this_epoch ? view->have.layers : wg_interest_wanted(interest) & WG_KNOWN_LAYERS);
        interest->claimed_rev = this_epoch ? view->have.chunks[i].rev : -1;
        /* Near batches that are not claimed may be there all the same, so the client is told to forget them.
         */
        if (m->stream->splits_near && view->have.layers & WG_LAYER_FEATURES) {
            interest->claimed |= WG_LAYER_NEAR;
            if (!view->have.chunks[i].near || interest->near_keeps == 0)
                release_near(m, interest);
        }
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

/* Frees the list. */
static void send_drops(wg_stream *stream, const char *method, wg_buffer *chunks)
{
    wg_stream_send_drop(stream, method, (const wg_chunk_coord *)(const void *)chunks->data,
                        chunks->size / sizeof(wg_chunk_coord));
    if (chunks->failed)
        wg_channel_fail(stream->channel, "out of memory");
    wg_buffer_free(chunks);
}

/* Running out of memory half-way leaves the counts wrong, so it ends the stream. `view` may be NULL. */
static void make_move(move *m, const wg_view *view)
{
    bool kept = keep_new_chunks(m);
    if (kept) {
        shift_discs(m);
        carry_queue_over(m);
        if (view)
            note_claims(m, view);
    }
    install_queue(m);
    if (!kept || m->queue.failed)
        wg_channel_fail(m->stream->channel, "out of memory");
    send_drops(m->stream, "drop_near", &m->dropped_near);
    send_drops(m->stream, "drop", &m->dropped);
}

static wg_far_sight far_sight_of(const wg_viewer *viewer)
{
    return (wg_far_sight){viewer->position[0], viewer->position[2], viewer->radius, viewer->far_radius,
                          viewer->horizon,     viewer->layers,      viewer->area};
}

static wg_status check_tile_limit(const wg_stream *stream, const wg_viewer *viewer, wg_error *error)
{
    wg_far_sight sight = far_sight_of(viewer);
    return wg_horizon_check(stream->horizon, viewer->id, &sight, error);
}

static void start_streaming(wg_stream *stream, wg_viewer *viewer)
{
    const double *p = viewer->position;
    double reach = viewer->layers & WG_LAYER_FEATURES ? disc_of(stream, viewer, true).radius : -1;
    wg_tiers_view(
        stream->tiers,
        &(wg_viewpoint){
            viewer->id, {p[0], p[1], p[2]}, reach, viewer->shadow_budget, wg_stream_is_censored(stream)});
    wg_far_sight sight = far_sight_of(viewer);
    wg_horizon_view(stream->horizon, viewer->id, &sight);
    wg_list_push_once(&stream->busy_viewers, &viewer->in_busy);
    wg_channel_set_streaming(stream->channel, true);
    wg_channel_wake(stream->channel);
}

static wg_status check_view(const wg_stream *stream, const wg_view *view, bool first, wg_error *error)
{
    const wg_limits *limits = &wg_stream_context(stream)->setup->limits;
    bool editor = wg_channel_role(stream->channel) >= WG_ROLE_EDITOR;
    if (first && (!view->has_position || !view->has_radius))
        wg_fail(error, WG_INVALID, "%s is missing: a viewer's first view needs position and radius",
                view->has_position ? "radius" : "position");
    if (first)
        wg_check_limit("this connection's viewer count", (double)stream->viewers.count + 1,
                       editor ? limits->editor_viewers : limits->viewers, error);
    if (view->has_radius)
        wg_check_limit("radius", view->radius, limits->radius, error);
    if (view->has_near_radius)
        wg_check_limit("near_radius", view->near_radius, limits->radius, error);
    for (size_t i = 0; i < view->have.count && !view->has_near_radius && !stream->splits_near; i++)
        if (view->have.chunks[i].near)
            wg_fail(error, WG_INVALID,
                    "a claim to near batches needs a near_radius, in this view or an earlier one");
    if (view->has_far_radius)
        wg_check_limit("far_radius", view->far_radius, limits->far_radius, error);
    if (view->has_horizon)
        wg_check_limit("horizon", view->horizon, limits->horizon, error);
    wg_check_limit("the count of tiles in have", (double)view->have.tile_count,
                   2 * (editor ? limits->editor_tiles : limits->tiles), error);
    return wg_check_limit("the count of chunks in have", (double)view->have.count,
                          editor ? limits->editor_chunks : limits->chunks, error);
}

static void restart_viewers(wg_stream *stream, const char *cause);

/* What the client holds has its near batches in it, so all of that is dropped, and streamed again. */
static void start_splitting_near(wg_stream *stream)
{
    wg_buffer held = {0};
    size_t cursor = 0;
    for (const wg_interest *interest; (interest = wg_table_next(&stream->interests, &cursor));)
        if (interest->held || interest->claimed)
            wg_buffer_append(&held, &interest->entry->at, sizeof(wg_chunk_coord));
    send_drops(stream, "drop", &held);
    stream->splits_near = true;
    restart_viewers(stream, "");
}

void wg_stream_view(wg_stream *stream, wg_incoming call, const wg_view *view)
{
    wg_viewer *viewer = wg_table_get(&stream->viewers, (uint64_t)view->viewer);
    wg_viewer from = viewer ? *viewer
                            : (wg_viewer){.id = view->viewer,
                                          .radius = -1,
                                          .near_radius = INFINITY,
                                          .layers = WG_ALL_LAYERS,
                                          .shadow_budget = SIZE_MAX};
    wg_viewer to = from;
    to.area = *wg_channel_area(stream->channel);
    if (view->has_position)
        memcpy(to.position, view->position, sizeof to.position);
    if (view->has_radius)
        to.radius = view->radius;
    if (view->has_near_radius)
        to.near_radius = view->near_radius;
    if (view->has_far_radius)
        to.far_radius = view->far_radius;
    if (view->has_horizon)
        to.horizon = view->horizon;
    if (view->layers)
        to.layers = view->layers;
    if (view->has_shadow_budget)
        to.shadow_budget = view->shadow_budget;
    move m = {.stream = stream, .from = &from, .to = &to};
    if (check_view(stream, view, !viewer, call.error) != WG_OK ||
        check_chunk_limit(&m, call.error) != WG_OK || check_tile_limit(stream, &to, call.error) != WG_OK)
        return;
    if (view->has_near_radius && !stream->splits_near) {
        start_splitting_near(stream);
        /* That has changed the viewer. */
        if (!wg_channel_is_dismissed(stream->channel) && !wg_channel_failure(stream->channel))
            wg_stream_view(stream, call, view);
        return;
    }
    if (!viewer) {
        viewer = malloc(sizeof *viewer);
        if (!viewer || !wg_table_put(&stream->viewers, (uint64_t)view->viewer, viewer)) {
            free(viewer);
            wg_fail_memory(call.error);
            return;
        }
        stream->all->viewers++;
    }

    to.seq = ++stream->last_seq;
    wg_buffer *out = wg_channel_out(stream->channel);
    wg_pack_reply(out, call.id);
    wg_pack_map(out, 1);
    wg_pack_int(wg_pack_key(out, "seq"), to.seq);
    make_move(&m, view);
    *viewer = to;
    start_streaming(stream, viewer);
    wg_horizon_claim(stream->horizon, viewer->id, view->have.epoch, view->have.layers, view->have.tiles,
                     view->have.tile_count);
}

static void clip_again(wg_stream *stream, wg_viewer *viewer, size_t spare, wg_error *error)
{
    wg_viewer from = *viewer;
    wg_viewer to = from;
    to.area = *wg_channel_area(stream->channel);
    move m = {.stream = stream, .from = &from, .to = &to, .spare = spare};
    if (wg_channel_failure(stream->channel) || check_chunk_limit(&m, error) != WG_OK ||
        check_tile_limit(stream, &to, error) != WG_OK)
        return;
    make_move(&m, NULL);
    *viewer = to;
    start_streaming(stream, viewer);
}

void wg_stream_follow_area(wg_stream *stream)
{
    size_t cursor = 0;
    wg_viewer *viewer = wg_table_next(&stream->viewers, &cursor);
    if (!viewer || wg_player_area_same(&viewer->area, wg_channel_area(stream->channel)))
        return;
    /* Until the last viewer has moved, chunks of the old area are still kept. */
    size_t spare = stream->interests.count;
    wg_error error = {0};
    for (; viewer && error.status == WG_OK; viewer = wg_table_next(&stream->viewers, &cursor))
        clip_again(stream, viewer, spare, &error);
    check_chunk_count(stream, (double)stream->interests.count, &error);
    if (error.status == WG_OK)
        return;
    wg_error_prefix(&error, "with the new area, ");
    wg_channel_dismiss(stream->channel, WG_NO_REQUEST_ID, &error);
    wg_viewers_clear(stream);
}

static void free_viewer(wg_stream *stream, wg_viewer *viewer)
{
    stream->all->viewers--;
    wg_link_remove(&viewer->in_busy);
    wg_channel_set_streaming(stream->channel, !wg_list_empty(&stream->busy_viewers));
    wg_tiers_unview(stream->tiers, viewer->id);
    free(viewer->queue);
    free(viewer);
}

void wg_stream_unview(wg_stream *stream, wg_incoming call, int64_t viewer_id)
{
    wg_viewer *viewer = wg_table_get(&stream->viewers, (uint64_t)viewer_id);
    if (viewer) {
        wg_viewer from = *viewer;
        viewer->radius = -1;
        make_move(&(move){.stream = stream, .from = &from, .to = viewer}, NULL);
        wg_horizon_unview(stream->horizon, viewer_id);
        wg_table_remove(&stream->viewers, (uint64_t)viewer_id);
        free_viewer(stream, viewer);
        wg_channel_wake(stream->channel);
    }
    /* No `ready` follows, so the reply comes after the drops and tells that they are done. */
    wg_pack_reply(wg_channel_out(stream->channel), call.id);
    wg_pack_map(wg_channel_out(stream->channel), 0);
}

static void clear_interests(wg_stream *stream)
{
    size_t cursor = 0;
    for (wg_interest *interest; (interest = wg_table_next(&stream->interests, &cursor));)
        free_interest(interest);
    wg_table_free(&stream->interests);
    wg_tiers_clear(stream->tiers);
}

static void restart(wg_stream *stream, wg_viewer *viewer, wg_error *error)
{
    wg_viewer from = {.radius = -1, .layers = viewer->layers, .queue = viewer->queue};
    viewer->area = *wg_channel_area(stream->channel);
    move m = {.stream = stream, .from = &from, .to = viewer};
    if (check_chunk_limit(&m, error) != WG_OK || check_tile_limit(stream, viewer, error) != WG_OK)
        return;
    make_move(&m, NULL);
    start_streaming(stream, viewer);
}

static void restart_viewers(wg_stream *stream, const char *cause)
{
    clear_interests(stream);
    wg_error error = {0};
    size_t cursor = 0;
    for (wg_viewer *viewer; error.status == WG_OK && (viewer = wg_table_next(&stream->viewers, &cursor));)
        restart(stream, viewer, &error);
    if (error.status == WG_OK)
        return;
    wg_error_prefix(&error, "%s", cause);
    wg_channel_dismiss(stream->channel, WG_NO_REQUEST_ID, &error);
    wg_viewers_clear(stream);
}

void wg_viewers_restart(wg_stream *stream, const char *cause)
{
    wg_horizon_clear(stream->horizon);
    restart_viewers(stream, cause);
}

void wg_viewers_clear(wg_stream *stream)
{
    wg_horizon_clear(stream->horizon);
    size_t cursor = 0;
    for (wg_viewer *viewer; (viewer = wg_table_next(&stream->viewers, &cursor));)
        free_viewer(stream, viewer);
    wg_table_free(&stream->viewers);
    clear_interests(stream);
}
