#include "server/live/lights/light_index.h"

#include <assert.h>
#include <stdlib.h>

struct wg_light_index {
    const wg_live_context *context;
    wg_light_types types;
    wg_table by_chunk;
    wg_table arrivals; /* by a light's key: the lights of the chunk into which an edit put it */
    wg_light_tick now;
    int64_t rev; /* the latest that it has followed */
    wg_light_figures figures;
};

wg_light_index *wg_light_index_new(const wg_live_context *context)
{
    wg_light_index *index = calloc(1, sizeof *index);
    if (index)
        index->context = context;
    return index;
}

void wg_light_index_reset(wg_light_index *index, wg_light_types *types)
{
    size_t cursor = 0;
    for (wg_chunk_lights *lights; (lights = wg_table_next(&index->by_chunk, &cursor));)
        wg_chunk_lights_free(lights);
    wg_table_free(&index->by_chunk);
    wg_table_free(&index->arrivals);
    index->figures.indexed = 0;
    index->rev = 0;
    wg_light_types_free(&index->types);
    index->types = *types;
    *types = (wg_light_types){0};
}

void wg_light_index_free(wg_light_index *index)
{
    if (index)
        wg_light_index_reset(index, &(wg_light_types){0});
    free(index);
}

const wg_light_types *wg_light_index_types(const wg_light_index *index)
{
    return &index->types;
}

wg_light_figures wg_light_index_figures(const wg_light_index *index)
{
    return index->figures;
}

const wg_chunk_lights *wg_light_index_find(const wg_light_index *index, wg_chunk_coord at)
{
    return wg_table_get(&index->by_chunk, wg_chunk_key(at));
}

wg_light_tick wg_light_index_now(const wg_light_index *index)
{
    return index->now;
}

const wg_chunk_lights *wg_light_index_find_arrival(const wg_light_index *index, uint64_t key,
                                                   wg_light_tick since)
{
    const wg_chunk_lights *lights = wg_table_get(&index->arrivals, key);
    uint32_t slot = lights ? wg_chunk_lights_find(lights, key) : WG_NO_SLOT;
    return slot != WG_NO_SLOT && lights->slots[slot].arrived > since ? lights : NULL;
}

/* The light may have arrived in its next chunk already. */
static void forget_arrival(wg_light_index *index, const wg_chunk_lights *lights, uint64_t key)
{
    if (wg_table_get(&index->arrivals, key) == lights)
        wg_table_remove(&index->arrivals, key);
}

/* Takes over `lights`, which may be NULL. False if `lights` is NULL, or memory runs out. */
static bool add_chunk(wg_light_index *index, wg_chunk_lights *lights)
{
    if (!lights || !wg_table_put(&index->by_chunk, wg_chunk_key(lights->at), lights)) {
        wg_chunk_lights_free(lights);
        return false;
    }
    lights->indexed = ++index->now;
    index->figures.indexed += lights->count;
    return true;
}

static void forget_chunk(wg_light_index *index, wg_chunk_lights *lights)
{
    assert(lights->count <= index->figures.indexed);
    index->figures.indexed -= lights->count;
    for (uint32_t slot = lights->newest; slot != WG_NO_SLOT; slot = lights->slots[slot].older)
        forget_arrival(index, lights, lights->slots[slot].key);
    wg_table_remove(&index->by_chunk, wg_chunk_key(lights->at));
    wg_chunk_lights_free(lights);
}

/* The lights that are known keep their slots, since viewers know lights by their slots. */
static bool complete_chunk(wg_light_index *index, wg_chunk_lights *known, const wg_chunk_lights *loaded)
{
    bool whole = true;
    index->now++;
    index->figures.indexed -= known->count;
    for (uint32_t slot = 0; whole && slot < loaded->slot_count; slot++)
        whole = wg_chunk_lights_place(known, &loaded->slots[slot], index->now);
    index->figures.indexed += known->count;
    known->loaded = whole;
    return whole;
}

bool wg_light_index_put(wg_light_index *index, wg_chunk_coord at, wg_chunk_lights *lights)
{
    assert(!lights || wg_chunk_same(lights->at, at));
    wg_chunk_lights *known = wg_table_get(&index->by_chunk, wg_chunk_key(at));
    if (known && !lights)
        forget_chunk(index, known);
    if (!lights)
        return true;
    /* Lights that viewers may have on must stay known, or nothing could put them out. */
    if (known || lights->count == 0) {
        bool whole = !known || known->loaded || complete_chunk(index, known, lights);
        wg_chunk_lights_free(lights);
        return whole;
    }
    size_t limit = index->context->setup->limits.lights;
    if (index->figures.indexed + lights->count <= limit)
        return add_chunk(index, lights);
    if (index->figures.left_off == 0)
        wg_live_log(index->context, "over the limit of %zu lights: those of further chunks stay off", limit);
    index->figures.left_off += lights->count;
    wg_chunk_lights_free(lights);
    return true;
}

static bool follow_change(wg_light_index *index, wg_chunk_lights *lights, const wg_feature_change *change)
{
    const wg_feature *feature = change->feature;
    uint32_t count = lights->count;
    bool again = feature->rev < index->rev;
    if (!again)
        index->rev = feature->rev;
    if (!change->upsert || feature->kind != WG_LIGHT) {
        uint64_t key = wg_light_key(feature->id);
        bool whole = wg_chunk_lights_remove(lights, key, feature->rev, index->now);
        if (lights->count < count)
            forget_arrival(index, lights, key);
        return whole;
    }
    wg_placed_light light = wg_placed_light_of(
        feature, wg_visibility_of(&index->context->visibilities, feature->rule, feature->kind),
        &index->types);
    return wg_chunk_lights_place(lights, &light, index->now) &&
           (lights->count == count || again || wg_table_put(&index->arrivals, light.key, lights));
}

bool wg_light_index_edit(wg_light_index *index, const wg_delta_chunk *chunk)
{
    wg_chunk_lights *lights = wg_table_get(&index->by_chunk, wg_chunk_key(chunk->at));
    if (!lights && !add_chunk(index, lights = wg_chunk_lights_new(chunk->at)))
        return false;
    bool whole = true;
    index->now++;
    index->figures.indexed -= lights->count;
    for (size_t i = 0; i < chunk->row_light_count; i++)
        whole &= follow_change(index, lights, &chunk->row_lights[i]);
    for (size_t i = 0; i < chunk->change_count; i++)
        whole &= follow_change(index, lights, &chunk->changes[i]);
    index->figures.indexed += lights->count;
    if (lights->count == 0)
        forget_chunk(index, lights);
    return whole;
}
