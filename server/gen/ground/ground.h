/* The generated ground, on which rules choose: every stage of stages.h, sampled on the world's
 * grid and joined into triangles. Heights that the product reports come from
 * server/stored/reading/sculpted_ground.h, which adds what players have done to it. Each function that
 * samples returns false if memory runs out. */
#ifndef WG_GROUND_H
#define WG_GROUND_H

#include "server/gen/ground/sites.h"
#include "server/gen/terrain/land.h"

/* What lies on top of the generated ground. Generation knows no more of it than this. */
typedef struct wg_sculpting {
    void (*lift)(struct wg_sculpting *self, const wg_grid *grid, float *heights);
} wg_sculpting;

/* The grid's coordinates may not fall. */
bool wg_ground_grid(const wg_generator *generator, const wg_grid *grid, wg_ground *ground);

/* `columns` by `rows` points, `step` apart, from (x, z). */
bool wg_ground_map(const wg_generator *generator, double x, double z, double step, size_t columns,
                   size_t rows, wg_ground *ground);

/* A block of the world's sample grid. */
typedef struct wg_patch {
    int32_t first_x, first_z; /* in samples from the world's origin */
    double sample_size, per_metre;
    wg_ground ground;
} wg_patch;

/* `sites` has all the buildings near it, or is NULL to have them looked for. */
bool wg_patch_of_chunk(const wg_generator *generator, wg_chunk_coord at, const wg_sites *sites,
                       wg_patch *patch);

/* The points of one of a chunk's WG_APRON_SIDES. If memory runs out, `xs` or `zs` is NULL. */
wg_grid wg_apron_side(const wg_world *world, wg_chunk_coord at, size_t side, wg_arena *arena);

/* The heights of all those, in a world that has terrain. NULL if memory runs out. */
float *wg_apron_of_chunk(const wg_generator *generator, wg_chunk_coord at, const wg_sites *sites);

/* A point's place on a patch. It is worked out from the world's origin, so every patch that holds the point
 * gives the same bits for it. */
typedef struct wg_spot {
    const wg_patch *patch;
    size_t sample; /* at the low corner of its quad */
    double u, v;   /* within the quad, from 0 to 1 */
} wg_spot;

/* False if the patch lacks the point's quad. */
static inline bool wg_patch_find(const wg_patch *patch, double x, double z, wg_spot *spot)
{
    double u = x * patch->per_metre;
    double v = z * patch->per_metre;
    int32_t column = wg_floor(u);
    int32_t row = wg_floor(v);
    size_t own_column = (uint32_t)(column - patch->first_x);
    size_t own_row = (uint32_t)(row - patch->first_z);
    *spot = (wg_spot){patch, own_row * patch->ground.columns + own_column, u - column, v - row};
    return own_column + 1 < patch->ground.columns && own_row + 1 < patch->ground.rows;
}

/* Makes `patch` the one quad that holds a point, and finds the point there. */
bool wg_spot_under(const wg_generator *generator, double x, double z, const wg_sites *sites, wg_patch *patch,
                   wg_spot *spot);

/* Sculpts the one quad that wg_spot_under has sampled. `sculpting` may be NULL. */
void wg_quad_lift(wg_patch *quad, wg_sculpting *sculpting);

/* The height and slope of the ground at a spot. */
typedef struct wg_slant {
    double y;
    double rise_x, rise_z; /* of its triangle, over one sample */
} wg_slant;

/* The spot's patch must have heights. Each quad is split into triangles from (0, 0) to (1, 1). */
static inline wg_slant wg_spot_slant(const wg_spot *spot)
{
    const float *near = spot->patch->ground.heights + spot->sample;
    size_t columns = spot->patch->ground.columns;
    bool by_x = spot->u >= spot->v;
    double third = near[by_x ? 1 : columns];
    const double rises[] = {near[columns + 1] - third, third - near[0]};
    return (wg_slant){near[0] + rises[by_x] * spot->u + rises[!by_x] * spot->v, rises[by_x], rises[!by_x]};
}

static inline wg_vec3 wg_slant_normal(wg_slant slant, double sample_size)
{
    return wg_vec3_unit((wg_vec3){0 - slant.rise_x, sample_size, 0 - slant.rise_z});
}

/* The index of the nearest sample. */
static inline size_t wg_spot_nearest(const wg_spot *spot)
{
    return spot->sample + (spot->u >= 0.5) + (spot->v >= 0.5) * spot->patch->ground.columns;
}

/* The biomes that have weight anywhere in it. */
wg_biome_set wg_ground_biomes(const wg_ground *ground);

#endif
