#include "server/gen/regions/relief.h"

#include "server/gen/regions/erosion.h"
#include "server/gen/regions/region_cache.h"
#include "server/gen/regions/rivers.h"
#include "server/gen/regions/spline.h"
#include "server/gen/terrain/land.h"

#include <string.h>

/* A block also has the nodes just outside it, so that a chunk needs no block but its own. */
enum { SPACING = 8, BLOCK_NODES = 32, BLOCK_SIDE = BLOCK_NODES + 2, MOST_BLOCKS = 2 };
enum { BLOCK_AREA = BLOCK_SIDE * BLOCK_SIDE };

/* The ground is LIFT + UPLAND × the land + BUMPS × a noise. So the land keeps its fine detail on hills, and
 * loses it on the floors of valleys, where UPLAND is 0. */
enum { LIFT, UPLAND, BUMPS, LAYERS };

/* Values at nodes, in rows along x. */
typedef struct node_values {
    float *layers[LAYERS];
} node_values;

/* A layer that is the same all over, as all are at sea, keeps only one row. */
typedef struct block {
    const float *layers[LAYERS];
    int32_t strides[LAYERS]; /* from one row to the next */
    float values[];
} block;

static bool make_values(wg_arena *arena, size_t count, node_values *values)
{
    for (size_t layer = 0; layer < LAYERS; layer++)
        values->layers[layer] = WG_ARRAY(arena, float, count);
    return !arena->failed;
}

static bool work_out(const wg_generator *generator, const wg_grid *nodes, const node_values *values)
{
    float *lift = values->layers[LIFT], *upland = values->layers[UPLAND], *bumps = values->layers[BUMPS];
    size_t count = nodes->columns * nodes->rows;
    wg_ground land;
    wg_eroded eroded = {0};
    if (!nodes->xs || !nodes->zs || !wg_land_sample(generator, nodes, &land) ||
        (generator->world->terrain.erosion && !wg_erode(generator, nodes, land.heights, &eroded)))
        return false;
    for (size_t i = 0; i < count; i++) {
        lift[i] = land.heights[i];
        upland[i] = 1;
    }
    if (!wg_shape_valleys(generator, nodes, lift, upland))
        return false;
    for (size_t i = 0; i < count; i++) {
        lift[i] =
            (lift[i] - upland[i] * land.heights[i]) + (eroded.offsets ? upland[i] * eroded.offsets[i] : 0);
        bumps[i] = eroded.bumps ? upland[i] * eroded.bumps[i] : 0;
    }
    return true;
}

static bool is_all(const float *values, size_t count, float value)
{
    for (size_t i = 0; i < count; i++)
        if (values[i] != value)
            return false;
    return true;
}

static const void *build_block(const wg_region_work *work)
{
    wg_arena *arena = work->generator->arena;
    wg_grid nodes = {
        wg_grid_positions(arena, SPACING / 2.0, work->at.x * BLOCK_NODES - 1, SPACING, BLOCK_SIDE),
        wg_grid_positions(arena, SPACING / 2.0, work->at.z * BLOCK_NODES - 1, SPACING, BLOCK_SIDE),
        BLOCK_SIDE, BLOCK_SIDE};
    node_values values;
    if (!make_values(arena, BLOCK_AREA, &values) || !work_out(work->generator, &nodes, &values))
        return NULL;
    size_t counts[LAYERS], total = 0;
    for (size_t layer = 0; layer < LAYERS; layer++) {
        counts[layer] =
            is_all(values.layers[layer], BLOCK_AREA, values.layers[layer][0]) ? BLOCK_SIDE : BLOCK_AREA;
        total += counts[layer];
    }
    block *made = wg_region_alloc(work, 1, sizeof *made + total * sizeof(float));
    for (size_t layer = 0, at = 0; made && layer < LAYERS; at += counts[layer++]) {
        made->layers[layer] = memcpy(made->values + at, values.layers[layer], counts[layer] * sizeof(float));
        made->strides[layer] = counts[layer] == BLOCK_AREA ? BLOCK_SIDE : 0;
    }
    return made;
}

static const wg_region_kind blocks = {.build = build_block, .is_cheap = true};

static int32_t block_of(int32_t node)
{
    return wg_floor((double)node / BLOCK_NODES);
}

/* Finds the end of the run of an axis's nodes, from `first`, that one block has. */
static size_t end_of_block(const wg_spline_axis *axis, size_t first, int32_t *number)
{
    size_t end = first + 1;
    *number = block_of(axis->nodes[first] + (end < axis->node_count));
    while (end < axis->node_count && axis->nodes[end] <= (*number + 1) * BLOCK_NODES)
        end++;
    return end;
}

