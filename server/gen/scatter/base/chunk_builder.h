/* Collects a chunk's features while its rules run, and knows which cells they fill and which have been
 * displaced. Running out of memory fails the arena, and from then on nothing is added. */
#ifndef WG_CHUNK_BUILDER_H
#define WG_CHUNK_BUILDER_H

#include "proto/chunk.h"
#include "server/gen/base/generator.h"
#include "server/gen/scatter/base/slot.h"

/* The rule that a batch belongs to, and the target that it places on. */
typedef struct wg_batch_owner {
    const wg_rule *rule; /* NULL for stored features and pieces */
    uint64_t target;     /* the hash of the target's name */
    wg_batch_origin origin;
} wg_batch_owner;

typedef struct wg_growing_batch {
    wg_batch batch;
    wg_batch_owner owner;
    size_t capacity;
    size_t displaced; /* how many of its rows have been displaced; those have a scale of 0 */
    struct wg_growing_batch *next;
    uint32_t series; /* of a prefab's members, or 0 */
} wg_growing_batch;

/* A row that fills a cell. The occupants of one cell are a linked list. */
typedef struct wg_occupant {
    wg_growing_batch *batch;
    uint32_t row;
    uint32_t next; /* in the same cell: one more than its index, or 0 */
} wg_occupant;

typedef struct wg_chunk_builder {
    wg_arena *arena;
    uint32_t *cells; /* for each cell: one more than the index of its newest occupant, or 0 */
    wg_occupant *occupants;
    size_t occupant_count, occupant_capacity;
    wg_growing_batch *batches;
    size_t batch_count;
} wg_chunk_builder;

/* Starts from the stored batches that `chunk` holds. False if memory runs out. */
bool wg_chunk_builder_begin(wg_chunk_builder *builder, const wg_generator *generator, const wg_chunk *chunk);

/* `source` is the first part of a feature's id. */
wg_batch_owner wg_batch_owner_of(const wg_rule *rule, const char *source);

/* `expected` is roughly how many rows it will get. NULL if memory runs out. */
wg_growing_batch *wg_chunk_builder_add_batch(wg_chunk_builder *builder, wg_batch_type type,
                                             wg_batch_owner owner, size_t expected);

/* The rarer case of the next function. */
bool wg_chunk_builder_claim_occupied(wg_chunk_builder *builder, const wg_batch_owner *owner, uint32_t cell,
                                     uint32_t key);

/* Whether the owner's rule may fill the slot `key`, in `cell`. If so, whatever it overrides is displaced. */
static inline bool wg_chunk_builder_claim(wg_chunk_builder *builder, const wg_batch_owner *owner,
                                          uint32_t cell, uint32_t key)
{
    return owner->rule->on_occupied == WG_ALONGSIDE || builder->cells[cell] == 0 ||
           wg_chunk_builder_claim_occupied(builder, owner, cell, key);
}

/* A piece fills no cell. */
void wg_chunk_builder_add_piece(wg_chunk_builder *builder, wg_growing_batch *batch, const wg_placement *row);

/* Returns the new row, for the caller to fill at once; or NULL. */
wg_placement *wg_chunk_builder_add(wg_chunk_builder *builder, wg_growing_batch *batch, uint32_t cell);

/* The same for the first `count` rows of a batch that expects as many, one in each of `cells`. */
wg_placement *wg_chunk_builder_add_all(wg_chunk_builder *builder, wg_growing_batch *batch,
                                       const uint32_t *cells, size_t count);

/* Replaces the chunk's batches with all the rows that have not been displaced. */
void wg_chunk_builder_finish(const wg_chunk_builder *builder, wg_chunk *chunk);

#endif
