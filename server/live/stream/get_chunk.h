/* `get_chunk`: one chunk, from the cache or as soon as it is there. */
#ifndef WG_GET_CHUNK_H
#define WG_GET_CHUNK_H

#include "server/live/base/request.h"
#include "server/live/stream/chunk_supply.h"

typedef struct wg_stream wg_stream;

void wg_stream_get_chunk(wg_stream *stream, wg_incoming call, wg_chunk_coord at, unsigned layers);

/* ---- For the rest of this folder. A waiter is a request that missed the cache. ---- */

/* Starts a job for the first waiter that needs one. False if none does. */
bool wg_waiters_request(wg_stream *stream);

/* Both answer the waiters that they can: wg_waiters_answer among those of a chunk that has arrived, and
 * wg_waiters_answer_cached among those of one stream. */
void wg_waiters_answer(const wg_chunk_arrival *arrival);
void wg_waiters_answer_cached(wg_stream *stream);

/* When an edit overtakes the entry's job, wg_waiters_overtake calls `hold` for the stream of each waiter.
 * When that job ends, wg_waiters_answer_outdated answers one stream's waiters with what it has brought. */
void wg_waiters_overtake(wg_cache_entry *entry, void (*hold)(wg_stream *stream, wg_cache_entry *entry));
void wg_waiters_answer_outdated(wg_stream *stream, const wg_chunk_arrival *arrival);

/* After a reload: fails the waiters that the new world cannot answer. */
void wg_waiters_review(wg_stream *stream);

/* Frees the stream's waiters unanswered. */
void wg_waiters_clear(wg_stream *stream);

#endif
