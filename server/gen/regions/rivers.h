/* Rivers and lakes: what the rest of generation asks of them. Behind it, each from those before: lattice,
 * hollows, drainage, shores, meanders and courses. A grid's positions must ascend. A point gets the same bits
 * whatever grid it is part of. Results are in the generator's arena, and false means that memory ran out. In
 * a world without `terrain.rivers`, nothing is changed and nothing is found. */
#ifndef WG_RIVERS_H
#define WG_RIVERS_H

#include "proto/chunk.h"
#include "server/gen/base/generator.h"

/* Turns the land's `heights` into those of valleys and lake basins, which are smooth enough for a coarse
 * grid. `upland` is filled with 0 on valley floors and by lakes, rising to 1 where the land is untouched: it
 * scales gullies, and whatever detail of the land is finer than the grid. */
bool wg_shape_valleys(const wg_generator *generator, const wg_grid *grid, float *heights, float *upland);

/* Carves channels and shores into ground that has its valleys, and paints the banks' biome. It sets `water`
 * and `flow`, or leaves them NULL if no water is near.
 *
 * On the dry ground just beside water, `water` still has that water's level, so that a surface drawn through
 * the samples runs level into the bank. Farther off it is WG_NO_WATER. */
bool wg_carve_water(const wg_generator *generator, const wg_grid *grid, wg_ground *ground);

enum { WG_WATER_DISTANCE_MAX = 250 };

/* Metres from each point to the edge of the nearest river or lake: 0 in it, and at most
 * WG_WATER_DISTANCE_MAX. The sea does not count. */
bool wg_water_distances(const wg_generator *generator, const double *xs, const double *zs, size_t count,
                        float *distances);

/* The same, but at most `most`, which is the quicker the less that is. */
bool wg_water_distances_up_to(const wg_generator *generator, const wg_points *points, float most,
                              float *distances);

typedef struct wg_river_point {
    double x, z;
    float level; /* of the water */
    float width;
} wg_river_point;

typedef enum wg_river_end { WG_INTO_RIVER, WG_INTO_LAKE, WG_INTO_SEA } wg_river_end;

/* A piece of river, about `spacing` long. Its last point is the first of `next`, unless it ends in a lake.
 * The points last as a region does. */
typedef struct wg_stretch {
    uint64_t id;   /* from 1 to 2^53 */
    uint64_t next; /* the stretch downstream, which past a lake is the one that leaves it; or 0 */
    wg_river_end end;
    const wg_river_point *points; /* downstream; at least two */
    size_t count;
    wg_rect bounds; /* of its water */
} wg_stretch;

typedef struct wg_stretches {
    wg_stretch *items;
    size_t count;
} wg_stretches;

/* The stretches whose bounds meet a rectangle, by ascending id. */
bool wg_rivers_in(const wg_generator *generator, wg_rect rect, wg_stretches *found);

#endif
