#include "server/live/stream/stream.h"

#include "server/live/stream/backlog.h"
#include "server/live/stream/delivery.h"
#include "server/live/stream/new_chunk_rate.h"

#include <assert.h>
#include <stdlib.h>

/* How long views pass by a chunk that could not be loaded, and how often throttled streams are looked at. */
enum { RETRY_MS = 1000, THROTTLE_MS = 20 };

static void on_arrival(void *context, const wg_chunk_arrival *arrival)
{
    wg_streams *streams = context;
    wg_stream *requester = wg_table_get(&streams->by_channel, arrival->requester);
    if (requester)
        requester->source.turn.spent_us += arrival->spent_us;
    if (requester && arrival->is_new)
        wg_stream_charge(requester, 1);
    arrival->entry->retry_ms =
        arrival->error->status == WG_OK ? 0 : streams->base->context->now.steady_ms + RETRY_MS;
    wg_backlogs_take_arrival(streams, arrival);
    wg_waiters_answer(arrival);
    wg_deliver_arrival(streams, arrival);
}

wg_streams *wg_streams_open(const wg_live_base *base, size_t cache_bytes)
{
    wg_streams *streams = malloc(sizeof *streams);
    if (!streams)
        return NULL;
    *streams = (wg_streams){
        .base = base, .lights = wg_light_index_new(base->context), .horizons = wg_horizons_new(base)};
    wg_list_init(&streams->held_back);
    wg_list_init(&streams->throttled);
    wg_list_init(&streams->behind_writer);
    wg_cache_init(&streams->cache, cache_bytes, streams->lights, &streams->interests);
    streams->storing = wg_storing_open(base, &streams->cache);
    streams->supply = wg_chunk_supply_new(&(wg_chunk_supply_options){base, &streams->cache, streams->storing,
                                                                     streams->lights, on_arrival, streams});
    if (streams->lights && streams->horizons && streams->storing && streams->supply)
        return streams;
    wg_streams_close(streams, &(wg_error){0});
    return NULL;
}

wg_status wg_streams_close(wg_streams *streams, wg_error *error)
{
    if (!streams)
        return error->status;
    assert(streams->by_channel.count == 0 && streams->viewers == 0 && wg_list_empty(&streams->held_back));
    wg_horizons_free(streams->horizons);
    wg_chunk_supply_free(streams->supply);
    wg_storing_close(streams->storing, error);
    wg_cache_free(&streams->cache);
    wg_interest_index_free(&streams->interests);
    wg_light_index_free(streams->lights);
    wg_table_free(&streams->by_channel);
    free(streams);
    return error->status;
}

void wg_streams_reset(wg_streams *streams, int64_t rev, wg_light_types *types)
{
    wg_storing_reset(streams->storing);
    wg_cache_empty(&streams->cache);
    wg_horizons_reset(streams->horizons, rev);
    wg_light_index_reset(streams->lights, types);
    wg_chunk_supply_invalidate(streams->supply, &(wg_delta){.rev = rev});
}

void wg_streams_begin_step(wg_streams *streams)
{
    wg_streams_wake_throttled(streams);
    wg_horizons_begin_step(streams->horizons);
    for (wg_link *link;
         wg_storing_has_room(streams->storing) && (link = wg_list_pop(&streams->behind_writer));)
        wg_channel_wake(WG_OWNER(link, wg_stream, in_behind_writer)->channel);
}

void wg_streams_trim_cache(wg_streams *streams)
{
    /* Tiles may take up to half of the cache from chunks, and also whatever chunks leave unused. */
    size_t all = streams->cache.max_bytes;
    size_t for_chunks = streams->cache.bytes < all / 2 ? streams->cache.bytes : all / 2;
    wg_cache_trim(&streams->cache, wg_horizons_trim_cache(streams->horizons, all - for_chunks));
}

int64_t wg_streams_end_step(wg_streams *streams)
{
    return wg_sooner(wg_sooner(wg_storing_step(streams->storing), wg_horizons_end_step(streams->horizons)),
                     wg_list_empty(&streams->throttled) ? INT64_MAX : THROTTLE_MS);
}

wg_storing *wg_streams_storing(const wg_streams *streams)
{
    return streams->storing;
}

wg_stream_figures wg_streams_figures(const wg_streams *streams)
{
    wg_tile_figures tiles = wg_horizons_figures(streams->horizons);
    return (wg_stream_figures){
        .viewers = streams->viewers,
        .chunks_sent = streams->chunks_sent,
        .cache_bytes = streams->cache.bytes + tiles.cache_bytes,
        .cache_chunks = streams->cache.chunks,
        .supply = wg_chunk_supply_figures(streams->supply),
        .storing = wg_storing_get_figures(streams->storing),
        .lights = wg_light_index_figures(streams->lights),
        .tiles = tiles,
    };
}