static bool read_blocks(const wg_generator *generator, const wg_spline_axis *x, const wg_spline_axis *z,
                        const node_values *values)
{
    wg_region_at at = {0};
    for (size_t top = 0, bottom; top < z->node_count; top = bottom) {
        bottom = end_of_block(z, top, &at.z);
        for (size_t left = 0, right; left < x->node_count; left = right) {
            right = end_of_block(x, left, &at.x);
            const block *from = wg_region(generator, &blocks, at);
            if (!from)
                return false;
            for (size_t layer = 0; layer < LAYERS; layer++) {
                for (size_t row = top; row < bottom; row++) {
                    int32_t line = (z->nodes[row] - at.z * BLOCK_NODES + 1) * from->strides[layer] + 1;
                    for (size_t column = left; column < right; column++)
                        values->layers[layer][row * x->node_count + column] =
                            from->layers[layer][line + (x->nodes[column] - at.x * BLOCK_NODES)];
                }
            }
        }
    }
    return true;
}

/* `heights` has `stride` to a row. */
static bool shape_tile(const wg_generator *generator, const wg_grid *tile, bool cached, float *heights,
                       size_t stride)
{
    wg_arena *arena = generator->arena;
    wg_spline_axis x, z;
    node_values values;
    if (!wg_spline_axis_of(arena, tile->xs, tile->columns, SPACING, &x) ||
        !wg_spline_axis_of(arena, tile->zs, tile->rows, SPACING, &z) ||
        !make_values(arena, x.node_count * z.node_count, &values))
        return false;
    if (cached ? !read_blocks(generator, &x, &z, &values)
               : !work_out(generator,
                           &(wg_grid){wg_spline_positions(arena, &x, SPACING),
                                      wg_spline_positions(arena, &z, SPACING), x.node_count, z.node_count},
                           &values))
        return false;
    float *lift = wg_spline_sample(generator, &x, &z, values.layers[LIFT]);
    const float *upland = wg_spline_sample(generator, &x, &z, values.layers[UPLAND]);
    if (!lift || !upland)
        return false;
    if (!is_all(values.layers[BUMPS], x.node_count * z.node_count, 0)) {
        const float *bumps = wg_spline_sample(generator, &x, &z, values.layers[BUMPS]);
        if (!bumps || !wg_add_bumps(generator, tile, bumps, lift))
            return false;
    }
    /* Adding zero turns -0 into 0, whichever way it came about. */
    for (size_t row = 0; row < tile->rows; row++) {
        float *line = heights + row * stride;
        for (size_t column = 0, i = row * tile->columns; column < tile->columns; column++, i++)
            line[column] = lift[i] + upland[i] * line[column] + 0;
    }
    return true;
}

static size_t tile_side(size_t remaining)
{
    return remaining < WG_TILE_SIDE ? remaining : WG_TILE_SIDE;
}

bool wg_has_relief(const wg_world *world)
{
    return world->terrain.erosion || world->terrain.rivers;
}

wg_caching wg_caching_for_rect(const wg_rect *rect)
{
    double span = wg_max(rect->max_x - rect->min_x, rect->max_z - rect->min_z);
    return span <= MOST_BLOCKS * BLOCK_NODES * SPACING ? WG_CACHE_BLOCKS : WG_CACHE_NOTHING;
}

wg_caching wg_caching_for_grid(const wg_grid *grid)
{
    if (grid->columns == 0 || grid->rows == 0)
        return WG_CACHE_NOTHING;
    return wg_caching_for_rect(
        &(wg_rect){grid->xs[0], grid->zs[0], grid->xs[grid->columns - 1], grid->zs[grid->rows - 1]});
}

bool wg_shape_relief(const wg_generator *generator, const wg_grid *grid, wg_caching visit, wg_ground *ground)
{
    if (!wg_has_relief(generator->world) || grid->columns == 0 || grid->rows == 0)
        return true;
    bool cached = visit == WG_CACHE_BLOCKS;
    if (cached && grid->columns <= WG_TILE_SIDE && grid->rows <= WG_TILE_SIDE)
        return shape_tile(generator, grid, true, ground->heights, grid->columns);
    wg_arena scratch = {0};
    wg_generator own = wg_generator_over(generator, &scratch);
    bool done = true;
    for (size_t row = 0; done && row < grid->rows; row += WG_TILE_SIDE) {
        for (size_t column = 0; done && column < grid->columns; column += WG_TILE_SIDE) {
            wg_grid tile = {grid->xs + column, grid->zs + row, tile_side(grid->columns - column),
                            tile_side(grid->rows - row)};
            wg_arena_reset(&scratch);
            done = shape_tile(&own, &tile, cached, ground->heights + row * grid->columns + column,
                              grid->columns);
        }
    }
    wg_arena_free(&scratch);
    generator->arena->failed |= !done;
    return done;
}
