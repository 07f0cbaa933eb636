#include "tests/unit/support/placed.h"

#define TREES "features: {tree: {asset: tree, chance: 1, jitter: 0}}\n"
#define MARKS "features: {mark: {asset: mark, chance: 1, jitter: 0}}"
#define SQUARE "areas: [box: {min: [0, 0], max: [20, 20]}]"

static void each_shape_holds_exactly_its_cells(void **state)
{
    (void)state;
    static const char *const areas[] = {
        "circle: {center: [10, -6], radius: 41}", "box: {min: [-40, -10], max: [34, 50]}",
        "polygon: [[-50, -50], [50.5, -50], [-50, 50.5]]",
        "polygon: [[-40, -40], [-40, 40], [0, 40], [0, 0], [40, 0], [40, -40], [-40, -40]]"};
    for (size_t i = 0; i < WG_COUNT(areas); i++) {
        scene *s = scene_of(HILLS TREES "zones: {z: {areas: [%s], " MARKS "}}", areas[i]);
        feature_list all = scene_features(s, -2, -2, 4, NULL);
        assert_int_equal(all.count, 4096);
        EACH(f, all)
        {
            double x = f->position[0], z = f->position[2];
            bool inside[] = {hypot(x - 10, z + 6) < 41,
                             x > -40 && x < 34 && z > -10 && z<50, x> - 50 && z > -50 && x + z < 0.5,
                             fabs(x) < 40 && fabs(z) < 40 && (x < 0 || z < 0)};
            assert_int_equal(is_asset(f, "mark"), inside[i]);
        }
        scene_free(s);
    }
}

static void an_altitude_keeps_a_zone_to_one_storey(void **state)
{
    (void)state;
    scene *s = scene_of(
        FLAT "buildings: {home: {chance: 1, storeys: 3, " KIT "}}\n"
             "features: {bed: {asset: bed, chance: 1, target: home}}\n"
             "zones: {z: {areas: [circle: {center: [0, 0], radius: 999}], altitude: [2, 4], mode: replace,"
             "features: {desk: {asset: desk, chance: 0.5, target: home}}}}");
    feature_list all = scene_features(s, 0, 0, 4, NULL);
    assert_true(count_asset(all, "bed") > 10 && count_asset(all, "desk") > 5);
    EACH(f, all)
    if (f->kind == WG_PROP)
        assert_int_equal(is_asset(f, "desk"), f->position[1] == 3);
    scene_free(s);
}

static void scatter_puts_whole_circles_in_its_share_of_sites(void **state)
{
    (void)state;
    scene *s =
        scene_of(FLAT "zones: {z: {areas: [scatter: {site_size: 40, chance: 30%%, radius: 10}], " MARKS "}}");
    feature_list all = scene_features(s, -10, -10, 20, NULL);
    size_t sites[256] = {0}, used = 0;
    EACH(f, all)
    sites[(int)(f->position[2] + 320) / 40 * 16 + (int)(f->position[0] + 320) / 40]++;
    for (size_t i = 0; i < 256; i++) {
        used += sites[i] > 0;
        if (sites[i] > 0)
            assert_near((double)sites[i], 78.5, 6);
    }
    assert_share(used, 256, 0.3);
    scene_free(s);
}

static void modes_decide_what_ordinary_rules_do_inside(void **state)
{
    (void)state;
    static const struct {
        const char *zone, *rule;
        size_t trees, marks;
    } cases[] = {
        {"mode: inject", "every: 2", 256 - 25, 25},
        {"mode: inject", "every: 2, on_occupied: alongside", 256, 25},
        {"mode: inject", "every: 2, persist: false", 256, 0},
        {"mode: replace", "every: 2", 156, 25},
        {"mode: replace", "every: 2, persist: false", 156, 25},
        {"mode: replace, keep: [tree]", "every: 2, order: -5", 256 - 25, 25},
    };
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        scene *s = scene_of(FLAT TREES "zones: {z: {" SQUARE
                                       ", %s, features: {mark: {asset: mark, chance: 1, %s}}}}",
                            cases[i].zone, cases[i].rule);
        assert_int_equal(scene_features(s, 0, 0, 1, "tree").count, cases[i].trees);
        assert_int_equal(scene_features(s, 0, 0, 1, "z.mark").count, cases[i].marks);
        scene_free(s);
    }
}

