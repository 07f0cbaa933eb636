#include "tests/unit/support/placed.h"

#include "server/stored/explain.h"

static wg_trace trace_of(scene *s, const char *rule)
{
    wg_error error = {0};
    wg_trace trace = {.rule = wg_find_rule(s->world, rule, &error)};
    assert_int_equal(error.status, WG_OK);
    for (int32_t i = 0; i < 25; i++)
        assert_true(wg_chunk_trace(&s->generator, (wg_chunk_coord){i % 5 - 2, i / 5 - 2}, &trace));
    return trace;
}

static void counts_add_up_and_placed_is_what_is_generated(void **state)
{
    (void)state;
    static const char *const rules[] = {"all", "z.mark", "moss", "lamp", "poster", "gem"};
    scene *s = scene_of(HOUSES TWO_BIOMES
                        "meshes: {cave: {file: '" WG_SOURCE_DIR "/tests/fixtures/golden.glb', scale: 0.02}}\n"
                        "collections: {two: {group: [first, {asset: second, offset: [1, 0, 0]}]}}\n"
                        "zones: {z: {mode: replace, areas: [circle: {center: [20, 20], radius: 25}],"
                        "  features: {mark: {asset: first, chance: 0.5, spacing: 3}}}}\n"
                        "features: {early: {asset: x, chance: 0.2, order: -1},"
                        "  late: {asset: x, chance: 0.2, order: 1, on_occupied: override},"
                        "  all: {collection: two, chance: 0.7, per_cell: 2, biomes: damp, cluster: {cover: "
                        "0.8}, slope: [0, 40],"
                        "    altitude: [15, 42], within: {center: [0, 30, 0], radius: 90}, spacing: 1.5},"
                        "  moss: {asset: first, chance: 0.5, persist: false, every: 2},"
                        "  lamp: {collection: two, chance: 0.5, target: home, surface: ceiling, spacing: 2},"
                        "  gem: {asset: first, chance: 0.5, target: cave, surface: wall, sampling: vertices,"
                        "    height: [0, 0.05]},"
                        "  poster: {asset: first, chance: 0.5, target: home, surface: wall, biomes: dry}}");
    static const uint64_t tries[] = {2 * 6400, 6400, 1600};
    uint64_t seen[WG_PASSED + 1] = {0};
    for (size_t i = 0; i < WG_COUNT(rules); i++) {
        wg_trace trace = trace_of(s, rules[i]);
        assert_true(trace.counts[WG_PASSED] > 10);
        assert_int_equal(trace.counts[WG_PASSED],
                         count_asset(scene_features(s, -2, -2, 5, rules[i]), "first"));
        if (i < WG_COUNT(tries))
            assert_int_equal(wg_trace_candidates(&trace), tries[i]);
        assert_share(trace.counts[WG_BY_CHANCE], wg_trace_candidates(&trace), i ? 0.5 : 0.3);
        for (size_t k = 0; k < WG_PASSED; k++)
            seen[k] += trace.counts[k];
    }
    /* The others have tests of their own. */
    static const wg_filter met[] = {WG_BY_CHANCE,   WG_BY_BIOMES,   WG_BY_CLUSTER,  WG_BY_BUILDING,
                                    WG_BY_OPENING,  WG_BY_ZONE,     WG_BY_ALTITUDE, WG_BY_SLOPE,
                                    WG_BY_WITHIN,   WG_BY_HEIGHT,   WG_BY_SPACING,  WG_BY_GROUP,
                                    WG_BY_OCCUPIED, WG_BY_DISPLACED};
    for (size_t k = 0; k < WG_COUNT(met); k++)
        if (seen[met[k]] == 0)
            fail_msg("nothing was rejected by %s", wg_filter_names[met[k]]);
    scene_free(s);
}

static void the_filter_at_fault_gets_the_whole_count(void **state)
{
    (void)state;
    static const struct {
        const char *keys;
        wg_filter filter;
    } cases[] = {
        {"slope: [10, 20]", WG_BY_SLOPE},       {"altitude: [5, 9]", WG_BY_ALTITUDE},
        {"cluster: {cover: 0}", WG_BY_CLUSTER}, {"within: {center: [0, 99, 0], radius: 9}", WG_BY_WITHIN},
        {"order: 1", WG_BY_OCCUPIED},           {"order: -1", WG_BY_DISPLACED}};
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        scene *s = scene_of(
            FLAT "features: {a: {asset: a, chance: 1, %s}, b: {asset: b, chance: 1, on_occupied: override}}",
            cases[i].keys);
        assert_int_equal(trace_of(s, "a").counts[cases[i].filter], 6400);
        scene_free(s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_add_up_and_placed_is_what_is_generated),
        cmocka_unit_test(the_filter_at_fault_gets_the_whole_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
