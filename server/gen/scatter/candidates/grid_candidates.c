#include "server/gen/scatter/candidates/grid_candidates.h"

#include "server/gen/scatter/candidates/filters.h"
#include "server/gen/scatter/candidates/mask.h"
#include "server/gen/structures/plan_surfaces.h"

/* Lifts what floats to the surface. The sea is kept from the other rules by their `lowest_ground`. */
static inline bool suits_water(const wg_scatter *s, wg_candidate *c, const wg_spot *spot)
{
    wg_water_use use = s->rule->water;
    double level;
    const float *levels = spot->patch->ground.water;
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

static inline wg_filter rest_on_terrain(const wg_scatter *s, wg_candidate *c, const wg_spot *spot)
{
    if (s->around->sites.count > 0 && wg_surroundings_built_on(s->around, c->point.x, c->point.z) &&
        !wg_is_on_plot(s, c->point))
        return WG_BY_BUILDING;
    wg_slant slant = wg_spot_slant(spot);
    c->point.y = slant.y;
    c->normal = s->needs_normal ? wg_slant_normal(slant, s->world->sample_size) : WG_UP;
    return suits_water(s, c, spot) ? wg_filter_place(s, c) : WG_BY_WATER;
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
    wg_spot spot;
    if (surface == WG_NO_SURFACE || !wg_surroundings_spot(s->around, c->point.x, c->point.z, &spot))
        return WG_NO_SURFACE;
    wg_filter fate = wg_filter_roll(s, c, wg_hash_unit(c->slot), &spot);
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

/* The slots of one target, level, face and try: one for each cell. */
typedef struct sweep {
    uint16_t target;
    uint32_t key; /* without the cell's number */
    uint64_t seed;
    wg_cells cells;
} sweep;

typedef struct rolled {
    uint64_t slot;
    wg_cell_coord cell;
} rolled;

/* Every rule rolls in every cell, and mostly loses, so this loop is kept free of all else. It branches only
 * if a win is `rare`, which is a constant wherever this is inlined. */
static inline size_t roll_cells(const sweep *over, int32_t every, uint64_t highest, bool rare, rolled *passed)
{
    const wg_cells cells = over->cells;
    rolled *next = passed;
    for (int32_t z = cells.first.z; z <= cells.last.z; z += every) {
        uint64_t row = wg_hash_number(over->seed, (uint32_t)z);
#pragma GCC unroll 4
        for (int32_t x = cells.first.x; x <= cells.last.x; x += every) {
            uint64_t slot = (row ^ (uint32_t)x) * 0xbf58476d1ce4e5b9U;
            slot = (slot ^ slot >> 32) * 0x94d049bb133111ebU;
            if (rare && __builtin_expect(slot > highest, true))
                continue;
            *next = (rolled){slot, {x, z}};
            next += slot <= highest;
        }
    }
    return (size_t)(next - passed);
}

static size_t roll(const wg_scatter *s, const sweep *over, rolled *passed)
{
    double chance = s->trace ? 1 : s->rule->chance;
    uint64_t highest = chance < 1 ? (uint64_t)(chance * 0x1p53) << 11 | 0x7ff : UINT64_MAX;
    int32_t every = s->rule->every;
    return every > 1       ? roll_cells(over, every, highest, false, passed)
           : chance < 0.06 ? roll_cells(over, 1, highest, true, passed)
                           : roll_cells(over, 1, highest, false, passed);
}

static size_t roll_around_chunk(const wg_scatter *s, const sweep *over, rolled *passed)
{
    wg_cells all = s->region, own = s->chunk;
    const wg_cells strips[] = {{all.first, {all.last.x, own.first.z - 1}},
                               {{all.first.x, own.first.z}, {own.first.x - 1, own.last.z}},
                               {{own.last.x + 1, own.first.z}, {all.last.x, own.last.z}},
                               {{all.first.x, own.last.z + 1}, all.last}};
    size_t count = 0;
    sweep part = *over;
    for (size_t i = 0; i < WG_COUNT(strips); i++) {
        part.cells = wg_cells_in_both(strips[i], over->cells);
        if (s->rule->every > 1)
            part.cells = wg_cells_every(part.cells, s->rule->every);
        count += roll(s, &part, passed + count);
    }
    return count;
}

/* An x and a z, which one instruction can work on together. */
typedef double pair __attribute__((vector_size(16)));
typedef int64_t pair_bits __attribute__((vector_size(16)));

static inline pair nearest_pair(pair value)
{
    return value + 0x1.8p52 - 0x1.8p52;
}

/* As wg_jittered, for both axes. */
static inline pair point_of(const rolled *one, double jitter, double cell_size)
{
    /* Each half of the hash becomes the fraction of a number from 1 to 2. */
    uint64_t hash = wg_hash_number(one->slot, WG_DRAW_JITTER);
    pair_bits draws = {(int64_t)(hash & UINT32_MAX), (int64_t)(hash >> 32)};
    pair from_middle = (pair)(draws << 20 | (pair_bits)(pair){1, 1}) - 1.5;
    pair cell = {one->cell.x, one->cell.z};
    pair place = (cell + 0.5 + from_middle * jitter) * cell_size - 0.4999 / WG_POSITION_STEPS;
    return nearest_pair(place * (double)WG_POSITION_STEPS) / (double)WG_POSITION_STEPS;
}

/* A slot that has won its roll, and where it falls on the chunk's ground. */
typedef struct landing {
    pair point;
    pair within; /* its quad */
    const rolled *from;
    int32_t sample; /* at the low corner of that quad, or -1 if the chunk lacks the quad */
    uint32_t share; /* that the rule's biomes have there, from 0 to 255 */
} landing;

/* `masks` has 255 for each of the rule's biomes, and 0 for the others. */
static inline uint32_t share_of(const wg_ground *ground, size_t sample, const uint8_t *masks)
{
    uint32_t share = 0;
    for (size_t i = 0; i < WG_BIOMES_PER_SAMPLE; i++)
        share += masks[ground->biome_ids[sample * WG_BIOMES_PER_SAMPLE + i]] &
                 ground->biome_weights[sample * WG_BIOMES_PER_SAMPLE + i];
    return share;
}

/* Finds what wg_patch_find would, and leaves out those that fail by their biomes. That cannot be foreseen, so
 * it is done with no branch. */
static size_t land(const wg_scatter *s, const rolled *passed, size_t count, landing *restrict landings)
{
    const bool is_mixed = !s->whole_chunk_in_biomes;
    uint8_t masks[WG_NO_BIOME + 1];
    for (size_t id = 0; is_mixed && id < s->world->biomes.count; id++)
        masks[id] = wg_biome_set_has(&s->rule->biomes, (uint8_t)id) ? 255 : 0;
    masks[WG_NO_BIOME] = 0;

    const wg_patch patch = s->around->patch;
    const uint32_t columns = (uint32_t)patch.ground.columns, rows = (uint32_t)patch.ground.rows;
    const double jitter = s->rule->jitter, cell_size = s->world->cell_size, chance = s->rule->chance;
    landing *next = landings;
    for (const rolled *one = passed; one < passed + count; one++) {
        pair point = point_of(one, jitter, cell_size);
        pair samples = point * patch.per_metre, whole = nearest_pair(samples);
        whole -= (pair)((pair_bits)(whole > samples) & (pair_bits)(pair){1, 1});
        pair within = samples - whole;
        uint32_t column = (uint32_t)((int32_t)whole[0] - patch.first_x);
        uint32_t row = (uint32_t)((int32_t)whole[1] - patch.first_z);
        *next = (landing){point, within, one, (int32_t)(row * columns + column), 255};
        if (column >= columns - 1 || row >= rows - 1) {
            next++->sample = -1;
        } else if (is_mixed) {
            uint32_t nearest = (row + (within[1] >= 0.5)) * columns + column + (within[0] >= 0.5);
            next->share = share_of(&patch.ground, nearest, masks);
            next += wg_hash_unit(one->slot) * 255 < chance * next->share;
        } else {
            next++;
        }
    }
    return (size_t)(next - landings);
}

static inline void begin_candidate(const sweep *over, wg_cell_coord corner, uint32_t side, const rolled *one,
                                   pair point, wg_candidate *c)
{
    uint32_t column = (uint32_t)(one->cell.x - corner.x), row = (uint32_t)(one->cell.z - corner.z);
    bool own = column < side && row < side;
    c->slot = one->slot;
    c->point = (wg_vec3){point[0], 0, point[1]};
    c->cell = one->cell;
    c->target = over->target;
    c->own = own;
    c->key = over->key + (own ? row * side + column : 0);
}

/* Whether only altitude and slope can keep the rule from a place on the chunk's terrain. */
static bool is_open_ground(const wg_scatter *s)
{
    const wg_surroundings *around = s->around;
    const wg_patch *patch = &around->patch;
    double size = patch->sample_size, side = (double)(patch->ground.columns - 1) * size;
    wg_rect square = {patch->first_x * size, patch->first_z * size, patch->first_x * size + side,
                      patch->first_z * size + side};
    for (size_t i = 0; i < around->sites.count; i++) {
        wg_rect yard = wg_rect_grown(wg_site_yard(&around->sites.items[i], size), size);
        if (wg_rects_meet(&yard, &square))
            return false;
    }
    return around->zones.areas.count == 0 && !patch->ground.water && s->rule->water == WG_AVOID_WATER &&
           !s->rule->zone && s->rule->within.count == 0 && !s->minds_landmarks;
}

/* What rest_on_terrain comes to there. */
static inline bool rests_on_open_ground(const wg_scatter *s, wg_candidate *c, const wg_spot *spot)
{
    const wg_rule *rule = s->rule;
    wg_slant slant = wg_spot_slant(spot);
    c->point.y = slant.y;
    c->normal = s->needs_normal ? wg_slant_normal(slant, s->world->sample_size) : WG_UP;
    c->on_bank = false;
    return wg_range_holds(rule->altitude, slant.y) && slant.y >= rule->lowest_ground &&
           wg_range_holds(rule->slope, fabs(c->normal.y));
}

/* Most of a world's candidates come this way. It keeps those that try_each would, but not why others fail. */
static void try_landings(wg_scatter *scatter, const sweep *over, const landing *landings, size_t count)
{
    const wg_scatter s = *scatter;
    const bool is_open = is_open_ground(scatter);
    const uint32_t side = (uint32_t)s.world->cells_per_side;
    wg_candidate *c = s.candidates.items + s.candidates.count;
    for (const landing *one = landings; one < landings + count; one++) {
        begin_candidate(over, s.chunk.first, side, one->from, one->point, c);
        wg_spot spot = {&s.around->patch, (size_t)one->sample, one->within[0], one->within[1]};
        bool is_kept = true;
        if (c->own && one->sample < 0)
            is_kept = wg_try_terrain(scatter, c) == WG_PASSED;
        else if (c->own)
            is_kept = wg_filter_share(&s, c, wg_hash_unit(c->slot), one->share) == WG_PASSED &&
                      (is_open ? rests_on_open_ground(&s, c, &spot)
                               : rest_on_terrain(scatter, c, &spot) == WG_PASSED);
        c->fate = c->own ? WG_PASSED : WG_UNTRIED;
        c += is_kept;
    }
    scatter->candidates.count = (size_t)(c - s.candidates.items);
}

static void try_each(wg_scatter *s, const sweep *over, const rolled *passed, size_t count)
{
    bool on_terrain = !s->rule->targets.items[over->target].kit;
    for (const rolled *one = passed; one < passed + count; one++) {
        wg_candidate *c = &s->candidates.items[s->candidates.count];
        begin_candidate(over, s->chunk.first, (uint32_t)s->world->cells_per_side, one,
                        point_of(one, s->rule->jitter, s->world->cell_size), c);
        /* A plan's surface may lie anywhere along the ray, and costs little to find. */
        c->fate = (uint8_t)(!on_terrain ? try_plan(s, c) : c->own ? wg_try_terrain(s, c) : WG_UNTRIED);
        if (s->trace && c->own && c->fate < WG_PASSED)
            s->trace->counts[c->fate]++;
        s->candidates.count += c->fate == WG_PASSED || c->fate == WG_UNTRIED;
    }
}

/* `landings` is NULL unless the sweep is over the terrain, and is not traced. */
static void run_sweep(wg_scatter *s, const sweep *over, rolled *passed, landing *landings)
{
    size_t count = s->chunk_lacks_biomes ? roll_around_chunk(s, over, passed) : roll(s, over, passed);
    bool is_common = landings && !s->chunk_lacks_biomes && count > 0;
    if (is_common)
        count = land(s, passed, count, landings);
    /* The first of several tries makes room for the second too, which saves moving its candidates. */
    bool is_first_of_several = s->capacity == 0 && s->rule->per_cell > 1;
    if (count == 0 || !wg_candidates_make_room(s, is_first_of_several ? 2 * count + count / 4 : count))
        return;
    if (is_common)
        try_landings(s, over, landings, count);
    else
        try_each(s, over, passed, count);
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
    rolled *passed = levels > 0 ? WG_ARRAY(arena, rolled, cell_count + 1) : NULL;
    landing *landings = kit || scatter->trace ? NULL : WG_ARRAY(arena, landing, cell_count);
    uint32_t per_try = (uint32_t)(scatter->world->cells_per_side * scatter->world->cells_per_side);
    uint32_t last_face = rule->surface == WG_ON_WALL ? WG_FACE_COUNT - 1 : rule->surface;
    size_t first = scatter->candidates.count;
    sweep over = {.target = target, .cells = wg_cells_every(cells, rule->every)};
    for (uint32_t level = 0; passed && level < levels; level++) {
        for (uint32_t face = rule->surface; face <= last_face; face++) {
            for (uint32_t try = 0; try < (uint32_t)rule->per_cell; try++) {
                uint32_t layer = level << WG_LEVEL_SHIFT | face << WG_FACE_SHIFT;
                over.key = layer + try * per_try;
                over.seed = wg_hash_number(rule->seed + (kit ? kit->seed : 0), layer | try);
                run_sweep(scatter, &over, passed, landings);
            }
        }
    }
    wg_thin_candidates(scatter, first);
}
