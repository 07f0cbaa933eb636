/* The keys of a path's `bridge`. */
#ifndef WG_BRIDGE_KEYS_H
#define WG_BRIDGE_KEYS_H

#include "server/world/schema/schema.h"

#define WG_BRIDGE_DEFAULTS                                                                 \
    {                                                                                      \
        .kit = {.module = 4, .storey_height = 3, .floor_thickness = 0.3}, .pier_every = 2, \
    }

/* It fills a wg_bridge_kit. */
extern const wg_section wg_bridge_section;

/* Gives the kit what comes from its path, and the pieces that it does not list. */
void wg_finish_bridge(const wg_world *world, wg_bridge_kit *bridge, const char *path_name, double width);

#endif
