#include "proto/space/water.h"
#include "tests/unit/support/scene.h"

#define DRY (-1.0)

/* The level over one quad, whose samples are in rows along x. */
static double level_at(const float heights[4], const float *water, double u, double v, double sea_level)
{
    double level = DRY;
    bool wet = wg_water_over(&(wg_water_spot){heights, water, 2, 0, u, v}, sea_level, &level);
    assert_int_equal(wet, level != DRY);
    return level;
}

static void a_lake_is_exactly_level_up_to_its_bank(void **state)
{
    (void)state;
    const float level = 5.1F, heights[] = {level - 1, level + 1, level - 1, level + 1};
    const float water[] = {level, level, level, level};
    for (int i = 0; i < 50; i++) {
        assert_near(level_at(heights, water, i / 100.0, 0.3, -INFINITY), level, 0);
        assert_near(level_at(heights, water, 1 - i / 100.0, 0.3, -INFINITY), DRY, 0);
    }
}

static void a_river_slopes_on_the_triangles_of_the_ground(void **state)
{
    (void)state;
    const float heights[4] = {0}, water[] = {4, 8, 2, 4};
    assert_near(level_at(heights, water, 0.75, 0.25, -INFINITY), 6, 0);
    assert_near(level_at(heights, water, 0.25, 0.75, -INFINITY), 3, 0);
}

static void the_surface_comes_down_to_the_ground_where_the_levels_end(void **state)
{
    (void)state;
    const float water[] = {6, WG_NO_WATER, 6, WG_NO_WATER};
    const float pit[] = {2, 2, 2, 2}, cliff[] = {2, 10, 2, 10}, slope[] = {7, 2, 7, 2};
    assert_near(level_at(pit, water, 0.5, 0.2, -INFINITY), 4, 1e-9);
    assert_near(level_at(pit, water, 1, 0.2, -INFINITY), DRY, 0);
    assert_near(level_at(cliff, water, 0.25, 0.2, -INFINITY), 6, 0);
    assert_near(level_at(slope, water, 0.9, 0.2, -INFINITY), DRY, 0);
}

static void the_higher_of_sea_and_river_counts(void **state)
{
    (void)state;
    const float heights[4] = {0}, water[] = {3, 3, 3, 3};
    const float none[] = {WG_NO_WATER, WG_NO_WATER, WG_NO_WATER, WG_NO_WATER};
    assert_near(level_at(heights, water, 0.5, 0.5, 2), 3, 0);
    assert_near(level_at(heights, water, 0.5, 0.5, 4), 4, 0);
    assert_near(level_at(heights, NULL, 0.5, 0.5, 2), 2, 0);
    assert_near(level_at(heights, none, 0.5, 0.5, 0), DRY, 0);
    assert_near(level_at(heights, NULL, 0.5, 0.5, -INFINITY), DRY, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lake_is_exactly_level_up_to_its_bank),
        cmocka_unit_test(a_river_slopes_on_the_triangles_of_the_ground),
        cmocka_unit_test(the_surface_comes_down_to_the_ground_where_the_levels_end),
        cmocka_unit_test(the_higher_of_sea_and_river_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
