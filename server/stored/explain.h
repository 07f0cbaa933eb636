/* Why a rule, a place or a path comes out as it does in an area, by the definition alone: stored features and
 * edits play no part. */
#ifndef WG_EXPLAIN_H
#define WG_EXPLAIN_H

#include "server/stored/reading/workspace.h"

#include <jansson.h>

/* WG_NOT_FOUND, with a suggestion, unless `name` is a feature rule. */
const wg_rule *wg_find_rule(const wg_world *world, const char *name, wg_error *error);

/* Adds every chunk of `area` to `trace`. */
wg_status wg_explain(wg_workspace *workspace, const wg_disc *area, wg_trace *trace, wg_error *error);

/* The result of `explain`: a new reference, or NULL if memory runs out. */
json_t *wg_explanation(const wg_disc *area, const wg_trace *trace);

/* The same for whatever has this name: a place, a path or a rule. NULL with the error. */
json_t *wg_explain_named(wg_workspace *workspace, const char *name, const wg_disc *area, wg_error *error);

#endif
