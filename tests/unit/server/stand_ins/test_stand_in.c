#include "server/stand_ins/stand_in.h"

#include "server/stand_ins/names.h"
#include "server/stand_ins/recipes.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

typedef void check(const wg_stand_in_spec *spec, const wg_stand_in *made);

/* The default, a usual one, and the extremes that a world may have. */
static const wg_piece_size kits[] = {{2, 3, 0, 0, 0.7, 0.5, 4},
                                     {2, 3, 0.2, 0.2, 0.84, 0.5, 5},
                                     {4, 5, 0.5, 0.3, 2, 1, 8},
                                     {0.25, 0.25, 0, 0, 0.011, 0.05, 0.5},
                                     {0.25, 100, 0.125, 50, 0.34, 0.25, 32},
                                     {100, 0.25, 50, 0.125, 137, 50, 0.5},
                                     {100, 100, 0, 0, 4.4, 25, 32}};

/* For each way of mounting a prop, and then a light. */
static const wg_bulk bulks[] = {
    {{-0.7, 0, -0.35}, {0.7, 0.75, 0.35}, false}, {{-0.3, -2, -0.3}, {0.3, 0, 0.3}, true},
    {{-2, -1, 0}, {2, 1, 0.01}, false},           {{-0.5, 0, -0.5}, {0.5, 9, 0.5}, true},
    {{3, -1, -8}, {50, 40, -7}, false},           {{-0.005, -0.005, 0}, {0.005, 0.005, 0.01}, false}};

static wg_stand_in make(wg_stand_in_spec spec)
{
    wg_stand_in made;
    assert_true(wg_stand_in_make(&spec, &made));
    return made;
}

static void try_one(wg_stand_in_spec spec, check *holds)
{
    wg_stand_in made = make(spec);
    holds(&spec, &made);
    wg_stand_in_free(&made);
}

static void for_each_word(const char *words, check *holds)
{
    char word[32];
    for (int size; sscanf(words, "%31s%n", word, &size) == 1; words += size) {
        for (int way = 0; way < 6; way++) {
            wg_stand_in_spec spec = wg_stand_in_spec_default(word, way < 3 ? WG_PROP : WG_LIGHT);
            spec.mounting = (wg_mounting)(way % 3);
            try_one(spec, holds);
            spec.bulk = bulks[way];
            try_one(spec, holds);
        }
    }
}

static void for_each_stand_in(check *holds)
{
    const wg_recipe *tables[] = {wg_nature, wg_furniture, wg_appliances, wg_things, wg_village, wg_fittings};
    for (size_t i = 0; i < WG_COUNT(tables); i++)
        for (const wg_recipe *recipe = tables[i]; recipe->words; recipe++)
            for_each_word(recipe->words, holds);
    for_each_word("gizmo", holds);
    const char *assets[] = {"timber_wall", "brick", "pool_tiles", "gizmo"};
    for (int kind = WG_WALL; kind < WG_KIND_COUNT; kind++)
        for (size_t kit = 0; kit < WG_COUNT(kits); kit++)
            for (size_t i = 0; i < 2 * WG_COUNT(assets); i++)
                try_one((wg_stand_in_spec){assets[i / 2], (wg_kind)kind, .size = kits[kit], .indoors = i % 2,
                                           .eaves = i % 2},
                        holds);
}

