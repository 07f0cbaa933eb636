#include "server/live/stream/delivery.h"

#include "proto/compress.h"
#include "proto/encoding/pack.h"
#include "server/live/stream/new_chunk_rate.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

wg_encoded_chunk *wg_stream_cached(wg_stream *stream, wg_cache_entry *entry, unsigned parts)
{
    if (stream->backlog || !wg_cache_has(entry, stream->encoding, parts))
        return NULL;
    wg_cache_touch(&stream->all->cache, entry);
    return entry->encoded[stream->encoding];
}

void wg_stream_pack_chunk(wg_stream *stream, wg_encoded_chunk *chunk, unsigned parts)
{
    wg_buffer *out = wg_channel_out(stream->channel);
    if (stream->encoding == WG_COMPRESSED)
        wg_pack_compressed_chunk_start(out, chunk, parts);
    else
        wg_pack_chunk_start(out, chunk, parts);
    for (unsigned left = wg_encoded_chunk_filled(chunk, parts); left;) {
        const wg_encoded_part *part = &chunk->part[__builtin_ctz(left)];
        left &= left - 1;
        wg_channel_append(stream->channel, &chunk->shared, chunk->bytes + part->start, part->size, !left);
    }
    stream->all->chunks_sent += parts != WG_PART_NEAR;
}

void wg_stream_send_drop(wg_stream *stream, const char *method, const wg_chunk_coord *chunks, size_t count)
{
    if (count == 0)
        return;
    wg_buffer *out = wg_channel_out(stream->channel);
    wg_pack_notification(out, method);
    wg_pack_map(out, 1);
    wg_pack_array(wg_pack_key(out, "chunks"), count);
    for (size_t i = 0; i < count; i++) {
        wg_pack_array(out, 2);
        wg_pack_int(out, chunks[i].x);
        wg_pack_int(out, chunks[i].z);
    }
}

static void send_parts(wg_stream *stream, const char *method, wg_encoded_chunk *chunk, unsigned parts)
{
    wg_pack_notification(wg_channel_out(stream->channel), method);
    wg_stream_pack_chunk(stream, chunk, parts);
}

/* The chunk is at hand: confirm the client's claim, send what it lacks, or have it dropped. */
static void settle(wg_interest *interest, wg_encoded_chunk *chunk)
{
    wg_stream *stream = interest->stream;
    wg_chunk_coord at = interest->at;
    unsigned wanted = wg_interest_wanted(interest);
    unsigned layers = wanted & WG_KNOWN_LAYERS;
    /* Near batches that are only kept must follow their chunk too, since they may be as old as that was. */
    bool renews_near = layers & WG_LAYER_FEATURES && (interest->held | interest->claimed) & WG_LAYER_NEAR;
    wanted |= renews_near ? WG_LAYER_NEAR : 0;
    if (interest->claimed && interest->claimed_rev == chunk->rev) {
        interest->held = interest->claimed;
        interest->sent_rev = chunk->rev;
    }
    interest->claimed = 0;
    if (layers & ~(unsigned)interest->held) {
        send_parts(stream, "chunk", chunk,
                   wg_stream_parts(stream, layers, !stream->splits_near) |
                       (renews_near ? WG_NEAR_FOLLOWS : 0));
        interest->held = (uint8_t)layers;
        interest->sent_rev = chunk->rev;
    } else if (!interest->held) {
        wg_stream_send_drop(stream, "drop", &at, 1);
    }
    if (wanted & ~(unsigned)interest->held & WG_LAYER_NEAR) {
        send_parts(stream, "near", chunk, WG_PART_NEAR);
        interest->held |= WG_LAYER_NEAR;
    }
    if (interest->held & WG_LAYER_FEATURES)
        wg_tiers_hold(stream->tiers, at, wg_interest_holds_near(interest));
    else
        wg_tiers_release(stream->tiers, at);
}

void wg_interest_send_again(wg_interest *interest, wg_encoded_chunk *chunk)
{
    wg_stream *stream = interest->stream;
    send_parts(stream, "chunk", chunk,
               wg_stream_parts(stream, interest->held & WG_KNOWN_LAYERS, !stream->splits_near) |
                   (interest->held & WG_LAYER_NEAR ? WG_NEAR_FOLLOWS : 0));
    if (interest->held & WG_LAYER_NEAR)
        send_parts(stream, "near", chunk, WG_PART_NEAR);
    interest->sent_rev = chunk->rev;
}

