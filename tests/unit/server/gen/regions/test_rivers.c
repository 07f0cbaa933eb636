/* Rivers are judged from outside, by what a client gets: their lines, and the samples of the ground.
 * WORLDGEN_THOROUGH=1 surveys five seeds of 1,000 km² of each land. */
#include "proto/space/water.h"
#include "server/gen/ground/ground.h"
#include "server/gen/regions/rivers.h"
#include "server/world/definition/memo.h"
#include "tests/unit/support/scene.h"

#include <stdlib.h>

#define SLOPE "biomes: {land: {curve: [[0, 0, 1, 1], [1, 1, 1, 1]]}}\n"
#define CONTINENT \
    "height: 700, sea_level: 190, noise: {wavelength: 9000, octaves: 8, gain: 0.47}, erosion: {}"
#define HILLS "height: 120, noise: {wavelength: 1500, octaves: 5}"

static scene *land_of(int seed, const char *terrain, const char *rivers)
{
    return scene_of("seed: %d\nterrain: {%s, rivers: {%s}}\n" SLOPE, seed, terrain, rivers);
}

typedef struct survey {
    size_t stretches, points, shores, calm_banks, springs, springs_to_sea;
    size_t dry, rising, leaks, tilted, broken, lost;
} survey;

static void fault(size_t *count, const char *what, double x, double z, double by)
{
    if (++*count <= 5)
        print_message("%s at %.0f %.0f, by %.3f\n", what, x, z, by);
}

/* The world's own samples around a rectangle. */
static wg_patch patch_over(const wg_generator *generator, wg_rect rect)
{
    double size = generator->world->sample_size;
    wg_patch patch = {wg_floor(rect.min_x / size) - 4, wg_floor(rect.min_z / size) - 4, size, 1 / size, {0}};
    assert_true(wg_ground_map(generator, patch.first_x * size, patch.first_z * size, size,
                              (size_t)((rect.max_x - rect.min_x) / size) + 10,
                              (size_t)((rect.max_z - rect.min_z) / size) + 10, &patch.ground));
    return patch;
}

static bool water_at(const wg_patch *patch, double sea_level, double x, double z, double *level)
{
    wg_spot spot;
    assert_true(wg_patch_find(patch, x, z, &spot));
    const wg_ground *ground = &patch->ground;
    return wg_water_over(
        &(wg_water_spot){ground->heights, ground->water, ground->columns, spot.sample, spot.u, spot.v},
        sea_level, level);
}

static bool is_wet(const wg_ground *ground, size_t i)
{
    return ground->water && ground->water[i] > ground->heights[i];
}

static double speed_at(const wg_ground *ground, size_t i)
{
    return hypot(ground->flow[2 * i], ground->flow[2 * i + 1]) / WG_FLOW_STEPS;
}

/* Still water is level, and calm water has no lower dry ground beside it. */
static void check_samples(const wg_patch *patch, double sea_level, survey *found)
{
    const wg_ground *ground = &patch->ground;
    for (size_t row = 1; row + 1 < ground->rows; row++) {
        for (size_t column = 1; column + 1 < ground->columns; column++) {
            size_t i = row * ground->columns + column;
            if (!is_wet(ground, i) || speed_at(ground, i) > 1)
                continue;
            double x = (patch->first_x + (double)column) * patch->sample_size;
            double z = (patch->first_z + (double)row) * patch->sample_size;
            for (size_t around = 0; around < 9; around++) {
                size_t other = i + around / 3 * ground->columns + around % 3 - ground->columns - 1;
                double below = ground->water[i] - ground->heights[other];
                double step = fabsf(ground->water[i] - ground->water[other]);
                if (is_wet(ground, other)) {
                    if (speed_at(ground, i) == 0 && speed_at(ground, other) == 0 && step > 0)
                        fault(&found->tilted, "a lake is not level", x, z, step);
                } else if (ground->heights[other] >= sea_level) {
                    found->calm_banks++;
                    if (below >= 0.25)
                        fault(&found->leaks, "dry ground is under the water beside it", x, z, below);
                }
            }
        }
    }
}

