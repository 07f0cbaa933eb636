#include "server/gen/scatter/candidates/grid_candidates.h"

#include "server/gen/scatter/candidates/filters.h"
#include "server/gen/scatter/candidates/mask.h"
#include "server/gen/scatter/candidates/sweep.h"
#include "server/gen/structures/plan_surfaces.h"

/* Most quads of a chunk with a river have no level at any corner. */
static inline bool is_near_water(const wg_spot *spot)
{
    const wg_ground *ground = &spot->patch->ground;
    if (!ground->water)
        return false;
    const float *near = ground->water + spot->sample, *far = near + ground->columns;
    return near[0] != WG_NO_WATER || near[1] != WG_NO_WATER || far[0] != WG_NO_WATER || far[1] != WG_NO_WATER;
}

/* Lifts what floats to the surface. The sea is kept from the other rules by their `lowest_ground`. */
static inline bool suits_water(const wg_scatter *s, wg_candidate *c, const wg_spot *spot)
{
    wg_water_use use = s->rule->water;
    double level;
    const float *levels = is_near_water(spot) ? spot->patch->ground.water : NULL;
    c->on_bank = levels && levels[wg_spot_nearest(spot)] != WG_NO_WATER;
    if (use == WG_AVOID_WATER)
        return !levels || !wg_spot_is_wet(spot, -INFINITY, &level);
    if (!wg_spot_is_wet(spot, s->world->terrain.sea_level, &level))
        return use == WG_ALLOW_WATER;
    if (use == WG_AFLOAT) {
        c->point.y = level;
        c->normal = WG_UP;
    }
    return true;
}

/* For a candidate that has its height and its normal. */
static inline wg_filter filter_on_terrain(const wg_scatter *s, wg_candidate *c, const wg_spot *spot)
{
    if (s->around->sites.count > 0 && wg_surroundings_built_on(s->around, c->point.x, c->point.z) &&
        !wg_is_on_plot(s, c->point))
        return WG_BY_BUILDING;
    return suits_water(s, c, spot) ? wg_filter_place(s, c) : WG_BY_WATER;
}

static inline wg_filter rest_on_terrain(const wg_scatter *s, wg_candidate *c, const wg_spot *spot)
{
    wg_slant slant = wg_spot_slant(spot);
    c->point.y = slant.y;
    c->normal = s->needs_normal ? wg_slant_normal(slant, s->world->sample_size) : WG_UP;
    return filter_on_terrain(s, c, spot);
}

wg_filter wg_try_terrain(const wg_scatter *s, wg_candidate *c)
{
    wg_spot spot;
    if (!wg_surroundings_spot(s->around, c->point.x, c->point.z, &spot))
        return WG_NO_SURFACE;
    wg_filter fate = wg_filter_roll(s, c, wg_hash_unit(c->slot), &spot);
    return fate == WG_PASSED ? rest_on_terrain(s, c, &spot) : fate;
}

static bool is_targeted(const wg_scatter *s, const wg_candidate *c, const wg_plan *plan, const wg_hit *hit)
{
    return hit->kit == s->rule->targets.items[c->target].kit &&
           hit->outside == (plan->is_building && s->rule->side == WG_OUTSIDE);
}

/* These two find the surface, and return WG_PASSED, WG_BY_OPENING or WG_NO_SURFACE. */
static wg_filter find_floor_or_ceiling(const wg_scatter *s, wg_candidate *c)
{
    const wg_plans *plans = &s->plans[c->target];
    for (size_t i = 0; i < plans->count; i++) {
        wg_hit hit;
        if (!wg_plan_cast_vertical(plans->items[i], wg_slot_level(c->key), s->rule->surface == WG_ON_CEILING,
                                   c->point.x, c->point.z, &hit) ||
            !is_targeted(s, c, plans->items[i], &hit))
            continue;
        c->point = hit.point;
        c->normal = hit.normal;
        return wg_plan_obstructs(plans->items[i], &hit) ? WG_BY_OPENING : WG_PASSED;
    }
    return WG_NO_SURFACE;
}

/* The ray crosses the whole cell, its far side included, so each stretch of wall is met from exactly one
 * cell. */
