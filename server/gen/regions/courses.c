#include "server/gen/regions/courses.h"

#include "server/gen/regions/meanders.h"
#include "server/gen/regions/shores.h"
#include "server/gen/terrain/land.h"

enum { SIDE = 8, NODES = SIDE * SIDE, PIECES_PER_RIVER = 4, LEAST_VALLEY_AREA = 3 };

typedef struct builder {
    const wg_region_work *work;
    const wg_world *world;
    const wg_rivers *rivers;
    wg_node_reader drains;
    wg_tracer tracer;
    wg_shore_reader shores;
    wg_courses found; /* in the scratch arena, each list with room for the most that it can have */
} builder;

/* A river's line, and the part of it over which it falls. Before and after that it is level. */
typedef struct course {
    wg_lattice_node node, next;
    wg_water_line line;
    size_t first_falling, last_falling;
    size_t first_kept, last_kept; /* the rest lies out in a lake or the sea */
} course;

static wg_xz position_of(const wg_river_point *point)
{
    return (wg_xz){point->x, point->z};
}

static wg_segment segment_between(const wg_river_point *from, const wg_river_point *to)
{
    return wg_segment_from(from->x, from->z, to->x, to->z);
}

/* Waters this near to each other may share samples. */
static double touching(const builder *self)
{
    return 1 + 2 * self->world->sample_size;
}

static wg_rect bounds_of_water(const wg_river_point *points, size_t count)
{
    wg_rect bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (const wg_river_point *point = points; point < points + count; point++) {
        wg_rect water = wg_rect_grown((wg_rect){point->x, point->z, point->x, point->z}, point->width / 2);
        bounds = wg_rect_union(&bounds, &water);
    }
    return bounds;
}

static bool touches(const builder *self, const wg_river_point *point, const wg_water_line *line)
{
    for (size_t i = 0; i + 1 < line->count; i++) {
        wg_segment segment = segment_between(&line->points[i], &line->points[i + 1]);
        float along;
        if (wg_segment_distance(&segment, point->x, point->z, &along) <
            (point->width + line->points[i].width) / 2 + touching(self))
            return true;
    }
    return false;
}

/* Where rivers meet they must have one level, so each is level for as long as it touches another. */
static void level_confluence(builder *self, course *river, wg_lattice_node junction)
{
    wg_lattice_node others[WG_NEIGHBOURS + 1];
    size_t count = 0;
    for (wg_lattice_heading way = WG_NO_HEADING; way <= WG_NEIGHBOURS; way++) {
        wg_lattice_node other = wg_node_beside(junction, way);
        bool meets = way == WG_NO_HEADING || wg_drain_at(&self->drains, other)->way == wg_heading_back(way);
        if (meets && !wg_same_node(other, river->node) && wg_river_leaves(&self->drains, other))
            others[count++] = other;
    }
    /* The river that it continues, or that continues it, does not count by itself. */
    size_t least = wg_river_leaves(&self->drains, junction) ? 2 : 1;
    for (size_t i = 0; count >= least && i < count; i++) {
        wg_water_line other;
        wg_trace_river(&self->tracer, others[i], &other);
        wg_rect near = wg_rect_grown(bounds_of_water(other.points, other.count),
                                     wg_max(self->rivers->width.max, other.points[0].width) + touching(self));
        for (size_t at = 0; at < river->line.count; at++) {
            const wg_river_point *point = &river->line.points[at];
            if (!wg_rect_holds(&near, point->x, point->z) || !touches(self, point, &other))
                continue;
            if (wg_same_node(junction, river->node))
                river->first_falling = at + 1 > river->first_falling ? at + 1 : river->first_falling;
            else if (at <= river->last_falling)
                river->last_falling = at > 0 ? at - 1 : 0;
        }
    }
}

