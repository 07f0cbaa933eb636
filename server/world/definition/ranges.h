/* Ranges of numbers, and rectangles on the ground. */
#ifndef WG_RANGES_H
#define WG_RANGES_H

#include "proto/space/geometry.h"

#include <stdbool.h>

typedef struct wg_range {
    double min, max;
} wg_range;

static inline bool wg_range_holds(wg_range range, double value)
{
    return value >= range.min && value <= range.max;
}

/* A rectangle in x and z. It includes its edges. */
typedef struct wg_rect {
    double min_x, min_z, max_x, max_z;
} wg_rect;

static inline wg_rect wg_rect_grown(wg_rect rect, double by)
{
    return (wg_rect){rect.min_x - by, rect.min_z - by, rect.max_x + by, rect.max_z + by};
}

static inline wg_rect wg_rect_union(const wg_rect *a, const wg_rect *b)
{
    return (wg_rect){wg_min(a->min_x, b->min_x), wg_min(a->min_z, b->min_z), wg_max(a->max_x, b->max_x),
                     wg_max(a->max_z, b->max_z)};
}

static inline bool wg_rect_holds(const wg_rect *rect, double x, double z)
{
    return x >= rect->min_x && x <= rect->max_x && z >= rect->min_z && z <= rect->max_z;
}

static inline bool wg_rects_meet(const wg_rect *a, const wg_rect *b)
{
    return a->min_x <= b->max_x && b->min_x <= a->max_x && a->min_z <= b->max_z && b->min_z <= a->max_z;
}

#endif
