/* Set WORLDGEN_THOROUGH to a first seed for a far larger survey, with its figures. */
#include "server/gen/paths/paths.h"

#include "tests/unit/support/road_survey.h"

#include <stdlib.h>
#include <string.h>

#define LAND                                                                                               \
    "seed: %d\n"                                                                                           \
    "fields:\n"                                                                                            \
    "  plates: {noise: {wavelength: 14000, octaves: 3}}\n"                                                 \
    "  hills: {noise: {wavelength: 1500, octaves: 5, gain: 0.47}}\n"                                       \
    "  ridges: {noise: {wavelength: 3000, octaves: 3, style: ridged}}\n"                                   \
    "terrain:\n"                                                                                           \
    "  height: 1000\n"                                                                                     \
    "  sea_level: 30\n"                                                                                    \
    "  base: 0.15 * plates + 0.1 * hills * hills - 0.03 + smoothstep(0.55, 0.8, plates) * 0.25 * ridges\n" \
    "  erosion: {size: 450}\n"                                                                             \
    "  rivers: {lakes: 60%%}\n"                                                                            \
    "biomes: {grass: {}, dirt: {climate: painted}}\n"

#define VILLAGES "places:\n  village: {site_size: 1200, slope: [0, 12], flatten: 16}\n"
#define HIGHWAY \
    "paths:\n  highway: {between: village, width: 5, grade: 12%%, max_length: 2400, biome: dirt}\n"
#define ALTARS "  altar: {site_size: 700, chance: 60%%, slope: [0, 15], flatten: 8, prefab: shrine}\n"
#define TRACK "  track: {between: [altar, village], width: 2, grade: 20%%, max_length: 1200}\n"
#define SHRINE "prefabs: {shrine: {members: [altar]}}\n"

/* Level but for a slope of 1 in 4 to the east of x = 1000. */
#define RAMP                                                                \
    "terrain: {height: 100, base: '0.1 + clamp(x - 1000, 0, 300) / 400'}\n" \
    "biomes: {grass: {}, dirt: {climate: painted}}\n"

#define KEEP_AT                                                                  \
    "seed: 3\nterrain: {height: 60, noise: {wavelength: 900}}\n"                 \
    "places:\n  village: {site_size: 600}\n  keep: {at: [%d, 0], flatten: 20}\n" \
    "paths: {road: {between: [village, keep], max_length: 1000}}\n"

static bool is_thorough(void)
{
    return getenv("WORLDGEN_THOROUGH") != NULL;
}

static int first_seed(void)
{
    const char *seed = getenv("WORLDGEN_THOROUGH");
    return seed ? (int)strtol(seed, NULL, 10) : 1;
}

static wg_rect square(double reach)
{
    return (wg_rect){-reach, -reach, reach, reach};
}

static void roads_are_dry_or_bridged_joined_and_within_their_grade(void **state)
{
    (void)state;
    findings found = {0};
    for (int seed = first_seed(); seed < first_seed() + (is_thorough() ? 10 : 1); seed++) {
        print_message("seed %d\n", seed);
        survey_roads(scene_of(LAND VILLAGES HIGHWAY, seed), square(is_thorough() ? 6000 : 2500), &found);
    }
    assert_sound(&found);
    assert_true(found.metres > 10000 && found.bridges > 0 && found.junctions > 0);
    assert_true(found.failed <= found.links / 5 && found.side_by_side < 0.02 * found.metres);
}

static void the_roads_of_several_paths_meet_at_one_height(void **state)
{
    (void)state;
    findings found = {0};
    for (int seed = first_seed(); seed < first_seed() + (is_thorough() ? 10 : 1); seed++) {
        print_message("seed %d\n", seed);
        survey_roads(scene_of(LAND VILLAGES ALTARS HIGHWAY TRACK SHRINE, seed),
                     square(is_thorough() ? 3000 : 1200), &found);
    }
    assert_sound(&found);
    assert_true(found.metres > 5000 && found.junctions > 0);
}

/* At each of these, ways whose profiles agree along their middles can still leave a steep triangle. */
static void knots_of_ways_keep_their_grade(void **state)
{
    (void)state;
    static const struct {
        int seed;
        double x, z;
    } knots[] = {{102, 200, -1076},  {106, 2504, -793}, {106, 2003, 2951}, {107, -1613, -1541},
                 {108, 1260, -1674}, {110, 894, -337},  {110, -801, 871},  {202, 1775, -926}};
    findings found = {0};
    for (size_t i = 0; i < WG_COUNT(knots); i++) {
        scene *s = scene_of(LAND VILLAGES ALTARS HIGHWAY TRACK SHRINE, knots[i].seed);
        wg_rect rect = wg_rect_grown((wg_rect){knots[i].x, knots[i].z, knots[i].x, knots[i].z}, 100);
        wg_ways ways = paths_in(s, rect);
        assert_true(ways.count >= 2);
        walk_ways(s, &ways, rect, &found);
        scene_free(s);
    }
    assert_sound(&found);
}

