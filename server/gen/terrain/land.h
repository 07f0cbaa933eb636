/* The land before buildings level it: climate, biome weights and heights, at any grid of points. */
#ifndef WG_LAND_H
#define WG_LAND_H

#include "proto/chunk.h"
#include "server/gen/base/generator.h"

/* A point gets the same bits whatever grid it is part of. False if memory runs out. */
bool wg_land_sample(const wg_generator *generator, const wg_grid *grid, wg_ground *ground);

/* The same at scattered points, as a ground of one row. */
bool wg_land_at_points(const wg_generator *generator, const wg_points *points, wg_ground *ground);

/* A noise spread evenly over 0..1, as a climate field is, and then WG_MAX_LANES more values. NULL if memory
 * runs out. */
const float *wg_even_noise(const wg_generator *generator, const wg_noise *noise, const wg_grid *grid);

/* origin + (first + i) * step, for each i: one side of a grid. NULL if memory runs out. */
const double *wg_grid_positions(wg_arena *arena, double origin, int32_t first, double step, size_t count);

/* How much of a sample belongs to these biomes, from 0 to 255. */
static inline unsigned wg_ground_share(const wg_ground *ground, size_t sample, const wg_biome_set *biomes)
{
    size_t first = sample * WG_BIOMES_PER_SAMPLE;
    if (ground->biome_weights[first] == 255)
        return wg_biome_set_has(biomes, ground->biome_ids[first]) * 255U;
    unsigned share = 0;
    for (size_t i = first; i < first + WG_BIOMES_PER_SAMPLE; i++)
        share += (unsigned)wg_biome_set_has(biomes, ground->biome_ids[i]) * ground->biome_weights[i];
    return share;
}

#endif
