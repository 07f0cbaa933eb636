/* The part of a grid that lies in a rectangle. The grid's positions must ascend. */
#ifndef WG_GRID_WINDOW_H
#define WG_GRID_WINDOW_H

#include "server/gen/base/kernels.h"
#include "server/gen/base/swaths.h"

/* The ends are just past the last column and row. */
typedef struct wg_grid_window {
    size_t first_column, end_column, first_row, end_row;
} wg_grid_window;

static inline size_t wg_count_below(const double *positions, size_t count, double limit)
{
    size_t below = 0;
    while (count > 0) {
        size_t half = count / 2;
        bool is_below = positions[below + half] < limit;
        below += is_below ? half + 1 : 0;
        count = is_below ? count - half - 1 : half;
    }
    return below;
}

/* Points on the rectangle's low edges are in it, and those on its high edges are not. */
static inline wg_grid_window wg_window_on(const wg_grid *grid, wg_rect rect)
{
    return (wg_grid_window){wg_count_below(grid->xs, grid->columns, rect.min_x),
                            wg_count_below(grid->xs, grid->columns, rect.max_x),
                            wg_count_below(grid->zs, grid->rows, rect.min_z),
                            wg_count_below(grid->zs, grid->rows, rect.max_z)};
}

static inline bool wg_window_is_empty(wg_grid_window window)
{
    return window.first_column >= window.end_column || window.first_row >= window.end_row;
}

static inline wg_rect wg_grid_extent(const wg_grid *grid)
{
    return (wg_rect){grid->xs[0], grid->zs[0], grid->xs[grid->columns - 1], grid->zs[grid->rows - 1]};
}

/* The same points as wg_window_on, for a kernel. False if there are none. */
static inline bool wg_swath_on(const wg_grid *grid, wg_rect rect, wg_swath *swath)
{
    wg_grid_window window = wg_window_on(grid, rect);
    *swath = (wg_swath){grid->xs + window.first_column,
                        grid->zs + window.first_row,
                        window.end_column - window.first_column,
                        window.end_row - window.first_row,
                        window.first_row * grid->columns + window.first_column,
                        grid->columns};
    return !wg_window_is_empty(window);
}

static inline wg_segment wg_segment_from(double x, double z, double to_x, double to_z)
{
    float dx = (float)(to_x - x);
    float dz = (float)(to_z - z);
    return (wg_segment){x, z, dx, dz, 1 / (dx * dx + dz * dz + 1e-9F)};
}

static inline wg_rect wg_segment_bounds(const wg_segment *segment, double reach)
{
    return (wg_rect){segment->x + wg_min(segment->dx, 0) - reach, segment->z + wg_min(segment->dz, 0) - reach,
                     segment->x + wg_max(segment->dx, 0) + reach,
                     segment->z + wg_max(segment->dz, 0) + reach};
}

/* 0 to 1, without a branch, so that loops over it can use vectors. */
static inline float wg_unit_clamp(float value)
{
    return 0.5F * (fabsf(value) - fabsf(value - 1) + 1);
}

/* Also gives how far along it the nearest point is, from 0 to 1. */
static inline float wg_segment_distance(const wg_segment *segment, double x, double z, float *along)
{
    float from_x = (float)(x - segment->x);
    float from_z = (float)(z - segment->z);
    *along = wg_unit_clamp((from_x * segment->dx + from_z * segment->dz) * segment->per_length_squared);
    from_x -= *along * segment->dx;
    from_z -= *along * segment->dz;
    return sqrtf(from_x * from_x + from_z * from_z);
}

#endif