/* Walks the line about every metre. */
static void check_line(const wg_generator *generator, const wg_stretch *stretch, survey *found)
{
    double sea_level = generator->world->terrain.sea_level;
    wg_patch patch = patch_over(generator, stretch->bounds);
    double lowest = INFINITY, level = 0;
    for (const wg_river_point *at = stretch->points; at + 1 < stretch->points + stretch->count; at++) {
        assert_true(at[1].level <= at->level);
        int steps = (int)hypot(at[1].x - at->x, at[1].z - at->z) + 1;
        for (int step = 0; step <= steps; step++, found->points++) {
            double x = at->x + (at[1].x - at->x) * step / steps;
            double z = at->z + (at[1].z - at->z) * step / steps;
            if (!water_at(&patch, sea_level, x, z, &level)) {
                fault(&found->dry, "a river is dry", x, z, 0);
                continue;
            }
            if (level > lowest + 0.01)
                fault(&found->rising, "a river rises", x, z, level - lowest);
            lowest = level > lowest + 0.01 ? level : fmin(lowest, level);
        }
    }
    const wg_river_point *last = &stretch->points[stretch->count - 1];
    wg_spot spot;
    assert_true(wg_patch_find(&patch, last->x, last->z, &spot));
    bool arrives = stretch->end == WG_INTO_SEA    ? fabs(level - sea_level) < 0.01
                   : stretch->end == WG_INTO_LAKE ? fabs(level - last->level) < 0.01 &&
                                                        speed_at(&patch.ground, wg_spot_nearest(&spot)) < 0.4
                                                  : stretch->next != 0;
    if (!arrives)
        fault(&found->lost, "a river ends in neither a lake nor the sea", last->x, last->z,
              level - last->level);
    check_samples(&patch, sea_level, found);
}

static int compare_ids(const void *id, const void *stretch)
{
    uint64_t a = *(const uint64_t *)id, b = ((const wg_stretch *)stretch)->id;
    return (a > b) - (a < b);
}

static const wg_stretch *stretch_named(wg_stretches all, uint64_t id)
{
    return all.count ? bsearch(&id, all.items, all.count, sizeof *all.items, compare_ids) : NULL;
}

static wg_rect square_at(double x, double z, double side)
{
    return (wg_rect){x - side / 2, z - side / 2, x + side / 2, z + side / 2};
}

/* Follows a river to its end, however far that is. */
static void follow(const wg_generator *generator, wg_stretches known, const wg_stretch *stretch,
                   survey *found)
{
    for (int steps = 0; stretch->next; steps++) {
        assert_true(steps < 10000); /* or it loops */
        const wg_river_point *last = &stretch->points[stretch->count - 1];
        const wg_stretch *next = stretch_named(known, stretch->next);
        for (int side = 2000; !next; side *= 2) {
            assert_true(side < 100000 && wg_rivers_in(generator, square_at(last->x, last->z, side), &known));
            next = stretch_named(known, stretch->next);
        }
        bool joins =
            stretch->end == WG_INTO_LAKE || (next->points->x == last->x && next->points->z == last->z);
        if (!joins || next->points->level != last->level)
            fault(&found->broken, "a stretch does not meet the next", last->x, last->z,
                  next->points->level - last->level);
        stretch = next;
    }
    found->springs++;
    found->springs_to_sea += stretch->end == WG_INTO_SEA;
}

/* Finds shores on a coarse map, and looks closely at each. */
static void check_shores(const wg_generator *generator, wg_rect rect, survey *found)
{
    enum { STEP = 48 };
    size_t side = (size_t)((rect.max_x - rect.min_x) / STEP);
    wg_ground map;
    assert_true(wg_ground_map(generator, rect.min_x, rect.min_z, STEP, side, side, &map));
    wg_arena arena = {0};
    wg_generator own = wg_generator_over(generator, &arena);
    for (size_t row = 0; row + 1 < side; row++) {
        for (size_t column = 0; column + 1 < side; column++) {
            int still = 0;
            for (size_t corner = 0; corner < 4; corner++) {
                size_t i = (row + corner / 2) * side + column + corner % 2;
                still += is_wet(&map, i) && speed_at(&map, i) == 0;
            }
            if (still == 0 || still == 4)
                continue;
            wg_arena_reset(&arena);
            wg_patch patch = patch_over(&own, square_at(rect.min_x + ((double)column + 0.5) * STEP,
                                                        rect.min_z + ((double)row + 0.5) * STEP, STEP));
            check_samples(&patch, generator->world->terrain.sea_level, found);
            found->shores++;
        }
    }
    wg_arena_free(&arena);
}