#define EXPECT(spec, condition)                                                                 \
    do {                                                                                        \
        if (!(condition))                                                                       \
            fail_msg("%s as a %s: %s", (spec)->asset, wg_kind_names[(spec)->kind], #condition); \
    } while (0)

static wg_vec3 point(const float p[3])
{
    return (wg_vec3){p[0], p[1], p[2]};
}

static wg_vec3 area_of(const float a[3], const float b[3], const float c[3])
{
    return wg_vec3_cross(wg_vec3_sub(point(b), point(a)), wg_vec3_sub(point(c), point(a)));
}

static wg_vec3 normal_of(const float triangle[3][3])
{
    return wg_vec3_unit(area_of(triangle[0], triangle[1], triangle[2]));
}

/* How far a point is outside the plane that it is farthest outside. Negative inside the solid. */
static double outside(const wg_hull *solid, wg_vec3 p)
{
    double most = -INFINITY;
    for (size_t i = 0; i < solid->count; i++)
        most = wg_max(
            most, wg_vec3_dot(normal_of(solid->triangles[i]), wg_vec3_sub(p, point(solid->triangles[i][0]))));
    return most;
}

static double clearance(const wg_stand_in *made, wg_vec3 p)
{
    double least = INFINITY;
    for (size_t i = 0; i < made->traits.solid_count; i++)
        least = wg_min(least, outside(&made->traits.solids[i], p));
    return least;
}

static void is_sound(const wg_stand_in_spec *spec, const wg_stand_in *made)
{
    size_t counts[WG_DETAIL_COUNT];
    for (size_t detail = 0; detail < WG_DETAIL_COUNT; detail++) {
        const wg_shape_vertex *c = wg_corners_in(&made->details[detail], &counts[detail]);
        EXPECT(spec, counts[detail] > 0 && counts[detail] % 3 == 0);
        for (size_t i = 0; i < counts[detail]; i += 3) {
            wg_vec3 area = area_of(c[i].position, c[i + 1].position, c[i + 2].position);
            EXPECT(spec, isfinite(wg_vec3_dot(area, area)) && wg_vec3_dot(area, area) > 0);
        }
        for (size_t i = 0; i < 3 * counts[detail]; i++)
            EXPECT(spec, c[i / 3].color[i % 3] >= 0 && c[i / 3].color[i % 3] < 1.1);
    }
    EXPECT(spec, counts[WG_FINE] >= counts[WG_COARSE] && counts[WG_COARSE] >= counts[WG_OUTLINE]);
    EXPECT(spec, wg_is_piece(spec->kind) || counts[WG_OUTLINE] <= 3 * 20);
}

static void every_mesh_is_sound_and_no_larger_than_the_last(void **state)
{
    (void)state;
    for_each_stand_in(is_sound);
}

/* Leaves have two sides, and so no volume. A wall lacks its ends and its bottom, but measured from its pivot
 * still has some. So has a picture, unless a bulk moves it off its pivot. */
static void has_no_negative_volume(const wg_stand_in_spec *spec, const wg_stand_in *made)
{
    for (size_t detail = 0; detail < WG_DETAIL_COUNT && !wg_bulk_is_given(&spec->bulk); detail++) {
        size_t count;
        const wg_shape_vertex *c = wg_corners_in(&made->details[detail], &count);
        double volume = 0;
        for (size_t i = 0; i < count; i += 3)
            volume += wg_vec3_dot(point(c[i].position),
                                  area_of(c[i].position, c[i + 1].position, c[i + 2].position));
        EXPECT(spec, volume > -1e-6);
    }
}

static void meshes_face_outward(void **state)
{
    (void)state;
    for_each_stand_in(has_no_negative_volume);
    void (*const draws[])(wg_shape *, const wg_shape_part *) = {wg_shape_box, wg_shape_rod, wg_shape_blob};
    for (size_t way = 0; way < 2 * WG_COUNT(draws); way++) {
        wg_shape shape = {.fine = way % 2};
        draws[way / 2](&shape, &(wg_shape_part){.size = {1, 1, 1}, .at = {0, -0.5, 0}});
        size_t count;
        const wg_shape_vertex *c = wg_corners_in(&shape.corners, &count);
        assert_true(count >= 36);
        for (size_t i = 0; i < count; i += 3)
            assert_true(wg_vec3_dot(point(c[i].position),
                                    area_of(c[i].position, c[i + 1].position, c[i + 2].position)) > 0);
        wg_buffer_free(&shape.corners);
    }
}

static size_t count_edges(const wg_hull *solid, const float from[3], const float to[3])
{
    size_t count = 0;
    for (size_t i = 0; i < 3 * solid->count; i++) {
        const float *a = solid->triangles[i / 3][i % 3], *b = solid->triangles[i / 3][(i + 1) % 3];
        count += a[0] == from[0] && a[1] == from[1] && a[2] == from[2] && b[0] == to[0] && b[1] == to[1] &&
                 b[2] == to[2];
    }
    return count;
}

static void has_good_solids(const wg_stand_in_spec *spec, const wg_stand_in *made)
{
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    size_t count;
    const wg_shape_vertex *c = wg_corners_in(&made->details[WG_FINE], &count);
    for (size_t i = 0; i < 3 * count; i++) {
        low[i % 3] = wg_min(low[i % 3], c[i / 3].position[i % 3]);
        high[i % 3] = wg_max(high[i % 3], c[i / 3].position[i % 3]);
    }
    if (spec->kind == WG_STAIRS)
        high[2] += spec->size.module / 6; /* the lower ramp starts a step early */
    EXPECT(spec, !wg_is_piece(spec->kind) || made->traits.solid_count > 0);
    for (const wg_hull *solid = made->traits.solids; solid < made->traits.solids + made->traits.solid_count;
         solid++) {
        EXPECT(spec, solid->count >= 4);
        for (size_t i = 0; i < 3 * solid->count; i++) {
            const float *from = solid->triangles[i / 3][i % 3], *to = solid->triangles[i / 3][(i + 1) % 3];
            EXPECT(spec, count_edges(solid, from, to) == 1 && count_edges(solid, to, from) == 1);
            EXPECT(spec, outside(solid, point(from)) < 1e-4);
            for (size_t axis = 0; axis < 3; axis++)
                EXPECT(spec, from[axis] > low[axis] - 1e-4 && from[axis] < high[axis] + 1e-4);
        }
    }
}

static void solids_are_closed_convex_and_within_their_meshes(void **state)
{
    (void)state;
    for_each_stand_in(has_good_solids);
}

static wg_bulk bounds_of(const wg_stand_in *made)
{
    wg_bulk b = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, false};
    size_t count;
    const wg_shape_vertex *c = wg_corners_in(&made->details[WG_FINE], &count);
    for (size_t i = 0; i < count; i++) {
        wg_vec3 p = point(c[i].position);
        b.min = (wg_vec3){wg_min(b.min.x, p.x), wg_min(b.min.y, p.y), wg_min(b.min.z, p.z)};
        b.max = (wg_vec3){wg_max(b.max.x, p.x), wg_max(b.max.y, p.y), wg_max(b.max.z, p.z)};
    }
    return b;
}

