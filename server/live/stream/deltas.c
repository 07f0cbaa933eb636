/* An edit may overtake the job that is loading its chunk. Loading it again could go on for ever, and loading
 * it on the writer would hold up all edits. So the streams that need the chunk next are held back instead:
 * their deltas wait in a backlog, and the outdated chunk is sent in its place among them. */
#include "server/live/stream/deltas.h"

#include "proto/pack.h"
#include "server/live/stream/delivery.h"
#include "server/live/stream/get_chunk.h"

#include <assert.h>
#include <stdlib.h>

typedef struct published {
    wg_shared shared;
    wg_delta delta;
    wg_arena memory;
} published;

typedef struct wg_backlog {
    wg_link streams;
    wg_buffer deltas; /* of published *: all since the edit that overtook the job */
} wg_backlog;

/* Of those who hold a chunk's features, the ones in this backlog; or with NULL, the ones in none. */
static bool gets_delta(const wg_interest *interest, const wg_backlog *backlog)
{
    return (interest->held & WG_LAYER_FEATURES) && interest->stream->backlog == backlog;
}

static void count_part(wg_cache_entry *entry, const wg_backlog *backlog)
{
    WG_LIST_EACH (link, &entry->interests) {
        const wg_interest *interest = WG_OWNER(link, wg_interest, in_entry);
        interest->stream->delta_parts += gets_delta(interest, backlog);
    }
}

static void write_part(wg_cache_entry *entry, const wg_backlog *backlog, published *edit,
                       const wg_delta_chunk *chunk)
{
    WG_LIST_EACH (link, &entry->interests) {
        const wg_interest *interest = WG_OWNER(link, wg_interest, in_entry);
        wg_stream *stream = interest->stream;
        if (!gets_delta(interest, backlog))
            continue;
        if (!stream->delta_begun && wg_channel_keeps_up(stream->channel)) {
            wg_buffer *out = wg_channel_out(stream->channel);
            wg_pack_notification(out, "delta");
            wg_pack_map(out, 2);
            wg_pack_int(wg_pack_key(out, "rev"), edit->delta.rev);
            wg_pack_array(wg_pack_key(out, "chunks"), stream->delta_parts);
        }
        stream->delta_begun = --stream->delta_parts > 0;
        bool censored = chunk->censored && wg_stream_is_censored(stream);
        if (!wg_channel_failure(stream->channel))
            wg_channel_append(stream->channel, &edit->shared, censored ? chunk->censored : chunk->bytes,
                              censored ? chunk->censored_size : chunk->size, !stream->delta_begun);
    }
}

static void follow_lights(wg_cache_entry *entry, const wg_backlog *backlog, const wg_delta_chunk *chunk)
{
    WG_LIST_EACH (link, &entry->interests) {
        const wg_interest *interest = WG_OWNER(link, wg_interest, in_entry);
        if (gets_delta(interest, backlog))
            wg_tiers_follow(interest->stream->tiers, chunk, wg_interest_holds_near(interest));
    }
}

/* Each stream gets one message, whose header counts its chunks. So the chunks are gone through several times.
 */
static void send_delta(wg_streams *streams, const wg_backlog *backlog, published *edit)
{
    enum { COUNTING, WRITING, LIGHTS, PASS_COUNT };
    const wg_delta *delta = &edit->delta;
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        for (const wg_delta_chunk *chunk = delta->chunks; chunk < delta->chunks + delta->count; chunk++) {
            wg_cache_entry *entry = wg_cache_find(&streams->cache, chunk->at);
            if (entry && pass == COUNTING)
                count_part(entry, backlog);
            else if (entry && pass == WRITING)
                write_part(entry, backlog, edit, chunk);
            else if (entry && wg_delta_chunk_has_lights(chunk))
                follow_lights(entry, backlog, chunk);
        }
    }
}

static void fail_interested(const wg_cache_entry *entry)
{
    WG_LIST_EACH (link, &entry->interests)
        wg_channel_fail(WG_OWNER(link, wg_interest, in_entry)->stream->channel, "out of memory");
}

static void index_lights(wg_streams *streams, const wg_cache_entry *entry, const wg_delta_chunk *chunk)
{
    if (wg_delta_chunk_has_lights(chunk) && !wg_light_index_edit(streams->lights, chunk))
        fail_interested(entry);
}

/* If memory runs out the stream is not held back, and asks for the chunk again. */
static void hold_back(wg_stream *stream, wg_cache_entry *entry)
{
    if (stream->backlog)
        return;
    wg_table *backlogs = &stream->all->backlogs;
    wg_backlog *backlog = wg_table_get(backlogs, wg_chunk_key(entry->at));
    if (!backlog) {
        backlog = calloc(1, sizeof *backlog);
        if (!backlog || !wg_table_put(backlogs, wg_chunk_key(entry->at), backlog)) {
            free(backlog);
            return;
        }
        wg_list_init(&backlog->streams);
    }
    stream->backlog = backlog;
    wg_list_push(&backlog->streams, &stream->in_backlog);
    wg_channel_hold_replies(stream->channel, true);
}

static void overtake(wg_cache_entry *entry)
{
    wg_waiters_overtake(entry, hold_back);
    WG_LIST_EACH (link, &entry->interests) {
        const wg_interest *interest = WG_OWNER(link, wg_interest, in_entry);
        if (wg_channel_has_room(interest->stream->channel) && wg_interest_is_next(interest))
            hold_back(interest->stream, entry);
    }
}

