/* Brings back removed features when their `restore_after` is up. The times are in the registry, so they
 * outlast a restart; the loop knows only the soonest. */
#ifndef WG_TIMERS_H
#define WG_TIMERS_H

#include "server/live/edit/writes.h"

/* Starts zeroed, except for `writes`. */
typedef struct wg_timers {
    wg_writes *writes;
    bool out; /* its edit is with the writer */
} wg_timers;

/* Starts an edit if any timer is due, and returns the milliseconds until the next one is. */
int64_t wg_timers_step(wg_timers *timers);

#endif