static bool is_at(wg_vec3 a, wg_vec3 b)
{
    return fabs(a.x - b.x) + fabs(a.y - b.y) + fabs(a.z - b.z) < 1e-4;
}

static void stays_in_its_bulk(const wg_stand_in_spec *spec, const wg_stand_in *made)
{
    const wg_bulk *bulk = &spec->bulk;
    wg_bulk drawn = bounds_of(made);
    if (!wg_bulk_is_given(bulk) || bulk->max.x - bulk->min.x < 0.1 || bulk->max.z - bulk->min.z < 0.1)
        return;
    EXPECT(spec, fabs(drawn.min.y - bulk->min.y) + fabs(drawn.max.y - bulk->max.y) < 1e-4);
    EXPECT(spec, bulk->round || (is_at(drawn.min, bulk->min) && is_at(drawn.max, bulk->max)));
    size_t count;
    const wg_shape_vertex *c = wg_corners_in(&made->details[WG_FINE], &count);
    for (size_t i = 0; i < count && bulk->round; i++)
        EXPECT(spec, hypotf(c[i].position[0], c[i].position[2]) < (float)bulk->max.x + 1e-4F);
}

static void furniture_fills_the_size_that_it_is_given(void **state)
{
    (void)state;
    const wg_recipe *tables[] = {wg_furniture, wg_appliances};
    for (size_t i = 0; i < WG_COUNT(tables); i++)
        for (const wg_recipe *recipe = tables[i]; recipe->words; recipe++)
            for_each_word(recipe->words, stays_in_its_bulk);
    for_each_word("gizmo cup stove hearth lamp picture", stays_in_its_bulk);
}

static void a_slender_cylinder_is_the_trunk_of_a_tree(void **state)
{
    (void)state;
    wg_stand_in_spec spec = wg_stand_in_spec_default("oak", WG_PROP);
    spec.bulk = (wg_bulk){{-0.25, 0, -0.25}, {0.25, 9, 0.25}, true};
    wg_stand_in made = make(spec);
    wg_bulk drawn = bounds_of(&made);
    assert_true(fabs(drawn.max.y - 9) < 1e-4 && drawn.min.y < 0 && drawn.max.x > 2);
    assert_true(clearance(&made, (wg_vec3){0, 0, 0.22}) < 0 && clearance(&made, (wg_vec3){0, 0, 0.26}) > 0);
    wg_stand_in_free(&made);

    spec.bulk = (wg_bulk){{-3, 0, -3}, {3, 9, 3}, true};
    made = make(spec);
    assert_true(bounds_of(&made).max.x < 3.001 && clearance(&made, (wg_vec3){0, 0, 1}) > 0);
    wg_stand_in_free(&made);
}

