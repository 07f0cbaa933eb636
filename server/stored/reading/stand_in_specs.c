#include "server/stored/reading/stand_in_specs.h"

wg_stand_in_spec wg_stand_in_spec_in(const wg_world *world, const char *rule, const char *asset, wg_kind kind)
{
    static const wg_mounting mountings[] = {
        [WG_ON_FLOOR] = WG_STANDS, [WG_ON_CEILING] = WG_HANGS, [WG_ON_WALL] = WG_MOUNTED_ON_WALL};
    wg_stand_in_spec spec = wg_stand_in_spec_default(asset, kind);
    const wg_placer *placer = rule ? WG_FIND(world->placers, rule) : NULL;
    const wg_kit *kit = placer ? wg_placer_kit(placer) : NULL;
    if (kit) {
        spec.size.module = kit->module;
        spec.size.height = kit->storey_height;
        spec.size.wall_thickness = kit->wall_thickness;
        spec.size.floor_thickness = kit->floor_thickness;
        if (kit->roof.shape != WG_FLAT)
            spec.size.rise = kit->roof.rise;
        if (kit->pillar_width > 0)
            spec.size.pillar_width = kit->pillar_width;
        spec.covering = wg_kit_has(kit, WG_ROOF_SLOPE) ? kit->pieces[WG_ROOF_SLOPE].items[0].asset : NULL;
        spec.eaves = wg_kit_has(kit, WG_EAVE);
        spec.indoors = placer->rooms != NULL;
        if (placer->bridge)
            spec.size.road_width = placer->bridge->width;
    } else if (placer) {
        const wg_rule_asset *product = WG_FIND(placer->rule->products, asset);
        const wg_light *light = product && product->light ? product->light : placer->rule->thing.light;
        spec.mounting = mountings[placer->rule->surface];
        if (light)
            spec.color = light->color;
    }
    const wg_asset *solid = WG_FIND(world->assets, asset);
    if (solid) {
        wg_volume box = wg_asset_box(solid, placer && !kit ? placer->rule->surface : WG_ON_FLOOR);
        spec.bulk = (wg_bulk){box.min, box.max, solid->is_round};
    }
    return spec;
}
