#include "server/live/lights/light_types.h"

#include "proto/encoding/json.h"
#include "proto/space/geometry.h"

/* For a stored light whose rule no longer gives one. */
static const wg_light_distances forgotten = {15, 60};

static uint64_t name_of(const char *rule, const char *asset)
{
    return wg_hash_text(wg_hash_text(0, rule ? rule : ""), asset);
}

static bool add_type(wg_light_types *types, const char *rule, const char *asset, const json_t *light)
{
    wg_light_distances own = {(float)json_number_value(json_object_get(light, "high_distance")),
                              (float)json_number_value(json_object_get(light, "low_distance"))};
    void *kept = wg_arena_copy(&types->arena, &own, 1, sizeof own);
    types->farthest = wg_max(types->farthest, own.low);
    return kept && wg_table_put(&types->by_name, name_of(rule, asset), kept);
}

bool wg_light_types_read(wg_light_types *types, const wg_settings *rules)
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

void wg_light_types_free(wg_light_types *types)
{
    wg_table_free(&types->by_name);
    wg_arena_free(&types->arena);
}

wg_light_distances wg_light_distances_of(const wg_light_types *types, const wg_feature *light)
{
    const wg_light_distances *distances = wg_table_get(&types->by_name, name_of(light->rule, light->asset));
    if (!distances)
        distances = wg_table_get(&types->by_name, name_of(light->rule, ""));
    return distances ? *distances : forgotten;
}
