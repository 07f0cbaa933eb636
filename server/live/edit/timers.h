/* Brings back removed features when their `restore_after` is up. The times are in the registry, so they
 * outlast a restart; the loop knows only the soonest. */
#ifndef WG_TIMERS_H
#define WG_TIMERS_H

#include "server/live/state.h"

/* Starts an edit if any is due, and returns the milliseconds until one will be. */
int64_t wg_timers_step(wg_live *live);

#endif
