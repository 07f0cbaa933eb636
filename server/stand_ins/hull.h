/* Closed, convex solids. */
#ifndef WG_HULL_H
#define WG_HULL_H

#include "proto/space/geometry.h"

#include <stddef.h>

enum { WG_HULL_POINTS = 20, WG_HULL_TRIANGLES = 2 * WG_HULL_POINTS - 4 };

typedef struct wg_hull {
    float triangles[WG_HULL_TRIANGLES][3][3]; /* anticlockwise from outside */
    size_t count;
} wg_hull;

/* The hull of points that are not all in one plane. If that takes more than WG_HULL_POINTS of them, it leaves
 * out those that stand out least. */
wg_hull wg_hull_of(const wg_vec3 *points, size_t count);

#endif
