/* Why a rule places what it does in an area, by the definition alone: stored features and edits play no part.
 */
#ifndef WG_EXPLAIN_H
#define WG_EXPLAIN_H

#include "server/live/worker.h"

/* WG_NOT_FOUND, with a suggestion, unless `name` is a feature rule. */
const wg_rule *wg_find_rule(const wg_world *world, const char *name, wg_error *error);

/* Adds every chunk of `area` to `trace`. */
wg_status wg_explain(wg_worker *worker, const wg_disc *area, wg_trace *trace, wg_error *error);

/* Writes the result of `explain`. */
void wg_pack_explanation(wg_buffer *out, const wg_disc *area, const wg_trace *trace);

#endif
