/* The land as nature leaves it: climate, biome weights and heights, at any grid of points. */
#ifndef WG_LAND_H
#define WG_LAND_H

#include "proto/chunk.h"
#include "server/gen/generator.h"

/* A point gets the same bits whatever grid it is part of. False if memory runs out. */
bool wg_land_sample(const wg_generator *generator, const wg_grid *grid, wg_ground *ground);

#endif
