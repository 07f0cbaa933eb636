/* Profiles: the heights along a way. Each line must have been measured. */
#ifndef WG_PROFILE_H
#define WG_PROFILE_H

#include "server/gen/base/generator.h"
#include "server/gen/paths/line.h"

/* How far from a way's middle the ground has its height: far enough for every triangle that it touches. */
static inline double wg_shelf_of(const wg_world *world, double width)
{
    return width / 2 + 1.42 * world->sample_size;
}

typedef struct wg_profile {
    wg_way_line line; /* each `y` is the ground's height at first, and the way's in the end */
    wg_range *limits; /* for each point, the heights that it may have */
    double grade, shelf;
    double level_start;      /* it is level for so far, since it goes on from beside a bridge */
    wg_xz trouble;           /* after a failure: where */
    WG_LIST(wg_xz) landings; /* it is level round each of these, unless it lies in another way */
} wg_profile;

/* Narrows the limits, and sets `tilt`, so that the line lies in the surface of any of these ways that it
 * shares ground with. False if it meets one on a bridge, or so near to one that it is tilted there. */
bool wg_meet_ways(const wg_world *world, wg_profile *profile, const wg_ways *ways);

/* The `level_start` of either part of a line that is cut at a point. */
double wg_level_start_at(wg_way_line line, size_t cut, double shelf);

/* Gives the line heights within its limits: smooth, near the ground, level on bridges, and nowhere steeper
 * than the grade, not even on the inside of a bend. Where it crosses itself it has one height. False if no
 * heights can do that, or if memory runs out. */
bool wg_fit_profile(wg_arena *arena, wg_profile *profile);

#endif
