#include "server/gen/scatter/candidates/search.h"

#include "server/gen/scatter/candidates/grid_candidates.h"
#include "server/gen/scatter/candidates/landmark_filter.h"
#include "server/gen/scatter/candidates/mesh_candidates.h"
#include "server/gen/scatter/candidates/post_candidates.h"

#include <assert.h>

static bool lacks_biomes(const wg_chunk_work *work, const wg_rule *rule)
{
    return !wg_biome_sets_meet(&rule->biomes, &work->biomes) && !(work->trace && work->trace->rule == rule);
}

bool wg_may_have_candidates(const wg_chunk_work *work, const wg_rule *rule)
{
    const wg_world *world = work->around.generator->world;
    if (lacks_biomes(work, rule) || ((rule->place || rule->only_on_landmarks) && work->claims.count == 0))
        return false;
    wg_rect rect = wg_rect_grown(work->square, world->cell_size);
    for (const wg_target *target = rule->targets.items; target < rule->targets.items + rule->targets.count;
         target++) {
        wg_rect covered = target->mesh ? wg_mesh_rect(target->mesh) : rect;
        if (!target->furnished &&
            (target->kit ? wg_surroundings_may_have_plans(&work->around) : wg_rects_meet(&covered, &rect)))
            return true;
    }
    return false;
}

/* NULL if the rule has nothing near to place on. */
static const wg_plans *find_plans(wg_chunk_work *work, const wg_rule *rule, double reach)
{
    wg_plans *plans = WG_ZEROED(work->builder.arena, wg_plans, rule->targets.count);
    /* A rival's cell, and so its ray, may extend one cell beyond the rival itself. */
    wg_rect rect =
        wg_rect_grown(work->square, reach > 0 ? reach + 2 * work->around.generator->world->cell_size : 0);
    bool any = false;
    for (size_t i = 0; plans && i < rule->targets.count; i++) {
        const wg_target *target = &rule->targets.items[i];
        if (target->furnished)
            continue;
        if (target->kit)
            plans[i] = wg_surroundings_plans(&work->around, target->kit, &rect);
        wg_rect covered = target->mesh ? wg_mesh_rect(target->mesh) : rect;
        any |= target->kit ? plans[i].count > 0 : wg_rects_meet(&covered, &rect);
    }
    return any ? plans : NULL;
}

const float *wg_cluster_noise(const wg_scatter *s)
{
    const wg_generator *generator = s->around->generator;
    double size = s->world->cell_size;
    size_t columns = (size_t)s->region.last.x - (size_t)s->region.first.x + 1;
    size_t rows = (size_t)s->region.last.z - (size_t)s->region.first.z + 1;
    wg_grid grid = {wg_grid_positions(generator->arena, size / 2, s->region.first.x, size, columns),
                    wg_grid_positions(generator->arena, size / 2, s->region.first.z, size, rows), columns,
                    rows};
    wg_noise noise = {s->rule->cluster->size, 2, 0.5, wg_hash_text(s->rule->seed, "cluster")};
    return grid.xs && grid.zs ? wg_even_noise(generator, &noise, &grid) : NULL;
}

static bool covers(const wg_biome_set *set, const wg_biome_set *other)
{
    return !wg_biome_sets_meet(other,
                               &(wg_biome_set){{~set->bits[0], ~set->bits[1], ~set->bits[2], ~set->bits[3]}});
}

/* Those of `cells` whose candidates can have their points in `rect`. */
static wg_cells cells_reaching(const wg_chunk_work *work, const wg_rule *rule, wg_cells cells, wg_rect rect)
{
    /* A wall may lie on the very edge of the cell that finds it. */
    wg_rect origins = wg_rect_grown(rect, 0.01 + rule->stray);
    return wg_cells_within(cells, &origins, work->around.generator->world->cell_size);
}

/* Those of `cells` in which a zone's rule can have candidates. */
static wg_cells cells_in_zone(const wg_chunk_work *work, const wg_rule *rule, wg_cells cells)
{
    const wg_zones_near *near = &work->around.zones;
    for (const wg_near_zone *zone = near->zones.items; zone < near->zones.items + near->zones.count; zone++)
        if (zone->zone == rule->zone)
            return cells_reaching(work, rule, cells, zone->bounds);
    return cells;
}

void wg_find_candidates(wg_chunk_work *work, const wg_rule *rule, const wg_rings *rings,
                        const wg_rect *wanted, wg_scatter *s)
{
    assert(rule->targets.count > 0 && rings->tried >= 0);
    const wg_world *world = work->around.generator->world;
    wg_trace *trace = work->trace && work->trace->rule == rule ? work->trace : NULL;
    int32_t side = world->cells_per_side, ring = rings->tried;
    wg_cell_coord corner = {work->at.x * side, work->at.z * side};
    *s = (wg_scatter){
        .world = world,
        .rule = rule,
        .around = &work->around,
        .chunk = {corner, {corner.x + side - 1, corner.z + side - 1}},
        .region = {{corner.x - ring, corner.z - ring},
                   {corner.x + side - 1 + ring, corner.z + side - 1 + ring}},
        .chunk_biomes = &work->biomes,
        .whole_chunk_in_biomes = covers(&rule->biomes, &work->biomes),
        .chunk_lacks_biomes = lacks_biomes(work, rule),
        .needs_normal = rule->align > 0 || rule->offset != 0 || rule->slope.min > -1 ||
                        rule->slope.max <= 1 || (rule->mask && wg_formula_uses(rule->mask, WG_GIVEN_SLOPE)),
        .is_watched = rings->watched != WG_NO_RING,
        .trace = trace,
        .observer = work->observer,
    };
    wg_cells cells = rule->zone && !trace && !wg_rule_follows_zone(rule, rule->zone)
                         ? cells_in_zone(work, rule, s->region)
                         : s->region;
    if (wanted)
        cells = cells_reaching(work, rule, cells, *wanted);
    if (wg_has_cells(cells))
        cells = wg_mind_landmarks(s, &work->claims, cells);
    bool is_inside = cells.first.x >= s->chunk.first.x && cells.first.z >= s->chunk.first.z &&
                     cells.last.x <= s->chunk.last.x && cells.last.z <= s->chunk.last.z;
    if (!wg_has_cells(cells) || (s->chunk_lacks_biomes && is_inside))
        return;
    s->plans = find_plans(work, rule,
                          wg_has_rivals(rule, rings) ? ring * world->cell_size + rule->reach : rule->reach);
    if (!s->plans || (rule->cluster && !(s->cluster_noise = wg_cluster_noise(s))))
        return;
    if (rule->has_posts) {
        wg_find_post_candidates(s, cells);
        return;
    }
    for (uint16_t target = 0; target < rule->targets.count; target++) {
        if (rule->targets.items[target].mesh)
            wg_find_mesh_candidates(s, target, cells);
        else if (!rule->targets.items[target].furnished)
            wg_find_grid_candidates(s, target, cells);
    }
}
