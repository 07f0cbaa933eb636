/* What a world's definition says about the stand-in of a feature. */
#ifndef WG_STAND_IN_SPECS_H
#define WG_STAND_IN_SPECS_H

#include "server/stand_ins/spec.h"
#include "server/world/definition/world.h"

/* A `rule` that is NULL, or not in the world, gives the defaults. The result points to `asset`. */
wg_stand_in_spec wg_stand_in_spec_in(const wg_world *world, const char *rule, const char *asset,
                                     wg_kind kind);

#endif
