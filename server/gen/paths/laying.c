#include "server/gen/paths/laying.h"

#include "server/gen/paths/inspection.h"
#include "server/gen/paths/survey.h"

/* In metres: a deck's height over the water, a way's over the sea, and the deepest sea that is filled in. */
static const double headroom = 1.3;
static const double freeboard = 0.5;
static const double deepest_causeway = 0.5;

/* In points: less dry land than this between two waters is bridged with them. */
enum { SHORTEST_ISLAND = 6 };

enum { MOST_LANDINGS = 8 };

/* In metres: the longest row of bridges on a drawn path, and how far from its drawn line that may lie. */
static const double longest_viaduct = 1000;
static const double viaduct_stray = 20;

static bool leads_to(const wg_path *path, const wg_place_kind *kind)
{
    for (size_t i = 0; i < path->through.count && !path->is_tube; i++)
        if (path->through.items[i].place == kind)
            return true;
    return path->between >> kind->index & 1;
}

wg_terminus wg_terminus_of(const wg_world *world, const wg_path *path, const wg_place *place)
{
    const wg_place_kind *kind = place->kind;
    double widest = path->width;
    bool is_shared = false;
    for (const wg_path *other = world->paths.items; other < world->paths.items + world->paths.count;
         other++) {
        if (other != path && leads_to(other, kind)) {
            widest = wg_max(widest, other->width);
            is_shared = true;
        }
    }
    /* Paths must agree on the ground that they share, whatever their widths and grades. So all are level as
     * far out as the widest, and where they leave a front together. */
    wg_terminus terminus = {.middle = {place->x, place->z}, .y = place->y};
    double shared = 0;
    if (kind->settlement) {
        shared = terminus.stop = wg_max(kind->settlement->square_size / 2 - 1, 0);
    } else if (kind->prefab || kind->building || kind->mesh) {
        terminus.front = (wg_xz){place->direction_x, place->direction_z};
        terminus.stop = place->radius + path->width / 2;
        shared = place->radius + widest / 2 + (is_shared ? WG_FRONT_RUN : 0);
    }
    terminus.level = wg_max(kind->flatten, shared) + wg_shelf_of(world, widest) + WG_LINE_STEP;
    return terminus;
}

bool wg_stop_short(wg_way_line *line, const wg_terminus *terminus)
{
    if (wg_has_front(terminus) || terminus->stop == 0)
        return true;
    size_t outside = line->count - 1;
    while (outside > 0 &&
           wg_xz_distance(wg_way_xz(&line->points[outside]), terminus->middle) < terminus->stop + 1)
        outside--;
    if (outside == 0)
        return false;
    wg_xz end = wg_xz_step(terminus->middle,
                           wg_direction(terminus->middle, wg_way_xz(&line->points[outside])), terminus->stop);
    line->points[outside + 1] = (wg_way_point){.x = end.x, .z = end.z};
    line->count = outside + 2;
    return true;
}

typedef struct layer {
    const wg_generator *generator;
    const wg_laying *laying;
    wg_way_line drawn;
    const float *to_water; /* of each drawn point */
    wg_profile profile;    /* the line so far */
} layer;

/* Between two points that are not wet, no triangle of the way touches water. */
static bool is_wet(const layer *self, size_t i)
{
    double reach = self->profile.shelf + WG_LINE_STEP / 2.0;
    size_t points = (size_t)wg_floor(self->profile.shelf / WG_LINE_STEP) + 1;
    for (size_t j = i > points ? i - points : 0; j <= i + points && j < self->drawn.count; j++)
        if (self->drawn.points[j].y < self->generator->world->terrain.sea_level - deepest_causeway)
            return true;
    return self->to_water[i] < reach;
}

wg_range wg_limits_at(const wg_world *world, const wg_laying *laying, const wg_way_point *point,
                      double to_water)
{
    for (const wg_terminus *end = laying->ends; end < laying->ends + 2; end++)
        if (wg_xz_distance(wg_way_xz(point), end->middle) <= end->level)
            return (wg_range){end->y, end->y};
    /* A cutting beside water would flood. */
    bool is_on_bank = to_water < wg_shelf_of(world, laying->path->width) + 2 * WG_LINE_STEP;
    return (wg_range){
        wg_max(point->y - (is_on_bank ? 0.5 : laying->depth), world->terrain.sea_level + freeboard),
        point->y + laying->depth};
}

