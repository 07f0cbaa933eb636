/* Rules that follow lines, or fill plots. They are judged from the features alone, and from the lines as any
 * client gets them. */
#include "tests/unit/support/ways.h"

#include "server/gen/landmarks/posts.h"
#include "server/gen/regions/rivers.h"

#define SLOPES "terrain: {height: 25, noise: {wavelength: 150, octaves: 3}}\n"
#define LANE \
    "paths: {lane: {through: [[-150, -90], [-20, -70], [10, 40], [150, 110]], width: 4, grade: 40%%}}\n"
#define YARD "zones: {yard: {areas: [{polygon: [[-41, -30], [37, -44], [50, 20], [5, 3], [-30, 47]]}]}}\n"

static feature_list around_origin(scene *s, int32_t chunks, const char *rule)
{
    return scene_features(s, -chunks, -chunks, 2 * chunks, rule);
}

static void assert_ids_differ(feature_list list)
{
    for (size_t i = 1; i < list.count; i++)
        assert_string_not_equal(list.items[i].id, list.items[i - 1].id);
}

static wg_vec3 end_of(const wg_feature *piece, double x)
{
    return wg_vec3_add(position_of(piece), wg_vec3_scale(axis_of(piece, 1, 0, 0), x * piece->scale));
}

/* Ends of pieces 2 m long that are more than 5 mm from any other's. None may meet two others. */
static size_t count_loose_ends(feature_list pieces, wg_vec3 *loose, size_t capacity)
{
    size_t count = 0;
    for (size_t i = 0; i < 2 * pieces.count; i++) {
        const wg_feature *piece = &pieces.items[i / 2];
        wg_vec3 end = end_of(piece, i % 2 ? 1 : -1);
        int met = 0;
        EACH(other, pieces)
        if (other != piece && is_beside(other, end, 3))
            met += (distance_between(end, end_of(other, 1)) < 0.005) +
                   (distance_between(end, end_of(other, -1)) < 0.005);
        assert_true(met <= 1);
        if (met == 0 && count < capacity)
            loose[count] = end;
        count += met == 0;
    }
    return count;
}

static void lanterns_stand_at_each_step_of_a_path_on_both_sides(void **state)
{
    (void)state;
    scene *s = scene_of(SLOPES LANE "features: {lamp: {asset: lamp, along: lane, step: 7, beside: 3, "
                                    "rotation: along}}");
    wg_ways ways = ways_around(s, 200);
    feature_list lamps = around_origin(s, 6, "lamp");
    assert_ids_differ(lamps);
    assert_true(ways.count > 1);
    int seen[100][2] = {{0}};
    EACH(lamp, lamps)
    {
        on_way at = nearest_way(ways, position_of(lamp));
        /* Inside a bend, a point a little farther on is nearer. */
        assert_near(fabs(at.right), 3, 0.1);
        assert_near(at.distance, 7 * round(at.distance / 7), 0.8);
        assert_true(wg_vec3_dot(axis_of(lamp, 0, 0, 1), at.direction) > 0.95);
        seen[lround(at.distance / 7)][at.right > 0]++;
    }
    double length = nearest_way(ways, (wg_vec3){150, 0, 110}).distance;
    assert_true(length > 400);
    for (int i = 0; i < 100; i++)
        assert_true(seen[i][0] == (7 * i <= length) && seen[i][1] == seen[i][0]);
    scene_free(s);
}

static void sides_are_chosen_and_across_faces_the_way(void **state)
{
    (void)state;
    scene *s =
        scene_of(FLAT "paths: {lane: {through: [[0, -50], [0, 50]], width: 4}}\n"
                      "assets: {bench: {radius: 1, height: 1}}\n"
                      "features: {left: {asset: a, along: lane, step: 10, side: left, rotation: across},"
                      "  right: {asset: a, along: lane, step: 10, side: right, rotation: across},"
                      "  turns: {asset: bench, along: lane, step: 10, side: alternate}}");
    feature_list all = around_origin(s, 2, NULL);
    assert_int_equal(all.count, 33);
    EACH(f, all)
    {
        /* Facing +Z, with +Y up, +X is on the left. */
        if (is_asset(f, "bench")) {
            assert_near(f->position[0], lround(f->position[2] / 10) % 2 ? -3.5 : 3.5, 0.001);
        } else {
            assert_near(f->position[0], f->rule[0] == 'l' ? 2.5 : -2.5, 0.001);
            assert_near(axis_of(f, 0, 0, 1).x, f->rule[0] == 'l' ? -1 : 1, 0.001);
        }
    }
    scene_free(s);
}

