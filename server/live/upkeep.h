/* Looks after the database's files, once a second: it trims the log, and measures both. */
#ifndef WG_LIVE_UPKEEP_H
#define WG_LIVE_UPKEEP_H

#include "server/live/base/base.h"
#include "storage/upkeep.h"

typedef struct wg_upkeep wg_upkeep;

/* NULL if memory runs out. When it is freed its job is not out. */
wg_upkeep *wg_upkeep_new(const wg_live_base *base);
void wg_upkeep_free(wg_upkeep *upkeep);

/* Starts its job if that is due, and returns the milliseconds until it next will be. */
int64_t wg_upkeep_step(wg_upkeep *upkeep);

/* As it was last measured. */
wg_registry_size wg_upkeep_size(const wg_upkeep *upkeep);
void wg_upkeep_set_size(wg_upkeep *upkeep, wg_registry_size size);

#endif
