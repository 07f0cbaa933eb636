#include "server/gen/terrain/land.h"

#include "server/gen/terrain/evaluator.h"
#include "server/gen/terrain/painted.h"

#include <string.h>

/* Far more than float rounding can move a distance in climate space. */
static const double rounding_slack = 1e-4;

/* The inputs of one tile's blend, and how far each ranges. */
typedef struct tile_climate {
    wg_bounds base;
    wg_bounds fields[WG_MAX_CLIMATE_FIELDS];
} tile_climate;

/* What sampling keeps from one tile to the next. */
typedef struct land_sampler {
    const wg_generator *generator;
    wg_evaluator *evaluator;
    float *inputs; /* a run of `stride` floats for the base, then one for each climate field */
    size_t stride;
} land_sampler;

static tile_climate sample_climate(const land_sampler *sampler, const wg_point_set *tile, wg_blend_task *task)
{
    const wg_world *world = sampler->generator->world;
    float limit = world->terrain.base_limit;
    wg_evaluator_start(sampler->evaluator, tile, NULL, 0);
    tile_climate climate = {
        .base = wg_evaluator_result(sampler->evaluator, 0, (wg_bounds){-limit, limit}, sampler->inputs)};
    task->base = sampler->inputs;
    for (size_t i = 0; i < world->climate.count && world->biomes.count > 1; i++) {
        float *values = sampler->inputs + (i + 1) * sampler->stride;
        bool is_base = world->land->results[i + 1] == world->land->results[0] && climate.base.min >= 0 &&
                       climate.base.max <= 1;
        climate.fields[i] = is_base
                                ? climate.base
                                : wg_evaluator_result(sampler->evaluator, i + 1, (wg_bounds){0, 1}, values);
        task->climate[i] = is_base ? task->base : values;
    }
    return climate;
}

/* Of the squares of the distances. */
static wg_range distance_range(const wg_climate_point *point, const tile_climate *climate)
{
    if (point->painted)
        return (wg_range){INFINITY, INFINITY};
    wg_range squared = {0, 0};
    for (size_t i = 0; i < point->count; i++) {
        double below = climate->fields[point->fields[i]].min - point->values[i];
        double above = point->values[i] - climate->fields[point->fields[i]].max;
        double nearest = wg_max(wg_max(below, above), 0);
        double farthest = wg_min(below, above);
        squared.min += nearest * nearest;
        squared.max += farthest * farthest;
    }
    return squared;
}

static wg_curve reachable_part(wg_curve curve, wg_bounds base)
{
    while (curve.count > 1 && curve.segments[curve.count - 1].start > base.max)
        curve.count--;
    for (; curve.count > 1 && curve.segments[1].start <= base.min; curve.count--)
        curve.segments++;
    return curve;
}

/* Between 0.5 and 1, by steps of the golden ratio, which keep any few biomes well apart. */
static float priority_of(size_t id)
{
    return 1 - (float)((uint32_t)id * 0x9e3779b9U >> 8) * 0x1p-25F;
}

/* Lists the biomes that can have weight in a tile. Of many biomes, only a few come near any one tile. `paint`
 * may be NULL. */
static size_t find_contenders(const wg_world *world, const tile_climate *climate, const wg_paint *paint,
                              wg_contender *contenders)
{
    double least[WG_MAX_BIOMES];
    double nearest_at_most = INFINITY;
    size_t biome_count = world->biomes.count;
    for (size_t id = 0; id < biome_count; id++) {
        wg_range distance = distance_range(&world->biomes.items[id].climate, climate);
        least[id] = distance.min;
        nearest_at_most = wg_min(nearest_at_most, distance.max);
    }
    double reach =
        sqrt(nearest_at_most) + world->blend.width * (1 - sqrt(world->blend.threshold)) + rounding_slack;
    size_t count = 0;
    for (size_t id = 0; id < biome_count; id++) {
        const wg_biome *biome = &world->biomes.items[id];
        const float *painted = paint ? paint->shares[id] : NULL;
        if (least[id] <= reach * reach || painted)
            contenders[count++] = (wg_contender){&biome->climate, reachable_part(biome->curve, climate->base),
                                                 priority_of(id), (uint8_t)id, painted};
    }
    return count;
}

static void sample_tile(const land_sampler *sampler, const wg_point_set *tile, const wg_ground *out)
{
    const wg_generator *generator = sampler->generator;
    const wg_world *world = generator->world;
    wg_contender contenders[WG_MAX_BIOMES];
    wg_blend_task task = {
        .count = wg_point_set_size(tile),
        .contenders = contenders,
        .inverse_width = (float)(1 / world->blend.width),
        .threshold = (float)world->blend.threshold,
        .height = (float)world->terrain.height,
        .heights = out->heights,
        .ids = (uint32_t *)(void *)out->biome_ids,
        .weights = (uint32_t *)(void *)out->biome_weights,
    };
    tile_climate climate = sample_climate(sampler, tile, &task);
    if (generator->arena->failed)
        return;
    wg_paint paint; /* large to zero, so only if it is needed */
    if (world->biome_mask) {
        paint = (wg_paint){0};
        wg_paint_biomes(world->biome_mask, tile, generator->arena, &paint);
        task.cover = paint.cover;
    }
    task.contender_count = find_contenders(world, &climate, world->biome_mask ? &paint : NULL, contenders);
    generator->kernels->blend(&task);
}