static wg_range *add_point(layer *self, wg_way_point point, double to_water)
{
    wg_range *limits = &self->profile.limits[self->profile.line.count];
    *limits = wg_limits_at(self->generator->world, self->laying, &point, to_water);
    self->profile.line.points[self->profile.line.count++] = point;
    return limits;
}

static bool may_bridge(const layer *self, size_t first, size_t last, double length)
{
    if (length <= WG_MAX_BRIDGE_LENGTH)
        return true;
    const wg_way_point *points = self->drawn.points;
    double along;
    for (size_t i = first; i < last; i++)
        if (wg_distance_to_segment(wg_way_xz(&points[i]), wg_way_xz(&points[first]), wg_way_xz(&points[last]),
                                   &along) > viaduct_stray)
            return false;
    return !self->laying->path->between && length <= longest_viaduct;
}

/* Adds as few bridges as will cover so many modules, end to end. `banks` give the heights of the ground. */
static void add_decks(layer *self, wg_xz start, wg_xz ahead, int32_t modules, const wg_way_point banks[2])
{
    double module = self->laying->path->bridge.kit.module, lowest = -INFINITY;
    int32_t most = wg_floor(WG_MAX_BRIDGE_LENGTH / module), count = (modules + most - 1) / most;
    for (int32_t i = 0; i <= count; i++) {
        int32_t behind = modules * i / count, with_next = modules * (i + 1) / count;
        wg_xz at = wg_xz_step(start, ahead, behind * module);
        if (i < count)
            lowest =
                wg_water_level_between(self->generator, at, wg_xz_step(start, ahead, with_next * module));
        wg_range *limits = add_point(
            self, (wg_way_point){.x = at.x, .y = banks[i == count].y, .z = at.z, .is_bridged = i < count},
            INFINITY);
        limits->min = wg_max(limits->min, lowest + headroom);
    }
}

/* Bridges from one dry point to a later one, lengthened at both ends to whole modules. Returns the next drawn
 * point beyond it, or 0 if it would be too long. */
static size_t add_bridge(layer *self, size_t first, size_t last)
{
    wg_way_point ends[] = {self->drawn.points[first], self->drawn.points[last]};
    wg_xz from = wg_way_xz(&ends[0]), to = wg_way_xz(&ends[1]), ahead = wg_direction(from, to);
    double module = self->laying->path->bridge.kit.module, span = wg_xz_distance(from, to);
    int32_t modules = -wg_floor(-span / module);
    double more = (modules * module - span) / 2;
    if (span < 1 || !may_bridge(self, first, last, modules * module))
        return 0;
    wg_way_line *line = &self->profile.line;
    while (line->count > 1 && !line->points[line->count - 2].is_bridged &&
           wg_xz_distance(wg_way_xz(&line->points[line->count - 1]), from) < more + WG_LINE_STEP / 2.0)
        line->count--;
    add_decks(self, wg_xz_step(from, ahead, -more), ahead, modules, ends);
    size_t next = last + 1;
    while (next + 2 < self->drawn.count && !is_wet(self, next + 1) && !is_wet(self, next + 2) &&
           wg_xz_distance(wg_way_xz(&self->drawn.points[next]), to) < more + WG_LINE_STEP / 2.0)
        next++;
    return next;
}

/* The first point after wet ones from `first` that has enough dry land beyond it, or the count. */
static size_t far_bank(const layer *self, size_t first)
{
    size_t bank = first + 1;
    for (size_t i = bank; i < self->drawn.count && i < bank + SHORTEST_ISLAND; i++)
        bank = is_wet(self, i) ? i + 1 : bank;
    return bank;
}

