#include "server/gen/scatter/candidates/mask.h"

#include "server/gen/base/slope.h"
#include "server/gen/regions/rivers.h"
#include "server/gen/scatter/candidates/filters.h"
#include "server/gen/terrain/fields.h"

/* Some candidates, and where they are on the map. */
typedef struct selection {
    wg_candidate **items;
    double *xs, *zs;
    size_t count;
} selection;

static bool make_selection(wg_arena *arena, size_t capacity, selection *chosen)
{
    *chosen = (selection){WG_ARRAY(arena, wg_candidate *, capacity), WG_ARRAY(arena, double, capacity),
                          WG_ARRAY(arena, double, capacity), 0};
    return !arena->failed;
}

static void choose(selection *chosen, wg_candidate *c)
{
    chosen->items[chosen->count] = c;
    chosen->xs[chosen->count] = c->point.x;
    chosen->zs[chosen->count++] = c->point.z;
}

static float *make_column(const wg_scatter *s, const selection *chosen)
{
    return WG_ZEROED(s->around->generator->arena, float, chosen->count + WG_MAX_LANES);
}

/* NULL if memory runs out. */
static const float *water_distances(const wg_scatter *s, const selection *chosen)
{
    float *distances = make_column(s, chosen);
    return distances &&
                   wg_water_distances(s->around->generator, chosen->xs, chosen->zs, chosen->count, distances)
               ? distances
               : NULL;
}

/* ---- The shore ---- */

/* How far its solids, or its prefab, reach from its point. */
static double clearance_of(const wg_rule *rule, const wg_candidate *c)
{
    return rule->clearance * wg_throw_scale(rule, c->slot);
}

/* A bank has its water's level for some metres inland, so a narrow thing on ground without one is clear. */
static bool may_reach_water(const wg_rule *rule, const wg_candidate *c)
{
    const double narrow = 2;
    return c->on_bank || (rule->clearance * rule->scale.max > narrow && clearance_of(rule, c) > narrow);
}

static void keep_off_shore(const wg_scatter *s, wg_candidate *candidates, size_t count)
{
    selection chosen = {0};
    for (wg_candidate *c = candidates; c < candidates + count; c++)
        if (c->fate == WG_PASSED && wg_on_terrain(s, c) && may_reach_water(s->rule, c) &&
            (chosen.count > 0 || make_selection(s->around->generator->arena, count, &chosen)))
            choose(&chosen, c);
    const float *distances = chosen.count > 0 ? water_distances(s, &chosen) : NULL;
    for (size_t i = 0; distances && i < chosen.count; i++)
        if (distances[i] < clearance_of(s->rule, chosen.items[i]))
            chosen.items[i]->fate = WG_BY_WATER;
}

/* ---- The mask ---- */

/* `biomes` has a column for each biome that the mask names, and `depths` may be NULL. */
static void read_ground(const wg_scatter *s, const selection *chosen, float *depths, float *const *biomes)
{
    wg_spot spot;
    for (size_t i = 0; i < chosen->count; i++) {
        if (!wg_surroundings_spot(s->around, chosen->xs[i], chosen->zs[i], &spot))
            return;
        const wg_ground *ground = &spot.patch->ground;
        double level;
        if (depths && ground->heights && wg_spot_is_wet(&spot, s->world->terrain.sea_level, &level))
            depths[i] = (float)(level - wg_spot_slant(&spot).y);
        size_t first = wg_spot_nearest(&spot) * WG_BIOMES_PER_SAMPLE;
        for (size_t k = first; biomes && k < first + WG_BIOMES_PER_SAMPLE; k++)
            if (ground->biome_weights[k] > 0 && biomes[ground->biome_ids[k]])
                biomes[ground->biome_ids[k]][i] = (float)ground->biome_weights[k] / 255;
    }
}

