#include "server/live/stream/backlog.h"

#include "server/live/stream/delivery.h"
#include "server/live/stream/get_chunk.h"

#include <stdlib.h>

/* Edits may come faster than their chunks can go. An edit that finds a stream held back for this long has
 * those chunks dropped instead, so that the backlog is bounded and the stream's requests are read. */
enum { PATIENCE_MS = 500 };

typedef struct wg_backlog {
    wg_buffer edits; /* of wg_published *, by rev: those that touch a chunk in which it has an interest */
    size_t sent;     /* how many of `edits` have been sent */
    int64_t began_ms;
    bool is_overdue;
    wg_cache_entry *awaited; /* whose job has been overtaken, or NULL */
    size_t awaited_from;     /* the edits from this index on wait for `awaited` */
} wg_backlog;

static size_t count_edits(const wg_backlog *backlog)
{
    return backlog->edits.size / sizeof(wg_published *);
}

static wg_published *edit_at(const wg_backlog *backlog, size_t index)
{
    return ((wg_published *const *)(const void *)backlog->edits.data)[index];
}

void wg_backlog_begin(wg_stream *stream)
{
    if (stream->backlog)
        return;
    stream->backlog = calloc(1, sizeof *stream->backlog);
    if (!stream->backlog) {
        wg_channel_fail(stream->channel, "out of memory");
        return;
    }
    stream->backlog->began_ms = wg_stream_context(stream)->now.steady_ms;
    wg_list_push(&stream->all->held_back, &stream->in_held_back);
    wg_channel_hold_replies(stream->channel, true);
}

/* A stream awaits one chunk at a time, and asks for any other again. */
void wg_backlog_await(wg_stream *stream, wg_cache_entry *entry)
{
    wg_backlog_begin(stream);
    wg_backlog *backlog = stream->backlog;
    if (!backlog || backlog->awaited)
        return;
    backlog->awaited = entry;
    backlog->awaited_from = count_edits(backlog);
}

void wg_backlog_add(wg_stream *stream, wg_published *edit)
{
    wg_backlog *backlog = stream->backlog;
    size_t count = count_edits(backlog);
    if (count > backlog->sent && edit_at(backlog, count - 1) == edit)
        return;
    wg_buffer_append(&backlog->edits, &edit, sizeof(wg_published *));
    if (backlog->edits.failed)
        wg_channel_fail(stream->channel, "out of memory");
    else
        wg_shared_retain(&edit->shared);
    backlog->is_overdue |= wg_stream_context(stream)->now.steady_ms - backlog->began_ms > PATIENCE_MS;
    wg_channel_wake(stream->channel);
}

void wg_backlog_discard(wg_stream *stream)
{
    wg_backlog *backlog = stream->backlog;
    if (!backlog)
        return;
    for (size_t i = backlog->sent; i < count_edits(backlog); i++)
        wg_shared_release(&edit_at(backlog, i)->shared);
    wg_buffer_free(&backlog->edits);
    free(backlog);
    stream->backlog = NULL;
    wg_link_remove(&stream->in_held_back);
    wg_channel_hold_replies(stream->channel, false);
}

/* The interest, if the stream must have this chunk whole before the edit; otherwise NULL. */
static wg_interest *in_the_way(const wg_stream *stream, const wg_published *edit, const wg_delta_chunk *chunk)
{
    wg_interest *interest = chunk->ground_changed ? wg_interest_find(stream, chunk->at) : NULL;
    return interest && wg_interest_needs_whole(interest, edit, chunk) ? interest : NULL;
}

/* False if a chunk must go first. */
static bool send_edit(wg_stream *stream, wg_published *edit)
{
    const wg_delta_chunk *first = edit->delta.chunks, *end = first + edit->delta.count;
    for (const wg_delta_chunk *chunk = first; chunk < end; chunk++)
        if (in_the_way(stream, edit, chunk))
            return false;
    enum { COUNTING, WRITING, FOLLOWING, PASS_COUNT };
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        for (const wg_delta_chunk *chunk = first; chunk < end; chunk++) {
            const wg_interest *interest = wg_interest_find(stream, chunk->at);
            if (!interest)
                continue;
            if (pass == COUNTING)
                stream->delta_parts += wg_interest_gets_part(interest, edit, chunk);
            else if (pass == WRITING && wg_interest_gets_part(interest, edit, chunk))
                wg_stream_write_part(interest, edit, chunk);
            else if (pass == FOLLOWING)
                wg_interest_follow_lights(interest, chunk);
        }
    }
    return true;
}

/* Sends the edits up to a rev. Returns whether none of those is left. */
static bool send_edits(wg_stream *stream, int64_t last_rev)
{
    wg_backlog *backlog = stream->backlog;
    for (; backlog->sent < count_edits(backlog); backlog->sent++) {
        wg_published *edit = edit_at(backlog, backlog->sent);
        if (edit->delta.rev > last_rev)
            return true;
        if ((backlog->awaited && backlog->sent >= backlog->awaited_from) || !send_edit(stream, edit))
            return false;
        wg_shared_release(&edit->shared);
    }
    return true;
}

