#include "server/gen/landmarks/posts.h"

#include "server/gen/landmarks/claims.h"
#include "server/gen/regions/rivers.h"
#include "server/world/definition/rivers.h"

#include <stdlib.h>
#include <string.h>

typedef struct search {
    const wg_generator *generator;
    const wg_rule *rule;
    wg_rect reach; /* a landmark that does not meet this has no post in the rectangle */
    wg_posts found;
} search;

double wg_post_reach(const wg_rule *rule)
{
    /* A mitre may lie a whole width beyond its line's bounds. This is the widest way; follow_rivers adds the
     * widest river. */
    const double widths = 32;
    double beside = isnan(rule->beside) ? rule->verge + 1 : fabs(rule->beside);
    return WG_MOST_MITRE * beside + widths + (rule->join ? WG_MOST_STRETCH * rule->step : 0);
}

static wg_guide guide_for(const search *s, uint64_t id)
{
    return (wg_guide){
        .step = s->rule->step, .joins = s->rule->join, .seed = wg_hash_number(s->rule->seed, id)};
}

static double beside_or(const wg_rule *rule, double otherwise)
{
    return isnan(rule->beside) ? otherwise : rule->beside;
}

/* ---- Ways and rivers ---- */

typedef void guide_follower(const wg_guide *guide, wg_posts *posts);

/* `points` are the guide's, as they are for its right side. */
static void follow_sides(search *s, wg_guide guide, wg_guide_point *points, guide_follower *follow)
{
    wg_side side = s->rule->side;
    bool is_in_middle = points[0].right == 0 && points[guide.count - 1].right == 0;
    guide.points = points;
    guide.skips = side == WG_ALTERNATE && !is_in_middle ? 2 : 0;
    if (side != WG_LEFT || is_in_middle)
        follow(&guide, &s->found);
    if (side == WG_RIGHT || is_in_middle)
        return;
    for (size_t i = 0; i < guide.count; i++)
        points[i].right = 0 - points[i].right;
    guide.faces_right = true;
    guide.skips /= 2;
    guide.seed = wg_mix(guide.seed + 1);
    follow(&guide, &s->found);
}

static wg_rect rect_at(wg_xz at)
{
    return wg_rect_grown((wg_rect){at.x, at.z, at.x, at.z}, 0.01);
}

static wg_xz direction_of_way(const wg_way *way, size_t segment)
{
    const wg_way_point *p = &way->points[segment];
    return wg_direction_between((wg_xz){p[0].x, p[0].z}, (wg_xz){p[1].x, p[1].z});
}

static void link_way(const search *s, const wg_way *way, const wg_guide_point *points, wg_guide *guide)
{
    wg_ways near;
    if (wg_ways_in(s->generator, rect_at(points[0].at), &near))
        for (const wg_way *other = near.items; other < near.items + near.count; other++)
            if (other->next == way->id && other->whole == way->whole)
                guide->before = direction_of_way(other, other->count - 2);
    if (way->next && wg_ways_in(s->generator, rect_at(points[way->count - 1].at), &near))
        for (const wg_way *other = near.items; other < near.items + near.count; other++)
            if (other->id == way->next && other->whole == way->whole)
                guide->after = direction_of_way(other, 0);
}

static void follow_way(search *s, const wg_way *way)
{
    const wg_rule *rule = s->rule;
    wg_guide_point *points = WG_ARRAY(s->generator->arena, wg_guide_point, way->count);
    if (!points)
        return;
    /* A wall is looked for from the middle of a tube, so there the side only says which way to look. */
    double right = rule->surface == WG_ON_WALL ? 0.001 : beside_or(rule, way->width / 2 + rule->verge);
    for (size_t i = 0; i < way->count; i++) {
        const wg_way_point *p = &way->points[i];
        points[i] = (wg_guide_point){{p->x, p->z}, p->y, p->distance, right};
    }
    wg_guide guide = guide_for(s, rule->join ? way->id : way->whole);
    guide.count = way->count;
    guide.goes_on = way->next != 0;
    if (rule->join)
        link_way(s, way, points, &guide);
    follow_sides(s, guide, points, rule->join ? wg_fit_guide : wg_pace_guide);
}

static void follow_ways(search *s, const char *name)
{
    wg_ways ways;
    if (!wg_ways_in(s->generator, s->reach, &ways))
        return;
    for (const wg_way *way = ways.items; way < ways.items + ways.count; way++)
        if (strcmp(way->name, name) == 0)
            follow_way(s, way);
}

