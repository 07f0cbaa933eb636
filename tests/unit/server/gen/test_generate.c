/* Golden hashes: the generator's output, to the bit. If one changes, stored worlds no longer join new chunks,
 * and the generator needs a new version. */
#include "server/gen/base/simd.h"
#include "tests/unit/support/wire.h"

#include <inttypes.h>
#include <string.h>

enum { SIDE = 13, COUNT = SIDE * SIDE };

static const wg_chunk_coord areas[] = {{-6, -6}, {312487, -312500}};

typedef struct golden_world {
    const char *file;
    uint64_t hashes[WG_COUNT(areas)];
    wg_kind first_kind, end_kind; /* those that it is there to cover */
} golden_world;

static golden_world worlds[] = {
    {"tests/fixtures/golden.yaml", {0xea0e22eb9fd3944aU, 0x68972901a1d4c7eeU}, 0, WG_ROOF_SLOPE},
    {"tests/fixtures/golden_solids.yaml", {0x2e2ee542a2f54ee6U, 0xd54917cf064e308cU}, WG_ROOF_SLOPE, WG_DECK},
    {"tests/fixtures/golden_land.yaml", {0x4770756bbfb98d56U, 0x25ed6d003da33699U}, WG_PROP, WG_PROP + 1},
    {"tests/fixtures/golden_places.yaml", {0x345dfee50f5a7ceaU, 0x3230a744eaf8c567U}, WG_DECK, WG_KIND_COUNT},
};

static uint64_t hash_area(scene *world, wg_chunk_coord first, const int *order)
{
    uint64_t hashes[COUNT];
    scene_set_cache(world, 64 << 20); /* so that regions are built in this order, by these kernels */
    for (int i = 0; i < COUNT; i++) {
        wg_arena_reset(&world->arena);
        wg_chunk chunk = scene_chunk(world, first.x + order[i] % SIDE, first.z + order[i] / SIDE);
        hashes[order[i]] = chunk_hash(&chunk);
    }
    return wg_hash_bytes(0, hashes, sizeof hashes);
}

static void every_vector_path_gives_the_golden_bytes_in_any_order(void **state)
{
    const golden_world *golden = *state;
    scene *world = scene_of_file(golden->file);
    int orders[3][COUNT];
    dice_start();
    for (int i = 0; i < COUNT; i++) {
        uint32_t other = dice_below((uint32_t)i + 1);
        orders[0][i] = orders[1][COUNT - 1 - i] = orders[2][i] = i;
        orders[2][i] = orders[2][other];
        orders[2][other] = i;
    }
    for (size_t path = 0; wg_kernels_at(path); path++) {
        world->generator.kernels = wg_kernels_at(path);
        /* The order has nothing to do with the vector path, so only the first tries them all. */
        for (size_t i = 0; i < WG_COUNT(areas) * (path == 0 ? WG_COUNT(orders) : 1); i++) {
            uint64_t hash = hash_area(world, areas[i % WG_COUNT(areas)], orders[i / WG_COUNT(areas)]);
            if (hash != golden->hashes[i % WG_COUNT(areas)])
                fail_msg("in %s, area %zu is 0x%016" PRIx64 " on %s", golden->file, i % WG_COUNT(areas), hash,
                         wg_kernels_at(path)->name);
        }
    }
    scene_free(world);
}

static void the_golden_area_has_every_rule_and_every_kind(void **state)
{
    const golden_world *golden = *state;
    scene *world = scene_of_file(golden->file);
    feature_list all = scene_features(world, areas[0].x, areas[0].z, SIDE, NULL);
    const wg_placer *placers = world->world->placers.items;
    uint64_t kinds = 0, seen = 0;
    for (const wg_feature *feature = all.items; feature < all.items + all.count; feature++) {
        kinds |= UINT64_C(1) << feature->kind;
        seen |= UINT64_C(1) << ((const wg_placer *)WG_FIND(world->world->placers, feature->rule) - placers);
    }
    for (wg_kind kind = golden->first_kind; kind < golden->end_kind; kind++)
        assert_true(kinds >> kind & 1);
    for (size_t i = 0; i < world->world->placers.count; i++)
        if (!(seen >> i & 1))
            fail_msg("%s places nothing", placers[i].name);
    scene_free(world);
}

static void both_areas_of_the_golden_land_have_still_and_running_water(void **state)
{
    (void)state;
    scene *world = scene_of_file(worlds[2].file);
    for (size_t area = 0; area < WG_COUNT(areas); area++) {
        size_t still = 0, running = 0;
        for (int i = 0; i < COUNT; i++) {
            wg_arena_reset(&world->arena);
            wg_ground ground = scene_chunk(world, areas[area].x + i % SIDE, areas[area].z + i / SIDE).ground;
            for (size_t at = 0; ground.water && at < ground.columns * ground.rows; at++)
                if (ground.water[at] > ground.heights[at])
                    ++*(ground.flow[2 * at] || ground.flow[2 * at + 1] ? &running : &still);
        }
        assert_true(still > 100 && running > 100);
    }
    scene_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_vector_path_gives_the_golden_bytes_in_any_order, &worlds[0]),
        cmocka_unit_test_prestate(every_vector_path_gives_the_golden_bytes_in_any_order, &worlds[1]),
        cmocka_unit_test_prestate(every_vector_path_gives_the_golden_bytes_in_any_order, &worlds[2]),
        cmocka_unit_test_prestate(every_vector_path_gives_the_golden_bytes_in_any_order, &worlds[3]),
        cmocka_unit_test_prestate(the_golden_area_has_every_rule_and_every_kind, &worlds[0]),
        cmocka_unit_test_prestate(the_golden_area_has_every_rule_and_every_kind, &worlds[1]),
        cmocka_unit_test_prestate(the_golden_area_has_every_rule_and_every_kind, &worlds[2]),
        cmocka_unit_test_prestate(the_golden_area_has_every_rule_and_every_kind, &worlds[3]),
        cmocka_unit_test(both_areas_of_the_golden_land_have_still_and_running_water),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
