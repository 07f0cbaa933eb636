#include "tests/unit/support/placed.h"

#include "server/gen/base/simd.h"
#include "server/gen/generate.h"
#include "server/gen/scatter/candidates/sweep.h"

enum { MOST_SIDE = 37, ROOM = MOST_SIDE * MOST_SIDE + WG_MAX_LANES };

static wg_sweep rolled(const wg_kernels *kernels, wg_sweep sweep, wg_cells cells, uint64_t *slots,
                       wg_cell_coord *at)
{
    sweep.slots = slots;
    sweep.cells = at;
    kernels->roll(&sweep, &cells);
    return sweep;
}

/* The vector kernels estimate a roll first, so the hardest case is one that only just wins, or only just
 * loses. */
static void a_roll_wins_up_to_the_very_last_bit(void **state)
{
    (void)state;
    static uint64_t slots[2][ROOM];
    static wg_cell_coord at[2][ROOM];
    size_t rare = 0;
    for (uint64_t seed = 0; seed < 600; seed++) {
        wg_dice dice = wg_dice_for(seed, 0);
        wg_sweep sweep = {.seed = seed, .every = wg_throw_between(&dice, 1, 3), .highest = UINT64_MAX};
        int32_t columns = wg_throw_between(&dice, 1, MOST_SIDE), rows = wg_throw_between(&dice, 1, MOST_SIDE);
        int32_t x = wg_throw_between(&dice, -40, 10) + (int32_t)(seed % 3) * 5000000 - 5000000, z = -x / 2;
        wg_cells cells = {{x, z}, {x + (columns - 1) * sweep.every, z + (rows - 1) * sweep.every}};
        wg_sweep all = rolled(wg_kernels_named("scalar", NULL), sweep, cells, slots[0], at[0]);
        assert_int_equal(all.count, columns * rows);
        sweep.highest = all.slots[wg_throw_between(&dice, 0, columns * rows - 1)] - seed % 2;
        rare += sweep.highest < UINT64_MAX / 16;
        for (size_t k = 0; wg_kernels_at(k); k++) {
            wg_sweep some = rolled(wg_kernels_at(k), sweep, cells, slots[1], at[1]);
            size_t count = 0;
            for (size_t i = 0; i < all.count; i++) {
                if (all.slots[i] > sweep.highest)
                    continue;
                assert_int_equal(some.slots[count], all.slots[i]);
                assert_memory_equal(&some.cells[count++], &all.cells[i], sizeof *all.cells);
            }
            assert_int_equal(some.count, count);
        }
    }
    assert_true(rare > 20);
}

static void add_row(void *context, const wg_rule *rule, const wg_batch *batch, wg_vec3 normal)
{
    (void)rule, (void)normal;
    uint64_t *sum = context;
    *sum += wg_hash_bytes(0, &batch->rows[batch->count - 1], sizeof *batch->rows);
}

/* A trace finds candidates one by one, and an observer has them posed one by one. */
static void the_kernels_place_what_the_plain_functions_do(void **state)
{
    (void)state;
    scene *s = scene_of(
        "chunk_size: 21\ncell_size: 1\nsample_size: 0.7\n" HOUSES TWO_BIOMES
        "collections: {some: {pick: [x, {asset: y, weight: 2}, x]}}\n"
        "features: {"
        "  a: {asset: a, chance: 0.6, per_cell: 3, biomes: damp, rotation: random_yaw, align: 0.4,"
        "    scale: [0.5, 2], offset: [-0.3, 0.2], slope: [2, 30], on_occupied: alongside},"
        "  b: {collection: some, chance: 0.5, cluster: {size: 9}, spacing: 1.2, rotation: yaw8, align: 1},"
        "  c: {asset: c, chance: 0.1, every: 2, biomes: dry, rotation: random, altitude: [20, 40]},"
        "  d: {asset: d, chance: 0.5, target: home, surface: wall, offset: 0.1}}");
    for (size_t k = 0; wg_kernels_at(k); k++) {
        s->generator.kernels = wg_kernels_at(k);
        uint64_t sum = 0, observed = 0;
        size_t counts[4] = {0};
        wg_trace traces[4] = {{0}};
        for (int32_t i = 0; i < 25; i++) {
            wg_chunk chunk = {.at = {(i % 5 - 2) * 3, (i / 5 - 2) * 3}, .rules_run.names = ""};
            assert_true(wg_chunk_generate(&s->generator, WG_MAKE_ALL, &chunk));
            for (const wg_batch *batch = chunk.batches; batch < chunk.batches + chunk.batch_count; batch++) {
                for (size_t row = 0; !wg_is_piece(batch->type.kind) && row < batch->count; row++) {
                    sum += wg_hash_bytes(0, &batch->rows[row], sizeof *batch->rows);
                    counts[batch->type.rule[0] - 'a']++;
                }
            }
            assert_true(wg_chunk_observe(&s->generator, chunk.at, &(wg_observer){add_row, &observed, 0}));
            for (size_t rule = 0; rule < WG_COUNT(traces); rule++) {
                traces[rule].rule = &s->world->features.items[rule];
                assert_true(wg_chunk_trace(&s->generator, chunk.at, &traces[rule]));
            }
        }
        assert_int_equal(sum, observed);
        for (size_t rule = 0; rule < WG_COUNT(traces); rule++) {
            assert_true(counts[rule] > 10);
            assert_int_equal(counts[rule], traces[rule].counts[WG_PASSED]);
        }
    }
    scene_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_roll_wins_up_to_the_very_last_bit),
        cmocka_unit_test(the_kernels_place_what_the_plain_functions_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
