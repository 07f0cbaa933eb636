#include "tests/unit/server/gen/settlements/village_check.h"

#include "server/gen/places/places.h"

#define GENTLE \
    "terrain: {height: 60, sea_level: 14, noise: {wavelength: 1500, octaves: 4}, rivers: {density: 3}}\n"
#define HILLY                                                                                            \
    "terrain: {height: 150, sea_level: 30, noise: {wavelength: 1100, octaves: 5}, erosion: {}, rivers: " \
    "{density: 3}}\n"

#define STYLES                                                                                      \
    "climate: {wet: {wavelength: 900}}\n"                                                           \
    "biomes: {meadow: {climate: {wet: 0.5}}, dirt: {climate: painted}, soil: {climate: painted}}\n" \
    "buildings:\n"                                                                                  \
    "  cottage: {width: [3, 6], depth: [3, 4], footprints: [rectangle, L],\n"                       \
    "            pieces: &kit {wall: w, window: o, door: d, floor: f, roof: r}}\n"                  \
    "  barn: {width: [4, 5], depth: [5, 7], pieces: *kit}\n"                                        \
    "  chapel: {width: [5, 6], depth: [8, 10], pieces: *kit}\n"                                     \
    "  inn: {width: [7, 9], depth: [5, 7], footprints: [U, L], storeys: 2, pieces: *kit}\n"

/* It is left open for more keys. */
#define HAMLET                                                                                      \
    STYLES "settlements:\n"                                                                         \
           "  hamlet:\n"                                                                            \
           "    biome: dirt\n"                                                                      \
           "    buildings: {chapel: {count: 1}, inn: {count: 2}, cottage: {weight: 3}, barn: {}}\n" \
           "    plots: {garden: {behind: cottage, chance: 70%%, biome: soil}, field: {count: [3, 6]}}\n"

#define VILLAGES "places: {village: {site_size: 900, settlement: hamlet}}\n"
#define ONE_VILLAGE "places: {village: {at: [0, 0], settlement: hamlet}}\n"
#define ROADS "paths: {highway: {between: [village], biome: dirt, bridge: {deck: planks, pier: post}}}\n"
#define PROPS                                                                              \
    "assets: {tree: {size: [1, 5, 1]}, lantern: {size: [1, 3, 1]}}\n"                      \
    "features:\n"                                                                          \
    "  fence: {asset: fence, along: [hamlet.garden, hamlet.field], step: 2, join: true}\n" \
    "  lantern: {asset: lantern, along: hamlet, step: 20, side: alternate}\n"              \
    "  well: {asset: well, target: hamlet.square, placement: center}\n"                    \
    "  tree: {asset: tree, chance: 2%%, target: [terrain, village]}\n"

static bool is_thorough(void)
{
    return getenv("WORLDGEN_THOROUGH") != NULL;
}

/* They are counted square by square, in rows of 16. */
static wg_place nth_village(scene *s, size_t index)
{
    for (int square = 0; square < 4096; square++) {
        int column = square % 16, row = square / 16;
        wg_rect rect = {column * 900.0, row * 900.0, column * 900.0 + 899, row * 900.0 + 899};
        wg_places found;
        assert_true(wg_places_in(&s->generator, WG_FIND(s->world->places, "village"), rect, &found));
        if (found.count > 0 && index-- == 0)
            return found.items[0];
    }
    fail_msg("there are too few settlements");
    return (wg_place){0};
}

static const wg_town_plan *nth_plan(scene *s, size_t index)
{
    wg_place place = nth_village(s, index);
    const wg_town_plan *plan = wg_town_plan_of(&s->generator, &place);
    assert_non_null(plan);
    return plan;
}

typedef struct tally {
    size_t villages, buildings, fences, with_road, with_water;
} tally;

static village checked_village(scene *s, size_t index, tally *seen)
{
    wg_arena_reset(&s->arena);
    village v = village_at(s, nth_village(s, index));
    check_buildings(&v);
    block_cells(&v);
    seen->with_road += walk_about(&v);
    check_doors(&v);
    bool has_water = false;
    for (int i = 0; i < v.chunks_per_side * v.chunks_per_side; i++)
        has_water |= v.chunks[i].ground.water != NULL;
    seen->villages++;
    seen->with_water += has_water;
    seen->buildings += count_buildings(&v, NULL);
    seen->fences += count_asset(v.features, "fence");
    return v;
}

