#include "proto/base/system.h"
#include "server/gen/regions/region_cache.h"
#include "server/world/definition/memo.h"
#include "tests/unit/support/scene.h"

#include <sched.h>
#include <stdatomic.h>

enum { LEAF_BYTES = 1000, THREADS = 4, PLACES = 40, ROUNDS = 10 };

static atomic_int leaves_built, failures_due;

static const void *build_leaf(const wg_region_work *work)
{
    leaves_built++;
    sched_yield(); /* so that others come to wait for it */
    int32_t *leaf = wg_region_alloc(work, failures_due-- > 0 ? SIZE_MAX / 2 : 1, LEAF_BYTES);
    if (leaf)
        *leaf = work->at.x + 1000 * work->at.z + 1000000 * (int32_t)work->at.variant;
    return leaf;
}

static const wg_region_kind leaves = {.build = build_leaf, .is_step = true};

/* Of three leaves. It returns its sum even if one of them failed. */
static const void *build_sum(const wg_region_work *work)
{
    int32_t sum = 0;
    for (int32_t x = work->at.x - 1; x <= work->at.x + 1; x++) {
        const int32_t *leaf = wg_region(work->generator, &leaves, (wg_region_at){.x = x});
        sum += leaf ? *leaf : 0;
    }
    return wg_region_copy(work, &sum, 1, sizeof sum);
}

static const wg_region_kind sums = {.build = build_sum};

/* Of three sums, which between them need five leaves. */
static const void *build_total(const wg_region_work *work)
{
    for (int32_t x = -1; x <= 1; x++)
        wg_region(work->generator, &sums, (wg_region_at){.x = x});
    return wg_region_alloc(work, 1, 1);
}

static const wg_region_kind totals = {.build = build_total};

static const void *build_survey(const wg_region_work *work)
{
    for (int32_t x = work->at.x; x < work->at.x + 3; x++)
        wg_region(work->generator, &sums, (wg_region_at){.x = x});
    return wg_region_alloc(work, 1, 1);
}

static const wg_region_kind surveys = {.build = build_survey, .looks_far = true};

static scene *with_cache(size_t most_bytes)
{
    scene *s = scene_of("seed: 1");
    scene_set_cache(s, most_bytes);
    leaves_built = failures_due = 0;
    return s;
}

static int32_t value_of(const wg_generator *generator, const wg_region_kind *kind, wg_region_at at)
{
    const int32_t *region = wg_region(generator, kind, at);
    int32_t value = region ? *region : INT32_MIN;
    wg_arena_reset(generator->arena);
    return value;
}

static void each_kind_place_and_variant_has_its_own_region_built_once(void **state)
{
    (void)state;
    scene *s = with_cache(1 << 20);
    for (int round = 0; round < 2; round++) {
        assert_int_equal(value_of(&s->generator, &leaves, (wg_region_at){5, 0, 0}), 5);
        assert_int_equal(value_of(&s->generator, &leaves, (wg_region_at){5, 2, 0}), 2005);
        assert_int_equal(value_of(&s->generator, &leaves, (wg_region_at){5, 0, 3}), 3000005);
        assert_int_equal(value_of(&s->generator, &sums, (wg_region_at){5, 0, 0}), 15);
        assert_int_equal(leaves_built, 5);
    }
    scene_free(s);
}

static void the_least_recently_used_make_room(void **state)
{
    (void)state;
    size_t most = 10 * (size_t)LEAF_BYTES;
    scene *s = with_cache(most);
    for (int32_t x = 1; x <= 100; x++) {
        value_of(&s->generator, &leaves, (wg_region_at){0});
        value_of(&s->generator, &leaves, (wg_region_at){.x = x});
        assert_in_range(wg_memo_stats_of(s->world->regions).bytes, LEAF_BYTES, most);
    }
    wg_memo_stats stats = wg_memo_stats_of(s->world->regions);
    assert_int_equal(leaves_built, 101);
    assert_in_range(stats.entries, 8, 9);
    assert_int_equal(stats.builds - stats.evictions, stats.entries);
    scene_free(s);
}

static void a_flood_of_steps_leaves_the_results(void **state)
{
    (void)state;
    scene *s = with_cache(20 * (size_t)LEAF_BYTES);
    for (int round = 0; round < 2; round++)
        for (int32_t x = 0; x < 300; x += 10)
            assert_int_equal(value_of(&s->generator, &sums, (wg_region_at){.x = x}), 3 * x);
    assert_int_equal(leaves_built, 90);
    assert_in_range(wg_memo_stats_of(s->world->regions).evictions, 70, 90);
    scene_free(s);
}

/* In one queue, walkers who together need a little more than the cache would each lose all they have. */
static void cheap_regions_make_room_before_dear_ones_and_after_steps(void **state)
{
    (void)state;
    static const wg_region_kind cheap = {.build = build_leaf, .is_cheap = true}, dear = {.build = build_leaf};
    scene *s = with_cache(100 * (size_t)LEAF_BYTES);
    for (int32_t x = 0; x < 60; x++) {
        value_of(&s->generator, &dear, (wg_region_at){.x = x});
        value_of(&s->generator, &cheap, (wg_region_at){.x = x});
    }
    for (int32_t x = 0; x < 200; x++)
        value_of(&s->generator, &leaves, (wg_region_at){.x = x});
    leaves_built = 0;
    for (int32_t x = 0; x < 60; x++)
        value_of(&s->generator, &dear, (wg_region_at){.x = x});
    value_of(&s->generator, &cheap, (wg_region_at){.x = 50});
    assert_int_equal(leaves_built, 0);
    value_of(&s->generator, &cheap, (wg_region_at){.x = 0});
    assert_int_equal(leaves_built, 1);
    scene_free(s);
}

