#include "server/gen/paths/profile.h"

/* Shares of the grade. The ground's triangles only approximate a curved surface, which needs some slack. A
 * way that lies in another's surface has that slack already. */
static const double usable_grade = 0.85;
static const double shared_grade = 0.9;

/* In metres: how far two surfaces that meet may differ, how far the edge of a shelf may from a deck, and how
 * long a tilt takes to die away. */
static const double mismatch = 0.004;
static const double deck_mismatch = 0.02;
static const double untwisting = 24;

enum { SMOOTHING_PASSES = 12 };

static void narrow(wg_range *range, double min, double max)
{
    *range = (wg_range){wg_max(range->min, min), wg_min(range->max, max)};
}

static wg_xz heading_at(const wg_way_line *line, size_t i)
{
    return wg_direction(wg_way_xz(&line->points[i - (i > 0)]),
                        wg_way_xz(&line->points[i + (i + 1 < line->count)]));
}

/* Puts a point in the surface of the way that `foot` is on. */
static void lie_in(wg_profile *profile, size_t i, wg_foot foot)
{
    wg_way_point *point = &profile->line.points[i];
    const wg_way_point *from = foot.from, *to = from + 1;
    wg_xz ahead = wg_direction(wg_way_xz(from), wg_way_xz(to));
    double tilt = from->tilt + (to->tilt - from->tilt) * foot.along;
    double climb = (to->y - from->y) / wg_xz_distance(wg_way_xz(from), wg_way_xz(to));
    double aside = (point->z - from->z) * ahead.x - (point->x - from->x) * ahead.z;
    double y = from->y + (to->y - from->y) * foot.along + tilt * aside;
    wg_xz slope = {climb * ahead.x - tilt * ahead.z, climb * ahead.z + tilt * ahead.x};
    wg_xz own = heading_at(&profile->line, i);
    point->tilt = (float)(slope.z * own.x - slope.x * own.z);
    narrow(&profile->limits[i], y - mismatch, y + mismatch);
}

static bool is_pinned(wg_range limits)
{
    return limits.max - limits.min < 3 * mismatch;
}

static void untwist(wg_profile *profile, wg_way_point *point, const wg_way_point *beside)
{
    double fall = profile->grade * fabs(point->distance - beside->distance) / untwisting;
    if (!is_pinned(profile->limits[point - profile->line.points]))
        point->tilt = (float)wg_clamp(point->tilt, beside->tilt - fall, beside->tilt + fall);
}

static bool meet_way(const wg_world *world, wg_profile *profile, size_t i, const wg_way *way,
                     wg_foot *nearest)
{
    wg_xz at = wg_way_xz(&profile->line.points[i]);
    double reach = wg_shelf_of(world, way->width) + WG_LINE_STEP;
    wg_rect near = wg_rect_grown(way->bounds, reach + profile->shelf);
    wg_foot foot = {.distance = reach + profile->shelf};
    if (way->is_tube || !wg_rect_holds(&near, at.x, at.z) ||
        !wg_find_foot(way->points, way->count, at, &foot))
        return true;
    /* The more nearly parallel they are, the sooner their shelves touch. */
    wg_xz own = heading_at(&profile->line, i);
    wg_xz other = wg_direction(wg_way_xz(foot.from), wg_way_xz(foot.from + 1));
    if (foot.distance > reach + profile->shelf * fabs(own.x * other.x + own.z * other.z))
        return true;
    *nearest = foot.distance < nearest->distance ? foot : *nearest;
    return !foot.from->is_bridged || foot.along == 0 || foot.along == 1;
}

/* A deck has no tilt, so the ground at its ends may have next to none. */
static bool meets_decks_level(wg_profile *profile)
{
    const wg_way_point *points = profile->line.points;
    for (size_t i = 0; i + 1 < profile->line.count; i++) {
        double tilt = wg_max(fabsf(points[i].tilt), fabsf(points[i + 1].tilt));
        if (points[i].is_bridged && tilt * profile->shelf > deck_mismatch) {
            profile->trouble = wg_way_xz(&points[i]);
            return false;
        }
    }
    return true;
}

