#include "tests/unit/support/scene.h"

#include "server/gen/base/simd.h"
#include "server/gen/terrain/fields.h"
#include "server/gen/terrain/land.h"

#include <string.h>

#define PATTERNS                                                                         \
    "fields:\n"                                                                          \
    "  hills: {noise: {wavelength: 300, octaves: 9}}\n"                                  \
    "  even: {noise: {wavelength: 70, octaves: 2, spread: even, stretch: 3, yaw: 20}}\n" \
    "  peaks: {noise: {wavelength: 90, style: ridged}}\n"                                \
    "  bent: {noise: {wavelength: 90, style: ridged, warp: 30}}\n"                       \
    "  puffs: {noise: {wavelength: 50, style: billowed, octaves: 3}}\n"                  \
    "  pits: {cells: {size: 40}}\n"                                                      \
    "  cracks: {cells: {size: 40, value: edge, warp: 9}}\n"                              \
    "  plots: {cells: {size: 40, value: random}}\n"

static const wg_formula *field_named(const scene *s, const char *name)
{
    const wg_named_formula *field = WG_FIND(s->world->fields, name);
    assert_non_null(field);
    return field->formula;
}

static wg_grid square(scene *s, double x, double z, double step, size_t side)
{
    return (wg_grid){wg_grid_positions(&s->arena, x, 0, step, side),
                     wg_grid_positions(&s->arena, z, 0, step, side), side, side};
}

static const float *on_grid(scene *s, const char *name, wg_grid grid)
{
    return wg_formula_on_grid(&s->generator, field_named(s, name), &grid);
}

/* The points of a grid, in which point i is the grid's sample i * stride. */
static wg_points shuffled(scene *s, const wg_grid *grid, size_t stride)
{
    size_t count = grid->columns * grid->rows;
    double *xs = WG_ARRAY(&s->arena, double, count), *zs = WG_ARRAY(&s->arena, double, count);
    for (size_t i = 0; i < count; i++) {
        xs[i] = grid->xs[i * stride % count % grid->columns];
        zs[i] = grid->zs[i * stride % count / grid->columns];
    }
    return (wg_points){xs, zs, count};
}

static double value_at(const char *formula, double x, double z)
{
    scene *s = scene_of("fields: {f: \"%s\", ramp: x - 2 * z}", formula);
    double value = *on_grid(s, "f", (wg_grid){&x, &z, 1, 1});
    assert_true(on_grid(s, "f", square(s, x, z, 1, 5))[0] == value);
    scene_free(s);
    return value;
}

static void each_operator_and_function_has_its_value(void **state)
{
    (void)state;
    /* At x = 3 and z = -4. */
    static const struct {
        const char *formula;
        double value;
    } cases[] = {
        {"1 + 2 * x - z / 8", 7.5},
        {"x - 1 - 1", 1},
        {"12 / x / 2", 2},
        {"-x * --z", 12},
        {"(1 + x) * 25%", 1},
        {"1.5e1 + .5", 15.5},
        {"x / (z + 4)", 0},
        {"0 / 0", 0},
        {"x > z", 1},
        {"x < 3", 0},
        {"x <= 3", 1},
        {"z >= x", 0},
        {"x == 1 + 2", 1},
        {"x != 3", 0},
        {"abs(z)", 4},
        {"sqrt(-z)", 2},
        {"sqrt(z)", 0},
        {"floor(z / 3)", -2},
        {"min(x, 7, z)", -4},
        {"max(z, x, 1)", 3},
        {"clamp(x, -1, 2)", 2},
        {"clamp(z)", 0},
        {"mix(10, 20, x / 4)", 17.5},
        {"smoothstep(2, 6, x)", 0.15625},
        {"smoothstep(6, 2, x)", 0.84375},
        {"smoothstep(2, 2, x)", 1},
        {"smoothstep(x, x, z)", 0},
        {"smoothmin(x, 3, 2)", 2.5},
        {"smoothmin(x, z, 2)", -4},
        {"smoothmax(x, 4, 2)", 4.125},
        {"smoothmin(x, 3, 0)", 3},
        {"terrace(x / 10, 4)", 0.25},
        {"terrace(x / 8, 4)", 0.375},
        {"terrace(x / 7.5, 4, 1)", 0.5},
        {"terrace(x, 0)", 0},
        {"wave(x)", 0},
        {"wave(x / 2)", 1},
        {"wave(z / 16)", 0.5},
        {"distance(0, 0)", 5},
        {"distance(0, 0, 10, 0)", 4},
        {"distance(6, 0, 10, 0)", 5},
        {"distance(0, 0, 0, 0)", 5},
        {"distance(0, 0, 4, 0, 4, -9)", 1},
        {"curve(x, 0, 0, 4, 8)", 6},
        {"curve(z, 0, 1, 4, 8)", 1},
        {"curve(x, 0, 0, 1, 5, 2, 7)", 7},
        {"curve(x, 0, 0, 3, 5, 9, 1)", 5},
        {"curve(x, 0, 0, 2, 5, 4, 5, 5, 90)", 5},
        {"ramp", 11},
        {"ramp(z, 1)", -6},
        {"ramp(ramp, ramp)", -11},
    };
    for (size_t i = 0; i < WG_COUNT(cases); i++)
        check_near(value_at(cases[i].formula, 3, -4), cases[i].value, 1e-6, cases[i].formula, __FILE__,
                   __LINE__);
}

