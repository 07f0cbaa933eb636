#include "server/gen/paths/junctions.h"

#include "proto/base/hash.h"
#include "server/gen/paths/inspection.h"
#include "server/gen/paths/survey.h"
#include "server/gen/regions/region_cache.h"

#include <string.h>

/* In metres: a road joins one that is this near. */
static const double attraction = 120;

/* A half is first given the chance of a handsome junction, and then of any. */
typedef struct standard {
    double depth;      /* by how much its heights may change */
    double end_margin; /* no junction is nearer than this to the road's end */
    double lead;       /* how far ahead the junction is, as a multiple of how far aside */
    double bend;       /* the most that the other way may have there */
    size_t stride;     /* it is tried at every so many points */
} standard;

static const standard standards[] = {{3, 24, 1, 0.025, 4}, {8, 8, 0.3, 0.1, 3}, {8, 8, 2, 0.1, 3}};

/* For each standard. */
enum { ATTEMPTS = 24 };

/* A place tries its halves in at most so many orders. */
enum { ORDERS = 4 };

/* In metres: by how much the heights of a half that joins no other may change. */
static const double deepest = 8;

typedef struct order {
    const wg_path *path;
    const wg_place *place;
    wg_earlier_ways *earlier;
} order;

/* One half of a road, and what is round it. */
typedef struct merging {
    const wg_generator *generator;
    const wg_place_link *link;
    uint64_t place;
    wg_terminus end;
    wg_way_line line;
    wg_ways others;     /* the earlier paths' stretches, and the place's earlier halves */
    wg_ways neighbours; /* those, and the rest of its own road */
    double level_start; /* as in a profile */
    wg_routing routing;
    const float *to_water; /* of each point, once it is needed */
} merging;

static wg_xz point_at(const merging *self, size_t i)
{
    return wg_way_xz(&self->line.points[i < self->line.count ? i : self->line.count - 1]);
}

/* On a way that leads to the same place. */
static wg_foot nearest_approach(const merging *self, wg_xz to, double reach)
{
    wg_foot foot = {.distance = reach};
    for (const wg_way *way = self->others.items; way < self->others.items + self->others.count; way++)
        if (way->place == self->place)
            wg_find_foot(way->points, way->count, to, &foot);
    return foot;
}

/* A curve that leaves a point of the half as the half does, and comes to another way from its side. */
static bool draw_spur(const merging *self, size_t from, const wg_way_point *onto, wg_way_line *spur)
{
    wg_arena *arena = self->generator->arena;
    wg_xz start = point_at(self, from), end = wg_way_xz(onto);
    wg_xz heading = wg_direction(point_at(self, from - 1), start), back = wg_direction(end, start);
    wg_xz along = wg_direction(end, wg_way_xz(onto + 1));
    double side = back.z * along.x - back.x * along.z < 0 ? -1 : 1;
    wg_xz arrival = wg_direction((wg_xz){0, 0}, wg_xz_step(back, (wg_xz){-along.z, along.x}, side));
    double length = wg_xz_distance(start, end);
    *spur = (wg_way_line){0};
    if (length < 3 * WG_LINE_STEP || heading.x * back.x + heading.z * back.z > -0.2 ||
        !wg_line_add(arena, spur, (wg_way_point){.x = start.x, .z = start.z}) ||
        !wg_line_add_curve(arena, spur, wg_xz_step(start, heading, length / 3),
                           wg_xz_step(end, arrival, length / 3), end) ||
        !wg_line_respace(arena, spur, WG_LINE_STEP))
        return false;
    for (size_t i = 0; i + 1 < spur->count; i++)
        if (wg_meets_pad(&self->routing, wg_way_xz(&spur->points[i]), wg_way_xz(&spur->points[i + 1])))
            return false;
    return true;
}

static wg_laying laying_of(const merging *self, double depth)
{
    return (wg_laying){self->link->path, {{.level = -1}, self->end}, &self->others, depth};
}

