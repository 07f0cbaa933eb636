#include "server/gen/settlements/settlements.h"

#include "server/gen/paths/paths.h"
#include "server/gen/places/chosen.h"
#include "server/gen/places/places.h"
#include "server/gen/regions/banks.h"
#include "server/gen/regions/relief.h"
#include "server/gen/settlements/append.h"
#include "server/gen/settlements/terraces.h"

#include <stdlib.h>

typedef WG_LIST(const wg_town_plan *) town_plans;

/* The end of the run of coordinates, from `first`, that has no gap in which a whole place could lie. */
static size_t end_of_run(const double *coordinates, size_t first, size_t count, double reach)
{
    size_t end = first + 1;
    while (end < count && coordinates[end] - coordinates[end - 1] <= 2 * (WG_MAX_PLACE_RADIUS + reach))
        end++;
    return end;
}

/* At least the places that come within `reach` of a grid's points, by id. A sparse grid passes over most of
 * the land that it spans, so each cluster of points is asked about alone. No place is near two of them. */
static bool places_on_grid(const wg_generator *generator, const wg_grid *grid, double reach, wg_places *found)
{
    wg_arena scratch = {0};
    wg_generator own = wg_generator_over(generator, &scratch);
    for (size_t top = 0, bottom; top < grid->rows; top = bottom) {
        bottom = end_of_run(grid->zs, top, grid->rows, reach);
        for (size_t left = 0, right; left < grid->columns && !generator->arena->failed; left = right) {
            right = end_of_run(grid->xs, left, grid->columns, reach);
            wg_rect rect = {grid->xs[left], grid->zs[top], grid->xs[right - 1], grid->zs[bottom - 1]};
            wg_places near;
            generator->arena->failed |= !wg_places_in(&own, NULL, wg_rect_grown(rect, reach), &near);
            for (size_t i = 0; i < near.count; i++)
                wg_add_place(generator->arena, found, &near.items[i]);
            wg_arena_reset(&scratch);
        }
    }
    wg_arena_free(&scratch);
    wg_sort_places(found);
    return !generator->arena->failed;
}

/* The plans of the settlements that come within `reach` of a rectangle, and of some point of `grid` if that
 * is not NULL, by their places' ids. */
static bool plans_near(const wg_generator *generator, wg_rect rect, double reach, const wg_grid *grid,
                       town_plans *plans)
{
    *plans = (town_plans){0};
    wg_places places = {0};
    if (generator->world->settlements.count == 0)
        return true;
    if (grid && wg_caching_for_grid(grid) == WG_CACHE_NOTHING
            ? !places_on_grid(generator, grid, reach, &places)
            : !wg_places_in(generator, NULL, wg_rect_grown(rect, reach), &places))
        return false;
    for (size_t i = 0; i < places.count; i++) {
        const wg_place *place = &places.items[i];
        wg_rect disc =
            wg_rect_grown((wg_rect){place->x, place->z, place->x, place->z}, place->radius + reach);
        if (!place->kind->settlement || (grid && wg_window_is_empty(wg_window_on(grid, disc))))
            continue;
        plans->items = wg_arena_grow(generator->arena, plans->items, plans->count, sizeof(wg_town_plan *));
        if (!plans->items || !(plans->items[plans->count++] = wg_town_plan_of(generator, place)))
            return false;
    }
    return true;
}

static bool meets(const wg_turned_rect *turned, const wg_rect *rect)
{
    wg_rect bounds = wg_turned_rect_bounds(turned);
    return wg_rects_meet(&bounds, rect);
}

bool wg_lots_in(const wg_generator *generator, wg_rect rect, wg_lots *found)
{
    town_plans plans;
    *found = (wg_lots){0};
    if (!plans_near(generator, rect, 0, NULL, &plans))
        return false;
    for (size_t p = 0; p < plans.count; p++)
        for (size_t i = 0; i < plans.items[p]->lots.count; i++)
            if (meets(&plans.items[p]->lots.items[i].rect, &rect))
                WG_APPEND(generator->arena, *found, plans.items[p]->lots.items[i]);
    return !generator->arena->failed;
}

bool wg_plots_in(const wg_generator *generator, wg_rect rect, wg_plots *found)
{
    town_plans plans;
    *found = (wg_plots){0};
    if (!plans_near(generator, rect, 0, NULL, &plans))
        return false;
    for (size_t p = 0; p < plans.count; p++)
        for (size_t i = 0; i < plans.items[p]->plots.count; i++)
            if (meets(&plans.items[p]->plots.items[i].rect, &rect))
                WG_APPEND(generator->arena, *found, plans.items[p]->plots.items[i]);
    return !generator->arena->failed;
}