static void add_to_backlog(wg_backlog *backlog, published *edit)
{
    wg_buffer_append(&backlog->deltas, &edit, sizeof edit);
    if (!backlog->deltas.failed) {
        wg_shared_retain(&edit->shared);
        return;
    }
    WG_LIST_EACH (link, &backlog->streams)
        wg_channel_fail(WG_OWNER(link, wg_stream, in_backlog)->channel, "out of memory");
}

static void destroy_published(wg_shared *shared)
{
    wg_arena memory = ((published *)shared)->memory;
    wg_arena_free(&memory);
}

/* For when an edit cannot be published: nobody may go on without it. */
static void fail_all_concerned(wg_streams *streams, const wg_delta *delta)
{
    for (size_t i = 0; i < delta->count; i++) {
        const wg_cache_entry *entry = wg_cache_find(&streams->cache, delta->chunks[i].at);
        if (entry)
            fail_interested(entry);
    }
}

/* False if memory runs out. */
static bool censor(const wg_delta *delta, const wg_visibilities *visibilities, wg_arena *memory)
{
    if (!wg_visibility_is_used(visibilities, WG_VISIBLE_EDITORS))
        return true;
    wg_buffer out = {0};
    bool whole = true;
    for (wg_delta_chunk *chunk = delta->chunks; whole && chunk < delta->chunks + delta->count; chunk++) {
        if (!wg_delta_chunk_has_secrets(chunk, visibilities))
            continue;
        wg_buffer_clear(&out);
        wg_pack_delta_chunk(&out, chunk, visibilities);
        chunk->censored = out.failed ? NULL : wg_arena_copy(memory, out.data, out.size, 1);
        chunk->censored_size = out.size;
        whole = chunk->censored != NULL;
    }
    wg_buffer_free(&out);
    return whole;
}

void wg_streams_publish(wg_streams *streams, const wg_delta *delta, wg_arena *memory)
{
    for (const wg_delta_chunk *chunk = delta->chunks; chunk < delta->chunks + delta->count; chunk++) {
        wg_cache_entry *entry = wg_cache_find(&streams->cache, chunk->at);
        if (entry)
            index_lights(streams, entry, chunk);
        if (entry && wg_chunk_supply_is_current(streams->supply, entry))
            overtake(entry);
    }
    wg_chunk_supply_invalidate(streams->supply, delta);
    published *edit = WG_ARRAY(memory, published, 1);
    if (!edit || !censor(delta, &streams->base->context->visibilities, memory)) {
        fail_all_concerned(streams, delta);
        return;
    }
    *edit = (published){{.destroy = destroy_published}, *delta, *memory};
    *memory = (wg_arena){0};
    send_delta(streams, NULL, edit);
    size_t cursor = 0;
    for (wg_backlog *backlog; (backlog = wg_table_next(&streams->backlogs, &cursor));)
        add_to_backlog(backlog, edit);
    wg_shared_release(&edit->shared);
}

/* The index gets the lights of the outdated chunk, as the edits since have left them. */
static void index_outdated_lights(wg_streams *streams, const wg_chunk_arrival *arrival,
                                  published *const *edits, size_t count)
{
    wg_chunk_lights *lights = *arrival->lights;
    *arrival->lights = NULL;
    if (!wg_light_index_put(streams->lights, arrival->entry->at, lights))
        fail_interested(arrival->entry);
    for (size_t i = 0; i < count; i++) {
        const wg_delta *delta = &edits[i]->delta;
        for (const wg_delta_chunk *chunk = delta->chunks; chunk < delta->chunks + delta->count; chunk++)
            if (wg_chunk_same(chunk->at, arrival->entry->at))
                index_lights(streams, arrival->entry, chunk);
    }
}

static void deliver_outdated(const wg_backlog *backlog, const wg_chunk_arrival *arrival)
{
    WG_LIST_EACH (link, &backlog->streams) {
        wg_stream *stream = WG_OWNER(link, wg_stream, in_backlog);
        wg_interest *interest = wg_interest_find(stream, arrival->entry->at);
        wg_waiters_answer_outdated(stream, arrival);
        if (interest)
            wg_interest_deliver_outdated(interest, arrival);
    }
}

void wg_streams_catch_up(wg_streams *streams, const wg_chunk_arrival *arrival)
{
    wg_backlog *backlog = wg_table_get(&streams->backlogs, wg_chunk_key(arrival->entry->at));
    if (!backlog)
        return;
    published **edits = (published **)(void *)backlog->deltas.data;
    size_t count = backlog->deltas.size / sizeof *edits;
    size_t next = 0;
    if (arrival->outdated && !backlog->deltas.failed) {
        while (next < count && edits[next]->delta.rev <= arrival->chunk->rev)
            send_delta(streams, backlog, edits[next++]);
        if (arrival->lights)
            index_outdated_lights(streams, arrival, edits + next, count - next);
        deliver_outdated(backlog, arrival);
    }
    while (next < count)
        send_delta(streams, backlog, edits[next++]);

    for (wg_link *link; (link = wg_list_pop(&backlog->streams));) {
        wg_stream *stream = WG_OWNER(link, wg_stream, in_backlog);
        assert(stream->backlog == backlog);
        stream->backlog = NULL;
        wg_channel_hold_replies(stream->channel, false);
        wg_waiters_answer_cached(stream);
        wg_channel_wake(stream->channel);
    }
    for (size_t i = 0; i < count; i++)
        wg_shared_release(&edits[i]->shared);
    wg_table_remove(&streams->backlogs, wg_chunk_key(arrival->entry->at));
    wg_buffer_free(&backlog->deltas);
    free(backlog);
}