static bool is_named(const wg_rule *rule, const wg_way *way)
{
    for (size_t i = 0; i < rule->lines.count; i++)
        if (rule->lines.items[i].path == way->path)
            return true;
    return false;
}

static bool is_in_settlement(const wg_post *post, const wg_places *places, const wg_settlement *settlement)
{
    for (const wg_place *place = places->items; place < places->items + places->count; place++)
        if (place->kind->settlement == settlement &&
            wg_xz_length((wg_xz){post->point.x - place->x, post->point.z - place->z}) < place->radius)
            return true;
    return false;
}

/* The roads that come into a settlement are its main streets. */
static void follow_main_streets(search *s, const wg_settlement *settlement)
{
    wg_places places;
    wg_ways ways;
    if (!wg_places_in(s->generator, NULL, s->found.rect, &places) || places.count == 0 ||
        !wg_ways_in(s->generator, s->reach, &ways))
        return;
    size_t first = s->found.count;
    for (const wg_way *way = ways.items; way < ways.items + ways.count; way++)
        if (way->path && !way->is_tube && !is_named(s->rule, way))
            follow_way(s, way);
    size_t end = s->found.count;
    s->found.count = first;
    for (size_t i = first; i < end; i++)
        if (is_in_settlement(&s->found.items[i], &places, settlement))
            s->found.items[s->found.count++] = s->found.items[i];
}

static wg_xz direction_of_river(const wg_stretch *river, size_t segment)
{
    const wg_river_point *p = &river->points[segment];
    return wg_direction_between((wg_xz){p[0].x, p[0].z}, (wg_xz){p[1].x, p[1].z});
}

/* Where rivers meet, the banks below continue those of the widest above. */
static void link_river(const search *s, const wg_stretch *river, const wg_guide_point *points,
                       wg_guide *guide)
{
    wg_stretches near;
    float widest = 0;
    if (wg_rivers_in(s->generator, rect_at(points[0].at), &near)) {
        for (const wg_stretch *other = near.items; other < near.items + near.count; other++) {
            if (other->next != river->id || other->end != WG_INTO_RIVER ||
                other->points[other->count - 2].width <= widest)
                continue;
            widest = other->points[other->count - 2].width;
            guide->before = direction_of_river(other, other->count - 2);
        }
    }
    if (guide->goes_on && wg_rivers_in(s->generator, rect_at(points[river->count - 1].at), &near))
        for (const wg_stretch *other = near.items; other < near.items + near.count; other++)
            if (other->id == river->next)
                guide->after = direction_of_river(other, 0);
}

static void follow_river(search *s, const wg_stretch *river)
{
    const wg_rule *rule = s->rule;
    wg_guide_point *points = WG_ARRAY(s->generator->arena, wg_guide_point, river->count);
    if (!points)
        return;
    /* A river's edge is not as sharp as a road's. */
    double beside = beside_or(rule, rule->water >= WG_ON_BED ? -INFINITY : rule->verge + 1);
    for (size_t i = 0; i < river->count; i++) {
        const wg_river_point *p = &river->points[i];
        points[i] = (wg_guide_point){{p->x, p->z}, p->level, 0, wg_max((double)p->width / 2 + beside, 0)};
    }
    wg_guide guide = guide_for(s, river->id);
    guide.count = river->count;
    guide.goes_on = river->end == WG_INTO_RIVER;
    if (rule->join)
        link_river(s, river, points, &guide);
    follow_sides(s, guide, points, wg_fit_guide);
}

static void follow_rivers(search *s)
{
    const wg_rivers *settings = s->generator->world->terrain.rivers;
    wg_stretches rivers;
    if (!settings || !wg_rivers_in(s->generator, wg_rect_grown(s->reach, settings->width.max), &rivers))
        return;
    for (size_t i = 0; i < rivers.count; i++)
        follow_river(s, &rivers.items[i]);
}

/* ---- Outlines ---- */

