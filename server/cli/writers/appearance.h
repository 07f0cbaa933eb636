/* Looks up in a world's definition what `map` and `export` need to draw it: its colours, and the stand-in
 * shape of each feature. */
#ifndef WG_APPEARANCE_H
#define WG_APPEARANCE_H

#include "server/export/scenery.h"
#include "server/stored/reading/stand_in_specs.h"

wg_scenery wg_scenery_of(const wg_world *world);

wg_stand_in_spec wg_stand_in_for(const wg_world *world, const wg_feature *feature);

#endif
