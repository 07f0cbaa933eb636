/* A chunk's features while rules are still running: who fills which cell, and who has been displaced.
 * Running out of memory fails the arena, and from then on nothing is added. */
#ifndef WG_CHUNK_BUILDER_H
#define WG_CHUNK_BUILDER_H

#include "proto/chunk.h"
#include "server/gen/base/generator.h"
#include "server/gen/scatter/slot.h"

/* Who is placing, and on what. */
typedef struct wg_claimant {
    const wg_rule *rule; /* NULL for stored features and pieces */
    uint64_t target;     /* the hash of the target's name */
    wg_batch_origin origin;
} wg_claimant;

typedef struct wg_growing_batch {
    wg_batch batch;
    wg_claimant claimant;
    size_t capacity;
    size_t displaced; /* how many of its rows have been, and have a scale of 0 to show it */
    struct wg_growing_batch *next;
} wg_growing_batch;

typedef struct wg_occupant {
    wg_growing_batch *batch;
    uint32_t row;
    uint32_t next; /* in the same cell: one more than its index, or 0 */
} wg_occupant;

typedef struct wg_chunk_builder {
    wg_arena *arena;
    uint32_t *cells; /* the newest occupant of each, likewise */
    wg_occupant *occupants;
    size_t occupant_count, occupant_capacity;
    wg_growing_batch *batches;
    size_t batch_count;
} wg_chunk_builder;

/* Starts from the stored batches that `chunk` holds. */
void wg_chunk_builder_begin(wg_chunk_builder *builder, const wg_generator *generator, const wg_chunk *chunk);

/* `source` is the first part of a feature's id. */
wg_claimant wg_claimant_of(const wg_rule *rule, const char *source);

/* `expected` is roughly how many rows it will get. NULL if memory runs out. */
wg_growing_batch *wg_chunk_builder_add_batch(wg_chunk_builder *builder, wg_batch_type type,
                                             wg_claimant claimant, size_t expected);

/* Whether the claimant may fill the slot `key`, in `cell`. If so, whatever it overrides is displaced. */
bool wg_chunk_builder_claim(wg_chunk_builder *builder, const wg_claimant *claimant, uint32_t cell,
                            uint32_t key);

/* A piece fills no cell. */
void wg_chunk_builder_add_piece(wg_chunk_builder *builder, wg_growing_batch *batch, const wg_placement *row);

/* Returns the new row, for the caller to fill at once; or NULL. */
wg_placement *wg_chunk_builder_add(wg_chunk_builder *builder, wg_growing_batch *batch, uint32_t cell);

/* Replaces the chunk's batches with all that is left standing. */
void wg_chunk_builder_finish(const wg_chunk_builder *builder, wg_chunk *chunk);

#endif