/* A line that is not closed has an inside all the same, as a fence with a gate has. */
static void follow_outline(search *s, uint64_t id, const wg_xz *corners, size_t count, bool is_closed)
{
    wg_guide guide = guide_for(s, id);
    wg_guide_point *points = WG_ARRAY(s->generator->arena, wg_guide_point, count + 1);
    if (!points || count == 0)
        return;
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        wg_xz from = corners[i], to = corners[(i + 1) % count];
        area += wg_xz_dot(wg_xz_quarter(wg_xz_sub(from, corners[0])), wg_xz_sub(to, corners[0]));
        wg_xz direction = wg_direction_between(from, to);
        if (!is_closed || wg_xz_dot(direction, direction) == 0)
            continue;
        guide.before = direction;
        if (wg_xz_dot(guide.after, guide.after) == 0)
            guide.after = direction;
    }
    guide.faces_right = area > 0;
    guide.goes_on = is_closed;
    guide.points = points;
    guide.count = count + is_closed;
    for (size_t i = 0; i < guide.count; i++)
        points[i] =
            (wg_guide_point){corners[i % count], .right = beside_or(s->rule, 0) * (area > 0 ? 1 : -1)};
    wg_fit_guide(&guide, &s->found);
}

static void follow_circle(search *s, uint64_t id, wg_xz center, double radius)
{
    wg_guide guide = guide_for(s, id);
    wg_fit_circle(&guide, center, radius + beside_or(s->rule, 0), &s->found);
}

static uint64_t hash_of_point(uint64_t hash, double x, double z)
{
    return wg_hash_number(hash, wg_pair(wg_round(x * 16), wg_round(z * 16)));
}

static void follow_area(search *s, const wg_area *area)
{
    const wg_rect *b = &area->bounds;
    uint64_t id = hash_of_point(hash_of_point(0, b->min_x, b->min_z), b->max_x, b->max_z);
    if (area->circle) {
        follow_circle(s, id, (wg_xz){area->circle->center[0], area->circle->center[1]}, area->circle->radius);
    } else if (area->box) {
        const wg_xz corners[] = {
            {b->min_x, b->min_z}, {b->min_x, b->max_z}, {b->max_x, b->max_z}, {b->max_x, b->min_z}};
        follow_outline(s, id, corners, WG_COUNT(corners), true);
    } else {
        wg_xz *corners = WG_ARRAY(s->generator->arena, wg_xz, area->polygon.count);
        for (size_t i = 0; corners && i < area->polygon.count; i++)
            corners[i] = (wg_xz){area->polygon.items[2 * i], area->polygon.items[2 * i + 1]};
        if (corners)
            follow_outline(s, id, corners, area->polygon.count, true);
    }
}

/* Where a zone's areas overlap or touch, it has no edge. */
static bool is_on_edge(const search *s, const wg_post *post, const wg_area *own, wg_areas areas)
{
    wg_xz just_outside =
        wg_xz_step((wg_xz){post->point.x, post->point.z}, post->across, 0.05 - beside_or(s->rule, 0));
    for (size_t i = 0; i < areas.count; i++)
        if (areas.items[i] != own && wg_area_holds(areas.items[i], just_outside.x, just_outside.z))
            return false;
    return true;
}

/* By bounds, and then by shape. Two circles or two boxes that tie are the same; polygons go by their order in
 * the zone. */
