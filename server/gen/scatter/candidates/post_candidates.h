/* The candidates of a rule that `has_posts`. Each belongs to the cell in which it lies, and its try is its
 * number among those of that cell. */
#ifndef WG_POST_CANDIDATES_H
#define WG_POST_CANDIDATES_H

#include "server/gen/scatter/candidates/candidate.h"

/* As wg_find_grid_candidates, for all the rule's targets. */
void wg_find_post_candidates(wg_scatter *scatter, wg_cells cells);

#endif
