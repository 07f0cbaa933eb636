#include "tests/unit/support/placed.h"

/* The member with this number, in the group whose first member is `first`. */
static const wg_feature *member_of(feature_list list, const wg_feature *first, uint32_t number)
{
    char id[WG_ID_SIZE];
    snprintf(id, sizeof id, "%.*s%u", (int)(strrchr(first->id, ':') + 1 - first->id), first->id,
             key_of(first) + (number << 26));
    const wg_feature *member = find_feature(list, id);
    assert_non_null(member);
    return member ? member : first;
}

static void picks_go_by_weight_and_members_by_chance(void **state)
{
    (void)state;
    scene *s =
        scene_of(FLAT "collections: {all: {group: [collection: one, {asset: d, chance: 70%%, light: {}}]},"
                      "one: {pick: [{asset: a, weight: 3}, b, {asset: c, weight: 0}]}}\n"
                      "features: {r: {collection: all, chance: 1}}");
    feature_list all = scene_features(s, 0, 0, 4, NULL);
    assert_share(count_asset(all, "a"), 4096, 0.75);
    assert_int_equal(count_asset(all, "a") + count_asset(all, "b"), 4096);
    assert_share(count_asset(all, "d"), 4096, 0.7);
    EACH(f, all)
    assert_int_equal(f->kind, is_asset(f, "d") ? WG_LIGHT : WG_PROP);
    scene_free(s);
}

static void nested_members_turn_and_scale_with_the_anchor_on_their_own_ground(void **state)
{
    (void)state;
    scene *s = scene_of(
        HOUSES
        "collections: {camp: {group: [fire, {collection: tent, offset: [4, 0, 0], yaw: 90, scale: 0.5}]},"
        "tent: {group: [{asset: flag, offset: [0, 1, 6]}]}}\n"
        "features: {r: {collection: camp, chance: 0.1, scale: 2, rotation: random_yaw}}");
    feature_list all = scene_features(s, -1, -1, 3, "r");
    size_t overhanging = 0;
    EACH(fire, all)
    {
        if (!is_asset(fire, "fire"))
            continue;
        const wg_feature *flag = member_of(all, fire, 1);
        wg_vec3 p = position_of(flag), own = seen_from(fire, p);
        assert_near(own.x, 2 * 4 + 6, 0.01);
        assert_near(own.z, 0, 0.01);
        assert_near(flag->scale, 1, 1e-6);
        assert_near(distance_between(axis_of(flag, 0, 0, 1), axis_of(fire, 1, 0, 0)), 0, 1e-3);
        wg_chunk under = scene_chunk(s, (int32_t)floor(p.x / 32), (int32_t)floor(p.z / 32));
        assert_near(p.y, footing_at(s, &under, p).y + 1, 0.01);
        overhanging += under.at.x != home_of(flag).x;
    }
    assert_true(overhanging > 5);
    scene_free(s);
}

/* Whether the straight way between two points on one storey goes through a wall, a window or a door. */
static bool crosses_a_wall(feature_list pieces, wg_vec3 from, wg_vec3 to)
{
    EACH(piece, pieces)
    {
        if (!is_beside(piece, from, 6) || !is_upright(piece))
            continue;
        wg_vec3 a = seen_from(piece, from), b = seen_from(piece, to);
        if (a.y > -0.01 && a.y < 2.99 && a.z * b.z < 0 && fabs(a.x + (b.x - a.x) * a.z / (a.z - b.z)) < 1)
            return true;
    }
    return false;
}