bool wg_meet_ways(const wg_world *world, wg_profile *profile, const wg_ways *ways)
{
    wg_way_point *points = profile->line.points;
    size_t count = profile->line.count;
    for (size_t i = 0; i < count; i++) {
        wg_foot foot = {.distance = INFINITY};
        profile->trouble = wg_way_xz(&points[i]);
        for (const wg_way *way = ways->items; way < ways->items + ways->count; way++)
            if (!meet_way(world, profile, i, way, &foot))
                return false;
        if (foot.from && points[i].is_bridged)
            return false;
        if (foot.from)
            lie_in(profile, i, foot);
    }
    for (size_t i = 1; i < count; i++)
        untwist(profile, &points[i], &points[i - 1]);
    for (size_t i = count - 1; i > 0; i--)
        untwist(profile, &points[i - 1], &points[i]);
    return meets_decks_level(profile);
}

/* The ends keep theirs, for a line that goes on from another. */
static void measure_bends(const wg_way_line *line)
{
    for (wg_way_point *point = line->points + 1; point + 1 < line->points + line->count; point++) {
        wg_xz in = wg_direction(wg_way_xz(point - 1), wg_way_xz(point));
        wg_xz out = wg_direction(wg_way_xz(point), wg_way_xz(point + 1));
        point->bend = (float)((in.x * out.z - in.z * out.x) / wg_max(1 + wg_xz_dot(in, out), 0.1));
    }
}

double wg_level_start_at(wg_way_line line, size_t cut, double shelf)
{
    double gap = shelf / 2;
    for (size_t i = 0; i < line.count; i++)
        if (line.points[i].is_bridged || (i > 0 && line.points[i - 1].is_bridged))
            gap = wg_min(gap, fabs(line.points[i].distance - line.points[cut].distance));
    return shelf / 2 - gap;
}

/* Whether a segment is a bridge, or so near to one that the same triangles touch both. */
static bool is_by_bridge(const wg_profile *profile, size_t i)
{
    const wg_way_point *points = profile->line.points;
    for (size_t j = i; j + 1 < profile->line.count; j++) {
        if (points[j].is_bridged)
            return true;
        if (fabs(points[j + 1].distance - points[i + 1].distance) >= profile->shelf / 2)
            break;
    }
    for (size_t j = i; j > 0 && fabs(points[i].distance - points[j].distance) < profile->shelf / 2; j--)
        if (points[j - 1].is_bridged)
            return true;
    return fabs(points[i].distance - points[0].distance) < profile->level_start;
}

/* The most that the line may rise or fall from a point to the next. */
static double rise_after(const wg_profile *profile, size_t i)
{
    const wg_way_point *from = &profile->line.points[i], *to = from + 1;
    double length = fabs(to->distance - from->distance);
    if (is_by_bridge(profile, i))
        return 0;
    if (is_pinned(profile->limits[i]) && is_pinned(profile->limits[i + 1]))
        return shared_grade * profile->grade * length;
    for (size_t k = 0; k < profile->landings.count; k++)
        if (wg_xz_distance(wg_way_xz(from), profile->landings.items[k]) < profile->shelf + WG_LINE_STEP)
            return 0;
    /* The inside of a bend is shorter, and the edge of a twist climbs more. */
    double inside = length - profile->shelf * (fabsf(from->bend) + fabsf(to->bend));
    return wg_max(usable_grade * profile->grade * inside - profile->shelf * fabsf(to->tilt - from->tilt), 0);
}

/* Narrows each range to what can be reached from the others. Returns where one is first left empty, or
 * `count`. */