/* A river has come down to a lake's level by the time it touches it. */
static void meet_lakes(builder *self, course *river, bool leaves_one, bool enters_one)
{
    float outside[WG_MAX_LINE_POINTS];
    const wg_river_point *points = river->line.points;
    for (size_t i = 0; i < river->line.count; i++)
        outside[i] = wg_outside_lakes(&self->shores, points[i].x, points[i].z);
    for (size_t i = river->last_falling; enters_one && i > 0; i--)
        if (outside[i] < points[i].width / 2 + touching(self))
            river->last_falling = i - 1;
    while (leaves_one && river->first_kept + 1 < river->last_kept &&
           outside[river->first_kept + 1] < -2 * WG_CURRENT_INTO_LAKE)
        river->first_kept++;
    while (enters_one && river->last_kept > river->last_falling + 2 &&
           outside[river->last_kept - 1] < -2 * WG_CURRENT_INTO_LAKE)
        river->last_kept--;
}

static void meet_sea(builder *self, course *river)
{
    double xs[WG_MAX_LINE_POINTS], zs[WG_MAX_LINE_POINTS];
    for (size_t i = 0; i < river->line.count; i++) {
        xs[i] = river->line.points[i].x;
        zs[i] = river->line.points[i].z;
    }
    wg_ground land;
    if (!wg_land_at_points(self->work->generator, &(wg_points){xs, zs, river->line.count}, &land))
        return;
    double sea = self->world->terrain.sea_level;
    for (size_t i = river->last_falling; i > 0; i--)
        if (land.heights[i] < sea)
            river->last_falling = i - 1;
    while (river->last_kept > river->last_falling + 2 && land.heights[river->last_kept - 1] < sea - 2)
        river->last_kept--;
}

/* If it would have to be level throughout, it falls in one place, with a level piece before and after. */
static void make_room_to_fall(course *river)
{
    if (river->first_falling < river->last_falling)
        return;
    size_t middle = (river->first_falling + river->last_falling) / 2;
    river->last_falling = (size_t)wg_clamp((double)middle, 2, (double)river->line.count - 2);
    river->first_falling = river->last_falling - 1;
    if (river->last_kept <= river->last_falling)
        river->last_kept = river->last_falling + 1;
}

/* A gentle river falls evenly, and a steep one by pools and falls. */
static void set_levels(builder *self, course *river)
{
    wg_river_point *points = river->line.points;
    double top = wg_drain_at(&self->drains, river->node)->level;
    double bottom = wg_drain_at(&self->drains, river->next)->level;
    double stepped = 0.9 * wg_ease_between(0.03, 0.15, (top - bottom) / self->rivers->spacing);
    double fallen[WG_MAX_LINE_POINTS] = {0};
    for (size_t i = 1; i < river->line.count; i++) {
        double random = wg_node_random(self->rivers, river->node, WG_FOR_FALLS + (unsigned)i);
        bool is_pool = i % 3 == 1 || i + 1 == river->line.count;
        double share = 1 + stepped * (is_pool ? -1 : 3 * random * random - 0.7);
        bool falls = i > river->first_falling && i <= river->last_falling;
        double length = wg_xz_distance(position_of(&points[i - 1]), position_of(&points[i])) + 1e-6;
        fallen[i] = fallen[i - 1] + (falls ? length * share : 0);
    }
    for (size_t i = 0; i < river->line.count; i++)
        points[i].level = (float)(bottom + (top - bottom) * (1 - fallen[i] / fallen[river->line.count - 1]));
}

static void add_stretch(builder *self, const course *river)
{
    const wg_node_drainage *next = wg_drain_at(&self->drains, river->next);
    wg_stretch stretch = {.id = wg_node_id(river->node),
                          .points = river->line.points + river->first_kept,
                          .count = river->last_kept - river->first_kept + 1};
    stretch.end = next->cover == WG_IN_SEA    ? WG_INTO_SEA
                  : next->cover == WG_IN_LAKE ? WG_INTO_LAKE
                                              : WG_INTO_RIVER;
    wg_lattice_node onward = river->next;
    if (stretch.end == WG_INTO_LAKE ? wg_lake_exit(self->work->generator, &onward, next->level)
                                    : next->way != WG_NO_HEADING)
        stretch.next = wg_node_id(onward);
    stretch.bounds = bounds_of_water(stretch.points, stretch.count);
    stretch.points = wg_region_copy(self->work, stretch.points, stretch.count, sizeof *stretch.points);
    self->found.stretches.items[self->found.stretches.count++] = stretch;
}