static wg_filter find_wall(const wg_scatter *s, wg_candidate *c)
{
    const wg_plans *plans = &s->plans[c->target];
    const double head_start = 1e-4;
    double size = s->world->cell_size;
    int level = wg_slot_level(c->key);
    wg_ray ray = {c->point, wg_face_direction(wg_slot_face(c->key)), size};
    if (ray.direction.x != 0)
        ray.origin.x = (c->cell.x + 0.5) * size - ray.direction.x * (size / 2 - head_start);
    else
        ray.origin.z = (c->cell.z + 0.5) * size - ray.direction.z * (size / 2 - head_start);

    for (size_t i = 0; i < plans->count; i++) {
        const wg_plan *plan = plans->items[i];
        const wg_kit *kit = plan->kits[0];
        wg_range band = {s->rule->height.min,
                         wg_min(s->rule->height.max, kit->storey_height - kit->floor_thickness)};
        if (level >= plan->storeys || band.min > band.max)
            continue;
        double rise = wg_clamp(wg_rise_within(band, s->rule->jitter, c->slot), head_start,
                               kit->storey_height - head_start);
        wg_ray own = {{ray.origin.x, plan->origin.y + level * kit->storey_height + rise, ray.origin.z},
                      ray.direction,
                      ray.reach};
        wg_hit hit;
        if (!wg_plan_cast(plan, &own, &hit) || !is_targeted(s, c, plan, &hit) ||
            !wg_wall_faces(plan, &hit, ray.direction))
            continue;
        c->point = hit.point;
        c->normal = hit.normal;
        return wg_wall_obstructs(plan, &hit) ? WG_BY_OPENING : WG_PASSED;
    }
    return WG_NO_SURFACE;
}

static wg_filter try_plan(const wg_scatter *s, wg_candidate *c)
{
    wg_filter surface = s->rule->surface == WG_ON_WALL ? find_wall(s, c) : find_floor_or_ceiling(s, c);
    if (surface == WG_NO_SURFACE)
        return WG_NO_SURFACE;
    wg_filter fate = wg_filter_roll_over(s, c, wg_hash_unit(c->slot), c->point.x, c->point.z);
    return fate != WG_PASSED ? fate : surface != WG_PASSED ? surface : wg_filter_place(s, c);
}

/* Sampling the ground beyond the chunk is costly. But just beyond it the nearest sample is the chunk's own,
 * which may show that the candidate fails by its biomes. */
static bool fails_by_border(const wg_scatter *s, const wg_candidate *c)
{
    const wg_patch *patch = &s->around->patch;
    double u = c->point.x * patch->per_metre, v = c->point.z * patch->per_metre;
    size_t column = (uint32_t)(wg_floor(u) + (u - wg_floor(u) >= 0.5) - patch->first_x);
    size_t row = (uint32_t)(wg_floor(v) + (v - wg_floor(v) >= 0.5) - patch->first_z);
    return column < patch->ground.columns && row < patch->ground.rows &&
           wg_hash_unit(c->slot) * 255 >=
               s->rule->chance *
                   wg_ground_share(&patch->ground, row * patch->ground.columns + column, &s->rule->biomes);
}

bool wg_candidate_passes(const wg_scatter *scatter, wg_candidate *candidate)
{
    if (candidate->fate == WG_UNTRIED && fails_by_border(scatter, candidate))
        candidate->fate = WG_BY_BIOMES;
    if (candidate->fate == WG_UNTRIED) {
        candidate->fate =
            (uint8_t)(scatter->try_later ? scatter->try_later : wg_try_terrain)(scatter, candidate);
        wg_filter_together(scatter, candidate, 1);
    }
    return candidate->fate == WG_PASSED;
}

wg_filter wg_try_place(const wg_scatter *scatter, const wg_candidate *like, double x, double z,
                       wg_candidate *found)
{
    *found = *like;
    found->point = (wg_vec3){x, 0, z};
    wg_spot spot;
    if (wg_on_terrain(scatter, like))
        return wg_surroundings_spot(scatter->around, x, z, &spot) ? rest_on_terrain(scatter, found, &spot)
                                                                  : WG_NO_SURFACE;
    wg_filter surface = find_floor_or_ceiling(scatter, found);
    return surface == WG_PASSED ? wg_filter_place(scatter, found) : surface;
}

wg_filter wg_try_wall(const wg_scatter *scatter, const wg_candidate *member, wg_ray ray)
{
    const wg_plans *plans = &scatter->plans[member->target];
    for (size_t i = 0; i < plans->count; i++) {
        wg_ray own = ray;
        wg_hit hit;
        if (wg_plan_cast(plans->items[i], &own, &hit) &&
            is_targeted(scatter, member, plans->items[i], &hit) && hit.level == wg_slot_level(member->key))
            return wg_wall_obstructs(plans->items[i], &hit) ? WG_BY_OPENING
                                                            : wg_filter_place(scatter, member);
    }
    return WG_NO_SURFACE;
}

