/* Slopes in degrees, with the same bits on every machine. */
#ifndef WG_SLOPE_H
#define WG_SLOPE_H

#include "proto/space/geometry.h"

#include <math.h>

/* Three halvings of the angle leave one so small that a short series gives it. */
static inline float wg_degrees_from_level(wg_vec3 normal)
{
    const double degrees_per_radian = 57.29577951308232;
    double t = sqrt(normal.x * normal.x + normal.z * normal.z) / (1 + fabs(normal.y));
    t /= 1 + sqrt(1 + t * t);
    t /= 1 + sqrt(1 + t * t);
    double t2 = t * t;
    return (float)(8 * degrees_per_radian * t * (1 - t2 * (1 / 3.0 - t2 * (0.2 - t2 * (1 / 7.0 - t2 / 9)))));
}

#endif
