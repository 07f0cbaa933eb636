/* An edit that is on disk, and what each holder of its chunks is sent of it. */
#ifndef WG_PUBLISHED_H
#define WG_PUBLISHED_H

#include "server/live/stream/state.h"

typedef struct wg_published {
    wg_shared shared;
    wg_delta delta;
    wg_arena memory;
} wg_published;

/* Takes over `memory`, in which the delta lives. If memory runs out it returns NULL, and the caller keeps
 * `memory`. */
wg_published *wg_published_make(const wg_delta *delta, const wg_visibilities *visibilities, wg_arena *memory);

/* Whether the client must have the whole chunk, or have dropped it, before this edit. */
static inline bool wg_interest_needs_whole(const wg_interest *interest, const wg_published *edit,
                                           const wg_delta_chunk *chunk)
{
    return interest->held && interest->sent_rev < edit->delta.rev && chunk->ground_changed &&
           !(chunk->patch && interest->stream->takes_patches);
}

/* Whether a client that does not need the whole chunk is sent the edit's part for it. An edit that the chunk
 * already had when it was sent is not told again. */
static inline bool wg_interest_gets_part(const wg_interest *interest, const wg_published *edit,
                                         const wg_delta_chunk *chunk)
{
    return interest->sent_rev < edit->delta.rev &&
           interest->held & (chunk->patch ? ~0U : (unsigned)WG_LAYER_FEATURES);
}

/* Writes one chunk of the stream's `delta`, whose `delta_parts` has counted all that are still to come. */
void wg_stream_write_part(const wg_interest *interest, wg_published *edit, const wg_delta_chunk *chunk);

/* Call wg_interest_follow_lights once the client has been told of the edit, and wg_streams_index_lights as
 * soon as the edit is published. */
void wg_interest_follow_lights(const wg_interest *interest, const wg_delta_chunk *chunk);
void wg_streams_index_lights(wg_streams *streams, const wg_delta_chunk *chunk);

/* Fails the channel of every stream with an interest in the chunk. Call it when memory has run out for
 * something that they cannot go on without. */
void wg_streams_fail_interested(const wg_streams *streams, wg_chunk_coord at);

#endif