static bool start_job(wg_job_source *source)
{
    wg_stream *stream = (wg_stream *)source;
    if (wg_channel_failure(stream->channel) || wg_stream_context(stream)->paused ||
        !wg_stream_has_allowance(stream))
        return false;
    if (!wg_storing_has_room(stream->all->storing)) {
        wg_list_push_once(&stream->all->behind_writer, &stream->in_behind_writer);
        return false;
    }
    return wg_waiters_request(stream) ||
           (wg_channel_has_room(stream->channel) && wg_stream_request_for_viewers(stream));
}

wg_stream *wg_stream_open(wg_streams *streams, wg_channel *channel)
{
    const wg_live_context *context = streams->base->context;
    wg_stream *stream = malloc(sizeof *stream);
    if (!stream)
        return NULL;
    /* The allowance is cut down to its role's when it is first used. */
    *stream = (wg_stream){.source.start = start_job,
                          .all = streams,
                          .channel = channel,
                          .interests = {.stream = stream, .index = &streams->interests},
                          .tiers = wg_tiers_open(context, streams->lights, channel),
                          .horizon = wg_horizon_open(streams->horizons, channel),
                          .allowance = INFINITY,
                          .allowance_at_ms = context->now.steady_ms};
    wg_list_init(&stream->busy_viewers);
    wg_list_init(&stream->waiters);
    if (stream->tiers && stream->horizon &&
        wg_table_put(&streams->by_channel, wg_channel_id(channel), stream))
        return stream;
    wg_tiers_close(stream->tiers);
    wg_horizon_close(stream->horizon);
    free(stream);
    return NULL;
}

void wg_stream_close(wg_stream *stream)
{
    if (!stream)
        return;
    wg_backlog_discard(stream);
    wg_viewers_clear(stream);
    wg_waiters_clear(stream);
    wg_tiers_close(stream->tiers);
    wg_horizon_close(stream->horizon);
    wg_turn_leave(&stream->source.turn);
    wg_link_remove(&stream->in_behind_writer);
    wg_link_remove(&stream->in_throttled);
    wg_table_remove(&stream->all->by_channel, wg_channel_id(stream->channel));
    free(stream);
}

void wg_stream_set_compression(wg_stream *stream, bool compressed)
{
    /* What is under way would wait for one encoding and get the other. */
    if (wg_list_empty(&stream->waiters) && wg_list_empty(&stream->busy_viewers))
        stream->encoding = compressed ? WG_COMPRESSED : WG_PLAIN;
    wg_horizon_set_compression(stream->horizon, wg_stream_is_compressed(stream));
}

bool wg_stream_is_compressed(const wg_stream *stream)
{
    return stream->encoding == WG_COMPRESSED;
}

void wg_stream_set_patches(wg_stream *stream, bool takes_patches)
{
    assert(!stream->backlog);
    size_t cursor = 0;
    for (wg_interest *interest; takes_patches != stream->takes_patches &&
                                (interest = wg_interests_next(&stream->interests, &cursor));) {
        const wg_cache_entry *entry = wg_interest_entry(interest);
        interest->sent_rev = entry ? entry->rev : 0;
    }
    stream->takes_patches = takes_patches;
}

bool wg_stream_takes_patches(const wg_stream *stream)
{
    return stream->takes_patches;
}

void wg_stream_flush_backlog(wg_stream *stream)
{
    assert(wg_stream_context(stream)->paused);
    wg_backlog_advance(stream);
    wg_backlog_discard(stream);
}

void wg_stream_wake(wg_stream *stream)
{
    wg_backlog_advance(stream);
    /* A request may come to need other parts than it missed, as when the role changes. */
    wg_waiters_answer_cached(stream);
    wg_stream_deliver(stream);
    if (!stream->backlog)
        wg_tiers_send(stream->tiers);
    wg_horizon_wake(stream->horizon);
    if (!wg_list_empty(&stream->waiters) || !wg_list_empty(&stream->busy_viewers))
        wg_job_scheduler_ask(stream->all->base->jobs, WG_LANE_WORKER, &stream->source);
}

void wg_stream_restart(wg_stream *stream)
{
    wg_viewers_restart(stream, "with the new chunk_size, ");
    wg_waiters_review(stream);
}
