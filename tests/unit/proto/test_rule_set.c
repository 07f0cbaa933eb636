#include "tests/unit/support/wire.h"

/* In strcmp order, and many a prefix of the next. */
static const char *const names[] = {"A", "a", "a-b", "a.b", "ab", "abc", "é"};

static const char *set_of(unsigned bits, wg_arena *arena)
{
    const char *chosen[WG_COUNT(names)];
    size_t count = 0;
    for (size_t i = WG_COUNT(names); i-- > 0;)
        if (bits >> i & 1)
            chosen[count++] = names[i];
    return wg_rule_set_make(chosen, count, arena);
}

static void sets_behave_as_bit_masks(void **state)
{
    (void)state;
    wg_arena arena = {0};
    assert_string_equal(set_of(0x13, &arena), "A a ab ");
    for (unsigned a = 0; a < 1U << WG_COUNT(names); a++) {
        const char *set = set_of(a, &arena);
        for (size_t i = 0; i < WG_COUNT(names); i++)
            assert_int_equal(wg_rule_set_has(set, names[i]), a >> i & 1);
        assert_false(wg_rule_set_has(set, "") || wg_rule_set_has(set, "b"));
        for (unsigned b = 0; b < 1U << WG_COUNT(names); b++)
            assert_string_equal(wg_rule_set_union(set, set_of(b, &arena), &arena), set_of(a | b, &arena));
        wg_arena_reset(&arena);
    }
    wg_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sets_behave_as_bit_masks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
