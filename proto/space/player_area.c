#include "proto/space/player_area.h"

#include "proto/space/geometry.h"

static double from_center(const wg_player_area *area, double x, double z)
{
    return sqrt((x - area->x) * (x - area->x) + (z - area->z) * (z - area->z));
}

bool wg_player_area_same(const wg_player_area *a, const wg_player_area *b)
{
    return a->bounded == b->bounded && a->x == b->x && a->z == b->z && a->radius == b->radius;
}

bool wg_player_area_holds_point(const wg_player_area *area, double x, double z)
{
    return !area->bounded || from_center(area, x, z) <= area->radius;
}

wg_disc wg_player_area_chunks(const wg_player_area *area, double chunk_size)
{
    return (wg_disc){area->x, area->z, area->bounded ? area->radius : 4 * WG_WORLD_EXTENT, chunk_size};
}

bool wg_player_area_holds_chunk(const wg_player_area *area, wg_chunk_coord at, double chunk_size)
{
    wg_disc chunks = wg_player_area_chunks(area, chunk_size);
    return !area->bounded || wg_disc_holds(&chunks, at);
}

bool wg_player_area_touches(const wg_player_area *area, double x0, double z0, double x1, double z1)
{
    return wg_player_area_holds_point(area, wg_clamp(area->x, x0, x1), wg_clamp(area->z, z0, z1));
}

double wg_player_area_nearest_edge(const wg_player_area *area, double x, double z)
{
    return area->bounded ? area->radius - from_center(area, x, z) : INFINITY;
}

double wg_player_area_farthest_edge(const wg_player_area *area, double x, double z)
{
    return area->bounded ? area->radius + from_center(area, x, z) : INFINITY;
}

double wg_player_area_exit(const wg_player_area *area, double x, double z, double dx, double dz)
{
    double speed2 = dx * dx + dz * dz;
    if (!area->bounded || speed2 == 0)
        return INFINITY;
    double outward = (x - area->x) * dx + (z - area->z) * dz;
    double room2 = wg_player_area_nearest_edge(area, x, z) * wg_player_area_farthest_edge(area, x, z);
    return (sqrt(outward * outward + speed2 * wg_max(room2, 0)) - outward) / speed2;
}

wg_status wg_player_area_refuse(const wg_player_area *area, const char *what, wg_error *error)
{
    return wg_fail(error, WG_UNAUTHORIZED, "%s is not in this token's area, %.12g m around x %.12g, z %.12g",
                   what, area->radius, area->x, area->z);
}

wg_status wg_player_area_check_point(const wg_player_area *area, const char *what, double x, double z,
                                     wg_error *error)
{
    return wg_player_area_holds_point(area, x, z) ? error->status : wg_player_area_refuse(area, what, error);
}
