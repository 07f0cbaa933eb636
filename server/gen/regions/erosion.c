#include "server/gen/regions/erosion.h"

#include "server/gen/regions/lattice.h"
#include "server/gen/regions/spline.h"
#include "server/gen/terrain/fields.h"
#include "server/gen/terrain/land.h"

/* The corners of the squares around an axis's nodes, and for each node the place of its lower one. */
typedef struct corners {
    int32_t *numbers;
    double *positions;
    size_t count;
    size_t *lower;
} corners;

static double spacing_of(const wg_erosion *erosion)
{
    return erosion->size / 2;
}

static corners corners_of(wg_arena *arena, const wg_spline_axis *axis, double spacing)
{
    corners out = {WG_ARRAY(arena, int32_t, 2 * axis->node_count),
                   WG_ARRAY(arena, double, 2 * axis->node_count), 0,
                   WG_ARRAY(arena, size_t, axis->node_count)};
    for (size_t i = 0; !arena->failed && i < axis->node_count; i++) {
        if (i == 0 || axis->nodes[i] != axis->nodes[i - 1] + 1)
            out.numbers[out.count++] = axis->nodes[i];
        out.lower[i] = out.count - 1;
        out.numbers[out.count++] = axis->nodes[i] + 1;
    }
    for (size_t i = 0; i < out.count; i++)
        out.positions[i] = out.numbers[i] * spacing;
    return out;
}

static const void *build_corner_heights(const wg_region_work *work)
{
    wg_arena *arena = work->generator->arena;
    double spacing = spacing_of(work->generator->world->terrain.erosion);
    wg_grid grid = {wg_grid_positions(arena, 0, work->at.x * WG_LATTICE_TILE, spacing, WG_LATTICE_TILE),
                    wg_grid_positions(arena, 0, work->at.z * WG_LATTICE_TILE, spacing, WG_LATTICE_TILE),
                    WG_LATTICE_TILE, WG_LATTICE_TILE};
    wg_ground land;
    if (arena->failed || !wg_land_sample(work->generator, &grid, &land))
        return NULL;
    return wg_region_copy(work, land.heights, WG_LATTICE_TILE_NODES, sizeof *land.heights);
}

static bool are_few(const corners *axis)
{
    return axis->numbers[axis->count - 1] - axis->numbers[0] < WG_LATTICE_TILE / 2;
}

/* Sampling the land has a cost of its own, however few the points, so a few corners come from the cache. NULL
 * if memory runs out. */
static const float *corner_heights(const wg_generator *generator, const corners *xs, const corners *zs)
{
    static const wg_region_kind kind = {.build = build_corner_heights, .is_step = true};
    wg_ground land;
    if (!are_few(xs) || !are_few(zs))
        return wg_land_sample(generator, &(wg_grid){xs->positions, zs->positions, xs->count, zs->count},
                              &land)
                   ? land.heights
                   : NULL;
    wg_node_reader reader = {.generator = generator, .kind = &kind, .item_size = sizeof(float)};
    float *heights = WG_ARRAY(generator->arena, float, xs->count * zs->count);
    for (size_t row = 0, i = 0; heights && row < zs->count; row++)
        for (size_t column = 0; column < xs->count; column++)
            heights[i++] = *(const float *)wg_read_node(
                &reader, (wg_lattice_node){xs->numbers[column], zs->numbers[row]});
    return heights;
}

/* The slope is taken over squares half of the largest gully wide. Steered by every hummock, gullies
 * would shatter. Steered by rivers' valleys, they would streak. */
