#include "server/gen/scatter/base/chunk_builder.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

wg_batch_owner wg_batch_owner_of(const wg_rule *rule, const char *source)
{
    const char *target = strchr(source, '@');
    return (wg_batch_owner){rule, target ? wg_hash_text(0, target) : 0,
                            !rule           ? WG_BATCH_STORED
                            : rule->persist ? WG_BATCH_NEW
                                            : WG_BATCH_DECORATION};
}

static void *enlarged(wg_arena *arena, const void *items, size_t count, size_t *capacity, size_t item_size)
{
    void *larger = wg_arena_alloc(arena, 2 * count, item_size);
    if (larger)
        *capacity = 2 * count;
    return larger ? memcpy(larger, items, count * item_size) : NULL;
}

static inline bool has_room_for_occupants(wg_chunk_builder *builder, size_t more)
{
    size_t count = builder->occupant_count;
    if (count + more <= builder->occupant_capacity)
        return true;
    wg_occupant *larger = WG_ARRAY(builder->arena, wg_occupant, 2 * count + more);
    if (!larger)
        return false;
    builder->occupants = memcpy(larger, builder->occupants, count * sizeof *larger);
    builder->occupant_capacity = 2 * count + more;
    return true;
}

/* The rows from `first_row` on fill one of `cells` each. */
static inline void occupy(wg_chunk_builder *builder, wg_growing_batch *batch, const uint32_t *cells,
                          size_t count, size_t first_row)
{
    if (!has_room_for_occupants(builder, count))
        return;
    uint32_t *newest = builder->cells, next = (uint32_t)builder->occupant_count;
    wg_occupant *occupants = builder->occupants + next;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t cell = cells[i];
        occupants[i] = (wg_occupant){batch, (uint32_t)first_row + i, newest[cell]};
        newest[cell] = next + i + 1;
    }
    builder->occupant_count += count;
}

bool wg_chunk_builder_begin(wg_chunk_builder *builder, const wg_generator *generator, const wg_chunk *chunk)
{
    uint32_t cell_count = (uint32_t)(generator->world->cells_per_side * generator->world->cells_per_side);
    *builder = (wg_chunk_builder){.arena = generator->arena, .occupant_capacity = 2 * (size_t)cell_count};
    builder->cells = WG_ZEROED(builder->arena, uint32_t, cell_count);
    builder->occupants = WG_ARRAY(builder->arena, wg_occupant, builder->occupant_capacity);
    for (const wg_batch *stored = chunk->batches; stored < chunk->batches + chunk->batch_count; stored++) {
        wg_growing_batch *batch = wg_chunk_builder_add_batch(builder, stored->type,
                                                             wg_batch_owner_of(NULL, stored->type.source), 0);
        if (!batch)
            return false;
        batch->batch = *stored;
        for (size_t i = 0; i < stored->count && !wg_is_piece(stored->type.kind); i++)
            occupy(builder, batch, &(uint32_t){stored->rows[i].key % WG_MAX_TRIES_PER_CHUNK % cell_count}, 1,
                   i);
    }
    return !builder->arena->failed;
}

wg_growing_batch *wg_chunk_builder_add_batch(wg_chunk_builder *builder, wg_batch_type type,
                                             wg_batch_owner owner, size_t expected)
{
    wg_growing_batch *batch = WG_ARRAY(builder->arena, wg_growing_batch, 1);
    wg_placement *rows = WG_ARRAY(builder->arena, wg_placement, expected + 1);
    if (!batch || builder->arena->failed)
        return NULL;
    *batch = (wg_growing_batch){{type, owner.origin, rows, 0}, owner, expected + 1, 0, builder->batches, 0};
    builder->batch_count++;
    return builder->batches = batch;
}

