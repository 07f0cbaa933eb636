#include "client/c/worldgen_client.h"

#include "proto/space/engine_poses.h"

void wg_to_engine(wg_engine engine, double position[3], double rotation[4])
{
    wg_convert_pose(engine, true, position, rotation);
}

void wg_from_engine(wg_engine engine, double position[3], double rotation[4])
{
    wg_convert_pose(engine, false, position, rotation);
}
