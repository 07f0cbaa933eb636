#include "tests/unit/support/placed.h"

#define ROCKS(land, keys) scene_of(land "features: {rock: {asset: rock, %s}}", keys)

static void props_lie_on_the_triangles_of_their_own_chunk_and_cell(void **state)
{
    (void)state;
    static const double sizes[][3] = {{32, 2, 1}, {16, 0.4, 0.4}, {10, 2.5, 0.2}, {30, 0.6, 3}};
    static const double places[] = {0, -100, 9999900, -9999900};
    for (size_t i = 0; i < 16; i++) {
        const double *size = sizes[i % 4];
        scene *s = scene_of("chunk_size: %g\ncell_size: %g\nsample_size: %g\n" HILLS
                            "features: {rock: {asset: rock, chance: 1}}",
                            size[0], size[1], size[2]);
        int32_t c = (int32_t)(places[i / 4] / size[0]);
        uint32_t side = (uint32_t)lround(size[0] / size[1]);
        wg_chunk chunk = scene_chunk(s, c, -c);
        feature_list rocks = scene_features(s, c, -c, 1, NULL);
        assert_int_equal(rocks.count, side * side);
        EACH(rock, rocks)
        {
            uint32_t column = key_of(rock) % side, row = key_of(rock) / side;
            assert_near(rock->position[1], footing_at(s, &chunk, position_of(rock)).y, 0.01);
            assert_near(rock->position[0], c * size[0] + (column + 0.5) * size[1], size[1] / 2 + 0.001);
            assert_near(rock->position[2], -c * size[0] + (row + 0.5) * size[1], size[1] / 2 + 0.001);
        }
        scene_free(s);
    }
}

static void counts_match_the_chance(void **state)
{
    (void)state;
    static const double chances[] = {0, 0.002, 0.08, 0.5, 0.97, 1};
    for (size_t i = 0; i < WG_COUNT(chances); i++) {
        scene *s = scene_of(FLAT "features: {rock: {asset: rock, chance: %g, per_cell: 3}}", chances[i]);
        assert_share(scene_features(s, -4, -4, 8, NULL).count, 3 * 128 * 128, chances[i]);
        scene_free(s);
    }
}

static void rules_are_independent_and_show_no_pattern(void **state)
{
    (void)state;
    enum { SIDE = 256, FAR = 17 };
    static bool filled[2][SIDE][SIDE];
    scene *s = scene_of(FLAT "features: {a: {asset: a, chance: 0.5}, "
                             "b: {asset: b, chance: 0.5, on_occupied: alongside}}");
    feature_list all = scene_features(s, -8, -8, 16, NULL);
    EACH(f, all)
    filled[is_asset(f, "b")][(int)(f->position[2] / 2 + 128)][(int)(f->position[0] / 2 + 128)] = true;
    for (int shift = 1; shift < 2 * FAR * FAR; shift++) {
        int dx = shift % FAR, dz = shift / FAR % FAR, other = shift / (FAR * FAR), agree = 0;
        for (int z = 0; z < SIDE; z++)
            for (int x = 0; x < SIDE; x++)
                agree += filled[0][z][x] == filled[other][(z + dz) % SIDE][(x + dx) % SIDE];
        assert_share(agree, SIDE * SIDE, 0.5);
    }
    scene_free(s);
}

static void chance_follows_the_weight_of_its_biomes(void **state)
{
    (void)state;
    scene *s = ROCKS(FLAT TWO_BIOMES "blend: {width: 0.4}\n", "chance: 0.8, biomes: damp, jitter: 0");
    double expected[5] = {0}, found[5] = {0};
    for (int i = 0; i < 100; i++) {
        wg_chunk chunk = scene_chunk(s, i % 10, i / 10);
        bool filled[256] = {0};
        for (size_t row = 0; chunk.batch_count && row < chunk.batches->count; row++)
            filled[chunk.batches->rows[row].key] = true;
        for (int cell = 0; cell < 256; cell++) {
            int sample = 4 * ((cell / 16 * 2 + 1) * 33 + cell % 16 * 2 + 1), weight = 0;
            for (int k = sample; k < sample + 4; k++) /* damp is first by name */
                weight += chunk.ground.biome_ids[k] == 0 ? chunk.ground.biome_weights[k] : 0;
            assert_true(weight > 0 || !filled[cell]);
            expected[weight / 52] += 0.8 * weight / 255;
            found[weight / 52] += filled[cell];
        }
    }
    for (int band = 0; band < 5; band++) {
        assert_true(expected[band] > 50);
        assert_near(found[band], expected[band], 4 * sqrt(expected[band]));
    }
    scene_free(s);
}

