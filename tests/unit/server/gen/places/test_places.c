/* With WORLDGEN_THOROUGH=1 in the environment, the survey takes 1,000 seeds. */
#include "tests/unit/support/scene.h"

#include "proto/space/water.h"
#include "server/gen/ground/ground.h"
#include "server/gen/places/founding.h"
#include "server/gen/places/pads.h"
#include "server/gen/places/places.h"
#include "server/gen/places/tally.h"
#include "server/gen/regions/rivers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HILLS "terrain: {height: 90, noise: {wavelength: 900}, sea_level: 35}\n"
#define RIVERS                                                                                    \
    "terrain: {height: 160, noise: {wavelength: 2500}, sea_level: 55, erosion: {}, rivers: {}}\n" \
    "climate: {wet: {}}\n"                                                                        \
    "biomes: {plains: {climate: {wet: 0.3}}, forest: {climate: {wet: 0.8}}}\n"
#define FLAT "terrain: {height: 0}\n"
#define KIT "pieces: {wall: w, window: o, door: d, floor: f, roof: r, stairs: s}"
#define HAMLET                                                   \
    "buildings: {hut: {chance: 60%%, site_size: 40, " KIT "}}\n" \
    "settlements: {hamlet: {radius: [60, 100], buildings: {hut: {weight: 1}}}}\n"

static const wg_rect far_and_wide = {-4000, -4000, 4000, 4000};

static const wg_place_kind *kind_of(const scene *s, const char *name)
{
    const wg_place_kind *kind = WG_FIND(s->world->places, name);
    assert_non_null(kind);
    return kind;
}

/* `name` may be NULL, for all. */
static wg_places places_in(scene *s, const char *name, wg_rect rect)
{
    wg_places found;
    assert_true(wg_places_in(&s->generator, name ? kind_of(s, name) : NULL, rect, &found));
    return found;
}

static double between(const wg_place *a, const wg_place *b)
{
    return hypot(a->x - b->x, a->z - b->z);
}

static bool has(wg_places list, const wg_place *place)
{
    for (const wg_place *p = list.items; p && p < list.items + list.count; p++)
        if (p->id == place->id)
            return p->x == place->x && p->y == place->y && p->z == place->z && p->yaw == place->yaw &&
                   p->radius == place->radius;
    return false;
}

/* Why the world refuses to load, or NULL. Until the next call. */
static const char *refusal_of(scene *s)
{
    static wg_error error;
    const wg_place_kind *culprit;
    error = (wg_error){0};
    return wg_found_places(s->world, s->generator.kernels, &culprit, &error) == WG_OK ? NULL : error.message;
}

static void assert_none_overlap(wg_places all)
{
    for (const wg_place *a = all.items; a < all.items + all.count; a++)
        for (const wg_place *b = all.items; b < a; b++)
            assert_true(between(a, b) >= wg_place_reach(a) + wg_place_reach(b) - 1e-6);
}

/* On the triangles that clients get, after every stage. */
static void assert_dry_and_level(scene *s, const wg_place *place)
{
    double radius = place->kind->flatten;
    for (int i = 0; i < 40; i++) {
        double out = radius * (i % 5) / 4;
        wg_patch patch;
        wg_spot spot;
        assert_true(wg_spot_under(&s->generator, place->x + out * sin(i), place->z + out * cos(i), NULL,
                                  &patch, &spot));
        assert_near(wg_spot_slant(&spot).y, place->y, 1e-3);
        assert_true(place->y > s->world->terrain.sea_level);
        assert_true(!patch.ground.water || patch.ground.water[spot.sample] < place->y);
    }
}

/* Returns how many features stand round about. */
static size_t assert_unobstructed(scene *s, const wg_place *place)
{
    feature_list near = scene_features(s, wg_floor(place->x / 32) - 1, wg_floor(place->z / 32) - 1, 3, NULL);
    for (size_t i = 0; i < near.count; i++)
        if (hypot(near.items[i].position[0] - place->x, near.items[i].position[2] - place->z) <
            place->kind->flatten)
            fail_msg("%s stands on the spawn", near.items[i].id);
    return near.count;
}

static void check_altars(scene *s)
{
    wg_places altars = places_in(s, "altar", far_and_wide);
    assert_int_equal(altars.count, 3);
    for (const wg_place *altar = altars.items; altar < altars.items + 3; altar++) {
        assert_in_range(hypot(altar->x, altar->z), 500, 2000);
        assert_true(between(altar, &altars.items[(size_t)(altar - altars.items + 1) % 3]) >= 800);
        assert_true(altar->y >= 70 && altar->y <= 130);
    }
}

