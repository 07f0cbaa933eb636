/* What water is near a place. */
#include "server/gen/regions/courses.h"
#include "server/gen/regions/shores.h"

#include <stdlib.h>

typedef struct gathering {
    wg_arena *arena;
    wg_rect rect;
    wg_stretches found;
} gathering;

static void gather(void *context, const wg_courses *courses)
{
    gathering *self = context;
    for (size_t i = 0; i < courses->stretches.count; i++) {
        if (!wg_rects_meet(&courses->stretches.items[i].bounds, &self->rect))
            continue;
        wg_stretch *items = wg_arena_grow(self->arena, self->found.items, self->found.count, sizeof *items);
        if (!items)
            return;
        items[self->found.count++] = courses->stretches.items[i];
        self->found.items = items;
    }
}

static int compare_ids(const void *a, const void *b)
{
    uint64_t first = ((const wg_stretch *)a)->id, second = ((const wg_stretch *)b)->id;
    return (first > second) - (first < second);
}

bool wg_rivers_in(const wg_generator *generator, wg_rect rect, wg_stretches *found)
{
    gathering self = {.arena = generator->arena, .rect = rect};
    *found = self.found;
    if (generator->world->terrain.rivers && !wg_visit_courses(generator, rect, NULL, 0, gather, &self))
        return false;
    if (self.found.count > 0)
        qsort(self.found.items, self.found.count, sizeof *self.found.items, compare_ids);
    *found = self.found;
    return true;
}

typedef struct river_piece {
    wg_segment line;
    float half_width, widening;
} river_piece;

static float outside_piece(const river_piece *piece, double x, double z)
{
    float along;
    float distance = wg_segment_distance(&piece->line, x, z, &along);
    return distance - (piece->half_width + piece->widening * along);
}

static wg_rect bounds_of(wg_points points)
{
    wg_rect rect = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < points.count; i++)
        rect = wg_rect_union(&rect, &(wg_rect){points.xs[i], points.zs[i], points.xs[i], points.zs[i]});
    return rect;
}

/* Moves to the front the pieces that may be the nearest to some point of a rectangle, and counts them. */
static size_t shortlist(river_piece *pieces, size_t count, wg_rect rect, double limit)
{
    double x = (rect.min_x + rect.max_x) / 2, z = (rect.min_z + rect.max_z) / 2;
    double radius = sqrt((x - rect.min_x) * (x - rect.min_x) + (z - rect.min_z) * (z - rect.min_z));
    for (size_t i = 0; i < count; i++)
        limit = wg_min(limit, outside_piece(&pieces[i], x, z) + fabsf(pieces[i].widening) + radius);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        river_piece piece = pieces[i];
        if (outside_piece(&piece, x, z) - fabsf(piece.widening) - radius > limit + 0.1)
            continue;
        pieces[i] = pieces[kept];
        pieces[kept++] = piece;
    }
    return kept;
}

static wg_points part_of(wg_points points, size_t first, size_t count)
{
    return (wg_points){points.xs + first, points.zs + first,
                       first + count < points.count ? count : points.count - first};
}

static double gap_between(const wg_rect *a, const wg_rect *b)
{
    double x = wg_max(wg_max(a->min_x - b->max_x, b->min_x - a->max_x), 0);
    double z = wg_max(wg_max(a->min_z - b->max_z, b->min_z - a->max_z), 0);
    return sqrt(x * x + z * z);
}

/* Keeps the stretches that may be the nearest to some point of a rectangle, and counts their pieces. */
static size_t keep_nearest(wg_stretches *near, const wg_rect *rect, double limit)
{
    for (size_t i = 0; i < near->count; i++) {
        const wg_river_point *middle = &near->items[i].points[near->items[i].count / 2];
        double x = wg_max(middle->x - rect->min_x, rect->max_x - middle->x);
        double z = wg_max(middle->z - rect->min_z, rect->max_z - middle->z);
        limit = wg_min(limit, sqrt(x * x + z * z));
    }
    size_t kept = 0, pieces = 0;
    for (size_t i = 0; i < near->count; i++) {
        if (gap_between(&near->items[i].bounds, rect) > limit + 0.1)
            continue;
        pieces += near->items[i].count - 1;
        near->items[kept++] = near->items[i];
    }
    near->count = kept;
    return pieces;
}

/* For points that lie close together. */
static bool lower_to_rivers(const wg_generator *generator, wg_points points, float most, float *distances)
{
    enum { GROUP = 16 };
    wg_rect rect = bounds_of(points);
    gathering near = {.arena = generator->arena, .rect = wg_rect_grown(rect, most + 1)};
    if (!wg_visit_courses(generator, near.rect, NULL, 0, gather, &near))
        return false;
    river_piece *pieces = WG_ARRAY(generator->arena, river_piece, keep_nearest(&near.found, &rect, most));
    if (!pieces)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < near.found.count; i++) {
        const wg_stretch *stretch = &near.found.items[i];
        for (const wg_river_point *at = stretch->points; at + 1 < stretch->points + stretch->count; at++)
            pieces[count++] = (river_piece){wg_segment_from(at->x, at->z, at[1].x, at[1].z), at->width / 2,
                                            (at[1].width - at->width) / 2};
    }
    if (points.count > GROUP)
        count = shortlist(pieces, count, rect, most);
    for (size_t first = 0; count > 0 && first < points.count; first += GROUP) {
        wg_points group = part_of(points, first, GROUP);
        size_t kept = group.count > 3 ? shortlist(pieces, count, bounds_of(group), most) : count;
        for (const river_piece *piece = pieces; piece < pieces + kept; piece++) {
            for (size_t i = 0; i < group.count; i++) {
                float outside = outside_piece(piece, group.xs[i], group.zs[i]);
                distances[first + i] = outside < distances[first + i] ? outside : distances[first + i];
            }
        }
    }
    return true;
}

bool wg_water_distances_up_to(const wg_generator *generator, const wg_points *points, float most,
                              float *distances)
{
    const double *xs = points->xs, *zs = points->zs;
    size_t count = points->count;
    most = most < WG_WATER_DISTANCE_MAX ? most : WG_WATER_DISTANCE_MAX;
    for (size_t i = 0; i < count; i++)
        distances[i] = most;
    if (!generator->world->terrain.rivers)
        return true;
    for (size_t first = 0, end = 0; first < count; first = end) {
        wg_rect near =
            wg_rect_grown((wg_rect){xs[first], zs[first], xs[first], zs[first]}, 2 * WG_WATER_DISTANCE_MAX);
        for (end = first + 1; end < count && wg_rect_holds(&near, xs[end], zs[end]);)
            end++;
        if (!lower_to_rivers(generator, (wg_points){xs + first, zs + first, end - first}, most,
                             distances + first))
            return false;
    }
    wg_shore_reader shores = {.generator = generator};
    for (size_t i = 0; i < count && !generator->arena->failed; i++)
        distances[i] = (float)wg_max(wg_min(distances[i], wg_outside_lakes(&shores, xs[i], zs[i])), 0);
    return !generator->arena->failed;
}

bool wg_water_distances(const wg_generator *generator, const double *xs, const double *zs, size_t count,
                        float *distances)
{
    return wg_water_distances_up_to(generator, &(wg_points){xs, zs, count}, WG_WATER_DISTANCE_MAX, distances);
}