/* Takes back the loose ends that lie in water, unless that would leave nothing. */
static void draw_back_ends(layer *self)
{
    size_t first = 0, end = self->drawn.count;
    while (self->laying->ends[0].is_loose && first < end && is_wet(self, first))
        first++;
    while (self->laying->ends[1].is_loose && first < end && is_wet(self, end - 1))
        end--;
    if (end - first < 2)
        return;
    self->drawn = (wg_way_line){self->drawn.points + first, end - first};
    self->to_water += first;
}

static bool bridge_waters(layer *self)
{
    draw_back_ends(self);
    for (size_t i = 0; i < self->drawn.count;) {
        self->profile.trouble = wg_way_xz(&self->drawn.points[i]);
        if (is_wet(self, i))
            return false;
        if (i + 1 == self->drawn.count || !is_wet(self, i + 1)) {
            add_point(self, self->drawn.points[i], self->to_water[i]);
            i++;
            continue;
        }
        size_t bank = far_bank(self, i + 1);
        self->profile.trouble = wg_way_xz(&self->drawn.points[(i + bank) / 2]);
        i = bank < self->drawn.count ? add_bridge(self, i, bank) : 0;
        if (i == 0)
            return false;
    }
    return true;
}

bool wg_stake_out(const wg_generator *generator, const wg_laying *laying, wg_way_line line,
                  wg_profile *profile)
{
    wg_arena *arena = generator->arena;
    layer self = {generator, laying, line, wg_survey_water(generator, &line),
                  .profile = {{WG_ARRAY(arena, wg_way_point, line.count), 0},
                              WG_ARRAY(arena, wg_range, line.count),
                              laying->path->grade,
                              .shelf = wg_shelf_of(generator->world, laying->path->width)}};
    bool done = !arena->failed && wg_survey_line(generator, &line) && bridge_waters(&self);
    *profile = self.profile;
    return done;
}

/* Gives a fitted profile a level landing wherever it fails its inspection. */
static wg_outcome make_even(const wg_generator *generator, const wg_laying *laying, wg_profile profile)
{
    wg_xz landings[MOST_LANDINGS], trouble;
    wg_way way = wg_way_along(laying->path, profile.line);
    profile.landings.items = landings;
    while (!wg_passes_inspection(generator, &way, laying->others, &trouble)) {
        if (profile.landings.count == MOST_LANDINGS)
            return (wg_outcome){WG_UNEVEN, trouble};
        landings[profile.landings.count++] = trouble;
        if (!wg_fit_profile(generator->arena, &profile))
            return (wg_outcome){WG_UNEVEN, trouble};
    }
    return (wg_outcome){WG_NO_HINDRANCE, {0, 0}};
}

wg_outcome wg_lay(const wg_generator *generator, const wg_laying *laying, wg_way_line *line)
{
    wg_profile profile;
    if (!wg_stake_out(generator, laying, *line, &profile))
        return (wg_outcome){WG_TOO_WET, profile.trouble};
    wg_measure_way(profile.line.points, profile.line.count);
    if (!wg_meet_ways(generator->world, &profile, laying->others))
        return (wg_outcome){WG_MEETS_BRIDGE, profile.trouble};
    if (!wg_fit_profile(generator->arena, &profile))
        return (wg_outcome){WG_TOO_STEEP, profile.trouble};
    *line = profile.line;
    return make_even(generator, laying, profile);
}

wg_way wg_way_along(const wg_path *path, wg_way_line line)
{
    return (wg_way){.name = path->name,
                    .kind = path->between ? WG_WAY_ROAD : WG_WAY_PATH,
                    .path = path,
                    .width = path->width,
                    .biome_id = path->biome,
                    .is_tube = path->is_tube,
                    .points = line.points,
                    .count = line.count,
                    .bounds = wg_way_bounds(line.points, line.count, path->width)};
}

bool wg_ways_add(wg_arena *arena, wg_ways *ways, wg_way way)
{
    wg_way *items = wg_arena_grow(arena, ways->items, ways->count, sizeof way);
    if (!items)
        return false;
    items[ways->count++] = way;
    ways->items = items;
    return true;
}
