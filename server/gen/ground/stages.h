/* The stages that make the ground, in their order. Each reads only what those before it have made.
 *
 *   land     fields, climate, biomes and their curves    terrain/land.h
 *   relief   rivers' valleys, and erosion                regions/relief.h
 *   water    channels and shores                         regions/rivers.h
 *   pads     levelled for places                         places/pads.h
 *   ways     roads, streets and the lots beside them     settlements/settlements.h
 *   plots    levelled for buildings                      ground/sites.h
 *
 * This runs all but the last, since buildings choose their plots by the result. ground.h adds the plots, and
 * players' sculpting comes after all of generation. */
#ifndef WG_STAGES_H
#define WG_STAGES_H

#include "server/gen/regions/relief.h"

/* The grid's coordinates may not fall. A point gets the same bits on any grid. False if memory runs out. */
bool wg_unbuilt_ground(const wg_generator *generator, const wg_grid *grid, wg_caching visit,
                       wg_ground *ground);

#endif
