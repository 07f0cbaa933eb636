/* The ground before anything is built: the land, its relief and its water. Places and roads choose by it. */
#ifndef WG_NATURAL_GROUND_H
#define WG_NATURAL_GROUND_H

#include "server/gen/regions/relief.h"

/* The grid's coordinates may not fall. A point gets the same bits on any grid. False if memory runs out. */
bool wg_natural_ground(const wg_generator *generator, const wg_grid *grid, wg_caching visit,
                       wg_ground *ground);

#endif