bool wg_meets_target(const wg_scatter *scatter, const wg_candidate *candidate, wg_ray ray)
{
    const wg_mesh *mesh = wg_mesh_under(scatter, candidate);
    if (mesh)
        return wg_mesh_cast(mesh, &(wg_line){ray.origin, ray.direction, 0, ray.reach}, &(wg_mesh_hit){0});
    const wg_plans *plans = &scatter->plans[candidate->target];
    for (size_t i = 0; i < plans->count; i++)
        if (wg_plan_cast(plans->items[i], &ray, &(wg_hit){0}))
            return true;
    return false;
}

/* ---- Sweeping over the cells ---- */

static void roll(const wg_scatter *s, wg_sweep *sweep, wg_cells cells)
{
    cells = sweep->every > 1 ? wg_cells_every(cells, sweep->every) : cells;
    if (wg_has_cells(cells))
        s->around->generator->kernels->roll(sweep, &cells);
}

static void roll_around_chunk(const wg_scatter *s, wg_sweep *sweep, wg_cells cells)
{
    wg_cells all = s->region, own = s->chunk;
    const wg_cells strips[] = {{all.first, {all.last.x, own.first.z - 1}},
                               {{all.first.x, own.first.z}, {own.first.x - 1, own.last.z}},
                               {{own.last.x + 1, own.first.z}, {all.last.x, own.last.z}},
                               {{all.first.x, own.last.z + 1}, all.last}};
    for (size_t i = 0; i < WG_COUNT(strips); i++)
        roll(s, sweep, wg_cells_in_both(strips[i], cells));
}

/* The plain way, which can tell a trace why each fails. */
static void try_each(wg_scatter *s, const wg_sweep *sweep)
{
    bool on_terrain = !s->rule->targets.items[sweep->target].kit;
    uint32_t side = (uint32_t)s->world->cells_per_side;
    for (size_t i = 0; i < sweep->count; i++) {
        wg_candidate *c = &s->candidates.items[s->candidates.count];
        wg_cell_coord cell = sweep->cells[i];
        uint32_t column = (uint32_t)(cell.x - s->chunk.first.x), row = (uint32_t)(cell.z - s->chunk.first.z);
        uint64_t draws = wg_hash_number(sweep->slots[i], WG_DRAW_JITTER);
        c->slot = sweep->slots[i];
        c->point = (wg_vec3){wg_jittered(s, cell.x, (uint32_t)draws), 0,
                             wg_jittered(s, cell.z, (uint32_t)(draws >> 32))};
        c->cell = cell;
        c->target = sweep->target;
        c->own = column < side && row < side;
        c->key = sweep->key + (c->own ? row * side + column : 0);
        /* A plan's surface may lie anywhere along the ray, and costs little to find. */
        c->fate = (uint8_t)(!on_terrain ? try_plan(s, c) : c->own ? wg_try_terrain(s, c) : WG_UNTRIED);
        if (s->trace && c->own && c->fate < WG_PASSED)
            s->trace->counts[c->fate]++;
        s->candidates.count += c->fate == WG_PASSED || c->fate == WG_UNTRIED;
    }
}

static const wg_rect everywhere = {-INFINITY, -INFINITY, INFINITY, INFINITY};

static void add_doubt(wg_rect *all, wg_rect one, double margin, const wg_rect *square)
{
    one = wg_rect_grown(one, margin + 0.01);
    if (wg_rects_meet(&one, square))
        *all = wg_rect_union(all, &one);
}

/* Outside this, nothing but altitude, slope and inland water can keep the rule from a place on the chunk's
 * terrain. */
static wg_rect doubtful_ground(const wg_scatter *s)
{
    const wg_surroundings *around = s->around;
    const wg_rule *rule = s->rule;
    if (rule->water != WG_AVOID_WATER || rule->zone || rule->within.count > 0 || rule->only_on_landmarks ||
        rule->distances.count > 0)
        return everywhere;
    wg_rect square = wg_cells_rect(s->chunk, s->world->cell_size);
    wg_rect all = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < around->sites.count; i++)
        add_doubt(&all, wg_site_yard(&around->sites.items[i], around->patch.sample_size), 0, &square);
    for (size_t i = 0; i < around->zones.areas.count; i++)
        add_doubt(&all, around->zones.areas.items[i]->bounds, 0, &square);
    if (!s->claims)
        return all;
    wg_claim_walk walk = wg_claim_walk_start(s->claims, wg_rect_grown(square, rule->offset + 0.01));
    for (const wg_claim *claim; (claim = wg_claim_walk_next(&walk));)
        add_doubt(&all, claim->bounds, rule->offset, &square);
    return all;
}

