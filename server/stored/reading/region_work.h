/* Bounds the work that rivers, places and roads add to a request. Each new region takes milliseconds, so the
 * cost follows how widely the points are spread, and not their count. Each fails with WG_LIMIT, and returns
 * the status that `error` then holds. */
#ifndef WG_REGION_WORK_H
#define WG_REGION_WORK_H

#include "server/stored/reading/workspace.h"

/* The side of the squares that are counted. 0 in a world that has no such regions. */
double wg_region_work_side(const wg_world *world);

/* For a grid of so many points that spans `rect`. With SIZE_MAX of each, it is all the rectangle. */
wg_status wg_check_region_work_in(const wg_setup *setup, wg_rect rect, size_t columns, size_t rows,
                                  wg_error *error);

/* Where a request's item number `index` lies. False if it has no place. */
typedef bool wg_place_finder(const void *items, size_t index, double chunk_size, double *x, double *z);

wg_status wg_check_region_work_at(const wg_setup *setup, const void *items, size_t count,
                                  wg_place_finder *find_place, wg_error *error);

#endif
