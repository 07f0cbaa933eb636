#include "server/gen/scatter/base/zones.h"

#include "server/gen/base/dice.h"
#include "server/gen/places/places.h"
#include "server/gen/terrain/land.h"

typedef struct zone_search {
    const wg_generator *generator;
    wg_zones_near near;
} zone_search;

static void add_area(void *context, const wg_area *area)
{
    zone_search *self = context;
    wg_zones_near *near = &self->near;
    const wg_area **areas =
        wg_arena_grow(self->generator->arena, near->areas.items, near->areas.count, sizeof(const wg_area *));
    if (!areas)
        return;
    areas[near->areas.count++] = area;
    near->areas.items = areas;

    for (wg_near_zone *known = near->zones.items; known < near->zones.items + near->zones.count; known++) {
        if (known->zone == area->zone) {
            known->bounds = wg_rect_union(&known->bounds, &area->bounds);
            return;
        }
    }
    wg_near_zone *zones =
        wg_arena_grow(self->generator->arena, near->zones.items, near->zones.count, sizeof *zones);
    if (!zones)
        return;
    size_t at = near->zones.count++;
    for (; at > 0 && zones[at - 1].zone->rank > area->zone->rank; at--)
        zones[at] = zones[at - 1];
    zones[at] = (wg_near_zone){area->zone, area->bounds};
    near->zones.items = zones;
}

static wg_rect bounds_of(wg_circle circle)
{
    const double *center = circle.center;
    return wg_rect_grown((wg_rect){center[0], center[1], center[0], center[1]}, circle.radius);
}

static void add_circle(zone_search *self, const wg_zone *zone, wg_circle circle)
{
    wg_arena *arena = self->generator->arena;
    wg_area area = {
        .circle = wg_arena_copy(arena, &circle, 1, sizeof circle), .zone = zone, .bounds = bounds_of(circle)};
    const wg_area *kept = wg_arena_copy(arena, &area, 1, sizeof area);
    if (kept && area.circle)
        add_area(self, kept);
}

static void add_places(zone_search *self, const wg_area *area, const wg_rect *rect)
{
    wg_places places;
    if (!wg_places_in(self->generator, area->place, wg_rect_grown(*rect, area->radius), &places))
        return;
    for (const wg_place *place = places.items; place < places.items + places.count; place++) {
        wg_circle circle = {{place->x, place->z}, area->radius > 0 ? area->radius : place->radius};
        wg_rect bounds = bounds_of(circle);
        if (wg_rects_meet(&bounds, rect))
            add_circle(self, area->zone, circle);
    }
}

static void add_recurrence(zone_search *self, const wg_area *area, int32_t site_x, int32_t site_z,
                           const wg_rect *rect)
{
    const wg_recurrence *scatter = area->scatter;
    uint64_t roll = wg_hash_number(area->seed, wg_pair(site_x, site_z));
    if (wg_hash_unit(roll) >= scatter->chance)
        return;
    double radius = wg_pick_in_range(scatter->radius, wg_hash_number(roll, 0));
    wg_range inside = {radius, scatter->site_size - radius};
    double x = site_x * scatter->site_size + wg_pick_in_range(inside, wg_hash_number(roll, 1));
    double z = site_z * scatter->site_size + wg_pick_in_range(inside, wg_hash_number(roll, 2));
    wg_circle circle = {{x, z}, radius};
    wg_rect bounds = bounds_of(circle);
    wg_ground land;
    if (!wg_rects_meet(&bounds, rect) || !wg_land_sample(self->generator, &(wg_grid){&x, &z, 1, 1}, &land) ||
        wg_hash_unit(roll) * 255 >= scatter->chance * wg_ground_share(&land, 0, &scatter->biomes))
        return;
    add_circle(self, area->zone, circle);
}

wg_zones_near wg_zones_find(const wg_generator *generator, const wg_rect *rect)
{
    const wg_world *world = generator->world;
    zone_search self = {.generator = generator};
    wg_area_index_search(&world->fixed_areas, rect, add_area, &self);
    for (size_t i = 0; i < world->recurring_areas.count; i++) {
        const wg_area *area = world->recurring_areas.items[i];
        if (area->place) {
            add_places(&self, area, rect);
            continue;
        }
        double size = area->scatter->site_size;
        for (int32_t z = wg_floor(rect->min_z / size); z <= wg_floor(rect->max_z / size); z++)
            for (int32_t x = wg_floor(rect->min_x / size); x <= wg_floor(rect->max_x / size); x++)
                add_recurrence(&self, area, x, z, rect);
    }
    return self.near;
}

static bool holds(const wg_area *area, wg_vec3 point)
{
    return wg_area_holds(area, point.x, point.z) && wg_range_holds(area->zone->altitude, point.y);
}

static bool lets_run(const wg_zone *zone, const wg_rule *ordinary)
{
    for (size_t i = 0; i < zone->keep.count; i++)
        if (zone->keep.items[i] == ordinary)
            return true;
    return zone->mode == WG_INJECT || wg_rule_follows_zone(ordinary, zone);
}

bool wg_zones_allow(const wg_zones_near *near, const wg_rule *rule, wg_vec3 point)
{
    if (rule->zone && wg_rule_follows_zone(rule, rule->zone))
        return true;
    /* The highest zone here that does not stack hides all beneath it. */
    const wg_zone *base = NULL;
    bool any_stacks = false;
    for (size_t i = 0; i < near->areas.count; i++) {
        const wg_area *area = near->areas.items[i];
        any_stacks |= area->zone->stack;
        if (!area->zone->stack && (!base || area->zone->rank > base->rank) && holds(area, point))
            base = area->zone;
    }
    bool allowed = rule->zone ? base == rule->zone : !base || lets_run(base, rule);
    for (size_t i = 0; any_stacks && i < near->areas.count; i++) {
        const wg_area *area = near->areas.items[i];
        const wg_zone *zone = area->zone;
        if (zone->stack && (!base || zone->rank > base->rank) &&
            (rule->zone ? zone == rule->zone : !lets_run(zone, rule)) && holds(area, point))
            return rule->zone != NULL;
    }
    return allowed;
}
