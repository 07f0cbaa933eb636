#include "storage/sqlite/registry.h"

#include "storage/sqlite/format.h"
#include "tests/unit/support/scene.h"

enum { BATCHES = 300 };

/* Every third batch is empty. Their types are numbered in the order opposite to theirs. */
static void many_batches_with_extreme_values_come_back_as_they_were(void **state)
{
    (void)state;
    wg_sqlite_registry memory = {.registry.backend = &wg_sqlite_backend};
    wg_registry *registry = &memory.registry;
    wg_error error = {0};
    wg_arena arena = {0};
    wg_sql_connect(&registry->sql, "file::memory:", SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI, &error);
    wg_format_make_current(&registry->sql, 0, &error);
    registry->names = wg_names_on(&registry->sql);

    static wg_placement rows[BATCHES][2];
    static wg_batch batches[BATCHES];
    for (int i = BATCHES - 1; i >= 0; i--) {
        rows[i][0] = (wg_placement){(uint32_t)i, {1, 2, 3}, {4, 5, 6, 7}, 8};
        rows[i][1] =
            (wg_placement){UINT32_MAX, {INT32_MIN, INT32_MAX, -i}, {-32768, 32768, 0, -1}, INT32_MAX};
        const char *name = wg_arena_format(&arena, "rule%03d", i);
        batches[i] = (wg_batch){.type = {name, name, "rock", WG_PROP},
                                .origin = WG_BATCH_NEW,
                                .rows = rows[i],
                                .count = (size_t)i % 3};
        wg_number_of_type(&registry->names, &batches[i].type, &error);
    }
    wg_chunk stored = {.at = {-3, 4}};
    wg_chunk given = {.at = stored.at, .batches = batches, .batch_count = BATCHES};
    wg_registry_add_chunk(registry, &given, (wg_rule_set){"", 1}, &error);
    assert_int_equal(wg_registry_get_chunk(registry, true, &arena, &stored, &error), WG_OK);

    assert_int_equal(stored.batch_count, BATCHES / 3 * 2);
    const wg_batch *next = stored.batches;
    for (const wg_batch *batch = batches; batch < batches + BATCHES; batch++) {
        if (batch->count == 0)
            continue;
        assert_string_equal(next->type.source, batch->type.source);
        assert_int_equal(next->count, batch->count);
        assert_memory_equal((next++)->rows, batch->rows, batch->count * sizeof *batch->rows);
    }
    wg_arena_free(&arena);
    wg_names_forget(&registry->names);
    wg_sql_disconnect(&registry->sql);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_batches_with_extreme_values_come_back_as_they_were)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
