#include "server/gen/paths/survey.h"

#include "server/gen/places/pads.h"
#include "server/gen/regions/region_cache.h"
#include "server/gen/regions/rivers.h"
#include "server/gen/regions/shores.h"
#include "server/gen/terrain/land.h"

enum { NODES = WG_SURVEY_SIDE * WG_SURVEY_SIDE };

/* In metres: how far a route keeps from a lake, and how far above the sea. */
static const float lake_margin = 20;
static const float sea_margin = 0.6F;

/* A line is surveyed in runs of so many points, on a grid with such a step. */
enum { RUN = 16, LINE_GRID = 8 };

static const void *build_tile(const wg_region_work *work)
{
    const wg_generator *generator = work->generator;
    const wg_terrain *terrain = &generator->world->terrain;
    wg_grid grid = {
        wg_grid_positions(generator->arena, 0, work->at.x * WG_SURVEY_SIDE, WG_SURVEY_STEP, WG_SURVEY_SIDE),
        wg_grid_positions(generator->arena, 0, work->at.z * WG_SURVEY_SIDE, WG_SURVEY_STEP, WG_SURVEY_SIDE),
        WG_SURVEY_SIDE, WG_SURVEY_SIDE};
    wg_survey_node *nodes = WG_REGION_ARRAY(work, wg_survey_node, NODES);
    wg_ground ground;
    if (generator->arena->failed || !wg_natural_ground(generator, &grid, WG_CACHE_NOTHING, &ground))
        return NULL;
    double xs[NODES], zs[NODES];
    float to_water[NODES];
    for (size_t i = 0; i < NODES; i++) {
        xs[i] = grid.xs[i % WG_SURVEY_SIDE];
        zs[i] = grid.zs[i / WG_SURVEY_SIDE];
    }
    if (!wg_water_distances_up_to(generator, &(wg_points){xs, zs, NODES}, WG_RIVER_MARGIN, to_water))
        return NULL;
    float shore = (float)terrain->sea_level + sea_margin;
    wg_shore_reader shores = {.generator = generator};
    for (size_t i = 0; i < NODES; i++) {
        float height =
            ground.water && ground.water[i] > ground.heights[i] ? ground.water[i] : ground.heights[i];
        bool is_by_lake = to_water[i] < lake_margin && wg_outside_lakes(&shores, xs[i], zs[i]) < lake_margin;
        nodes[i] = (wg_survey_node){height > shore ? height : shore, to_water[i], is_by_lake, height < shore};
    }
    return nodes;
}

const wg_survey_node *wg_survey_tile(const wg_generator *generator, int32_t x, int32_t z)
{
    static const wg_region_kind tiles = {.build = build_tile, .is_step = true};
    return wg_region(generator, &tiles, (wg_region_at){x, z, 0});
}

static bool survey_run(const wg_generator *generator, wg_way_point *points, size_t count)
{
    wg_rect bounds = wg_way_bounds(points, count, 0);
    int32_t left = wg_floor(bounds.min_x / LINE_GRID), top = wg_floor(bounds.min_z / LINE_GRID);
    size_t columns = (size_t)(wg_floor(bounds.max_x / LINE_GRID) - left) + 2;
    size_t rows = (size_t)(wg_floor(bounds.max_z / LINE_GRID) - top) + 2;
    wg_grid grid = {wg_grid_positions(generator->arena, 0, left, LINE_GRID, columns),
                    wg_grid_positions(generator->arena, 0, top, LINE_GRID, rows), columns, rows};
    wg_ground ground;
    if (!grid.xs || !grid.zs || !wg_padded_ground(generator, &grid, WG_CACHE_NOTHING, &ground))
        return false;
    for (wg_way_point *point = points; point < points + count; point++) {
        int32_t column = wg_floor(point->x / LINE_GRID), row = wg_floor(point->z / LINE_GRID);
        double u = point->x / LINE_GRID - column, v = point->z / LINE_GRID - row;
        const float *near = ground.heights + (size_t)(row - top) * columns + (size_t)(column - left);
        point->y = (near[0] * (1 - u) + near[1] * u) * (1 - v) +
                   (near[columns] * (1 - u) + near[columns + 1] * u) * v;
    }
    return true;
}

bool wg_survey_line(const wg_generator *generator, const wg_way_line *line)
{
    wg_arena scratch = {0};
    wg_generator own = wg_generator_over(generator, &scratch);
    bool done = true;
    for (size_t first = 0; done && first < line->count; first += RUN) {
        wg_arena_reset(&scratch);
        done = survey_run(&own, line->points + first, line->count - first < RUN ? line->count - first : RUN);
    }
    wg_arena_free(&scratch);
    generator->arena->failed |= !done;
    return done;
}

float *wg_survey_water(const wg_generator *generator, const wg_way_line *line)
{
    double *xs = WG_ARRAY(generator->arena, double, line->count);
    double *zs = WG_ARRAY(generator->arena, double, line->count);
    float *distances = WG_ARRAY(generator->arena, float, line->count);
    if (!xs || !zs || !distances)
        return NULL;
    for (size_t i = 0; i < line->count; i++) {
        xs[i] = line->points[i].x;
        zs[i] = line->points[i].z;
    }
    return wg_water_distances(generator, xs, zs, line->count, distances) ? distances : NULL;
}

double wg_water_level_between(const wg_generator *generator, wg_xz from, wg_xz to)
{
    /* Water has a level for two samples beyond its edge. */
    double step = wg_min(4 * generator->world->sample_size, LINE_GRID);
    wg_rect bounds = {wg_min(from.x, to.x), wg_min(from.z, to.z), wg_max(from.x, to.x), wg_max(from.z, to.z)};
    size_t columns = (size_t)wg_floor((bounds.max_x - bounds.min_x) / step * 2) + 2;
    size_t rows = (size_t)wg_floor((bounds.max_z - bounds.min_z) / step * 2) + 2;
    wg_grid grid = {wg_grid_positions(generator->arena, bounds.min_x, 0, step / 2, columns),
                    wg_grid_positions(generator->arena, bounds.min_z, 0, step / 2, rows), columns, rows};
    double level = generator->world->terrain.sea_level;
    wg_ground ground;
    if (!grid.xs || !grid.zs || !wg_natural_ground(generator, &grid, WG_CACHE_NOTHING, &ground))
        return level;
    for (size_t i = 0; ground.water && i < columns * rows; i++) {
        double along;
        if (wg_distance_to_segment((wg_xz){grid.xs[i % columns], grid.zs[i / columns]}, from, to, &along) <
            step)
            level = wg_max(level, ground.water[i]);
    }
    return level;
}
