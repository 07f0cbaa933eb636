/* Bridges are judged as a game meets them: by their pieces, and by rays. */
#include "tests/unit/support/scene.h"

#include "server/gen/paths/paths.h"
#include "server/gen/raycast.h"
#include "server/gen/structures/bridges.h"
#include "server/gen/structures/plan_surfaces.h"

#include <stdlib.h>
#include <string.h>

#define LAND                                                                                             \
    "seed: %d\nterrain: {height: 80, noise: {wavelength: 900}, rivers: {spacing: 48, width: [4, 12]}}\n" \
    "paths:\n  road: {through: [[-500, -310], [500, 290]], width: 5, grade: 20%%, bridge: {%s}}\n"

typedef struct crossing {
    scene *scene;
    wg_bridge bridge;
    wg_vec3 along, across; /* of unit length, seen from above */
    double length;
    feature_list features;
} crossing;

static wg_vec3 point_at(const crossing *c, double across, double along)
{
    return wg_vec3_add(c->bridge.from,
                       wg_vec3_add(wg_vec3_scale(c->along, along), wg_vec3_scale(c->across, across)));
}

/* Across the bridge, above its deck, and along it. */
static wg_vec3 seen_from(const crossing *c, const wg_feature *feature)
{
    const double *p = feature->position;
    wg_vec3 way = wg_vec3_sub((wg_vec3){p[0], p[1], p[2]}, c->bridge.from);
    double along = way.x * c->along.x + way.z * c->along.z;
    return (wg_vec3){wg_vec3_dot(way, c->across), way.y - along * c->along.y, along};
}

static bool is_on(const crossing *c, wg_vec3 own)
{
    return fabs(own.x) < 2.502 && own.z > -0.002 && own.z < c->length + 0.002;
}

static wg_hit drop_onto(const crossing *c, wg_vec3 point, double from_above)
{
    wg_arena arena = {0};
    wg_generator generator = wg_generator_over(&c->scene->generator, &arena);
    wg_hit hit;
    point.y += from_above;
    assert_true(wg_raycast(&generator, NULL, (wg_ray){point, {0, -1, 0}, 200}, &hit));
    wg_arena_free(&arena);
    return hit;
}

/* WORLDGEN_BRIDGE_SEEDS=50 tries that many worlds. */
static void for_each_bridge(const char *keys, const char *more, void (*check)(const crossing *))
{
    const char *asked = getenv("WORLDGEN_BRIDGE_SEEDS");
    int count = 0;
    for (int seed = 0; seed < (asked ? strtol(asked, NULL, 10) : 1); seed++) {
        scene *s = scene_of(LAND "%s", seed, keys, more);
        wg_ways ways;
        assert_true(wg_paths_in(&s->generator, (wg_rect){-600, -600, 600, 600}, &ways));
        for (const wg_way *way = ways.items; way < ways.items + ways.count; way++) {
            for (const wg_bridge *b = way->bridges; b < way->bridges + way->bridge_count; b++, count++) {
                wg_vec3 run = wg_vec3_sub(b->to, b->from);
                double length = hypot(run.x, run.z);
                crossing c = {s,
                              *b,
                              wg_vec3_scale(run, 1 / length),
                              {run.z / length, 0, -run.x / length},
                              length,
                              scene_features(s, wg_floor((fmin(b->from.x, b->to.x) - 3) / 32),
                                             wg_floor((fmin(b->from.z, b->to.z) - 3) / 32),
                                             (int)(length + 6) / 32 + 2, NULL)};
                check(&c);
            }
        }
        scene_free(s);
    }
    print_message("%d bridges\n", count);
    assert_true(count >= 2);
}