static void every_count_is_exact_and_the_spawn_is_safe(void **state)
{
    (void)state;
    int seeds = getenv("WORLDGEN_THOROUGH") ? 1000 : 4, refused = 0;
    size_t neighbours = 0;
    for (int seed = 0; seed < seeds; seed++) {
        scene *s = scene_of(
            "seed: %d\n" RIVERS HAMLET "features: {pine: {asset: pine, chance: 30%%}}\n"
            "places:\n"
            "  home: {count: 1, distance: 1500, settlement: hamlet, mask: 'water_distance < 150'}\n"
            "  spawn: {count: 1, distance: 1700, near: {home: [80, 140]}}\n"
            "  altar: {count: 3, distance: [500, 2000], apart: 800, altitude: [70, 130], flatten: 12}\n"
            "paths: {road: {between: [home, altar, spawn]}}",
            seed);
        const char *refusal = refusal_of(s);
        if (refusal) {
            print_message("seed %d: %s\n", seed, refusal);
            assert_contains(refusal, " were ruled out by ");
            refused++;
        } else {
            const wg_place *spawn = wg_spawn(&s->generator);
            wg_places home = places_in(s, "home", far_and_wide);
            assert_int_equal(home.count, 1);
            assert_in_range(between(spawn, home.items), 80, 140);
            assert_near(spawn->x + spawn->direction_x * between(spawn, home.items), home.items->x, 1e-3);
            check_altars(s);
            assert_none_overlap(places_in(s, NULL, far_and_wide));
            assert_dry_and_level(s, spawn);
            neighbours += assert_unobstructed(s, spawn);
        }
        scene_free(s);
    }
    print_message("%d of %d seeds were refused. For 1,000, set WORLDGEN_THOROUGH=1\n", refused, seeds);
    assert_true(refused <= seeds / 4 && neighbours > 100);
}

static void a_shortfall_names_what_ruled_out_most(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"count: 2, distance: 900, altitude: [500, 600]",
         "0 of 2. Of 4224 spots, 4224 were ruled out by `altitude`"},
        {"count: 1, distance: 900, slope: [80, 90]", "were ruled out by `slope`"},
        {"count: 1, distance: 900, mask: 'x > 5000'", "were ruled out by `mask`"},
        {"count: 1, distance: 900, mask: 'slope > 80'", "were ruled out by `mask`"},
        {"count: 1, distance: 900, biomes: odd", "were ruled out by `biomes`"},
        {"count: 3, distance: 900, apart: 1700", "were ruled out by `apart`"},
        {"count: 9, distance: 200, radius: 150", "were ruled out by `apart`, or the room"},
        {"count: 1, distance: 900, near: {far: 100}", "were ruled out by `near`"},
        {"count: 1, distance: 50}, keep: {at: [0, 0], radius: 100", "were ruled out by other places"},
    };
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        scene *s = scene_of("terrain: {height: 20}\nclimate: {c: {source: 0}}\n"
                            "biomes: {all-over: {climate: {c: 0}}, odd: {climate: {c: 1}}}\n"
                            "places: {far: {at: [9000, 0]}, p: {%s}}",
                            cases[i][0]);
        assert_contains(refusal_of(s), cases[i][1]);
        scene_free(s);
    }
}

static void only_those_that_ask_for_it_stand_in_water(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"count: 1, distance: 500", "4160 were ruled out by water"},
        {"at: [5, 6], flatten: 9", "water at [5, 6], or on its pad"},
        {"count: 1, distance: 500, water: allow, mask: water_depth > 9", NULL},
        {"at: [5, 6], water: allow", NULL}};
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        scene *s = scene_of("terrain: {height: 5, sea_level: 30}\nplaces: {wreck: {%s}}", cases[i][0]);
        if (cases[i][1])
            assert_contains(refusal_of(s), cases[i][1]);
        else
            assert_null(refusal_of(s));
        scene_free(s);
    }
}