static void a_fence_closes_round_corners_and_over_hills(void **state)
{
    (void)state;
    const char *const areas[] = {"{polygon: [[-41, -30], [37, -44], [50, 20], [5, 3], [-30, 47]]}",
                                 "{polygon: [[-30, 47], [5, 3], [50, 20], [37, -44], [-41, -30], [-30, 47]]}",
                                 "{box: {min: [-32, -32], max: [32, 33]}}",
                                 "{circle: {center: [3, 0], radius: 45}}"};
    for (size_t i = 0; i < 3 * WG_COUNT(areas); i++) {
        double beside = 2.5 * (double)(i % 3) - 2.5;
        scene *s = scene_of(SLOPES "assets: {rail: {size: [2, 1, 0.2]}, oak: {radius: 0.6, height: 5}}\n"
                                   "zones: {yard: {areas: [%s], mode: replace}}\n"
                                   "features: {oak: {asset: oak, chance: 30%%},"
                                   "  rail: {asset: rail, along: yard, step: 2, join: true, beside: %g}}",
                            areas[i / 3], beside);
        feature_list rails = around_origin(s, 2, "rail");
        assert_true(rails.count > 110);
        assert_int_equal(count_loose_ends(rails, NULL, 0), 0);
        const wg_area *area = s->world->zones.items[0].areas.items;
        double steepest = 0;
        EACH(rail, rails)
        {
            wg_vec3 end = end_of(rail, 1), front = axis_of(rail, 0, 0, 1);
            wg_chunk chunk = scene_chunk(s, (int32_t)floor(end.x / 32), (int32_t)floor(end.z / 32));
            assert_near(end.y, footing_at(s, &chunk, end).y, 0.005);
            assert_near(rail->scale, 1, 0.15);
            assert_near(front.y, 0, 0.001);
            steepest = fmax(steepest, fabs(axis_of(rail, 1, 0, 0).y));
            if (beside != 0)
                assert_true(wg_area_holds(area, rail->position[0], rail->position[2]) == (beside < 0));
            else
                assert_false(
                    wg_area_holds(area, rail->position[0] + front.x / 9, rail->position[2] + front.z / 9));
        }
        assert_true(steepest > 0.15);
        scene_free(s);
    }
}

static void a_forest_makes_way_for_a_fence(void **state)
{
    (void)state;
    const sized sizes[] = {{"rail", {-1, 0, -0.1}, {1, 1, 0.1}, false},
                           {"oak", {-1, 0, -1}, {1, 5, 1}, true}};
    scene *s = scene_of(SLOPES YARD "assets: {rail: {size: [2, 1, 0.2]}, oak: {radius: 1, height: 5}}\n"
                                    "features: {oak: {asset: oak, chance: 60%%},"
                                    "  rail: {asset: rail, along: yard, step: 2, join: true}}");
    feature_list rails = around_origin(s, 2, "rail"), oaks = around_origin(s, 2, "oak");
    assert_true(rails.count > 110 && oaks.count > 500);
    assert_int_equal(count_loose_ends(rails, NULL, 0), 0);
    EACH(rail, rails)
    {
        shape own = shape_from(rail, &sizes[0]);
        EACH(oak, oaks)
        {
            shape other = shape_from(oak, &sizes[1]);
            assert_false(is_beside(oak, own.pivot, 3) && shapes_meet(&own, &other, 0.001));
        }
    }
    scene_free(s);
}

