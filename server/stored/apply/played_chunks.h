/* Finds where players have built and sculpted, before a definition was applied and while it is. It tells the
 * keeping of those chunks, and the worklist of the features that sculpting has moved. */
#ifndef WG_PLAYED_CHUNKS_H
#define WG_PLAYED_CHUNKS_H

#include "server/stored/apply/keeping.h"

/* Starts zeroed, except for the first fields. */
typedef struct wg_played_chunks {
    wg_keeping *keeping;
    wg_worklist *worklist;
    bool is_served;

    int64_t edited_cursor, sculpted_cursor;
    WG_LIST(wg_chunk_coord) found; /* and not yet kept, since that takes longer than finding them */
    wg_arena page;
} wg_played_chunks;

/* Goes on for a little. Returns true if it has caught up, or on failure. */
bool wg_played_chunks_step(wg_played_chunks *played, wg_workspace *workspace, wg_error *error);

void wg_played_chunks_free(wg_played_chunks *played);

#endif