static void what_a_survey_read_is_dropped_first_unless_it_was_asked_for_too(void **state)
{
    (void)state;
    scene *s = with_cache(20 * (size_t)LEAF_BYTES);
    for (int32_t x = 0; x < 1000; x += 10) {
        assert_non_null(wg_region(&s->generator, &surveys, (wg_region_at){.x = x}));
        wg_arena_reset(&s->arena);
        if (x == 0)
            assert_int_equal(value_of(&s->generator, &sums, (wg_region_at){.x = 1}), 3);
    }
    leaves_built = 0;
    assert_int_equal(value_of(&s->generator, &sums, (wg_region_at){.x = 1}), 3);
    assert_int_equal(leaves_built, 0);
    assert_int_equal(value_of(&s->generator, &sums, (wg_region_at){.x = 11}), 33);
    assert_int_equal(leaves_built, 3);
    scene_free(s);
}

static void a_region_lasts_as_long_as_the_arena_even_without_room_or_a_cache(void **state)
{
    (void)state;
    scene *s = with_cache(0);
    const int32_t *held = wg_region(&s->generator, &leaves, (wg_region_at){.x = 7});
    wg_arena other = {0};
    wg_generator passing = wg_generator_over(&s->generator, &other);
    for (int32_t x = 100; x < 120; x++)
        value_of(&passing, &leaves, (wg_region_at){.x = x});
    assert_int_equal(wg_memo_stats_of(s->world->regions).entries, 2);
    assert_ptr_equal(wg_region(&s->generator, &leaves, (wg_region_at){.x = 7}), held);
    scene_set_cache(s, 0);
    assert_int_equal(*held, 7);
    wg_arena_free(&other);
    scene_free(s);
}

static void with_no_room_nothing_is_built_twice_for_one_region(void **state)
{
    (void)state;
    scene *s = with_cache(0);
    assert_non_null(wg_region(&s->generator, &totals, (wg_region_at){0}));
    assert_int_equal(leaves_built, 5);
    scene_free(s);
}

static void what_was_built_as_memory_ran_out_is_not_kept(void **state)
{
    (void)state;
    scene *s = with_cache(1 << 20);
    failures_due = 1;
    assert_null(wg_region(&s->generator, &sums, (wg_region_at){.x = 5}));
    assert_true(s->arena.failed);
    wg_arena_reset(&s->arena);
    assert_int_equal(value_of(&s->generator, &sums, (wg_region_at){.x = 5}), 15);
    scene_free(s);
}

typedef struct walker {
    wg_thread thread;
    const scene *scene;
    int wrong, failed;
} walker;

static void walk(void *argument)
{
    walker *self = argument;
    wg_arena arena = {0};
    wg_generator generator = wg_generator_over(&self->scene->generator, &arena);
    for (int32_t i = 0; i < PLACES * ROUNDS; i++) {
        int32_t sum = value_of(&generator, &sums, (wg_region_at){.x = i % PLACES});
        self->failed += sum == INT32_MIN;
        self->wrong += sum != INT32_MIN && sum != 3 * (i % PLACES);
    }
    wg_arena_free(&arena);
}

/* Returns how many of their requests failed. */
static int walk_together(const scene *s)
{
    walker walkers[THREADS];
    int failed = 0;
    for (walker *one = walkers; one < walkers + THREADS; one++) {
        *one = (walker){{"walker", .run = walk, .argument = one}, .scene = s};
        assert_int_equal(wg_thread_start(&one->thread, &(wg_error){0}), WG_OK);
    }
    for (walker *one = walkers; one < walkers + THREADS; one++)
        wg_thread_join(&one->thread);
    for (walker *one = walkers; one < walkers + THREADS; one++) {
        assert_int_equal(one->wrong, 0);
        failed += one->failed;
    }
    return failed;
}

static void threads_share_each_build(void **state)
{
    (void)state;
    scene *s = with_cache(1 << 20);
    assert_int_equal(walk_together(s), 0);
    assert_int_equal(leaves_built, PLACES + 2);
    scene_free(s);
}

static void threads_get_on_with_no_room_and_after_failures(void **state)
{
    (void)state;
    scene *s = with_cache(0);
    failures_due = 9;
    assert_in_range(walk_together(s), 3, 9);
    assert_true(leaves_built > 2 * PLACES);
    scene_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_place_and_variant_has_its_own_region_built_once),
        cmocka_unit_test(the_least_recently_used_make_room),
        cmocka_unit_test(a_flood_of_steps_leaves_the_results),
        cmocka_unit_test(cheap_regions_make_room_before_dear_ones_and_after_steps),
        cmocka_unit_test(what_a_survey_read_is_dropped_first_unless_it_was_asked_for_too),
        cmocka_unit_test(a_region_lasts_as_long_as_the_arena_even_without_room_or_a_cache),
        cmocka_unit_test(with_no_room_nothing_is_built_twice_for_one_region),
        cmocka_unit_test(what_was_built_as_memory_ran_out_is_not_kept),
        cmocka_unit_test(threads_share_each_build),
        cmocka_unit_test(threads_get_on_with_no_room_and_after_failures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
