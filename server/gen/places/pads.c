#include "server/gen/places/pads.h"

#include "proto/space/water.h"
#include "server/gen/base/xz.h"
#include "server/gen/places/chosen.h"
#include "server/gen/places/places.h"
#include "server/gen/regions/grid_window.h"

/* In metres: dry ground is cut no nearer to the sea's level than this. */
static const double lip = 0.3;

/* A bank has its water's level, and is left alone as the bed is, so no pad floods or dams. */
static void level(const wg_world *world, const wg_place *place, const wg_grid *grid, wg_ground *ground)
{
    const wg_place_kind *kind = place->kind;
    double sea = world->terrain.sea_level;
    /* Every triangle on the pad is level if the samples a diagonal beyond it are. */
    double flat = kind->flatten + WG_PAD_OVERHANG * world->sample_size, reach = kind->flatten + kind->ease;
    wg_grid_window window =
        wg_window_on(grid, wg_rect_grown((wg_rect){place->x, place->z, place->x, place->z}, reach));
    for (size_t row = window.first_row; row < window.end_row; row++) {
        for (size_t column = window.first_column; column < window.end_column; column++) {
            size_t i = row * grid->columns + column;
            double distance = wg_xz_length((wg_xz){grid->xs[column] - place->x, grid->zs[row] - place->z});
            double height = ground->heights[i];
            if (distance >= reach || height < sea || (ground->water && ground->water[i] != WG_NO_WATER))
                continue;
            double t = wg_max(distance - flat, 0) / (reach - flat);
            double y = wg_max(place->y, wg_min(height, sea + lip));
            ground->heights[i] = (float)(y + (height - y) * (t * t * (3 - 2 * t)));
        }
    }
}

/* The first square, past the one numbered `after`, in which a coordinate lies. INT32_MAX if there is none. */
static int32_t next_square(const double *coordinates, size_t count, double size, int32_t after)
{
    size_t next = wg_count_below(coordinates, count, (after + 1.0) * size);
    if (next == count)
        return INT32_MAX;
    int32_t square = wg_floor(coordinates[next] / size);
    return square > after ? square : after + 1;
}

/* A coarse grid passes over most squares, and those are not judged. */
static void level_squares(const wg_generator *generator, const wg_place_kind *kind, const wg_grid *grid,
                          wg_ground *ground)
{
    double size = kind->site_size;
    wg_arena scratch = {0};
    wg_generator own = wg_generator_over(generator, &scratch);
    for (int32_t z = INT32_MIN; (z = next_square(grid->zs, grid->rows, size, z)) != INT32_MAX;) {
        for (int32_t x = INT32_MIN; (x = next_square(grid->xs, grid->columns, size, x)) != INT32_MAX;) {
            const wg_rect *window = wg_search_area_of(&own, (wg_square){kind, x, z});
            if (!window ||
                wg_window_is_empty(wg_window_on(grid, wg_rect_grown(*window, kind->flatten + kind->ease))))
                continue;
            const wg_place *place = wg_place_of(&own, (wg_square){kind, x, z});
            if (place)
                level(generator->world, place, grid, ground);
        }
        generator->arena->failed |= scratch.failed;
        wg_arena_reset(&scratch);
    }
    wg_arena_free(&scratch);
}

/* Only fixed pads can overlap, and they are levelled in the order of their ids on every grid. */
static void level_far_and_wide(const wg_generator *generator, const wg_grid *grid, wg_ground *ground)
{
    const wg_world *world = generator->world;
    wg_places singles = {0};
    for (const wg_place_kind *kind = world->places.items; kind < world->places.items + world->places.count;
         kind++) {
        if (kind->flatten > 0 && kind->mode == WG_RECURRING_PLACE)
            level_squares(generator, kind, grid, ground);
        else if (kind->flatten > 0)
            wg_gather_places(generator, kind, wg_grid_extent(grid), &singles);
    }
    wg_sort_places(&singles);
    for (size_t i = 0; i < singles.count; i++)
        level(world, &singles.items[i], grid, ground);
}

bool wg_padded_ground(const wg_generator *generator, const wg_grid *grid, wg_caching visit, wg_ground *ground)
{
    if (!wg_natural_ground(generator, grid, visit, ground))
        return false;
    if (generator->world->places.count == 0 || grid->columns == 0 || grid->rows == 0)
        return true;
    wg_places near = {0};
    if (wg_caching_for_grid(grid) == WG_CACHE_NOTHING)
        level_far_and_wide(generator, grid, ground);
    else
        wg_places_reaching(generator, wg_grid_extent(grid), &near);
    for (size_t i = 0; i < near.count; i++)
        if (near.items[i].kind->flatten > 0)
            level(generator->world, &near.items[i], grid, ground);
    return !generator->arena->failed;
}
