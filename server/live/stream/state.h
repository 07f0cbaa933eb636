/* The state of the streams, which only the files of this folder touch. */
#ifndef WG_STREAM_STATE_H
#define WG_STREAM_STATE_H

#include "server/live/lights/tiers.h"
#include "server/live/stream/chunk_supply.h"
#include "server/live/tiles/horizon.h"

/* The streams of all clients. */
typedef struct wg_streams {
    const wg_live_base *base;
    wg_light_index *lights;
    wg_interest_index interests;
    wg_cache cache;
    wg_storing *storing;
    wg_chunk_supply *supply;
    wg_horizons *horizons;
    wg_table by_channel;
    wg_link held_back;     /* streams that have a backlog */
    wg_link behind_writer; /* streams that wait until storing has room */
    wg_link throttled;     /* streams that wait for a moment, or for their allowance */
    uint64_t viewers, chunks_sent;
} wg_streams;

/* All that one client sees. */
typedef struct wg_stream {
    wg_job_source source;
    wg_streams *all;
    wg_channel *channel;
    wg_tiers *tiers;
    wg_horizon *horizon;
    wg_wire_form encoding; /* of the chunks that it gets */
    bool splits_near;      /* it has given a `near_radius`, so near batches travel apart from their chunks */
    bool takes_patches;    /* it has asked for `ground` in deltas, in place of whole chunks */
    wg_table viewers;
    wg_interests interests;
    wg_link busy_viewers; /* from a view until its `ready` */
    int64_t last_seq;
    wg_link waiters; /* get_chunk requests that missed the cache */

    double allowance; /* new chunks that it may still cause; negative when it is in debt */
    int64_t allowance_at_ms;
    wg_link in_throttled, in_behind_writer;

    struct wg_backlog *backlog; /* while it is held back; otherwise NULL */
    wg_link in_held_back;

    /* Only while a delta is being written. */
    size_t delta_parts;
    bool delta_begun;
} wg_stream;

/* A get_chunk that missed the cache. */
typedef struct wg_waiter {
    wg_link in_entry, in_stream;
    wg_stream *stream;
    wg_cache_entry *entry;
    int64_t request;
    unsigned layers;
    size_t cost; /* what the channel has promised for it */
} wg_waiter;

typedef struct wg_queued {
    wg_chunk_coord at;
    double distance2;
} wg_queued;

typedef struct wg_viewer {
    int64_t id;
    double position[3];
    double radius;              /* negative while it sees nothing */
    double near_radius;         /* infinite until it is given */
    double far_radius, horizon; /* 0 until they are given */
    wg_player_area area;        /* it wants and keeps only the chunks of this */
    unsigned layers;
    size_t shadow_budget;
    int64_t seq;
    wg_link in_busy;
    wg_queued *queue; /* chunks that may still have to be sent, nearest first */
    size_t count;
    size_t sent;      /* the head of the queue */
    size_t requested; /* those before this have been given a job, if they needed one */
} wg_viewer;

static inline const wg_live_context *wg_stream_context(const wg_stream *stream)
{
    return stream->all->base->context;
}

/* Whether there are features that it must not learn of. */
static inline bool wg_stream_is_censored(const wg_stream *stream)
{
    return wg_is_censored(wg_stream_context(stream), wg_channel_role(stream->channel));
}

static inline wg_interest *wg_interest_find(const wg_stream *stream, wg_chunk_coord at)
{
    return wg_interests_find(&stream->interests, at);
}

/* The cache's entry for its chunk, or NULL. */
static inline wg_cache_entry *wg_interest_entry(const wg_interest *interest)
{
    return wg_cache_find(&interest->stream->all->cache, interest->at);
}

/* Whether the chunk failed to load a moment ago. `entry` may be NULL. */
static inline bool wg_stream_must_pass_by(const wg_stream *stream, const wg_cache_entry *entry)
{
    return entry && wg_stream_context(stream)->now.steady_ms < entry->retry_ms;
}

/* Whether a client that holds the chunk's features also holds its near batches. */
static inline bool wg_interest_holds_near(const wg_interest *interest)
{
    return !interest->stream->splits_near || interest->held & WG_LAYER_NEAR;
}

/* The parts that make up these layers for the stream, with or without the near batches. */
static inline unsigned wg_stream_parts(const wg_stream *stream, unsigned layers, bool with_near)
{
    static const unsigned features[2][2] = {{WG_PART_DISTANT, WG_PART_DISTANT_CENSORED},
                                            {WG_LAYER_FEATURES, WG_PART_CENSORED}};
    if (!(layers & WG_LAYER_FEATURES))
        return layers;
    return (layers & ~(unsigned)WG_LAYER_FEATURES) | features[with_near][wg_stream_is_censored(stream)];
}

/* Whether the ground that the client holds has changed, and no delta can tell it how. */
static inline bool wg_interest_is_stale(const wg_interest *interest)
{
    const wg_cache_entry *entry = interest->held ? wg_interest_entry(interest) : NULL;
    return entry &&
           interest->sent_rev < (interest->stream->takes_patches ? entry->unpatched_rev : entry->ground_rev);
}

/* The parts from which these layers of a view are sent. */
static inline unsigned wg_stream_view_parts(const wg_stream *stream, unsigned layers)
{
    unsigned near = stream->splits_near && layers & WG_LAYER_FEATURES ? WG_PART_NEAR : 0;
    return wg_stream_parts(stream, layers, !stream->splits_near) | near;
}

/* The parts that must be at hand before the interest can be settled; 0 if it is settled already. The near
 * batches are made along with the rest, so that coming closer takes no second job. */
static inline unsigned wg_interest_needs(const wg_interest *interest)
{
    unsigned wanted = interest ? wg_interest_wanted(interest) : 0;
    if (!interest || (!interest->claimed && !(wanted & ~(unsigned)interest->held)))
        return 0;
    return wg_stream_view_parts(interest->stream, wanted | interest->claimed);
}

#endif
