#include "server/world/definition/world.h"

#include "server/world/definition/memo.h"

#include <stdlib.h>
#include <string.h>

wg_kind wg_placer_kind(const wg_placer *placer, const char *asset)
{
    if (placer->rule) {
        const wg_rule_asset *product = WG_FIND(placer->rule->products, asset);
        return (product ? product->light : placer->rule->thing.light) ? WG_LIGHT : WG_PROP;
    }
    const wg_kit *kit = wg_placer_kit(placer);
    for (size_t kind = 0; kind < WG_KIND_COUNT; kind++)
        for (size_t i = 0; i < kit->pieces[kind].count; i++)
            if (strcmp(kit->pieces[kind].items[i].asset, asset) == 0)
                return (wg_kind)kind;
    return WG_PROP;
}

void wg_world_free(wg_world *world)
{
    if (!world)
        return;
    for (size_t i = 0; i < world->mesh_files.count; i++)
        wg_mesh_file_free(world->mesh_files.items[i]);
    for (size_t i = 0; i < world->inputs.count; i++)
        wg_shared_release((wg_shared *)world->inputs.items[i]->held);
    if (world->no_building)
        wg_table_free(world->no_building);
    wg_memo_destroy(world->regions);
    wg_arena_free(&world->arena);
    free(world);
}
