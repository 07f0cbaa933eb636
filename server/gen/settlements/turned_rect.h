/* A rectangle on the ground, at any angle. In its own frame its middle is the origin, its front faces +Z, and
 * +X is a quarter turn on from that, as in the world. */
#ifndef WG_TURNED_RECT_H
#define WG_TURNED_RECT_H

#include "server/gen/base/xz.h"
#include "server/world/definition/ranges.h"

typedef struct wg_turned_rect {
    wg_xz middle;
    wg_xz front;                   /* a unit vector */
    double half_width, half_depth; /* along its own X and Z */
} wg_turned_rect;

static inline wg_xz wg_turned_rect_to_world(const wg_turned_rect *rect, wg_xz own)
{
    return wg_xz_step(wg_xz_step(rect->middle, wg_xz_quarter(rect->front), own.x), rect->front, own.z);
}

static inline wg_xz wg_turned_rect_from_world(const wg_turned_rect *rect, wg_xz point)
{
    wg_xz offset = wg_xz_sub(point, rect->middle);
    return (wg_xz){wg_xz_dot(offset, wg_xz_quarter(rect->front)), wg_xz_dot(offset, rect->front)};
}

/* Negative inside it. */
static inline double wg_turned_rect_distance(const wg_turned_rect *rect, wg_xz point)
{
    wg_xz own = wg_turned_rect_from_world(rect, point);
    wg_xz past = {fabs(own.x) - rect->half_width, fabs(own.z) - rect->half_depth};
    return past.x > 0 && past.z > 0 ? wg_xz_length(past) : wg_max(past.x, past.z);
}

static inline wg_rect wg_turned_rect_bounds(const wg_turned_rect *rect)
{
    double x = fabs(rect->front.z) * rect->half_width + fabs(rect->front.x) * rect->half_depth;
    double z = fabs(rect->front.x) * rect->half_width + fabs(rect->front.z) * rect->half_depth;
    return (wg_rect){rect->middle.x - x, rect->middle.z - z, rect->middle.x + x, rect->middle.z + z};
}

/* True at least if it is within `reach` of a rectangle. It is quicker than its bounds. */
static inline bool wg_turned_rect_nears(const wg_turned_rect *rect, const wg_rect *other, double reach)
{
    wg_rect near = wg_rect_grown(*other, rect->half_width + rect->half_depth + reach);
    return wg_rect_holds(&near, rect->middle.x, rect->middle.z);
}

#endif