static void nothing_overflows(void **state)
{
    (void)state;
    assert_true(value_at("1e30 * x * 1e30 * x", 3, 0) == 1e30F);
    assert_true(value_at("-1 / (x * 1e-320)", 3, 0) == -1e30F);
    assert_true(value_at("1e30 * x * x - 1e30 * x * x * x", 1e7, 0) == 0);
    scene *s =
        scene_of(PATTERNS "terrain: {height: 900, base: 1e30 * x + hills(1e30 * z, x) + pits(x, -1e30)}\n"
                          "biomes: {steep: {curve: 10}}");
    wg_chunk chunk = scene_chunk(s, -1, 0);
    assert_near(chunk.ground.heights[0], -WG_WORLD_HEIGHT + 1000, 999);
    scene_free(s);
}

static void millimetres_survive_9000_km_out(void **state)
{
    (void)state;
    assert_near(value_at("x - 9000000", 9000000.001, 0), 0.001, 1e-8);
    assert_near(value_at("distance(0, 0) - 9000000", 5400000.0006, -7200000.0008), 0.001, 1e-8);
    assert_near(value_at("wave(z / 4)", 0, 9000001.001), 0.50075, 1e-6);
    scene *s = scene_of(PATTERNS);
    const char *const names[] = {"even", "bent", "cracks"};
    for (size_t n = 0; n < WG_COUNT(names); n++) {
        const float *values = on_grid(s, names[n], square(s, 9e6, -9e6, 0.01, 40));
        for (size_t i = 1; i < 40; i++)
            assert_true(values[i] != values[i - 1] && fabsf(values[i] - values[i - 1]) < 0.002F);
    }
    scene_free(s);
}

static void the_bits_are_the_same_on_a_grid_at_points_and_on_every_kernel(void **state)
{
    (void)state;
    enum { SIDE = 71, COUNT = SIDE * SIDE, STRIDE = 1201 };
    scene *s = scene_of(PATTERNS "  gate: smoothstep(0.5, 0.55, hills)\n"
                                 "  all: gate * bent + (1 - gate) * terrace(puffs, 5) * (plots > 0.3) - "
                                 "curve(pits, 0, 0, 0.3, 0, 1, 2) / cracks\n"
                                 "  moved: all(x + 40 * even, -z) * -gate\n");
    const double starts[] = {-200, 9e6};
    for (size_t n = 0; n < WG_COUNT(starts) * s->world->fields.count; n++) {
        const wg_formula *formula = s->world->fields.items[n / 2].formula;
        wg_grid grid = square(s, starts[n % 2], -starts[n % 2], 6.1, SIDE);
        wg_points points = shuffled(s, &grid, STRIDE);
        const float *expected = wg_formula_on_grid(&s->generator, formula, &grid);
        for (size_t k = 0; wg_kernels_at(k); k++) {
            s->generator.kernels = wg_kernels_at(k);
            assert_memory_equal(expected, wg_formula_on_grid(&s->generator, formula, &grid), COUNT * 4);
            const float *scattered = wg_formula_at_points(&s->generator, formula, &points, NULL);
            for (size_t i = 0; i < COUNT; i++)
                assert_memory_equal(&expected[i * STRIDE % COUNT], &scattered[i], 4);
            for (size_t i = 0; i < COUNT; i += 37) {
                wg_grid alone = {grid.xs + i % SIDE, grid.zs + i / SIDE, 1, 1};
                assert_memory_equal(&expected[i], wg_formula_on_grid(&s->generator, formula, &alone), 4);
            }
        }
        wg_arena_reset(&s->arena);
    }
    scene_free(s);
}

