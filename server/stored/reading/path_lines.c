#include "server/stored/reading/path_lines.h"

#include "server/gen/regions/rivers.h"
#include "server/gen/settlements/settlements.h"

#include <inttypes.h>
#include <stdio.h>

const char *const wg_line_kind_names[] = {"river", "road", "street", "path", NULL};

typedef struct tour {
    const wg_generator *generator;
    const wg_line_query *query;
    wg_rect bounds;
    wg_line_visitor *visit;
    void *context;
} tour;

static bool segment_comes_within(const wg_line_query *query, const wg_line_point *a, const wg_line_point *b)
{
    double x = query->x - a->at.x, z = query->z - a->at.z;
    double dx = b->at.x - a->at.x, dz = b->at.z - a->at.z;
    double length2 = dx * dx + dz * dz;
    double t = length2 > 0 ? wg_clamp((x * dx + z * dz) / length2, 0, 1) : 0;
    double reach = query->radius + (a->width + (b->width - a->width) * t) / 2;
    return (x - dx * t) * (x - dx * t) + (z - dz * t) * (z - dz * t) <= reach * reach;
}

static void offer(const tour *self, wg_path_line line, uint64_t id, uint64_t next)
{
    bool is_near = false;
    for (size_t i = 1; i < line.count && !is_near; i++)
        is_near = segment_comes_within(self->query, &line.points[i - 1], &line.points[i]);
    if (!is_near)
        return;
    snprintf(line.id, sizeof line.id, "%s:%" PRIx64, wg_line_kind_names[line.kind], id);
    if (next)
        snprintf(line.next, sizeof line.next, "%s:%" PRIx64, wg_line_kind_names[line.kind], next);
    self->visit(self->context, &line);
}

static bool offer_rivers(const tour *self)
{
    static const char *const ends[] = {
        [WG_INTO_RIVER] = "river", [WG_INTO_LAKE] = "lake", [WG_INTO_SEA] = "sea"};
    wg_stretches found;
    if (!wg_rivers_in(self->generator, self->bounds, &found))
        return false;
    for (size_t n = 0; n < found.count; n++) {
        const wg_stretch *river = &found.items[n];
        wg_line_point *points = WG_ARRAY(self->generator->arena, wg_line_point, river->count);
        if (!points)
            return false;
        for (size_t i = 0; i < river->count; i++) {
            const wg_river_point *from = &river->points[i];
            points[i] = (wg_line_point){{from->x, from->level, from->z}, from->width, false};
        }
        wg_path_line line = {WG_LINE_RIVER, .end = ends[river->end], .points = points, .count = river->count};
        offer(self, line, river->id, river->next);
    }
    return true;
}

static bool offer_ways(const tour *self)
{
    static const wg_line_kind kinds[] = {
        [WG_WAY_ROAD] = WG_LINE_ROAD, [WG_WAY_STREET] = WG_LINE_STREET, [WG_WAY_PATH] = WG_LINE_PATH};
    wg_ways found;
    if (!wg_ways_in(self->generator, self->bounds, &found))
        return false;
    for (size_t n = 0; n < found.count; n++) {
        const wg_way *way = &found.items[n];
        if (!(self->query->kinds >> kinds[way->kind] & 1))
            continue;
        wg_line_point *points = WG_ARRAY(self->generator->arena, wg_line_point, way->count);
        if (!points)
            return false;
        for (size_t i = 0; i < way->count; i++) {
            const wg_way_point *from = &way->points[i];
            points[i] = (wg_line_point){
                {from->x, from->y, from->z}, way->width, from->is_bridged && i + 1 < way->count};
        }
        wg_path_line line = {kinds[way->kind], .name = way->name, .is_tube = way->is_tube, .points = points,
                             .count = way->count};
        offer(self, line, way->id, way->next);
    }
    return true;
}

bool wg_each_line(const wg_generator *generator, const wg_line_query *query, wg_line_visitor *visit,
                  void *context)
{
    const unsigned rivers = 1U << WG_LINE_RIVER;
    wg_rect bounds = wg_rect_grown((wg_rect){query->x, query->z, query->x, query->z}, query->radius);
    tour self = {generator, query, bounds, visit, context};
    return (!(query->kinds & rivers) || offer_rivers(&self)) &&
           (!(query->kinds & ~rivers) || offer_ways(&self));
}

bool wg_line_next_bridge(const wg_path_line *line, size_t ends[2])
{
    for (ends[0] = ends[1]; ends[0] < line->count && !line->points[ends[0]].is_bridged;)
        ends[0]++;
    for (ends[1] = ends[0]; ends[1] < line->count && line->points[ends[1]].is_bridged;)
        ends[1]++;
    return ends[0] < line->count;
}