/* Adds the piece of valley from one point of a line to a later one, wide enough for all those between. */
static void add_valley(builder *self, const wg_river_point *from, const wg_river_point *to, double area)
{
    double spacing = self->rivers->spacing;
    wg_floor_piece piece = {.line = segment_between(from, to), .rise = to->level - from->level};
    double flat = 0;
    for (const wg_river_point *point = from; point <= to; point++) {
        float along;
        flat = wg_max(flat, wg_segment_distance(&piece.line, point->x, point->z, &along) + point->width / 2);
    }
    double gradient = -piece.rise * sqrt((double)piece.line.per_length_squared);
    flat += from->width * (1 - wg_ease_between(0, 0.04, gradient));
    /* A steep river lies deeper in its floor, which then is still above its pools. */
    piece.height = from->level + 0.3F + 0.02F * from->width + (float)wg_min(12 * gradient, 3);
    piece.reach = (float)(spacing * wg_min(0.6 + 0.3 * sqrt(sqrt(area)), WG_VALLEY_REACH));
    piece.flat = (float)wg_min(flat, piece.reach / 2);
    piece.strength = from->width > 0 ? 1 : (float)wg_min(0.25 * sqrt(area), 1);
    self->found.valleys.items[self->found.valleys.count++] = piece;
}

static void add_river(builder *self, wg_lattice_node node)
{
    const wg_node_drainage *drain = wg_drain_at(&self->drains, node);
    course river = {.node = node, .next = wg_node_beside(node, drain->way)};
    const wg_node_drainage *next = wg_drain_at(&self->drains, river.next);
    wg_trace_river(&self->tracer, node, &river.line);
    river.last_falling = river.last_kept = river.line.count - 1;
    level_confluence(self, &river, node);
    level_confluence(self, &river, river.next);
    if (drain->cover == WG_IN_LAKE || next->cover == WG_IN_LAKE)
        meet_lakes(self, &river, drain->cover == WG_IN_LAKE, next->cover == WG_IN_LAKE);
    if (next->cover == WG_IN_SEA)
        meet_sea(self, &river);
    make_room_to_fall(&river);
    set_levels(self, &river);
    add_stretch(self, &river);
    size_t steps = river.line.count - 1;
    for (size_t i = 0; i < PIECES_PER_RIVER; i++)
        add_valley(self, &river.line.points[steps * i / PIECES_PER_RIVER],
                   &river.line.points[steps * (i + 1) / PIECES_PER_RIVER], drain->area);
}

static void add_dry_valley(builder *self, wg_lattice_node node)
{
    const wg_node_drainage *drain = wg_drain_at(&self->drains, node);
    float bottom = wg_drain_at(&self->drains, wg_node_beside(node, drain->way))->level;
    wg_water_line line;
    wg_trace_dry_valley(&self->tracer, node, &line);
    for (size_t i = 0; i < line.count; i++)
        line.points[i].level = drain->level + (bottom - drain->level) * (float)i / (float)(line.count - 1);
    for (size_t i = 0; i + 1 < line.count; i++)
        add_valley(self, &line.points[i], &line.points[i + 1], drain->area);
}

static void add_plain(builder *self, wg_lattice_node node)
{
    wg_xz at = wg_node_position(self->rivers, node);
    float spacing = (float)self->rivers->spacing;
    self->found.plains.items[self->found.plains.count++] =
        (wg_floor_piece){.line = wg_segment_from(at.x, at.z, at.x, at.z),
                         .height = wg_drain_at(&self->drains, node)->level + 2,
                         .flat = 0.9F * spacing,
                         .reach = 1.7F * spacing,
                         .strength = 1};
}