static void a_fence_leaves_a_gap_where_a_path_crosses(void **state)
{
    (void)state;
    scene *s = scene_of(SLOPES LANE "zones: {yard: {areas: [{circle: {center: [0, 0], radius: 50}}]}}\n"
                                    "features: {rail: {asset: rail, along: yard, step: 2, join: true}}");
    wg_ways ways = ways_around(s, 200);
    feature_list rails = around_origin(s, 2, "rail");
    wg_vec3 loose[4];
    assert_int_equal(count_loose_ends(rails, loose, 4), 4);
    for (int i = 0; i < 4; i++)
        assert_near(fabs(nearest_way(ways, loose[i]).right), 3, 1.01);
    scene_free(s);
}

static void a_fence_beside_a_path_runs_unbroken_through_its_stretches(void **state)
{
    (void)state;
    scene *s = scene_of(SLOPES LANE "features: {rail: {asset: rail, along: lane, step: 2, join: true}}");
    feature_list rails = around_origin(s, 6, "rail");
    assert_true(ways_around(s, 200).count > 1 && rails.count > 390);
    assert_int_equal(count_loose_ends(rails, NULL, 0), 4);
    scene_free(s);
}

static void a_fence_runs_unbroken_where_the_halves_of_a_road_meet(void **state)
{
    (void)state;
    scene *s = scene_of(SLOPES "places: {a: {at: [-110, -70]}, b: {at: [110, 80]}}\n"
                               "paths: {road: {between: [a, b], grade: 8%%}}\n"
                               "features: {rail: {asset: rail, along: road, step: 2, join: true}}");
    feature_list rails = around_origin(s, 6, "rail");
    assert_true(ways_around(s, 200).count > 1 && rails.count > 250);
    assert_int_equal(count_loose_ends(rails, NULL, 0), 4);
    scene_free(s);
}

static void a_zone_has_no_edge_where_its_areas_overlap(void **state)
{
    (void)state;
    scene *s = scene_of(FLAT "zones: {yard: {areas: [{box: {min: [0, 0], max: [20, 20]}},"
                             "    {box: {min: [20, 0], max: [40, 20]}}],"
                             "  features: {rail: {asset: rail, along: yard, step: 2, join: true},"
                             "    stone: {asset: stone, along: yard, step: 2, beside: 60}}}}");
    feature_list rails = around_origin(s, 2, "yard.rail");
    assert_int_equal(rails.count, 60);
    assert_int_equal(count_loose_ends(rails, NULL, 0), 0);
    /* Its own rule reaches chunks that the zone is far from. */
    assert_true(scene_features(s, -2, -2, 1, "yard.stone").count > 20);
    scene_free(s);
}

static void ids_along_a_zone_depend_neither_on_other_zones_nor_on_the_order_of_areas(void **state)
{
    (void)state;
    const char *world =
        FLAT "zones: {yard: {areas: [%s, %s]}, %s}\nfeatures: {post: {asset: p, along: yard, step: 0.7}}";
    const char *wide = "{box: {min: [-30, -4], max: [30, 4]}}",
               *deep = "{box: {min: [-5, -20], max: [5, 20]}}";
    scene *s = scene_of(world, wide, deep, "");
    scene *others[] = {
        scene_of(world, deep, wide, ""),
        scene_of(world, wide, deep, "far: {areas: [{circle: {center: [-5000, 0], radius: 3}}]}")};
    for (size_t i = 0; i < WG_COUNT(others); i++) {
        assert_subset(around_origin(s, 1, NULL), around_origin(others[i], 1, NULL));
        scene_free(others[i]);
    }
    scene_free(s);
}

static void a_ring_of_any_size_costs_a_chunk_only_its_own_part(void **state)
{
    (void)state;
    scene *s = scene_of(FLAT "zones: {far: {areas: [{circle: {center: [-499990, 0], radius: 500000}}]}}\n"
                             "features: {stone: {asset: stone, along: far, step: 0.5}}");
    assert_near((double)scene_features(s, 0, 0, 1, NULL).count, 64, 1);
    scene_free(s);
}

