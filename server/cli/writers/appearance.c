#include "server/cli/writers/appearance.h"

#include "server/gen/scatter/slot.h"
#include "server/gen/structures/pieces.h"

#include <string.h>

wg_scenery wg_scenery_of(const wg_world *world)
{
    wg_scenery scenery = {.chunk_size = world->chunk_size,
                          .sample_size = world->sample_size,
                          .sea_level = world->terrain.sea_level};
    for (size_t i = 0; i < world->biomes.count; i++)
        scenery.biome_colors[i] = world->biomes.items[i].color;
    return scenery;
}

static const wg_placer *placer_of(const wg_world *world, const wg_feature *feature)
{
    return feature->rule ? WG_FIND(world->placers, feature->rule) : NULL;
}

wg_stand_in wg_stand_in_for(const wg_world *world, const wg_feature *feature)
{
    const wg_placer *placer = placer_of(world, feature);
    const wg_kit *kit = placer ? wg_placer_kit(placer) : NULL;
    wg_stand_in stand_in = {.asset = feature->asset, .kind = feature->kind, .size = {2, 3, 0, 0}};
    if (kit)
        stand_in.size =
            (wg_piece_size){kit->module, kit->storey_height, kit->wall_thickness, kit->floor_thickness};
    if (placer && placer->rule && placer->rule->surface != WG_ON_FLOOR)
        stand_in.mounting = placer->rule->surface == WG_ON_WALL ? WG_MOUNTED_ON_WALL : WG_HANGS;
    return stand_in;
}

int wg_storey_of(const wg_world *world, const wg_feature *feature)
{
    const wg_placer *placer = placer_of(world, feature);
    const wg_kit *kit = placer ? wg_placer_kit(placer) : NULL;
    wg_slot_id slot;
    if ((!kit && !strchr(feature->id, '@')) || !wg_id_parse(feature->id, &slot))
        return WG_NO_STOREY;
    if (!kit && WG_FIND(world->meshes, strchr(slot.source, '@') + 1))
        return WG_ON_A_MESH;
    return kit ? wg_piece_storey(kit, world->chunk_size, slot.key) : wg_slot_level(slot.key);
}