static bool is_sound(const merging *self, wg_way_line line)
{
    wg_way way = wg_way_along(self->link->path, line);
    wg_xz trouble;
    return wg_passes_inspection(self->generator, &way, &self->neighbours, &trouble);
}

/* Makes the half of its first `kept` points and a tail, if they can be given heights that meet the other
 * ways. */
static bool refit(merging *self, size_t kept, const wg_profile *tail, double depth)
{
    wg_arena *arena = self->generator->arena;
    const wg_world *world = self->generator->world;
    wg_laying laying = laying_of(self, depth);
    size_t count = kept + tail->line.count;
    wg_profile profile = {{WG_ARRAY(arena, wg_way_point, count), count},
                          WG_ARRAY(arena, wg_range, count),
                          laying.path->grade,
                          .shelf = wg_shelf_of(world, laying.path->width),
                          .level_start = self->level_start};
    self->to_water = self->to_water ? self->to_water : wg_survey_water(self->generator, &self->line);
    if (arena->failed)
        return false;
    for (size_t i = 0; i < count; i++) {
        const wg_way_point *point = i < kept ? &self->line.points[i] : &tail->line.points[i - kept];
        profile.line.points[i] = *point;
        profile.limits[i] =
            i < kept ? wg_limits_at(world, &laying, point, self->to_water[i]) : tail->limits[i - kept];
        if (i < kept && point->is_bridged)
            profile.limits[i].min = point->y;
    }
    wg_way_point first = self->line.points[0];
    profile.limits[0] = (wg_range){first.y, first.y};
    wg_measure_way(profile.line.points, count);
    if (!wg_meet_ways(world, &profile, &self->others) || !wg_fit_profile(arena, &profile))
        return false;
    profile.line.points[0] = first;
    if (!is_sound(self, profile.line))
        return false;
    self->line = profile.line;
    return true;
}

static bool turn_off(merging *self, size_t from, const wg_way_point *onto, double depth)
{
    wg_laying laying = laying_of(self, depth);
    wg_way_line spur;
    wg_profile tail;
    return draw_spur(self, from, onto, &spur) && wg_stake_out(self->generator, &laying, spur, &tail) &&
           !tail.line.points[0].is_bridged && refit(self, from, &tail, depth);
}

/* The first point that shares ground with another way to the place, short of where all are level; or the
 * count. */
static size_t first_contact(const merging *self)
{
    const wg_world *world = self->generator->world;
    double shelf = wg_shelf_of(world, self->link->path->width);
    for (size_t i = 0; i < self->line.count; i++) {
        wg_xz at = point_at(self, i);
        for (const wg_way *way = self->others.items; way < self->others.items + self->others.count; way++) {
            wg_foot foot = {.distance = shelf + wg_shelf_of(world, way->width)};
            if (way->place == self->place &&
                wg_xz_distance(at, self->end.middle) > self->end.level - foot.distance - WG_LINE_STEP &&
                wg_find_foot(way->points, way->count, at, &foot))
                return i;
        }
    }
    return self->line.count;
}

/* A way is not joined on a bridge, nor where it meets a third. */
static bool is_clear(const merging *self, const wg_way_point *onto)
{
    for (const wg_way *way = self->others.items; way < self->others.items + self->others.count; way++)
        for (const wg_way_point *end = way->points; end < way->points + way->count; end += way->count - 1)
            if (end->tilt != 0 && wg_xz_distance(wg_way_xz(end), wg_way_xz(onto)) <
                                      4 * wg_shelf_of(self->generator->world, way->width))
                return false;
    return !onto->is_bridged && onto->tilt == 0;
}

