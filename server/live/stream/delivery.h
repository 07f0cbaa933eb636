/* Sends each viewer its chunks, nearest first, and asks for those that are missing. */
#ifndef WG_DELIVERY_H
#define WG_DELIVERY_H

#include "server/live/stream/state.h"

/* Sends what is at hand, while the channel has room, and `ready` for each view that is complete. */
void wg_stream_deliver(wg_stream *stream);

/* Starts a job for the viewer whose turn it is. False if none needs one. */
bool wg_stream_request_for_viewers(wg_stream *stream);

/* The parts of the chunk that the waiter's reply needs. */
unsigned wg_waiter_parts(const wg_waiter *waiter);

/* Starts a job for the chunk, unless it is loading or has these parts. Returns whether it did. */
bool wg_stream_request_chunk(wg_stream *stream, wg_chunk_coord at, unsigned parts);

/* Sends a chunk at once to the viewers that wait for it, since the next edit or eviction could take its bytes
 * away. */
void wg_deliver_arrival(const wg_streams *streams, const wg_chunk_arrival *arrival);

/* Whether the chunk is the next that one of the stream's viewers needs. */
bool wg_interest_is_next(const wg_interest *interest);

/* Sends an outdated chunk, if it is a viewer's next chunk and has what is wanted. */
void wg_interest_deliver_outdated(wg_interest *interest, const wg_chunk_arrival *arrival);

/* Sends a held chunk once more, with the layers that the client has of it. */
void wg_interest_send_again(wg_interest *interest, wg_encoded_chunk *chunk);

/* Tells the client to forget a held chunk. The viewers that want it stream it next, and end in another
 * `ready`. */
void wg_interest_drop(wg_interest *interest);

/* Writes the map of a chunk, at the end of a message. */
void wg_stream_pack_chunk(wg_stream *stream, wg_encoded_chunk *chunk, unsigned parts);

/* The entry's bytes in the stream's encoding, if they are cached with these parts and may be sent now. They
 * count as used. `entry` may be NULL. */
wg_encoded_chunk *wg_stream_cached(wg_stream *stream, wg_cache_entry *entry, unsigned parts);

/* Tells the client to forget these chunks, by `drop`; or their near batches, by `drop_near`. */
void wg_stream_send_drop(wg_stream *stream, const char *method, const wg_chunk_coord *chunks, size_t count);

#endif