/* Makes the chunk the viewer's next. */
static void queue_first(wg_stream *stream, wg_viewer *viewer, wg_chunk_coord at)
{
    if (viewer->sent == 0) {
        wg_queued *queue = realloc(viewer->queue, (viewer->count + 1) * sizeof *queue);
        if (!queue) {
            wg_channel_fail(stream->channel, "out of memory");
            return;
        }
        memmove(queue + 1, queue, viewer->count++ * sizeof *queue);
        viewer->queue = queue;
        viewer->sent++;
    }
    viewer->queue[--viewer->sent] = (wg_queued){at, 0};
    viewer->requested = 0;
    wg_list_push_once(&stream->busy_viewers, &viewer->in_busy);
    wg_channel_set_streaming(stream->channel, true);
    wg_channel_wake(stream->channel);
}

void wg_interest_drop(wg_interest *interest)
{
    wg_stream *stream = interest->stream;
    wg_chunk_coord at = interest->at;
    double chunk_size = wg_stream_context(stream)->setup->world->chunk_size;
    wg_stream_send_drop(stream, "drop", &at, 1);
    wg_tiers_release(stream->tiers, at);
    interest->held = 0;
    size_t cursor = 0;
    for (wg_viewer *viewer;
         wg_interest_wanted(interest) && (viewer = wg_table_next(&stream->viewers, &cursor));)
        if (wg_disc_holds(&(wg_disc){viewer->position[0], viewer->position[2], viewer->radius, chunk_size},
                          at))
            queue_first(stream, viewer, at);
}

static void send_ready(wg_stream *stream, wg_viewer *viewer)
{
    wg_tiers_ready(stream->tiers, viewer->id);
    wg_buffer *out = wg_channel_out(stream->channel);
    wg_pack_notification(out, "ready");
    wg_pack_map(out, 2);
    wg_pack_int(wg_pack_key(out, "viewer"), viewer->id);
    wg_pack_int(wg_pack_key(out, "seq"), viewer->seq);
    wg_link_remove(&viewer->in_busy);
    free(viewer->queue);
    viewer->queue = NULL;
    viewer->count = viewer->sent = viewer->requested = 0;
}

/* Whether the interest needs a chunk that failed to load a moment ago. */
static bool is_passed_by(const wg_interest *interest)
{
    return wg_interest_needs(interest) &&
           wg_stream_must_pass_by(interest->stream, wg_interest_entry(interest));
}

/* A chunk that cannot be loaded must not hold up those behind it. This brings the first chunk that has not
 * failed to the head of the queue, and returns its interest. If there is none, it returns `first`, and
 * throttles the stream so that it looks again later. */
static wg_interest *pass_failures(wg_stream *stream, wg_viewer *viewer, wg_interest *first)
{
    wg_queued *head = viewer->queue + viewer->sent;
    for (wg_queued *next = head + 1; next < viewer->queue + viewer->count; next++) {
        wg_interest *interest = wg_interest_find(stream, next->at);
        if (is_passed_by(interest))
            continue;
        wg_queued brought = *next;
        memmove(head + 1, head, (size_t)(next - head) * sizeof *head);
        *head = brought;
        return interest;
    }
    wg_stream_throttle(stream);
    return first;
}

/* Settles the viewer's next chunk. False if the viewer must wait, or has no chunks left. */
static bool advance(wg_stream *stream, wg_viewer *viewer)
{
    for (; viewer->sent < viewer->count; viewer->sent++) {
        wg_interest *interest = wg_interest_find(stream, viewer->queue[viewer->sent].at);
        if (is_passed_by(interest))
            interest = pass_failures(stream, viewer, interest);
        unsigned needed = wg_interest_needs(interest);
        if (!needed)
            continue;
        wg_encoded_chunk *chunk = wg_channel_has_room(stream->channel)
                                      ? wg_stream_cached(stream, wg_interest_entry(interest), needed)
                                      : NULL;
        if (chunk)
            settle(interest, chunk);
        return chunk != NULL;
    }
    if (wg_horizon_finish(stream->horizon, viewer->id))
        send_ready(stream, viewer);
    return false;
}

/* Viewers take turns. One that has been served goes to the back, so the turns go on where a full stream
 * stopped. */
void wg_stream_deliver(wg_stream *stream)
{
    if (wg_channel_failure(stream->channel) || stream->backlog)
        return;
    wg_link stalled;
    wg_list_init(&stalled);
    while (!wg_list_empty(&stream->busy_viewers)) {
        wg_link *link = stream->busy_viewers.next;
        bool served = advance(stream, WG_OWNER(link, wg_viewer, in_busy));
        if (wg_link_listed(link))
            wg_list_push(served ? &stream->busy_viewers : &stalled, link);
    }
    wg_list_splice(&stream->busy_viewers, &stalled);
    wg_channel_set_streaming(stream->channel, !wg_list_empty(&stream->busy_viewers));
}

