/* The area that an op names: all that lies within `radius` of a rectangle, at any height. A circle's
 * rectangle is a point, and a box has no radius. */
#ifndef WG_OUTLINE_H
#define WG_OUTLINE_H

#include "proto/space/geometry.h"

#include <stdbool.h>

typedef struct wg_outline {
    double min_x, min_z, max_x, max_z;
    double radius;
} wg_outline;

/* The squared distance from the rectangle. */
static inline double wg_outline_gap2(const wg_outline *outline, double x, double z)
{
    double dx = wg_max(wg_max(outline->min_x - x, x - outline->max_x), 0);
    double dz = wg_max(wg_max(outline->min_z - z, z - outline->max_z), 0);
    return dx * dx + dz * dz;
}

/* It includes its edge. */
static inline bool wg_outline_holds(const wg_outline *outline, double x, double z)
{
    return wg_outline_gap2(outline, x, z) <= outline->radius * outline->radius;
}

#endif
