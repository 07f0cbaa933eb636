#include "tests/unit/support/placed.h"

typedef struct layout {
    double module, wall, floor;
    int32_t chunk;
    bool rooms;
} layout;

static const layout layouts[] = {
    {2, 0.3, 0.25, 0, false}, {1.5, 0.5, 0.4, -312000, false}, {3, 0.2, 0, -1, false}, {2, 0, 0, 0, false},
    {2, 0.2, 0.3, -1, true},  {2.5, 0.4, 0.1, 312000, true},   {2, 0, 0, 0, true}};

typedef struct furnished {
    scene *scene;
    feature_list pieces, things;
} furnished;

static furnished furnish(const layout *l, const char *keys)
{
    scene *s = scene_of(
        "%s, module: %g, wall_thickness: %g, floor_thickness: %g}}\n"
        "features: {thing: {asset: thing, target: home, chance: 0.8, %s}}",
        l->rooms ? "rooms: {home: {floor_y: -7, pieces: {wall: w, door: d, floor: f, ceiling: c}"
                 : HILLS
            "buildings: {home: {chance: 1, site_size: 32, storeys: 2, footprints: [rectangle, L, U], " KIT,
        l->module, l->wall, l->floor, keys);
    int32_t side = l->rooms ? 1 : 4;
    furnished f = {s, scene_features(s, l->chunk - 1, l->chunk - 1, side + 2, "home"),
                   scene_features(s, l->chunk, l->chunk, side, "thing")};
    assert_true(f.things.count > 100);
    for (size_t i = 1; i < f.things.count; i++)
        assert_string_not_equal(f.things.items[i - 1].id, f.things.items[i].id);
    return f;
}

/* Whether the point is more than 2 mm inside a wall, a window or a door. */
static bool is_walled_in(feature_list pieces, wg_vec3 point, const layout *l)
{
    EACH(piece, pieces)
    {
        if (!is_beside(piece, point, l->module) || !is_upright(piece))
            continue;
        wg_vec3 own = seen_from(piece, point);
        if (fabs(own.x) < l->module / 2 - 0.002 && own.y > -0.002 && own.y < 2.99 &&
            fabs(own.z) < l->wall / 2 - 0.002)
            return true;
    }
    return false;
}

static void check_walls(const layout *l, bool outside)
{
    furnished f = furnish(l, outside ? "surface: wall, side: outside, per_cell: 2" : "surface: wall");
    unsigned ways = 0, headings = 0;
    EACH(thing, f.things)
    {
        wg_vec3 p = position_of(thing), front = axis_of(thing, 0, 0, 1);
        const wg_feature *wall = wall_behind(f.pieces, p, l->module, l->wall);
        if (!wall) {
            fail_msg("%s hangs on nothing, with a module of %g", thing->id, l->module);
            return;
        }
        assert_false(is_walled_in(f.pieces, p, l));
        assert_near(axis_of(thing, 0, 1, 0).y, 1, 1e-3);
        wg_vec3 ahead = wg_vec3_add(p, wg_vec3_scale(front, 0.1));
        /* With no thickness, two walls touch the point where they meet. */
        if (l->wall > 0)
            assert_near(fabs(seen_from(wall, ahead).z), l->wall / 2 + 0.1, 0.01);
        ahead.y = wall->position[1];
        if (l->wall > 0 || !outside)
            assert_int_equal(deck_at(f.pieces, WG_FLOOR, ahead, l->module) == NULL, outside);
        assert_true(p.y - wall->position[1] <= 3.002 - l->floor);
        ways |= 1U << (lround(atan2(front.x, front.z) / (90 * degree)) & 3);
    }
    EACH(piece, f.pieces)
    {
        wg_vec3 front = axis_of(piece, 0, 0, 1);
        if (piece->kind == WG_FLOOR)
            headings |= 1U << (lround(atan2(front.x, front.z) / (90 * degree)) & 3);
    }
    assert_int_equal(ways, 15);
    assert_true(l->rooms || headings == 15);
    scene_free(f.scene);
}

static void wall_features_touch_plain_wall_and_face_away_from_it(void **state)
{
    (void)state;
    for (const layout *l = layouts; l < layouts + WG_COUNT(layouts); l++) {
        check_walls(l, false);
        if (!l->rooms)
            check_walls(l, true);
    }
}

static void deck_features_touch_their_piece_and_stand_upright(void **state)
{
    (void)state;
    static const char *const keys[] = {"surface: floor", "surface: ceiling, align: 1", "side: outside"};
    static const wg_kind kinds[] = {WG_FLOOR, WG_CEILING, WG_ROOF};
    for (const layout *l = layouts; l < layouts + WG_COUNT(layouts); l++) {
        for (int i = 0; i < (l->rooms ? 2 : 3); i++) {
            furnished f = furnish(l, keys[i]);
            EACH(thing, f.things)
            {
                assert_non_null(deck_at(f.pieces, kinds[i], position_of(thing), l->module));
                wg_vec3 clear = wg_vec3_add(position_of(thing), (wg_vec3){0, i == 1 ? -0.1 : 0.1, 0});
                assert_false(is_walled_in(f.pieces, clear, l));
                assert_near(distance_between(axis_of(thing, 0, 1, 2), (wg_vec3){0, 1, 2}), 0, 1e-3);
            }
            scene_free(f.scene);
        }
    }
}

