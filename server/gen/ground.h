/* The ground as clients get it: samples on the world's grid, joined into triangles. */
#ifndef WG_GROUND_H
#define WG_GROUND_H

#include "proto/chunk.h"
#include "server/gen/generator.h"

/* Every height that the product reports comes from here. Each returns false if memory runs out. */
bool wg_ground_sample(const wg_generator *generator, const wg_grid *grid, wg_ground *ground);

/* `columns` by `rows` points, `step` apart, from (x, z). */
bool wg_ground_map(const wg_generator *generator, double x, double z, double step, size_t columns,
                   size_t rows, wg_ground *ground);

/* A block of the world's sample grid. */
typedef struct wg_patch {
    int32_t first_x, first_z; /* in samples from the world's origin */
    double sample_size;
    wg_ground ground;
} wg_patch;

bool wg_patch_sample(const wg_generator *generator, int32_t first_x, int32_t first_z, size_t columns,
                     size_t rows, wg_patch *patch);
bool wg_patch_of_chunk(const wg_generator *generator, wg_chunk_coord at, wg_patch *patch);

/* The one quad that holds a point, with the point's place in it. */
bool wg_patch_under(const wg_generator *generator, double *x, double *z, wg_patch *patch);

typedef struct wg_ground_point {
    double y;
    wg_vec3 normal;
} wg_ground_point;

/* In both of these, x and z are metres from the patch's first sample, and lie within it. */

/* The point on the triangles. The patch has heights. */
static inline wg_ground_point wg_patch_point(const wg_patch *patch, double x, double z)
{
    const wg_ground *ground = &patch->ground;
    double u = x / patch->sample_size;
    double v = z / patch->sample_size;
    int32_t column = (int32_t)wg_min(u, (double)(int32_t)ground->columns - 2);
    int32_t row = (int32_t)wg_min(v, (double)(int32_t)ground->rows - 2);
    u -= column;
    v -= row;
    const float *near = ground->heights + (size_t)row * ground->columns + column;
    const float *far = near + ground->columns;
    /* Each quad is split from (0, 0) to (1, 1). */
    double rise_x = u >= v ? (double)near[1] - near[0] : (double)far[1] - far[0];
    double rise_z = u >= v ? (double)far[1] - near[1] : (double)far[0] - near[0];
    return (wg_ground_point){near[0] + rise_x * u + rise_z * v,
                             wg_vec3_unit((wg_vec3){0 - rise_x, patch->sample_size, 0 - rise_z})};
}

/* The index of the nearest sample. */
static inline size_t wg_patch_nearest(const wg_patch *patch, double x, double z)
{
    return (size_t)(int32_t)(z / patch->sample_size + 0.5) * patch->ground.columns +
           (size_t)(int32_t)(x / patch->sample_size + 0.5);
}

/* How much of a sample belongs to these biomes, from 0 to 255. */
static inline unsigned wg_ground_share(const wg_ground *ground, size_t sample, const wg_biome_set *biomes)
{
    unsigned share = 0;
    for (size_t i = sample * WG_BIOMES_PER_SAMPLE;
         i < (sample + 1) * WG_BIOMES_PER_SAMPLE && ground->biome_weights[i]; i++)
        share += wg_biome_set_has(biomes, ground->biome_ids[i]) ? ground->biome_weights[i] : 0U;
    return share;
}

/* The biomes that have weight anywhere in it. */
wg_biome_set wg_ground_biomes(const wg_ground *ground);

#endif
