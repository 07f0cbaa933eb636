#include "server/live/stream/deltas.h"

#include "proto/pack.h"
#include "server/live/stream/state.h"

/* The first pass counts each stream's chunks, and the second writes them: the header goes
 * before the first. */
static void offer_chunk(wg_cache_entry *entry, const wg_delta *delta, const wg_delta_chunk *chunk,
                        bool writing)
{
    WG_LIST_EACH (link, &entry->interests) {
        const wg_interest *interest = WG_OWNER(link, wg_interest, in_entry);
        wg_stream *stream = interest->stream;
        if (!(interest->held & WG_LAYER_FEATURES))
            continue;
        if (!writing) {
            stream->delta_chunks++;
            continue;
        }
        if (stream->delta_chunks > 0 && wg_channel_keeps_up(stream->channel)) {
            wg_buffer *out = wg_channel_out(stream->channel);
            wg_pack_notification(out, "delta");
            wg_pack_map(out, 2);
            wg_pack_int(wg_pack_key(out, "rev"), delta->rev);
            wg_pack_array(wg_pack_key(out, "chunks"), stream->delta_chunks);
        }
        stream->delta_chunks = 0;
        if (!wg_channel_failure(stream->channel))
            wg_buffer_append(wg_channel_out(stream->channel), chunk->bytes, chunk->size);
    }
}

static void send_delta(wg_streams *streams, const wg_delta *delta)
{
    for (int pass = 0; pass < 2; pass++) {
        for (const wg_delta_chunk *chunk = delta->chunks; chunk < delta->chunks + delta->count; chunk++) {
            wg_cache_entry *entry = wg_cache_find(&streams->cache, chunk->at);
            if (entry)
                offer_chunk(entry, delta, chunk, pass == 1);
        }
    }
}

static void follow_lights(wg_streams *streams, const wg_delta_chunk *chunk, bool upserts)
{
    wg_cache_entry *entry =
        wg_delta_chunk_has_lights(chunk) ? wg_cache_find(&streams->cache, chunk->at) : NULL;
    if (!entry)
        return;
    bool indexed = upserts || wg_light_index_edit(streams->lights, chunk);
    WG_LIST_EACH (link, &entry->interests) {
        const wg_interest *interest = WG_OWNER(link, wg_interest, in_entry);
        if (!indexed)
            wg_channel_fail(interest->stream->channel, "out of memory");
        else if (interest->held & WG_LAYER_FEATURES)
            wg_tiers_follow(interest->stream->tiers, chunk, upserts);
    }
}

void wg_streams_publish(wg_streams *streams, const wg_delta *delta)
{
    send_delta(streams, delta);
    wg_chunk_supply_invalidate(streams->supply, delta);
    for (int upserts = 0; upserts < 2; upserts++)
        for (size_t i = 0; i < delta->count; i++)
            follow_lights(streams, &delta->chunks[i], upserts);
}
