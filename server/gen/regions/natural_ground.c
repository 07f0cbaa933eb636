#include "server/gen/regions/natural_ground.h"

#include "server/gen/regions/rivers.h"
#include "server/gen/terrain/land.h"

bool wg_natural_ground(const wg_generator *generator, const wg_grid *grid, wg_caching visit,
                       wg_ground *ground)
{
    return wg_land_sample(generator, grid, ground) && wg_shape_relief(generator, grid, visit, ground) &&
           wg_carve_water(generator, grid, ground);
}