/* Replies that are held take up room too, and must not keep out the chunk that they wait for. */
static bool has_room(const wg_stream *stream)
{
    return wg_channel_has_room(stream->channel) ||
           (!wg_channel_has_output(stream->channel) && !wg_channel_failure(stream->channel));
}

/* Replaces a stale chunk, unless `chunk` is from before the change. */
static void refresh(wg_interest *interest, wg_encoded_chunk *chunk)
{
    const wg_backlog *backlog = interest->stream->backlog;
    bool is_needed = false, must_be_seen = false;
    for (size_t i = backlog->sent; i < count_edits(backlog) && edit_at(backlog, i)->delta.rev <= chunk->rev;
         i++) {
        const wg_published *edit = edit_at(backlog, i);
        const wg_delta_chunk *part = wg_delta_find(&edit->delta, chunk->at);
        if (!part || edit->delta.rev <= interest->sent_rev)
            continue;
        is_needed |= wg_interest_needs_whole(interest, edit, part);
        must_be_seen |= part->must_be_seen && interest->held & WG_LAYER_FEATURES;
    }
    if (is_needed && must_be_seen)
        wg_interest_drop(interest);
    else if (is_needed)
        wg_interest_send_again(interest, chunk);
}

static void seek(wg_interest *interest, bool give_up)
{
    wg_stream *stream = interest->stream;
    const wg_cache_entry *entry = wg_interest_entry(interest);
    unsigned parts = wg_stream_view_parts(stream, interest->held);
    if (give_up || wg_stream_must_pass_by(stream, entry))
        wg_interest_drop(interest);
    else if (has_room(stream) && wg_cache_has(entry, stream->encoding, parts))
        refresh(interest, entry->encoded[stream->encoding]);
    else if (has_room(stream))
        wg_stream_request_chunk(stream, interest->at, parts);
}

void wg_backlog_advance(wg_stream *stream)
{
    wg_backlog *backlog = stream->backlog;
    if (!backlog || wg_channel_failure(stream->channel))
        return;
    /* Neither a reload nor the end waits for a slow reader. */
    const wg_live_context *context = wg_stream_context(stream);
    bool give_up = backlog->is_overdue || context->paused || context->stopping;
    for (size_t i = backlog->sent; i < count_edits(backlog); i++) {
        const wg_published *edit = edit_at(backlog, i);
        for (size_t j = 0; j < edit->delta.count; j++) {
            wg_interest *interest = in_the_way(stream, edit, &edit->delta.chunks[j]);
            if (interest)
                seek(interest, give_up);
        }
    }
    if (!send_edits(stream, INT64_MAX) || backlog->awaited)
        return;
    wg_backlog_discard(stream);
    wg_waiters_answer_cached(stream);
    wg_channel_wake(stream->channel);
}

/* The index gets the lights of the outdated chunk, as the edits since have left them. */
static void index_outdated_lights(wg_stream *stream, const wg_chunk_arrival *arrival)
{
    const wg_backlog *backlog = stream->backlog;
    wg_chunk_lights *lights = *arrival->lights;
    *arrival->lights = NULL;
    if (!wg_light_index_put(stream->all->lights, arrival->entry->at, lights))
        wg_streams_fail_interested(stream->all, arrival->entry->at);
    for (size_t i = backlog->sent; i < count_edits(backlog); i++) {
        const wg_delta_chunk *chunk = wg_delta_find(&edit_at(backlog, i)->delta, arrival->entry->at);
        if (chunk)
            wg_streams_index_lights(stream->all, chunk);
    }
}

/* Sends an outdated chunk in its place among the deltas. If stale chunks hold up the deltas before it, it is
 * asked for again instead. */
static void place_outdated(wg_stream *stream, const wg_chunk_arrival *arrival)
{
    if (!arrival->outdated || !arrival->chunk || wg_channel_failure(stream->channel) ||
        !send_edits(stream, arrival->chunk->rev))
        return;
    wg_interest *interest = wg_interest_find(stream, arrival->entry->at);
    if (interest && arrival->lights && *arrival->lights)
        index_outdated_lights(stream, arrival);
    wg_waiters_answer_outdated(stream, arrival);
    if (interest)
        wg_interest_deliver_outdated(interest, arrival);
}

void wg_backlogs_take_arrival(wg_streams *streams, const wg_chunk_arrival *arrival)
{
    WG_LIST_EACH (link, &streams->held_back) {
        wg_stream *stream = WG_OWNER(link, wg_stream, in_held_back);
        wg_interest *interest = wg_interest_find(stream, arrival->entry->at);
        bool is_stale = interest && wg_interest_is_stale(interest);
        bool is_awaited = stream->backlog->awaited == arrival->entry;
        /* At once, since the next edit could take its bytes away. */
        if (is_stale && has_room(stream) &&
            wg_arrival_has(arrival, stream->encoding, wg_stream_view_parts(stream, interest->held)))
            refresh(interest, arrival->chunk);
        if (is_awaited) {
            stream->backlog->awaited = NULL;
            place_outdated(stream, arrival);
        }
        if (is_stale || is_awaited) {
            wg_backlog_advance(stream);
            /* The stream can ask for this chunk again only once the job is gone. */
            wg_channel_wake(stream->channel);
        }
    }
}
