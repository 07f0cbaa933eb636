#include "tests/unit/support/shapes.h"

#define ROUGH "terrain: {height: 50, noise: {wavelength: 70, octaves: 6, gain: 0.55}}\n"
#define ASSETS "assets: {slab: {size: [4, 1, 2]}, drum: {radius: 1.5, height: 2}}\n"

static const sized sizes[] = {
    {"slab", {-2, 0, -1}, {2, 1, 1}, false}, {"drum", {-1.5, 0, -1.5}, {1.5, 2, 1.5}, true}, {0}};

/* Over the triangles of the chunks from -2 to 2. */
static double air_under(const scene *s, const wg_chunk *chunks, const wg_feature *feature)
{
    shape own = shape_from(feature, size_of(feature, sizes));
    double most = -INFINITY;
    for (int i = 0; i < 200; i++) {
        wg_vec3 at = rim_of(&own, i / 200.0);
        const wg_chunk *chunk = &chunks[(int)floor(at.z / 32 + 2) * 5 + (int)floor(at.x / 32 + 2)];
        most = fmax(most, at.y - footing_at(s, chunk, at).y);
    }
    return most;
}

static void no_settled_prop_hovers_and_none_sinks_needlessly(void **state)
{
    (void)state;
    static const char *const things[] = {"asset: slab",           "asset: drum",
                                         "asset: slab, align: 1", "asset: drum, align: 0.5, tilt: 10",
                                         "collection: pair",      "prefab: row"};
    for (size_t i = 0; i < 2 * WG_COUNT(things); i++) {
        bool settles = i % 2;
        scene *s =
            scene_of(ROUGH ASSETS "collections: {pair: {group: [slab, {asset: drum, offset: [3, 0, 0]}]}}\n"
                                  "prefabs: {row: [slab, {asset: drum, position: [3, 0, 0]}]}\n"
                                  "features: {a: {%s, chance: 6%%, slope: [0, 40], rotation: random_yaw, "
                                  "scale: [0.5, 1.5], settle: %s}}",
                     things[i / 2], settles ? "true" : "false");
        wg_chunk chunks[25];
        for (int k = 0; k < 25; k++)
            chunks[k] = scene_chunk(s, k % 5 - 2, k / 5 - 2);
        feature_list all = scene_features(s, -1, -1, 3, NULL);
        double most = 0;
        size_t touching = 0;
        EACH(feature, all)
        {
            double air = air_under(s, chunks, feature);
            most = fmax(most, air);
            touching += air > -0.05;
        }
        assert_true(all.count > 20);
        assert_true(settles ? most < 0.003 : most > 0.2);
        /* A prefab sinks as a whole, and in a hollow the rim is buried anyway. */
        assert_true(!settles || strstr(things[i / 2], "prefab") || touching > all.count / 2);
        scene_free(s);
    }
}

static void on_a_mesh_it_settles_or_is_left_out(void **state)
{
    (void)state;
    scene *s =
        scene_of(ASSETS "meshes: {cave: {file: '" WG_SOURCE_DIR "/examples/cave/grotto.glb'}}\n"
                        "features: {a: {asset: drum, target: cave, density: 0.2, scale: 0.3, settle: true}}");
    feature_list all = scene_features(s, -2, -2, 4, NULL);
    assert_true(all.count > 50 && trace_in(s, "a", -2, -2, 4).counts[WG_BY_SETTLE] > 0);
    EACH(feature, all)
    {
        shape own = shape_from(feature, &sizes[1]);
        for (int i = 0; i < 50; i++)
            assert_true(wg_mesh_cast(s->world->meshes.items,
                                     &(wg_line){rim_of(&own, i / 50.0), {0, -1, 0}, -4, 0.05},
                                     &(wg_mesh_hit){0}));
    }
    scene_free(s);
}

static void a_fixed_rotation_is_a_yaw_or_three_angles(void **state)
{
    (void)state;
    static const struct {
        const char *rotation;
        wg_vec3 front, up;
    } cases[] = {{"90", {1, 0, 0}, {0, 1, 0}},
                 {"-180", {0, 0, -1}, {0, 1, 0}},
                 {"[90, 0, 0]", {0, -1, 0}, {0, 0, 1}},
                 {"[0, 90, 90]", {1, 0, 0}, {0, 0, 1}}};
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        scene *s = scene_of(FLAT "features: {a: {asset: a, chance: 1, rotation: %s}}", cases[i].rotation);
        feature_list all = scene_features(s, 0, 0, 1, NULL);
        assert_int_equal(all.count, 256);
        EACH(feature, all)
        assert_near(distance_between(axis_of(feature, 0, 0, 1), cases[i].front) +
                        distance_between(axis_of(feature, 0, 1, 0), cases[i].up),
                    0, 1e-3);
        scene_free(s);
    }
}

static void tilt_and_offset_spread_over_their_ranges(void **state)
{
    (void)state;
    scene *s = scene_of(
        FLAT "features: {a: {asset: a, chance: 1, tilt: [10, 20], offset: [-1, 3], rotation: yaw4}}");
    feature_list all = scene_features(s, 0, 0, 3, NULL);
    size_t steep = 0, high = 0, north_east = 0;
    EACH(feature, all)
    {
        wg_vec3 up = axis_of(feature, 0, 1, 0);
        assert_near(acos(up.y) / degree, 15, 5.05);
        assert_near(feature->position[1], 1, 2);
        steep += acos(up.y) > 15 * degree;
        high += feature->position[1] > 2;
        north_east += up.x > 0 && up.z > 0;
    }
    assert_share(steep, 9 * 256, 0.5);
    assert_share(high, 9 * 256, 0.25);
    assert_share(north_east, 9 * 256, 0.25);
    scene_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_settled_prop_hovers_and_none_sinks_needlessly),
        cmocka_unit_test(on_a_mesh_it_settles_or_is_left_out),
        cmocka_unit_test(a_fixed_rotation_is_a_yaw_or_three_angles),
        cmocka_unit_test(tilt_and_offset_spread_over_their_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