static void survey_square(scene *s, wg_rect rect, survey *found)
{
    wg_stretches all;
    assert_true(wg_rivers_in(&s->generator, rect, &all));
    bool *is_fed = WG_ZEROED(&s->arena, bool, all.count);
    for (size_t i = 0; i < all.count; i++)
        if (stretch_named(all, all.items[i].next))
            is_fed[stretch_named(all, all.items[i].next) - all.items] = true;
    wg_arena arena = {0};
    wg_generator own = wg_generator_over(&s->generator, &arena);
    for (size_t i = 0; i < all.count; i++, found->stretches++) {
        wg_arena_reset(&arena);
        check_line(&own, &all.items[i], found);
        if (!is_fed[i])
            follow(&own, all, &all.items[i], found);
    }
    wg_arena_free(&arena);
    check_shores(&s->generator, rect, found);
    scene_free(s);
}

static bool is_thorough(void)
{
    return getenv("WORLDGEN_THOROUGH") != NULL;
}

static void expect_sound(const survey *found)
{
    print_message("%zu stretches, %zu points, %zu shores, %zu calm banks; %zu of %zu springs reach the sea\n",
                  found->stretches, found->points, found->shores, found->calm_banks, found->springs_to_sea,
                  found->springs);
    print_message("dry %zu, rising %zu, leaks %zu, tilted %zu, broken %zu, lost %zu\n", found->dry,
                  found->rising, found->leaks, found->tilted, found->broken, found->lost);
    assert_true(found->stretches > 20 && found->calm_banks > 1000);
    assert_int_equal(found->dry + found->rising + found->leaks + found->tilted + found->broken + found->lost,
                     0);
}

/* The last seed is surveyed 9,000 km out. */
static survey survey_land(const char *terrain, const char *rivers, double small_side)
{
    survey found = {0};
    int seeds = is_thorough() ? 5 : 2;
    for (int seed = 1; seed <= seeds; seed++) {
        double middle = seed == seeds ? 9e6 : 0;
        survey_square(land_of(seed, terrain, rivers),
                      square_at(middle, -middle, is_thorough() ? 31623 : small_side), &found);
    }
    expect_sound(&found);
    return found;
}

static void a_continents_rivers_run_down_to_the_sea(void **state)
{
    (void)state;
    survey found = survey_land(CONTINENT, "", 6000);
    assert_true(found.springs_to_sea >= 0.85 * (double)found.springs);
}

static void without_a_sea_rivers_end_in_lakes(void **state)
{
    (void)state;
    survey found = survey_land(HILLS, "", 5000);
    assert_true(found.shores > 50 && found.springs > 10);
}

static void steep_flat_and_terraced_land_drains_too(void **state)
{
    (void)state;
    survey found = {0};
    const char *lands[][2] = {
        {"height: 2500, sea_level: 400, noise: {wavelength: 4000, octaves: 8}, erosion: {}", ""},
        {"height: 0", "spacing: 80"},
        {"height: 400, noise: {wavelength: 4000}, base: 'terrace(noise, 5, 0.9)'", "cut: 0, lakes: 100%"},
    };
    for (size_t i = 0; i < WG_COUNT(lands); i++)
        survey_square(land_of(1, lands[i][0], lands[i][1]), square_at(0, 0, is_thorough() ? 12000 : 2500),
                      &found);
    expect_sound(&found);
}

static wg_stretches rivers_of(scene *s, double side)
{
    wg_stretches all;
    assert_true(wg_rivers_in(&s->generator, square_at(0, 0, side), &all));
    return all;
}

static double length_of(const wg_stretch *stretch)
{
    double length = 0;
    for (const wg_river_point *at = stretch->points; at + 1 < stretch->points + stretch->count; at++)
        length += hypot(at[1].x - at->x, at[1].z - at->z);
    return length;
}

/* A liking for the axes of a square or a hexagonal grid would show in the fourth or the sixth harmonic. */
static void rivers_favour_no_direction(void **state)
{
    (void)state;
    double total = 0, harmonics[7][2] = {{0}};
    for (int seed = 1; seed <= (is_thorough() ? 60 : 6); seed++) {
        scene *s = land_of(seed, CONTINENT, "");
        wg_stretches all = rivers_of(s, 31623);
        for (const wg_stretch *stretch = all.items; stretch < all.items + all.count; stretch++) {
            for (const wg_river_point *at = stretch->points; at + 1 < stretch->points + stretch->count;
                 at++) {
                double length = hypot(at[1].x - at->x, at[1].z - at->z);
                double angle = atan2(at[1].z - at->z, at[1].x - at->x);
                total += length;
                for (int i = 1; i <= 6; i++) {
                    harmonics[i][0] += length * cos(i * angle);
                    harmonics[i][1] += length * sin(i * angle);
                }
            }
        }
        scene_free(s);
    }
    for (int i = 1; i <= 6; i++) {
        double strength = hypot(harmonics[i][0], harmonics[i][1]) / total;
        print_message("harmonic %d: %.4f\n", i, strength);
        /* The first two mostly tell which way these few lands happen to slope. */
        assert_true(strength < (i <= 2 && !is_thorough() ? 0.06 : 0.03));
    }
}

