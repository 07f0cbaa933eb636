/* `view` and `unview`: a client's viewers, and what they ask for. */
#ifndef WG_VIEW_H
#define WG_VIEW_H

#include "server/live/base/request.h"
#include "server/live/stream/view_params.h"

typedef struct wg_stream wg_stream;

void wg_stream_view(wg_stream *stream, wg_incoming call, const wg_view *view);
void wg_stream_unview(wg_stream *stream, wg_incoming call, int64_t viewer_id);

/* Forgets what the client holds, and streams each viewer's disc again. If the discs are over its limit the
 * client is dismissed, with an error that begins with `cause`. */
void wg_viewers_restart(wg_stream *stream, const char *cause);

/* Call it when the channel's area may have changed. Chunks beyond it are dropped, and the viewers stream what
 * it has gained. */
void wg_stream_follow_area(wg_stream *stream);

/* ---- For the rest of this folder ---- */

/* Frees all of a stream's viewers and interests. */
void wg_viewers_clear(wg_stream *stream);

#endif
