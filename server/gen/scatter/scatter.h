/* Runs rules over one chunk: candidates, then spacing and rivals, then occupancy. Running out of memory fails
 * the generator's arena. */
#ifndef WG_SCATTER_H
#define WG_SCATTER_H

#include "server/gen/scatter/base/chunk_work.h"

/* Once the zones are known: fills in `claims`, `rules` and `rings`, for the stages that will run. */
void wg_list_rules(wg_chunk_work *work, bool storing, bool decorating);

/* Runs either the stored rules or decoration. Any rule in `rules_run` is skipped: one that has become
 * decoration since it was stored still has its features here. */
void wg_run_rules(wg_chunk_work *work, bool stored, const char *rules_run);

/* Once all rules have run: moves the traced rule's candidates that were displaced to that count. */
void wg_trace_displaced(const wg_chunk_work *work);

#endif
