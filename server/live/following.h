/* Follows what other daemons do to a shared registry, and publishes their edits as this one's are. A live
 * world on a registry of its own has no such part. */
#ifndef WG_FOLLOWING_H
#define WG_FOLLOWING_H

#include "server/live/edit/writes.h"
#include "server/stored/jobs/follower.h"

typedef struct wg_following wg_following;

/* Both use the writer, while no other thread does. The first is NULL after a failure; the second takes NULL.
 */
wg_following *wg_following_open(const wg_live_base *base, wg_writes *writes, wg_workspace *writer,
                                wg_error *error);
void wg_following_close(wg_following *following);

/* Follows on from a place that has just been found, while no job is out. */
void wg_following_start_at(wg_following *following, const wg_journal_place *place);

/* Unless it is in step, nothing more is published until it starts at a new place. */
wg_standing wg_following_standing(const wg_following *following);

/* Notes that a new place was looked for in vain. */
void wg_following_note_failure(wg_following *following, const wg_error *failure);

/* Why the journal cannot be read now, or NULL. */
const char *wg_following_failure(const wg_following *following);

/* The journal may have grown. */
void wg_following_hint(wg_following *following);

/* Leaves the channel's requests unread until all that has been committed by now is published. If that takes
 * some seconds, the channel is dismissed instead, with an error for `request`. */
void wg_following_hold(wg_following *following, wg_channel *channel, int64_t request, int64_t rev);

/* Starts a look at the journal if one is due, and returns the milliseconds until the next step is. */
int64_t wg_following_step(wg_following *following);

#endif