/* Replaces the end of the half with a spur to another way, from a point before `end`. */
static bool merge(merging *self, const standard *wanted, size_t end)
{
    int attempts = 0;
    for (size_t i = wanted->stride; i < end && attempts < ATTEMPTS; i += wanted->stride) {
        const wg_way_point *point = &self->line.points[i];
        double left = wg_xz_distance(wg_way_xz(point), self->end.middle) - self->end.stop;
        /* Roads that come from different sides meet at the place itself. */
        double reach = wanted == standards ? wg_min(attraction, left / 2) : attraction;
        wg_foot near = nearest_approach(self, wg_way_xz(point), reach);
        if (!near.from || point->is_bridged || point[-1].is_bridged ||
            (wanted != standards && i + ATTEMPTS * wanted->stride < end))
            continue;
        size_t ahead = (size_t)wg_floor(wanted->lead * wg_max(near.distance, 24) / WG_LINE_STEP);
        const wg_way_point *onto = nearest_approach(self, point_at(self, i + ahead), attraction).from;
        if (!onto || !is_clear(self, onto) || fabsf(onto->bend) > wanted->bend ||
            wg_xz_distance(wg_way_xz(onto), self->end.middle) < self->end.stop + wanted->end_margin)
            continue;
        attempts++;
        if (turn_off(self, i, onto, wanted->depth))
            return true;
    }
    return false;
}

/* How many of the half's first `count` points can stay as they are. It is at least 2. */
static size_t sound_part(const merging *self, size_t count)
{
    size_t sound = 2;
    if (is_sound(self, (wg_way_line){self->line.points, count}))
        return count;
    while (sound + 1 < count) {
        size_t middle = (sound + count) / 2;
        *(is_sound(self, (wg_way_line){self->line.points, middle}) ? &sound : &count) = middle;
    }
    return sound;
}

/* False if the half had to be cut short. It then ends before any ground that fails inspection. */
static bool bring_in(merging *self)
{
    size_t contact = first_contact(self);
    if (merge(self, &standards[0], contact) || (contact == self->line.count && is_sound(self, self->line)))
        return true;
    /* Beside the place, it is better that they share their last few metres. */
    bool is_at_place =
        wg_xz_distance(point_at(self, contact), self->end.middle) < self->end.level + standards[0].end_margin;
    const wg_profile no_tail = {0};
    if (is_at_place && refit(self, self->line.count, &no_tail, deepest))
        return true;
    size_t end = sound_part(self, contact > 2 ? contact : 2);
    for (size_t i = 1; i < WG_COUNT(standards); i++)
        if (merge(self, &standards[i], end))
            return true;
    if ((!is_at_place && refit(self, self->line.count, &no_tail, deepest)) || is_sound(self, self->line))
        return true;
    self->line.count = sound_part(self, end > 4 ? end - 2 : 2);
    self->line.points[self->line.count - 1].is_bridged = false;
    return false;
}

static bool take_half(const wg_generator *generator, const wg_road *road, bool is_first, wg_way_line *half)
{
    size_t first = is_first ? 0 : road->middle;
    half->count = is_first ? road->middle + 1 : road->line.count - road->middle;
    half->points =
        wg_arena_copy(generator->arena, road->line.points + first, half->count, sizeof *half->points);
    if (half->points && is_first)
        wg_line_reverse(half);
    return half->points != NULL;
}

static bool find_neighbours(merging *self, const wg_road *road)
{
    wg_arena *arena = self->generator->arena;
    wg_way_line rest = {road->line.points, road->middle + 1};
    if (self->link->ends[0].id == self->place)
        rest = (wg_way_line){road->line.points + road->middle, road->line.count - road->middle};
    for (size_t i = 0; i < self->others.count; i++)
        if (!wg_ways_add(arena, &self->neighbours, self->others.items[i]))
            return false;
    return wg_ways_add(arena, &self->neighbours, wg_way_along(self->link->path, rest));
}

