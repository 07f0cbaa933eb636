#include "server/gen/settlements/terraces.h"

#include "server/gen/regions/grid_window.h"

static const double bank_slope = 0.65;

double wg_terrace_step(double distance)
{
    if (distance >= WG_TERRACE_REACH)
        return INFINITY;
    /* The outer half of a bank steepens without end, so that it always meets the land within reach. */
    double half = WG_TERRACE_REACH / 2, past = wg_max(distance - half, 0);
    return bank_slope * (wg_max(distance, 0) + past * past / (half - past) / 2);
}

static double eased(double height, double y, double distance)
{
    double t = distance / WG_TERRACE_REACH;
    return y + (height - y) * t * (2 - t);
}

static double cut(double height, double y, double distance)
{
    double step = wg_terrace_step(distance);
    return wg_clamp(height, y - step, y + step);
}

static inline void shape(const wg_world *world, const wg_lot *lot, const wg_grid *grid, wg_ground *ground,
                         double (*shaped)(double height, double y, double distance))
{
    double apron = wg_terrace_apron(world);
    wg_rect extent = wg_grid_extent(grid);
    if (!wg_turned_rect_nears(&lot->rect, &extent, apron + WG_TERRACE_REACH))
        return;
    wg_grid_window window =
        wg_window_on(grid, wg_rect_grown(wg_turned_rect_bounds(&lot->rect), apron + WG_TERRACE_REACH));
    for (size_t row = window.first_row; row < window.end_row; row++) {
        for (size_t column = window.first_column; column < window.end_column; column++) {
            size_t i = row * grid->columns + column;
            double distance =
                wg_turned_rect_distance(&lot->rect, (wg_xz){grid->xs[column], grid->zs[row]}) - apron;
            if (distance < WG_TERRACE_REACH && (!ground->water || ground->water[i] == WG_NO_WATER))
                ground->heights[i] = (float)shaped(ground->heights[i], lot->y, wg_max(distance, 0));
        }
    }
}

void wg_ease_terrace(const wg_world *world, const wg_lot *lot, const wg_grid *grid, wg_ground *ground)
{
    shape(world, lot, grid, ground, eased);
}

void wg_cut_terrace(const wg_world *world, const wg_lot *lot, const wg_grid *grid, wg_ground *ground)
{
    shape(world, lot, grid, ground, cut);
}
