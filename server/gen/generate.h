/* Generates a whole chunk, from its coordinates and whatever is already stored of it. */
#ifndef WG_GENERATE_H
#define WG_GENERATE_H

#include "proto/chunk.h"
#include "server/gen/base/generator.h"
#include "server/gen/scatter/base/trace.h"

enum {
    WG_MAKE_GROUND = 1,
    WG_MAKE_STORED = 2, /* pieces, and the features of stored rules that have not run here yet */
    WG_MAKE_DECORATION = 4 | WG_MAKE_STORED, /* it needs the stored features, to avoid their cells */
    WG_MAKE_ALL = WG_MAKE_GROUND | WG_MAKE_DECORATION,
    WG_MAKE_APRON = 8 | WG_MAKE_GROUND,
};

/* Completes `chunk`, which comes with `at`, `rules_run` and its stored batches: "" and none for a fresh one.
 * The new batches are marked by their origin, and `rules_run` is left as it was. False if memory runs out. */
bool wg_chunk_generate(const wg_generator *generator, unsigned parts, wg_chunk *chunk);

/* Generates the chunk afresh, and adds what became of the traced rule's candidates. */
bool wg_chunk_trace(const wg_generator *generator, wg_chunk_coord at, wg_trace *trace);

/* Generates the chunk afresh, and tells the observer of each feature. The chunk itself is not returned. */
bool wg_chunk_observe(const wg_generator *generator, wg_chunk_coord at, wg_observer *observer);

/* Whether a stored rule of the world has yet to run in a chunk with this set. */
bool wg_rules_pending(const wg_world *world, const char *rules_run);

#endif
