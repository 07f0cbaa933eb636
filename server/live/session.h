/* One connection's share of each part of the live world. */
#ifndef WG_SESSION_H
#define WG_SESSION_H

#include "server/live/edit/writes.h"
#include "server/live/query/query_queue.h"
#include "server/live/stream/stream.h"

/* Its fields do not change while it is open. It is the owner of its channel. */
typedef struct wg_session {
    void *owner;
    wg_channel *channel;
    wg_stream *stream;
    wg_query_queue *queries;
    wg_editor *editor;
} wg_session;

/* NULL if memory runs out. */
wg_session *wg_session_open(const wg_live_base *base, wg_streams *streams, wg_writes *writes, void *owner);
void wg_session_close(wg_session *session);

/* Call it for a session's channel that has been woken. It sends what is at hand, and asks for turns to start
 * jobs. */
void wg_session_wake(wg_channel *channel);

#endif
