/* Runs one rule over one chunk. */
#ifndef WG_SCATTER_H
#define WG_SCATTER_H

#include "server/gen/draft.h"
#include "server/gen/ground.h"

/* `patch` is the ground of the chunk `at`. */
void wg_scatter(const wg_world *world, const wg_rule *rule, wg_chunk_coord at, const wg_patch *patch,
                wg_draft *draft);

#endif
