#include "server/stand_ins/fit.h"

/* The hull of anything thinner would have no inside. */
static const double least_scale = 0.01;

static wg_vec3 point_of(const float p[3])
{
    return (wg_vec3){p[0], p[1], p[2]};
}

static wg_bulk bounds_of(const wg_shape *shape)
{
    size_t count;
    const wg_shape_vertex *corners = wg_corners_in(&shape->corners, &count);
    wg_vec3 min = point_of(corners[0].position), max = min;
    for (size_t i = 1; i < count; i++) {
        wg_vec3 p = point_of(corners[i].position);
        min = (wg_vec3){wg_min(min.x, p.x), wg_min(min.y, p.y), wg_min(min.z, p.z)};
        max = (wg_vec3){wg_max(max.x, p.x), wg_max(max.y, p.y), wg_max(max.z, p.z)};
    }
    return (wg_bulk){min, max, false};
}

static void fit_axis(double low, double high, double min, double max, double *scale, double *shift)
{
    *scale = wg_max((max - min) / (high - low), least_scale);
    *shift = (min + max - (low + high) * *scale) / 2;
}

static double trunk_radius(const wg_hull *trunk)
{
    double most = 0;
    for (size_t i = 0; i < 3 * trunk->count; i++) {
        wg_vec3 p = point_of(trunk->triangles[i / 3][i % 3]);
        most = wg_max(most, sqrt(p.x * p.x + p.z * p.z));
    }
    return most;
}

/* Narrows a stretch until the shape's corners are inside the cylinder too. */
static void fit_circle(const wg_shape *shape, const wg_bulk *bulk, wg_resizing *stretch)
{
    wg_vec3 axis = wg_vec3_scale(wg_vec3_add(bulk->min, bulk->max), 0.5);
    double radius = bulk->max.x - axis.x, most = radius;
    size_t count;
    const wg_shape_vertex *corners = wg_corners_in(&shape->corners, &count);
    for (size_t i = 0; i < count; i++) {
        wg_vec3 out = wg_vec3_sub(wg_resized(stretch, point_of(corners[i].position)), axis);
        most = wg_max(most, sqrt(out.x * out.x + out.z * out.z));
    }
    double by = radius / most;
    stretch->scale.x *= by;
    stretch->scale.z *= by;
    stretch->shift.x = axis.x + (stretch->shift.x - axis.x) * by;
    stretch->shift.z = axis.z + (stretch->shift.z - axis.z) * by;
}

wg_resizing wg_fit(const wg_shape *shape, wg_fit_form form, const wg_bulk *bulk)
{
    wg_bulk drawn = bounds_of(shape);
    if (form != WG_FIT_WHOLE && bulk->min.y == 0 && drawn.min.y < 0 && -drawn.min.y < drawn.max.y)
        drawn.min.y = 0;
    if (form != WG_FIT_WHOLE && bulk->max.y == 0 && drawn.max.y > 0 && drawn.max.y < -drawn.min.y)
        drawn.max.y = 0;
    wg_resizing stretch = {.trunk = 1};
    wg_vec3 *scale = &stretch.scale, *shift = &stretch.shift, size = wg_vec3_sub(bulk->max, bulk->min);
    fit_axis(drawn.min.y, drawn.max.y, bulk->min.y, bulk->max.y, &scale->y, &shift->y);

    double width = wg_min(size.x, size.z);
    if (form == WG_FIT_TRUNK && width < size.y / 3) {
        scale->x = scale->z = scale->y;
        shift->x = (bulk->min.x + bulk->max.x) / 2;
        shift->z = (bulk->min.z + bulk->max.z) / 2;
        stretch.trunk = wg_max(width / 2 / trunk_radius(&shape->traits.solids[0]), least_scale) / scale->y;
        return stretch;
    }
    fit_axis(drawn.min.x, drawn.max.x, bulk->min.x, bulk->max.x, &scale->x, &shift->x);
    fit_axis(drawn.min.z, drawn.max.z, bulk->min.z, bulk->max.z, &scale->z, &shift->z);
    if (bulk->round)
        fit_circle(shape, bulk, &stretch);
    return stretch;
}
