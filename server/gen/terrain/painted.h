/* An artist's heightmap and biome mask, laid over one tile of generated land. Where neither reaches, the land
 * stays the same bit for bit. */
#ifndef WG_PAINTED_H
#define WG_PAINTED_H

#include "server/gen/base/kernels.h"

/* Mixes the heightmap into the tile's base noise, and widens `bounds` to match. */
void wg_paint_heights(const wg_raster *heightmap, const wg_grid *tile, float *base, wg_bounds *bounds);

/* The painted biomes, with a value in each array for each sample of a tile. An array is NULL where it would
 * be all zeros. */
typedef struct wg_paint {
    float *cover;                 /* how much of the sample is painted, from 0 to 1 */
    float *shares[WG_MAX_BIOMES]; /* by biome; they add up to `cover` */
} wg_paint;

/* Fills in `paint`, which must be zeroed, from the mask. Running out of memory fails the arena. */
void wg_paint_biomes(const wg_raster *mask, const wg_grid *tile, wg_arena *arena, wg_paint *paint);

#endif
