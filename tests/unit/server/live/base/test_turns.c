#include "server/live/base/turns.h"
#include "tests/unit/support/scene.h"

static void each_gets_the_same_time_whatever_a_turn_costs(void **state)
{
    (void)state;
    static const int64_t costs_us[] = {10, 700, 5000, 600000};
    wg_turns turns;
    wg_turn takers[WG_COUNT(costs_us)] = {0};
    int64_t had_us[WG_COUNT(costs_us)] = {0};
    wg_turns_init(&turns);
    for (size_t i = 0; i < WG_COUNT(takers); i++)
        wg_turns_join(&turns, &takers[i]);
    while (had_us[0] < 6000000) {
        wg_turn *turn = wg_turns_next(&turns);
        had_us[turn - takers] += costs_us[turn - takers];
        turn->spent_us += costs_us[turn - takers];
        wg_turns_join(&turns, turn);
    }
    for (size_t i = 1; i < WG_COUNT(takers); i++)
        assert_near((double)had_us[i], (double)had_us[0], (double)(costs_us[i] + WG_ROUND_US));
}

static void a_newcomer_goes_before_those_in_debt_who_still_go_if_alone(void **state)
{
    (void)state;
    wg_turns turns;
    wg_turn greedy = {0}, gone = {0}, newcomer = {0};
    wg_turns_init(&turns);
    wg_turns_join(&turns, &greedy);
    wg_turns_join(&turns, &gone);
    greedy.spent_us = 5000000;
    wg_turns_join(&turns, &newcomer);
    wg_turns_join(&turns, &newcomer);
    wg_turn_leave(&gone);
    assert_ptr_equal(wg_turns_next(&turns), &newcomer);
    assert_ptr_equal(wg_turns_next(&turns), &greedy);
    assert_null(wg_turns_next(&turns));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_gets_the_same_time_whatever_a_turn_costs),
        cmocka_unit_test(a_newcomer_goes_before_those_in_debt_who_still_go_if_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