static bool make_ground(wg_arena *arena, size_t columns, size_t rows, wg_ground *ground)
{
    size_t capacity = columns * rows + WG_MAX_LANES;
    *ground = (wg_ground){.columns = columns,
                          .rows = rows,
                          .heights = WG_ARRAY(arena, float, capacity),
                          .biome_ids = wg_arena_alloc(arena, capacity, WG_BIOMES_PER_SAMPLE),
                          .biome_weights = wg_arena_alloc(arena, capacity, WG_BIOMES_PER_SAMPLE)};
    return ground->heights && ground->biome_ids && ground->biome_weights;
}

static void copy_tile(const wg_ground *from, const wg_grid *tile, size_t first, wg_ground *to)
{
    for (size_t row = 0; row < tile->rows; row++) {
        size_t source = row * tile->columns;
        size_t target = first + row * to->columns;
        memcpy(to->heights + target, from->heights + source, tile->columns * sizeof(float));
        memcpy(to->biome_ids + target * WG_BIOMES_PER_SAMPLE, from->biome_ids + source * WG_BIOMES_PER_SAMPLE,
               tile->columns * WG_BIOMES_PER_SAMPLE);
        memcpy(to->biome_weights + target * WG_BIOMES_PER_SAMPLE,
               from->biome_weights + source * WG_BIOMES_PER_SAMPLE, tile->columns * WG_BIOMES_PER_SAMPLE);
    }
}

static size_t tile_side(size_t remaining)
{
    return remaining < WG_TILE_SIDE ? remaining : WG_TILE_SIDE;
}

static bool sample_points(const wg_generator *generator, const wg_point_set *points, wg_ground *ground)
{
    const wg_world *world = generator->world;
    wg_arena *arena = generator->arena;
    size_t columns = points->grid.columns, rows = points->grid.rows;
    wg_point_set largest = wg_point_set_tile(points, 0, 0);
    size_t stride = wg_point_set_size(&largest) + WG_MAX_LANES;
    land_sampler sampler = {generator, wg_evaluator_make(generator, world->land, wg_point_set_size(&largest)),
                            WG_ARRAY(arena, float, stride *(world->climate.count + 1)), stride};
    bool one_tile = wg_point_set_size(&largest) == wg_point_set_size(points);
    wg_ground part = {0};
    if (!sampler.evaluator || !sampler.inputs || !make_ground(arena, columns, rows, ground) ||
        (!one_tile && !make_ground(arena, largest.grid.columns, largest.grid.rows, &part)))
        return false;

    for (size_t row = 0; row < rows; row += WG_TILE_SIDE) {
        for (size_t column = 0; column < columns && !arena->failed;
             column += wg_point_set_tile_width(points)) {
            wg_point_set tile = wg_point_set_tile(points, column, row);
            sample_tile(&sampler, &tile, one_tile ? ground : &part);
            if (!one_tile)
                copy_tile(&part, &tile.grid, row * columns + column, ground);
        }
    }
    if (!world->terrain.exists)
        ground->heights = NULL;
    return !arena->failed;
}

bool wg_land_sample(const wg_generator *generator, const wg_grid *grid, wg_ground *ground)
{
    return sample_points(generator, &(wg_point_set){*grid, false}, ground);
}

bool wg_land_at_points(const wg_generator *generator, const wg_points *points, wg_ground *ground)
{
    wg_point_set set = wg_point_set_of_points(points);
    return sample_points(generator, &set, ground);
}

const float *wg_even_noise(const wg_generator *generator, const wg_noise *noise, const wg_grid *grid)
{
    size_t count = grid->columns * grid->rows;
    float *values = WG_ARRAY(generator->arena, float, count + WG_MAX_LANES);
    if (!values)
        return NULL;
    memset(values + count, 0, WG_MAX_LANES * sizeof *values);
    bool is_one_tile = grid->columns <= WG_TILE_SIDE && grid->rows <= WG_TILE_SIDE;
    float part[WG_TILE_SIDE * WG_TILE_SIDE + WG_MAX_LANES];
    for (size_t row = 0; row < grid->rows; row += WG_TILE_SIDE) {
        for (size_t column = 0; column < grid->columns; column += WG_TILE_SIDE) {
            wg_grid tile = {grid->xs + column, grid->zs + row, tile_side(grid->columns - column),
                            tile_side(grid->rows - row)};
            generator->kernels->noise(&(wg_styled_noise){*noise, WG_NOISE_SMOOTH, WG_EVEN_REACH}, &tile,
                                      is_one_tile ? values : part);
            for (size_t i = 0; !is_one_tile && i < tile.rows; i++)
                memcpy(values + (row + i) * grid->columns + column, part + i * tile.columns,
                       tile.columns * sizeof *part);
        }
    }
    return values;
}

const double *wg_grid_positions(wg_arena *arena, double origin, int32_t first, double step, size_t count)
{
    double *positions = WG_ARRAY(arena, double, count);
    for (int32_t i = 0; positions && i < (int32_t)count; i++)
        positions[i] = origin + (first + i) * step;
    return positions;
}
