/* Streaming: the chunks that each client sees, the cache that they share, and the storing of new ones. */
#ifndef WG_STREAM_H
#define WG_STREAM_H

#include "server/live/stream/deltas.h"
#include "server/live/stream/get_chunk.h"
#include "server/live/stream/view.h"
#include "server/live/tiles/horizon.h"

/* ---- The streams of all clients ---- */

typedef struct wg_stream_figures {
    uint64_t viewers, chunks_sent, cache_bytes, cache_chunks;
    wg_supply_figures supply;
    wg_storing_figures storing;
    wg_light_figures lights;
    wg_tile_figures tiles;
} wg_stream_figures;

/* NULL if memory runs out. Call wg_streams_reset next. */
wg_streams *wg_streams_open(const wg_live_base *base, size_t cache_bytes);

/* Every stream must be closed, and no job may be out. Fails if chunks that were streamed could not be
 * stored. */
wg_status wg_streams_close(wg_streams *streams, wg_error *error);

/* For a new definition, while no job is out: forgets every chunk, and takes over `types`. */
void wg_streams_reset(wg_streams *streams, int64_t rev, wg_light_types *types);

/* In each step, call wg_streams_begin_step before sending, wg_streams_trim_cache between sending and starting
 * jobs, and wg_streams_end_step last. That returns the milliseconds until the next step is due. */
void wg_streams_begin_step(wg_streams *streams);
void wg_streams_trim_cache(wg_streams *streams);
int64_t wg_streams_end_step(wg_streams *streams);

wg_storing *wg_streams_storing(const wg_streams *streams);
wg_stream_figures wg_streams_figures(const wg_streams *streams);

/* ---- One client's ---- */

/* NULL if memory runs out. */
wg_stream *wg_stream_open(wg_streams *streams, wg_channel *channel);
void wg_stream_close(wg_stream *stream);

/* Sets whether the stream's chunks are compressed; at first they are not. While the client is owed chunks,
 * the setting does not change. */
void wg_stream_set_compression(wg_stream *stream, bool compressed);
bool wg_stream_is_compressed(const wg_stream *stream);

/* Sets whether sculpting reaches the client as the `ground` of deltas, and not as whole chunks. */
void wg_stream_set_patches(wg_stream *stream, bool takes_patches);
bool wg_stream_takes_patches(const wg_stream *stream);

/* Before a reload's `reset`: sends all that waits, which is about the old world. */
void wg_stream_flush_backlog(wg_stream *stream);

/* Sends the chunks and tiers that are at hand, while the channel has room, and asks for a turn to load
 * others. */
void wg_stream_wake(wg_stream *stream);

/* Call it after wg_streams_reset. It forgets what the client held, and streams its views again. */
void wg_stream_restart(wg_stream *stream);

#endif
