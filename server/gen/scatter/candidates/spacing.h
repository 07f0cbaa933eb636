/* Keeps a rule's features apart, across chunks too.
 *
 * A candidate loses to any other that passed the filters, lies within `spacing` and ranks lower, whether or
 * not that one loses in turn. So its fate needs only the ring around its chunk, and raising a chance only
 * ever adds. */
#ifndef WG_SPACING_H
#define WG_SPACING_H

#include "server/gen/scatter/candidates/buckets.h"

/* One more filter, which is too costly to apply to every candidate beforehand. */
typedef struct wg_candidate_test {
    bool (*passes)(void *context, wg_candidate *candidate);
    void *context;
} wg_candidate_test;

/* Whether a candidate that has passed wins. With a `test`, only rivals that pass it count. */
bool wg_is_spaced_out(const wg_scatter *scatter, const wg_buckets *buckets, const wg_candidate *candidate,
                      const wg_candidate_test *test);

/* Leaves only the chunk's own candidates that win. */
void wg_space_out(wg_scatter *scatter);

#endif
