/* What becomes of a path in an area: its links or legs, and why any of them cannot be made. */
#ifndef WG_EXPLAIN_PATH_H
#define WG_EXPLAIN_PATH_H

#include "proto/space/coords.h"
#include "server/gen/base/generator.h"

#include <jansson.h>

/* A new reference, or NULL if memory runs out. */
json_t *wg_explain_path(const wg_generator *generator, const wg_path *path, const wg_disc *area);

/* {name, position}, likewise. `name` may be NULL. */
json_t *wg_json_of_spot(const char *name, wg_vec3 position);

#endif
