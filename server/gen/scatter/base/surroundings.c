#include "server/gen/scatter/base/surroundings.h"

#include "server/gen/structures/bridges.h"

wg_surroundings wg_surroundings_of(const wg_generator *generator, const wg_rect *bounds)
{
    const wg_world *world = generator->world;
    /* A quad's corners lie up to a sample beyond the points in it. */
    wg_rect sampled = wg_rect_grown(*bounds, world->sample_size);
    wg_surroundings around = {
        .generator = generator, .bounds = sampled, .sites = wg_sites_near(generator, &sampled)};
    around.buildings = WG_ZEROED(generator->arena, const wg_building *, around.sites.count);
    around.block_caches = WG_ZEROED(generator->arena, wg_block_cache, world->joined_rooms.count);
    for (size_t i = 0; around.block_caches && i < world->joined_rooms.count; i++)
        around.block_caches[i].joined = &world->joined_rooms.items[i];
    return around;
}

bool wg_surroundings_sample(wg_surroundings *around, double x, double z, wg_spot *spot)
{
    if (!wg_spot_under(around->generator, x, z, &around->sites, &around->spare, spot))
        return false;
    wg_quad_lift(&around->spare, around->sculpting);
    return true;
}

static void add_rooms(const wg_generator *generator, wg_block_cache *cache, const wg_kit *kit,
                      const wg_rect *rect, wg_plans *plans)
{
    const wg_joined_rooms *joined = cache->joined;
    bool has_kit = !kit;
    for (size_t i = 0; !has_kit && i < joined->members.count; i++)
        has_kit = &joined->members.items[i]->kit == kit;
    if (has_kit)
        wg_rooms_plans(generator, cache, rect, plans);
}

static void add_bridges(wg_surroundings *around, const wg_kit *kit, const wg_rect *rect, wg_plans *plans)
{
    if (!around->has_bridges)
        around->bridges = wg_bridges_near(around->generator, &around->bounds);
    around->has_bridges = true;
    for (size_t i = 0; i < around->bridges.count; i++) {
        const wg_plan *plan = around->bridges.items[i];
        wg_rect bounds = wg_rect_grown(wg_plan_bounds(plan), 0.01);
        if ((!kit || kit == plan->kits[0]) && wg_rects_meet(&bounds, rect))
            wg_plans_add(plans, plan, around->generator->arena);
    }
}

wg_plans wg_surroundings_plans(wg_surroundings *around, const wg_kit *kit, const wg_rect *rect)
{
    const wg_generator *generator = around->generator;
    wg_plans plans = {0};
    for (size_t i = 0; around->buildings && i < around->sites.count; i++) {
        const wg_site *site = &around->sites.items[i];
        const wg_kit *own = &site->spec.style->kit;
        wg_rect walls = wg_site_bounds(site, own->wall_thickness / 2 + 0.01);
        if ((kit && kit != own) || !wg_rects_meet(&walls, rect))
            continue;
        if (!around->buildings[i])
            around->buildings[i] = wg_building_on_site(site, generator->arena);
        if (around->buildings[i])
            wg_plans_add(&plans, &around->buildings[i]->plan, generator->arena);
    }
    for (size_t i = 0; around->block_caches && i < generator->world->joined_rooms.count; i++)
        add_rooms(generator, &around->block_caches[i], kit, rect, &plans);
    if (!kit || wg_kit_has(kit, WG_DECK))
        add_bridges(around, kit, rect, &plans);
    return plans;
}

bool wg_surroundings_built_on(const wg_surroundings *around, double x, double z)
{
    for (size_t i = 0; i < around->sites.count; i++)
        if (wg_site_yard_holds(&around->sites.items[i], around->generator->world->sample_size, x, z))
            return true;
    return false;
}
