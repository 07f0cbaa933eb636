#include "tests/unit/support/road_survey.h"

#include "server/gen/paths/junctions.h"
#include "server/gen/places/places.h"

wg_ways paths_in(scene *s, wg_rect rect)
{
    wg_ways ways;
    assert_true(wg_paths_in(&s->generator, rect, &ways));
    return ways;
}

footing stand(walker *self, double x, double z)
{
    const wg_world *world = self->s->world;
    wg_chunk_coord at = {(int32_t)floor(x / world->chunk_size), (int32_t)floor(z / world->chunk_size)};
    struct held_chunk *held = &self->held[(at.z & 1) * 2 + (at.x & 1)];
    if (!held->patch.ground.heights || held->at.x != at.x || held->at.z != at.z) {
        wg_arena_reset(&held->arena);
        wg_generator own = wg_generator_over(&self->s->generator, &held->arena);
        assert_true(wg_patch_of_chunk(&own, held->at = at, NULL, &held->patch));
    }
    const wg_ground *ground = &held->patch.ground;
    double u = (x - at.x * world->chunk_size) / world->sample_size,
           v = (z - at.z * world->chunk_size) / world->sample_size;
    size_t low = (size_t)v * ground->columns + (size_t)u, high = low + ground->columns + 1;
    u -= floor(u), v -= floor(v);
    const size_t corners[] = {low, u >= v ? low + 1 : high - 1, high};
    double first = ground->heights[corners[1]] - ground->heights[low],
           second = ground->heights[high] - ground->heights[corners[1]];
    footing found = {
        .rise_x = u >= v ? first : second, .rise_z = u >= v ? second : first, .water = -INFINITY};
    found.y = ground->heights[low] + found.rise_x * u + found.rise_z * v;
    found.rise_x /= world->sample_size, found.rise_z /= world->sample_size;
    found.biome = ground->biome_ids[WG_BIOMES_PER_SAMPLE * (low + (u >= 0.5) + (v >= 0.5) * ground->columns)];
    for (size_t i = 0; i < 3; i++) {
        double level = fmax(ground->water ? ground->water[corners[i]] : -INFINITY, world->terrain.sea_level);
        found.water = level > ground->heights[corners[i]] ? fmax(found.water, level) : found.water;
    }
    return found;
}

void walker_close(walker *self)
{
    for (size_t i = 0; i < WG_COUNT(self->held); i++)
        wg_arena_free(&self->held[i].arena);
}

static void fault(size_t *count, const char *what, double x, double z, double value)
{
    static double last_x, last_z;
    if (hypot(x - last_x, z - last_z) > 30)
        print_message("%s at %.0f,%.0f: %.3f\n", what, last_x = x, last_z = z, value);
    ++*count;
}

/* Whether a bridge has its start (0) or its end (1) at a point. */
static bool has_bridge_to(const wg_ways *ways, const wg_way_point *point, int end)
{
    for (const wg_way *way = ways->items; way < ways->items + ways->count; way++)
        for (const wg_bridge *bridge = way->bridges; bridge < way->bridges + way->bridge_count; bridge++)
            if ((end ? bridge->to : bridge->from).x == point->x &&
                (end ? bridge->to : bridge->from).z == point->z)
                return true;
    return false;
}

/* Five tracks across the width, a metre at a time. */
static void walk_segment(walker *feet, const wg_ways *ways, const wg_way *way, const wg_way_point *from,
                         findings *found)
{
    double length = hypot(from[1].x - from->x, from[1].z - from->z);
    double dx = (from[1].x - from->x) / length, dz = (from[1].z - from->z) / length;
    int steps = (int)ceil(length);
    for (int i = 0; i < 5 * (steps + 1); i++) {
        int step = i / 5;
        double t = (double)step / steps, aside = (i % 5 - 2) * way->width / 4;
        double x = from->x + dx * length * t - dz * aside, z = from->z + dz * length * t + dx * aside;
        double y = from->y + (from[1].y - from->y) * t;
        footing under = stand(feet, x, z);
        if (from->is_bridged && (step > 0 || has_bridge_to(ways, from, 1)) &&
            (step < steps || has_bridge_to(ways, from + 1, 0))) {
            if (under.water > y - 1 || under.y > y + 0.02)
                fault(&found->bad_bridges, "a low deck", x, z, y - fmax(under.water, under.y));
            continue;
        }
        double share = fabs(under.rise_x * dx + under.rise_z * dz) / way->path->grade;
        found->steepest = fmax(found->steepest, share);
        if (share > 1)
            fault(&found->steep, "too steep", x, z, share);
        if (under.water > -INFINITY)
            fault(&found->wet, "wet", x, z, under.water - under.y);
        if (from->is_bridged ? fabs(under.y - y) > 0.02
                             : aside == 0 && fabs(under.y - y) > 0.02 + way->path->grade)
            fault(&found->off_line, from->is_bridged ? "a step" : "off its line", x, z, under.y - y);
        if (aside == 0 && way->width >= 4 && way->biome_id != WG_NO_BIOME && under.biome != way->biome_id)
            fault(&found->unpainted, "unpainted", x, z, under.biome);
    }
    found->metres += length;
}

