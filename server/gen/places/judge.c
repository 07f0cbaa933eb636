#include "server/gen/places/judge.h"

#include "proto/space/water.h"
#include "server/gen/base/slope.h"
#include "server/gen/regions/natural_ground.h"
#include "server/gen/regions/rivers.h"
#include "server/gen/terrain/fields.h"
#include "server/gen/terrain/land.h"
#include "server/world/definition/rivers.h"

/* The ground is judged at the points of a square grid, less its corners, which leaves about a disc. */
enum { SIDE = 5, POINTS = SIDE * SIDE, MIDDLE = POINTS / 2, DISC_POINTS = POINTS - 4 };

/* In metres. */
static const double freeboard = 0.5;     /* the least that dry ground lies above the sea */
static const double least_span = 3;      /* a slope is measured at least this far each way */
static const double relief_at_coast = 5; /* about the most that relief lifts the bed of the sea */
static const double relief_inland = 100; /* and moves other land, besides the cut of rivers */

/* The share of a settlement's whole circle that is dry, and within this grade of its middle. */
static const double usable_share = 0.7;
static const double usable_grade = 0.25;

static bool is_in_disc(int point)
{
    return point % SIDE % (SIDE - 1) != 0 || point / SIDE % (SIDE - 1) != 0;
}

static bool sample_disc(const wg_generator *generator, const wg_prospect *spot, double span, wg_ground *disc)
{
    double xs[SIDE], zs[SIDE];
    for (int i = 0; i < SIDE; i++) {
        double offset = span * (2.0 * i / (SIDE - 1) - 1);
        xs[i] = spot->x + offset;
        zs[i] = spot->z + offset;
    }
    return wg_natural_ground(generator, &(wg_grid){xs, zs, SIDE, SIDE}, WG_CACHE_NOTHING, disc);
}

/* Of the river, lake or sea over a point: negative on dry ground. */
static double depth_at(const wg_world *world, const wg_ground *ground, int point)
{
    double level = wg_max(world->terrain.sea_level, ground->water ? ground->water[point] : -INFINITY);
    return level - ground->heights[point];
}

static bool is_dry_at(const wg_world *world, const wg_ground *ground, int point)
{
    return ground->heights[point] >= world->terrain.sea_level + freeboard &&
           depth_at(world, ground, point) < 0;
}

static bool is_dry(const wg_world *world, const wg_ground *disc)
{
    for (int point = 0; point < POINTS; point++)
        if (is_in_disc(point) && !is_dry_at(world, disc, point))
            return false;
    return true;
}

/* A pad lies at the mean height, so that as much is cut as is filled. */
static double height_of(const wg_place_kind *kind, const wg_ground *disc)
{
    double sum = 0;
    for (int point = 0; point < POINTS; point++)
        sum += is_in_disc(point) ? disc->heights[point] : 0;
    return wg_snap(kind->flatten > 0 ? sum / DISC_POINTS : disc->heights[MIDDLE]);
}

/* Of the plane that fits best. */
static wg_vec3 normal_of(const wg_ground *disc, double span)
{
    double rise_x = 0, rise_z = 0, squares = 0;
    for (int point = 0; point < POINTS; point++) {
        int column = point % SIDE - SIDE / 2, row = point / SIDE - SIDE / 2;
        if (!is_in_disc(point))
            continue;
        rise_x += (double)disc->heights[point] * column;
        rise_z += (double)disc->heights[point] * row;
        squares += column * column;
    }
    return wg_vec3_unit((wg_vec3){-rise_x, squares * span * 2 / (SIDE - 1), -rise_z});
}

/* How many points are dry, and no more than `rise` above or below the middle. */
static int count_usable(const wg_world *world, const wg_ground *disc, double rise)
{
    int count = 0;
    for (int point = 0; point < POINTS; point++)
        count += is_in_disc(point) && is_dry_at(world, disc, point) &&
                 fabsf(disc->heights[point] - disc->heights[MIDDLE]) <= rise;
    return count;
}

