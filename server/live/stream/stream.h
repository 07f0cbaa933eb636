/* Sends sessions their chunks, nearest first, and shares the workers between them. */
#ifndef WG_STREAM_H
#define WG_STREAM_H

#include "server/live/state.h"

/* Sends what is at hand to the sessions that have been woken, then starts jobs, one for each session in turn.
 * Jobs are started only as workers come free, so they are always the nearest chunks that are still wanted. */
void wg_stream_step(wg_live *live);

/* Frees a session's unanswered get_chunk requests. */
void wg_waiters_clear(wg_session *session);

/* After a reload: fails those of them that the new world cannot answer. */
void wg_waiters_review(wg_session *session);

#endif