double distance_to_way(const wg_way *way, double x, double z, double *heading)
{
    double least = INFINITY;
    for (const wg_way_point *from = way->points; from + 1 < way->points + way->count; from++) {
        double dx = from[1].x - from->x, dz = from[1].z - from->z;
        double t = fmin(fmax(((x - from->x) * dx + (z - from->z) * dz) / (dx * dx + dz * dz), 0), 1);
        double distance = hypot(from->x + t * dx - x, from->z + t * dz - z);
        if (distance < least)
            least = distance, *heading = atan2(dz, dx);
    }
    return least;
}

static bool is_near(const wg_way *way, double x, double z, double reach, double *heading)
{
    wg_rect near = wg_rect_grown(way->bounds, reach);
    return wg_rect_holds(&near, x, z) && distance_to_way(way, x, z, heading) <= reach;
}

/* Within 30 m and 20 degrees of another road, and not merely behind or ahead of it. */
static bool is_beside_another(const wg_ways *ways, const wg_way *way, const wg_way_point *from)
{
    double own = atan2(from[1].z - from->z, from[1].x - from->x), heading;
    for (const wg_way *other = ways->items; other < ways->items + ways->count; other++)
        for (int aside = -24; other->whole != way->whole && aside <= 24; aside += 8)
            if (is_near(other, from->x - sin(own) * aside, from->z + cos(own) * aside, 6, &heading) &&
                fabs(sin(heading - own)) < 0.34)
                return true;
    return false;
}

void walk_ways(scene *s, const wg_ways *ways, wg_rect rect, findings *found)
{
    walker feet = {.s = s};
    for (const wg_way *way = ways->items; way < ways->items + ways->count; way++) {
        if (!wg_rects_meet(&way->bounds, &rect))
            continue;
        assert_true(way->points[way->count - 1].distance - way->points[0].distance <= WG_MAX_STRETCH_LENGTH);
        for (const wg_way_point *from = way->points; from + 1 < way->points + way->count; from++) {
            assert_near(from[1].distance - from->distance, hypot(from[1].x - from->x, from[1].z - from->z),
                        1e-6);
            walk_segment(&feet, ways, way, from, found);
            found->side_by_side += is_beside_another(ways, way, from) * (from[1].distance - from->distance);
        }
        for (const wg_bridge *bridge = way->bridges; bridge < way->bridges + way->bridge_count; bridge++) {
            double modules = hypot(bridge->to.x - bridge->from.x, bridge->to.z - bridge->from.z) /
                             way->path->bridge.kit.module;
            assert_near(modules, round(modules), 1e-6);
            found->bridges++;
        }
    }
    walker_close(&feet);
}

/* Whether a way's end is at a place, at its height. */
static bool ends_at(const wg_way *way, const wg_place *place)
{
    for (const wg_way_point *end = way->points; end < way->points + way->count; end += way->count - 1)
        if (hypot(end->x - place->x, end->z - place->z) <= place->radius + way->width &&
            fabs(end->y - place->y) < 0.01)
            return true;
    return false;
}

/* Follows a road's half, and whatever it runs into, to its place. Returns how many roads that takes, or 0. */
static size_t roads_to(const wg_ways *ways, const wg_way *half, const wg_place *place, size_t depth)
{
    for (const wg_way *way = ways->items; depth < 8 && way < ways->items + ways->count; way++)
        if (way->whole == half->whole && way->place == place->id && ends_at(way, place))
            return 1;
    for (const wg_way *way = ways->items; depth < 8 && way < ways->items + ways->count; way++) {
        for (const wg_way_point *end = way->points;
             way->whole == half->whole && way->place == place->id && end < way->points + way->count;
             end += way->count - 1) {
            double heading;
            for (const wg_way *other = ways->items; other < ways->items + ways->count; other++) {
                size_t count = other->whole != half->whole && other->place == place->id &&
                                       is_near(other, end->x, end->z, 0.01, &heading)
                                   ? roads_to(ways, other, place, depth + 1)
                                   : 0;
                if (count > 0)
                    return count + 1;
            }
        }
    }
    return 0;
}