static bool has_room(const wg_generator *generator, const wg_settlement *settlement, const wg_prospect *spot)
{
    const wg_world *world = generator->world;
    double core = settlement->core_radius, whole = (settlement->radius.min + settlement->radius.max) / 2;
    wg_ground disc;
    return sample_disc(generator, spot, core, &disc) &&
           count_usable(world, &disc, WG_CORE_GRADE * core) == DISC_POINTS &&
           sample_disc(generator, spot, whole, &disc) &&
           count_usable(world, &disc, usable_grade * whole) >= usable_share * DISC_POINTS;
}

/* ---- The mask ---- */

/* What a mask needs to know, which says how early it can be asked. */
typedef enum mask_need { NO_MASK, NEEDS_NOTHING, NEEDS_WATER, NEEDS_GROUND } mask_need;

static mask_need need_of(const wg_formula *mask)
{
    if (!mask)
        return NO_MASK;
    if (mask->uses_biomes || (mask->givens & ~(1U << WG_GIVEN_WATER_DISTANCE)))
        return NEEDS_GROUND;
    return mask->givens ? NEEDS_WATER : NEEDS_NOTHING;
}

/* The givens at one point, each with the room that a vector reads. */
typedef struct facts {
    float values[WG_GIVEN_COUNT][1 + WG_MAX_LANES];
    const wg_ground *disc; /* or NULL */
} facts;

static bool mask_allows(const wg_generator *generator, const wg_formula *mask, const wg_prospect *spot,
                        const facts *known)
{
    float shares[1 + WG_BIOMES_PER_SAMPLE][1 + WG_MAX_LANES] = {{0}};
    const float *biomes[UINT8_MAX + 1];
    wg_givens givens = {.biomes = biomes};
    for (size_t given = 0; given < WG_GIVEN_COUNT; given++)
        givens.values[given] = known->values[given];
    for (size_t id = 0; id < WG_COUNT(biomes); id++)
        biomes[id] = shares[WG_BIOMES_PER_SAMPLE];
    for (size_t slot = 0; known->disc && slot < WG_BIOMES_PER_SAMPLE; slot++) {
        size_t at = (size_t)MIDDLE * WG_BIOMES_PER_SAMPLE + slot;
        shares[slot][0] = (float)known->disc->biome_weights[at] / 255;
        if (shares[slot][0] > 0)
            biomes[known->disc->biome_ids[at]] = shares[slot];
    }
    const float *value = wg_formula_at_points(generator, mask, &(wg_points){&spot->x, &spot->z, 1}, &givens);
    return value && spot->roll < *value;
}

/* ---- The judgements ---- */

bool wg_glance_at(const wg_generator *generator, const wg_points *points, wg_glance *glances)
{
    wg_ground land;
    if (!wg_land_at_points(generator, points, &land))
        return false;
    for (size_t i = 0; i < points->count; i++)
        glances[i] = (wg_glance){land.heights[i], land.biome_ids[i * WG_BIOMES_PER_SAMPLE]};
    return true;
}

wg_objection wg_judge_land(const wg_generator *generator, const wg_place_kind *kind, const wg_prospect *spot,
                           wg_glance land)
{
    const wg_world *world = generator->world;
    const wg_rivers *rivers = world->terrain.rivers;
    bool has_relief = wg_has_relief(world);
    double y = land.height;
    if (kind->water == WG_AVOID_WATER && y + (has_relief ? relief_at_coast : 0) < world->terrain.sea_level)
        return WG_OBJECTS_WATER;
    bool likes_banks = rivers && rivers->biome && wg_biome_set_has(&kind->biomes, rivers->biome_id);
    if (!likes_banks && !wg_biome_set_has(&kind->biomes, land.biome))
        return WG_OBJECTS_BIOMES;
    double slack = kind->flatten + (has_relief ? relief_inland : 1) + (rivers ? rivers->cut : 0);
    if (y + slack < kind->altitude.min || y - slack > kind->altitude.max)
        return WG_OBJECTS_ALTITUDE;
    if (need_of(kind->mask) == NEEDS_NOTHING && !mask_allows(generator, kind->mask, spot, &(facts){0}))
        return WG_OBJECTS_MASK;
    return WG_NO_OBJECTION;
}

