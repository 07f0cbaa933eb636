/* Getting new chunks to disk, and riding out a disk that is full or locked.
 *
 * A chunk that cannot be stored is still safe to stream: it is a pure function of the definition, and an edit
 * stores its own chunks. So while writes fail, streaming carries on, and the writes are tried again each
 * second. */
#ifndef WG_STORING_H
#define WG_STORING_H

#include "server/live/state.h"
#include "server/stored/store_job.h"

/* Takes the job. The entry stays cached while the writer has it. */
void wg_storing_add(wg_live *live, wg_cache_entry *entry, wg_store_job *store);

/* New chunks are gathered for a moment, to share a commit. This lets the writer have them if it is time, and
 * returns the milliseconds until it will be. */
int64_t wg_storing_release(wg_live *live);

/* False while the writer is so far behind that generation should wait. */
bool wg_storing_has_room(const wg_live *live);

/* Notes how a write went, and logs when that differs from the last. */
void wg_storing_report(wg_live *live, const wg_error *outcome);

/* Does what is due, and returns the milliseconds until more will be. */
int64_t wg_storing_step(wg_live *live);

/* Sends up to `most` of the failed writes out again. */
void wg_storing_retry(wg_live *live, size_t most);

/* Gives up the failed writes. */
void wg_storing_forget(wg_live *live);

/* The same, and fails if there are any. */
wg_status wg_storing_close(wg_live *live, wg_error *error);

#endif
