/* Finds one rule's candidates in a chunk and the ring around it, on all of its targets that are not
 * furnished.
 */
#ifndef WG_SEARCH_H
#define WG_SEARCH_H

#include "server/gen/scatter/base/chunk_work.h"
#include "server/gen/scatter/candidates/candidate.h"

/* False if the rule surely has none in the chunk itself, or none that count. */
bool wg_may_have_candidates(const wg_chunk_work *work, const wg_rule *rule);

/* Fills in all of `scatter`. It may leave out candidates whose points are beyond `wanted`, unless that is
 * NULL. Running out of memory fails the generator's arena. */
void wg_find_candidates(wg_chunk_work *work, const wg_rule *rule, const wg_rings *rings,
                        const wg_rect *wanted, wg_scatter *scatter);

/* For the `cluster_noise` of a scatter that has its rule and its region. NULL if memory runs out. */
const float *wg_cluster_noise(const wg_scatter *s);

#endif
