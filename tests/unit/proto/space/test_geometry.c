#include "tests/unit/support/wire.h"

static void assert_same(wg_vec3 a, wg_vec3 b)
{
    assert_near(hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z), 0, 1e-9);
}

static void sine_and_cosine_agree_with_libm(void **state)
{
    (void)state;
    for (int i = -8000; i <= 8000; i++) {
        double sine, cosine, angle = i / 4000.0 * 2 * M_PI;
        wg_sincos(i / 4000.0, &sine, &cosine);
        assert_near(sine, sin(angle), 1e-11);
        assert_near(cosine, cos(angle), 1e-11);
        assert_true(i % 1000 != 0 || (sine == round(sin(angle)) && cosine == round(cos(angle))));
    }
}

static void rotations_take_the_axes_where_they_say(void **state)
{
    (void)state;
    dice_start();
    const wg_vec3 front = {0, 0, 1};
    for (int i = -500; i <= 500; i++) {
        double angle = i / 500.0 * M_PI, lean = dice_between(0, 3);
        wg_vec3 ahead = {sin(angle), 0, cos(angle)};
        wg_vec3 up = {sin(lean) * ahead.x, cos(lean), sin(lean) * ahead.z};
        wg_quat yaw = wg_quat_yaw(i / 1000.0), tilt = wg_quat_tilt(up);
        assert_same(wg_quat_rotate(yaw, front), ahead);
        assert_same(wg_quat_rotate(wg_quat_facing(3 * ahead.x, 3 * ahead.z), front), ahead);
        assert_same(wg_quat_rotate(tilt, WG_UP), up);
        assert_same(wg_quat_rotate(wg_quat_mul(tilt, yaw), front),
                    (wg_vec3){cos(lean) * ahead.x, -sin(lean), cos(lean) * ahead.z});
    }
    assert_same(wg_quat_rotate(wg_quat_facing(0, 0), front), front);
}

static void floor_agrees_with_libm(void **state)
{
    (void)state;
    for (int i = -40; i <= 40; i++)
        assert_int_equal(wg_floor(i / 4.0), (int32_t)floor(i / 4.0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_agree_with_libm),
        cmocka_unit_test(rotations_take_the_axes_where_they_say),
        cmocka_unit_test(floor_agrees_with_libm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