/* Three that are 1,650 apart fit in a disc of 1,000 only near its rim, where the first choice seldom is. */
static void a_tight_count_is_met_by_backtracking(void **state)
{
    (void)state;
    for (int seed = 0; seed < 5; seed++) {
        scene *s = scene_of("seed: %d\n" FLAT "places: {p: {count: 3, distance: 1000, apart: 1650}}", seed);
        assert_null(refusal_of(s));
        wg_places all = places_in(s, "p", far_and_wide);
        assert_int_equal(all.count, 3);
        for (size_t i = 0; i < 3; i++)
            assert_true(between(&all.items[i], &all.items[(i + 1) % 3]) >= 1650);
        scene_free(s);
    }
}

#define CROWDED                                                         \
    "places:\n"                                                         \
    "  altar: {count: 40, distance: 3000, apart: 400, flatten: 20}\n"   \
    "  fort: {site_size: 900, chance: 70%%, apart: 500, flatten: 50}\n" \
    "  camp: {site_size: 400, flatten: 10}\n"                           \
    "  mill: {site_size: 900, near: {fort: [130, 200]}, flatten: 6}\n"

static void recurring_places_keep_their_chance_and_their_distances(void **state)
{
    (void)state;
    scene *s = scene_of(FLAT CROWDED);
    wg_places forts = places_in(s, "fort", (wg_rect){-8999, -8999, 8999, 8999});
    assert_in_range(forts.count, 400 * 0.62, 400 * 0.78);
    for (const wg_place *a = forts.items; a < forts.items + forts.count; a++)
        for (const wg_place *b = forts.items; b < a; b++)
            assert_true(between(a, b) >= 500 && a->id > b->id);
    wg_tally tally;
    assert_true(
        wg_tally_places(&s->generator, kind_of(s, "fort"), (wg_rect){-8999, -8999, 8999, 8999}, &tally));
    assert_int_equal(tally.squares, 400);
    assert_int_equal(tally.objections[WG_NO_OBJECTION], forts.count);
    assert_int_equal(tally.unlucky + tally.objections[WG_OBJECTS_OTHER_PLACE], 400 - forts.count);
    wg_places mills = places_in(s, "mill", far_and_wide);
    assert_true(mills.count > 40);
    for (const wg_place *mill = mills.items; mill < mills.items + mills.count; mill++) {
        double nearest = INFINITY;
        for (size_t i = 0; i < forts.count; i++)
            nearest = fmin(nearest, between(mill, &forts.items[i]));
        assert_in_range(nearest, 130, 200);
    }
    assert_none_overlap(places_in(s, NULL, far_and_wide));
    scene_free(s);
}

static void neither_order_nor_a_tiny_cache_changes_a_place(void **state)
{
    (void)state;
    scene *whole = scene_of(HILLS CROWDED), *piecemeal = scene_of(HILLS CROWDED);
    wg_places all = places_in(whole, NULL, (wg_rect){-1500, -1500, 1500, 1500});
    assert_true(all.count > 50);
    scene_set_cache(piecemeal, 1);
    for (size_t i = all.count; i-- > 0;) {
        const wg_place *place = &all.items[i];
        int32_t cx = wg_floor(place->x / 32), cz = wg_floor(place->z / 32);
        assert_true(
            has(places_in(piecemeal, NULL, (wg_rect){place->x, place->z, place->x, place->z}), place));
        wg_chunk one = scene_chunk(piecemeal, cx, cz), other = scene_chunk(whole, cx, cz);
        assert_int_equal(chunk_hash(&one), chunk_hash(&other));
        wg_arena_reset(&piecemeal->arena);
    }
    scene_free(whole);
    scene_free(piecemeal);
}

/* The new place lands on an old one, of each kind in turn. */
static void adding_a_place_moves_nothing_far_from_it(void **state)
{
    (void)state;
    scene *before = scene_of(HILLS CROWDED);
    wg_places old = places_in(before, NULL, far_and_wide);
    for (size_t i = 0; i < 12; i++) {
        wg_places targets =
            places_in(before, before->world->places.items[i % 4].name, (wg_rect){-2000, -2000, 2000, 2000});
        const wg_place *target = &targets.items[i / 4];
        scene *after = scene_of(HILLS CROWDED "  added: {at: [%f, %f], radius: 60}", target->x, target->z);
        wg_places now = places_in(after, NULL, far_and_wide);
        assert_false(has(now, target));
        assert_int_equal(places_in(after, "altar", far_and_wide).count, 40);
        assert_none_overlap(now);
        for (size_t k = 0; k < old.count; k++)
            assert_true(has(now, &old.items[k]) || between(&old.items[k], target) < 900);
        for (size_t k = 0; k < now.count; k++)
            assert_true(has(old, &now.items[k]) || between(&now.items[k], target) < 1300);
        scene_free(after);
    }
    scene_free(before);
}