static void add_bounds(const wg_floor_piece *pieces, size_t count, wg_rect *all)
{
    for (const wg_floor_piece *piece = pieces; piece < pieces + count; piece++) {
        wg_rect bounds = wg_segment_bounds(&piece->line, piece->reach);
        *all = wg_rect_union(all, &bounds);
    }
}

static const void *build_courses(const wg_region_work *work)
{
    const wg_generator *generator = work->generator;
    builder self = {work, generator->world, generator->world->terrain.rivers, wg_drain_reader(generator),
                    .shores = {.generator = generator}};
    self.tracer.drains = &self.drains;
    wg_courses *found = &self.found;
    found->stretches.items = WG_ARRAY(generator->arena, wg_stretch, NODES);
    found->valleys.items = WG_ARRAY(generator->arena, wg_floor_piece, (size_t)NODES * PIECES_PER_RIVER);
    found->plains.items = WG_ARRAY(generator->arena, wg_floor_piece, NODES);
    for (int32_t i = 0; i < NODES && !generator->arena->failed; i++) {
        wg_lattice_node node = {work->at.x * SIDE + i % SIDE, work->at.z * SIDE + i / SIDE};
        const wg_node_drainage *drain = wg_drain_at(&self.drains, node);
        if (wg_river_leaves(&self.drains, node))
            add_river(&self, node);
        else if (drain->area >= LEAST_VALLEY_AREA && drain->way != WG_NO_HEADING &&
                 drain->cover != WG_IN_LAKE)
            add_dry_valley(&self, node);
        if (drain->cover == WG_ON_SILT)
            add_plain(&self, node);
    }
    if (generator->arena->failed)
        return NULL;
    found->shaped = (wg_rect){INFINITY, INFINITY, -INFINITY, -INFINITY};
    add_bounds(found->valleys.items, found->valleys.count, &found->shaped);
    add_bounds(found->plains.items, found->plains.count, &found->shaped);
    found->stretches.items =
        wg_region_copy(work, found->stretches.items, found->stretches.count, sizeof(wg_stretch));
    found->valleys.items =
        wg_region_copy(work, found->valleys.items, found->valleys.count, sizeof(wg_floor_piece));
    found->plains.items =
        wg_region_copy(work, found->plains.items, found->plains.count, sizeof(wg_floor_piece));
    return wg_region_copy(work, found, 1, sizeof *found);
}

static int32_t square_of(int32_t node)
{
    return (node - (node & (SIDE - 1))) / SIDE;
}

bool wg_visit_courses(const wg_generator *generator, wg_rect rect, const wg_grid *grid, double reach,
                      wg_courses_visitor *visit, void *context)
{
    static const wg_region_kind kind = {.build = build_courses};
    const wg_rivers *rivers = generator->world->terrain.rivers;
    reach += WG_LINE_REACH * rivers->spacing;
    wg_node_box box = wg_nodes_in(rivers, wg_rect_grown(rect, reach));
    for (int32_t z = square_of(box.first.row); z <= square_of(box.last.row); z++) {
        for (int32_t x = square_of(box.first.column); x <= square_of(box.last.column); x++) {
            wg_node_box square = {{x * SIDE, z * SIDE}, {x * SIDE + SIDE - 1, z * SIDE + SIDE - 1}};
            if (grid && wg_window_is_empty(
                            wg_window_on(grid, wg_rect_grown(wg_node_box_bounds(rivers, square), reach))))
                continue;
            const wg_courses *courses = wg_region(generator, &kind, (wg_region_at){x, z, 0});
            if (!courses)
                return false;
            visit(context, courses);
        }
    }
    return !generator->arena->failed;
}