static void walk_across(const crossing *c)
{
    const double pace = 0.01;
    for (int lane = -1; lane <= 1; lane++) {
        for (int i = 0; i < 20; i++) {
            wg_vec3 point = point_at(c, lane * 2.0, (i + 0.5) * c->length / 20);
            assert_near(drop_onto(c, point, 2).point.y, point.y, 0.01);
        }
        for (int end = 0; end < 2; end++) {
            wg_hit before = drop_onto(c, point_at(c, lane * 2.0, end * c->length - pace), 2);
            wg_hit after = drop_onto(c, point_at(c, lane * 2.0, end * c->length + pace), 2);
            assert_near(after.point.y, before.point.y, 0.01);
        }
    }
    wg_hit middle = drop_onto(c, point_at(c, 0, c->length / 2), 2);
    assert_true(middle.kit && middle.kind == WG_DECK);
    assert_string_equal(middle.kit->name, "road");
    assert_near(wg_vec3_dot(middle.normal, c->along), 0, 1e-9);
    assert_null(drop_onto(c, point_at(c, 2.6, c->length / 2), 2).kit);
}

static void the_deck_carries_the_road_on_without_a_step(void **state)
{
    (void)state;
    for_each_bridge("", "", walk_across);
}

static void check_deck_or_rail(const crossing *c, const wg_feature *piece, wg_vec3 own)
{
    bool is_deck = piece->kind == WG_DECK;
    wg_vec3 run = wg_vec3_scale(axis_of(piece, !is_deck, 0, is_deck), 3 * piece->scale);
    assert_near(fabs(own.x), is_deck ? 0 : 2.5, 0.002);
    assert_near(own.y, 0, 0.002);
    assert_near(remainder(own.z - 1.5, 3), 0, 0.005);
    assert_near(hypot(run.x, run.z), 3, 0.005);
    assert_near(fabs(wg_vec3_dot(wg_vec3_unit(run), wg_vec3_unit(c->along))), 1, 1e-6);
    if (!is_deck)
        assert_near(wg_vec3_dot(axis_of(piece, 0, 0, 1), c->across), own.x / 2.5, 0.002);
}

static double bed_under(const crossing *c, double along)
{
    double bed = INFINITY;
    for (int side = -1; side <= 1; side++) {
        wg_vec3 at = point_at(c, side * 2.5, along);
        wg_patch quad;
        wg_spot spot;
        assert_true(wg_spot_under(&c->scene->generator, at.x, at.z, NULL, &quad, &spot));
        bed = fmin(bed, wg_spot_slant(&spot).y);
    }
    return bed;
}

/* Each piece of pier hangs from the deck or from another, and ends in the bed or on another. */
static void check_pier(const crossing *c, const wg_feature *piece, wg_vec3 own)
{
    bool has_above = false, has_below = false;
    for (const wg_feature *f = c->features.items; f < c->features.items + c->features.count; f++) {
        if (f->kind != WG_PIER || f->position[0] != piece->position[0] ||
            f->position[2] != piece->position[2])
            continue;
        has_above |= fabs(f->position[1] - piece->position[1] - 0.5) < 0.002;
        has_below |= fabs(f->position[1] - piece->position[1] + 0.5) < 0.002;
    }
    assert_true(has_above || fabs(own.y + 0.3) < 0.002);
    assert_true(has_below || piece->position[1] - 0.5 < bed_under(c, own.z));
    assert_true(piece->position[1] > bed_under(c, own.z) - 0.1);
}

static void check_pieces(const crossing *c)
{
    int counts[WG_KIND_COUNT] = {0};
    for (const wg_feature *f = c->features.items; f < c->features.items + c->features.count; f++) {
        wg_vec3 own = seen_from(c, f);
        if (f > c->features.items)
            assert_string_not_equal(f->id, f[-1].id);
        if (!is_on(c, own))
            continue;
        counts[f->kind]++;
        (f->kind == WG_PIER ? check_pier : check_deck_or_rail)(c, f, own);
    }
    assert_int_equal(counts[WG_DECK], lround(c->length / 3));
    assert_int_equal(counts[WG_RAIL], 2 * counts[WG_DECK]);
    assert_true(counts[WG_PIER] > 0);
}

