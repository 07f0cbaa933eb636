#include "server/live/lights/chunk_lights.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

uint64_t wg_light_key(const char *id)
{
    return wg_hash_text(0, id);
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
        free(lights->slots[slot].id);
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

/* The slot of a light that is new here, or WG_NO_SLOT if memory runs out. */
static uint32_t add_light(wg_chunk_lights *lights, const char *id, uint64_t key)
{
    char *copy = strdup(id);
    uint32_t slot = copy ? take_slot(lights) : WG_NO_SLOT;
    if (slot == WG_NO_SLOT) {
        free(copy);
        return slot;
    }
    assert(!lights->slots[slot].id);
    lights->slots[slot].id = copy;
    lights->slots[slot].key = key;
    lights->count++;
    return slot;
}

static void set_place(wg_chunk_lights *lights, uint32_t slot, const double position[3],
                      wg_light_distances distances)
{
    for (size_t i = 0; i < 3; i++) {
        lights->slots[slot].position[i] = position[i];
        lights->min[i] = wg_min(lights->min[i], position[i]);
        lights->max[i] = wg_max(lights->max[i], position[i]);
    }
    lights->slots[slot].distances = distances;
    lights->farthest = wg_max(lights->farthest, distances.low);
}

/* Makes `*lights` if this is the first. False if memory runs out. */
static bool load_light(wg_chunk_lights **lights, wg_chunk_coord at, const wg_feature *feature,
                       const wg_light_types *types)
{
    if (!*lights && !(*lights = wg_chunk_lights_new(at)))
        return false;
    uint32_t slot = add_light(*lights, feature->id, wg_light_key(feature->id));
    if (slot != WG_NO_SLOT)
        set_place(*lights, slot, feature->position, wg_light_distances_of(types, feature));
    return slot != WG_NO_SLOT;
}

wg_chunk_lights *wg_chunk_lights_of(const wg_chunk *chunk, double chunk_size, const wg_light_types *types,
                                    wg_error *error)
{
    wg_chunk_lights *lights = NULL;
    bool whole = true;
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        for (size_t i = 0; batch->type.kind == WG_LIGHT && i < batch->count; i++) {
            char id[WG_ID_SIZE];
            wg_feature feature = wg_batch_feature(batch, &batch->rows[i], chunk->at, chunk_size, id);
            whole &= load_light(&lights, chunk->at, &feature, types);
        }
    }
    for (size_t i = 0; i < chunk->feature_count; i++)
        if (chunk->features[i].kind == WG_LIGHT)
            whole &= load_light(&lights, chunk->at, &chunk->features[i], types);
    if (whole)
        return lights;
    wg_chunk_lights_free(lights);
    wg_fail_memory(error);
    return NULL;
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

static bool is_placed_so(const wg_placed_light *light, const double position[3], wg_light_distances distances)
{
    return light->position[0] == position[0] && light->position[1] == position[1] &&
           light->position[2] == position[2] && light->distances.high == distances.high &&
           light->distances.low == distances.low;
}

bool wg_chunk_lights_place(wg_chunk_lights *lights, const char *id, const double position[3],
                           wg_light_distances distances, wg_light_tick now)
{
    if (!list_all_keys(lights))
        return false;
    uint64_t key = wg_light_key(id);
    uint32_t slot = wg_chunk_lights_find(lights, key);
    bool arrives = slot == WG_NO_SLOT;
    if (!arrives && is_placed_so(&lights->slots[slot], position, distances))
        return true;
    if (arrives && (slot = add_light(lights, id, key)) == WG_NO_SLOT)
        return false;
    if (arrives)
        lights->slots[slot].arrived = now;
    set_place(lights, slot, position, distances);
    note_change(lights, slot, now);
    return !arrives || list_key(lights, slot);
}

bool wg_chunk_lights_remove(wg_chunk_lights *lights, uint64_t key, wg_light_tick now)
{
    if (!list_all_keys(lights))
        return false;
    uint32_t slot = wg_chunk_lights_find(lights, key);
    if (slot == WG_NO_SLOT)
        return true;
    wg_placed_light *light = &lights->slots[slot];
    wg_table_remove(&lights->by_key, key);
    free(light->id);
    light->id = NULL;
    light->arrived = now;
    lights->count--;
    note_change(lights, slot, now);
    /* Without the memory for this, the slot is only never used again. */
    wg_buffer_append(&lights->vacant, &slot, sizeof slot);
    return true;
}

bool wg_chunk_lights_out_of_reach(const wg_chunk_lights *lights, const double position[3])
{
    double squared = 0;
    for (size_t i = 0; i < 3; i++) {
        double gap = wg_max(wg_max(lights->min[i] - position[i], position[i] - lights->max[i]), 0);
        squared += gap * gap;
    }
    return sqrt(squared) > lights->farthest;
}
