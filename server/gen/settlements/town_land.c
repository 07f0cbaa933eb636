#include "server/gen/settlements/town_land.h"

#include "server/gen/places/pads.h"
#include "server/gen/regions/rivers.h"
#include "server/gen/terrain/land.h"

/* In metres: between nodes, and the least height above the sea that counts as dry. */
static const double spacing = 4, freeboard = 0.5;

static bool measure_water(const wg_generator *generator, const wg_place *place, wg_town_land *land)
{
    float nearest;
    if (!wg_water_distances(generator, &place->x, &place->z, 1, &nearest))
        return false;
    if (!generator->world->terrain.rivers || nearest > place->radius + WG_SETTLEMENT_RIM)
        return true;
    size_t side = (size_t)land->side / 2 + 1, count = side * side;
    double *xs = WG_ARRAY(generator->arena, double, count);
    double *zs = WG_ARRAY(generator->arena, double, count);
    float *distances = WG_ARRAY(generator->arena, float, count);
    if (!xs || !zs || !distances)
        return false;
    for (size_t row = 0; row < side; row++) {
        for (size_t column = 0; column < side; column++) {
            xs[row * side + column] = land->corner.x + (double)column * 2 * spacing;
            zs[row * side + column] = land->corner.z + (double)row * 2 * spacing;
        }
    }
    land->to_water = distances;
    return wg_water_distances(generator, xs, zs, count, distances);
}

bool wg_town_land_sample(const wg_generator *generator, const wg_place *place, wg_town_land *land)
{
    int half = wg_floor(place->radius / spacing) + 1;
    size_t side = 2 * (size_t)half + 1;
    wg_grid grid = {wg_grid_positions(generator->arena, place->x, -half, spacing, side),
                    wg_grid_positions(generator->arena, place->z, -half, spacing, side), side, side};
    wg_ground ground;
    if (!grid.xs || !grid.zs || !wg_padded_ground(generator, &grid, WG_CACHE_BLOCKS, &ground))
        return false;
    *land = (wg_town_land){.corner = {grid.xs[0], grid.zs[0]},
                           .side = (int)side,
                           .heights = ground.heights,
                           .sea_level = generator->world->terrain.sea_level};
    return measure_water(generator, place, land);
}

/* The square of a grid that a point is in, or else the nearest, and how far across it the point is. */
typedef struct square {
    int first; /* node */
    double x, z;
} square;

static square square_at(const wg_town_land *land, wg_xz at, double step, int side)
{
    double x = (at.x - land->corner.x) / step, z = (at.z - land->corner.z) / step;
    int column = (int)wg_clamp(x, 0, side - 2), row = (int)wg_clamp(z, 0, side - 2);
    return (square){row * side + column, x - column, z - row};
}

double wg_town_land_height(const wg_town_land *land, wg_xz at)
{
    square in = square_at(land, at, spacing, land->side);
    const float *near = land->heights + in.first, *far = near + land->side;
    return (near[0] * (1 - in.x) + near[1] * in.x) * (1 - in.z) +
           (far[0] * (1 - in.x) + far[1] * in.x) * in.z;
}

/* A brook may run between two nodes, so distances are not interpolated. Each node vouches for a circle. */
static bool is_clear_of_water(const wg_town_land *land, wg_xz at, double clearance)
{
    int side = land->side / 2 + 1;
    square in = square_at(land, at, 2 * spacing, side);
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 2; column++)
            if (land->to_water[in.first + row * side + column] - clearance >=
                2 * spacing * wg_xz_length((wg_xz){in.x - column, in.z - row}))
                return true;
    return false;
}

bool wg_town_land_is_dry(const wg_town_land *land, wg_xz at, double clearance)
{
    return wg_town_land_height(land, at) >= land->sea_level + freeboard &&
           (!land->to_water || is_clear_of_water(land, at, clearance));
}

bool wg_town_land_under(const wg_town_land *land, const wg_turned_rect *rect, double clearance, wg_lie *lie)
{
    int columns = wg_floor(2 * rect->half_width / spacing) + 1;
    int rows = wg_floor(2 * rect->half_depth / spacing) + 1;
    *lie = (wg_lie){0, {INFINITY, -INFINITY}};
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            wg_xz own = {rect->half_width * (2.0 * column / columns - 1),
                         rect->half_depth * (2.0 * row / rows - 1)};
            wg_xz at = wg_turned_rect_to_world(rect, own);
            if (!wg_town_land_is_dry(land, at, clearance))
                return false;
            double height = wg_town_land_height(land, at);
            lie->mean += height / ((columns + 1) * (rows + 1));
            lie->heights = (wg_range){wg_min(lie->heights.min, height), wg_max(lie->heights.max, height)};
        }
    }
    return true;
}