static bool find_slopes(const wg_generator *generator, const wg_grid *grid, const float *heights,
                        wg_gully_task *task)
{
    wg_arena *arena = generator->arena;
    double spacing = spacing_of(task->erosion);
    wg_spline_axis x, z;
    if (!wg_spline_axis_of(arena, grid->xs, grid->columns, spacing, &x) ||
        !wg_spline_axis_of(arena, grid->zs, grid->rows, spacing, &z))
        return false;
    corners xs = corners_of(arena, &x, spacing);
    corners zs = corners_of(arena, &z, spacing);
    float *rise_x = WG_ARRAY(arena, float, x.node_count *z.node_count);
    float *rise_z = WG_ARRAY(arena, float, x.node_count *z.node_count);
    float *steepness = WG_ARRAY(arena, float, x.node_count *z.node_count);
    float *mean = WG_ARRAY(arena, float, x.node_count *z.node_count);
    const float *land = arena->failed ? NULL : corner_heights(generator, &xs, &zs);
    if (!land)
        return false;
    float scale = (float)(0.5 / spacing);
    for (size_t row = 0, i = 0; row < z.node_count; row++) {
        for (size_t column = 0; column < x.node_count; column++, i++) {
            const float *near = land + zs.lower[row] * xs.count + xs.lower[column];
            const float *far = near + xs.count;
            rise_x[i] = ((near[1] - near[0]) + (far[1] - far[0])) * scale;
            rise_z[i] = ((far[0] - near[0]) + (far[1] - near[1])) * scale;
            steepness[i] = rise_x[i] * rise_x[i] + rise_z[i] * rise_z[i];
            mean[i] = ((near[0] + near[1]) + (far[0] + far[1])) / 4;
        }
    }
    task->rise_x = wg_spline_sample(generator, &x, &z, rise_x);
    task->rise_z = wg_spline_sample(generator, &x, &z, rise_z);
    task->steepness = wg_spline_sample(generator, &x, &z, steepness);
    float *bulge = wg_spline_sample(generator, &x, &z, mean);
    for (size_t i = 0; bulge && i < grid->columns * grid->rows; i++)
        bulge[i] = heights[i] - bulge[i];
    task->bulge = bulge;
    return !arena->failed;
}

static bool is_all_sea(const float *land, size_t count, double sea_level)
{
    for (size_t i = 0; i < count; i++)
        if (land[i] > sea_level)
            return false;
    return true;
}

/* Shrinks a move of the ground to less than its height above the sea, so that the coast stays where it is and
 * no gully floods. Well above the sea it changes nothing much. */
static float kept_ashore(float metres, float above_sea)
{
    float share = above_sea > 0 ? metres / above_sea : 0;
    return above_sea > 0 ? metres / sqrtf(1 + 2 * share * share) : 0;
}

/* Steep ridges are bare rock. Soil gathers in gullies and on level land, and smooths them. */
static float bump_height(const wg_erosion *erosion, float steepness, float offset)
{
    float ridge = offset / sqrtf(offset * offset + (float)(erosion->size * erosion->size / 2500));
    float bare = (1 + ridge) * (1 + ridge) * steepness / (steepness + 0.25F);
    return (float)erosion->roughness * (0.2F + 0.9F * bare);
}

bool wg_erode(const wg_generator *generator, const wg_grid *grid, const float *land, wg_eroded *eroded)
{
    const wg_terrain *terrain = &generator->world->terrain;
    const wg_erosion *erosion = terrain->erosion;
    size_t count = grid->columns * grid->rows;
    *eroded =
        (wg_eroded){WG_ZEROED(generator->arena, float, count), WG_ZEROED(generator->arena, float, count)};
    if (generator->arena->failed || is_all_sea(land, count, terrain->sea_level))
        return !generator->arena->failed;
    wg_gully_task task = {erosion, grid->xs, grid->zs, grid->columns, grid->rows, .offsets = eroded->offsets};
    const float *mask = erosion->mask ? wg_formula_on_grid(generator, erosion->mask, grid) : NULL;
    if (generator->arena->failed || !find_slopes(generator, grid, land, &task))
        return false;
    generator->kernels->gullies(&task);
    for (size_t i = 0; i < count; i++) {
        float share = mask ? (float)wg_clamp(mask[i], 0, 1) : 1;
        float above_sea = (float)(land[i] - terrain->sea_level);
        float bump = bump_height(erosion, task.steepness[i], eroded->offsets[i]);
        eroded->offsets[i] = kept_ashore(eroded->offsets[i] * share, above_sea);
        eroded->bumps[i] = kept_ashore(bump * share, above_sea + eroded->offsets[i]);
    }
    return true;
}

bool wg_add_bumps(const wg_generator *generator, const wg_grid *grid, const float *bumps, float *heights)
{
    uint64_t seed = wg_hash_text(generator->world->terrain.erosion->seed, "bumps");
    wg_noise noise = {.wavelength = 18, .octaves = 3, .gain = 0.45, .seed = seed};
    const float *values = wg_even_noise(generator, &noise, grid);
    for (size_t i = 0; values && i < grid->columns * grid->rows; i++)
        heights[i] += bumps[i] * (2 * values[i] - 1);
    return values != NULL;
}
