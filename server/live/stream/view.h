/* `view` and `unview`: which chunks a session's viewers want and keep. A move costs only the rim
 * of its disc. */
#ifndef WG_VIEW_H
#define WG_VIEW_H

#include "server/live/state.h"

/* Tells the client to forget these. */
void wg_send_drop(wg_session *session, const wg_chunk_coord *chunks, size_t count);

/* After a reload: the session holds nothing, and its viewers want their discs again. */
void wg_viewers_restart(wg_session *session);

/* Frees all of a session's viewers and interests. */
void wg_viewers_clear(wg_session *session);

#endif
