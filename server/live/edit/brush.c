#include "server/live/edit/brush.h"

#include <stdlib.h>

const char *const wg_sculpt_mode_names[] = {"raise", "flatten", "smooth", "reset", NULL};
const char *const wg_props_fate_names[] = {"follow", "remove", "stay", NULL};

/* In metres: a sample that misses an area only by rounding is in it. */
static const double slack = 1e-7;

/* The last sample at or before a coordinate, within the world. */
static int32_t sample_before(const wg_world *world, double metres)
{
    return wg_floor(wg_min(metres + slack, WG_WORLD_EXTENT) / world->sample_size);
}

wg_sample_block wg_brush_samples(const wg_world *world, const wg_brush *brush)
{
    wg_rect rect = wg_rect_grown(wg_outline_bounds(&brush->outline), brush->falloff);
    return (wg_sample_block){-sample_before(world, -rect.min_x), -sample_before(world, -rect.min_z),
                             sample_before(world, rect.max_x), sample_before(world, rect.max_z)};
}

/* 1 in the area, and easing to 0 over the falloff. */
static double strength_at(const wg_brush *brush, double x, double z)
{
    double beyond = sqrt(wg_outline_gap2(&brush->outline, x, z)) - brush->outline.radius;
    if (beyond <= slack)
        return 1;
    double t = beyond < brush->falloff ? 1 - beyond / brush->falloff : 0;
    return t * t * (3 - 2 * t);
}

/* The sculpted heights of a block, in steps. NULL if memory runs out. */
static const double *sculpted_heights(wg_workspace *workspace, wg_earthworks *earthworks,
                                      const wg_sample_block *block)
{
    wg_grid grid = wg_block_grid(workspace->setup->world, block, &workspace->arena);
    double *heights = WG_ARRAY(&workspace->arena, double, grid.columns *grid.rows);
    wg_ground generated;
    if (!heights || !wg_ground_grid(&workspace->generator, &grid, &generated))
        return NULL;
    size_t i = 0;
    for (int32_t z = block->first_z; z <= block->last_z; z++)
        for (int32_t x = block->first_x; x <= block->last_x; x++, i++)
            heights[i] =
                (double)generated.heights[i] * WG_POSITION_STEPS + wg_earthworks_sample(earthworks, x, z);
    return heights;
}

/* The average of a sample and its eight neighbours, weighted 1 2 1 each way. */
static double average_around(const double *height, size_t columns)
{
    double sum = 0;
    for (int row = -1; row <= 1; row++) {
        const double *middle = height + row * (ptrdiff_t)columns;
        sum += (middle[-1] + 2 * middle[0] + middle[1]) * (row == 0 ? 2 : 1);
    }
    return sum / 16;
}

wg_status wg_brush_steps(const wg_brush *brush, wg_workspace *workspace, wg_earthworks *earthworks,
                         int32_t *steps, wg_error *error)
{
    const wg_world *world = workspace->setup->world;
    wg_sample_block block = wg_brush_samples(world, brush);
    wg_sample_block wider = {block.first_x - 1, block.first_z - 1, block.last_x + 1, block.last_z + 1};
    size_t columns = wg_block_columns(&wider);
    const double *heights = NULL;
    wg_arena_reset(&workspace->arena);
    if ((brush->mode == WG_FLATTEN || brush->mode == WG_SMOOTH) &&
        !(heights = sculpted_heights(workspace, earthworks, &wider)))
        return wg_fail_memory(error);

    double level = brush->level * WG_POSITION_STEPS;
    double deepest = 0; /* of the offsets that grow */
    for (int32_t z = block.first_z; z <= block.last_z; z++) {
        for (int32_t x = block.first_x; x <= block.last_x; x++) {
            size_t at = (size_t)(z - wider.first_z) * columns + (size_t)(x - wider.first_x);
            double offset = wg_earthworks_sample(earthworks, x, z);
            double whole = brush->mode == WG_FLATTEN  ? level - heights[at]
                           : brush->mode == WG_SMOOTH ? average_around(heights + at, columns) - heights[at]
                           : brush->mode == WG_RAISE  ? level
                                                      : -offset;
            double move =
                wg_nearest(whole * strength_at(brush, x * world->sample_size, z * world->sample_size));
            if (fabs(offset + move) > fabs(offset))
                deepest = wg_max(deepest, fabs(offset + move));
            *steps++ = (int32_t)wg_clamp(move, -INT32_MAX, INT32_MAX);
        }
    }
    return wg_check_limit("the ground's distance in metres from where it was generated",
                          deepest / WG_POSITION_STEPS, workspace->setup->limits.sculpt_depth, error);
}
