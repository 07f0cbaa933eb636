/* What holds for the ground with all its stages, however it is asked for. */
#include "proto/base/system.h"
#include "server/gen/ground/ground.h"
#include "server/gen/ground/stages.h"
#include "server/world/definition/memo.h"
#include "tests/unit/support/wire.h"

#include <stdatomic.h>
#include <string.h>

static const char land_file[] = "tests/fixtures/golden_land.yaml";
static const double far_out = 9000192; /* on the corner of a block */

static float water_at(const wg_ground *ground, size_t sample)
{
    return ground->water ? ground->water[sample] : WG_NO_WATER;
}

static void assert_same_sample(const wg_ground *a, size_t i, const wg_ground *b, size_t j)
{
    static const int8_t still[2];
    assert_memory_equal(a->heights + i, b->heights + j, sizeof(float));
    assert_memory_equal(a->biome_ids + 4 * i, b->biome_ids + 4 * j, 4);
    assert_memory_equal(a->biome_weights + 4 * i, b->biome_weights + 4 * j, 4);
    assert_true(water_at(a, i) == water_at(b, j));
    assert_memory_equal(a->flow ? a->flow + 2 * i : still, b->flow ? b->flow + 2 * j : still, 2);
}

static void a_point_has_the_same_bits_on_any_grid(void **state)
{
    (void)state;
    static const struct {
        double step;
        size_t columns, rows;
    } grids[] = {{1, 33, 33},    {0.37, 70, 9}, {4, 129, 129}, {8, 66, 3},
                 {13.1, 50, 50}, {32, 33, 33},  {256, 4, 4}};
    scene *s = scene_of_file(land_file);
    size_t wet = 0;
    dice_start();
    for (size_t i = 0; i < 2 * WG_COUNT(grids); i++) {
        double step = grids[i / 2].step, start = (i % 2 ? far_out : 0) - 256;
        size_t columns = grids[i / 2].columns, rows = grids[i / 2].rows;
        wg_ground whole, one;
        wg_arena_reset(&s->arena);
        assert_true(wg_ground_map(&s->generator, start, -start, step, columns, rows, &whole));
        for (size_t sample = 0; sample < columns * rows; sample += 1 + dice_below(40)) {
            size_t column = sample % columns, row = sample / columns;
            assert_true(wg_ground_map(&s->generator, start + (double)column * step,
                                      -start + (double)row * step, 1, 1, 1, &one));
            assert_same_sample(&whole, sample, &one, 0);
            wet += water_at(&one, 0) > one.heights[0];
        }
    }
    assert_true(wet > 10);
    scene_free(s);
}

static void distant_ground_stores_no_relief(void **state)
{
    (void)state;
    scene *s = scene_of("terrain: {height: 300, erosion: {}}\nbuildings: {hut: {chance: 100%%, site_size: 48,"
                        " pieces: {wall: w, window: n, door: d, floor: f, roof: r}}}");
    wg_ground ground;
    assert_true(wg_ground_map(&s->generator, 0, 0, 64, 33, 33, &ground));
    /* It spans 64 blocks, and keeps only the few heights that steer gullies. */
    wg_memo_stats distant = wg_memo_stats_of(s->world->regions);
    assert_in_range(distant.bytes, 0, 34 * 34 * 3 * sizeof(float) - 1);
    /* One block, and the four sites on it. */
    assert_true(wg_ground_map(&s->generator, 50, 50, 1, 90, 90, &ground));
    assert_int_equal(wg_memo_stats_of(s->world->regions).builds - distant.builds, 1 + 4);
    scene_free(s);
}

/* ---- Threads ---- */

enum { THREADS = 3, STOPS = 12 };

typedef struct tour {
    const scene *scene;
    atomic_int next;
    uint64_t hashes[STOPS];
} tour;

/* Each three stops in a row need the same regions. */
static void make_stops(void *argument)
{
    tour *self = argument;
    wg_arena arena = {0};
    wg_generator generator = wg_generator_over(&self->scene->generator, &arena);
    for (int i; (i = self->next++) < STOPS;) {
        wg_chunk chunk = {.at = {i / 3 * 9 + i % 3, i / 6 * 281250}, .rules_run.names = ""};
        self->hashes[i] = wg_chunk_generate(&generator, WG_MAKE_ALL, &chunk) ? chunk_hash(&chunk) : 0;
        wg_arena_reset(&arena);
    }
    wg_arena_free(&arena);
}