static void every_jitter_and_scale_keep_to_their_ranges(void **state)
{
    (void)state;
    scene *s = ROCKS(FLAT, "chance: 1, every: 3, jitter: 0.5, scale: [2, 4]");
    feature_list rocks = scene_features(s, -3, -3, 6, NULL);
    assert_int_equal(rocks.count, 32 * 32);
    size_t small = 0, central = 0;
    EACH(rock, rocks)
    {
        assert_near(remainder(rock->position[0] - 1, 6), 0, 0.501);
        assert_near(remainder(rock->position[2] - 1, 6), 0, 0.501);
        assert_near(rock->scale, 3, 1);
        small += rock->scale < 2.5;
        central += fabs(remainder(rock->position[0] - 1, 6)) < 0.25;
    }
    assert_share(small, rocks.count, 0.25);
    assert_share(central, rocks.count, 0.5);
    scene_free(s);
}

static void filters_keep_exactly_what_is_in_their_range(void **state)
{
    (void)state;
    static const char *const filters[] = {
        "slope: [15, 30]", "altitude: [25, 32]",
        "within: [{center: [0, 30, 0], radius: 25}, {center: [60, 30, 60], radius: 30}]"};
    scene *plain = ROCKS(HILLS, "chance: 1");
    for (size_t i = 0; i < WG_COUNT(filters); i++) {
        scene *s = scene_of(HILLS "features: {rock: {asset: rock, chance: 1, %s}}", filters[i]);
        size_t kept = 0;
        for (int32_t c = 0; c < 9; c++) {
            wg_chunk chunk = scene_chunk(plain, c % 3, c / 3);
            feature_list all = scene_features(plain, c % 3, c / 3, 1, NULL);
            feature_list some = scene_features(s, c % 3, c / 3, 1, NULL);
            kept += some.count;
            EACH(rock, all)
            {
                wg_vec3 p = position_of(rock);
                double depth[] = {7.5 - fabs(acos(footing_at(plain, &chunk, p).normal.y) / degree - 22.5),
                                  3.5 - fabs(p.y - 28.5),
                                  fmax(25 - distance_between(p, (wg_vec3){0, 30, 0}),
                                       30 - distance_between(p, (wg_vec3){60, 30, 60}))};
                if (fabs(depth[i]) > 0.01)
                    assert_int_equal(find_feature(some, rock->id) != NULL, depth[i] > 0);
            }
        }
        assert_in_range(kept, 50, 2000);
        scene_free(s);
    }
    scene_free(plain);
}

static void only_an_altitude_goes_under_the_sea(void **state)
{
    (void)state;
    scene *s = scene_of("terrain: {height: 60, noise: {wavelength: 90}, sea_level: 30}\n"
                        "features: {rock: {asset: rock, chance: 0.3}, "
                        "weed: {asset: weed, chance: 0.3, altitude: [0, 29]}}");
    feature_list all = scene_features(s, 0, 0, 5, NULL);
    assert_true(count_asset(all, "rock") > 100 && count_asset(all, "weed") > 100);
    EACH(f, all)
    assert_int_equal(f->position[1] >= 29.999, is_asset(f, "rock"));
    scene_free(s);
}

