/* How many unexplored chunks a stream may cause each second: the limits `new_chunks` and `editor_new_chunks`.
 */
#ifndef WG_ALLOWANCE_H
#define WG_ALLOWANCE_H

#include "server/live/stream/state.h"

/* Whether it may start jobs. If not it is throttled. */
bool wg_stream_has_allowance(wg_stream *stream);

/* Counts chunks that were generated for it. */
void wg_stream_charge(wg_stream *stream, double chunks);

/* Counts a chunk that could not be made as many, so that a failing disk is not hammered. */
void wg_stream_charge_failure(wg_stream *stream);

/* Has it woken in a moment, or when it next may start jobs. */
void wg_stream_throttle(wg_stream *stream);

/* Wakes the throttled streams that may go on. */
void wg_streams_wake_throttled(wg_streams *streams);

#endif