static wg_placement *row_in_the_way(const wg_occupant *occupant, const wg_batch_owner *owner, uint32_t key)
{
    const wg_batch_owner *other = &occupant->batch->owner;
    wg_placement *row = &occupant->batch->batch.rows[occupant->row];
    return other->rule != owner->rule && other->target == owner->target &&
                   wg_slot_layer(row->key) == wg_slot_layer(key) && row->scale != 0
               ? row
               : NULL;
}

/* A rule displaces only features of its own origin: a new rule never displaces what is stored, and
 * decoration only displaces decoration. */
static bool displaces(const wg_batch_owner *owner, const wg_batch_owner *other)
{
    return owner->origin == other->origin && other->rule && wg_rule_displaces(owner->rule, other->rule);
}

bool wg_chunk_builder_claim_occupied(wg_chunk_builder *builder, const wg_batch_owner *owner, uint32_t cell,
                                     uint32_t key)
{
    for (int displacing = 0; displacing < 2; displacing++) {
        for (uint32_t at = builder->cells[cell]; at > 0; at = builder->occupants[at - 1].next) {
            const wg_occupant *occupant = &builder->occupants[at - 1];
            wg_placement *row = row_in_the_way(occupant, owner, key);
            if (row && !displaces(owner, &occupant->batch->owner))
                return false;
            if (row && displacing) {
                row->scale = 0;
                occupant->batch->displaced++;
            }
        }
    }
    return true;
}

static inline wg_placement *append(wg_chunk_builder *builder, wg_growing_batch *to)
{
    wg_batch *batch = &to->batch;
    if (batch->count == to->capacity) {
        wg_placement *larger =
            enlarged(builder->arena, batch->rows, batch->count, &to->capacity, sizeof *larger);
        if (!larger)
            return NULL;
        batch->rows = larger;
    }
    return &batch->rows[batch->count++];
}

void wg_chunk_builder_add_piece(wg_chunk_builder *builder, wg_growing_batch *batch, const wg_placement *row)
{
    wg_placement *added = append(builder, batch);
    if (added)
        *added = *row;
}

wg_placement *wg_chunk_builder_add(wg_chunk_builder *builder, wg_growing_batch *batch, uint32_t cell)
{
    wg_placement *added = append(builder, batch);
    if (added)
        occupy(builder, batch, &cell, 1, batch->batch.count - 1);
    return added;
}

wg_placement *wg_chunk_builder_add_all(wg_chunk_builder *builder, wg_growing_batch *batch,
                                       const uint32_t *cells, size_t count)
{
    assert(batch->batch.count == 0 && count <= batch->capacity);
    occupy(builder, batch, cells, count, 0);
    batch->batch.count = builder->arena->failed ? 0 : count;
    return builder->arena->failed ? NULL : batch->batch.rows;
}

static int compare_rows(const void *a, const void *b)
{
    return (((const wg_placement *)a)->key > ((const wg_placement *)b)->key) -
           (((const wg_placement *)a)->key < ((const wg_placement *)b)->key);
}

static wg_batch tidied(const wg_growing_batch *from)
{
    wg_batch batch = from->batch;
    if (from->displaced > 0) {
        batch.count = 0;
        for (size_t i = 0; i < from->batch.count; i++)
            if (batch.rows[i].scale != 0)
                batch.rows[batch.count++] = batch.rows[i];
    }
    size_t sorted = 1;
    while (sorted < batch.count && batch.rows[sorted - 1].key < batch.rows[sorted].key)
        sorted++;
    if (sorted < batch.count)
        qsort(batch.rows, batch.count, sizeof *batch.rows, compare_rows);
    return batch;
}

void wg_chunk_builder_finish(const wg_chunk_builder *builder, wg_chunk *chunk)
{
    wg_batch *batches = WG_ARRAY(builder->arena, wg_batch, builder->batch_count);
    if (!batches)
        return;
    chunk->batches = batches;
    chunk->batch_count = 0;
    for (const wg_growing_batch *from = builder->batches; from; from = from->next)
        if (from->batch.count > from->displaced)
            batches[chunk->batch_count++] = tidied(from);
    wg_chunk_sort_batches(chunk);
}