static wg_grid grid_round(scene *s, double x, double z, double step, size_t side)
{
    int32_t first = -(int32_t)side / 2;
    return (wg_grid){wg_grid_positions(&s->arena, floor(x), first, step, side),
                     wg_grid_positions(&s->arena, floor(z), first, step, side), side, side};
}

/* Fails if a pad has wetted or dried a sample, or moved one that is wet. Returns how many are wet. */
static size_t assert_water_stays(scene *s, const wg_place *place)
{
    wg_grid grid = grid_round(s, place->x, place->z, 2, 100);
    wg_ground natural, padded;
    assert_true(wg_natural_ground(&s->generator, &grid, WG_CACHE_BLOCKS, &natural));
    assert_true(wg_padded_ground(&s->generator, &grid, WG_CACHE_BLOCKS, &padded));
    size_t wet = 0, moved = 0;
    for (size_t i = 0; i < grid.columns * grid.rows; i++) {
        double level = fmax(s->world->terrain.sea_level, natural.water ? natural.water[i] : WG_NO_WATER);
        assert_true(natural.heights[i] < level ? padded.heights[i] == natural.heights[i]
                                               : padded.heights[i] >= level);
        wet += natural.heights[i] < level;
        moved += natural.heights[i] != padded.heights[i];
    }
    assert_true(moved > 0);
    return wet;
}

static void a_pad_moves_no_water(void **state)
{
    (void)state;
    scene *s = scene_of(
        RIVERS "places:\n"
               "  ford: {count: 3, distance: 900, flatten: 40, water: allow, mask: water_distance < 5}\n"
               "  quay: {count: 3, distance: 3000, flatten: 40, water: allow, altitude: [54, 55]}");
    wg_places all = places_in(s, NULL, far_and_wide);
    assert_int_equal(all.count, 6);
    for (size_t i = 0; i < all.count; i++)
        assert_true(assert_water_stays(s, &all.items[i]) > 0);
    scene_free(s);
}

/* Returns how many of the huts have water between them and their mill. */
static size_t count_cut_off(const char *water)
{
    scene *s = scene_of(RIVERS "places:\n  mill: {count: 1, distance: 900, mask: water_distance < 15}\n"
                               "  hut: {count: 30, distance: 1200, near: {mill: [100, 200]}, water: %s}",
                        water);
    const wg_place *mill = places_in(s, "mill", far_and_wide).items;
    wg_places huts = places_in(s, "hut", far_and_wide);
    assert_int_equal(huts.count, 30);
    size_t cut_off = 0;
    for (const wg_place *hut = huts.items; hut < huts.items + huts.count; hut++) {
        float to_water = 1;
        for (int step = 0; step < 200 && to_water > 0; step++) {
            double x = hut->x + (mill->x - hut->x) * step / 200, z = hut->z + (mill->z - hut->z) * step / 200;
            assert_true(wg_water_distances(&s->generator, &x, &z, 1, &to_water));
        }
        cut_off += to_water == 0;
    }
    scene_free(s);
    return cut_off;
}

static void a_near_place_is_on_the_same_bank(void **state)
{
    (void)state;
    assert_int_equal(count_cut_off("avoid"), 0);
    assert_true(count_cut_off("allow") > 3);
}

static void a_pad_is_level_eased_and_the_same_on_any_grid(void **state)
{
    (void)state;
    scene *s = scene_of(HILLS CROWDED);
    const char *const names[] = {"altar", "fort", "camp"};
    for (size_t n = 0; n < WG_COUNT(names); n++) {
        const wg_place *place = places_in(s, names[n], far_and_wide).items;
        assert_dry_and_level(s, place);
        wg_grid fine = grid_round(s, place->x, place->z, 1, 240),
                coarse = grid_round(s, place->x, place->z, 8, 240);
        wg_ground near, far;
        assert_true(wg_ground_grid(&s->generator, &fine, &near));
        assert_true(wg_ground_grid(&s->generator, &coarse, &far));
        for (size_t row = 0; row < 240; row += 8)
            for (size_t column = 0; column < 240; column += 8)
                assert_true(near.heights[row * 240 + column] ==
                            far.heights[(105 + row / 8) * 240 + 105 + column / 8]);
        for (size_t i = 0; i + 1 < (size_t)240 * 240; i++)
            assert_true(i % 240 == 239 || fabsf(near.heights[i + 1] - near.heights[i]) < 1);
    }
    scene_free(s);
}

