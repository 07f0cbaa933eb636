#include "tests/unit/support/scene.h"

#include "server/gen/base/simd.h"
#include "server/gen/terrain/land.h"

#include <string.h>

#define FIELDS "climate: {a: {wavelength: 300, octaves: 2}, b: {wavelength: 300, octaves: 2}}\n"

/* A regular hexagon around the middle of climate space. */
#define HEXAGON                                                                               \
    "terrain: {height: 100, noise: {wavelength: 500, octaves: 2}}\n" FIELDS "biomes:\n"       \
    "  p: {climate: {a: 0.8, b: 0.5}, curve: 0.1}\n"                                          \
    "  q: {climate: {a: 0.65, b: 0.759807621}, curve: [[0, 0.5], [0.4, 2, 1, -1], [1, 1]]}\n" \
    "  r: {climate: {a: 0.35, b: 0.759807621}, curve: 0.4}\n"                                 \
    "  s: {climate: {a: 0.2, b: 0.5}, curve: 1.6}\n"                                          \
    "  t: {climate: {a: 0.35, b: 0.240192379}, curve: [[0, 0], [1, 1, 2, 0]]}\n"              \
    "  u: {climate: {a: 0.65, b: 0.240192379}, curve: 1.1}\n"

static wg_grid grid_of(scene *s, double x, double z, double step, size_t side)
{
    return (wg_grid){wg_grid_positions(&s->arena, x, 0, step, side),
                     wg_grid_positions(&s->arena, z, 0, step, side), side, side};
}

static wg_ground land_of(scene *s, wg_grid grid)
{
    wg_ground land;
    assert_true(wg_land_sample(&s->generator, &grid, &land));
    return land;
}

static const float *field_of(scene *s, size_t field, wg_grid grid)
{
    return wg_even_noise(&s->generator, &s->world->climate.items[field].noise, &grid);
}

static void assert_same_samples(const wg_ground *a, size_t at, const wg_ground *b, size_t count)
{
    assert_memory_equal(a->heights + at, b->heights, count * 4);
    assert_memory_equal(a->biome_ids + at * 4, b->biome_ids, count * 4);
    assert_memory_equal(a->biome_weights + at * 4, b->biome_weights, count * 4);
}

static void a_point_has_the_same_bits_in_any_grid_and_on_every_kernel(void **state)
{
    (void)state;
    scene *s = scene_of(HEXAGON);
    const double starts[] = {-300, 9999000, -1e7};
    for (size_t n = 0; n < WG_COUNT(starts); n++) {
        wg_grid grid = grid_of(s, starts[n], starts[n], 7.3, 131);
        wg_ground whole = land_of(s, grid);
        for (size_t k = 0; wg_kernels_at(k); k++) {
            s->generator.kernels = wg_kernels_at(k);
            wg_ground again = land_of(s, grid);
            assert_same_samples(&whole, 0, &again, 131 * 131);
            for (size_t i = 0; i < 131 * 131; i += 11) {
                size_t count = i % 131 < 120 ? 1 + i % 10 : 1;
                wg_ground part = land_of(s, (wg_grid){grid.xs + i % 131, grid.zs + i / 131, count, 1});
                assert_same_samples(&whole, i, &part, count);
            }
        }
    }
    scene_free(s);
}

typedef struct step {
    double height, x, z;
} step;

/* Between two neighbouring samples, in a square around a point. */
static step largest_step(scene *s, step around, double width, double spacing)
{
    size_t side = (size_t)lround(width / spacing) + 1;
    wg_grid grid = grid_of(s, around.x - width / 2, around.z - width / 2, spacing, side);
    const float *h = land_of(s, grid).heights;
    step largest = {0};
    for (size_t i = 0; i + side < side * side; i++) {
        double height = fmaxf(fabsf(h[i + side] - h[i]), (i + 1) % side ? fabsf(h[i + 1] - h[i]) : 0);
        if (height > largest.height)
            largest = (step){height, grid.xs[i % side], grid.zs[i / side]};
    }
    return largest;
}