static void things_float_down_a_river_and_line_its_banks(void **state)
{
    (void)state;
    scene *s = scene_of("terrain: {height: 120, noise: {wavelength: 2500, octaves: 3}, rivers: {}}\n"
                        "features: {buoy: {asset: buoy, along: rivers, step: 10, water: surface},"
                        "  willow: {asset: willow, along: rivers, step: 10, beside: 4}}");
    wg_stretches rivers;
    assert_true(wg_rivers_in(&s->generator, (wg_rect){-1000, -1000, 1000, 1000}, &rivers));
    const wg_stretch *river = rivers.items;
    while (river < rivers.items + rivers.count && river->end != WG_INTO_RIVER)
        river++;
    assert_true(river < rivers.items + rivers.count);
    wg_way_point *points = WG_ZEROED(&s->arena, wg_way_point, river->count);
    for (size_t i = 0; i < river->count; i++) {
        const wg_river_point *p = &river->points[i];
        points[i] = (wg_way_point){.x = p->x, .z = p->z};
        if (i > 0)
            points[i].distance = points[i - 1].distance + hypot(p->x - p[-1].x, p->z - p[-1].z);
    }
    wg_ways line = {&(wg_way){.points = points, .count = river->count}, 1};
    double length = points[river->count - 1].distance, step = length / round(length / 10);
    const wg_rect *b = &river->bounds;
    int32_t side = (int32_t)(fmax(b->max_x - b->min_x, b->max_z - b->min_z) / 32) + 3;
    size_t buoys = 0, willows = 0;
    feature_list all =
        scene_features(s, (int32_t)floor(b->min_x / 32) - 1, (int32_t)floor(b->min_z / 32) - 1, side, NULL);
    EACH(f, all)
    {
        on_way at = nearest_way(line, position_of(f));
        if (is_asset(f, "buoy") && fabs(at.right) < 0.01) {
            assert_near(at.distance, step * round(at.distance / step), 0.01);
            buoys += at.distance < length - 1;
        }
        willows +=
            is_asset(f, "willow") && fabs(fabs(at.right) - 4 - (double)river->points[0].width / 2) < 1.5;
    }
    assert_int_equal(buoys, lround(length / 10));
    assert_true(willows > 1.5 * (double)buoys);
    scene_free(s);
}

static void a_post_by_the_widest_river_is_found_through_any_rectangle(void **state)
{
    (void)state;
    scene *s = scene_of("seed: 11\nterrain: {height: 120, noise: {wavelength: 6000, octaves: 3},"
                        "  rivers: {spacing: 1000, width: [240, 250], density: 5}}\n"
                        "features: {rail: {asset: rail, along: rivers, step: 8, join: true, beside: 0}}");
    const wg_rule *rule = s->world->features.items;
    /* Here a bank's mitre lies far beyond the bounds of its own stretch. */
    wg_posts all = wg_find_posts(&s->generator, rule, (wg_rect){6000, -4300, 7100, -3200}, (wg_areas){0});
    assert_true(all.count > 100);
    for (const wg_post *post = all.items; post < all.items + all.count; post++) {
        wg_rect spot = {post->point.x, post->point.z, post->point.x, post->point.z};
        assert_true(wg_find_posts(&s->generator, rule, wg_rect_grown(spot, 0.01), (wg_areas){0}).count > 0);
    }
    scene_free(s);
}

#define FARMS                                                                                            \
    VILLAGE "assets: {rail: {size: [2, 1, 0.1]}, well: {radius: 1, height: 2}}\n"                        \
            "features: {rail: {asset: rail, along: [hamlet.garden, hamlet.field], step: 2, join: true}," \
            "  well: {asset: well, target: hamlet.square, placement: center},"                           \
            "  lamp: {asset: lamp, along: hamlet, step: 12},"                                            \
            "  leek: {asset: leek, target: hamlet.garden, chance: 50%%, rotation: along},"               \
            "  wheat: {asset: wheat, target: hamlet.field, step: 1, row_step: 2, rotation: along}}"