static void nothing_stands_in_a_doorway_or_on_the_stairs(void **state)
{
    (void)state;
    for (const layout *l = layouts; l < layouts + WG_COUNT(layouts); l++) {
        furnished f = furnish(l, "surface: floor");
        size_t doors = 0;
        EACH(piece, f.pieces)
        {
            bool door = piece->kind == WG_DOOR || piece->kind == WG_INNER_DOOR;
            doors += door;
            for (size_t i = 0; (door || piece->kind == WG_STAIRS) && i < f.things.count; i++) {
                wg_vec3 own = seen_from(piece, position_of(&f.things.items[i]));
                assert_false(fabs(own.y) < 1 && fabs(own.x) < l->module / 2 - 0.002 &&
                             fabs(own.z) < l->module / (door ? 1 : 2) - 0.002);
            }
        }
        assert_true(doors > 10);
        scene_free(f.scene);
    }
}

static void height_and_offset_count_from_the_floor_and_the_face(void **state)
{
    (void)state;
    furnished f = furnish(layouts, "surface: wall, height: [1, 2], jitter: 0, offset: 0.25");
    EACH(thing, f.things)
    {
        wg_vec3 back = wg_vec3_add(position_of(thing), axis_of(thing, 0, 0, -0.25));
        const wg_feature *wall = wall_behind(f.pieces, back, 2, 0.3);
        assert_near(wall ? back.y - wall->position[1] : 0, 1.5, 0.002);
    }
    scene_free(f.scene);
    f = furnish(layouts, "surface: ceiling, offset: 0.5");
    EACH(thing, f.things)
    assert_non_null(deck_at(f.pieces, WG_CEILING, wg_vec3_add(position_of(thing), (wg_vec3){0, 0.5, 0}), 2));
    scene_free(f.scene);
}

/* Where the front points before `rotation` turns it. */
static wg_vec3 resting_front(const furnished *f, const wg_feature *thing, bool on_wall)
{
    const wg_feature *wall = on_wall ? wall_behind(f->pieces, position_of(thing), 2, 0.3) : NULL;
    assert_true(wall || !on_wall);
    return wall ? axis_of(wall, 0, 0, copysign(1, seen_from(wall, position_of(thing)).z))
                : (wg_vec3){0, 0, 1};
}

static void check_mode(const char *surface, const char *mode, int steps)
{
    char keys[100];
    snprintf(keys, sizeof keys, "surface: %s, rotation: %s", surface, mode);
    furnished f = furnish(layouts, keys);
    bool on_wall = strcmp(surface, "wall") == 0;
    size_t eighths[8] = {0};
    EACH(thing, f.things)
    {
        wg_vec3 from = resting_front(&f, thing, on_wall), front = axis_of(thing, 0, 0, 1);
        if (!on_wall && strcmp(mode, "toward_origin") == 0)
            from = (wg_vec3){-remainder(thing->position[0] - 1, 2), 0, -remainder(thing->position[2] - 1, 2)};
        double yaw = (atan2(front.x, front.z) - atan2(from.x, from.z)) / degree;
        assert_near(axis_of(thing, 0, 1, 0).y, 1, 1e-3);
        assert_near(remainder(yaw, 360.0 / steps), 0, 0.02);
        eighths[lround(yaw / 45) & 7]++;
    }
    int shown = steps < 8 ? steps : 8;
    for (int i = 0; i < 8; i += 8 / shown)
        assert_share(eighths[i], f.things.count, 1.0 / shown);
    scene_free(f.scene);
}

static void each_rotation_mode_turns_it_from_its_surfaces_frame(void **state)
{
    (void)state;
    static const char *const surfaces[] = {"floor", "wall", "ceiling"};
    for (size_t i = 0; i < 3; i++) {
        check_mode(surfaces[i], "none", 1);
        check_mode(surfaces[i], "toward_origin", 1);
        check_mode(surfaces[i], "yaw4", 4);
        check_mode(surfaces[i], "yaw8", 8);
        check_mode(surfaces[i], "random_yaw", 2048);
    }
}

/* On a sphere, each coordinate of an evenly spread point is evenly spread. */
static void random_points_any_way(void **state)
{
    (void)state;
    static const char *const keys[] = {"rotation: random, surface: wall",
                                       "rotation: random, surface: ceiling"};
    for (size_t i = 0; i < 2; i++) {
        furnished f = furnish(layouts, keys[i]);
        size_t up = 0, east = 0;
        EACH(thing, f.things)
        {
            up += axis_of(thing, 0, 1, 0).y > 0.5;
            east += axis_of(thing, 0, 0, 1).x > 0.5;
        }
        assert_share(up, f.things.count, 0.25);
        assert_share(east, f.things.count, 0.25);
        scene_free(f.scene);
    }
}

static void at_the_cells_centre_toward_origin_does_not_turn(void **state)
{
    (void)state;
    scene *s = scene_of("cell_size: 0.4\n" FLAT
                        "features: {a: {asset: a, chance: 0.1, jitter: 0, rotation: toward_origin}}");
    feature_list all = scene_features(s, 0, 0, 1, NULL);
    assert_true(all.count > 100);
    EACH(thing, all)
    assert_near(axis_of(thing, 0, 0, 1).z, 1, 1e-3);
    scene_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wall_features_touch_plain_wall_and_face_away_from_it),
        cmocka_unit_test(deck_features_touch_their_piece_and_stand_upright),
        cmocka_unit_test(nothing_stands_in_a_doorway_or_on_the_stairs),
        cmocka_unit_test(height_and_offset_count_from_the_floor_and_the_face),
        cmocka_unit_test(each_rotation_mode_turns_it_from_its_surfaces_frame),
        cmocka_unit_test(random_points_any_way),
        cmocka_unit_test(at_the_cells_centre_toward_origin_does_not_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
