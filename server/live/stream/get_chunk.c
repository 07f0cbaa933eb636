#include "server/live/stream/get_chunk.h"

#include "proto/encoding/pack.h"
#include "server/live/stream/delivery.h"

#include <stdlib.h>

/* Roughly the size of a reply to get_chunk. */
static size_t waiter_cost(const wg_stream *stream)
{
    size_t side = (size_t)wg_stream_context(stream)->setup->world->quads_per_side + 1;
    return side * side * 12 + (32 << 10);
}

static void free_waiter(wg_waiter *waiter)
{
    wg_channel_fulfil(waiter->stream->channel, waiter->cost);
    wg_link_remove(&waiter->in_entry);
    wg_link_remove(&waiter->in_stream);
    free(waiter);
}

static void reply(wg_stream *stream, int64_t request, wg_encoded_chunk *chunk, unsigned parts)
{
    wg_pack_reply(wg_channel_out(stream->channel), request);
    wg_stream_pack_chunk(stream, chunk, parts);
}

void wg_stream_get_chunk(wg_stream *stream, wg_incoming call, wg_chunk_coord at, unsigned layers)
{
    wg_cache *cache = &stream->all->cache;
    wg_cache_entry *entry = wg_cache_enter(cache, at);
    unsigned parts = wg_stream_parts(stream, layers, true);
    wg_encoded_chunk *chunk = entry ? wg_stream_cached(stream, entry, parts) : NULL;
    if (chunk) {
        reply(stream, call.id, chunk, parts);
        return;
    }
    wg_waiter *waiter = entry ? malloc(sizeof *waiter) : NULL;
    if (!waiter) {
        if (entry)
            wg_cache_release(cache, entry);
        wg_fail_memory(call.error);
        return;
    }
    *waiter = (wg_waiter){
        .stream = stream, .entry = entry, .request = call.id, .layers = layers, .cost = waiter_cost(stream)};
    wg_list_push(&entry->waiters, &waiter->in_entry);
    wg_list_push(&stream->waiters, &waiter->in_stream);
    wg_channel_promise(stream->channel, waiter->cost);
    wg_channel_wake(stream->channel);
}

bool wg_waiters_request(wg_stream *stream)
{
    WG_LIST_EACH (link, &stream->waiters) {
        wg_waiter *waiter = WG_OWNER(link, wg_waiter, in_stream);
        if (wg_stream_request_chunk(stream, waiter->entry->at, wg_waiter_parts(waiter)))
            return true;
    }
    return false;
}

/* The entry stays, since it has bytes or is loading. */
static void answer(wg_waiter *waiter, wg_encoded_chunk *chunk)
{
    if (!chunk)
        return;
    reply(waiter->stream, waiter->request, chunk, wg_waiter_parts(waiter));
    free_waiter(waiter);
}

void wg_waiters_answer(const wg_chunk_arrival *arrival)
{
    WG_LIST_EACH (link, &arrival->entry->waiters) {
        wg_waiter *waiter = WG_OWNER(link, wg_waiter, in_entry);
        wg_channel_wake(waiter->stream->channel);
        if (arrival->error->status == WG_OK) {
            answer(waiter, wg_stream_cached(waiter->stream, waiter->entry, wg_waiter_parts(waiter)));
        } else {
            wg_pack_failure(wg_channel_out(waiter->stream->channel), waiter->request, arrival->error);
            free_waiter(waiter);
        }
    }
}

void wg_waiters_answer_cached(wg_stream *stream)
{
    WG_LIST_EACH (link, &stream->waiters) {
        wg_waiter *waiter = WG_OWNER(link, wg_waiter, in_stream);
        answer(waiter, wg_stream_cached(stream, waiter->entry, wg_waiter_parts(waiter)));
    }
}

void wg_waiters_overtake(wg_cache_entry *entry, void (*hold)(wg_stream *stream, wg_cache_entry *entry))
{
    WG_LIST_EACH (link, &entry->waiters)
        hold(WG_OWNER(link, wg_waiter, in_entry)->stream, entry);
}

void wg_waiters_answer_outdated(wg_stream *stream, const wg_chunk_arrival *arrival)
{
    WG_LIST_EACH (link, &stream->waiters) {
        wg_waiter *waiter = WG_OWNER(link, wg_waiter, in_stream);
        if (waiter->entry == arrival->entry &&
            wg_arrival_has(arrival, stream->encoding, wg_waiter_parts(waiter)))
            answer(waiter, arrival->chunk);
    }
}

static void abandon_waiter(wg_waiter *waiter)
{
    wg_chunk_supply *supply = waiter->stream->all->supply;
    wg_cache_entry *entry = waiter->entry;
    free_waiter(waiter);
    wg_chunk_supply_abandon(supply, entry);
}

void wg_waiters_clear(wg_stream *stream)
{
    WG_LIST_EACH (link, &stream->waiters)
        abandon_waiter(WG_OWNER(link, wg_waiter, in_stream));
}

void wg_waiters_review(wg_stream *stream)
{
    WG_LIST_EACH (link, &stream->waiters) {
        wg_waiter *waiter = WG_OWNER(link, wg_waiter, in_stream);
        double chunk_size = wg_stream_context(stream)->setup->world->chunk_size;
        const wg_player_area *area = wg_channel_area(stream->channel);
        wg_error error = {0};
        if (!wg_chunk_in_world(waiter->entry->at, chunk_size))
            wg_fail(&error, WG_INVALID, "with the new chunk_size this chunk is outside the world");
        else if (!wg_player_area_holds_chunk(area, waiter->entry->at, chunk_size))
            wg_player_area_refuse(area, "the chunk", &error);
        else
            continue;
        wg_pack_failure(wg_channel_out(stream->channel), waiter->request, &error);
        abandon_waiter(waiter);
    }
}