static void fixed_pads_that_meet_are_both_level(void **state)
{
    (void)state;
    scene *s = scene_of(
        "terrain: {height: 200}\nplaces: {keep: {at: [0, 0], flatten: 20}, spawn: {at: [30, 0], yaw: 90}}");
    assert_dry_and_level(s, places_in(s, "keep", far_and_wide).items);
    assert_dry_and_level(s, wg_spawn(&s->generator));
    assert_true(wg_spawn(&s->generator)->direction_x == 1 && wg_spawn(&s->generator)->direction_z == 0);
    scene_free(s);
}

static void mistakes_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"p: {}", "\"count\", \"at\" or \"site_size\" is missing"},
        {"p: {count: 1, at: [0, 0]}", "cannot both be given"},
        {"p: {count: 2}", "\"count\" needs \"distance\""},
        {"p: {count: 257, distance: 9}", "256"},
        {"p: {count: 1, distance: 9, chance: 5%}", "\"chance\" goes only with \"site_size\""},
        {"p: {site_size: 500, distance: 9}", "\"distance\" goes only with \"count\""},
        {"p: {at: [0, 0], slope: [0, 5]}", "\"slope\" helps to choose a spot"},
        {"p: {site_size: 500, apart: 500}", "apart 500 must be less than site_size 500"},
        {"p: {site_size: 150, settlement: hamlet}", "takes up 200 m"},
        {"p: {site_size: 500, settlement: hamlt}", "unknown settlement \"hamlt\"; did you mean \"hamlet\"?"},
        {"p: {site_size: 500, settlement: hamlet, building: hut}", "on the settlement's square"},
        {"p: {site_size: 500, settlement: hamlet, radius: 9}", "given by its settlement"},
        {"p: {site_size: 500, mask: path_distance}", "cannot use path_distance"},
        {"p: {site_size: 500, near: {q: 9}}", "unknown place \"q\""},
        {"p: {site_size: 500, near: {p: 90}}", "in a circle"},
        {"p: {site_size: 500, near: {q: 90}}, q: {site_size: 500, near: {p: 90}}", "in a circle"},
        {"p: {site_size: 500, near: {q: 50}}, q: {site_size: 500, settlement: hamlet}", "at least 62 m"},
        {"spawn: {site_size: 500}", "players start in one spot"},
        {"spawn: {at: [0, 0], water: allow}", "players start on dry ground"},
        {"spawn: {at: [0, 0], building: hut}", "might start in a wall"},
        {"p: {at: [0, 0], building: hut}, q: {at: [4, 0], building: hut}", "could run into that of p"},
        {"p: {at: [0, 0], prefab: vast}", "a member lies 600 m from its centre, over the limit of 512"},
        {"p: {at: [0, 0], prefab: wide, settlement: hamlet}", "beyond the settlement's least radius of 60"},
        {"hut: {at: [0, 0]}", "the name is taken in buildings"},
    };
    for (size_t i = 0; i < WG_COUNT(cases); i++)
        assert_contains(problems_of(FLAT HAMLET "prefabs: {wide: [{asset: a, position: [70, 0, 0]}],"
                                                "  vast: [{asset: a, position: [0, 0, 600]}]}\nplaces: {%s}",
                                    cases[i][0]),
                        cases[i][1]);
    assert_contains(problems_of("places: {p: {at: [0, 0]}}"), "no terrain to stand on");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_count_is_exact_and_the_spawn_is_safe),
        cmocka_unit_test(a_shortfall_names_what_ruled_out_most),
        cmocka_unit_test(only_those_that_ask_for_it_stand_in_water),
        cmocka_unit_test(a_tight_count_is_met_by_backtracking),
        cmocka_unit_test(recurring_places_keep_their_chance_and_their_distances),
        cmocka_unit_test(neither_order_nor_a_tiny_cache_changes_a_place),
        cmocka_unit_test(adding_a_place_moves_nothing_far_from_it),
        cmocka_unit_test(a_pad_moves_no_water),
        cmocka_unit_test(a_near_place_is_on_the_same_bank),
        cmocka_unit_test(a_pad_is_level_eased_and_the_same_on_any_grid),
        cmocka_unit_test(fixed_pads_that_meet_are_both_level),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
