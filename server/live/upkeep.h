/* Looks after the database's files while the world runs. Once a second, and sooner after edits, it makes the
 * writer check the files, trim the log and measure them. If they are displaced it rescues what they held. */
#ifndef WG_LIVE_UPKEEP_H
#define WG_LIVE_UPKEEP_H

#include "server/live/base/base.h"
#include "server/live/edit/writes.h"
#include "server/live/health.h"

typedef struct wg_upkeep wg_upkeep;

/* NULL if memory runs out. */
wg_upkeep *wg_upkeep_new(const wg_live_base *base, const wg_writes *writes);

/* These two use the writer themselves, so no other thread may have it. wg_upkeep_start must be called before
 * the world's rev is read, since it skips the revs of lost edits. wg_upkeep_close frees the upkeep, and fails
 * if the writer is displaced. */
wg_status wg_upkeep_start(wg_upkeep *upkeep, wg_workspace *writer, wg_error *error);
wg_status wg_upkeep_close(wg_upkeep *upkeep, wg_error *error);

/* Starts its job if that is due, and returns the milliseconds until it next will be. */
int64_t wg_upkeep_step(wg_upkeep *upkeep);

const wg_health *wg_upkeep_health(const wg_upkeep *upkeep);

#endif
