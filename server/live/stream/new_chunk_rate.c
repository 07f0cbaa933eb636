#include "server/live/stream/new_chunk_rate.h"

static double chunks_per_second(const wg_stream *stream)
{
    const wg_limits *limits = &wg_stream_context(stream)->setup->limits;
    return (double)(wg_channel_role(stream->channel) >= WG_ROLE_EDITOR ? limits->editor_new_chunks
                                                                       : limits->new_chunks);
}

/* Up to two seconds' worth can be saved, which by default is a whole view. */
static void refill(wg_stream *stream)
{
    int64_t now_ms = wg_stream_context(stream)->now.steady_ms;
    double rate = chunks_per_second(stream);
    stream->allowance =
        wg_min(stream->allowance + rate * (double)(now_ms - stream->allowance_at_ms) / 1000, 2 * rate);
    stream->allowance_at_ms = now_ms;
}

void wg_stream_throttle(wg_stream *stream)
{
    wg_list_push_once(&stream->all->throttled, &stream->in_throttled);
}

bool wg_stream_has_allowance(wg_stream *stream)
{
    refill(stream);
    if (stream->allowance <= 0)
        wg_stream_throttle(stream);
    return stream->allowance > 0;
}

void wg_stream_charge(wg_stream *stream, double chunks)
{
    refill(stream);
    stream->allowance -= chunks;
}

void wg_stream_charge_failure(wg_stream *stream)
{
    enum { FAILURES_A_SECOND = 32 };
    wg_stream_charge(stream, chunks_per_second(stream) / FAILURES_A_SECOND);
}

void wg_streams_wake_throttled(wg_streams *streams)
{
    WG_LIST_EACH (link, &streams->throttled) {
        wg_stream *stream = WG_OWNER(link, wg_stream, in_throttled);
        if (!wg_stream_has_allowance(stream))
            continue;
        wg_link_remove(link);
        wg_channel_wake(stream->channel);
    }
}
