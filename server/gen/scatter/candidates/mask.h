/* The filters that are cheap only for many candidates at once: a rule's `mask`, and keeping wide things off
 * the shore. They come after all the others that need no rival, so only survivors pay for them. Running out
 * of memory fails the generator's arena. */
#ifndef WG_MASK_H
#define WG_MASK_H

#include "server/gen/scatter/candidates/candidate.h"

/* Sets the fate of those of these candidates that have passed so far, and do not pass these. A mask raises
 * the rank of the rest. */
void wg_filter_together(const wg_scatter *scatter, wg_candidate *candidates, size_t count);

/* The same for the scatter's own candidates, from the one at `first`. Those that fail are counted and
 * dropped. */
void wg_thin_candidates(wg_scatter *scatter, size_t first);

/* How much of its chance the rule's mask leaves at one place, from 0 to 1. */
double wg_mask_share(const wg_scatter *scatter, wg_vec3 point, wg_vec3 normal);

#endif