/* Fills in only what the mask uses. */
static wg_givens gather_givens(const wg_scatter *s, const selection *chosen)
{
    const wg_formula *mask = s->rule->mask;
    wg_arena *arena = s->around->generator->arena;
    wg_givens givens = {0};
    float *columns[WG_GIVEN_COUNT] = {0};
    for (wg_given_kind given = 0; given < WG_GIVEN_COUNT; given++)
        if (wg_formula_uses(mask, given))
            givens.values[given] = given == WG_GIVEN_WATER_DISTANCE
                                       ? water_distances(s, chosen)
                                       : (columns[given] = make_column(s, chosen));
    for (size_t i = 0; columns[WG_GIVEN_ALTITUDE] && i < chosen->count; i++)
        columns[WG_GIVEN_ALTITUDE][i] = (float)chosen->items[i]->point.y;
    for (size_t i = 0; columns[WG_GIVEN_SLOPE] && i < chosen->count; i++)
        columns[WG_GIVEN_SLOPE][i] = wg_degrees_from_level(chosen->items[i]->normal);
    if (columns[WG_GIVEN_PATH_DISTANCE])
        wg_path_distances(s->around->generator, chosen->xs, chosen->zs, chosen->count,
                          columns[WG_GIVEN_PATH_DISTANCE]);

    float **biomes = mask->uses_biomes ? WG_ZEROED(arena, float *, s->world->biomes.count) : NULL;
    for (size_t id = 0; biomes && id < s->world->biomes.count; id++)
        if (wg_biome_set_has(&mask->biomes, (uint8_t)id))
            biomes[id] = make_column(s, chosen);
    givens.biomes = (const float *const *)biomes;
    if (biomes || columns[WG_GIVEN_WATER_DEPTH])
        read_ground(s, chosen, columns[WG_GIVEN_WATER_DEPTH], biomes);
    return givens;
}

/* NULL if memory runs out. */
static const float *mask_values(const wg_scatter *s, const selection *chosen)
{
    const wg_generator *generator = s->around->generator;
    wg_givens givens = gather_givens(s, chosen);
    wg_points points = {chosen->xs, chosen->zs, chosen->count};
    return generator->arena->failed ? NULL : wg_formula_at_points(generator, s->rule->mask, &points, &givens);
}

static void apply_mask(const wg_scatter *s, wg_candidate *candidates, size_t count)
{
    selection chosen = {0};
    for (wg_candidate *c = candidates; c < candidates + count; c++)
        if (c->fate == WG_PASSED &&
            (chosen.count > 0 || make_selection(s->around->generator->arena, count, &chosen)))
            choose(&chosen, c);
    const float *values = chosen.count > 0 ? mask_values(s, &chosen) : NULL;
    for (size_t i = 0; values && i < chosen.count; i++) {
        wg_candidate *c = chosen.items[i];
        if (values[i] >= 1)
            continue;
        if (c->rank >= s->rule->chance * values[i])
            c->fate = WG_BY_MASK;
        else
            c->rank /= values[i];
    }
}

double wg_mask_share(const wg_scatter *scatter, wg_vec3 point, wg_vec3 normal)
{
    if (!scatter->rule->mask)
        return 1;
    wg_candidate one = {.point = point, .normal = normal}, *items = &one;
    const float *value = mask_values(scatter, &(selection){&items, &point.x, &point.z, 1});
    return value ? wg_clamp(*value, 0, 1) : 0;
}

/* ---- Both ---- */

void wg_filter_together(const wg_scatter *scatter, wg_candidate *candidates, size_t count)
{
    if (scatter->rule->clearance > 0)
        keep_off_shore(scatter, candidates, count);
    if (scatter->rule->mask)
        apply_mask(scatter, candidates, count);
}

void wg_thin_candidates(wg_scatter *scatter, size_t first)
{
    size_t end = scatter->candidates.count;
    if (first == end || (!scatter->rule->mask && scatter->rule->clearance == 0))
        return;
    wg_candidate *all = scatter->candidates.items;
    wg_filter_together(scatter, all + first, end - first);
    scatter->candidates.count = first;
    for (const wg_candidate *c = all + first; c < all + end; c++) {
        if (c->fate >= WG_PASSED)
            all[scatter->candidates.count++] = *c;
        else if (scatter->trace && c->own)
            scatter->trace->counts[c->fate]++;
    }
}
