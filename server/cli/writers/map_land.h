/* The background of a map: the land with its water, or the values of a field. */
#ifndef WG_MAP_LAND_H
#define WG_MAP_LAND_H

#include "server/export/map.h"
#include "server/stored/reading/workspace.h"

/* Widens `heights` to hold those of the terrain on the map. */
wg_status wg_map_paint_land(wg_map *map, wg_workspace *workspace, wg_range *heights, wg_error *error);

/* Paints the field of that name, with a legend. `values` is set to the least and the greatest on the map. */
wg_status wg_map_paint_field(wg_map *map, wg_workspace *workspace, const char *name, wg_range *values,
                             wg_error *error);

#endif
