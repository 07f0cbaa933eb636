#include "server/live/stream/deltas.h"

#include "server/live/stream/backlog.h"
#include "server/live/stream/delivery.h"
#include "server/live/stream/get_chunk.h"

static bool gets_it_now(const wg_interest *interest, const wg_published *edit, const wg_delta_chunk *chunk)
{
    return !interest->stream->backlog && wg_interest_gets_part(interest, edit, chunk);
}

/* Each stream gets one message, whose header counts its chunks. So the chunks are gone through several times.
 */
static void send_to_all(wg_streams *streams, wg_published *edit)
{
    enum { COUNTING, WRITING, FOLLOWING, PASS_COUNT };
    const wg_delta *delta = &edit->delta;
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        for (const wg_delta_chunk *chunk = delta->chunks; chunk < delta->chunks + delta->count; chunk++) {
            WG_EACH_INTEREST (interest, &streams->interests, chunk->at) {
                if (pass == COUNTING)
                    interest->stream->delta_parts += gets_it_now(interest, edit, chunk);
                else if (pass == WRITING && gets_it_now(interest, edit, chunk))
                    wg_stream_write_part(interest, edit, chunk);
                else if (pass == FOLLOWING && interest->stream->backlog)
                    wg_backlog_add(interest->stream, edit);
                else if (pass == FOLLOWING)
                    wg_interest_follow_lights(interest, chunk);
            }
        }
    }
}

static void overtake(const wg_streams *streams, wg_cache_entry *entry)
{
    wg_waiters_overtake(entry, wg_backlog_await);
    WG_EACH_INTEREST (interest, &streams->interests, entry->at) {
        if (wg_channel_has_room(interest->stream->channel) && wg_interest_is_next(interest))
            wg_backlog_await(interest->stream, entry);
    }
}

static void hold_back_stale(wg_streams *streams, const wg_delta *delta)
{
    for (const wg_delta_chunk *chunk = delta->chunks; chunk < delta->chunks + delta->count; chunk++) {
        if (!chunk->ground_changed)
            continue;
        WG_EACH_INTEREST (interest, &streams->interests, chunk->at) {
            if (wg_interest_is_stale(interest))
                wg_backlog_begin(interest->stream);
        }
    }
}

/* Fails every client that has an interest in the chunks of an edit that cannot be published. */
static void fail_all_concerned(wg_streams *streams, const wg_delta *delta)
{
    for (size_t i = 0; i < delta->count; i++)
        wg_streams_fail_interested(streams, delta->chunks[i].at);
}

/* The entry that will remember an edit to the chunk, or NULL if nobody needs to know of it. */
static wg_cache_entry *entry_to_edit(wg_streams *streams, wg_chunk_coord at)
{
    if (!wg_interest_index_has(&streams->interests, at))
        return wg_cache_find(&streams->cache, at);
    wg_cache_entry *entry = wg_cache_enter(&streams->cache, at);
    if (!entry)
        wg_streams_fail_interested(streams, at);
    return entry;
}

void wg_streams_publish(wg_streams *streams, const wg_delta *delta, wg_arena *memory)
{
    for (const wg_delta_chunk *chunk = delta->chunks; chunk < delta->chunks + delta->count; chunk++) {
        wg_cache_entry *entry = entry_to_edit(streams, chunk->at);
        if (entry)
            wg_streams_index_lights(streams, chunk);
        if (entry && wg_chunk_supply_is_current(streams->supply, entry))
            overtake(streams, entry);
    }
    wg_chunk_supply_invalidate(streams->supply, delta);
    wg_horizons_note(streams->horizons, delta);
    wg_published *edit = wg_published_make(delta, &streams->base->context->visibilities, memory);
    if (!edit) {
        fail_all_concerned(streams, delta);
        return;
    }
    hold_back_stale(streams, delta);
    send_to_all(streams, edit);
    wg_shared_release(&edit->shared);
}
