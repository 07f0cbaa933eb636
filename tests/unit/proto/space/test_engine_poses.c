/* Engine conversions, against a scene that is worked out by hand in each engine's own terms. */
#include "client/c/worldgen_client.h"
#include "tests/unit/support/scene.h"

/* A crate stands 1 m to the left of someone who faces +Z, 2 m up and 3 m ahead. It lies on its side: its
 * front points to that left, and its top ahead. That is a third of a turn about (1, 1, 1). */
static const wg_feature crate = {.position = {1, 2, 3}, .rotation = {0.5, 0.5, 0.5, 0.5}};

static void assert_vector(wg_vec3 actual, double x, double y, double z)
{
    assert_near(actual.x, x, 1e-12);
    assert_near(actual.y, y, 1e-12);
    assert_near(actual.z, z, 1e-12);
}

static wg_feature in(wg_engine engine, wg_feature feature)
{
    wg_to_engine(engine, feature.position, feature.rotation);
    return feature;
}

static wg_vec3 place_of(wg_feature feature)
{
    return (wg_vec3){feature.position[0], feature.position[1], feature.position[2]};
}

static void godot_has_the_same_space(void **state)
{
    (void)state;
    wg_feature there = in(WG_GODOT, crate);
    assert_vector(place_of(there), 1, 2, 3);
    assert_vector(axis_of(&there, 0, 0, 1), 1, 0, 0);
    assert_vector(axis_of(&there, 0, 1, 0), 0, 0, 1);
}

/* Facing +Z in Unity, the left is -X. A model's front is +Z, and its top +Y. */
static void in_unity_the_left_is_minus_x(void **state)
{
    (void)state;
    wg_feature there = in(WG_UNITY, crate);
    assert_vector(place_of(there), -1, 2, 3);
    assert_vector(axis_of(&there, 0, 0, 1), -1, 0, 0);
    assert_vector(axis_of(&there, 0, 1, 0), 0, 0, 1);
}

/* Facing +Y in Unreal, the left is +X. An imported model's front is +Y, and its top +Z. */
static void in_unreal_z_is_up_and_lengths_are_centimetres(void **state)
{
    (void)state;
    wg_feature there = in(WG_UNREAL, crate);
    assert_vector(place_of(there), 100, 300, 200);
    assert_vector(axis_of(&there, 0, 1, 0), 1, 0, 0);
    assert_vector(axis_of(&there, 0, 0, 1), 0, 1, 0);

    /* Upright, and turned to the left by the angle whose cosine is 0.28. */
    there = in(WG_UNREAL, (wg_feature){.rotation = {0, 0.6, 0, 0.8}});
    assert_vector(axis_of(&there, 0, 1, 0), 0.96, 0.28, 0);
    assert_vector(axis_of(&there, 0, 0, 1), 0, 0, 1);
}

static void a_camera_comes_back_from_each_engine(void **state)
{
    (void)state;
    wg_feature camera = {.position = {100, 300, 200}, .rotation = {0, 0, -0.6, 0.8}};
    wg_from_engine(WG_UNREAL, camera.position, camera.rotation);
    assert_vector(place_of(camera), 1, 2, 3);
    assert_vector(axis_of(&camera, 0, 0, 1), 0.96, 0, 0.28);
    wg_from_engine(WG_UNITY, camera.position, NULL);
    wg_from_engine(WG_UNITY, NULL, camera.rotation);
    assert_vector(place_of(camera), -1, 2, 3);
    assert_vector(axis_of(&camera, 0, 0, 1), -0.96, 0, 0.28);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(godot_has_the_same_space),
        cmocka_unit_test(in_unity_the_left_is_minus_x),
        cmocka_unit_test(in_unreal_z_is_up_and_lengths_are_centimetres),
        cmocka_unit_test(a_camera_comes_back_from_each_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
