#include "tests/unit/support/placed.h"

#include "server/gen/scatter/base/slot.h"

static void members_of_places_that_share_a_cell_have_ids_of_their_own(void **state)
{
    (void)state;
    const char *const grids[] = {"cell_size: 2", "cell_size: 32",
                                 "chunk_size: 1024\nsample_size: 8\ncell_size: 8"};
    for (size_t i = 0; i < WG_COUNT(grids); i++) {
        scene *s =
            scene_of("%s\n" FLAT "prefabs: {heap: [stone, {asset: stone, position: [0, 1, 0]}, flag]}\n"
                     "places: {cairn: {count: 200, distance: 25, prefab: heap, flatten: 0, radius: 1}}",
                     grids[i]);
        feature_list all = scene_features(s, -1, -1, 2, NULL);
        assert_int_equal(all.count, 600);
        uint32_t side = (uint32_t)s->world->cells_per_side;
        size_t later_tries = 0;
        EACH(f, all)
        {
            assert_true(f == all.items || strcmp(f->id, f[-1].id) != 0);
            uint32_t place = key_of(f) % WG_MAX_TRIES_PER_CHUNK;
            assert_int_equal(place % side,
                             floor(f->position[0] / s->world->cell_size) - home_of(f).x * (double)side);
            assert_int_equal(wg_slot_face(key_of(f)), WG_ON_FLOOR);
            later_tries += place >= side * side;
        }
        assert_true(later_tries > 0);
        scene_free(s);
    }
}

static void a_small_radius_loses_no_member(void **state)
{
    (void)state;
    for (int chunk_size = 16; chunk_size <= 128; chunk_size *= 2) {
        scene *s = scene_of(
            "chunk_size: %d\n" FLAT
            "prefabs: {ring: [a, {asset: b, position: [40, 0, 0]}, {asset: c, position: [-40, 0, 0]}]}\n"
            "places: {henge: {at: [8, 8], prefab: ring, radius: 5, flatten: 0}}",
            chunk_size);
        assert_int_equal(scene_features(s, -2, -2, 6, NULL).count, 3);
        scene_free(s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_of_places_that_share_a_cell_have_ids_of_their_own),
        cmocka_unit_test(a_small_radius_loses_no_member),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