static size_t spread(wg_range *ranges, const double *rises, size_t count)
{
    size_t empty = count;
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            narrow(&ranges[i], ranges[i - 1].min - rises[i - 1], ranges[i - 1].max + rises[i - 1]);
        if (empty == count && ranges[i].min > ranges[i].max + 1e-6)
            empty = i;
    }
    for (size_t i = count - 1; i > 0; i--)
        narrow(&ranges[i - 1], ranges[i].min - rises[i - 1], ranges[i].max + rises[i - 1]);
    return empty;
}

/* Each point goes toward the line between its neighbours, as far as it may. */
static void smooth(const wg_way_line *line, const wg_range *ranges, const double *rises)
{
    for (size_t i = 1; i + 1 < line->count; i++) {
        wg_way_point *point = &line->points[i];
        const wg_way_point *before = point - 1, *after = point + 1;
        wg_range room = ranges[i];
        narrow(&room, before->y - rises[i - 1], before->y + rises[i - 1]);
        narrow(&room, after->y - rises[i], after->y + rises[i]);
        double span = after->distance - before->distance;
        double along = span == 0 ? 0 : (point->distance - before->distance) / span;
        point->y = wg_clamp((point->y + before->y + (after->y - before->y) * along) / 2, room.min, room.max);
    }
}

static bool fit(wg_arena *arena, wg_profile *profile)
{
    wg_way_point *points = profile->line.points;
    size_t count = profile->line.count;
    double *rises = WG_ARRAY(arena, double, count);
    wg_range *ranges = wg_arena_copy(arena, profile->limits, count, sizeof *ranges);
    wg_range *ground = WG_ARRAY(arena, wg_range, count);
    if (!rises || !ranges || !ground)
        return false;
    for (size_t i = 0; i < count; i++) {
        rises[i] = i + 1 < count ? rise_after(profile, i) : 0;
        ground[i] = (wg_range){points[i].y, points[i].y};
    }
    size_t empty = spread(ranges, rises, count);
    if (empty < count) {
        profile->trouble = wg_way_xz(&points[empty]);
        return false;
    }
    /* This leaves the profile that only fills in `min`, and the one that only cuts in `max`. Both keep to the
     * grade, and so do their mean and the limits. */
    spread(ground, rises, count);
    for (size_t i = 0; i < count; i++)
        points[i].y = wg_clamp((ground[i].min + ground[i].max) / 2, ranges[i].min, ranges[i].max);
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++)
        smooth(&profile->line, ranges, rises);
    return true;
}

/* Pins each run of points that comes back to the line's own shelf, and the points that it comes back to, at
 * one height. Says whether there were any. */
static bool level_loops(wg_profile *profile)
{
    const wg_way_point *points = profile->line.points;
    double reach = 2 * profile->shelf + 1, y = 0;
    size_t behind = 0, last = 0;
    for (size_t i = 0; i < profile->line.count; i++) {
        while (fabs(points[i].distance - points[behind].distance) > 2 * reach)
            behind++;
        wg_foot foot = {.distance = reach};
        if (!wg_find_foot(points, behind, wg_way_xz(&points[i]), &foot))
            continue;
        size_t met = (size_t)(foot.from - points);
        if (last == 0 || last + 1 < i)
            y = is_pinned(profile->limits[met]) ? points[met].y : (points[i].y + points[met].y) / 2;
        last = i;
        narrow(&profile->limits[i], y, y);
        for (size_t j = met; j > 0 && fabs(points[met].distance - points[j].distance) < reach; j--)
            narrow(&profile->limits[j - 1], y, y);
        for (size_t j = met; j < i && points[j].distance - points[met + 1].distance < reach; j++)
            narrow(&profile->limits[j], y, y);
    }
    return last > 0;
}

bool wg_fit_profile(wg_arena *arena, wg_profile *profile)
{
    measure_bends(&profile->line);
    return fit(arena, profile) && (!level_loops(profile) || fit(arena, profile));
}