static void the_land_at_points_is_the_land_on_a_grid(void **state)
{
    (void)state;
    enum { SIDE = 71, COUNT = SIDE * SIDE, STRIDE = 1201 };
    scene *s =
        scene_of(PATTERNS "terrain: {height: 90, base: 2 * hills * peaks - 0.2 * noise}\n"
                          "climate: {a: {}, b: {source: terrain}, c: {source: 3 * pits - noise}}\n"
                          "biomes: {p: {climate: {a: 0.5, b: 0.2}, curve: [[0, 1], [0.5, 2], [1, 0]]},\n"
                          "  q: {climate: {b: 0.7, c: 0.1}}, r: {climate: {c: 1}, curve: 0.3}}");
    wg_grid grid = square(s, -300, 8e6, 9, SIDE);
    wg_points points = shuffled(s, &grid, STRIDE);
    wg_ground expected, found;
    assert_true(wg_land_sample(&s->generator, &grid, &expected));
    assert_true(wg_land_at_points(&s->generator, &points, &found));
    unsigned seen = 0;
    for (size_t i = 0; i < COUNT; i++) {
        size_t at = i * STRIDE % COUNT;
        assert_memory_equal(&expected.heights[at], &found.heights[i], 4);
        assert_memory_equal(&expected.biome_ids[4 * at], &found.biome_ids[4 * i], 4);
        assert_memory_equal(&expected.biome_weights[4 * at], &found.biome_weights[4 * i], 4);
        seen |= 1U << found.biome_ids[4 * i];
    }
    assert_int_equal(seen, 7);
    assert_true(wg_land_at_points(&s->generator, &(wg_points){points.xs, points.zs, 0}, &found));
    scene_free(s);
}

static void patterns_fill_0_to_1_without_seams(void **state)
{
    (void)state;
    scene *s = scene_of(PATTERNS);
    for (size_t n = 0; n < s->world->fields.count; n++) {
        const char *name = s->world->fields.items[n].name;
        const float *wide = on_grid(s, name, square(s, -5000, -5000, 97, 100));
        double least = 1, most = 0, sum = 0;
        for (size_t i = 0; i < 10000; i++) {
            least = fmin(least, wide[i]);
            most = fmax(most, wide[i]);
            sum += wide[i];
        }
        assert_true(least >= 0 && least < 0.15 && most > 0.85 && most <= 1);
        check_near(sum / 10000, strcmp(name, "cracks") == 0 ? 0.27 : 0.45, 0.08, name, __FILE__, __LINE__);
        const float *fine = on_grid(s, name, square(s, -50, -50, 0.25, 400));
        for (size_t i = 400; i < 400 * 400 && strcmp(name, "plots") != 0; i++)
            assert_true(fabsf(fine[i] - fine[i - 400]) < 0.05F &&
                        (i % 400 == 0 || fabsf(fine[i] - fine[i - 1]) < 0.05F));
    }
    scene_free(s);
}

static void stretch_runs_along_z_until_it_is_turned(void **state)
{
    (void)state;
    scene *s = scene_of(
        "fields: {a: {noise: {wavelength: 50, stretch: 4}}, b: {cells: {size: 50, stretch: 4, yaw: 90}}}");
    for (size_t n = 0; n < 2; n++) {
        const float *values = on_grid(s, n ? "b" : "a", square(s, 0, 0, 2, 500));
        double along[2] = {0, 0};
        for (size_t i = 500; i < 500 * 500; i++) {
            along[0] += i % 500 ? fabsf(values[i] - values[i - 1]) : 0;
            along[1] += fabsf(values[i] - values[i - 500]);
        }
        assert_near(along[n] / along[1 - n], 4, 0.6);
    }
    scene_free(s);
}

static size_t octaves_drawn;

static wg_bounds counted_noise(const wg_styled_noise *noise, const wg_grid *tile, float *values)
{
    octaves_drawn += (size_t)noise->noise.octaves;
    return wg_kernels_at(0)->noise(noise, tile, values);
}

