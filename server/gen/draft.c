#include "server/gen/draft.h"

#include <string.h>

void wg_draft_begin(wg_draft *draft, const wg_generator *generator, const wg_chunk *chunk)
{
    uint32_t side = (uint32_t)generator->world->cells_per_side;
    *draft = (wg_draft){.arena = generator->arena, .cell_count = side * side};
    draft->cells = WG_ZEROED(draft->arena, wg_draft_feature *, draft->cell_count);
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        uint32_t type = wg_draft_add_type(draft, batch->type, WG_BATCH_STORED);
        for (size_t i = 0; i < batch->count; i++)
            wg_draft_add(draft, type, batch->rows[i]);
    }
}

uint32_t wg_draft_add_type(wg_draft *draft, wg_batch_type type, wg_batch_origin origin)
{
    wg_draft_type *types = wg_arena_grow(draft->arena, draft->types, draft->type_count, sizeof *types);
    if (!types)
        return 0;
    draft->types = types;
    types[draft->type_count] = (wg_draft_type){type, origin, 0};
    return draft->type_count++;
}

/* A key is try * cell_count + cell. Since it tells the cell, a stored chunk is occupied just as the fresh one
 * was. */
static wg_draft_feature **cell_of(const wg_draft *draft, uint32_t key)
{
    return &draft->cells[key % WG_MAX_TRIES_PER_CHUNK % draft->cell_count];
}

static bool is_in_the_way(const wg_draft_feature *other, uint32_t type)
{
    return !other->displaced && other->type != type;
}

bool wg_draft_claim(wg_draft *draft, uint32_t type, uint32_t key, wg_on_occupied policy)
{
    if (draft->arena->failed)
        return false;
    if (policy == WG_ALONGSIDE)
        return true;
    wg_draft_feature *first = *cell_of(draft, key);
    /* Stages only displace their own: a new rule nothing stored, and decoration only decoration. */
    for (const wg_draft_feature *other = first; other; other = other->next_in_cell)
        if (is_in_the_way(other, type) &&
            (policy == WG_ABORT || draft->types[other->type].origin != draft->types[type].origin))
            return false;
    for (wg_draft_feature *other = first; other; other = other->next_in_cell) {
        if (is_in_the_way(other, type)) {
            other->displaced = true;
            draft->types[other->type].standing--;
        }
    }
    return true;
}

void wg_draft_add(wg_draft *draft, uint32_t type, wg_placement row)
{
    wg_draft_feature *feature = WG_ARRAY(draft->arena, wg_draft_feature, 1);
    if (draft->arena->failed)
        return;
    wg_draft_feature **cell = cell_of(draft, row.key);
    *feature = (wg_draft_feature){.row = row, .next_in_cell = *cell, .type = type};
    *cell = feature;
    *(draft->last ? &draft->last->next : &draft->first) = feature;
    draft->last = feature;
    draft->types[type].standing++;
}

void wg_draft_finish(const wg_draft *draft, wg_chunk *chunk)
{
    wg_batch *batches = WG_ARRAY(draft->arena, wg_batch, draft->type_count);
    for (uint32_t i = 0; batches && i < draft->type_count; i++) {
        const wg_draft_type *type = &draft->types[i];
        batches[i] =
            (wg_batch){type->type, type->origin, WG_ARRAY(draft->arena, wg_placement, type->standing), 0};
    }
    if (!batches || draft->arena->failed)
        return;
    for (const wg_draft_feature *feature = draft->first; feature; feature = feature->next) {
        wg_batch *batch = &batches[feature->type];
        if (!feature->displaced)
            batch->rows[batch->count++] = feature->row;
    }
    chunk->batches = batches;
    chunk->batch_count = 0;
    for (uint32_t i = 0; i < draft->type_count; i++)
        if (batches[i].count > 0)
            batches[chunk->batch_count++] = batches[i];
    wg_chunk_sort_batches(chunk);
}