static void bodies_meet_what_they_should(void **state)
{
    (void)state;
    static const struct {
        const char *asset;
        wg_kind kind;
        size_t solids;
        wg_vec3 inside, outside;
    } cases[] = {
        {"oak", WG_PROP, 1, {0, 1, 0}, {0, 4.6, 0}},
        {"pine", WG_PROP, 1, {0, 1, 0}, {0.5, 1.5, 0}},
        {"rock", WG_PROP, 1, {0.45, 0.15, 0}, {0.65, 0.65, 0.55}},
        {"table", WG_PROP, 1, {0.6, 0.3, 0}, {0, 0.8, 0}},
        {"fence", WG_PROP, 1, {0.9, 0.55, 0}, {0, 0.55, 0.1}},
        {"street_lantern", WG_LIGHT, 1, {0, 2, 0}, {0.2, 1, 0}},
        {"wheat", WG_PROP, .solids = 0},
        {"grass", WG_PROP, .solids = 0},
        {"flowers", WG_PROP, .solids = 0},
        {"picture", WG_PROP, .solids = 0},
        {"wall", WG_WALL, 1, {0.99, 2.99, 0}, {0, 1, 0.03}},
        {"window", WG_WINDOW, 1, {0, 1.6, 0}, {0, 1, 0.03}},
        {"door", WG_DOOR, 3, {0, 2.5, 0}, {0, 1, 0}},
        {"pillar", WG_PILLAR, 1, {0.24, 2.9, 0.24}, {0.26, 1, 0}},
        {"gable", WG_GABLE_LEFT, 2, {0.4, 0.5, -0.01}, {-0.4, 0.5, -0.01}},
        {"gable", WG_GABLE_RIGHT, 2, {-0.4, 0.5, -0.01}, {0.4, 0.5, -0.01}},
        {"planks", WG_DECK, 1, {1.99, -0.001, 0.99}, {0, 0.001, 0}},
        {"post", WG_PIER, 1, {1.5, -2.99, 0}, {1.5, 0.01, 0}},
        {"rail", WG_RAIL, 1, {0.99, 0.3, 0}, {0, 0.3, 0.1}},
        {"stone_rail", WG_RAIL, 1, {0.99, 0.3, 0.15}, {0, 0.3, 0.2}},
        {"floor", WG_FLOOR, 1, {0.99, -0.001, 0.99}, {0, 0.001, 0}},
    };
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        wg_stand_in made = make(wg_stand_in_spec_default(cases[i].asset, cases[i].kind));
        EXPECT(&cases[i], made.traits.solid_count == cases[i].solids);
        EXPECT(&cases[i], cases[i].solids == 0 || clearance(&made, cases[i].inside) < 0);
        EXPECT(&cases[i], clearance(&made, cases[i].outside) > 0);
        wg_stand_in_free(&made);
    }
}

/* With the default kit a tile is a metre square, and rises 0.7. */
static void a_roof_covers_the_surface_that_rays_meet(void **state)
{
    (void)state;
    for (wg_kind kind = WG_ROOF_SLOPE; kind <= WG_ROOF_VALLEY; kind++) {
        wg_stand_in made = make(wg_stand_in_spec_default("slates", kind));
        for (int i = 0; i < 25; i++) {
            int column = i % 5, row = i / 5;
            double x = 0.22 * column - 0.43, z = 0.22 * row - 0.45;
            double up = kind == WG_ROOF_SLOPE ? -z : kind == WG_ROOF_HIP ? wg_min(-x, -z) : wg_max(-x, -z);
            double y = 0.7 * (0.5 + up);
            assert_true(clearance(&made, (wg_vec3){x, y, z}) < 0);
            assert_true(clearance(&made, (wg_vec3){x, y + 0.15, z}) > 0);
            assert_true(clearance(&made, (wg_vec3){x, y - 0.05, z}) > 0);
        }
        wg_stand_in_free(&made);
    }
}

static void a_body_fits_through_a_door(void **state)
{
    (void)state;
    for (size_t way = 0; way < 6; way++) {
        wg_stand_in made =
            make((wg_stand_in_spec){"door", way % 2 ? WG_DOOR : WG_INNER_DOOR, .size = kits[way / 2]});
        for (int z = -20; z <= 20; z++)
            for (int y = 6; y <= 30; y++)
                assert_true(clearance(&made, (wg_vec3){0, y * 0.05, z * 0.05}) > 0.3);
        wg_stand_in_free(&made);
    }
}

static double distance_to_edge(wg_vec3 p, wg_vec3 a, wg_vec3 b)
{
    wg_vec3 along = wg_vec3_sub(b, a), to = wg_vec3_sub(p, a);
    wg_vec3 away = wg_vec3_sub(
        to, wg_vec3_scale(along, wg_clamp(wg_vec3_dot(to, along) / wg_vec3_dot(along, along), 0, 1)));
    return sqrt(wg_vec3_dot(away, away));
}