/* For one of the chunk's own. */
static inline wg_filter finish_one(const wg_scatter *s, wg_candidate *c, const wg_rect *doubtful)
{
    if (c->fate == WG_UNTRIED)
        return wg_try_terrain(s, c);
    bool is_in_doubt = wg_rect_holds(doubtful, c->point.x, c->point.z);
    if (!is_in_doubt && !s->around->patch.ground.water)
        return WG_PASSED;
    wg_spot spot;
    wg_patch_find(&s->around->patch, c->point.x, c->point.z, &spot);
    return is_in_doubt || is_near_water(&spot) ? filter_on_terrain(s, c, &spot) : WG_PASSED;
}

/* Applies the filters that the kernel leaves out, from the candidate `first` on. */
static void finish_landing(wg_scatter *s, size_t first, bool all_landed)
{
    if (first == s->candidates.count)
        return;
    wg_rect doubtful = doubtful_ground(s);
    if (all_landed && doubtful.min_x > doubtful.max_x && !s->around->patch.ground.water)
        return;
    wg_candidate *next = s->candidates.items + first, *end = s->candidates.items + s->candidates.count;
    for (wg_candidate *c = next; c < end; c++) {
        if (c->own && (c->fate = (uint8_t)finish_one(s, c, &doubtful)) != WG_PASSED)
            continue;
        if (next != c)
            *next = *c;
        next++;
    }
    s->candidates.count = (size_t)(next - s->candidates.items);
}

static void run_sweep(wg_scatter *s, wg_sweep *sweep, wg_cells cells)
{
    sweep->count = 0;
    (s->chunk_lacks_biomes ? roll_around_chunk : roll)(s, sweep, cells);
    /* The first of several tries makes room for the second too, which saves moving its candidates. */
    size_t count = sweep->count, first = s->candidates.count;
    bool is_first_of_several = s->capacity == 0 && s->rule->per_cell > 1;
    if (count == 0 || !wg_candidates_make_room(s, (is_first_of_several ? 2 * count + count / 4 : count) + 1))
        return;
    if (s->trace || s->rule->targets.items[sweep->target].kit)
        try_each(s, sweep);
    else
        finish_landing(s, first, s->around->generator->kernels->land(s, sweep));
}

/* Narrows `cells` to those near the target's plans, and returns how many levels they have. */
static int narrow_to_plans(const wg_scatter *s, const wg_plans *plans, wg_cells *cells)
{
    int levels = 0;
    wg_rect all = {0};
    for (size_t i = 0; i < plans->count; i++) {
        const wg_plan *plan = plans->items[i];
        wg_rect bounds = wg_rect_grown(wg_plan_bounds(plan), plan->kits[0]->wall_thickness / 2 + 0.01);
        all = i > 0 ? wg_rect_union(&all, &bounds) : bounds;
        if (levels < plan->storeys + plan->is_building)
            levels = plan->storeys + plan->is_building;
    }
    *cells = wg_cells_within(*cells, &all, s->world->cell_size);
    return levels;
}

void wg_find_grid_candidates(wg_scatter *scatter, uint16_t target, wg_cells cells)
{
    const wg_rule *rule = scatter->rule;
    size_t cell_count = wg_cell_count(cells);
    const wg_kit *kit = rule->targets.items[target].kit;
    uint32_t levels = kit ? (uint32_t)narrow_to_plans(scatter, &scatter->plans[target], &cells) : 1;
    wg_arena *arena = scatter->around->generator->arena;
    if (levels == 0)
        return;
    double chance = scatter->trace ? 1 : rule->chance;
    wg_sweep sweep = {.target = target,
                      .every = rule->every,
                      .highest = chance < 1 ? (uint64_t)(chance * 0x1p53) << 11 | 0x7ff : UINT64_MAX,
                      .slots = WG_ARRAY(arena, uint64_t, cell_count + WG_MAX_LANES),
                      .cells = WG_ARRAY(arena, wg_cell_coord, cell_count + WG_MAX_LANES)};
    uint32_t per_try = (uint32_t)(scatter->world->cells_per_side * scatter->world->cells_per_side);
    uint32_t last_face = rule->surface == WG_ON_WALL ? WG_FACE_COUNT - 1 : rule->surface;
    size_t first = scatter->candidates.count;
    for (uint32_t level = 0; sweep.slots && sweep.cells && level < levels; level++) {
        for (uint32_t face = rule->surface; face <= last_face; face++) {
            for (uint32_t try = 0; try < (uint32_t)rule->per_cell; try++) {
                uint32_t layer = level << WG_LEVEL_SHIFT | face << WG_FACE_SHIFT;
                sweep.key = layer + try * per_try;
                sweep.seed = wg_hash_number(rule->seed + (kit ? kit->seed : 0), layer | try);
                run_sweep(scatter, &sweep, cells);
            }
        }
    }
    wg_thin_candidates(scatter, first);
}