wg_objection wg_judge_ground(const wg_generator *generator, const wg_place_kind *kind, wg_prospect *spot)
{
    const wg_world *world = generator->world;
    bool avoids_water = kind->water == WG_AVOID_WATER;
    facts known = {0};
    float *to_water = known.values[WG_GIVEN_WATER_DISTANCE];
    float wanted = kind->mask ? WG_WATER_DISTANCE_MAX : (float)kind->dry_radius + 1;
    if (!wg_water_distances_up_to(generator, &(wg_points){&spot->x, &spot->z, 1}, wanted, to_water) ||
        (avoids_water && *to_water < wg_min(kind->dry_radius, WG_WATER_DISTANCE_MAX)))
        return WG_OBJECTS_WATER;
    if (need_of(kind->mask) == NEEDS_WATER && !mask_allows(generator, kind->mask, spot, &known))
        return WG_OBJECTS_MASK;

    double span = wg_max(kind->flatten, least_span);
    wg_ground disc;
    if (!sample_disc(generator, spot, span, &disc) || (avoids_water && !is_dry(world, &disc)))
        return WG_OBJECTS_WATER;
    spot->y = height_of(kind, &disc);
    wg_vec3 normal = normal_of(&disc, span);
    if (!wg_biome_set_has(&kind->biomes, disc.biome_ids[(size_t)MIDDLE * WG_BIOMES_PER_SAMPLE]))
        return WG_OBJECTS_BIOMES;
    if (!wg_range_holds(kind->altitude, spot->y))
        return WG_OBJECTS_ALTITUDE;
    if (!wg_range_holds(kind->slope, normal.y))
        return WG_OBJECTS_SLOPE;

    known.disc = &disc;
    known.values[WG_GIVEN_ALTITUDE][0] = (float)spot->y;
    known.values[WG_GIVEN_SLOPE][0] = wg_degrees_from_level(normal);
    known.values[WG_GIVEN_WATER_DEPTH][0] = (float)wg_max(depth_at(world, &disc, MIDDLE), 0);
    if (need_of(kind->mask) == NEEDS_GROUND && !mask_allows(generator, kind->mask, spot, &known))
        return WG_OBJECTS_MASK;
    return kind->settlement && !has_room(generator, kind->settlement, spot) ? WG_OBJECTS_SETTLEMENT
                                                                            : WG_NO_OBJECTION;
}

/* The line can cross no water if none is within half a step of any point on it. */
bool wg_is_on_same_bank(const wg_generator *generator, const wg_prospect *spot, double x, double z)
{
    enum { STEPS = 100 };
    double xs[STEPS], zs[STEPS];
    float distances[STEPS];
    for (int i = 0; i < STEPS; i++) {
        xs[i] = spot->x + (x - spot->x) * (i + 0.5) / STEPS;
        zs[i] = spot->z + (z - spot->z) * (i + 0.5) / STEPS;
    }
    bool is_clear = wg_water_distances(generator, xs, zs, STEPS, distances);
    for (int i = 0; is_clear && i < STEPS; i++)
        is_clear = distances[i] >= 0.5 * WG_SHORT_WALK / STEPS;
    return is_clear;
}

wg_objection wg_judge_fixed(const wg_generator *generator, const wg_place_kind *kind, wg_prospect *spot)
{
    const wg_world *world = generator->world;
    wg_ground disc;
    float to_water;
    if (!sample_disc(generator, spot, kind->flatten, &disc) ||
        !wg_water_distances(generator, &spot->x, &spot->z, 1, &to_water))
        return WG_OBJECTS_WATER;
    spot->y = height_of(kind, &disc);
    bool is_wet = to_water < kind->flatten;
    for (int point = 0; point < POINTS; point++)
        is_wet |= is_in_disc(point) && depth_at(world, &disc, point) > 0;
    return is_wet && kind->water == WG_AVOID_WATER ? WG_OBJECTS_WATER : WG_NO_OBJECTION;
}
