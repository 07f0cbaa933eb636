#include "server/live/lights/chunk_lights.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

uint64_t wg_light_key(const char *id)
{
    return wg_hash_text(0, id);
}

wg_placed_light wg_placed_light_of(const wg_feature *feature, wg_visibility visibility,
                                   const wg_light_types *types)
{
    const double *p = feature->position;
    return (wg_placed_light){
        .position = {p[0], p[1], p[2]},
        .distances = wg_light_distances_of(types, feature),
        .visibility = visibility == WG_VISIBLE_NEAR && feature->rev > 0 ? WG_VISIBLE_NORMAL : visibility,
        .id = feature->id,
        .key = wg_light_key(feature->id),
        .rev = feature->rev};
}

wg_chunk_lights *wg_chunk_lights_new(wg_chunk_coord at)
{
    wg_chunk_lights *lights = malloc(sizeof *lights);
    if (lights)
        *lights = (wg_chunk_lights){.at = at,
                                    .newest = WG_NO_SLOT,
                                    .min = {INFINITY, INFINITY, INFINITY},
                                    .max = {-INFINITY, -INFINITY, -INFINITY}};
    return lights;
}

void wg_chunk_lights_free(wg_chunk_lights *lights)
{
    if (!lights)
        return;
    for (uint32_t slot = 0; slot < lights->slot_count; slot++)
        free((void *)lights->slots[slot].id);
    free(lights->slots);
    wg_buffer_free(&lights->vacant);
    wg_table_free(&lights->by_key);
    free(lights);
}

/* A vacant slot, or WG_NO_SLOT if memory runs out. */
static uint32_t take_slot(wg_chunk_lights *lights)
{
    if (lights->vacant.size > 0) {
        uint32_t slot;
        lights->vacant.size -= sizeof slot;
        memcpy(&slot, lights->vacant.data + lights->vacant.size, sizeof slot);
        return slot;
    }
    if (lights->slot_count == lights->capacity) {
        uint32_t capacity = lights->capacity + lights->capacity / 2 + 2;
        wg_placed_light *slots = realloc(lights->slots, capacity * sizeof *slots);
        if (!slots)
            return WG_NO_SLOT;
        lights->slots = slots;
        lights->capacity = capacity;
    }
    lights->slots[lights->slot_count] = (wg_placed_light){.older = WG_NO_SLOT, .newer = WG_NO_SLOT};
    return lights->slot_count++;
}

static void set_place(wg_chunk_lights *lights, uint32_t slot, const wg_placed_light *to)
{
    for (size_t i = 0; i < 3; i++) {
        lights->slots[slot].position[i] = to->position[i];
        lights->min[i] = wg_min(lights->min[i], to->position[i]);
        lights->max[i] = wg_max(lights->max[i], to->position[i]);
    }
    lights->slots[slot].distances = to->distances;
    lights->slots[slot].visibility = to->visibility;
    lights->slots[slot].rev = to->rev;
    lights->farthest = wg_max(lights->farthest, to->distances.low);
}

/* The slot of a light that is new here, or WG_NO_SLOT if memory runs out. */
static uint32_t add_light(wg_chunk_lights *lights, const wg_placed_light *light)
{
    char *id = strdup(light->id);
    uint32_t slot = id ? take_slot(lights) : WG_NO_SLOT;
    if (slot == WG_NO_SLOT) {
        free(id);
        return slot;
    }
    assert(!lights->slots[slot].id);
    lights->slots[slot].id = id;
    lights->slots[slot].key = light->key;
    lights->count++;
    set_place(lights, slot, light);
    return slot;
}

static bool add_feature(wg_chunk_lights *lights, const wg_feature *feature, wg_visibility visibility,
                        const wg_light_types *types)
{
    wg_placed_light light = wg_placed_light_of(feature, visibility, types);
    return add_light(lights, &light) != WG_NO_SLOT;
}

