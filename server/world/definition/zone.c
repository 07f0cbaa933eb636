#include "server/world/definition/zone.h"

#include <assert.h>
#include <stdlib.h>

/* Counts the edges that cross a line going from the point toward +X. */
static bool polygon_holds(const double *corners, size_t count, double x, double z)
{
    bool inside = false;
    for (size_t i = 0, j = count - 1; i < count; j = i++) {
        const double *a = corners + 2 * i;
        const double *b = corners + 2 * j;
        if ((a[1] > z) != (b[1] > z) && x < a[0] + (b[0] - a[0]) * (z - a[1]) / (b[1] - a[1]))
            inside = !inside;
    }
    return inside;
}

bool wg_area_holds(const wg_area *area, double x, double z)
{
    if (!wg_rect_holds(&area->bounds, x, z))
        return false;
    if (area->box)
        return true;
    if (!area->circle)
        return polygon_holds(area->polygon.items, area->polygon.count, x, z);
    double dx = x - area->circle->center[0];
    double dz = z - area->circle->center[1];
    return dx * dx + dz * dz <= area->circle->radius * area->circle->radius;
}

/* Ties go by the zones' ranks and then by the file's order, so that every qsort builds the same tree. */
static int compare_at(const wg_area *a, const wg_area *b, double a_at, double b_at)
{
    if (a_at != b_at)
        return a_at < b_at ? -1 : 1;
    if (a->zone != b->zone)
        return a->zone->rank < b->zone->rank ? -1 : 1;
    return (a > b) - (a < b);
}

static int compare_x(const void *left, const void *right)
{
    const wg_area *a = *(const wg_area *const *)left, *b = *(const wg_area *const *)right;
    return compare_at(a, b, a->bounds.min_x + a->bounds.max_x, b->bounds.min_x + b->bounds.max_x);
}

static int compare_z(const void *left, const void *right)
{
    const wg_area *a = *(const wg_area *const *)left, *b = *(const wg_area *const *)right;
    return compare_at(a, b, a->bounds.min_z + a->bounds.max_z, b->bounds.min_z + b->bounds.max_z);
}

static void build(wg_area_index *index, size_t first, size_t end)
{
    if (first == end)
        return;
    wg_rect all = index->areas[first]->bounds;
    for (size_t i = first + 1; i < end; i++)
        all = wg_rect_union(&all, &index->areas[i]->bounds);
    qsort(index->areas + first, end - first, sizeof(const wg_area *),
          all.max_x - all.min_x > all.max_z - all.min_z ? compare_x : compare_z);
    size_t middle = first + (end - first) / 2;
    index->bounds[middle] = all;
    build(index, first, middle);
    build(index, middle + 1, end);
}

bool wg_area_index_build(wg_area_index *index, const wg_area **areas, size_t count, wg_arena *arena)
{
    for (size_t i = 0; i < count; i++)
        assert(!wg_area_recurs(areas[i]));
    *index = (wg_area_index){areas, WG_ARRAY(arena, wg_rect, count), count};
    if (index->bounds)
        build(index, 0, count);
    return index->bounds != NULL;
}

void wg_area_index_search(const wg_area_index *index, const wg_rect *rect,
                          void (*visit)(void *context, const wg_area *area), void *context)
{
    size_t middle = index->count / 2;
    if (index->count == 0 || !wg_rects_meet(&index->bounds[middle], rect))
        return;
    if (wg_rects_meet(&index->areas[middle]->bounds, rect))
        visit(context, index->areas[middle]);
    wg_area_index_search(&(wg_area_index){index->areas, index->bounds, middle}, rect, visit, context);
    wg_area_index_search(
        &(wg_area_index){index->areas + middle + 1, index->bounds + middle + 1, index->count - middle - 1},
        rect, visit, context);
}
