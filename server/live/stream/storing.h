/* Getting new chunks to disk, and riding out a disk that is full or locked.
 *
 * A chunk that cannot be stored is still safe to stream: it is a pure function of the definition, and an edit
 * stores its own chunks. So while writes fail, streaming carries on, and the writes are tried again each
 * second. */
#ifndef WG_STORING_H
#define WG_STORING_H

#include "server/live/base/base.h"
#include "server/live/stream/cache.h"
#include "server/stored/jobs/store_job.h"

typedef struct wg_storing wg_storing;

typedef struct wg_storing_figures {
    uint64_t stored, pending, given_up;
} wg_storing_figures;

/* NULL if memory runs out. */
wg_storing *wg_storing_open(const wg_live_base *base, wg_cache *cache);

/* Call it only when no write is out. Fails if any chunk could not be stored. */
wg_status wg_storing_close(wg_storing *storing, wg_error *error);

/* Takes over `store`. The entry stays cached while the writer has that job. */
void wg_storing_add(wg_storing *storing, wg_cache_entry *entry, wg_store_job *store);

/* Does what is due, and returns the milliseconds until more is due. */
int64_t wg_storing_step(wg_storing *storing);

/* False while the writer is so far behind that generation should wait. */
bool wg_storing_has_room(const wg_storing *storing);

/* Sends a few of the failed writes out again. If they go through, the rest follow them. */
void wg_storing_retry(wg_storing *storing);

/* For a new definition: gives up the failed writes, and forgets their failure. Call it only when no write is
 * out. */
void wg_storing_reset(wg_storing *storing);

/* Why chunks cannot be stored now, or NULL. */
const char *wg_storing_failure(const wg_storing *storing);

wg_storing_figures wg_storing_get_figures(const wg_storing *storing);

#endif