static size_t count_in_plot(feature_list list, const wg_plot *plot, bool in_rows)
{
    size_t count = 0;
    EACH(f, list)
    {
        wg_xz own = within_plot(plot, position_of(f));
        if (fabs(own.x) > plot->rect.half_width + 0.01 || fabs(own.z) > plot->rect.half_depth + 0.01)
            continue;
        count++;
        assert_near(axis_of(f, 0, 0, 1).x, plot->rect.front.x, 0.001);
        assert_near(axis_of(f, 0, 0, 1).z, plot->rect.front.z, 0.001);
        if (in_rows) {
            assert_near(fmod(own.x + plot->rect.half_width, 2), 1, 0.002);
            assert_near(fmod(own.z + plot->rect.half_depth, 1), 0.5, 0.002);
        }
    }
    return count;
}

static void plots_are_fenced_but_for_their_gates_and_planted_in_rows(void **state)
{
    (void)state;
    /* With samples this far apart, a house's yard reaches into its garden. */
    scene *s = scene_of("sample_size: 2\n" FARMS);
    wg_plots plots;
    assert_true(wg_plots_in(&s->generator, (wg_rect){-200, -200, 200, 200}, &plots));
    feature_list rails = around_origin(s, 4, "rail"), wheat = around_origin(s, 4, "wheat");
    feature_list leeks = around_origin(s, 4, "leek"), wells = around_origin(s, 4, "well");
    size_t fields = 0, gardens = 0, sown = 0, planted = 0, pieces = 0;
    for (const wg_plot *plot = plots.items; plot < plots.items + plots.count; plot++) {
        const wg_turned_rect *rect = &plot->rect;
        if (plot->kind->use == WG_SQUARE) {
            assert_int_equal(wells.count, 1);
            assert_true(is_beside(wells.items, (wg_vec3){rect->middle.x, 0, rect->middle.z}, 0.001));
            continue;
        }
        pieces += (size_t)(2 * (rect->half_width + rect->half_depth)) - 1;
        if (plot->kind->use == WG_FIELD) {
            assert_int_equal(count_in_plot(wheat, plot, true), 2 * rect->half_width * rect->half_depth);
            sown += count_in_plot(wheat, plot, true);
        }
        planted += count_in_plot(leeks, plot, false);
        fields += plot->kind->use == WG_FIELD;
        gardens += plot->kind->use == WG_GARDEN;
    }
    assert_true(fields > 0 && gardens > 0 && leeks.count > 0 && around_origin(s, 4, "lamp").count > 10);
    assert_int_equal(sown, wheat.count);
    assert_int_equal(planted, leeks.count);
    assert_int_equal(rails.count, pieces);
    assert_int_equal(count_loose_ends(rails, NULL, 0), 2 * (fields + gardens));
    assert_ids_differ(wheat);
    scene_free(s);
}

static void a_road_is_a_street_while_it_is_in_the_village(void **state)
{
    (void)state;
    const char *world = VILLAGE "paths: {road: {through: [village, [300, 20]]}}\n"
                                "features: {lamp: {asset: lamp, along: [%s], step: 10}}";
    scene *village = scene_of(world, "hamlet"), *road = scene_of(world, "road");
    scene *both = scene_of(world, "hamlet, road");
    feature_list lamps = around_origin(village, 5, "lamp"), by_road = around_origin(road, 5, "lamp");
    size_t within = 0;
    EACH(lamp, by_road)
    {
        size_t same = 0;
        EACH(other, lamps)
        same += is_beside(other, position_of(lamp), 0);
        assert_int_equal(same, hypot(lamp->position[0], lamp->position[2]) < 120);
        within += same;
    }
    assert_true(within > 10 && within < by_road.count);
    assert_int_equal(around_origin(both, 5, "lamp").count, lamps.count + by_road.count - within);
    scene_free(village);
    scene_free(road);
    scene_free(both);
}

static void chunks_are_the_same_in_any_order_and_with_a_tiny_cache(void **state)
{
    (void)state;
    scene *s = scene_of(FARMS), *other = scene_of(FARMS);
    scene_set_cache(other, 1);
    uint64_t hashes[16];
    for (int i = 0; i < 16; i++) {
        wg_chunk chunk = scene_chunk(s, i % 4 - 2, i / 4 - 2);
        hashes[i] = chunk_hash(&chunk);
    }
    for (int i = 15; i >= 0; i--) {
        wg_arena_reset(&other->arena);
        wg_chunk chunk = scene_chunk(other, i % 4 - 2, i / 4 - 2);
        assert_true(hashes[i] == chunk_hash(&chunk));
    }
    scene_free(s);
    scene_free(other);
}