static void add_ways(wg_arena *arena, const wg_ways *ways, const wg_rect *rect, wg_ways *found)
{
    for (size_t i = 0; i < ways->count; i++)
        if (wg_rects_meet(&ways->items[i].bounds, rect))
            WG_APPEND(arena, *found, ways->items[i]);
}

static int compare_ids(const void *a, const void *b)
{
    uint64_t first = ((const wg_way *)a)->id, second = ((const wg_way *)b)->id;
    return (first > second) - (first < second);
}

bool wg_ways_in(const wg_generator *generator, wg_rect rect, wg_ways *found)
{
    town_plans plans;
    if (!wg_paths_in(generator, rect, found) || !plans_near(generator, rect, 0, NULL, &plans))
        return false;
    if (plans.count == 0)
        return true;
    wg_ways roads = *found;
    *found = (wg_ways){0};
    add_ways(generator->arena, &roads, &rect, found);
    for (size_t p = 0; p < plans.count; p++) {
        add_ways(generator->arena, &plans.items[p]->streets, &rect, found);
        add_ways(generator->arena, &plans.items[p]->walks, &rect, found);
    }
    if (found->count > 0)
        qsort(found->items, found->count, sizeof *found->items, compare_ids);
    return !generator->arena->failed;
}

double wg_distance_to_ways(const wg_ways *ways, double x, double z)
{
    double least = INFINITY;
    for (size_t w = 0; w < ways->count; w++) {
        const wg_way *way = &ways->items[w];
        for (size_t i = 1; i < way->count && !way->is_tube; i++) {
            wg_xz from = {way->points[i - 1].x, way->points[i - 1].z};
            wg_xz run = wg_xz_sub((wg_xz){way->points[i].x, way->points[i].z}, from);
            wg_xz offset = wg_xz_sub((wg_xz){x, z}, from);
            double t = wg_clamp(wg_xz_dot(offset, run) / wg_max(wg_xz_dot(run, run), 1e-12), 0, 1);
            least = wg_min(least, wg_xz_length(wg_xz_step(offset, run, -t)) - way->width / 2);
        }
    }
    return least;
}

/* The square's corners are rounded off, as feet would leave them. */
static void paint_plot(const wg_world *world, const wg_plot *plot, const wg_grid *grid, wg_ground *ground)
{
    wg_rect extent = wg_grid_extent(grid);
    if (!wg_turned_rect_nears(&plot->rect, &extent, world->sample_size))
        return;
    double rounding = plot->kind->use == WG_SQUARE ? plot->rect.half_width / 4 : 0;
    wg_turned_rect core = plot->rect;
    core.half_width -= rounding;
    core.half_depth -= rounding;
    wg_grid_window window =
        wg_window_on(grid, wg_rect_grown(wg_turned_rect_bounds(&plot->rect), world->sample_size));
    for (size_t row = window.first_row; row < window.end_row; row++) {
        for (size_t column = window.first_column; column < window.end_column; column++) {
            double outside =
                wg_turned_rect_distance(&core, (wg_xz){grid->xs[column], grid->zs[row]}) - rounding;
            unsigned share = (unsigned)(255 * wg_clamp(0.5 - outside / world->sample_size, 0, 1));
            if (share > 0)
                wg_paint_sample(ground, row * grid->columns + column, (uint8_t)plot->kind->biome, share);
        }
    }
}

static bool lay_under_roads(const wg_generator *generator, const wg_town_plan *plan, const wg_grid *grid,
                            wg_ground *ground)
{
    for (size_t i = 0; i < plan->lots.count; i++)
        wg_ease_terrace(generator->world, &plan->lots.items[i], grid, ground);
    for (size_t i = 0; i < plan->plots.count; i++)
        if (plan->plots.items[i].kind->biome >= 0)
            paint_plot(generator->world, &plan->plots.items[i], grid, ground);
    return wg_grade_ways(generator, &plan->walks, grid, ground) &&
           wg_grade_ways(generator, &plan->streets, grid, ground);
}

bool wg_shape_ways_and_lots(const wg_generator *generator, const wg_grid *grid, wg_ground *ground)
{
    town_plans plans = {0};
    if (grid->columns > 0 && grid->rows > 0 &&
        !plans_near(generator, wg_grid_extent(grid), wg_grading_reach(generator->world), grid, &plans))
        return false;
    for (size_t p = 0; p < plans.count; p++)
        if (!lay_under_roads(generator, plans.items[p], grid, ground))
            return false;
    if (!wg_shape_paths(generator, grid, ground))
        return false;
    for (size_t p = 0; p < plans.count; p++)
        for (size_t i = 0; i < plans.items[p]->lots.count; i++)
            wg_cut_terrace(generator->world, &plans.items[p]->lots.items[i], grid, ground);
    return true;
}