/* One ends where its road is halved, and one would end on the side of a sloping track. */
static void the_ground_is_level_with_the_ends_of_bridges(void **state)
{
    (void)state;
    static const struct {
        int seed;
        double x, z;
    } ends[] = {{202, 2398, -792}, {206, 1186, -2276}};
    findings found = {0};
    for (size_t i = 0; i < WG_COUNT(ends); i++) {
        scene *s = scene_of(LAND VILLAGES ALTARS HIGHWAY TRACK SHRINE, ends[i].seed);
        wg_rect rect = wg_rect_grown((wg_rect){ends[i].x, ends[i].z, ends[i].x, ends[i].z}, 30);
        wg_ways ways = paths_in(s, rect);
        walk_ways(s, &ways, rect, &found);
        scene_free(s);
    }
    assert_sound(&found);
    assert_true(found.bridges > 0);
}

static void roads_keep_their_grade_among_streets_and_houses(void **state)
{
    (void)state;
    findings found = {0};
    for (int seed = first_seed(); seed < first_seed() + (is_thorough() ? 6 : 1); seed++) {
        print_message("seed %d\n", seed);
        survey_roads(scene_of(LAND
                              "buildings: {hut: {pieces: {wall: w, window: n, door: d, floor: f, roof: r}}}\n"
                              "settlements: {hamlet: {biome: dirt, buildings: {hut: {weight: 1}}}}\n"
                              "places: {village: {site_size: 900, settlement: hamlet}}\n" HIGHWAY,
                              seed),
                     square(is_thorough() ? 2700 : 1200), &found);
    }
    assert_sound(&found);
    assert_true(found.links > found.failed);
}

static const wg_way *first_of(const wg_ways *ways, const char *name)
{
    for (const wg_way *way = ways->items; way < ways->items + ways->count; way++)
        if (way->id == way->whole && strcmp(way->name, name) == 0)
            return way;
    fail_msg("there is no %s", name);
    return NULL;
}

static double nearest_to(const wg_ways *ways, const char *name, double x, double z)
{
    double least = INFINITY, heading;
    for (const wg_way *way = ways->items; way < ways->items + ways->count; way++)
        least = strcmp(way->name, name) == 0 ? fmin(least, distance_to_way(way, x, z, &heading)) : least;
    return least;
}

static void a_road_winds_up_a_slope_of_twice_its_grade(void **state)
{
    (void)state;
    findings found = {0};
    survey_roads(scene_of(RAMP "places: {foot: {at: [950, 0]}, top: {at: [1350, 0]}}\n"
                               "paths: {pass: {between: [foot, top], grade: 12%%, biome: dirt}}\n"),
                 square(2000), &found);
    assert_sound(&found);
    assert_true(found.links == 1 && found.failed == 0 && found.metres > 75 / 0.12);
}

static void a_road_over_level_ground_is_nearly_straight(void **state)
{
    (void)state;
    findings found = {0};
    survey_roads(scene_of(RAMP "places: {port: {at: [-400, 0]}, town: {at: [-400, 600]}}\n"
                               "paths: {road: {between: [port, town], biome: dirt}}\n"),
                 square(1000), &found);
    assert_sound(&found);
    assert_near(found.metres, 600, 15);
}

static void a_strait_is_bridged_and_its_bed_left_alone(void **state)
{
    (void)state;
    scene *s = scene_of("terrain: {height: 10, sea_level: 8, base: 'smoothstep(4, 9, abs(x))'}\n"
                        "places: {west: {at: [-42, 0]}, east: {at: [42, 0]}}\n"
                        "paths: {road: {between: [west, east], bridge: {module: 5}}}\n");
    walker feet = {.s = s};
    assert_near(stand(&feet, 0, 0).y, 0, 1e-6);
    walker_close(&feet);
    findings found = {0};
    survey_roads(s, square(200), &found);
    assert_sound(&found);
    assert_true(found.bridges == 1 && found.failed == 0);
}

static void a_road_bridges_a_strait_between_cliffs(void **state)
{
    (void)state;
    findings found = {0};
    survey_roads(scene_of("terrain: {height: 40, sea_level: 10, base: 'abs(x) > 7'}\n"
                          "places: {west: {at: [-200, 10]}, east: {at: [200, 0]}}\n"
                          "paths: {road: {between: [west, east]}}\n"),
                 square(300), &found);
    assert_sound(&found);
    assert_true(found.bridges == 1 && found.failed == 0);
}

