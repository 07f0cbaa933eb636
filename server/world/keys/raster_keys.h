/* The keys of `terrain.heightmap` and `biome_mask`, and the pictures that they name. */
#ifndef WG_RASTER_KEYS_H
#define WG_RASTER_KEYS_H

#include "server/world/schema/schema.h"

extern const wg_section wg_heightmap_section;
extern const wg_section wg_biome_mask_section;

#endif
