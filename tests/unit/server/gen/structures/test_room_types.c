#include "tests/unit/support/kit.h"

#include "server/gen/ground/ground.h"
#include "server/gen/scatter/base/surroundings.h"
#include "server/gen/structures/room.h"

#define PIECES "pieces: {wall: w, door: d, floor: f, stairs: s, pillar: p}"

/* Each chunk is one site. */
static scene *town(const char *types)
{
    return scene_of("terrain: {height: 0}\nbuildings:\n  house: {chance: 100%%, site_size: 32, width: [4, "
                    "7], depth: [4, 6], "
                    "storeys: 2, footprints: [rectangle, L, U], room_types: {%s}, pieces: {" ALL_PIECES "}}",
                    types);
}

/* Each chunk is one block. */
static scene *offices(const char *types)
{
    return scene_of("climate: {mood: {wavelength: 120}}\nbiomes: {damp: {climate: {mood: 0.7}}, dry: "
                    "{climate: {mood: 0.3}}}\n"
                    "rooms: {a: {storeys: 2, room_types: {%s}, " PIECES "}}",
                    types);
}

static wg_room_list rooms_in_chunk(scene *s, int number)
{
    wg_arena_reset(&s->arena);
    int32_t cx = number % 20 - 10, cz = number / 20 - 5;
    wg_rect rect = {cx * 32 + 1, cz * 32 + 1, cx * 32 + 31, cz * 32 + 31};
    wg_surroundings around = wg_surroundings_of(&s->generator, &rect);
    wg_plans plans = wg_surroundings_plans(&around, NULL, &rect);
    assert_int_equal(plans.count, 1);
    return wg_plan_rooms(plans.items[0], &s->generator, &s->arena);
}

static bool is_a(const wg_room *room, const char *type)
{
    return room->type && strcmp(room->type->name, type) == 0;
}

static int count_of(wg_room_list rooms, const char *type)
{
    int count = 0;
    for (size_t i = 0; i < rooms.count; i++)
        count += is_a(&rooms.items[i], type);
    return count;
}

static double total_of(scene *s, const char *type)
{
    int total = 0;
    for (int i = 0; i < 200; i++)
        total += count_of(rooms_in_chunk(s, i), type);
    return total;
}

static void types_keep_to_their_size_doors_storey_and_biome(void **state)
{
    (void)state;
    scene *s = offices("toilet: {area: [4, 16], doors: 1}, attic: {storey: 1, area: 24}, pool: {biomes: "
                       "damp, doors: [3, 9]}");
    int untyped = 0;
    for (int i = 0; i < 200; i++) {
        wg_room_list rooms = rooms_in_chunk(s, i);
        for (const wg_room *room = rooms.items; room < rooms.items + rooms.count; room++) {
            const wg_rect *r = &room->world_bounds;
            double area = (r->max_x - r->min_x) * (r->max_z - r->min_z);
            bool narrow = fmin(r->max_x - r->min_x, r->max_z - r->min_z) < 3;
            assert_int_equal(is_a(room, "corridor"), narrow || room->stairs > 0);
            if (is_a(room, "corridor"))
                continue;
            wg_ground land;
            assert_true(wg_ground_map(&s->generator, (r->min_x + r->max_x) / 2, (r->min_z + r->max_z) / 2, 1,
                                      1, 1, &land));
            bool toilet = area <= 16 && room->doors == 1, attic = room->storey == 1 && area == 24;
            bool pool = land.biome_ids[0] == 0 && room->doors >= 3 && room->doors <= 9;
            assert_true(is_a(room, "toilet")  ? toilet
                        : is_a(room, "attic") ? attic
                        : is_a(room, "pool")  ? pool
                                              : !toilet && !attic && !pool);
            untyped += !room->type;
        }
    }
    assert_true(untyped > 100 && total_of(s, "toilet") > 100 && total_of(s, "attic") > 100 &&
                total_of(s, "pool") > 100);
    scene_free(s);
}

static void weights_and_chances_give_their_shares(void **state)
{
    (void)state;
    scene *s = offices("office: {weight: 3}, store: {}, vault: {chance: 5%}, lobby: {stairs: 1, storey: 0}");
    double offices = total_of(s, "office"), stores = total_of(s, "store"), vaults = total_of(s, "vault");
    assert_near(offices / (offices + stores), 0.75, 0.02);
    assert_near(vaults / (offices + stores + vaults), 0.05, 0.01);
    assert_near(total_of(s, "lobby"), 200, 0);
    scene_free(s);
}

