#include "server/stored/reading/region_work.h"

#include "proto/base/table.h"
#include "server/gen/regions/lattice.h"

/* Places that recur more often than this are counted a few at a time, unless they have roads or streets. */
enum { LEAST_SIDE_OF_PLACES = 2560, LEAST_SIDE_OF_ROADS = 1000 };

static bool has_ways(const wg_world *world, const wg_place_kind *kind)
{
    for (const wg_path *path = world->paths.items; path < world->paths.items + world->paths.count; path++)
        if (path->between >> kind->index & 1)
            return true;
    return kind->settlement != NULL;
}

double wg_region_work_side(const wg_world *world)
{
    double side = world->terrain.rivers ? WG_LATTICE_TILE * world->terrain.rivers->spacing : INFINITY;
    for (size_t i = 0; i < world->places.count; i++) {
        const wg_place_kind *kind = &world->places.items[i];
        double least = has_ways(world, kind) ? LEAST_SIDE_OF_ROADS : LEAST_SIDE_OF_PLACES;
        if (kind->mode == WG_RECURRING_PLACE)
            side = wg_min(side, wg_max(kind->site_size, least));
    }
    return isfinite(side) ? side : 0;
}

static wg_status check(const wg_setup *setup, double regions, wg_error *error)
{
    if (regions > (double)setup->limits.query_regions)
        wg_fail(error, WG_LIMIT,
                "it touches %.0f squares of %g m, which with rivers or recurring places is over the limit "
                "query_regions of %zu",
                regions, wg_region_work_side(setup->world), setup->limits.query_regions);
    return error->status;
}

static double regions_along(double least, double most, size_t points, double side)
{
    return wg_min((double)points, floor(most / side) - floor(least / side) + 1);
}

wg_status wg_check_region_work_in(const wg_setup *setup, wg_rect rect, size_t columns, size_t rows,
                                  wg_error *error)
{
    double side = wg_region_work_side(setup->world);
    if (side == 0)
        return error->status;
    return check(setup,
                 regions_along(rect.min_x, rect.max_x, columns, side) *
                     regions_along(rect.min_z, rect.max_z, rows, side),
                 error);
}

wg_status wg_check_region_work_at(const wg_setup *setup, const void *items, size_t count,
                                  wg_place_finder *find_place, wg_error *error)
{
    double side = wg_region_work_side(setup->world);
    if (side == 0 || count <= setup->limits.query_regions)
        return error->status;
    wg_table regions = {0};
    for (size_t i = 0; i < count && error->status == WG_OK; i++) {
        double x, z;
        if (!find_place(items, i, setup->world->chunk_size, &x, &z))
            continue;
        uint64_t key = wg_chunk_key(wg_chunk_at(x, z, side));
        if (!wg_table_put(&regions, key, &regions))
            wg_fail_memory(error);
    }
    check(setup, (double)regions.count, error);
    wg_table_free(&regions);
    return error->status;
}