static void threads_and_the_size_of_the_cache_change_no_bit(void **state)
{
    (void)state;
    static const size_t sizes[] = {0, 300 << 10, 64 << 20};
    scene *s = scene_of_file(land_file);
    tour alone = {.scene = s};
    make_stops(&alone);
    for (size_t i = 0; i < WG_COUNT(sizes); i++) {
        tour shared = {.scene = s};
        wg_thread threads[THREADS];
        scene_set_cache(s, sizes[i]);
        for (wg_thread *thread = threads; thread < threads + THREADS; thread++) {
            *thread = (wg_thread){"maker", .run = make_stops, .argument = &shared};
            assert_int_equal(wg_thread_start(thread, &(wg_error){0}), WG_OK);
        }
        for (wg_thread *thread = threads; thread < threads + THREADS; thread++)
            wg_thread_join(thread);
        assert_memory_equal(shared.hashes, alone.hashes, sizeof alone.hashes);
        assert_int_equal(wg_memo_stats_of(s->world->regions).evictions > 0, i < 2);
    }
    scene_free(s);
}

/* ---- Seams ---- */

enum { PERIOD = 256, LENGTH = 16 * PERIOD, LINES = 48 };

/* The mean size of the second difference along x or z, for each place within a block. The lines are made a
 * chunk's width at a time. A bend counts for at most 5 cm, so that the odd riverbank does not drown the
 * rest. */
static void measure_bends(scene *s, double start, bool along_x, double bends[PERIOD])
{
    for (int line = 0; line < LINES; line++) {
        float heights[LENGTH + 32];
        double aside = start + 37 * line;
        for (int first = 0; first <= LENGTH; first += 32) {
            wg_ground part;
            wg_arena_reset(&s->arena);
            assert_true(wg_ground_map(&s->generator, along_x ? start + first : aside,
                                      along_x ? aside : start + first, 1, along_x ? 32 : 1, along_x ? 1 : 32,
                                      &part));
            memcpy(heights + first, part.heights, 32 * sizeof *heights);
        }
        for (int i = 1; i <= LENGTH; i++)
            bends[i % PERIOD] +=
                wg_min(fabs((double)heights[i - 1] - 2.0 * heights[i] + heights[i + 1]), 0.05) / (16 * LINES);
    }
}

static void no_border_shows_in_the_curvature(void **state)
{
    (void)state;
    /* With no bumps, which would hide a seam. */
    scene *s =
        scene_of("terrain: {height: 500, noise: {wavelength: 2000, octaves: 4}, erosion: {roughness: 0},"
                 " rivers: {}}");
    for (int i = 0; i < 4; i++) {
        double bends[PERIOD] = {0}, mean = 0;
        measure_bends(s, i / 2 ? far_out : -2048, i % 2, bends);
        for (int at = 0; at < PERIOD; at++)
            mean += bends[at] / PERIOD;
        assert_true(mean > 0.002 && mean < 0.05);
        for (int at = 0; at < PERIOD; at++)
            if (fabs(bends[at] / mean - 1) > 0.35)
                fail_msg("%d m into a block, the ground bends %.2f times as much as usual", at,
                         bends[at] / mean);
    }
    scene_free(s);
}

/* ---- Buildings ---- */

static bool is_wet_under(scene *s, const wg_site *site)
{
    wg_rect rect = wg_rect_grown(site->footprint, site->spec.style->margin);
    wg_ground ground;
    assert_true(wg_ground_map(&s->generator, rect.min_x, rect.min_z, 1, (size_t)(rect.max_x - rect.min_x),
                              (size_t)(rect.max_z - rect.min_z), &ground));
    for (size_t i = 0; i < ground.columns * ground.rows; i++)
        if (water_at(&ground, i) > ground.heights[i])
            return true;
    return false;
}

static void buildings_stand_on_the_carved_ground_and_in_water_only_if_they_ask(void **state)
{
    (void)state;
    scene *s = scene_of_file(land_file);
    wg_sites sites = wg_sites_near(&s->generator, &(wg_rect){-500, -500, 500, 500});
    size_t dry = 0, wet = 0, moved = 0;
    for (const wg_site *site = sites.items; site < sites.items + sites.count; site++) {
        const wg_rect *rect = &site->footprint;
        double x = (rect->min_x + rect->max_x) / 2, z = (rect->min_z + rect->max_z) / 2;
        wg_ground land, carved;
        assert_true(wg_land_sample(&s->generator, &(wg_grid){&x, &z, 1, 1}, &land));
        assert_true(wg_unbuilt_ground(&s->generator, &(wg_grid){&x, &z, 1, 1}, WG_CACHE_BLOCKS, &carved));
        if (site->spec.style->water != WG_AVOID_WATER) {
            wet += is_wet_under(s, site);
            continue;
        }
        assert_false(is_wet_under(s, site));
        assert_near(site->y, carved.heights[0], 3);
        dry++;
        moved += fabs(site->y - land.heights[0]) > 3;
    }
    assert_true(dry > 20 && wet > 2 && moved > 5);
    scene_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_has_the_same_bits_on_any_grid),
        cmocka_unit_test(distant_ground_stores_no_relief),
        cmocka_unit_test(threads_and_the_size_of_the_cache_change_no_bit),
        cmocka_unit_test(no_border_shows_in_the_curvature),
        cmocka_unit_test(buildings_stand_on_the_carved_ground_and_in_water_only_if_they_ask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
