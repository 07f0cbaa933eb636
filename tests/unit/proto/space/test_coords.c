#include "tests/unit/support/wire.h"

enum { REACH = 14 };

/* In whole metres, with the world's edge worked out anew. */
static bool holds(const wg_disc *disc, int64_t cx, int64_t cz)
{
    int64_t size = (int64_t)disc->chunk_size, sum = 0;
    const int64_t axes[2][2] = {{cx * size, (int64_t)disc->x}, {cz * size, (int64_t)disc->z}};
    for (size_t i = 0; i < 2; i++) {
        int64_t low = axes[i][0], point = axes[i][1];
        if (low > 10000000 || low + size <= -10000000)
            return false;
        int64_t gap = point < low ? low - point : point > low + size ? point - low - size : 0;
        sum += gap * gap;
    }
    return disc->radius >= 0 && (double)sum <= disc->radius * disc->radius;
}

static wg_disc disc_near(double x, double z, double size)
{
    wg_disc disc = {.chunk_size = size};
    disc.x = x + floor(dice_between(-4, 4) * size);
    disc.z = z + floor(dice_between(-4, 4) * size);
    disc.radius = floor(dice_between(-1, 8) * size);
    return disc;
}

static void discs_and_walks_agree_with_brute_force(void **state)
{
    (void)state;
    dice_start();
    const double places[] = {0, -1000, 1e7, -1e7}, sizes[] = {1, 7, 32};
    size_t skipped = 0, empty = 0, covering = 0;
    for (int round = 0; round < 2400; round++) {
        double x = places[round % 4], z = places[round / 4 % 4], size = sizes[round % 3];
        wg_disc disc = disc_near(x, z, size);
        wg_disc except = disc_near(x, z, size);
        wg_disc_walk walk = wg_disc_walk_start(&disc, &except);
        uint64_t count = 0;
        bool covers = true;
        int32_t middle_x = (int32_t)(x / size), middle_z = (int32_t)(z / size);
        for (int32_t cz = middle_z - REACH; cz <= middle_z + REACH; cz++) {
            for (int32_t cx = middle_x - REACH; cx <= middle_x + REACH; cx++) {
                bool held = holds(&disc, cx, cz);
                assert_int_equal(wg_disc_holds(&disc, (wg_chunk_coord){cx, cz}), held);
                count += held;
                covers &= held || !holds(&except, cx, cz);
                if (held && holds(&except, cx, cz))
                    skipped++;
                else if (held)
                    assert_true(wg_disc_walk_next(&walk) && walk.at.x == cx && walk.at.z == cz);
            }
        }
        assert_false(wg_disc_walk_next(&walk));
        assert_int_equal(wg_disc_count(&disc), count);
        assert_true(covers || !walk.covers);
        covering += walk.covers && wg_disc_count(&except) > 0;
        empty += count == 0;
    }
    assert_true(skipped > 0 && empty > 0 && covering > 0);
}

static void division_rounds_toward_minus_infinity(void **state)
{
    (void)state;
    for (int32_t value = -70; value <= 70; value++) {
        int32_t expected = (int32_t)floor(value / 32.0);
        assert_int_equal(wg_floor_div(value, 32), expected);
        assert_int_equal(wg_floor_mod(value, 32), value - expected * 32);
        assert_int_equal(wg_chunk_at(value + 0.5, 0, 32).x, expected);
    }
}

static void the_edge_is_in_the_world_and_nan_is_not(void **state)
{
    (void)state;
    assert_int_equal(wg_check_in_world("it", 1e7, -1e7, &(wg_error){0}), WG_OK);
    assert_int_equal(wg_check_in_world("it", 0, -1e7 - 0.01, &(wg_error){0}), WG_INVALID);
    assert_int_equal(wg_check_in_world("it", NAN, 0, &(wg_error){0}), WG_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(discs_and_walks_agree_with_brute_force),
        cmocka_unit_test(division_rounds_toward_minus_infinity),
        cmocka_unit_test(the_edge_is_in_the_world_and_nan_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
