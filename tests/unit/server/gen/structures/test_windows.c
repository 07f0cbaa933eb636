#include "tests/unit/support/scene.h"

#include "server/gen/structures/windows.h"

#include <string.h>

enum { LONGEST = 12, STOREYS = 3, TRIALS = 6000 };

typedef struct facade {
    int length;
    uint8_t slots[STOREYS * 64];
} facade;

/* `doors` has a bit for each slot. */
static facade place(wg_windows windows, int seed, int length, unsigned doors)
{
    facade f = {.length = length};
    memset(f.slots, WG_WALL, sizeof f.slots);
    for (int i = 0; i < length && i < LONGEST; i++)
        if (doors >> i & 1)
            f.slots[i] = WG_DOOR;
    wg_place_windows(&windows, wg_dice_for((uint64_t)seed, 0), f.slots, length, STOREYS);
    return f;
}

static unsigned mask_of(const facade *f, int storey, wg_kind kind)
{
    unsigned mask = 0;
    for (int i = 0; i < f->length; i++)
        mask |= (unsigned)(f->slots[storey * f->length + i] == kind) << i;
    return mask;
}

static bool has_three(unsigned mask)
{
    return mask & mask >> 1 & mask >> 2;
}

/* About a quarter of the slots. */
static unsigned some_doors(int seed, int length)
{
    uint64_t bits = wg_mix((uint64_t)seed);
    return (unsigned)(bits & bits >> 32) & ((1U << length) - 1);
}

/* In whole numbers, with halves rounded up. */
static int quota(int percent, int length, unsigned doors)
{
    return (percent * (length - __builtin_popcount(doors)) + 50) / 100;
}

static bool can_avoid_three(int length, unsigned doors, int count)
{
    for (unsigned mask = 0; mask < 1U << length; mask++)
        if (!(mask & doors) && !has_three(mask) && __builtin_popcount(mask) == count)
            return true;
    return false;
}

static void streak_has_its_rates_and_never_three_in_a_row(void **state)
{
    (void)state;
    /* By the two slots before: a bit for each that is a window. */
    double tries[4] = {0}, windows[4] = {0};
    for (int seed = 0; seed < TRIALS; seed++) {
        facade f = place((wg_windows){WG_STREAK, 1.0 / 3, .boost = 1.5}, seed, 30, 0);
        for (int storey = 0; storey < STOREYS; storey++) {
            unsigned mask = mask_of(&f, storey, WG_WINDOW);
            for (int i = 2; i < 30; i++) {
                tries[mask >> (i - 2) & 3]++;
                windows[mask >> (i - 2) & 3] += mask >> i & 1;
            }
        }
    }
    double plain = (windows[1] + windows[2]) / (tries[1] + tries[2]);
    print_message("windows: %.4f, and %.4f after two walls\n", plain, windows[0] / tries[0]);
    assert_near(plain, 1.0 / 3, 0.005);
    assert_near(windows[0] / tries[0], 0.5, 0.005);
    assert_true(tries[3] > 1000);
    assert_near(windows[3], 0, 0);
}

static void a_door_breaks_a_streak(void **state)
{
    (void)state;
    facade f = place((wg_windows){WG_STREAK, 1, .boost = 1.5}, 0, 8, 0x02);
    assert_int_equal(mask_of(&f, 0, WG_WINDOW), 0x6d);
    assert_int_equal(mask_of(&f, 0, WG_DOOR), 0x02);
}

static void quota_and_balanced_give_the_exact_count(void **state)
{
    (void)state;
    int impossible = 0;
    for (int seed = 0; seed < 4 * TRIALS; seed++) {
        int length = 1 + seed / 4 % LONGEST, percent = seed / 48 % 21 * 5;
        unsigned doors = some_doors(seed, length);
        wg_windows windows = {seed & 1 ? WG_BALANCED : WG_QUOTA, percent / 100.0, .aligned = seed & 2};
        facade f = place(windows, seed, length, doors);
        for (int storey = 0; storey < STOREYS; storey++, doors = 0) {
            unsigned mask = mask_of(&f, storey, WG_WINDOW);
            assert_int_equal(mask_of(&f, storey, WG_DOOR), doors);
            assert_int_equal(__builtin_popcount(mask), quota(percent, length, doors));
            if (windows.algorithm == WG_BALANCED && has_three(mask)) {
                assert_false(can_avoid_three(length, doors, __builtin_popcount(mask)));
                impossible++;
            }
        }
    }
    assert_true(impossible > 100);
}

static void quota_breaks_up_pairs_where_the_counts_allow(void **state)
{
    (void)state;
    int at_left = 0, at_right = 0;
    for (int seed = 0; seed < TRIALS; seed++) {
        facade f = place((wg_windows){WG_QUOTA, .chance = 0.25}, seed, 12, 0);
        unsigned mask = mask_of(&f, 0, WG_WINDOW);
        assert_false(has_three(mask));
        at_left += __builtin_popcount(mask & 0x3f);
        at_right += __builtin_popcount(mask >> 6);
    }
    assert_near((double)at_left / at_right, 1, 0.1);
}

static void variation_strays_evenly_and_no_farther(void **state)
{
    (void)state;
    int by_count[LONGEST + 1] = {0};
    for (int seed = 0; seed < TRIALS; seed++) {
        facade f = place((wg_windows){seed & 1 ? WG_BALANCED : WG_QUOTA, 0.5, .variation = 2}, seed, 10, 0);
        by_count[__builtin_popcount(mask_of(&f, 0, WG_WINDOW))]++;
    }
    for (int count = 0; count <= LONGEST; count++) {
        bool allowed = count >= 3 && count <= 7;
        assert_near(by_count[count], allowed ? TRIALS / 5.0 : 0, allowed ? 125 : 0);
    }
}

static void aligned_storeys_differ_only_above_doors(void **state)
{
    (void)state;
    int exceptions = 0, added = 0;
    for (int seed = 0; seed < 3 * TRIALS; seed++) {
        int length = 1 + seed / 3 % LONGEST;
        unsigned doors = some_doors(seed, length);
        wg_windows windows = {(wg_window_algorithm)(seed % 3), 0.45, 1.5, 1, true};
        facade f = place(windows, seed, length, doors);
        unsigned ground = mask_of(&f, 0, WG_WINDOW), upper = mask_of(&f, 1, WG_WINDOW);
        assert_int_equal(mask_of(&f, 2, WG_WINDOW), upper);
        assert_false(windows.algorithm == WG_STREAK && has_three(upper));
        added += (upper & doors) != 0;
        if ((upper & ~doors) != ground) {
            assert_int_equal(windows.algorithm, WG_BALANCED);
            exceptions++;
        }
    }
    assert_true(added > 100);
    assert_in_range(exceptions, 0, TRIALS / 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streak_has_its_rates_and_never_three_in_a_row),
        cmocka_unit_test(a_door_breaks_a_streak),
        cmocka_unit_test(quota_and_balanced_give_the_exact_count),
        cmocka_unit_test(quota_breaks_up_pairs_where_the_counts_allow),
        cmocka_unit_test(variation_strays_evenly_and_no_farther),
        cmocka_unit_test(aligned_storeys_differ_only_above_doors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
