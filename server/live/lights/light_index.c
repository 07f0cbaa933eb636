#include "server/live/lights/light_index.h"

#include <assert.h>
#include <stdlib.h>

struct wg_light_index {
    const wg_live_context *context;
    wg_light_types types;
    wg_table by_chunk;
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
        free(lights);
    wg_table_free(&index->by_chunk);
    index->figures.indexed = 0;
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

static bool replace(wg_light_index *index, wg_chunk_coord at, wg_chunk_lights *lights)
{
    wg_chunk_lights *old = wg_table_get(&index->by_chunk, wg_chunk_key(at));
    if (old) {
        assert(old->count > 0 && old->count <= index->figures.indexed);
        index->figures.indexed -= old->count;
        wg_table_remove(&index->by_chunk, wg_chunk_key(at));
        free(old);
    }
    if (lights && !wg_table_put(&index->by_chunk, wg_chunk_key(at), lights)) {
        free(lights);
        return false;
    }
    index->figures.indexed += lights ? lights->count : 0;
    return true;
}

bool wg_light_index_put(wg_light_index *index, wg_chunk_coord at, wg_chunk_lights *lights)
{
    size_t limit = index->context->setup->limits.lights;
    /* Lights that viewers may have on must stay known, or nothing could put them out. */
    if (!lights || wg_light_index_find(index, at) || index->figures.indexed + lights->count <= limit)
        return replace(index, at, lights);
    if (index->figures.left_off == 0)
        wg_live_log(index->context, "over the limit of %zu lights: those of further chunks stay off", limit);
    index->figures.left_off += lights->count;
    free(lights);
    return true;
}

bool wg_light_index_edit(wg_light_index *index, const wg_delta_chunk *chunk)
{
    wg_error error = {0};
    wg_chunk_lights *lights = wg_chunk_lights_changed(wg_light_index_find(index, chunk->at), chunk->changes,
                                                      chunk->change_count, &index->types, &error);
    return replace(index, chunk->at, lights) && error.status == WG_OK;
}

bool wg_delta_chunk_has_lights(const wg_delta_chunk *chunk)
{
    for (size_t i = 0; i < chunk->change_count; i++)
        if (chunk->changes[i].feature->kind == WG_LIGHT)
            return true;
    return false;
}