static int compare_areas(const void *left, const void *right)
{
    const wg_area *a = *(const wg_area *const *)left, *b = *(const wg_area *const *)right;
    const double keys[][2] = {{a->bounds.min_x, b->bounds.min_x},     {a->bounds.min_z, b->bounds.min_z},
                              {a->bounds.max_x, b->bounds.max_x},     {a->bounds.max_z, b->bounds.max_z},
                              {a->circle != NULL, b->circle != NULL}, {a->box != NULL, b->box != NULL}};
    for (size_t i = 0; i < WG_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return a->circle || a->box ? 0 : (a > b) - (a < b);
}

/* The order of posts decides their ids, and that of `all` depends on every zone in the world. */
static wg_areas areas_in_order(const search *s, const wg_zone *zone, wg_areas all)
{
    wg_areas own = {WG_ARRAY(s->generator->arena, const wg_area *, all.count), 0};
    for (size_t i = 0; own.items && i < all.count; i++)
        if (all.items[i]->zone == zone)
            own.items[own.count++] = all.items[i];
    if (own.count > 1)
        qsort(own.items, own.count, sizeof(const wg_area *), compare_areas);
    return own;
}

static void follow_zone(search *s, wg_areas areas)
{
    for (size_t i = 0; i < areas.count; i++) {
        const wg_area *area = areas.items[i];
        size_t first = s->found.count;
        if (!wg_rects_meet(&area->bounds, &s->reach))
            continue;
        follow_area(s, area);
        size_t end = s->found.count;
        s->found.count = first;
        for (size_t k = first; k < end; k++)
            if (is_on_edge(s, &s->found.items[k], area, areas))
                s->found.items[s->found.count++] = s->found.items[k];
    }
}

static void follow_places(search *s, const wg_place_kind *kind)
{
    wg_places places;
    if (!wg_places_in(s->generator, kind, s->reach, &places))
        return;
    for (const wg_place *place = places.items; place < places.items + places.count; place++)
        follow_circle(s, place->id, (wg_xz){place->x, place->z}, place->radius);
}

static void follow_plots(search *s, const wg_plot_kind *kind)
{
    wg_plots plots;
    if (!wg_plots_in(s->generator, s->reach, &plots))
        return;
    for (const wg_plot *plot = plots.items; plot < plots.items + plots.count; plot++) {
        wg_xz corners[WG_PLOT_OUTLINE_POINTS];
        wg_plot_outline(plot, corners);
        if (plot->kind == kind)
            follow_outline(s, plot->id, corners, WG_COUNT(corners), false);
    }
}

/* ---- Rows ---- */

/* Positions across a side of some length, centred on it. Those from `first` to `last` may be wanted. */
typedef struct file {
    double start, step;
    int32_t first, last;
} file;

/* With a step of 0 there is only the middle. */
static file file_across(double half, double step, double wanted, double slack)
{
    if (step == 0)
        return (file){0};
    double count = wg_max(floor(2 * half / step + 1e-9), 1), start = (1 - count) * step / 2;
    return (file){start, step, (int32_t)wg_clamp((wanted - slack - start) / step, 0, count),
                  (int32_t)wg_clamp((wanted + slack - start) / step + 1, -1, count - 1)};
}

static void fill_ground(search *s, const wg_claim *ground)
{
    const wg_rect *rect = &s->found.rect;
    const wg_turned_rect *frame = &ground->frame;
    wg_xz half = {(rect->max_x - rect->min_x) / 2, (rect->max_z - rect->min_z) / 2};
    wg_xz wanted = wg_turned_rect_from_world(frame, (wg_xz){rect->min_x + half.x, rect->min_z + half.z});
    file rows = file_across(frame->half_width, s->rule->row_step, wanted.x, wg_xz_length(half));
    file steps = file_across(frame->half_depth, s->rule->step, wanted.z, wg_xz_length(half));
    uint64_t seed = wg_hash_number(s->rule->seed, ground->id);
    for (int32_t row = rows.first; row <= rows.last; row++) {
        for (int32_t i = steps.first; i <= steps.last; i++) {
            wg_xz own = {rows.start + row * rows.step, steps.start + i * steps.step};
            wg_xz at = wg_turned_rect_to_world(frame, own);
            if (ground->plot || wg_xz_length(own) < ground->radius || s->rule->step == 0)
                wg_posts_add(&s->found, (wg_post){.slot = wg_mix(wg_hash_number(seed, wg_pair(row, i))),
                                                  .point = {at.x, 0, at.z},
                                                  .along = frame->front,
                                                  .across = wg_xz_quarter(frame->front)});
        }
    }
}

wg_posts wg_find_posts(const wg_generator *generator, const wg_rule *rule, wg_rect rect, wg_areas areas)
{
    search s = {generator, rule, wg_rect_grown(rect, wg_post_reach(rule)),
                .found = {.rect = rect, .arena = generator->arena}};
    for (const wg_landmark *line = rule->lines.items; line < rule->lines.items + rule->lines.count; line++) {
        if (line->kind == WG_WAYS_LANDMARK)
            follow_ways(&s, line->name);
        else if (line->kind == WG_RIVERS_LANDMARK)
            follow_rivers(&s);
        else if (line->kind == WG_PLACES_LANDMARK)
            follow_places(&s, line->place);
        else if (line->kind == WG_PLOTS_LANDMARK)
            follow_plots(&s, line->plot);
        else
            follow_zone(&s, areas_in_order(&s, line->zone, areas));
        if (line->settlement)
            follow_main_streets(&s, line->settlement);
    }
    for (size_t i = 0; rule->lines.count == 0 && i < rule->targeted_landmarks.count; i++) {
        wg_claims grounds = wg_claims_of(generator, &rule->targeted_landmarks.items[i], rect);
        for (size_t k = 0; k < grounds.count; k++)
            fill_ground(&s, &grounds.items[k]);
    }
    return s.found;
}
