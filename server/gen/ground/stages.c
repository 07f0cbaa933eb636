#include "server/gen/ground/stages.h"

#include "server/gen/places/pads.h"
#include "server/gen/settlements/settlements.h"

bool wg_unbuilt_ground(const wg_generator *generator, const wg_grid *grid, wg_caching visit,
                       wg_ground *ground)
{
    return wg_padded_ground(generator, grid, visit, ground) &&
           wg_shape_ways_and_lots(generator, grid, ground);
}
