#include "server/gen/ground.h"

#include "server/gen/land.h"

#include <string.h>

bool wg_ground_sample(const wg_generator *generator, const wg_grid *grid, wg_ground *ground)
{
    return wg_land_sample(generator, grid, ground);
}

/* origin + (first + i) * step, for each i. */
static const double *steps(wg_arena *arena, double origin, int32_t first, double step, size_t count)
{
    double *positions = WG_ARRAY(arena, double, count);
    for (int32_t i = 0; positions && i < (int32_t)count; i++)
        positions[i] = origin + (first + i) * step;
    return positions;
}

bool wg_ground_map(const wg_generator *generator, double x, double z, double step, size_t columns,
                   size_t rows, wg_ground *ground)
{
    wg_grid grid = {steps(generator->arena, x, 0, step, columns), steps(generator->arena, z, 0, step, rows),
                    columns, rows};
    return grid.xs && grid.zs && wg_ground_sample(generator, &grid, ground);
}

bool wg_patch_sample(const wg_generator *generator, int32_t first_x, int32_t first_z, size_t columns,
                     size_t rows, wg_patch *patch)
{
    /* Positions come from the sample's number in the world, so neighbours agree on their shared edge. */
    double size = generator->world->sample_size;
    wg_grid grid = {steps(generator->arena, 0, first_x, size, columns),
                    steps(generator->arena, 0, first_z, size, rows), columns, rows};
    *patch = (wg_patch){.first_x = first_x, .first_z = first_z, .sample_size = size};
    return grid.xs && grid.zs && wg_ground_sample(generator, &grid, &patch->ground);
}

bool wg_patch_of_chunk(const wg_generator *generator, wg_chunk_coord at, wg_patch *patch)
{
    int32_t quads = generator->world->quads_per_side;
    return wg_patch_sample(generator, at.x * quads, at.z * quads, (size_t)quads + 1, (size_t)quads + 1,
                           patch);
}

bool wg_patch_under(const wg_generator *generator, double *x, double *z, wg_patch *patch)
{
    double size = generator->world->sample_size;
    int32_t first_x = wg_floor(*x / size);
    int32_t first_z = wg_floor(*z / size);
    *x = wg_clamp(*x - first_x * size, 0, size);
    *z = wg_clamp(*z - first_z * size, 0, size);
    return wg_patch_sample(generator, first_x, first_z, 2, 2, patch);
}

wg_biome_set wg_ground_biomes(const wg_ground *ground)
{
    wg_biome_set set = {{0}};
    uint32_t last = UINT32_MAX;
    size_t count = ground->columns * ground->rows;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *ids = ground->biome_ids + i * WG_BIOMES_PER_SAMPLE;
        if (memcmp(ids, &last, sizeof last) == 0)
            continue;
        memcpy(&last, ids, sizeof last);
        for (size_t slot = 0; slot < WG_BIOMES_PER_SAMPLE && ids[slot] != WG_NO_BIOME; slot++)
            wg_biome_set_add(&set, ids[slot]);
    }
    return set;
}