static bool add_half(const wg_region_work *work, const wg_place_link *link, wg_ways *halves)
{
    const wg_generator *generator = work->generator;
    const order *asked = work->subject;
    merging self = {generator, link, asked->place->id,
                    .end = wg_terminus_of(generator->world, link->path, asked->place)};
    const wg_road *road = wg_road_of(generator, link, asked->earlier);
    if (!road || road->line.count == 0)
        return road != NULL;
    if (!take_half(generator, road, link->ends[0].id == self.place, &self.line))
        return false;
    self.level_start =
        wg_level_start_at(road->line, road->middle, wg_shelf_of(generator->world, link->path->width));
    wg_rect near = wg_way_bounds(self.line.points, self.line.count, 2 * WG_MERGING_REACH);
    if (!asked->earlier(generator, link->path, near, &self.others) ||
        !wg_find_pads(generator, link, near, &self.routing))
        return false;
    for (size_t i = 0; i < halves->count; i++)
        if (!wg_ways_add(generator->arena, &self.others, halves->items[i]))
            return false;
    if (!find_neighbours(&self, road))
        return false;
    double middle = self.line.points[0].distance, sense = link->ends[0].id == self.place ? -1 : 1;
    wg_measure_way(self.line.points, self.line.count);
    bool arrives = bring_in(&self);
    for (size_t i = 0; i < self.line.count; i++)
        self.line.points[i].distance = middle + sense * self.line.points[i].distance;
    wg_way half = wg_way_along(link->path, self.line);
    half.whole = link->id;
    half.place = arrives ? self.place : 0;
    return wg_ways_add(generator->arena, halves, half);
}

/* Lays the halves in the order of the links, and counts those that are cut short. Their links move to the
 * front, where there is least in their way. */
static bool add_halves(const wg_region_work *work, const wg_links *links, wg_ways *halves, size_t *cut_short)
{
    for (size_t i = 0; i < links->count; i++) {
        wg_place_link link = links->items[i];
        size_t added = halves->count;
        if (!add_half(work, &link, halves))
            return false;
        if (added == halves->count || halves->items[added].place != 0)
            continue;
        ++*cut_short;
        memmove(links->items + 1, links->items, i * sizeof link);
        links->items[0] = link;
    }
    return true;
}

static const void *build_approaches(const wg_region_work *work)
{
    const order *asked = work->subject;
    wg_links links;
    if (!wg_links_of(work->generator, asked->path, asked->place, &links))
        return NULL;
    wg_ways best = {0};
    size_t fewest = SIZE_MAX;
    for (int tried = 0; tried < ORDERS && fewest > 0; tried++) {
        wg_ways halves = {0};
        size_t cut_short = 0;
        if (!add_halves(work, &links, &halves, &cut_short))
            return NULL;
        if (cut_short < fewest) {
            best = halves;
            fewest = cut_short;
        }
    }
    for (size_t i = 0; i < best.count; i++) {
        wg_way *half = &best.items[i];
        half->points = wg_region_copy(work, half->points, half->count, sizeof *half->points);
    }
    best.items = wg_region_copy(work, best.items, best.count, sizeof *best.items);
    return wg_region_copy(work, &best, 1, sizeof best);
}

const wg_ways *wg_approaches_to(const wg_generator *generator, const wg_path *path, const wg_place *place,
                                wg_earlier_ways *earlier)
{
    static const wg_region_kind approaches = {.build = build_approaches, .looks_far = true};
    return wg_region_of(generator, &approaches, wg_hash_number(path->seed, place->id),
                        &(order){path, place, earlier});
}

bool wg_outcome_of(const wg_generator *generator, const wg_place_link *link, wg_earlier_ways *earlier,
                   wg_outcome *outcome)
{
    const wg_road *road = wg_road_of(generator, link, earlier);
    if (!road)
        return false;
    *outcome = road->outcome;
    for (size_t end = 0; end < 2 && road->line.count > 0; end++) {
        const wg_ways *halves = wg_approaches_to(generator, link->path, &link->ends[end], earlier);
        if (!halves)
            return false;
        for (const wg_way *half = halves->items; half < halves->items + halves->count; half++)
            if (half->whole == link->id && half->place == 0)
                *outcome = (wg_outcome){WG_NO_JUNCTION, wg_way_xz(&half->points[half->count - 1])};
    }
    return true;
}
