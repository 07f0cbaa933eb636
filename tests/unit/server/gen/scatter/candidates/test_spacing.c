#include "tests/unit/support/placed.h"

static double closest_pair(feature_list list, bool horizontal)
{
    double least = INFINITY;
    EACH(a, list)
    {
        for (const wg_feature *b = list.items; b < a; b++) {
            double dx = a->position[0] - b->position[0], dz = a->position[2] - b->position[2];
            double dy = horizontal ? 0 : a->position[1] - b->position[1];
            least = wg_min(least, dx * dx + dy * dy + dz * dz);
        }
    }
    return sqrt(least);
}

static void no_pair_is_closer_than_spacing(void **state)
{
    (void)state;
    static const struct {
        const char *world, *keys;
        double spacing;
        bool horizontal;
    } cases[] = {
        {HILLS, "per_cell: 2", 4, true},
        {HILLS, "offset: 2, slope: [5, 40]", 5, true},
        {HILLS TWO_BIOMES, "biomes: damp, cluster: {size: 25, cover: 60%}", 3, true},
        {"chunk_size: 8\n" HILLS, "offset: 0", 10, true},
        {HOUSES, "target: terrain", 6, true},
        {HOUSES, "target: [home, terrain]", 5, false},
        {HOUSES, "target: home, surface: wall, side: outside, offset: 0.5", 9, false},
        {ROOMS, "target: home", 5, false},
        {ROOMS, "target: home, surface: wall, offset: 0.3", 4, false},
        {HILLS "zones: {z: {mode: replace, areas: [scatter: {site_size: 24, radius: 9}]}}\n", "order: 0", 4,
         true},
    };
    for (size_t i = 0; i < 2 * WG_COUNT(cases); i++) {
        scene *s = scene_of("%sfeatures: {a: {asset: a, chance: 0.7, spacing: %g, %s}}", cases[i / 2].world,
                            cases[i / 2].spacing, cases[i / 2].keys);
        feature_list all = scene_features(s, i % 2 ? 312000 : -4, -4, 9, "a");
        double least = closest_pair(all, cases[i / 2].horizontal);
        print_message("%zu features with a spacing of %g: closest %.4f\n", all.count, cases[i / 2].spacing,
                      least);
        assert_true(least >= cases[i / 2].spacing && least < cases[i / 2].spacing * 1.3);
        scene_free(s);
    }
}

/* Rivals come from the same rule without `spacing`, and rolls from the least chance that places each. */
static void a_candidate_loses_only_to_a_near_one_that_rolled_lower(void **state)
{
    (void)state;
    static const char world[] = HILLS "zones: {z: {areas: [scatter: {site_size: 50, radius: 22}], features: "
                                      "{a: {asset: a, slope: [0, 35], chance: %g, spacing: %g}}}}";
    scene *low = scene_of(world, 0.05, 0.0), *high = scene_of(world, 0.1, 0.0),
          *s = scene_of(world, 0.1, 5.0);
    feature_list early = scene_features(low, -5, -5, 11, NULL), all = scene_features(high, -5, -5, 11, NULL),
                 inner = scene_features(high, -4, -4, 9, NULL), spaced = scene_features(s, -4, -4, 9, NULL);
    assert_true(closest_pair(spaced, true) >= 5);
    size_t winners = 0, losers = 0;
    EACH(own, inner)
    {
        size_t rivals[2] = {0};
        EACH(other, all)
        if (hypot(own->position[0] - other->position[0], own->position[2] - other->position[2]) < 5)
            rivals[find_feature(early, other->id) != NULL]++;
        bool is_early = find_feature(early, own->id) != NULL, placed = find_feature(spaced, own->id) != NULL;
        bool wins = rivals[1] + (is_early ? 0 : rivals[0]) == 1, loses = !is_early && rivals[1] > 0;
        assert_true(placed ? !loses : !wins);
        winners += wins;
        losers += loses;
    }
    assert_true(winners > 50 && losers > 50);
    scene_free(low);
    scene_free(high);
    scene_free(s);
}

static void density_at_borders_equals_that_inside(void **state)
{
    (void)state;
    scene *s = scene_of(HILLS "features: {a: {asset: a, chance: 0.8, spacing: 4}}");
    feature_list all = scene_features(s, -35, -35, 70, NULL);
    size_t border = 0;
    EACH(a, all)
    border += fabs(remainder(a->position[0], 32)) < 2 || fabs(remainder(a->position[2], 32)) < 2;
    double share = 1 - 28.0 * 28 / 1024;
    print_message("border over inside: %.4f\n",
                  (double)border / share / ((double)(all.count - border) / (1 - share)));
    assert_true(all.count > 10000);
    assert_share(border, all.count, share);
    scene_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_pair_is_closer_than_spacing),
        cmocka_unit_test(a_candidate_loses_only_to_a_near_one_that_rolled_lower),
        cmocka_unit_test(density_at_borders_equals_that_inside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