static void abutments_stay_out_of_a_strait(void **state)
{
    (void)state;
    for (int middle = 0; middle < 8; middle++) {
        scene *s = scene_of("terrain: {height: 10, sea_level: 8, base: 'abs(x - %d) > 6'}\n"
                            "paths: {lane: {through: [[-50, 0], [51, 0]]}}\n",
                            middle);
        walker feet = {.s = s};
        for (int x = middle - 5; x <= middle + 5; x++)
            assert_near(stand(&feet, x, 0).y, 0, 1e-6);
        walker_close(&feet);
        findings found = {0};
        survey_roads(s, square(100), &found);
        assert_true(found.bridges == 1 && found.wet == 0);
    }
}

static void a_drawn_path_crosses_a_lake_and_stops_at_a_shore(void **state)
{
    (void)state;
    scene *s = scene_of("terrain: {height: 10, sea_level: 8, base: '(abs(x) > 200) * (x < 300)'}\n"
                        "paths: {lane: {through: [[-300, 0], [400, 10]], bridge: {module: 3}}}\n");
    wg_ways ways = paths_in(s, square(500));
    assert_near(nearest_to(&ways, "lane", 300, 8), 8, 7);
    findings found = {0};
    survey_roads(s, square(500), &found);
    assert_sound(&found);
    assert_int_equal(found.bridges, 3);
}

static void paths_of_any_width_and_grade_share_a_front(void **state)
{
    (void)state;
    findings found = {0};
    for (int yaw = 0; yaw < 360; yaw += 90)
        survey_roads(
            scene_of(
                "terrain: {height: 200, base: '0.5 + 0.05 * smoothstep(100, 20, sqrt(x * x + z * z))'}\n"
                "prefabs: {shrine: [altar]}\n"
                "places: {keep: {at: [0, 0], yaw: %d, flatten: 15, prefab: shrine}, inn: {at: [400, 0]}}\n"
                "paths:\n"
                "  highway: {between: [keep, inn], width: 5, grade: 12%%}\n"
                "  lane: {through: [[-200, 150], keep], width: 2, grade: 20%%}\n",
                yaw),
            square(500), &found);
    assert_sound(&found);
    assert_true(found.links == 4 && found.failed == 0);
}

static void a_tall_bank_has_no_ribs(void **state)
{
    (void)state;
    scene *s = scene_of("terrain: {height: 200, base: '0.5 + x / 1000 + z / 200'}\n"
                        "paths: {lane: {through: [[-100, 0], [100, 0]], grade: 30%%}}\n");
    walker feet = {.s = s};
    assert_true(stand(&feet, 0, 7).y < 104);
    for (int z = 5; z < 16; z++)
        for (int x = -20; x < 20; x++)
            assert_near(stand(&feet, x, z).rise_x, 0.2, 0.003);
    walker_close(&feet);
    scene_free(s);
}

static void drawn_paths_pass_their_points_and_cross_at_one_height(void **state)
{
    (void)state;
    scene *s =
        scene_of("terrain: {height: 30, noise: {wavelength: 400, octaves: 3}}\nbiomes: {grass: {}, dirt: "
                 "{climate: painted}}\n"
                 "prefabs: {shrine: {members: [altar]}}\n"
                 "places: {altar: {at: [400, 0], yaw: 90, flatten: 8, prefab: shrine}}\n"
                 "paths:\n"
                 "  lane: {through: [[0, 0], [120, 40], altar, [500, 200]], width: 4, biome: dirt}\n"
                 "  loop: {through: [[60, -100], [60, 200], [-40, 200], [-40, 120], [200, 120]], width: 3}\n"
                 "  ring: {through: [[0, -300], [80, -220], [0, -140], [-80, -220], [0, -300]]}\n");
    wg_ways ways = paths_in(s, square(600));
    assert_true(nearest_to(&ways, "lane", 120, 40) < 0.3 && nearest_to(&ways, "lane", 500, 200) < 1e-6);
    assert_true(nearest_to(&ways, "loop", -40, 120) < 0.5 && nearest_to(&ways, "ring", 0, -140) < 0.3);
    /* The altar faces +x, so the lane goes round it. */
    assert_true(nearest_to(&ways, "lane", 410, 0) < 0.01 && nearest_to(&ways, "lane", 400, 0) > 9.9);
    assert_int_equal(first_of(&ways, "loop")->kind, WG_WAY_PATH);
    findings found = {0};
    survey_roads(s, square(600), &found);
    assert_sound(&found);
}

