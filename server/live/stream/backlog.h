/* A stream is held back while it needs a chunk before it may hear of some edit. Its deltas then wait in a
 * backlog, its replies wait behind them, and its requests stay unread. No other stream waits for it, and the
 * writer loads no chunk for it. There are two causes.
 *
 * An edit has overtaken the job that is loading its next chunk. Loading that again could go on for ever, so
 * the outdated chunk is sent in its place among the deltas.
 *
 * An edit has changed the ground of a chunk that it holds. That is sent again as soon as a job has brought
 * it, which may be several edits later, and what those did to it is left out of their deltas. */
#ifndef WG_BACKLOG_H
#define WG_BACKLOG_H

#include "server/live/stream/published.h"

/* Both hold the stream back, if it is not already: wg_backlog_await for an overtaken job, and
 * wg_backlog_begin for changed ground. */
void wg_backlog_await(wg_stream *stream, wg_cache_entry *entry);
void wg_backlog_begin(wg_stream *stream);

/* Queues an edit for a stream, which must be held back. Adding the same edit again does nothing. */
void wg_backlog_add(wg_stream *stream, wg_published *edit);

/* Sends what can be sent, asks for the chunks that are missing, and lets the stream go once nothing is
 * left. */
void wg_backlog_advance(wg_stream *stream);

/* Call it when a job has ended, so that the streams that are held back for its chunk go on. */
void wg_backlogs_take_arrival(wg_streams *streams, const wg_chunk_arrival *arrival);

/* Forgets the backlog unsent, and lets the replies go. */
void wg_backlog_discard(wg_stream *stream);

#endif
