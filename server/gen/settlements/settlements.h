/* Settlements: what the rest of generation asks of them. Results are in the generator's arena, what they
 * point to lasts as a region does, and false or NULL means that memory ran out. */
#ifndef WG_SETTLEMENTS_H
#define WG_SETTLEMENTS_H

#include "proto/chunk.h"
#include "server/gen/settlements/planner.h"

/* The lots, or the plots, whose bounds meet a rectangle. Any two are always in the same order. */
bool wg_lots_in(const wg_generator *generator, wg_rect rect, wg_lots *found);
bool wg_plots_in(const wg_generator *generator, wg_rect rect, wg_plots *found);

/* Every way whose bounds meet a rectangle, by ascending id: roads, paths, streets and walks. */
bool wg_ways_in(const wg_generator *generator, wg_rect rect, wg_ways *found);

/* Metres from a point to the edge of the nearest of these ways, seen from above: negative on one, and
 * INFINITY if there is none. Tubes do not count. */
double wg_distance_to_ways(const wg_ways *ways, double x, double z);

/* The stage, for ground that has its pads. It grades and paints the roads too, since they must be laid over
 * streets and walks, and before the lots are levelled. */
bool wg_shape_ways_and_lots(const wg_generator *generator, const wg_grid *grid, wg_ground *ground);

#endif
