#include "server/live/lights/chunk_lights.h"

#include <stdlib.h>
#include <string.h>

uint64_t wg_light_key(const char *id)
{
    return wg_hash_text(0, id);
}

typedef struct builder {
    const wg_light_types *types;
    wg_buffer lights, ids;
} builder;

static void add_light(builder *b, const wg_placed_light *light)
{
    wg_buffer_append(&b->lights, light, sizeof *light);
    wg_buffer_append(&b->ids, light->id, strlen(light->id) + 1);
}

static void add_feature(builder *b, const wg_feature *feature)
{
    const double *p = feature->position;
    add_light(b, &(wg_placed_light){wg_light_key(feature->id),
                                    feature->id,
                                    {p[0], p[1], p[2]},
                                    wg_light_distances_of(b->types, feature)});
}

static wg_chunk_lights *finish(builder *b, wg_error *error)
{
    wg_chunk_lights *lights = b->lights.size && !b->lights.failed && !b->ids.failed
                                  ? malloc(sizeof *lights + b->lights.size + b->ids.size)
                                  : NULL;
    if (lights) {
        lights->count = b->lights.size / sizeof(wg_placed_light);
        memcpy(lights->items, b->lights.data, b->lights.size);
        const char *id = memcpy(lights->items + lights->count, b->ids.data, b->ids.size);
        for (size_t i = 0; i < lights->count; id += strlen(id) + 1)
            lights->items[i++].id = id;
    } else if (b->lights.size || b->lights.failed) {
        wg_fail_memory(error);
    }
    wg_buffer_free(&b->lights);
    wg_buffer_free(&b->ids);
    return lights;
}

wg_chunk_lights *wg_chunk_lights_of(const wg_chunk *chunk, double chunk_size, const wg_light_types *types,
                                    wg_error *error)
{
    builder b = {.types = types};
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        for (size_t i = 0; batch->type.kind == WG_LIGHT && i < batch->count; i++) {
            char id[WG_ID_SIZE];
            wg_feature feature = wg_batch_feature(batch, &batch->rows[i], chunk->at, chunk_size, id);
            add_feature(&b, &feature);
        }
    }
    for (size_t i = 0; i < chunk->feature_count; i++)
        if (chunk->features[i].kind == WG_LIGHT)
            add_feature(&b, &chunk->features[i]);
    return finish(&b, error);
}

wg_chunk_lights *wg_chunk_lights_changed(const wg_chunk_lights *lights, const wg_feature_change *changes,
                                         size_t count, const wg_light_types *types, wg_error *error)
{
    builder b = {.types = types};
    wg_table changed = {0};
    for (size_t i = 0; i < count; i++) {
        if (changes[i].feature->kind != WG_LIGHT)
            continue;
        b.lights.failed |= !wg_table_put(&changed, wg_light_key(changes[i].feature->id), &b);
        if (changes[i].upsert)
            add_feature(&b, changes[i].feature);
    }
    for (size_t i = 0; lights && i < lights->count; i++)
        if (!wg_table_get(&changed, lights->items[i].key))
            add_light(&b, &lights->items[i]);
    wg_table_free(&changed);
    return finish(&b, error);
}