static void a_tube_keeps_its_heights_and_moves_no_ground(void **state)
{
    (void)state;
    scene *s = scene_of("terrain: {height: 20, base: '0.5'}\n"
                        "paths: {adit: {through: [[0, 2, 0], [0, -8, 0], [600, -20, 0]], width: 3}}\n");
    wg_ways ways = paths_in(s, square(700));
    const wg_way *way = first_of(&ways, "adit");
    assert_true(way->is_tube && way->points[0].y == 2 && way->points[1].y == -8);
    for (size_t count = 1; count < ways.count; count++) {
        const wg_way *next = ways.items;
        while (next->id != way->next)
            assert_true(++next < ways.items + ways.count);
        way = next;
    }
    assert_true(ways.count == 3 && way->next == 0 && way->points[way->count - 1].y == -20);
    walker feet = {.s = s};
    assert_near(stand(&feet, 30, 0).y, 10, 1e-6);
    walker_close(&feet);
    scene_free(s);
}

static void assert_same_ways(const wg_ways *a, const wg_ways *b)
{
    assert_int_equal(a->count, b->count);
    for (size_t i = 0; i < a->count; i++) {
        assert_true(a->items[i].id == b->items[i].id && a->items[i].next == b->items[i].next);
        assert_int_equal(a->items[i].count, b->items[i].count);
        for (size_t j = 0; j < a->items[i].count; j++)
            assert_memory_equal(&a->items[i].points[j], &b->items[i].points[j],
                                offsetof(wg_way_point, is_bridged));
    }
}

static void it_is_the_same_in_any_order_and_with_a_tiny_cache(void **state)
{
    (void)state;
    scene *s = scene_of(LAND VILLAGES HIGHWAY, 1), *other = scene_of(LAND VILLAGES HIGHWAY, 1);
    scene_set_cache(other, 1);
    wg_ways ways = paths_in(s, square(is_thorough() ? 4000 : 1500));
    size_t count = is_thorough() ? 60 : 3;
    assert_true(ways.count >= count);
    for (size_t i = 0; i < count; i++) {
        const wg_way_point *on = ways.items[i].points;
        wg_chunk_coord at = {wg_floor(on->x / s->world->chunk_size), wg_floor(on->z / s->world->chunk_size)};
        wg_chunk warm = scene_chunk(s, at.x, at.z), cold = scene_chunk(other, at.x, at.z);
        assert_int_equal(chunk_hash(&warm), chunk_hash(&cold));
        wg_arena_reset(&other->arena);
    }
    scene_free(s);
    scene_free(other);
}

static void adding_a_place_moves_only_the_roads_near_it(void **state)
{
    (void)state;
    scene *without = scene_of(KEEP_AT, 50000), *with = scene_of(KEEP_AT, 0);
    const wg_rect far = {2200, -1000, 3200, 1000};
    wg_ways before = paths_in(without, far), after = paths_in(with, far);
    assert_true(before.count > 5);
    assert_same_ways(&before, &after);
    before = paths_in(without, square(100)), after = paths_in(with, square(100));
    assert_true(nearest_to(&before, "road", 0, 0) > 1 && nearest_to(&after, "road", 0, 0) < 1e-6);
    scene_free(without);
    scene_free(with);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(roads_are_dry_or_bridged_joined_and_within_their_grade),
        cmocka_unit_test(the_roads_of_several_paths_meet_at_one_height),
        cmocka_unit_test(knots_of_ways_keep_their_grade),
        cmocka_unit_test(the_ground_is_level_with_the_ends_of_bridges),
        cmocka_unit_test(roads_keep_their_grade_among_streets_and_houses),
        cmocka_unit_test(a_road_winds_up_a_slope_of_twice_its_grade),
        cmocka_unit_test(a_road_over_level_ground_is_nearly_straight),
        cmocka_unit_test(a_strait_is_bridged_and_its_bed_left_alone),
        cmocka_unit_test(a_road_bridges_a_strait_between_cliffs),
        cmocka_unit_test(abutments_stay_out_of_a_strait),
        cmocka_unit_test(a_drawn_path_crosses_a_lake_and_stops_at_a_shore),
        cmocka_unit_test(paths_of_any_width_and_grade_share_a_front),
        cmocka_unit_test(a_tall_bank_has_no_ribs),
        cmocka_unit_test(drawn_paths_pass_their_points_and_cross_at_one_height),
        cmocka_unit_test(a_tube_keeps_its_heights_and_moves_no_ground),
        cmocka_unit_test(it_is_the_same_in_any_order_and_with_a_tiny_cache),
        cmocka_unit_test(adding_a_place_moves_only_the_roads_near_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
