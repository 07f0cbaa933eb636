/* How many unexplored chunks a stream may cause each second: the limits `new_chunks` and `editor_new_chunks`.
 */
#ifndef WG_NEW_CHUNK_RATE_H
#define WG_NEW_CHUNK_RATE_H

#include "server/live/stream/state.h"

/* Whether the stream may start jobs. If it may not, this throttles it. */
bool wg_stream_has_allowance(wg_stream *stream);

/* Counts chunks that were generated for the stream. */
void wg_stream_charge(wg_stream *stream, double chunks);

/* Charges for a chunk that could not be made. One failure costs as much as many chunks, so that a failing
 * disk is not hammered. */
void wg_stream_charge_failure(wg_stream *stream);

/* Lists the stream as throttled: the first later step in which it has allowance wakes it. */
void wg_stream_throttle(wg_stream *stream);

/* Wakes the throttled streams that may go on. */
void wg_streams_wake_throttled(wg_streams *streams);

#endif