static void pieces_fill_the_run_and_piers_reach_the_bed(void **state)
{
    (void)state;
    for_each_bridge("deck: d, rail: r, module: 3, pier_height: 0.5, pier_every: 1", "", check_pieces);
}

static void a_deck_that_climbs_is_pitched_and_its_pieces_still_meet(void **state)
{
    (void)state;
    scene *s = scene_of(LAND, 0, "deck: d, rail: r, module: 3");
    const wg_bridge_kit *bridge = &s->world->paths.items->bridge;
    const wg_kit *kit = &bridge->kit;
    wg_plan plan = {.kits = &kit, .origin = {8, -50, 6}, .storeys = 1, .deck = {bridge, 15, 0.2}};
    wg_plan_face(&plan, (wg_xz){0.6, 0.8});
    crossing c = {s, {.from = plan.origin}, {0.6, 0.2, 0.8}, {0.8, 0, -0.6}, .length = 15};
    wg_chunk_coord at = {0, 0};
    wg_bridge_pieces pieces =
        wg_bridge_pieces_in(&s->generator, (wg_plans){&(const wg_plan *){&plan}, 1}, at);
    assert_int_equal(pieces.count, 15);
    for (size_t i = 0; i < pieces.count; i++) {
        char id[WG_ID_SIZE];
        wg_batch batch = {.type = {"road", "road", pieces.items[i].asset, pieces.items[i].kind}};
        wg_feature piece = wg_batch_feature(&batch, &pieces.items[i].row, at, 32, id);
        check_deck_or_rail(&c, &piece, seen_from(&c, &piece));
    }
    wg_hit hit;
    wg_ray ray = {wg_vec3_add(point_at(&c, 1, -5), (wg_vec3){0, 3, 0}), {0.6, 0, 0.8}, 99};
    assert_true(wg_plan_cast(&plan, &ray, &hit));
    assert_near(hit.distance, 15, 1e-9);
    scene_free(s);
}

static void check_crates(const crossing *c)
{
    int crates = 0;
    for (const wg_feature *f = c->features.items; f < c->features.items + c->features.count; f++) {
        assert_int_not_equal(f->kind, WG_RAIL);
        wg_vec3 own = seen_from(c, f);
        if (f->kind != WG_PROP || !is_on(c, own))
            continue;
        assert_near(own.y, 0, 0.002);
        assert_near(wg_vec3_dot(axis_of(f, 1, 0, 0), c->across), 1, 1e-3);
        crates++;
    }
    assert_true(crates > c->length / 4);
}

static void rules_that_target_the_path_stand_on_the_deck(void **state)
{
    (void)state;
    for_each_bridge("deck: d",
                    "assets: {crate: {size: [0.3, 0.3, 0.3]}}\n"
                    "features: {crate: {asset: crate, target: road, chance: 100%, rotation: none}}",
                    check_crates);
}

static void a_row_of_bridges_has_a_pier_at_its_joint(void **state)
{
    (void)state;
    scene *s = scene_of("terrain: {height: 10, sea_level: 8, base: 'abs(x - 16) > 100'}\n"
                        "paths: {road: {through: [[-200, 16], [232, 16]], bridge: {pier_every: 64}}}\n");
    feature_list features = scene_features(s, -4, 0, 9, NULL);
    int piers = 0;
    for (const wg_feature *f = features.items; f < features.items + features.count; f++) {
        if (f->kind != WG_PIER)
            continue;
        assert_near(f->position[0], 16, 6);
        piers++;
    }
    assert_int_equal(piers, 4);
    scene_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_deck_carries_the_road_on_without_a_step),
        cmocka_unit_test(pieces_fill_the_run_and_piers_reach_the_bed),
        cmocka_unit_test(a_deck_that_climbs_is_pitched_and_its_pieces_still_meet),
        cmocka_unit_test(a_row_of_bridges_has_a_pier_at_its_joint),
        cmocka_unit_test(rules_that_target_the_path_stand_on_the_deck),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
