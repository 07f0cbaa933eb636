#include "proto/base/table.h"
#include "tests/unit/support/wire.h"

enum { KEYS = 200 };

static void run_against_array(uint32_t keys)
{
    static char values[2];
    void *model[KEYS] = {0};
    wg_table table = {0};
    int removals = 0;
    for (int step = 0; step < 5000; step++) {
        uint32_t key = dice_below(keys);
        void *value = dice_below(3) ? &values[dice_below(2)] : NULL;
        removals += model[key] && !value;
        model[key] = value;
        if (value)
            assert_true(wg_table_put(&table, -(uint64_t)key, value));
        else
            wg_table_remove(&table, -(uint64_t)key);
        size_t count = 0, cursor = 0;
        for (uint64_t i = 0; i < keys; i++) {
            assert_ptr_equal(wg_table_get(&table, -i), model[i]);
            count += model[i] != NULL;
        }
        assert_int_equal(table.count, count);
        while (wg_table_next(&table, &cursor))
            count--;
        assert_int_equal(count, 0);
    }
    assert_true(removals > 100);
    wg_table_free(&table);
}

static void a_table_behaves_as_an_array_of_its_keys(void **state)
{
    (void)state;
    dice_start();
    for (uint32_t keys = 3; keys <= KEYS; keys *= 2)
        run_against_array(keys);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_behaves_as_an_array_of_its_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