bool wg_interest_is_next(const wg_interest *interest)
{
    if (!wg_interest_needs(interest))
        return false;
    WG_LIST_EACH (link, &interest->stream->busy_viewers) {
        const wg_viewer *viewer = WG_OWNER(link, wg_viewer, in_busy);
        if (viewer->sent < viewer->count && wg_chunk_same(viewer->queue[viewer->sent].at, interest->at))
            return true;
    }
    return false;
}

void wg_interest_deliver_outdated(wg_interest *interest, const wg_chunk_arrival *arrival)
{
    if (wg_interest_is_next(interest) &&
        wg_arrival_has(arrival, interest->stream->encoding, wg_interest_needs(interest)))
        settle(interest, arrival->chunk);
}

/* Call it when a job has left no bytes that the stream can use: its viewers passed over that chunk, and must
 * look at it again. */
static void look_ahead_again(wg_stream *stream)
{
    WG_LIST_EACH (link, &stream->busy_viewers)
        WG_OWNER(link, wg_viewer, in_busy)->requested = 0;
}

void wg_deliver_arrival(const wg_streams *streams, const wg_chunk_arrival *arrival)
{
    WG_EACH_INTEREST (interest, &streams->interests, arrival->entry->at) {
        wg_stream *stream = interest->stream;
        if (!wg_interest_needs(interest))
            continue;
        if (arrival->error->status != WG_OK)
            wg_stream_charge_failure(stream);
        else if (!wg_cache_has(arrival->entry, stream->encoding, wg_interest_needs(interest)))
            look_ahead_again(stream);
        wg_stream_deliver(stream);
        wg_channel_wake(stream->channel);
    }
}

unsigned wg_waiter_parts(const wg_waiter *waiter)
{
    return wg_stream_parts(waiter->stream, waiter->layers, true);
}

/* The parts that the entry's waiters need in one encoding. */
static unsigned parts_for_waiters(const wg_cache_entry *entry, wg_wire_form encoding)
{
    unsigned parts = 0;
    WG_LIST_EACH (link, &entry->waiters) {
        const wg_waiter *waiter = WG_OWNER(link, wg_waiter, in_entry);
        parts |= waiter->stream->encoding == encoding ? wg_waiter_parts(waiter) : 0;
    }
    return parts;
}

bool wg_stream_request_chunk(wg_stream *stream, wg_chunk_coord at, unsigned parts)
{
    wg_cache_entry *entry = wg_cache_enter(&stream->all->cache, at);
    if (!entry) {
        wg_channel_fail(stream->channel, "out of memory");
        return true;
    }
    if (entry->loading || wg_cache_has(entry, stream->encoding, parts))
        return false;
    /* One job brings what all who wait now need. */
    parts |= parts_for_waiters(entry, stream->encoding);
    WG_EACH_INTEREST (interest, &stream->all->interests, at) {
        if (interest->stream->encoding == stream->encoding)
            parts |=
                wg_interest_needs(interest) |
                (wg_interest_is_stale(interest) ? wg_stream_view_parts(interest->stream, interest->held) : 0);
    }
    if (!wg_chunk_supply_request(stream->all->supply, entry, stream->encoding, parts,
                                 wg_channel_id(stream->channel)))
        wg_channel_fail(stream->channel, "out of memory");
    return true;
}

static bool request_queued(wg_stream *stream, const wg_viewer *viewer, size_t index)
{
    wg_interest *interest = index < viewer->count ? wg_interest_find(stream, viewer->queue[index].at) : NULL;
    unsigned needed = wg_interest_needs(interest);
    return needed && !is_passed_by(interest) && wg_stream_request_chunk(stream, interest->at, needed);
}

/* A viewer looks only so far ahead, so that its chunks are still cached when their turn comes. */
static bool request_for_viewer(wg_stream *stream, wg_viewer *viewer)
{
    /* The head may have been evicted or edited since it was requested. */
    if (request_queued(stream, viewer, viewer->sent))
        return true;
    if (viewer->requested < viewer->sent)
        viewer->requested = viewer->sent;
    while (viewer->requested < viewer->count &&
           viewer->requested < viewer->sent + wg_job_scheduler_capacity(stream->all->base->jobs))
        if (request_queued(stream, viewer, viewer->requested++))
            return true;
    return false;
}

bool wg_stream_request_for_viewers(wg_stream *stream)
{
    WG_LIST_EACH (link, &stream->busy_viewers) {
        if (request_for_viewer(stream, WG_OWNER(link, wg_viewer, in_busy))) {
            wg_list_push(&stream->busy_viewers, link);
            return true;
        }
    }
    return false;
}