static void every_building_is_there_and_clear_and_can_be_walked_to(void **state)
{
    (void)state;
    scene *lands[] = {scene_of(GENTLE HAMLET VILLAGES ROADS PROPS),
                      scene_of(HILLY HAMLET VILLAGES ROADS PROPS)};
    for (size_t land = 0; land < WG_COUNT(lands); land++) {
        tally seen = {0};
        for (size_t i = 0; i < (is_thorough() ? 100U : 3U); i++) {
            village v = checked_village(lands[land], i, &seen);
            assert_int_equal(count_buildings(&v, "chapel"), 1);
            assert_int_equal(count_buildings(&v, "inn"), 2);
        }
        print_message("%zu settlements, %zu with a road and %zu by water; %zu buildings and %zu fences. "
                      "WORLDGEN_THOROUGH=1 checks 100\n",
                      seen.villages, seen.with_road, seen.with_water, seen.buildings, seen.fences);
        assert_true(seen.with_road > 0 && seen.with_water > 0);
        assert_true(seen.buildings > 10 * seen.villages && seen.fences > 50 * seen.villages);
        scene_free(lands[land]);
    }
}

static void it_holds_at_the_limits_of_its_keys(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"", "    radius: 70\n    density: 100%\n    street_width: 2\n    square_size: 4\n"},
        {"", "    radius: 110\n    street_width: 10\n    grade: 5%\n"},
        {"sample_size: 2\n", "    radius: 90\n    grade: 30%\n"},
        {"sample_size: 4\n", "    radius: 110\n"},
        {"sample_size: 0.5\n", "    radius: 60\n"}};
    for (size_t c = 0; c < WG_COUNT(cases); c++) {
        scene *s = scene_of("%s" HILLY HAMLET "%s" VILLAGES PROPS, cases[c][0], cases[c][1]);
        tally seen = {0};
        for (size_t i = 0; i < (is_thorough() ? 30U : 1U); i++) {
            village v = checked_village(s, i, &seen);
            assert_int_equal(count_buildings(&v, "chapel"), 1);
            assert_int_equal(count_buildings(&v, "inn"), 2);
        }
        scene_free(s);
    }
}

/* The least radius that the world file allows must really be enough. */
static void required_buildings_fit_the_least_radius(void **state)
{
    (void)state;
    const char *const crowds[] = {"chapel: {count: 1}, inn: {}, cottage: {}",
                                  "chapel: {count: 1}, inn: {count: 3}, cottage: {count: 6}",
                                  "chapel: {}, inn: {count: 2}, cottage: {count: 20}",
                                  "chapel: {}, inn: {}, cottage: {count: 64}"};
    for (size_t c = 0; c < WG_COUNT(crowds); c++) {
#define CROWDED  \
    HILLY STYLES \
        "settlements: {hamlet: {radius: %d, buildings: {barn: {}, %s}, biome: soil}}\n" VILLAGES ROADS
        const char *problem = strstr(problems_of(CROWDED, 20, crowds[c]), "a radius of ");
        assert_non_null(problem);
        scene *s = scene_of(CROWDED, (int)strtol(problem + strlen("a radius of "), NULL, 10), crowds[c]);
        for (size_t i = 0; i < (is_thorough() ? 100U : 2U); i++) {
            wg_arena_reset(&s->arena);
            size_t missing = nth_plan(s, i)->missing;
            if (missing > 0)
                fail_msg("settlement %zu of {%s} lacks %zu", i, crowds[c], missing);
        }
        scene_free(s);
    }
}

static void it_is_the_same_in_any_order_and_with_a_tiny_cache(void **state)
{
    (void)state;
    enum { SIDE = 6, CHUNKS = SIDE * SIDE };
    scene *warm = scene_of(HILLY HAMLET VILLAGES ROADS PROPS),
          *cold = scene_of(HILLY HAMLET VILLAGES ROADS PROPS);
    scene_set_cache(cold, 1);
    for (size_t index = 0; index < (is_thorough() ? 10U : 1U); index++) {
        wg_place place = nth_village(warm, index);
        wg_chunk_coord first = wg_chunk_at(place.x - 80, place.z - 80, 32);
        uint64_t hashes[CHUNKS];
        for (int i = 0; i < CHUNKS; i++) {
            wg_chunk chunk = scene_chunk(warm, first.x + i % SIDE, first.z + i / SIDE);
            hashes[i] = chunk_hash(&chunk);
        }
        for (int turn = 0; turn < 2; turn++) {
            int i = (CHUNKS / 2 + 3 + turn * 29 + 7 * (int)index) % CHUNKS;
            wg_arena_reset(&cold->arena);
            wg_chunk chunk = scene_chunk(cold, first.x + i % SIDE, first.z + i / SIDE);
            assert_int_equal(chunk_hash(&chunk), hashes[i]);
        }
        wg_arena_reset(&warm->arena);
    }
    scene_free(warm);
    scene_free(cold);
}

