#include "proto/space/water.h"
#include "client/c/state.h"
#include "proto/space/coords.h"
#include "proto/space/geometry.h"

/* The quad that a coordinate lies in, given as a share of the ground's side, and where in it. */
static size_t quad_at(double share, size_t samples, double *within)
{
    double quads = (double)samples - 1;
    double place = wg_clamp(share, 0, 1) * quads;
    double quad = wg_min(floor(place), quads - 1);
    *within = place - quad;
    return (size_t)quad;
}

static bool water_on(const wg_client_world *world, const wg_client_ground *ground, double share_x,
                     double share_z, double *level)
{
    if (!ground->heights || ground->columns < 2)
        return false;
    wg_water_spot spot = {ground->heights, ground->water, .columns = ground->columns};
    spot.sample = quad_at(share_z, ground->rows, &spot.v) * ground->columns;
    spot.sample += quad_at(share_x, ground->columns, &spot.u);
    return wg_water_over(&spot, world->has_sea ? world->sea_level : -INFINITY, level);
}

bool wg_client_water_at(const wg_client *client, double x, double z, double *level)
{
    const wg_client_world *world = client->world;
    if (!world || !(fabs(x) <= WG_WORLD_EXTENT && fabs(z) <= WG_WORLD_EXTENT))
        return false;
    wg_chunk_coord at = wg_chunk_at(x, z, world->chunk_size);
    const wg_client_chunk *chunk = wg_client_chunk_at(client, at.x, at.z);
    if (chunk && chunk->ground->heights)
        return water_on(world, chunk->ground, (x - chunk->corner_x) / world->chunk_size,
                        (z - chunk->corner_z) / world->chunk_size, level);
    const wg_client_tile *tile = wg_client_tile_over(client, at.x, at.z);
    return tile && water_on(world, tile->ground, (x - tile->corner_x) / tile->side,
                            (z - tile->corner_z) / tile->side, level);
}
