#include "proto/space/water.h"

#include "proto/space/geometry.h"

/* Over the triangle whose corners are the quad's first, the one beside it, and its last. Equal corners give
 * exactly their value, so a lake is level. */
static double interpolate(const wg_water_spot *spot, const double corners[3])
{
    return corners[0] + (corners[1] - corners[0]) * wg_max(spot->u, spot->v) +
           (corners[2] - corners[1]) * wg_min(spot->u, spot->v);
}

bool wg_water_over(const wg_water_spot *spot, double sea_level, double *level)
{
    const size_t corners[] = {spot->sample, spot->sample + (spot->u >= spot->v ? 1 : spot->columns),
                              spot->sample + spot->columns + 1};
    double heights[3], levels[3], highest = WG_NO_WATER;
    for (size_t i = 0; i < 3; i++) {
        heights[i] = spot->heights[corners[i]];
        levels[i] = spot->water ? spot->water[corners[i]] : WG_NO_WATER;
        highest = wg_max(highest, levels[i]);
    }
    /* Where the levels end, the surface comes down to the ground, and so never hangs in the air. */
    for (size_t i = 0; i < 3; i++)
        if (levels[i] == WG_NO_WATER)
            levels[i] = wg_min(heights[i], highest);
    double surface = wg_max(interpolate(spot, levels), sea_level);
    bool wet = surface > interpolate(spot, heights);
    if (wet)
        *level = surface;
    return wet;
}