/* Whether each biome of the hexagon is somewhere the nearest. */
static bool holds_all_six(scene *s, wg_grid grid)
{
    const float *a = field_of(s, 0, grid), *b = field_of(s, 1, grid);
    unsigned sectors = 0;
    for (size_t i = 0; i < grid.columns * grid.rows; i++)
        sectors |= 1U << (lround(atan2(b[i] - 0.5, a[i] - 0.5) / 1.04719755) + 6) % 6;
    return sectors == 0x3f;
}

static void a_junction_of_six_biomes_has_no_cliff(void **state)
{
    (void)state;
    scene *s = scene_of(HEXAGON);
    wg_grid search = grid_of(s, 0, 0, 2, 500);
    const float *a = field_of(s, 0, search), *b = field_of(s, 1, search);
    int junctions = 0;
    for (size_t at = 0; at < 500 * 500 && junctions < 3; at++) {
        if (hypot(a[at] - 0.5, b[at] - 0.5) > 0.004)
            continue;
        double x = search.xs[at % 500] - 4, z = search.zs[at / 500] - 4;
        if (!holds_all_six(s, grid_of(s, x, z, 0.1, 81)))
            continue;
        /* A cliff would give ratios of 1. The slope peaks at a crease, which coarse samples straddle, and at
         * a millimetre rounding adds a little. */
        step middle = {.x = x + 4, .z = z + 4};
        step coarse = largest_step(s, middle, 8, 0.1), fine = largest_step(s, middle, 8, 0.01);
        step finest = largest_step(s, fine, 0.4, 0.001);
        print_message("%.3f m, then %.2f and %.2f times smaller\n", coarse.height,
                      coarse.height / fine.height, fine.height / finest.height);
        assert_true(coarse.height / fine.height > 7);
        assert_near(fine.height / finest.height, 10, 2);
        junctions++;
        at += 10 * 500;
    }
    assert_int_equal(junctions, 3);
    scene_free(s);
}

static void weights_sum_to_255_heaviest_first_and_pack(void **state)
{
    (void)state;
    enum { COUNT = 301 * 301 };
    scene *s = scene_of(HEXAGON);
    wg_ground land = land_of(s, grid_of(s, -900, -900, 6, 301));
    int by_used[5] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        const uint8_t *ids = land.biome_ids + 4 * i, *weights = land.biome_weights + 4 * i;
        unsigned seen = 0;
        for (int slot = 0; slot < 4; slot++) {
            assert_true(slot == 0 || weights[slot] <= weights[slot - 1]);
            assert_true(weights[slot] ? ids[slot] < 6 && !(seen >> ids[slot] & 1) : ids[slot] == 255);
            seen |= weights[slot] ? 1U << ids[slot] : 0;
        }
        assert_int_equal(weights[0] + weights[1] + weights[2] + weights[3], 255);
        by_used[__builtin_popcount(seen)]++;
    }
    assert_true(by_used[1] && by_used[2] && by_used[3] && by_used[4]);

    float *packed = WG_ARRAY(&s->arena, float, 4 * COUNT);
    for (size_t k = 0; wg_kernels_at(k); k++) {
        memset(packed, 0xff, 4 * COUNT * sizeof *packed);
        wg_kernels_at(k)->pack(land.biome_ids, land.biome_weights, 4 * COUNT, packed);
        for (size_t i = 0; i < 4 * COUNT; i++) {
            double weight = land.biome_weights[i] / 255.0;
            assert_near(packed[i], weight > 0 ? land.biome_ids[i] + fmin(weight, 255.0 / 256) : 0, 1e-6);
        }
    }
    scene_free(s);
}

static void a_border_is_as_wide_as_the_blend_says(void **state)
{
    (void)state;
    const double blends[][2] = {{0.15, 0}, {0.4, 0}, {0.4, 0.25}};
    for (size_t n = 0; n < WG_COUNT(blends); n++) {
        scene *s = scene_of(
            FIELDS "blend: {width: %g, threshold: %g}\nbiomes: {p: {climate: {a: 0}}, q: {climate: {a: 1}}}",
            blends[n][0], blends[n][1]);
        wg_grid grid = grid_of(s, 0, 0, 9, 200);
        wg_ground land = land_of(s, grid);
        const float *a = field_of(s, 0, grid);
        double widest = 0;
        for (size_t i = 0; i < 200 * 200; i++) {
            double farther = fabs(2.0 * a[i] - 1);
            if (land.biome_weights[4 * i + 1])
                widest = fmax(widest, farther);
            if (farther < 0.001)
                assert_in_range(land.biome_weights[4 * i], 128, 130);
            else
                assert_int_equal(land.biome_ids[4 * i], a[i] > 0.5);
        }
        /* Weight falls as a square, and a byte shows none under 1/255. */
        assert_near(widest / blends[n][0], 1 - sqrt(blends[n][1] + 1 / 255.0), 0.005);
        scene_free(s);
    }
}