wg_chunk_lights *wg_chunk_lights_of(const wg_chunk *chunk, double chunk_size, const wg_light_types *types,
                                    wg_error *error)
{
    wg_chunk_lights *lights = wg_chunk_lights_new(chunk->at);
    bool whole = lights != NULL;
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        for (size_t i = 0; whole && batch->type.kind == WG_LIGHT && i < batch->count; i++) {
            char id[WG_ID_SIZE];
            wg_feature feature = wg_batch_feature(batch, &batch->rows[i], chunk->at, chunk_size, id);
            whole = add_feature(lights, &feature,
                                wg_chunk_visibility(chunk, (size_t)(batch - chunk->batches)), types);
        }
    }
    for (size_t i = 0; whole && i < chunk->feature_count; i++)
        whole = chunk->features[i].kind != WG_LIGHT ||
                add_feature(lights, &chunk->features[i], wg_chunk_visibility(chunk, chunk->batch_count + i),
                            types);
    if (!whole) {
        wg_chunk_lights_free(lights);
        wg_fail_memory(error);
        return NULL;
    }
    lights->loaded = true;
    return lights;
}

/* A table's value may not be NULL, so it is one more than the slot. */
static bool list_key(wg_chunk_lights *lights, uint32_t slot)
{
    void *value = (void *)((uintptr_t)slot + 1); /* NOLINT(performance-no-int-to-ptr) */
    return wg_table_put(&lights->by_key, lights->slots[slot].key, value);
}

uint32_t wg_chunk_lights_find(const wg_chunk_lights *lights, uint64_t key)
{
    uintptr_t value = (uintptr_t)wg_table_get(&lights->by_key, key);
    return value ? (uint32_t)(value - 1) : WG_NO_SLOT;
}

static bool list_all_keys(wg_chunk_lights *lights)
{
    for (uint32_t slot = 0; lights->by_key.count < lights->count && slot < lights->slot_count; slot++)
        if (lights->slots[slot].id && !list_key(lights, slot))
            return false;
    return true;
}

/* Moves the slot to the newest end of the list of changes. */
static void note_change(wg_chunk_lights *lights, uint32_t slot, wg_light_tick now)
{
    wg_placed_light *light = &lights->slots[slot];
    assert(now > 0 && (lights->newest == WG_NO_SLOT || lights->slots[lights->newest].changed <= now));
    light->changed = now;
    if (lights->newest == slot)
        return;
    if (light->older != WG_NO_SLOT)
        lights->slots[light->older].newer = light->newer;
    if (light->newer != WG_NO_SLOT)
        lights->slots[light->newer].older = light->older;
    if (lights->newest != WG_NO_SLOT)
        lights->slots[lights->newest].newer = slot;
    light->older = lights->newest;
    light->newer = WG_NO_SLOT;
    lights->newest = slot;
}

static bool same_place(const wg_placed_light *a, const wg_placed_light *b)
{
    return a->position[0] == b->position[0] && a->position[1] == b->position[1] &&
           a->position[2] == b->position[2] && a->distances.high == b->distances.high &&
           a->distances.low == b->distances.low && a->visibility == b->visibility;
}

bool wg_chunk_lights_place(wg_chunk_lights *lights, const wg_placed_light *to, wg_light_tick now)
{
    if (!list_all_keys(lights))
        return false;
    uint32_t slot = wg_chunk_lights_find(lights, to->key);
    if (slot == WG_NO_SLOT) {
        if ((slot = add_light(lights, to)) == WG_NO_SLOT)
            return false;
        lights->slots[slot].arrived = now;
        note_change(lights, slot, now);
        return list_key(lights, slot);
    }
    if (lights->slots[slot].rev > to->rev)
        return true;
    if (!same_place(&lights->slots[slot], to))
        note_change(lights, slot, now);
    set_place(lights, slot, to);
    return true;
}

bool wg_chunk_lights_remove(wg_chunk_lights *lights, uint64_t key, int64_t rev, wg_light_tick now)
{
    if (!list_all_keys(lights))
        return false;
    uint32_t slot = wg_chunk_lights_find(lights, key);
    if (slot == WG_NO_SLOT || lights->slots[slot].rev > rev)
        return true;
    wg_placed_light *light = &lights->slots[slot];
    wg_table_remove(&lights->by_key, key);
    free((void *)light->id);
    light->id = NULL;
    light->arrived = now;
    lights->count--;
    note_change(lights, slot, now);
    /* If memory runs out here, the only harm is that the slot is never used again. */
    wg_buffer_append(&lights->vacant, &slot, sizeof slot);
    return true;
}

double wg_chunk_lights_clearance(const wg_chunk_lights *lights, const double position[3])
{
    double squared = 0;
    for (size_t i = 0; i < 3; i++) {
        double gap = wg_max(wg_max(lights->min[i] - position[i], position[i] - lights->max[i]), 0);
        squared += gap * gap;
    }
    return sqrt(squared) - lights->farthest;
}