static void shared_noise_is_drawn_once_and_unneeded_noise_never(void **state)
{
    (void)state;
    scene *s =
        scene_of(PATTERNS "  inland: 1 - smoothstep(100, 200, distance(0, 0))\n"
                          "terrain: {height: 9, base: (hills * hills + 0.7 * peaks) * inland + puffs}\n"
                          "climate: {a: {source: puffs}, b: {source: terrain * hills}}\n"
                          "biomes: {p: {climate: {a: 0}}, q: {climate: {b: 1}}}");
    wg_kernels counting = *wg_kernels_at(0);
    counting.noise = counted_noise;
    s->generator.kernels = &counting;
    for (size_t far = 0; far < 2; far++) {
        wg_grid grid = square(s, far ? 300 : 0, 0, 1, 33);
        octaves_drawn = 0;
        assert_true(wg_land_sample(&s->generator, &grid, &(wg_ground){0}));
        assert_int_equal(octaves_drawn, far ? 9 + 3 : 9 + 5 + 3);
    }
    scene_free(s);
}

/* On a large grid, steps are skipped by their ranges. At scattered points none is. */
static void ranges_skip_nothing_that_matters(void **state)
{
    (void)state;
    static const char *const names[] = {"a", "b", "c", "d", "e"};
    scene *s = scene_of("fields:\n  n: {noise: {wavelength: 300}}\n"
                        "  a: min(max(x / 90, n), 2 - z / 70) + smoothstep(0.4, 0.6, n) * abs(x - 40)\n"
                        "  b: (floor(x / 50) == floor(z / 50)) + (n < x / 200) + (x == z)\n"
                        "  c: n / (x - 10) + sqrt(z) - 1 / (n + z)\n"
                        "  d: (1 - smoothstep(30, 90, distance(0, 0))) * n * -z\n"
                        "  e: x * 1e14 * z * 1e14 * x / 1e25\n");
    enum { SIDE = 17, COUNT = SIDE * SIDE };
    for (int i = 0; i < 81; i++) {
        int column = i % 9 - 4, row = i / 9 - 4;
        wg_grid grid = square(s, column * 32, row * 32, 2, SIDE);
        double xs[COUNT], zs[COUNT];
        for (size_t at = 0; at < COUNT; at++) {
            xs[at] = grid.xs[at % SIDE];
            zs[at] = grid.zs[at / SIDE];
        }
        for (size_t k = 0; k < WG_COUNT(names); k++) {
            const wg_named_formula *field = WG_FIND(s->world->fields, names[k]);
            assert_memory_equal(
                on_grid(s, names[k], grid),
                wg_formula_at_points(&s->generator, field->formula, &(wg_points){xs, zs, COUNT}, NULL),
                COUNT * sizeof(float));
        }
    }
    scene_free(s);
}

static void a_seed_keeps_a_pattern_through_a_change_of_name(void **state)
{
    (void)state;
    scene *s = scene_of("fields: {a: {noise: {}}, b: {noise: {}}, c: {noise: {seed: a}}}");
    scene *other = scene_of("seed: 1\nfields: {a: {noise: {seed: a}}}");
    wg_grid grid = square(s, 0, 0, 50, 4);
    assert_memory_equal(on_grid(s, "a", grid), on_grid(s, "c", grid), 64);
    assert_memory_not_equal(on_grid(s, "a", grid), on_grid(s, "b", grid), 64);
    assert_memory_not_equal(on_grid(s, "a", grid), on_grid(other, "a", grid), 64);
    scene_free(s);
    scene_free(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_operator_and_function_has_its_value),
        cmocka_unit_test(nothing_overflows),
        cmocka_unit_test(millimetres_survive_9000_km_out),
        cmocka_unit_test(the_bits_are_the_same_on_a_grid_at_points_and_on_every_kernel),
        cmocka_unit_test(the_land_at_points_is_the_land_on_a_grid),
        cmocka_unit_test(patterns_fill_0_to_1_without_seams),
        cmocka_unit_test(stretch_runs_along_z_until_it_is_turned),
        cmocka_unit_test(shared_noise_is_drawn_once_and_unneeded_noise_never),
        cmocka_unit_test(ranges_skip_nothing_that_matters),
        cmocka_unit_test(a_seed_keeps_a_pattern_through_a_change_of_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
