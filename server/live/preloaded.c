#include "server/live/preloaded.h"

#include "proto/encoding/json.h"
#include "proto/encoding/pack.h"
#include "server/gen/places/places.h"

wg_status wg_preloaded_read(wg_workspace *writer, wg_preloaded *preloaded, wg_error *error)
{
    wg_definition definition;
    if (error->status != WG_OK ||
        wg_registry_get_definition(writer->registry, &writer->arena, &definition, error) != WG_OK)
        return error->status;
    wg_pack_map(&preloaded->rules, definition.rules.count);
    for (size_t i = 0; i < definition.rules.count; i++)
        wg_pack_json_text(wg_pack_key(&preloaded->rules, definition.rules.items[i].path),
                          definition.rules.items[i].value);
    const wg_place *spawn = wg_spawn(&writer->generator);
    preloaded->has_spawn = spawn != NULL;
    if (spawn)
        preloaded->spawn = (wg_vec3){spawn->x, spawn->y, spawn->z};
    if (writer->arena.failed || preloaded->rules.failed ||
        !wg_light_types_read(&preloaded->light_types, &definition.rules) ||
        !wg_visibilities_read(&preloaded->visibilities, &definition.rules))
        wg_fail_memory(error);
    if (writer->follower)
        wg_follower_find_place(writer->follower, &preloaded->place, error);
    wg_registry_get_rev(writer->registry, &preloaded->rev, error);
    return wg_registry_next_restore(writer->registry, &preloaded->next_restore_ms, error);
}

wg_status wg_preloaded_fetch(wg_workspace *writer, wg_preloaded *preloaded, wg_error *error)
{
    if (!writer->follower)
        return wg_preloaded_read(writer, preloaded, error);
    wg_registry_begin(writer->registry, error);
    wg_registry_lift_cap(writer->registry, error);
    wg_preloaded_read(writer, preloaded, error);
    return wg_registry_end(writer->registry, error);
}

void wg_preloaded_free(wg_preloaded *preloaded)
{
    wg_buffer_free(&preloaded->rules);
    wg_light_types_free(&preloaded->light_types);
    wg_visibilities_free(&preloaded->visibilities);
    *preloaded = (wg_preloaded){0};
}