/* The stretch in the middle of a road: it belongs to one end, and its next to the other. */
static const wg_way *road_between(const wg_ways *ways, const wg_path *path, const wg_place *a,
                                  const wg_place *b)
{
    for (const wg_way *way = ways->items; way < ways->items + ways->count; way++) {
        for (const wg_way *next = ways->items;
             way->path == path && way->place == a->id && next < ways->items + ways->count; next++) {
            if (next->id != way->next)
                continue;
            assert_memory_equal(&way->points[way->count - 1], &next->points[0], 4 * sizeof(double));
            if (next->place == b->id)
                return way;
        }
    }
    return NULL;
}

static bool is_linked(const wg_path *path, const wg_places *places, const wg_place *a, const wg_place *b)
{
    double length = hypot(a->x - b->x, a->z - b->z);
    bool is_clear =
        length <= path->max_length && (path->between >> a->kind->index & path->between >> b->kind->index & 1);
    for (const wg_place *c = places->items; is_clear && c < places->items + places->count; c++)
        is_clear = !(path->between >> c->kind->index & 1) || c == a || c == b ||
                   fmax(hypot(a->x - c->x, a->z - c->z), hypot(b->x - c->x, b->z - c->z)) >= length;
    return is_clear;
}

static bool is_cut_short(scene *s, const wg_place_link *link, wg_outcome *outcome)
{
    assert_true(wg_outcome_of(&s->generator, link, wg_paths_before, outcome));
    return outcome->hindrance == WG_NO_JUNCTION;
}

static void follow_links(scene *s, const wg_ways *ways, wg_rect rect, const wg_path *path, findings *found)
{
    wg_places places;
    assert_true(wg_places_in(&s->generator, NULL, wg_rect_grown(rect, path->max_length), &places));
    for (const wg_place *a = places.items; a < places.items + places.count; a++) {
        for (const wg_place *b = a + 1; wg_rect_holds(&rect, a->x, a->z) && b < places.items + places.count;
             b++) {
            if (!wg_rect_holds(&rect, b->x, b->z) || !is_linked(path, &places, a, b))
                continue;
            wg_place_link link;
            assert_true(wg_link_between(&s->generator, path, a, b, &link));
            wg_outcome outcome;
            if (is_cut_short(s, &link, &outcome)) {
                found->links++;
                fault(&found->failed, "cut short", outcome.at.x, outcome.at.z, 0);
                continue;
            }
            const wg_way *road = road_between(ways, path, a, b);
            assert_int_equal(road == NULL, outcome.hindrance != WG_NO_HINDRANCE);
            found->links += outcome.hindrance != WG_ALREADY_LINKED;
            if (!road && outcome.hindrance != WG_ALREADY_LINKED)
                found->failed++;
            for (const wg_place *end = a; road && end <= b; end += b - a) {
                size_t count = roads_to(ways, road, end, 0);
                found->junctions += count > 1;
                if (count == 0)
                    fault(&found->unjoined, "unjoined", end->x, end->z, 0);
            }
        }
    }
}

void survey_roads(scene *s, wg_rect rect, findings *found)
{
    wg_ways ways = paths_in(s, wg_rect_grown(rect, 1000));
    walk_ways(s, &ways, rect, found);
    for (size_t i = 0; i < s->world->paths.count; i++)
        if (s->world->paths.items[i].between)
            follow_links(s, &ways, rect, &s->world->paths.items[i], found);
    scene_free(s);
}

void assert_sound(const findings *found)
{
    print_message("%.1f km, %zu bridges, %zu junctions; %zu of %zu routes failed; %.2f%% side by side; at "
                  "most %.3f of the grade\n",
                  found->metres / 1000, found->bridges, found->junctions, found->failed, found->links,
                  100 * found->side_by_side / found->metres, found->steepest);
    assert_int_equal(found->steep, 0);
    assert_int_equal(found->wet, 0);
    assert_int_equal(found->off_line, 0);
    assert_int_equal(found->unpainted, 0);
    assert_int_equal(found->bad_bridges, 0);
    assert_int_equal(found->unjoined, 0);
}
