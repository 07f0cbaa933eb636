/* Poses between worldgen's space and an engine's. */
#ifndef WG_CONVERT_H
#define WG_CONVERT_H

#include "proto/engine.h"

#include <stdbool.h>

/* By engine, and ending with NULL. */
extern const char *const wg_engine_names[];

/* In place. Either may be NULL. */
void wg_convert_pose(wg_engine engine, bool to_engine, double position[3], double rotation[4]);

/* Either way, since it has no unit. */
void wg_convert_direction(wg_engine engine, double direction[3]);

#endif
