/* A change to one viewer: which chunks and near batches its stream wants and keeps afterwards. It costs only
 * the rims of the viewer's discs. */
#ifndef WG_MOVE_H
#define WG_MOVE_H

#include "server/live/stream/state.h"
#include "server/live/stream/view_params.h"

/* WG_LIMIT if the stream may not keep `count` chunks. */
wg_status wg_stream_check_chunk_count(const wg_stream *stream, double count, wg_error *error);

/* The same check for what the stream would keep after a move. `spare` chunks may be about to go, and do not
 * count. */
wg_status wg_move_check(const wg_stream *stream, const wg_viewer *from, const wg_viewer *to, size_t spare,
                        wg_error *error);

/* Sends the drops, frees the queue of `from`, and gives `to` its own. `view` has the claims, and may be NULL.
 * Running out of memory half-way leaves the counts wrong, so it fails the channel. */
void wg_move_make(wg_stream *stream, const wg_viewer *from, wg_viewer *to, const wg_view *view);

/* Tells the client to forget every chunk that it holds or has claimed. Call wg_stream_forget_all next. */
void wg_stream_drop_all(wg_stream *stream);

/* Frees all of the stream's interests, with no message. */
void wg_stream_forget_all(wg_stream *stream);

#endif
