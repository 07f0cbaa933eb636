/* A chunk's features while rules are still running: who fills which cell, and who has been displaced. */
#ifndef WG_DRAFT_H
#define WG_DRAFT_H

#include "proto/chunk.h"
#include "server/gen/generator.h"

typedef struct wg_draft_type {
    wg_batch_type type;
    wg_batch_origin origin;
    size_t standing; /* how many of its features have not been displaced */
} wg_draft_type;

typedef struct wg_draft_feature {
    wg_placement row;
    struct wg_draft_feature *next;         /* in the order of placing */
    struct wg_draft_feature *next_in_cell; /* newest first */
    uint32_t type;
    bool displaced;
} wg_draft_feature;

typedef struct wg_draft {
    wg_arena *arena;
    uint32_t cell_count;
    wg_draft_feature **cells;
    wg_draft_feature *first, *last;
    wg_draft_type *types;
    uint32_t type_count;
} wg_draft;

/* Starts from the stored batches that `chunk` holds. Running out of memory, here or later, fails the arena.
 */
void wg_draft_begin(wg_draft *draft, const wg_generator *generator, const wg_chunk *chunk);

/* Returns the number by which features name it. */
uint32_t wg_draft_add_type(wg_draft *draft, wg_batch_type type, wg_batch_origin origin);

/* Whether a feature of `type` may go into the slot `key`. If so, whatever it overrides is displaced. */
bool wg_draft_claim(wg_draft *draft, uint32_t type, uint32_t key, wg_on_occupied policy);

void wg_draft_add(wg_draft *draft, uint32_t type, wg_placement row);

/* Replaces the chunk's batches with all that is left standing. */
void wg_draft_finish(const wg_draft *draft, wg_chunk *chunk);

#endif