static void align_and_offset_follow_the_normal(void **state)
{
    (void)state;
    scene *plain = ROCKS(HILLS, "chance: 1");
    scene *s = ROCKS(HILLS, "chance: 1, align: 1, offset: 0.5, rotation: random_yaw");
    scene *half = ROCKS(HILLS, "chance: 1, align: 0.5");
    wg_chunk chunk = scene_chunk(plain, 0, 0);
    feature_list rocks = scene_features(plain, 0, 0, 1, NULL), lifted = scene_features(s, 0, 0, 1, NULL),
                 leaning = scene_features(half, 0, 0, 1, NULL);
    assert_true(rocks.count == 256 && lifted.count == 256 && leaning.count == 256);
    for (size_t i = 0; i < rocks.count; i++) {
        wg_vec3 foot = position_of(&rocks.items[i]), normal = footing_at(plain, &chunk, foot).normal;
        assert_near(distance_between(axis_of(&lifted.items[i], 0, 1, 0), normal), 0, 0.001);
        assert_near(
            distance_between(position_of(&lifted.items[i]), wg_vec3_add(foot, wg_vec3_scale(normal, 0.5))), 0,
            0.003);
        assert_near(axis_of(&leaning.items[i], 0, 1, 0).y, cos(acos(normal.y) / 2), 0.001);
    }
    scene_free(plain);
    scene_free(s);
    scene_free(half);
}

static void a_cluster_covers_its_share_in_patches(void **state)
{
    (void)state;
    scene *s = ROCKS(FLAT, "chance: 1, jitter: 0, cluster: {size: 30, cover: 40%}");
    static bool filled[256][257];
    feature_list rocks = scene_features(s, 0, 0, 16, NULL);
    assert_near((double)rocks.count / 65536, 0.4, 0.05);
    EACH(rock, rocks)
    filled[(int)rock->position[2] / 2][(int)rock->position[0] / 2] = true;
    size_t beside = 0;
    EACH(rock, rocks)
    beside += filled[(int)rock->position[2] / 2][(int)rock->position[0] / 2 + 1];
    assert_true(beside > rocks.count * 7 / 10);
    scene_free(s);
}

#define PINE "pine: {asset: pine, chance: 0.3, rotation: random, biomes: damp, spacing: 3}"
#define FERN "fern: {asset: fern, chance: 0.3, scale: [1, 2]}"

static void the_files_order_and_unrelated_rules_move_nothing(void **state)
{
    (void)state;
    scene *one = scene_of(HILLS TWO_BIOMES "features: {" PINE ", " FERN "}");
    scene *turned = scene_of("features: {" FERN ", " PINE "}\n" TWO_BIOMES HILLS);
    scene *more = scene_of(HILLS TWO_BIOMES "features: {" PINE ", " FERN
                                            ", ant: {asset: ant, chance: 0.5, order: 1, spacing: 20}}");
    feature_list before = scene_features(one, -2, -2, 5, NULL),
                 after = scene_features(turned, -2, -2, 5, NULL);
    assert_int_equal(before.count, after.count);
    assert_subset(before, after);
    assert_subset(before, scene_features(more, -2, -2, 5, NULL));
    scene_free(one);
    scene_free(turned);
    scene_free(more);
}

static void raising_a_chance_only_adds(void **state)
{
    (void)state;
    static const char *const keys[] = {"rotation: random", "spacing: 4", "spacing: 4, biomes: damp",
                                       "spacing: 3, cluster: {size: 20}, biomes: dry, per_cell: 2"};
    for (size_t i = 0; i < WG_COUNT(keys); i++) {
        scene *s[2];
        feature_list lists[2];
        for (int k = 0; k < 2; k++) {
            s[k] = scene_of(HILLS TWO_BIOMES "features: {rock: {asset: rock, chance: %g, %s}}", 0.1 + 0.5 * k,
                            keys[i]);
            lists[k] = scene_features(s[k], -3, -3, 7, NULL);
        }
        assert_subset(lists[0], lists[1]);
        assert_true(lists[1].count > lists[0].count);
        scene_free(s[0]);
        scene_free(s[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(props_lie_on_the_triangles_of_their_own_chunk_and_cell),
        cmocka_unit_test(counts_match_the_chance),
        cmocka_unit_test(rules_are_independent_and_show_no_pattern),
        cmocka_unit_test(chance_follows_the_weight_of_its_biomes),
        cmocka_unit_test(every_jitter_and_scale_keep_to_their_ranges),
        cmocka_unit_test(filters_keep_exactly_what_is_in_their_range),
        cmocka_unit_test(only_an_altitude_goes_under_the_sea),
        cmocka_unit_test(align_and_offset_follow_the_normal),
        cmocka_unit_test(a_cluster_covers_its_share_in_patches),
        cmocka_unit_test(the_files_order_and_unrelated_rules_move_nothing),
        cmocka_unit_test(raising_a_chance_only_adds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
