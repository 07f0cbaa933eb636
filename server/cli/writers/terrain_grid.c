#include "server/cli/writers/terrain_grid.h"

#include "server/stored/reading/sculpted_ground.h"

enum { MOST_SIDE = 8193, MOST_UNITY_SIDE = 4097 };

/* An engine stretches or pads a heightmap of any other size, and then it misses the props. */
static double quads_for(wg_engine engine, double least)
{
    if (engine == WG_UNITY) {
        double quads = 32;
        while (quads < least)
            quads *= 2;
        return quads;
    }
    if (engine == WG_UNREAL) { /* up to 32 components, each two sections of 63 or 127 quads */
        double component = least <= 32 * 126 ? 126 : 254;
        return wg_max(ceil(least / component), 1) * component;
    }
    return least;
}

wg_status wg_terrain_grid_fit(wg_terrain_grid *grid, const wg_world *world, const wg_disc *area,
                              wg_error *error)
{
    double step = world->sample_size;
    double quads = quads_for(grid->engine, 2 * floor(area->radius / step + 1e-9));
    if (!world->terrain.exists)
        return wg_fail(error, WG_INVALID, "this world has no terrain, and so no heights");
    if (wg_check_limit("the heightmap's side in samples", quads + 1,
                       grid->engine == WG_UNITY ? MOST_UNITY_SIDE : MOST_SIDE, error) != WG_OK)
        return error->status;
    grid->step = step;
    grid->side = (size_t)quads + 1;
    grid->origin[0] = (wg_round(area->x / step) - quads / 2) * step;
    grid->origin[1] = (wg_round(area->z / step) - quads / 2) * step;
    return WG_OK;
}

/* Unity's X is worldgen's mirrored, and it counts a picture's rows from the bottom. */
static size_t place_of(const wg_terrain_grid *grid, size_t column, size_t row)
{
    size_t last = grid->side - 1;
    if (grid->engine != WG_UNITY)
        return row * grid->side + column;
    return (grid->is_picture ? last - row : row) * grid->side + last - column;
}

wg_status wg_terrain_grid_visit(const wg_terrain_grid *grid, wg_workspace *workspace,
                                wg_sample_visitor *visit, void *context, wg_error *error)
{
    for (size_t first = 0; first < grid->side && error->status == WG_OK; first += WG_TILE_SIDE) {
        size_t rows = grid->side - first < WG_TILE_SIDE ? grid->side - first : WG_TILE_SIDE;
        wg_ground ground;
        wg_arena_reset(&workspace->arena);
        if (wg_workspace_map(workspace, grid->origin[0], grid->origin[1] + (double)first * grid->step,
                             grid->step, grid->side, rows, &ground, error) != WG_OK)
            break;
        for (size_t row = 0; row < rows; row++)
            for (size_t column = 0; column < grid->side; column++)
                visit(context, &ground, row * grid->side + column, place_of(grid, column, first + row));
    }
    return error->status;
}
