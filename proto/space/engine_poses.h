/* Converts positions, rotations and directions between worldgen's space and a game engine's. */
#ifndef WG_ENGINE_POSES_H
#define WG_ENGINE_POSES_H

#include "proto/space/engine.h"

#include <stdbool.h>

/* By engine, and ending with NULL. */
extern const char *const wg_engine_names[];

/* Converts in place. `position` and `rotation` may each be NULL. */
void wg_convert_pose(wg_engine engine, bool to_engine, double position[3], double rotation[4]);

/* A direction has no unit, so the same conversion works to the engine and from it. */
void wg_convert_direction(wg_engine engine, double direction[3]);

#endif
