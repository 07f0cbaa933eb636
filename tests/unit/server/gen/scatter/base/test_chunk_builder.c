#include "tests/unit/support/placed.h"

/* A world, and the keys that put a rule on one of its surfaces. */
static const char *const places[][2] = {
    {HILLS, "target: terrain"},
    {HOUSES, "target: home"},
    {HOUSES, "target: home, surface: ceiling"},
    {HOUSES, "target: home, surface: wall, height: 1"},
    {ROOMS, "target: home, surface: wall, height: 1"},
};

typedef struct pair {
    scene *scene;
    feature_list a, b;
} pair;

static pair two_rules(size_t place, const char *a, const char *b)
{
    scene *s =
        scene_of("%sfeatures: {a: {asset: a, chance: 0.4, %s, %s}, b: {asset: b, chance: 0.4, %s, %s}}",
                 places[place][0], places[place][1], a, places[place][1], b);
    return (pair){s, scene_features(s, -1, -1, 2, "a"), scene_features(s, -1, -1, 2, "b")};
}

static bool shares_a_cell(const wg_feature *f, feature_list others)
{
    EACH(other, others)
    {
        /* A wall's cell is the one before it. */
        if (fabs(other->position[1] - f->position[1]) < 2.5 || !strchr(f->id, '@')) {
            wg_vec3 p = wg_vec3_add(position_of(f), axis_of(f, 0, 0, 1e-4));
            wg_vec3 q = wg_vec3_add(position_of(other), axis_of(other, 0, 0, 1e-4));
            if (floor(p.x / 2) == floor(q.x / 2) && floor(p.z / 2) == floor(q.z / 2))
                return true;
        }
    }
    return false;
}

/* `left` is `all`, less those that share a cell with a winner. */
static void assert_gave_way(feature_list left, feature_list all, feature_list winners)
{
    assert_subset(left, all);
    assert_true(left.count + 10 < all.count);
    EACH(f, all)
    assert_int_equal(find_feature(left, f->id) == NULL, shares_a_cell(f, winners));
}

static void each_policy_decides_who_gets_a_cell(void **state)
{
    (void)state;
    static const struct {
        const char *a, *b;
        bool a_wins;
    } cases[] = {
        {"order: 0", "on_occupied: abort", true},
        {"order: 1", "on_occupied: abort", false},
        {"order: 0", "on_occupied: override", false},
        {"on_occupied: override", "order: 0", true},
        {"on_occupied: alongside", "order: 0", true},
        {"persist: false", "order: 9", false},
        {"persist: false, on_occupied: override", "order: -9", false},
        {"persist: false", "persist: false, on_occupied: override", false},
    };
    for (size_t place = 0; place < WG_COUNT(places); place++) {
        pair both = two_rules(place, "order: 0", "on_occupied: alongside");
        for (size_t i = 0; i < WG_COUNT(cases); i++) {
            pair p = two_rules(place, cases[i].a, cases[i].b);
            feature_list winners = cases[i].a_wins ? both.a : both.b;
            assert_subset(winners, cases[i].a_wins ? p.a : p.b);
            assert_gave_way(cases[i].a_wins ? p.b : p.a, cases[i].a_wins ? both.b : both.a, winners);
            scene_free(p.scene);
        }
        scene_free(both.scene);
    }
}

#define FULL "chance: 1, on_occupied: override"

static void other_surfaces_and_pieces_are_never_displaced(void **state)
{
    (void)state;
    scene *alone = scene_of(HOUSES "features: {a: {asset: a, target: [home, terrain], " FULL "}}");
    scene *crowded = scene_of(HOUSES "features: {a: {asset: a, target: [home, terrain], " FULL "},"
                                     "b: {asset: b, target: home, surface: wall, " FULL "},"
                                     "c: {asset: c, target: home, surface: ceiling, " FULL "},"
                                     "d: {asset: d, target: home, side: outside, " FULL "}}");
    feature_list all = scene_features(crowded, 0, 0, 2, NULL);
    assert_subset(scene_features(alone, 0, 0, 2, NULL), all);
    for (size_t i = 1; i < all.count; i++)
        assert_string_not_equal(all.items[i - 1].id, all.items[i].id);
    scene_free(alone);
    scene_free(crowded);
}

/* The chunk as `later` completes it from what `first` stored. */
static wg_chunk reloaded(scene *first, scene *later, int32_t cx)
{
    wg_chunk chunk = {.at = {cx, 0}, .rules_run.names = ""};
    assert_true(wg_chunk_generate(&first->generator, WG_MAKE_STORED, &chunk));
    for (size_t i = 0; i < chunk.batch_count; i++)
        chunk.batches[i].origin = WG_BATCH_STORED;
    chunk.stored = true;
    chunk.rules_run = first->world->stored_rules;
    assert_true(wg_chunk_generate(&later->generator, WG_MAKE_ALL, &chunk));
    return chunk;
}

static void a_stored_chunk_is_completed_to_the_bytes_of_a_fresh_one(void **state)
{
    (void)state;
    scene *s =
        scene_of(HOUSES "collections: {two: {group: [x, {asset: y, offset: [1, 0, 0]}]}}\n"
                        "zones: {z: {areas: [circle: {center: [0, 0], radius: 60}], features: {"
                        "p: {asset: p, chance: 0.2}, q: {asset: q, chance: 0.5, persist: false}}}}\n"
                        "features: {a: {collection: two, chance: 0.2, per_cell: 3, target: [terrain, home]},"
                        "b: {asset: b, chance: 0.3, target: home, surface: wall, per_cell: 2},"
                        "c: {asset: c, chance: 0.6, target: [home, terrain], persist: false},"
                        "d: {asset: d, target: home, surface: wall, persist: false, " FULL "}}");
    for (int32_t cx = -3; cx < 3; cx++) {
        wg_chunk fresh = scene_chunk(s, cx, 0), again = reloaded(s, s, cx);
        assert_true(fresh.batch_count > 8);
        assert_int_equal(chunk_hash(&again), chunk_hash(&fresh));
    }
    scene_free(s);
}

static void a_new_rule_goes_around_what_is_stored(void **state)
{
    (void)state;
    scene *first = scene_of(FLAT "features: {a: {asset: a, chance: 0.5}}");
    scene *later = scene_of(FLAT "features: {a: {asset: a, chance: 0.5}, b: {asset: b, " FULL "}}");
    wg_chunk chunk = reloaded(first, later, 0);
    assert_int_equal(chunk.batch_count, 2);
    assert_int_equal(chunk.batches[0].count, scene_features(first, 0, 0, 1, NULL).count);
    assert_int_equal(chunk.batches[0].count + chunk.batches[1].count, 256);
    scene_free(first);
    scene_free(later);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_policy_decides_who_gets_a_cell),
        cmocka_unit_test(other_surfaces_and_pieces_are_never_displaced),
        cmocka_unit_test(a_stored_chunk_is_completed_to_the_bytes_of_a_fresh_one),
        cmocka_unit_test(a_new_rule_goes_around_what_is_stored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