static void rivers_join_widen_and_meander_where_it_is_flat(void **state)
{
    (void)state;
    scene *s = land_of(1, CONTINENT, "width: [4, 30]");
    wg_stretches all = rivers_of(s, 20000);
    double lengths[2] = {0}, chords[2] = {0}, widest = 0;
    size_t joins = 0;
    for (const wg_stretch *stretch = all.items; stretch < all.items + all.count; stretch++) {
        const wg_river_point *first = stretch->points, *last = first + stretch->count - 1;
        double gradient = (first->level - last->level) / length_of(stretch);
        if (gradient < 0.005 || gradient > 0.06) {
            lengths[gradient > 0.06] += length_of(stretch);
            chords[gradient > 0.06] += hypot(last->x - first->x, last->z - first->z);
        }
        const wg_stretch *next = stretch_named(all, stretch->next);
        joins += next && next->points->width > 1.5 * last->width;
        widest = fmax(widest, first->width);
    }
    assert_true(joins > 20);
    assert_true(widest > 15 && widest <= 30);
    print_message("sinuosity: %.2f where flat, %.2f where steep\n", lengths[0] / chords[0],
                  lengths[1] / chords[1]);
    assert_true(lengths[0] / chords[0] > 1.2 && lengths[1] / chords[1] < 1.1);
    scene_free(s);
}

static void density_gives_more_rivers_and_lakes_more_lakes(void **state)
{
    (void)state;
    const char *keys[] = {"density: 1, lakes: 0", "density: 3, lakes: 0", "density: 1, lakes: 100%"};
    size_t stretches[3], inlets[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        scene *s = land_of(1, CONTINENT, keys[i]);
        wg_stretches all = rivers_of(s, 20000);
        stretches[i] = all.count;
        for (size_t at = 0; at < all.count; at++)
            inlets[i] += all.items[at].end == WG_INTO_LAKE;
        scene_free(s);
    }
    assert_true(stretches[1] > 2 * stretches[0]);
    assert_true(inlets[0] == 0 && inlets[2] > 5);
}

/* Where a river runs into a lake. */
static wg_river_point inlet_in(scene *s, double x, double z)
{
    wg_stretches all;
    assert_true(wg_rivers_in(&s->generator, square_at(x, z, 8000), &all));
    size_t i = 0;
    while (i < all.count && (all.items[i].end != WG_INTO_LAKE || length_of(&all.items[i]) < 80))
        i++;
    assert_true(i < all.count);
    return all.items[i].points[all.items[i].count / 2];
}

#define BANKED                                                                    \
    "terrain: {" HILLS ", erosion: {}, rivers: {biome: reeds, bank_width: 30}}\n" \
    "biomes: {land: {curve: [[0, 0], [1, 1]]}, reeds: {climate: painted}}"

static void expect_same_sample(const wg_ground *a, size_t i, const wg_ground *b, size_t j)
{
    const int8_t still[2] = {0};
    assert_memory_equal(a->heights + i, b->heights + j, sizeof(float));
    assert_true((a->water ? a->water[i] : WG_NO_WATER) == (b->water ? b->water[j] : WG_NO_WATER));
    assert_memory_equal(a->flow ? a->flow + 2 * i : still, b->flow ? b->flow + 2 * j : still, 2);
    assert_memory_equal(a->biome_ids + 4 * i, b->biome_ids + 4 * j, 4);
    assert_memory_equal(a->biome_weights + 4 * i, b->biome_weights + 4 * j, 4);
}

