#include "tests/unit/support/ways.h"

#define WORLD                                                            \
    VILLAGE "paths: {lane: {through: [[200, 0], [300, 0]], width: 4}}\n" \
            "zones: {yard: {areas: [{place: village}]}}\n"               \
            "collections: {pair: {group: [a, {asset: a, offset: [1, 0, 0]}]}}\n"

static void each_mistake_gets_one_message_that_names_it(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"along: lame, step: 2", "no path, settlement, plot, place or zone; did you mean \"lane\"?"},
        {"along: garden, step: 2", "did you mean \"hamlet.garden\"?"},
        {"target: garden, chance: 1", "did you mean \"hamlet.garden\"?"},
        {"near: {lame: 4}, chance: 1", "did you mean \"lane\"?"},
        {"along: rivers, step: 2", "the world has no rivers"},
        {"along: [lane, lane], step: 2", "\"lane\" is listed twice"},
        {"along: lane", "along needs a step"},
        {"along: lane, step: 2, beside: 2", "make it more than 2, or leave it out"},
        {"along: hamlet, step: 2, beside: -5", "nothing stands on a way"},
        {"along: lane, step: 2, beside: 65", "64"},
        {"along: yard, step: 2, side: outside", "inside an edge, `beside` is negative"},
        {"along: lane, step: 2, jitter: 0.5", "jitter is for rules that try each cell"},
        {"along: lane, step: 2, row_step: 2", "row_step does not go with `along`"},
        {"along: lane, step: 2, target: home", "along is for the terrain and for meshes"},
        {"along: lane, step: 2, join: true, scale: 2", "scale would part the pieces"},
        {"along: lane, step: 33, join: true", "33 is over the limit of 32"},
        {"along: lane, step: 2, join: true, rotation: yaw4", "rotation is across"},
        {"along: lane, step: 2, join: true, side: alternate", "cannot alternate"},
        {"chance: 1, beside: 2", "beside is for rules that have `along`"},
        {"chance: 1, side: left", "side is inside or outside, unless"},
        {"chance: 1, rotation: along", "this rotation is for"},
        {"chance: 1, target: hamlet.walk", "use `along: hamlet.walk`"},
        {"chance: 1, target: [home, village]", "give \"home\" a rule of its own"},
        {"chance: 1, target: home, near: {lane: 9}", "furniture sees only its own room"},
        {"chance: 1, target: hamlet.field, row_step: 2", "row_step is for a grid"},
        {"target: hamlet.field, placement: grid", "a grid needs a step"},
        {"target: hamlet.field, placement: wall", "placement is anywhere, center or grid"},
        {"target: hamlet.field, per_room: 1", "per_room is for the inside"},
    };
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        const char *problems = problems_of(WORLD "features: {it: {asset: a, %s}}", cases[i][0]);
        assert_contains(problems, cases[i][1]);
        assert_string_equal(strchr(problems, '\n'), "\n");
    }
    assert_contains(problems_of(WORLD "features: {it: {collection: pair, along: lane, step: 2, join: true}}"),
                    "members have no offset");
    assert_contains(problems_of("cell_size: 32\nchunk_size: 256\n" WORLD
                                "features: {it: {asset: a, target: hamlet.field, step: 0.25}}"),
                    "over the limit of 4096");
}

static void zones_and_prefabs_name_their_places_plainly(void **state)
{
    (void)state;
    const char *world = FLAT "prefabs: {shrine: {members: [{asset: a}]}}\n"
                             "places: {altar: {at: [0, 0], prefab: shrine}}\n%s";
    assert_contains(problems_of(world, "zones: {z: {areas: [{place: alter}]}}"), "did you mean \"altar\"?");
    assert_contains(problems_of(world, "zones: {z: {areas: [{box: {min: [0, 0], max: [1, 1]}, radius: 4}]}}"),
                    "radius goes with `place`");
    assert_contains(problems_of(world, "features: {altar: {asset: a, chance: 1}}"),
                    "the name is taken in places");
    assert_contains(problems_of(world, "zones: {altar: {areas: [{place: altar}]}}\n"
                                       "features: {it: {asset: a, along: altar, step: 2}}"),
                    "both a zone and");
}

static void a_change_to_any_of_the_keys_is_a_changed_rule(void **state)
{
    (void)state;
    static const char *const rules[] = {"along: lane, step: 2",
                                        "along: yard, step: 2",
                                        "along: yard, step: 2, beside: 0",
                                        "along: yard, step: 2, join: true",
                                        "along: lane, step: 2, side: left",
                                        "along: lane, step: 2, rotation: along",
                                        "target: hamlet.field, step: 2",
                                        "target: hamlet.garden, step: 2",
                                        "target: hamlet.garden, step: 2, row_step: 3",
                                        "chance: 1",
                                        "chance: 1, target: village",
                                        "chance: 1, target: [terrain, village]"};
    uint64_t digests[WG_COUNT(rules)];
    for (size_t i = 0; i < WG_COUNT(rules); i++) {
        scene *s = scene_of(WORLD "features: {it: {asset: a, %s}}", rules[i]);
        digests[i] = s->world->stored_rules.digest;
        for (size_t k = 0; k < i; k++)
            assert_true(digests[k] != digests[i]);
        scene_free(s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_gets_one_message_that_names_it),
        cmocka_unit_test(zones_and_prefabs_name_their_places_plainly),
        cmocka_unit_test(a_change_to_any_of_the_keys_is_a_changed_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
