/* Finds lots for a draft's buildings. Each faces a street, with a walk to its door, and has a height that
 * suits the land, the street and all its neighbours. */
#ifndef WG_LOTS_H
#define WG_LOTS_H

#include "server/gen/base/building_spec.h"
#include "server/gen/settlements/draft.h"

typedef WG_LIST(wg_building_spec) wg_building_specs;

/* The buildings that the settlement must have, largest first. */
wg_building_specs wg_required_buildings(wg_draft *draft);

/* How much a building gives up to find a lot. */
typedef enum wg_effort {
    WG_AT_EASE,  /* nothing */
    WG_SQUEEZED, /* it has its style's least size, and cuts deeper into the land */
    WG_SET_BACK  /* it may also stand well back from the street */
} wg_effort;

/* Gives each of these the lot nearest to the middle, if there is one within `reach` of it, and takes those
 * off the list. */
void wg_place_required(wg_draft *draft, const wg_frontages *frontages, double reach, wg_effort effort,
                       wg_building_specs *waiting);

/* Lines the streets with the buildings that have a weight. */
void wg_add_houses(wg_draft *draft, const wg_frontages *frontages);

#endif
