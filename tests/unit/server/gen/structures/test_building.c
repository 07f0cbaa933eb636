#include "tests/unit/support/kit.h"

enum { SEEDS = 1200 };

/* Each chunk is one site, and so one seed. */
static scene *town(const char *keys)
{
    return scene_of("terrain: {height: 0}\nsample_size: 4\nbuildings:\n  house: {chance: 100%%, site_size: "
                    "32, floor_thickness: 0.25, %s}",
                    keys);
}

static scene *varied_town(void)
{
    return town("width: [3, 11], depth: [3, 9], storeys: [1, 3], doors: [1, 5], room_size: [1, 4], "
                "footprints: [rectangle, L, U], pieces: {" ALL_PIECES "}");
}

static slots house(scene *s, int seed)
{
    wg_arena_reset(&s->arena);
    return slots_of(s, scene_features(s, seed % 40 - 20, seed / 40 - 15, 1, NULL), 2, 3, 0.25);
}

static int count_kind(const slots *s, int level, wg_kind kind)
{
    int count = 0;
    for (int i = 0; i < s->side * s->side; i++)
        count += kind_at(s, level, i % s->side, i / s->side) == kind;
    return count;
}

static void shells_of_every_footprint_are_closed(void **state)
{
    (void)state;
    scene *s = varied_town();
    int by_corners[9] = {0};
    for (int seed = 0; seed < SEEDS; seed++) {
        slots h = house(s, seed);
        assert_closed(&h);
        assert_in_range(h.levels - 1, 1, 3);
        int corners = count_kind(&h, 0, WG_CORNER);
        assert_true(corners == 4 || corners == 6 || corners == 8);
        by_corners[corners]++;
    }
    for (int corners = 4; corners <= 8; corners += 2)
        assert_near(by_corners[corners], SEEDS / 3.0, 65);
    scene_free(s);
}

static void check_corner(const slots *h, int level, int x, int z)
{
    int around = is_indoors(h, x - 1, z - 1) + is_indoors(h, x + 1, z - 1) + is_indoors(h, x - 1, z + 1) +
                 is_indoors(h, x + 1, z + 1);
    const wg_feature *corner = slot_at(h, level, x, z)->piece;
    assert_int_equal(corner != NULL, around % 2 == 1 && level < h->levels - 1);
    if (!corner)
        return;
    wg_vec3 out = axis_of(corner, 1, 0, 1);
    assert_false(is_indoors(h, x + (int)lround(out.x), z + (int)lround(out.z)));
    assert_true(is_indoors(h, x - (int)lround(out.x), z - (int)lround(out.z)));
}

/* Pieces fill whole edges, so an inner wall can only meet an outer one between two slots. */
static void check_edge(const slots *h, int level, int x, int z)
{
    int sides = is_indoors(h, x - z % 2, z - x % 2) + is_indoors(h, x + z % 2, z + x % 2);
    wg_kind kind = kind_at(h, level, x, z);
    if (level == h->levels - 1)
        assert_int_equal(kind, sides == 1 ? WG_PARAPET : WG_PROP);
    else if (kind != WG_PROP)
        assert_int_equal(sides, kind == WG_INNER_WALL || kind == WG_INNER_DOOR ? 2 : 1);
    if (kind == WG_PARAPET)
        assert_int_equal(way_of(slot_at(h, level, x, z)->piece), way_of(slot_at(h, 0, x, z)->piece));
    assert_true(kind != WG_DOOR || level == 0);
}

static void check_square(const slots *h, int level, int x, int z, int front)
{
    const slot *at = slot_at(h, level, x, z);
    bool storey = is_indoors(h, x, z) && level < h->levels - 1;
    if (level < h->levels - 1)
        assert_int_equal(at->piece != NULL, storey && !slot_at(h, level - 1, x, z)->stairs);
    assert_int_equal(at->ceiling != NULL, storey && !at->stairs);
    const wg_feature *pieces[] = {at->piece, at->ceiling};
    for (size_t i = 0; i < WG_COUNT(pieces); i++)
        assert_true(!pieces[i] || way_of(pieces[i]) == front);
}

static int front_of(const slots *h)
{
    for (int i = 0; i < h->side * h->side; i++)
        if (is_indoors(h, i % h->side, i / h->side))
            return way_of(slot_at(h, 0, i % h->side, i / h->side)->piece);
    return -1;
}

static void pivots_and_facings_are_as_documented(void **state)
{
    (void)state;
    scene *s = varied_town();
    for (int seed = 0; seed < SEEDS; seed++) {
        slots h = house(s, seed);
        int front = front_of(&h);
        for (int i = 0; i < h.levels * h.side * h.side; i++) {
            int x = i % h.side, z = i / h.side % h.side, level = i / h.side / h.side;
            if (x % 2 != z % 2)
                check_edge(&h, level, x, z);
            else if (x % 2)
                check_square(&h, level, x, z, front);
            else
                check_corner(&h, level, x, z);
            if (h.all[i].piece)
                assert_string_equal(h.all[i].piece->asset, wg_kind_names[h.all[i].piece->kind]);
        }
    }
    scene_free(s);
}

static const wg_feature *stairwell(const slots *h, int level, int x, int z)
{
    return slot_at(h, level, x, z)->stairs ? slot_at(h, level, x, z)->stairs
                                           : slot_at(h, level - 1, x, z)->stairs;
}