static void a_point_has_the_same_bits_on_any_grid_and_with_a_tiny_cache(void **state)
{
    (void)state;
    enum { SIDE = 200, STEP = 5 };
    scene *s = scene_of(BANKED);
    scene *cramped = scene_of(BANKED);
    wg_memo_destroy(cramped->world->regions);
    cramped->world->regions = wg_memo_create(0);
    wg_river_point inlet = inlet_in(s, 9e6, -9e6);
    double x = floor(inlet.x) - 500, z = floor(inlet.z) - 500;
    wg_ground whole, part;
    assert_true(wg_ground_map(&s->generator, x, z, STEP, SIDE, SIDE, &whole));
    assert_true(wg_ground_map(&cramped->generator, x, z, 3 * STEP, SIDE / 3, SIDE / 3, &part));
    assert_true(wg_memo_stats_of(cramped->world->regions).evictions > 0);
    size_t wet = 0;
    for (size_t i = 0; i < part.columns * part.rows; i++)
        expect_same_sample(&whole, 3 * (i / part.columns * SIDE + i % part.columns), &part, i);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i += 7) {
        size_t row = i / SIDE;
        assert_true(wg_ground_map(&s->generator, x + (double)(i % SIDE) * STEP, z + (double)row * STEP, 1, 1,
                                  1, &part));
        expect_same_sample(&whole, i, &part, 0);
        wet += is_wet(&whole, i);
    }
    assert_true(wet > 100);
    scene_free(cramped);
    scene_free(s);
}

static double to_wet_sample(const wg_ground *ground, size_t from)
{
    double least = INFINITY;
    size_t from_row = from / ground->columns, from_column = from % ground->columns;
    for (size_t row = 0; row < ground->rows; row++)
        for (size_t column = 0; column < ground->columns; column++)
            if (is_wet(ground, row * ground->columns + column))
                least =
                    fmin(least, hypot((double)row - (double)from_row, (double)column - (double)from_column));
    return least;
}

static void distances_and_banks_follow_the_wet_samples(void **state)
{
    (void)state;
    enum { SIDE = 360, FIRST = 60, STEP = 20, ACROSS = 12, COUNT = ACROSS * ACROSS };
    scene *s = scene_of(BANKED);
    wg_river_point inlet = inlet_in(s, 0, 0);
    double x = floor(inlet.x) - SIDE / 2.0, z = floor(inlet.z) - SIDE / 2.0, xs[COUNT], zs[COUNT];
    wg_ground ground;
    assert_true(wg_ground_map(&s->generator, x, z, 1, SIDE, SIDE, &ground));
    for (int i = 0; i < COUNT; i++) {
        int column = FIRST + i % ACROSS * STEP, row = FIRST + i / ACROSS * STEP;
        xs[i] = x + column;
        zs[i] = z + row;
    }
    float distances[COUNT], alone;
    assert_true(wg_water_distances(&s->generator, xs, zs, COUNT, distances));
    wg_biome_set reeds = {{0}};
    wg_biome_set_add(&reeds, 1);
    size_t in = 0, beside = 0, away = 0;
    for (size_t i = 0; i < COUNT; i++) {
        assert_true(wg_water_distances(&s->generator, xs + i, zs + i, 1, &alone) && alone == distances[i]);
        size_t sample = (size_t)((zs[i] - z) * SIDE + xs[i] - x);
        double truth = to_wet_sample(&ground, sample);
        assert_near(fmin(distances[i], FIRST), fmin(truth, FIRST), 5 + 0.1 * fmin(truth, FIRST));
        unsigned share = wg_ground_share(&ground, sample, &reeds);
        assert_true(truth > 0 || distances[i] == 0);
        assert_true(truth > 2 || share == 255);
        assert_true(truth < 36 || share == 0);
        in += truth == 0;
        beside += truth > 0 && share > 0;
        away += truth >= 36;
    }
    assert_true(in > 3 && beside > 3 && away > 3);
    scene_free(s);
}

static void mistakes_in_the_keys_are_named(void **state)
{
    (void)state;
    assert_contains(problems_of("terrain: {height: 9, rivers: {width: [3, 60]}}"),
                    "60 is over the limit of 40");
    assert_contains(problems_of("sample_size: 16\nterrain: {height: 9, rivers: {}}"),
                    "160 is under the limit of 256");
    assert_contains(problems_of("terrain: {height: 9, rivers: {bank_width: 5}}"), "there is no \"biome\"");
    assert_contains(problems_of("terrain: {height: 9, rivers: {biome: lend}}\n" SLOPE), "\"land\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_continents_rivers_run_down_to_the_sea),
        cmocka_unit_test(without_a_sea_rivers_end_in_lakes),
        cmocka_unit_test(steep_flat_and_terraced_land_drains_too),
        cmocka_unit_test(rivers_favour_no_direction),
        cmocka_unit_test(rivers_join_widen_and_meander_where_it_is_flat),
        cmocka_unit_test(density_gives_more_rivers_and_lakes_more_lakes),
        cmocka_unit_test(a_point_has_the_same_bits_on_any_grid_and_with_a_tiny_cache),
        cmocka_unit_test(distances_and_banks_follow_the_wet_samples),
        cmocka_unit_test(mistakes_in_the_keys_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