static void weights_share_out_the_lots_and_the_middle_is_densest(void **state)
{
    (void)state;
    scene *s = scene_of(FLAT HAMLET "    radius: 120\n" VILLAGES);
    double cottages = 0, barns = 0, inner = 0, outer = 0;
    for (size_t i = 0; i < 30; i++) {
        wg_place place = nth_village(s, i);
        const wg_town_plan *plan = nth_plan(s, i);
        for (const wg_lot *lot = plan->lots.items; lot < plan->lots.items + plan->lots.count; lot++) {
            double distance = hypot(lot->rect.middle.x - place.x, lot->rect.middle.z - place.z);
            cottages += strcmp(lot->style->kit.name, "cottage") == 0;
            barns += strcmp(lot->style->kit.name, "barn") == 0;
            inner += distance < 50;
            outer += distance >= 50 && distance < 100;
            if (strcmp(lot->style->kit.name, "chapel") == 0)
                assert_true(distance < 42);
        }
    }
    assert_near(barns / (barns + cottages), 0.25, 0.05);
    /* The ring has three times the area of the middle. */
    assert_true(outer > 0 && inner > 1.3 * outer / 3);
    scene_free(s);
}

static void density_and_radius_add_houses(void **state)
{
    (void)state;
    const char *const keys[] = {"radius: 100\n    density: 0", "radius: 100\n    density: 0.5",
                                "radius: 100\n    density: 1", "radius: 400\n    density: 1"};
    size_t fewer = 3;
    for (size_t i = 0; i < WG_COUNT(keys); i++) {
        scene *s = scene_of(FLAT HAMLET "    %s\n" ONE_VILLAGE, keys[i]);
        size_t count = nth_plan(s, 0)->lots.count;
        assert_true(count > fewer);
        fewer = count;
        scene_free(s);
    }
    assert_true(fewer > 400);
}

static void mistakes_are_named(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"buildings: {cotage: {}}", "unknown building \"cotage\"; did you mean \"cottage\"?"},
        {"radius: 100", "\"buildings\" is missing"},
        {"buildings: {}", "it has no buildings"},
        {"buildings: {barn: {weight: 0}}", "it has no buildings"},
        {"buildings: {barn: {}}, radius: 900", "400"},
        {"buildings: {barn: {}}, biome: dirty", "unknown biome \"dirty\"; did you mean \"dirt\"?"},
        {"buildings: {barn: {}}, grade: 90%", "grade must be from 2% to 40%"},
        {"buildings: {barn: {}}, square_size: 6", "square_size 6 is under 8, which is twice street_width"},
        {"buildings: {barn: {count: 40}, inn: {count: 40}}", "add up to 80, over the limit of 64"},
        {"buildings: {inn: {count: 30}}, radius: 50", "the buildings that have a count need a radius of"},
        {"buildings: {barn: {}}, plots: {yard: {behind: inn}}",
         "unknown building of this settlement \"inn\""},
        {"buildings: {barn: {}}, plots: {yard: }", "\"behind\" or \"count\" is missing"},
        {"buildings: {barn: {}}, plots: {yard: {count: 2, chance: 50%}}", "chance is for a plot `behind`"},
        {"buildings: {barn: {}}, plots: {square: {count: 1}}", "every settlement has a \"square\" already"},
    };
    for (size_t i = 0; i < WG_COUNT(cases); i++)
        assert_contains(problems_of(FLAT STYLES "settlements: {hamlet: {%s}}\n", cases[i][0]), cases[i][1]);
    assert_contains(problems_of("sample_size: 8\n" FLAT HAMLET), "streets need a sample_size of 4 or less");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_building_is_there_and_clear_and_can_be_walked_to),
        cmocka_unit_test(it_holds_at_the_limits_of_its_keys),
        cmocka_unit_test(required_buildings_fit_the_least_radius),
        cmocka_unit_test(it_is_the_same_in_any_order_and_with_a_tiny_cache),
        cmocka_unit_test(weights_share_out_the_lots_and_the_middle_is_densest),
        cmocka_unit_test(density_and_radius_add_houses),
        cmocka_unit_test(mistakes_are_named),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