static void where_zones_overlap_the_last_by_order_then_name_wins(void **state)
{
    (void)state;
    for (int order = 0; order < 2; order++) {
        scene *s = scene_of(FLAT "zones: {b: {areas: [box: {min: [10, 10], max: [30, 30]}], " MARKS "},"
                                 "a: {order: %d, " SQUARE ", " MARKS "}}",
                            order);
        assert_int_equal(scene_features(s, 0, 0, 1, "a.mark").count, order ? 100 : 75);
        assert_int_equal(scene_features(s, 0, 0, 1, "b.mark").count, order ? 75 : 100);
        scene_free(s);
    }
}

static void count_visit(void *count, const wg_area *area)
{
    (void)area;
    ++*(size_t *)count;
}

static void ten_thousand_areas_cost_only_the_chunks_that_they_touch(void **state)
{
    (void)state;
    static char areas[600000];
    size_t size = 0;
    for (int i = 0; i < 10000; i++)
        size += (size_t)snprintf(areas + size, sizeof areas - size, "circle: {center: [%d, %d], radius: 2},",
                                 i * 37 % 100 * 128 + 16, i / 100 * 128 + 16);
    scene *s = scene_of(FLAT "zones: {z: {areas: [%s], " MARKS "}}", areas);
    for (int32_t c = -2; c < 404; c++) {
        size_t visited = 0, expected = c >= 0 && c < 400 && c % 4 == 0;
        wg_area_index_search(&s->world->fixed_areas, &(wg_rect){c * 32, c * 32, c * 32 + 32, c * 32 + 32},
                             count_visit, &visited);
        assert_int_equal(visited, expected);
        assert_int_equal(scene_features(s, c, c, 1, NULL).count, 4 * expected);
    }
    scene_free(s);
}

static void a_zone_that_stacks_leaves_those_beneath_it_to_apply(void **state)
{
    (void)state;
    static const struct {
        const char *lower, *upper;
        size_t ordinary, lowest, low;
    } cases[] = {{"mode: inject", "stack: false", 256, 0, 0},
                 {"mode: inject", "stack: true", 256, 0, 256},
                 {"stack: true", "stack: true", 256, 256, 256},
                 {"mode: replace", "stack: true", 0, 0, 256},
                 {"mode: replace, keep: a", "stack: true", 256, 0, 256},
                 {"mode: inject", "stack: true, mode: replace", 0, 0, 256},
                 {"mode: replace", "stack: false", 256, 0, 0}};
#define RULE "{asset: x, chance: 1, on_occupied: alongside}"
#define ZONE "areas: [box: {min: [0, 0], max: [32, 32]}], features: {r: " RULE "}"
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        scene *s = scene_of(FLAT "features: {a: " RULE "}\nzones: {x: {" ZONE "}, y: {" ZONE
                                 ", %s}, z: {" ZONE ", %s}}",
                            cases[i].lower, cases[i].upper);
        assert_int_equal(scene_features(s, 0, 0, 1, "a").count, cases[i].ordinary);
        assert_int_equal(scene_features(s, 0, 0, 1, "x.r").count, cases[i].lowest);
        assert_int_equal(scene_features(s, 0, 0, 1, "y.r").count, cases[i].low);
        assert_int_equal(scene_features(s, 0, 0, 1, "z.r").count, 256);
        assert_int_equal(scene_features(s, 2, 0, 1, "z.r").count, 0);
        scene_free(s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_zone_that_stacks_leaves_those_beneath_it_to_apply),
        cmocka_unit_test(each_shape_holds_exactly_its_cells),
        cmocka_unit_test(an_altitude_keeps_a_zone_to_one_storey),
        cmocka_unit_test(scatter_puts_whole_circles_in_its_share_of_sites),
        cmocka_unit_test(modes_decide_what_ordinary_rules_do_inside),
        cmocka_unit_test(where_zones_overlap_the_last_by_order_then_name_wins),
        cmocka_unit_test(ten_thousand_areas_cost_only_the_chunks_that_they_touch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
