/* Which lights are high, low and off for each viewer. */
#ifndef WG_TIERS_H
#define WG_TIERS_H

#include "server/live/edit/changeset.h"
#include "server/live/state.h"

/* Gives an entry its lights, and takes ownership of them. Beyond the limit, those of an entry that had none
 * are dropped, and stay off. */
void wg_index_lamps(wg_live *live, wg_cache_entry *entry, wg_lamps *lamps);

/* The session has just got this chunk, or lost its features: its viewers nearby must look again. */
void wg_tiers_notice(wg_session *session, const wg_cache_entry *entry);

/* Follows an edit, after its delta has been sent. */
void wg_tiers_follow(wg_live *live, const wg_delta *delta);

/* Sends `lights` if any tier has changed for a viewer that is marked stale. */
void wg_tiers_update(wg_session *session, wg_viewer *viewer);

static inline void wg_tiers_mark_stale(wg_session *session, wg_viewer *viewer)
{
    if (!wg_link_listed(&viewer->in_stale))
        wg_list_push(&session->stale_viewers, &viewer->in_stale);
}

#endif
