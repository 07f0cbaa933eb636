#include "server/live/stream/move.h"

#include "server/live/stream/delivery.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* A change to one viewer, while it is being made. */
typedef struct move {
    wg_stream *stream;
    const wg_viewer *from;
    wg_viewer *to;
    bool keeps_all;                  /* that `from` keeps, as most steps do */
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

wg_status wg_stream_check_chunk_count(const wg_stream *stream, double count, wg_error *error)
{
    return wg_check_limit("this connection's chunk count", count, most_chunks(stream), error);
}

wg_status wg_move_check(const wg_stream *stream, const wg_viewer *from, const wg_viewer *to, size_t spare,
                        wg_error *error)
{
    /* The disc's area bounds the work of the exact count. */
    wg_disc kept = disc_of(stream, to, true);
    double across = 2 * kept.radius / kept.chunk_size + 2;
    if ((double)stream->interests.count + across * across <= (double)most_chunks(stream))
        return WG_OK;
    wg_disc area = wg_player_area_chunks(&to->area, kept.chunk_size);
    if (wg_stream_check_chunk_count(stream, (double)wg_disc_count_shared(&kept, &area), error) != WG_OK)
        return error->status;

    size_t count = stream->interests.count;
    for (wg_disc_walk w = walk(stream, to, from, true); wg_disc_walk_next(&w);)
        count += wg_interest_find(stream, w.at) == NULL;
    for (wg_disc_walk w = walk(stream, from, to, true); wg_disc_walk_next(&w);)
        count -= wg_interest_find(stream, w.at)->keeps == 1;
    return wg_stream_check_chunk_count(stream, (double)count - (double)spare, error);
}

static void abandon_chunk(wg_stream *stream, wg_chunk_coord at)
{
    wg_cache_entry *entry = wg_cache_find(&stream->all->cache, at);
    if (entry)
        wg_chunk_supply_abandon(stream->all->supply, entry);
}

static bool keep_new_chunks(move *m)
{
    wg_disc_walk w = walk(m->stream, m->to, m->from, true);
    while (wg_disc_walk_next(&w)) {
        wg_interest *interest = wg_interests_enter(&m->stream->interests, w.at);
        if (!interest)
            return false;
        interest->keeps++;
    }
    m->keeps_all = w.covers;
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
        wg_interests_remove(&m->stream->interests, interest);
        abandon_chunk(m->stream, w.at);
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

static void give_up_wants(move *m, const wg_viewer *from, const wg_viewer *except)
{
    for (wg_disc_walk w = walk(m->stream, from, except, false); wg_disc_walk_next(&w);)
        count_wants(m->stream, w.at, from->layers, -1);
}

static void shift_wants(move *m, const wg_viewer *from, const wg_viewer *to)
{
    bool same_layers = from->layers == to->layers;
    if (!same_layers)
        give_up_wants(m, from, NULL);
    wg_disc_walk w = walk(m->stream, to, same_layers ? from : NULL, false);
    while (wg_disc_walk_next(&w))
        if (wg_interest_needs(count_wants(m->stream, w.at, to->layers, 1)))
            enqueue(m, w.at);
    if (!w.covers)
        give_up_wants(m, from, to);
}

/* A viewer's near batches are chosen as if by a second viewer in the same place, with a smaller radius. */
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
    wg_tiers_release_near(m->stream->tiers, interest->at);
    wg_buffer_append(&m->dropped_near, &interest->at, sizeof(wg_chunk_coord));
}

/* Near batches that are dropped along with their chunk need no message of their own. */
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
    if (!m->keeps_all)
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
        /* The client may have near batches that it does not claim, so it is told to forget them. */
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

void wg_move_make(wg_stream *stream, const wg_viewer *from, wg_viewer *to, const wg_view *view)
{
    move m = {.stream = stream, .from = from, .to = to};
    bool kept = keep_new_chunks(&m);
    if (kept) {
        shift_discs(&m);
        carry_queue_over(&m);
        if (view)
            note_claims(&m, view);
    }
    install_queue(&m);
    if (!kept || m.queue.failed)
        wg_channel_fail(stream->channel, "out of memory");
    send_drops(stream, "drop_near", &m.dropped_near);
    send_drops(stream, "drop", &m.dropped);
}

void wg_stream_drop_all(wg_stream *stream)
{
    wg_buffer held = {0};
    size_t cursor = 0;
    for (const wg_interest *interest; (interest = wg_interests_next(&stream->interests, &cursor));)
        if (interest->held || interest->claimed)
            wg_buffer_append(&held, &interest->at, sizeof(wg_chunk_coord));
    send_drops(stream, "drop", &held);
}

void wg_stream_forget_all(wg_stream *stream)
{
    wg_interests_free(&stream->interests, abandon_chunk);
    wg_tiers_clear(stream->tiers);
}
