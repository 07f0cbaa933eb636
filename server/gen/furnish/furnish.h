/* Furnishes the rooms that reach into a chunk, and keeps what stands in the chunk.
 *
 * A room is furnished whole, rule by rule, from the definition alone. So every chunk that it lies in arrives
 * at the same room. */
#ifndef WG_FURNISH_H
#define WG_FURNISH_H

#include "server/gen/scatter/base/chunk_work.h"

/* Starts zeroed, but for `work`. */
typedef struct wg_furnisher {
    wg_chunk_work *work;
    bool begun;
    WG_LIST(struct wg_furnished_plan) plans;
    wg_zones_near zones; /* out to the far ends of the rooms */
    wg_claims claims;    /* likewise, and as far beyond as furniture keeps from them */
    WG_LIST(const wg_rule *) rules;
    size_t done; /* how many of the rules have run */
} wg_furnisher;

/* Adds the features of either the stored rules or decoration, but not of any rule in `rules_run`. Stored
 * rules come first. Running out of memory fails the generator's arena. */
void wg_furnish(wg_furnisher *furnisher, bool stored, const char *rules_run);

#endif
