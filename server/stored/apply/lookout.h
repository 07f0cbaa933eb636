/* Finds where players have built and sculpted, before a definition was applied and while it is. It tells the
 * keeping of those chunks, and the worklist of the features that sculpting has moved. */
#ifndef WG_LOOKOUT_H
#define WG_LOOKOUT_H

#include "server/stored/apply/keeping.h"

/* Starts zeroed, except for the first fields. */
typedef struct wg_lookout {
    wg_keeping *keeping;
    wg_worklist *worklist;
    bool is_served;

    int64_t edited_cursor, sculpted_cursor;
    WG_LIST(wg_chunk_coord) found; /* and not yet kept, since that takes longer than finding them */
    wg_arena page;
} wg_lookout;

/* Goes on for a little. Returns true if it has caught up, or on failure. */
bool wg_lookout_step(wg_lookout *lookout, wg_workspace *workspace, wg_error *error);

void wg_lookout_free(wg_lookout *lookout);

#endif
