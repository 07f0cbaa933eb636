/* Making a chunk for the cache. One job serves everyone who waits for it. */
#ifndef WG_CHUNK_JOB_H
#define WG_CHUNK_JOB_H

#include "server/live/state.h"

/* Called once the job is over and the entry may have its bytes. `error` is the job's. */
typedef void wg_chunk_arrival(wg_live *live, wg_cache_entry *entry, const wg_error *error);

/* Starts a job for an entry that has none. If it generates a new chunk, `session` is charged. */
void wg_chunk_request(wg_session *session, wg_cache_entry *entry, unsigned layers,
                      wg_chunk_arrival *on_arrival);

/* Someone has lost interest. If nobody is left, the job is dropped unless it has begun, and the entry
 * released. */
void wg_chunk_abandon(wg_live *live, wg_cache_entry *entry);

#endif