static void counts_are_for_each_building_or_each_storey_of_a_block(void **state)
{
    (void)state;
    scene *s = offices("canteen: {count: 2}, shrine: {count: 1, chance: 25%}, office: {}");
    assert_near(total_of(s, "canteen"), 200 * 2 * 2, 0);
    assert_near(total_of(s, "shrine"), 100, 30);
    scene_free(s);

    /* The study would often take the only room that suits the hall, if it did not give way. */
    s = town("a_study: {count: 1}, hall: {count: 1, outside_doors: 1}, bedroom: {}");
    int halls = 0;
    for (int i = 0; i < 200; i++) {
        wg_room_list rooms = rooms_in_chunk(s, i);
        int entrances = 0;
        for (const wg_room *room = rooms.items; room < rooms.items + rooms.count; room++) {
            entrances += room->outside_doors == 1 && !is_a(room, "corridor");
            assert_true(room->type && (!is_a(room, "hall") || room->outside_doors == 1));
        }
        assert_int_equal(count_of(rooms, "a_study"), 1);
        assert_int_equal(count_of(rooms, "hall"), entrances);
        halls += entrances;
    }
    assert_true(halls > 150);
    scene_free(s);
}

static void types_leave_the_layout_alone(void **state)
{
    (void)state;
    scene *plain = town(""), *typed = town("kitchen: {count: 1}, bedroom: {}");
    wg_chunk a = scene_chunk(plain, 1, 2), b = scene_chunk(typed, 1, 2);
    assert_true(a.batch_count > 5);
    assert_int_equal(chunk_hash(&a), chunk_hash(&b));
    scene_free(plain);
    scene_free(typed);
}

static void an_interior_has_the_pillars_and_stairs_of_the_pieces(void **state)
{
    (void)state;
    scene *s = offices("");
    size_t total = 0;
    for (int i = 0; i < 20; i++) {
        wg_room_list rooms = rooms_in_chunk(s, i);
        feature_list pieces = scene_features(s, i - 10, -5, 1, NULL);
        int unlisted = 0;
        for (const wg_feature *p = pieces.items; p < pieces.items + pieces.count; p++)
            unlisted += p->kind == WG_PILLAR || p->kind == WG_STAIRS;
        for (const wg_room *room = rooms.items; room < rooms.items + rooms.count; room++) {
            wg_interior inside;
            assert_true(wg_room_interior(room, &s->arena, &inside));
            assert_int_equal(inside.has_ceiling, room->storey == 0);
            total += inside.pillars.count;
            for (const wg_feature *p = pieces.items; p < pieces.items + pieces.count; p++) {
                wg_vec3 at =
                    wg_plan_from_world(room->plan, (wg_vec3){p->position[0], p->position[1], p->position[2]});
                for (size_t n = 0; p->kind == WG_PILLAR && at.y == inside.floor_y && n < inside.pillars.count;
                     n++)
                    unlisted -= wg_rect_holds(&inside.pillars.items[n], at.x, at.z);
                for (size_t n = 0; p->kind == WG_STAIRS && n < inside.stairs.count; n++)
                    unlisted -= inside.stairs.items[n].up && inside.stairs.items[n].heading == way_of(p) &&
                                wg_rect_holds(&inside.stairs.items[n].square, at.x, at.z);
            }
        }
        assert_int_equal(unlisted, 0);
    }
    assert_true(total > 10);
    scene_free(s);
}

static void mistakes_are_named(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"room_types: {corridor: {weight: 2}}", "built in"},
        {"room_types: {den: {wieght: 2}}", "did you mean \"weight\""},
        {"room_types: {den: {area: [9, 4]}}", "area"},
        {"room_types: {den: {biomes: moon}}", "moon"},
        {"room_types: {den: {storey: 1}}", "storeys count from 0"},
        {"room_types: {den: {outside_doors: 1}}", "no outside"},
        {"room_types: {den: {stairs: 1}}", "no stairs"},
        {"room_types: {a: {count: 64}, b: {count: 64}, c: {count: 64}, d: {count: 64}, e: {count: 1}}",
         "add up to 257"},
        {"walkway: 3", "wider"},
    };
    for (size_t i = 0; i < WG_COUNT(cases); i++)
        assert_contains(problems_of("rooms: {a: {%s, " PIECES "}}", cases[i][0]), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(types_keep_to_their_size_doors_storey_and_biome),
        cmocka_unit_test(weights_and_chances_give_their_shares),
        cmocka_unit_test(counts_are_for_each_building_or_each_storey_of_a_block),
        cmocka_unit_test(types_leave_the_layout_alone),
        cmocka_unit_test(an_interior_has_the_pillars_and_stairs_of_the_pieces),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