/* Stairs are entered and left only on their +Z side. */
static void walk(const slots *h, int level, int x, int z)
{
    slot *at = slot_at(h, level, x, z);
    if (!is_indoors(h, x, z) || at->mark)
        return;
    at->mark = 1;
    if (at->stairs)
        walk(h, level + 1, x, z);
    const wg_feature *here = stairwell(h, level, x, z);
    for (int way = 0; way < 4; way++) {
        int dx = ways[way][0], dz = ways[way][1];
        wg_kind between = kind_at(h, level, x + dx, z + dz);
        const wg_feature *there = stairwell(h, level, x + 2 * dx, z + 2 * dz);
        if ((between == WG_PROP || between == WG_INNER_DOOR) && (!here || way_of(here) == way) &&
            (!there || way_of(there) == (way + 2) % 4))
            walk(h, level, x + 2 * dx, z + 2 * dz);
    }
}

static void assert_reachable(const slots *h)
{
    int area = h->side * h->side, door = 0;
    while (door < area && kind_at(h, 0, door % h->side, door / h->side) != WG_DOOR)
        door++;
    assert_true(door < area);
    const int *out = ways[way_of(h->all[door].piece)];
    assert_null(stairwell(h, 0, door % h->side - out[0], door / h->side - out[1]));
    walk(h, 0, door % h->side - out[0], door / h->side - out[1]);
    for (int i = 0; i < (h->levels - 1) * area; i++)
        assert_int_equal(h->all[i].mark, is_indoors(h, i % h->side, i % area / h->side));
}

static void every_room_is_reached_from_an_outside_door(void **state)
{
    (void)state;
    scene *towns[] = {
        varied_town(),
        town("width: [2, 4], depth: [2, 4], storeys: 3, room_size: 1, doors: [1, 6], pieces: {" ALL_PIECES
             "}")};
    for (size_t i = 0; i < WG_COUNT(towns); i++) {
        int upstairs_doors = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            slots h = house(towns[i], seed);
            assert_reachable(&h);
            upstairs_doors += count_kind(&h, 1, WG_INNER_DOOR);
        }
        assert_true(upstairs_doors > SEEDS);
        scene_free(towns[i]);
    }
}

static void doors_take_a_corner_slot_only_when_no_other_is_free(void **state)
{
    (void)state;
    scene *s = town(
        "width: [3, 5], depth: [3, 5], doors: [1, 6], footprints: [rectangle, L, U], pieces: {" SHELL_PIECES
        "}");
    int forced = 0, by_count[7] = {0};
    for (int seed = 0; seed < SEEDS; seed++) {
        slots h = house(s, seed);
        int front = front_of(&h), in_corners = 0, free = 0, front_doors = 0, front_slots = 0;
        for (int i = 0; i < h.side * h.side; i++) {
            int x = i % h.side, z = i / h.side;
            if (x % 2 == z % 2 || !h.all[i].piece)
                continue;
            bool corner = !slot_at(&h, 0, x - x % 2 * 2, z - z % 2 * 2)->piece ||
                          !slot_at(&h, 0, x + x % 2 * 2, z + z % 2 * 2)->piece;
            bool door = h.all[i].piece->kind == WG_DOOR, at_front = way_of(h.all[i].piece) == front;
            in_corners += corner && door;
            free += !corner && !door;
            front_slots += at_front && !corner;
            front_doors += at_front && door;
        }
        assert_true(in_corners == 0 || free == 0);
        assert_true(front_doors > 0 || front_slots == 0);
        forced += in_corners > 0;
        assert_in_range(count_kind(&h, 0, WG_DOOR), 1, 6);
        by_count[count_kind(&h, 0, WG_DOOR)]++;
    }
    assert_true(forced > 10);
    for (int count = 1; count <= 6; count++)
        assert_near(by_count[count], SEEDS / 6.0, 52);
    scene_free(s);
}

static void variants_follow_their_weights_and_stay_in_their_class(void **state)
{
    (void)state;
    scene *s = town("windows: {chance: 0}, pieces: {wall: [{asset: plain, weight: 3}, timbered], door: d, "
                    "floor: f, roof: r}");
    feature_list all = scene_features(s, 0, 0, 20, NULL);
    double plain = 0, walls = 0;
    for (const wg_feature *f = all.items; f < all.items + all.count; f++) {
        assert_int_equal(f->kind == WG_WALL, strlen(f->asset) > 1);
        assert_int_not_equal(f->kind, WG_WINDOW);
        walls += f->kind == WG_WALL;
        plain += strcmp(f->asset, "plain") == 0;
    }
    assert_near(plain / walls, 0.75, 0.02);
    scene_free(s);
}

static void the_largest_and_the_smallest_building_are_closed(void **state)
{
    (void)state;
    const char *sizes[] = {"width: 64, depth: 64, storeys: 2, footprints: U, doors: 254",
                           "width: 1, depth: 1, doors: 4", "width: 2, depth: 2, storeys: 30"};
    for (size_t i = 0; i < WG_COUNT(sizes); i++) {
        scene *s = scene_of("terrain: {height: 0}\nbuildings: {a: {chance: 1, module: 0.25, site_size: 32, "
                            "%s, pieces: {" ALL_PIECES "}}}",
                            sizes[i]);
        slots h = slots_of(s, scene_features(s, 0, 0, 1, NULL), 0.25, 3, 0);
        assert_closed(&h);
        assert_reachable(&h);
        scene_free(s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shells_of_every_footprint_are_closed),
        cmocka_unit_test(pivots_and_facings_are_as_documented),
        cmocka_unit_test(every_room_is_reached_from_an_outside_door),
        cmocka_unit_test(doors_take_a_corner_slot_only_when_no_other_is_free),
        cmocka_unit_test(variants_follow_their_weights_and_stay_in_their_class),
        cmocka_unit_test(the_largest_and_the_smallest_building_are_closed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
