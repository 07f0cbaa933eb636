/* What `map` and `export` need to know of a world and its features, beyond what the stream says. */
#ifndef WG_SURVEY_H
#define WG_SURVEY_H

#include "server/export/stand_in.h"
#include "server/world/definition/world.h"

wg_scenery wg_scenery_of(const wg_world *world);

wg_stand_in wg_stand_in_for(const wg_world *world, const wg_feature *feature);

enum { WG_NO_STOREY = -1, WG_ON_A_MESH = -2 };

/* The storey that a feature was generated on; a roof is one past the last. WG_NO_STOREY on terrain, or if it
 * was added, and WG_ON_A_MESH there. */
int wg_storey_of(const wg_world *world, const wg_feature *feature);

#endif
