#include "server/live/lights/chunk_lights.h"

#include "proto/json.h"

#include <stdlib.h>
#include <string.h>

/* For a stored light whose rule no longer gives one. */
static const wg_lamp_distances forgotten = {15, 60};

static uint64_t name_of(const char *rule, const char *asset)
{
    return wg_hash_text(wg_hash_text(0, rule ? rule : ""), asset);
}

static bool add_type(wg_lamp_types *types, const char *rule, const char *asset, const json_t *light)
{
    wg_lamp_distances own = {(float)json_number_value(json_object_get(light, "high_distance")),
                             (float)json_number_value(json_object_get(light, "low_distance"))};
    void *kept = wg_arena_copy(&types->arena, &own, 1, sizeof own);
    types->farthest = wg_max(types->farthest, own.low);
    return kept && wg_table_put(&types->by_name, name_of(rule, asset), kept);
}

bool wg_lamp_types_read(wg_lamp_types *types, const wg_settings *rules)
{
    bool whole = true;
    types->farthest = forgotten.low;
    for (const wg_setting *rule = rules->items; rule < rules->items + rules->count; rule++) {
        json_t *info = wg_json_load(rule->value);
        const char *asset;
        json_t *light = json_object_get(info, "light");
        whole &= info && (!light || add_type(types, rule->path, "", light));
        json_object_foreach (json_object_get(info, "lights"), asset, light)
            whole &= add_type(types, rule->path, asset, light);
        json_decref(info);
    }
    return whole;
}

void wg_lamp_types_free(wg_lamp_types *types)
{
    wg_table_free(&types->by_name);
    wg_arena_free(&types->arena);
}

uint64_t wg_lamp_key(const char *id)
{
    return wg_hash_text(0, id);
}

typedef struct builder {
    const wg_lamp_types *types;
    wg_buffer lamps, ids;
} builder;

static void add_lamp(builder *b, const wg_lamp *lamp)
{
    wg_buffer_append(&b->lamps, lamp, sizeof *lamp);
    wg_buffer_append(&b->ids, lamp->id, strlen(lamp->id) + 1);
}

static void add_feature(builder *b, const wg_feature *feature)
{
    const wg_lamp_distances *distances =
        wg_table_get(&b->types->by_name, name_of(feature->rule, feature->asset));
    if (!distances)
        distances = wg_table_get(&b->types->by_name, name_of(feature->rule, ""));
    const double *p = feature->position;
    add_lamp(b, &(wg_lamp){wg_lamp_key(feature->id),
                           feature->id,
                           {p[0], p[1], p[2]},
                           distances ? *distances : forgotten});
}

static wg_lamps *finish(builder *b, wg_error *error)
{
    wg_lamps *lamps = b->lamps.size && !b->lamps.failed && !b->ids.failed
                          ? malloc(sizeof *lamps + b->lamps.size + b->ids.size)
                          : NULL;
    if (lamps) {
        lamps->count = b->lamps.size / sizeof(wg_lamp);
        memcpy(lamps->items, b->lamps.data, b->lamps.size);
        const char *id = memcpy(lamps->items + lamps->count, b->ids.data, b->ids.size);
        for (size_t i = 0; i < lamps->count; id += strlen(id) + 1)
            lamps->items[i++].id = id;
    } else if (b->lamps.size || b->lamps.failed) {
        wg_fail_memory(error);
    }
    wg_buffer_free(&b->lamps);
    wg_buffer_free(&b->ids);
    return lamps;
}

wg_lamps *wg_lamps_of(const wg_chunk *chunk, double chunk_size, const wg_lamp_types *types, wg_error *error)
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

wg_lamps *wg_lamps_changed(const wg_lamps *lamps, const wg_lamp_change *changes, size_t count,
                           const wg_lamp_types *types, wg_error *error)
{
    builder b = {.types = types};
    wg_table changed = {0};
    for (size_t i = 0; i < count; i++) {
        b.lamps.failed |= !wg_table_put(&changed, wg_lamp_key(changes[i].feature->id), &b);
        if (changes[i].upsert)
            add_feature(&b, changes[i].feature);
    }
    for (size_t i = 0; lamps && i < lamps->count; i++)
        if (!wg_table_get(&changed, lamps->items[i].key))
            add_lamp(&b, &lamps->items[i]);
    wg_table_free(&changed);
    return finish(&b, error);
}
