/* Relief: what rivers' valleys and erosion make of the land. Both are costly and smooth, so they are worked
 * out at nodes 8 m apart, which are cached in blocks, and the ground between follows a spline. */
#ifndef WG_LAND_RELIEF_H
#define WG_LAND_RELIEF_H

#include "proto/chunk.h"
#include "server/gen/base/generator.h"

/* Whether the world has erosion or rivers. */
bool wg_has_relief(const wg_world *world);

/* Whether the caller is likely to want more ground close by. It changes only what is cached. */
typedef enum wg_caching { WG_CACHE_BLOCKS, WG_CACHE_NOTHING } wg_caching;

/* Whoever asks about more than 512 m at once, as a map or a distant tile does, is passing. */
wg_caching wg_caching_for_rect(const wg_rect *rect);
wg_caching wg_caching_for_grid(const wg_grid *grid);

/* Turns the land's heights into the relief's. A point gets the same bits on any grid, whose coordinates may
 * not fall. In passing, only the nodes that the grid needs are worked out, and no block is cached. False if
 * memory runs out. */
bool wg_shape_relief(const wg_generator *generator, const wg_grid *grid, wg_caching visit, wg_ground *ground);

#endif