static double hermite(double t, const double *a, const double *b)
{
    double span = b[0] - a[0], u = fmin(fmax((t - a[0]) / span, 0), 1);
    return (1 + 2 * u) * (1 - u) * (1 - u) * a[1] + u * (1 - u) * (1 - u) * span * a[3] +
           u * u * (3 - 2 * u) * b[1] + u * u * (u - 1) * span * b[2];
}

static void curves_are_hermite_and_level_beyond_their_ends(void **state)
{
    (void)state;
    const double keys[][4] = {{0.25, 0.2, 9, -1}, {0.45, 1.5, 3, -2}, {0.8, 0.6, 0, 0}};
    scene *plain = scene_of("terrain: {height: 1}");
    scene *curved = scene_of(
        "terrain: {height: 50}\nbiomes: {a: {curve: [[0.25, 0.2, 9, -1], [0.45, 1.5, 3, -2], [0.8, 0.6]]}}");
    wg_grid grid = grid_of(plain, 0, 0, 23, 200);
    wg_ground base = land_of(plain, grid), land = land_of(curved, grid);
    int below = 0, above = 0;
    for (size_t i = 0; i < 200 * 200; i++) {
        double t = base.heights[i];
        size_t key = t >= 0.45;
        assert_near(land.heights[i], 50 * t * hermite(t, keys[key], keys[key + 1]), 1e-4);
        below += t < 0.25;
        above += t > 0.8;
    }
    assert_true(below > 100 && above > 100);
    scene_free(plain);
    scene_free(curved);
}

static void climate_is_spread_evenly(void **state)
{
    (void)state;
    for (int octaves = 1; octaves <= 7; octaves += 2) {
        scene *s = scene_of("climate: {a: {wavelength: 100, octaves: %d}}", octaves);
        const float *a = field_of(s, 0, grid_of(s, -5000, -5000, 73.7, 200));
        int tenths[10] = {0};
        for (size_t i = 0; i < 200 * 200; i++) {
            assert_true(a[i] >= 0 && a[i] <= 1);
            tenths[(int)(a[i] * 9.99999)]++;
        }
        for (int i = 0; i < 10; i++)
            assert_near(tenths[i] / 40000.0, 0.1, 0.013);
        scene_free(s);
    }
}

static void noise_has_no_preferred_axis(void **state)
{
    (void)state;
    scene *s = scene_of("terrain: {height: 1, noise: {wavelength: 100, octaves: 3}}");
    wg_ground here = land_of(s, grid_of(s, 0, 0, 61.3, 250));
    for (int lag = 2; lag <= 50; lag *= 5) {
        double least = INFINITY, most = 0;
        for (int way = 0; way < 8; way++) {
            wg_ground there =
                land_of(s, grid_of(s, lag * cos(way * 0.3926991), lag * sin(way * 0.3926991), 61.3, 250));
            double sum = 0;
            for (size_t i = 0; i < 250 * 250; i++)
                sum += pow((double)there.heights[i] - here.heights[i], 2);
            least = fmin(least, sqrt(sum));
            most = fmax(most, sqrt(sum));
        }
        assert_near(most / least, 1, 0.06);
    }
    scene_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_has_the_same_bits_in_any_grid_and_on_every_kernel),
        cmocka_unit_test(a_junction_of_six_biomes_has_no_cliff),
        cmocka_unit_test(weights_sum_to_255_heaviest_first_and_pack),
        cmocka_unit_test(a_border_is_as_wide_as_the_blend_says),
        cmocka_unit_test(curves_are_hermite_and_level_beyond_their_ends),
        cmocka_unit_test(climate_is_spread_evenly),
        cmocka_unit_test(noise_has_no_preferred_axis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