static void a_lower_chance_only_takes_away_and_spacing_holds_across_chunks(void **state)
{
    (void)state;
    const char *world = SLOPES YARD "features: {stone: {asset: stone, along: yard, step: 0.4, %s}}";
    scene *all = scene_of(world, "chance: 1"), *some = scene_of(world, "chance: 30%");
    scene *spaced = scene_of(world, "spacing: 3");
    feature_list every = around_origin(all, 2, NULL), apart = around_origin(spaced, 2, NULL);
    assert_ids_differ(every);
    assert_share(around_origin(some, 2, NULL).count, every.count, 0.3);
    assert_subset(around_origin(some, 2, NULL), every);
    assert_subset(apart, every);
    EACH(a, apart)
    EACH(b, apart)
    assert_true(a == b || distance_between(position_of(a), position_of(b)) >= 3);
    wg_trace trace = trace_in(some, "stone", -2, -2, 4);
    assert_int_equal(wg_trace_candidates(&trace), every.count);
    assert_int_equal(trace.counts[WG_PASSED], around_origin(some, 2, NULL).count);
    scene_free(all);
    scene_free(some);
    scene_free(spaced);
}

static void torches_follow_a_tube_through_a_cave(void **state)
{
    (void)state;
    scene *s =
        scene_of(CAVE_WITH_TUBE
                 "features: {torch: {asset: torch, along: lane, target: cave, surface: wall, step: 2},"
                 "  lamp: {asset: lamp, along: lane, target: cave, surface: ceiling, step: 2, beside: 0}}");
    feature_list all = around_origin(s, 1, NULL);
    assert_true(count_asset(all, "torch") >= 4 && count_asset(all, "lamp") >= 4);
    EACH(f, all)
    {
        assert_near(remainder(f->position[0], 2), 0, 0.001);
        assert_near(f->position[is_asset(f, "torch") ? 1 : 2], is_asset(f, "torch") ? TUBE_Y : 0, 0.001);
        wg_vec3 from = {f->position[0], TUBE_Y, 0}, way = wg_vec3_sub(position_of(f), from);
        wg_mesh_hit hit;
        assert_true(wg_mesh_cast(s->world->meshes.items, &(wg_line){from, wg_vec3_unit(way), 0, 99}, &hit));
        assert_near(distance_between(hit.point, position_of(f)), 0, 0.005);
    }
    scene_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanterns_stand_at_each_step_of_a_path_on_both_sides),
        cmocka_unit_test(sides_are_chosen_and_across_faces_the_way),
        cmocka_unit_test(a_fence_closes_round_corners_and_over_hills),
        cmocka_unit_test(a_forest_makes_way_for_a_fence),
        cmocka_unit_test(a_fence_leaves_a_gap_where_a_path_crosses),
        cmocka_unit_test(a_fence_beside_a_path_runs_unbroken_through_its_stretches),
        cmocka_unit_test(a_fence_runs_unbroken_where_the_halves_of_a_road_meet),
        cmocka_unit_test(a_zone_has_no_edge_where_its_areas_overlap),
        cmocka_unit_test(ids_along_a_zone_depend_neither_on_other_zones_nor_on_the_order_of_areas),
        cmocka_unit_test(a_ring_of_any_size_costs_a_chunk_only_its_own_part),
        cmocka_unit_test(things_float_down_a_river_and_line_its_banks),
        cmocka_unit_test(a_post_by_the_widest_river_is_found_through_any_rectangle),
        cmocka_unit_test(plots_are_fenced_but_for_their_gates_and_planted_in_rows),
        cmocka_unit_test(a_road_is_a_street_while_it_is_in_the_village),
        cmocka_unit_test(chunks_are_the_same_in_any_order_and_with_a_tiny_cache),
        cmocka_unit_test(a_lower_chance_only_takes_away_and_spacing_holds_across_chunks),
        cmocka_unit_test(torches_follow_a_tube_through_a_cave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