static void groups_are_whole_and_never_go_through_a_wall(void **state)
{
    (void)state;
    static const char *const keys[] = {"rotation: random_yaw", "surface: ceiling, rotation: yaw8",
                                       "surface: wall", "surface: wall, rotation: yaw8"};
    for (size_t i = 0; i < 2 * WG_COUNT(keys); i++) {
        scene *s = scene_of("%scollections: {two: {group: [a, {asset: b, offset: [1.3, 0, 0]}]}}\n"
                            "features: {r: {collection: two, target: home, chance: 0.5, %s}}",
                            i % 2 ? ROOMS : HOUSES, keys[i / 2]);
        feature_list all = scene_features(s, 0, 0, 2, "r"), pieces = scene_features(s, -1, -1, 4, "home");
        assert_true(all.count > 20);
        assert_int_equal(count_asset(all, "a"), count_asset(all, "b"));
        EACH(a, all)
        {
            if (!is_asset(a, "a"))
                continue;
            wg_vec3 b = position_of(member_of(all, a, 1));
            assert_false(crosses_a_wall(pieces, position_of(a), b));
            if (i / 2 == 2)
                assert_non_null(wall_behind(pieces, b, 2, 0.2));
            if (i / 2 < 2)
                assert_non_null(deck_at(pieces, i / 2 ? WG_CEILING : WG_FLOOR, b, 2));
        }
        scene_free(s);
    }
}

static void every_member_passes_the_rules_filters(void **state)
{
    (void)state;
    static const char *const places[][2] = {
        {FLAT, "terrain"}, {ROOMS, "home"}, {ROOMS, "home, surface: wall"}};
    for (size_t i = 0; i < WG_COUNT(places); i++) {
        scene *s = scene_of("%scollections: {two: {group: [a, {asset: b, offset: [1.5, 0, 0]}]}}\n"
                            "features: {r: {collection: two, target: %s, chance: 1, per_cell: 4,"
                            "within: {center: [0, 0, 0], radius: 20}}}",
                            places[i][0], places[i][1]);
        feature_list all = scene_features(s, -1, -1, 2, "r");
        assert_true(all.count > 100);
        assert_int_equal(count_asset(all, "a"), count_asset(all, "b"));
        EACH(f, all)
        assert_true(distance_between(position_of(f), (wg_vec3){0, 0, 0}) <= 20.002);
        scene_free(s);
    }
}

static void a_group_is_displaced_whole(void **state)
{
    (void)state;
    scene *s = scene_of(FLAT "collections: {two: {group: [a, {asset: b, offset: [5, 0, 0]}]}}\n"
                             "features: {r: {collection: two, chance: 1}, s: {asset: s, chance: 1, every: 2, "
                             "on_occupied: override}}");
    feature_list all = scene_features(s, 0, 0, 1, "r");
    assert_int_equal(count_asset(all, "a"), 192);
    assert_int_equal(count_asset(all, "b"), 192);
    scene_free(s);
}

static void cycles_and_excess_are_errors(void **state)
{
    (void)state;
    assert_contains(problems_of("collections: {a: {pick: [collection: a]}}"), "a cycle");
    assert_contains(problems_of("collections: {a: {pick: [collection: b]}, b: {group: [collection: a]}}"),
                    "a cycle");
    assert_contains(problems_of("collections: {a: {pick: [{asset: x, weight: 0}]}}"), "every weight is 0");
    assert_contains(
        problems_of("collections: {a: {group: [x, x, x, x, x]}, b: {group: [&a {collection: a}, *a, *a, *a]},"
                    "c: {group: [&b {collection: b}, *b, *b, *b]}}"),
        "80 features at once, over the limit of 64");
    assert_contains(problems_of(FLAT "collections: {a: {group: [{asset: x, offset: [20, 0, 0]}]}}\n"
                                     "features: {r: {collection: a, chance: 1, scale: [1, 2]}}"),
                    "40 m from their anchor");
    for (int depth = 16; depth <= 17; depth++) {
        char text[2000] = "collections:\n  c1: {pick: [x]}\n";
        for (int i = 2; i <= depth; i++)
            snprintf(text + strlen(text), 100, "  c%d: {pick: [collection: c%d]}\n", i, i - 1);
        if (depth == 16)
            scene_free(scene_of("%s", text));
        else
            assert_contains(problems_of("%s", text), "deeper than the limit of 16");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(picks_go_by_weight_and_members_by_chance),
        cmocka_unit_test(nested_members_turn_and_scale_with_the_anchor_on_their_own_ground),
        cmocka_unit_test(groups_are_whole_and_never_go_through_a_wall),
        cmocka_unit_test(every_member_passes_the_rules_filters),
        cmocka_unit_test(a_group_is_displaced_whole),
        cmocka_unit_test(cycles_and_excess_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
