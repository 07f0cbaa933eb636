#include "proto/base/hash.h"
#include "server/live/lights/shadows.h"
#include "tests/unit/support/scene.h"

enum { RIVALS = 1500 };

/* Every light that is high beats every one that is low, and no shadow goes spare. */
static void check_winners(const wg_light_mark *marks, const uint64_t *ranks, size_t budget)
{
    size_t high = 0, low = 0;
    uint64_t weakest_high = 0, strongest_low = UINT64_MAX;
    for (size_t i = 0; i < RIVALS; i++) {
        uint64_t order = ranks[i] * RIVALS + marks[i].key;
        if (marks[i].contends && marks[i].tier == WG_LIGHT_HIGH) {
            high++;
            weakest_high = order > weakest_high ? order : weakest_high;
        } else if (marks[i].contends) {
            low++;
            strongest_low = order < strongest_low ? order : strongest_low;
        }
    }
    assert_true(low > 0 ? high == budget : high <= budget);
    assert_true(weakest_high <= strongest_low);
}

static void the_lowest_ranks_win_as_rivals_come_and_go_and_the_budget_changes(void **state)
{
    (void)state;
    static wg_light_mark marks[RIVALS];
    static uint64_t ranks[RIVALS];
    wg_sight sight = {.marks = marks};
    wg_shadows shadows = {0};
    wg_buffer changed = {0};
    for (uint64_t step = 0; step < 30000; step++) {
        uint64_t dice = wg_mix(step + 1);
        uint32_t slot = (uint32_t)(dice % RIVALS);
        wg_shadows_leave(&shadows, &marks[slot]);
        if (dice >> 20 & 3) {
            marks[slot] = (wg_light_mark){.key = slot, .tier = dice >> 24 & 1 ? WG_LIGHT_HIGH : WG_LIGHT_LOW};
            ranks[slot] = (dice >> 32) % 500;
            wg_shadows_enter(&shadows, (wg_mark_ref){&sight, slot}, (double)ranks[slot]);
        }
        size_t budget = (size_t[]){0, 1000, 8, 400, RIVALS}[step / 500 % 5];
        wg_shadows_settle(&shadows, budget, &changed);
        check_winners(marks, ranks, budget);
    }
    assert_true(changed.size / sizeof(wg_mark_ref) > 30000);
    wg_buffer_free(&changed);
    wg_shadows_free(&shadows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lowest_ranks_win_as_rivals_come_and_go_and_the_budget_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