static bool ball_touches(const wg_stand_in *made, wg_vec3 centre, double radius)
{
    for (const wg_hull *solid = made->traits.solids; solid < made->traits.solids + made->traits.solid_count;
         solid++) {
        for (size_t i = 0; i < solid->count; i++) {
            const float(*t)[3] = solid->triangles[i];
            wg_vec3 normal = normal_of(t);
            double height = wg_vec3_dot(normal, wg_vec3_sub(centre, point(t[0])));
            if (fabs(height) < radius &&
                outside(solid, wg_vec3_sub(centre, wg_vec3_scale(normal, height))) < 1e-6)
                return true;
            for (size_t k = 0; k < 3; k++)
                if (distance_to_edge(centre, point(t[k]), point(t[(k + 1) % 3])) < radius)
                    return true;
        }
    }
    return false;
}

/* The foot of a capsule goes up the middle of each flight, and turns with its back to a wall. For each
 * centimetre that it goes it may rise less than one, which is 45 degrees. */
static void a_capsule_walks_up_the_stairs(void **state)
{
    (void)state;
    const double radius = 0.3, step = 0.01;
    for (const wg_piece_size *kit = kits; kit < kits + 3; kit++) {
        wg_stand_in made = make((wg_stand_in_spec){"stairs", WG_STAIRS, .size = *kit});
        double x = kit->module / 4, back = -kit->module / 2 + kit->wall_thickness / 2 + radius;
        const wg_vec3 route[] = {{-x, 0, back}, {x, 0, back}, {x, 0, kit->module / 2}};
        wg_vec3 at = {-x, radius, kit->module};
        for (const wg_vec3 *goal = route; goal < route + WG_COUNT(route); goal++) {
            while (fabs(goal->x - at.x) + fabs(goal->z - at.z) > 1e-9) {
                at.x += wg_clamp(goal->x - at.x, -step, step);
                at.z += wg_clamp(goal->z - at.z, -step, step);
                for (int lifts = 0; ball_touches(&made, at, radius); lifts++) {
                    assert_true(lifts < 49);
                    at.y += step / 50;
                }
                assert_true(at.y <= radius || ball_touches(&made, at, radius + step));
                assert_false(ball_touches(&made, (wg_vec3){at.x, at.y + 1.2, at.z}, radius));
            }
        }
        assert_true(fabs(at.y - radius - kit->height) < step);
        wg_stand_in_free(&made);
    }
}

static void the_last_known_word_decides(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {{"pine_table", "table"},
                                           {"table_pine", "pine"},
                                           {"SM_TallPine02", "pine"},
                                           {"FIRS", "pine"},
                                           {"res://trees/große-oak.tscn", "oak"},
                                           {"oak_spine", "oak"},
                                           {"oak_cupboard", "dresser"},
                                           {"grass", "moss"}};
    for (size_t i = 0; i < WG_COUNT(pairs); i++) {
        wg_stand_in a = make(wg_stand_in_spec_default(pairs[i][0], WG_PROP));
        wg_stand_in b = make(wg_stand_in_spec_default(pairs[i][1], WG_PROP));
        assert_int_equal(a.details[WG_FINE].size, b.details[WG_FINE].size);
        assert_memory_equal(a.details[WG_FINE].data, b.details[WG_FINE].data, a.details[WG_FINE].size);
        wg_stand_in_free(&a);
        wg_stand_in_free(&b);
    }
    assert_null(WG_GUESS(wg_nature, "spine"));
    assert_null(WG_GUESS(wg_nature, "pin_s"));
    assert_null(WG_GUESS(wg_nature, ""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mesh_is_sound_and_no_larger_than_the_last),
        cmocka_unit_test(meshes_face_outward),
        cmocka_unit_test(solids_are_closed_convex_and_within_their_meshes),
        cmocka_unit_test(furniture_fills_the_size_that_it_is_given),
        cmocka_unit_test(a_slender_cylinder_is_the_trunk_of_a_tree),
        cmocka_unit_test(bodies_meet_what_they_should),
        cmocka_unit_test(a_roof_covers_the_surface_that_rays_meet),
        cmocka_unit_test(a_body_fits_through_a_door),
        cmocka_unit_test(a_capsule_walks_up_the_stairs),
        cmocka_unit_test(the_last_known_word_decides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
