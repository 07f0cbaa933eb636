#include "proto/space/engine_poses.h"

#include <stddef.h>

const char *const wg_engine_names[] = {"godot", "unity", "unreal", NULL};

void wg_convert_direction(wg_engine engine, double direction[3])
{
    double y = direction[1];
    if (engine == WG_UNITY) {
        direction[0] = 0 - direction[0];
    } else if (engine == WG_UNREAL) {
        direction[1] = direction[2];
        direction[2] = y;
    }
}

void wg_convert_pose(wg_engine engine, bool to_engine, double position[3], double rotation[4])
{
    if (engine != WG_UNITY && engine != WG_UNREAL)
        return;
    if (position)
        wg_convert_direction(engine, position);
    for (int i = 0; position && engine == WG_UNREAL && i < 3; i++)
        position[i] = to_engine ? position[i] * 100 : position[i] / 100;
    /* In a mirror, a turn goes the other way about the mirrored axis. */
    if (rotation)
        wg_convert_direction(engine, rotation);
    for (int i = 0; rotation && i < 3; i++)
        rotation[i] = 0 - rotation[i];
}
