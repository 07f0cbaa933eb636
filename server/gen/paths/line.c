#include "server/gen/paths/line.h"

wg_xz wg_direction(wg_xz from, wg_xz to)
{
    double length = wg_xz_distance(from, to);
    return length > 0 ? (wg_xz){(to.x - from.x) / length, (to.z - from.z) / length} : (wg_xz){0, 0};
}

double wg_distance_to_segment(wg_xz point, wg_xz from, wg_xz to, double *along)
{
    wg_xz step = {to.x - from.x, to.z - from.z};
    double ahead = (point.x - from.x) * step.x + (point.z - from.z) * step.z;
    *along = wg_clamp(ahead / (step.x * step.x + step.z * step.z + 1e-12), 0, 1);
    return wg_xz_distance(point, wg_xz_step(from, step, *along));
}

void wg_measure_way(wg_way_point *points, size_t count)
{
    points[0].distance = 0;
    for (wg_way_point *point = points + 1; point < points + count; point++)
        point->distance = point[-1].distance + wg_xz_distance(wg_way_xz(point - 1), wg_way_xz(point));
}

bool wg_line_add(wg_arena *arena, wg_way_line *line, wg_way_point point)
{
    wg_way_point *points = wg_arena_grow(arena, line->points, line->count, sizeof *points);
    if (!points)
        return false;
    points[line->count++] = point;
    line->points = points;
    return true;
}

bool wg_line_add_curve(wg_arena *arena, wg_way_line *line, wg_xz first_handle, wg_xz second_handle, wg_xz end)
{
    const wg_xz corners[] = {wg_way_xz(&line->points[line->count - 1]), first_handle, second_handle, end};
    int32_t steps = 2 + wg_floor(wg_xz_distance(corners[0], end) / 2);
    for (int32_t step = 1; step < steps; step++) {
        double t = (double)step / steps, u = 1 - t;
        const double weights[] = {u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t};
        wg_xz at = {0, 0};
        for (size_t i = 0; i < 4; i++)
            at = wg_xz_step(at, corners[i], weights[i]);
        if (!wg_line_add(arena, line, (wg_way_point){.x = at.x, .z = at.z}))
            return false;
    }
    return wg_line_add(arena, line, (wg_way_point){.x = end.x, .z = end.z});
}

bool wg_line_respace(wg_arena *arena, wg_way_line *line, double step)
{
    wg_measure_way(line->points, line->count);
    const wg_way_point *from = line->points, *last = from + line->count - 1;
    size_t steps = (size_t)wg_floor(last->distance / step) + 1;
    wg_way_point *points = WG_ARRAY(arena, wg_way_point, steps + 1);
    if (!points)
        return false;
    for (size_t i = 0; i < steps; i++) {
        double distance = last->distance * (double)i / (double)steps;
        while (from + 1 < last && from[1].distance <= distance)
            from++;
        wg_xz at = wg_xz_step(wg_way_xz(from), wg_direction(wg_way_xz(from), wg_way_xz(from + 1)),
                              distance - from->distance);
        points[i] = (wg_way_point){.x = at.x, .z = at.z};
    }
    points[steps] = (wg_way_point){.x = last->x, .z = last->z};
    *line = (wg_way_line){points, steps + 1};
    wg_measure_way(line->points, line->count);
    return true;
}

void wg_line_reverse(wg_way_line *line)
{
    wg_way_point *points = line->points;
    for (size_t i = 0, j = line->count - 1; i < j; i++, j--) {
        wg_way_point kept = points[i];
        points[i] = points[j];
        points[j] = kept;
    }
    for (size_t i = 0; i < line->count; i++) {
        points[i].tilt = 0 - points[i].tilt;
        points[i].bend = 0 - points[i].bend;
        points[i].is_bridged = i + 1 < line->count && points[i + 1].is_bridged;
    }
}

/* The start of the first segment, after the one that ends at `from`, whose end is at least `walk` on. */
static const wg_way_point *skip(const wg_way_point *from, const wg_way_point *last, double walk)
{
    const wg_way_point *at = from;
    size_t stride = 1;
    for (; stride <= (size_t)(last - at) && fabs(at[stride].distance - from->distance) < walk; stride *= 2)
        at += stride;
    while ((stride /= 2) > 0)
        if (stride <= (size_t)(last - at) && fabs(at[stride].distance - from->distance) < walk)
            at += stride;
    return at;
}

bool wg_find_foot(const wg_way_point *points, size_t count, wg_xz to, wg_foot *foot)
{
    bool is_nearer = false;
    for (const wg_way_point *from = points; from + 1 < points + count;) {
        double along;
        double distance = wg_distance_to_segment(to, wg_way_xz(from), wg_way_xz(from + 1), &along);
        if (distance < foot->distance) {
            *foot = (wg_foot){from, along, distance};
            is_nearer = true;
        }
        /* The line cannot come nearer than the foot in less than that. */
        from = skip(from + 1, points + count - 1, distance - foot->distance);
    }
    return is_nearer;
}
