#include "server/live/stream/get_chunk.h"

#include "proto/pack.h"
#include "server/live/stream/delivery.h"

#include <stdlib.h>

typedef struct waiter_request {
    wg_link in_entry, in_stream;
    wg_stream *stream;
    wg_cache_entry *entry;
    int64_t request;
    unsigned layers;
    size_t cost; /* what the channel has promised for it */
} waiter_request;

/* Roughly the size of a reply to get_chunk. */
static size_t waiter_cost(const wg_stream *stream)
{
    size_t side = (size_t)wg_stream_context(stream)->setup->world->quads_per_side + 1;
    return side * side * 12 + (32 << 10);
}

static void free_waiter(waiter_request *waiter)
{
    wg_channel_fulfil(waiter->stream->channel, waiter->cost);
    wg_link_remove(&waiter->in_entry);
    wg_link_remove(&waiter->in_stream);
    free(waiter);
}

void wg_stream_get_chunk(wg_stream *stream, wg_incoming call, wg_chunk_coord at, unsigned layers)
{
    wg_cache *cache = &stream->all->cache;
    wg_cache_entry *entry = wg_cache_enter(cache, at);
    if (entry && wg_cache_has(entry, stream->encoding, layers)) {
        wg_pack_reply(wg_channel_out(stream->channel), call.id);
        wg_stream_pack_chunk(stream, entry, layers);
        return;
    }
    waiter_request *waiter = entry ? malloc(sizeof *waiter) : NULL;
    if (!waiter) {
        if (entry)
            wg_cache_release(cache, entry);
        wg_fail_memory(call.error);
        return;
    }
    *waiter = (waiter_request){
        .stream = stream, .entry = entry, .request = call.id, .layers = layers, .cost = waiter_cost(stream)};
    wg_list_push(&entry->waiters, &waiter->in_entry);
    wg_list_push(&stream->waiters, &waiter->in_stream);
    wg_channel_promise(stream->channel, waiter->cost);
    wg_channel_wake(stream->channel);
}

bool wg_waiters_request(wg_stream *stream)
{
    WG_LIST_EACH (link, &stream->waiters) {
        waiter_request *waiter = WG_OWNER(link, waiter_request, in_stream);
        if (wg_stream_request_chunk(stream, waiter->entry, waiter->layers))
            return true;
    }
    return false;
}

void wg_waiters_answer(const wg_chunk_arrival *arrival)
{
    WG_LIST_EACH (link, &arrival->entry->waiters) {
        waiter_request *waiter = WG_OWNER(link, waiter_request, in_entry);
        wg_stream *stream = waiter->stream;
        wg_channel_wake(stream->channel);
        if (arrival->error->status != WG_OK) {
            wg_pack_failure(wg_channel_out(stream->channel), waiter->request, arrival->error);
        } else if (wg_cache_has(arrival->entry, stream->encoding, waiter->layers)) {
            wg_pack_reply(wg_channel_out(stream->channel), waiter->request);
            wg_stream_pack_chunk(stream, arrival->entry, waiter->layers);
        } else {
            continue;
        }
        free_waiter(waiter);
    }
}

static void abandon_waiter(waiter_request *waiter)
{
    wg_chunk_supply *supply = waiter->stream->all->supply;
    wg_cache_entry *entry = waiter->entry;
    free_waiter(waiter);
    wg_chunk_supply_abandon(supply, entry);
}

void wg_waiters_clear(wg_stream *stream)
{
    WG_LIST_EACH (link, &stream->waiters)
        abandon_waiter(WG_OWNER(link, waiter_request, in_stream));
}

void wg_waiters_review(wg_stream *stream)
{
    WG_LIST_EACH (link, &stream->waiters) {
        waiter_request *waiter = WG_OWNER(link, waiter_request, in_stream);
        if (wg_chunk_in_world(waiter->entry->at, wg_stream_context(stream)->setup->world->chunk_size))
            continue;
        wg_pack_failure(wg_channel_out(stream->channel), waiter->request,
                        &(wg_error){WG_INVALID, "with the new chunk_size this chunk is outside the world"});
        abandon_waiter(waiter);
    }
}
