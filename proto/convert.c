#include "proto/convert.h"

#include <stddef.h>

const char *const wg_engine_names[] = {"godot", "unity", "unreal", NULL};

/* Each is its own inverse. */
static void mirror(wg_engine engine, double v[3])
{
    double y = v[1];
    if (engine == WG_UNITY) {
        v[0] = 0 - v[0];
    } else {
        v[1] = v[2];
        v[2] = y;
    }
}

void wg_convert_pose(wg_engine engine, bool to_engine, double position[3], double rotation[4])
{
    if (engine != WG_UNITY && engine != WG_UNREAL)
        return;
    if (position)
        mirror(engine, position);
    for (int i = 0; position && engine == WG_UNREAL && i < 3; i++)
        position[i] = to_engine ? position[i] * 100 : position[i] / 100;
    /* In a mirror, a turn goes the other way about the mirrored axis. */
    if (rotation)
        mirror(engine, rotation);
    for (int i = 0; rotation && i < 3; i++)
        rotation[i] = 0 - rotation[i];
}
