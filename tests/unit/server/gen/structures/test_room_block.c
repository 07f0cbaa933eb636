/* Storeys, stairs, pillars and stagger, judged from the pieces alone. */
#include "tests/unit/support/kit.h"

#include "server/gen/raycast.h"

#define PIECES "pieces: {wall: w, door: d, floor: f, ceiling: c, stairs: s, pillar: p}"
#define MOODS                                                                                           \
    "climate: {mood: {wavelength: 120}}\nbiomes: {damp: {climate: {mood: 0.7}}, dry: {climate: {mood: " \
    "0.3}}}\n"

/* The middle 4 by 4 chunks are judged. The ring around them leaves room for a way round. */
enum { JUDGED = 4, RING = 2 };

typedef struct maze {
    slots slots;
    feature_list pillars;
    wg_rect judged;
    int storeys;
} maze;

static maze maze_of(scene *s, int32_t corner)
{
    const wg_rooms *rooms = s->world->rooms.items;
    double size = s->world->chunk_size;
    feature_list all = scene_features(s, corner - RING, corner - RING, JUDGED + 2 * RING, NULL);
    feature_list rest = {all.items, 0}, pillars = {WG_ARRAY(&s->arena, wg_feature, all.count), 0};
    double least_x = INFINITY, least_z = INFINITY;
    for (const wg_feature *f = all.items; f < all.items + all.count; f++) {
        least_x = f->kind == WG_FLOOR ? fmin(least_x, f->position[0] - rooms->kit.module) : least_x;
        least_z = f->kind == WG_FLOOR ? fmin(least_z, f->position[2] - rooms->kit.module) : least_z;
    }
    for (size_t i = 0; i < all.count; i++) {
        /* At the rim there may be walls of rooms that lie beyond it. */
        if (all.items[i].position[0] < least_x || all.items[i].position[2] < least_z)
            continue;
        assert_true(i + 1 == all.count || strcmp(all.items[i].id, all.items[i + 1].id) != 0);
        feature_list *list = all.items[i].kind == WG_PILLAR ? &pillars : &rest;
        list->items[list->count++] = all.items[i];
    }
    return (maze){slots_of(s, rest, rooms->kit.module, 3, 0),
                  pillars,
                  {corner * size, corner * size, (corner + JUDGED) * size, (corner + JUDGED) * size},
                  rooms->storeys};
}

static bool is_judged(const maze *m, int x, int z)
{
    const slots *s = &m->slots;
    return wg_rect_holds(&m->judged, s->origin.x + x * s->module / 2, s->origin.z + z * s->module / 2);
}

/* The stairs that take up a square on one storey: those that rise from it, or those that arrive. */
static const wg_feature *stairs_in(const slots *s, int level, int x, int z)
{
    const wg_feature *rising = slot_at(s, level, x, z)->stairs;
    return rising ? rising : slot_at(s, level - 1, x, z)->stairs;
}

static bool is_walkable(const slots *s, int level, int x, int z)
{
    return kind_at(s, level, x, z) == WG_FLOOR && !stairs_in(s, level, x, z);
}

typedef struct walk {
    const slots *slots;
    int *queue;
    int count, mark;
} walk;

static void step_to(walk *w, int level, int x, int z)
{
    slot *at = slot_at(w->slots, level, x, z);
    if (!is_walkable(w->slots, level, x, z) || at->mark)
        return;
    at->mark = w->mark;
    w->queue[w->count++] = (int)(at - w->slots->all);
}

/* Marks all that a walker reaches. Stairs are entered and left only at their front. */
static void walk_from(walk *w, int start_x, int start_z)
{
    const slots *s = w->slots;
    w->count = 0;
    step_to(w, 0, start_x, start_z);
    for (int next = 0; next < w->count; next++) {
        int x = w->queue[next] % s->side, z = w->queue[next] / s->side % s->side,
            level = w->queue[next] / s->side / s->side;
        for (int way = 0; way < 4; way++) {
            if (kind_at(s, level, x + ways[way][0], z + ways[way][1]) == WG_WALL)
                continue;
            int to_x = x + 2 * ways[way][0], to_z = z + 2 * ways[way][1];
            step_to(w, level, to_x, to_z);
            for (int down = 0; down < 2; down++) {
                const wg_feature *stairs = slot_at(s, level - down, to_x, to_z)->stairs;
                if (stairs && way_of(stairs) == (way + 2) % 4)
                    step_to(w, down ? level - 1 : level + 1, x, z);
            }
        }
    }
}

/* Floors that touch are joined, and each upper floor is joined to the ground beneath it. Returns how many
 * squares of upper floor are not. */
static int count_unreachable(scene *world, const maze *m, int *islands)
{
    const slots *s = &m->slots;
    walk w = {s, WG_ARRAY(&world->arena, int, (size_t)(s->levels * s->side * s->side)), 0, 0};
    int lost = 0;
    for (int i = 0; i < s->side * s->side; i++) {
        int x = i % s->side, z = i / s->side;
        if (!is_judged(m, x, z) || !is_walkable(s, 0, x, z))
            continue;
        if (!s->all[i].mark) {
            w.mark++;
            walk_from(&w, x, z);
        }
        for (int way = 2; way < 4; way++) {
            int beside_x = x + 2 * ways[way][0], beside_z = z + 2 * ways[way][1];
            if (is_judged(m, beside_x, beside_z) && is_walkable(s, 0, beside_x, beside_z))
                assert_int_equal(slot_at(s, 0, beside_x, beside_z)->mark, s->all[i].mark);
        }
        for (int level = 1; level < m->storeys; level++)
            lost += slot_at(s, level, x, z)->mark != s->all[i].mark;
    }
    *islands = w.mark;
    return lost;
}

/* Every storey has the same floor, walled where it ends. A stairwell is open from bottom to top, stands in a
 * corner, and has no door beside it. Returns how many there are. */
static int assert_sound(const maze *m)
{
    const slots *s = &m->slots;
    int stairwells = 0;
    for (int i = 0; i < m->storeys * s->side * s->side; i++) {
        int x = i % s->side, z = i / s->side % s->side, level = i / s->side / s->side;
        if (x % 2 == 0 || z % 2 == 0 || !is_judged(m, x, z))
            continue;
        const wg_feature *stairs = slot_at(s, 0, x, z)->stairs;
        bool indoors = is_indoors(s, x, z), top = level + 1 == m->storeys;
        assert_int_equal(kind_at(s, level, x, z) == WG_FLOOR, indoors && (!stairs || level == 0));
        assert_int_equal(s->all[i].ceiling != NULL, indoors && (!stairs || top));
        assert_int_equal(s->all[i].stairs != NULL, stairs && !top);
        int walls = 0;
        for (int way = 0; indoors && way < 4; way++) {
            wg_kind kind = kind_at(s, level, x + ways[way][0], z + ways[way][1]);
            assert_true(kind == WG_WALL || is_indoors(s, x + 2 * ways[way][0], z + 2 * ways[way][1]));
            assert_true(!stairs || kind == WG_PROP || (kind == WG_WALL && way != way_of(stairs)));
            walls += kind == WG_WALL;
        }
        assert_true(!stairs || walls == 2);
        stairwells += stairs && level == 0;
    }
    return stairwells;
}

static void every_room_of_every_storey_is_reachable(void **state)
{
    (void)state;
    const struct {
        const char *keys;
        int32_t corner;
    } cases[] = {
        {"storeys: 3", -2},
        {"storeys: 3, stagger: true, stairwells: 16, corridors: 0", -2},
        {"storeys: 2, stagger: true, size: [1, 3], module: 3, stairwells: 9", 312480},
        {"storeys: 2, stagger: true, size: [7, 9], module: 1.7", -312490},
        {"storeys: 5, size: 5, module: 4, corridors: 100%", 0},
    };
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        scene *s =
            scene_of("seed: %zu\nrooms: {a: {%s, floor_y: -20, loops: 0, " PIECES "}}", i, cases[i].keys);
        maze m = maze_of(s, cases[i].corner);
        int islands;
        assert_true(assert_sound(&m) > 0);
        assert_int_equal(count_unreachable(s, &m, &islands), 0);
        assert_int_equal(islands, 1);
        scene_free(s);
    }
}

static void storeys_stay_joined_across_kits_and_around_solid_biomes(void **state)
{
    (void)state;
    const char *asked = getenv("WORLDGEN_MAZE_SEEDS");
    long seeds = asked ? strtol(asked, NULL, 10) : 6;
    for (int seed = 0; seed < seeds; seed++) {
        const char *stagger = seed % 2 ? "true" : "false";
        scene *s = scene_of("seed: %d\n" MOODS
                            "rooms:\n  a: {biomes: dry, storeys: 2, loops: 0, stagger: %s, " PIECES
                            "}\n%s b: {biomes: damp, size: [3, 8], storeys: 2, stagger: %s, " PIECES "}",
                            seed, stagger, seed % 3 ? "#" : " ", stagger);
        maze m = maze_of(s, -2);
        int islands;
        assert_sound(&m);
        int lost = count_unreachable(s, &m, &islands);
        if (lost > 0)
            fail_msg("seed %d: %d squares cannot be reached", seed, lost);
        scene_free(s);
    }
}

static void storeys_differ_and_stairwells_are_as_many_as_asked(void **state)
{
    (void)state;
    scene *s = scene_of("rooms: {a: {storeys: 2, stairwells: 2, " PIECES "}}");
    maze m = maze_of(s, 0);
    assert_int_equal(assert_sound(&m), 2 * JUDGED * JUDGED);
    int walls = 0, shared = 0;
    for (int i = 0; i < m.slots.side * m.slots.side; i++) {
        bool wall = kind_at(&m.slots, 0, i % m.slots.side, i / m.slots.side) == WG_WALL;
        walls += wall;
        shared += wall && kind_at(&m.slots, 1, i % m.slots.side, i / m.slots.side) == WG_WALL;
    }
    assert_true(shared < walls * 0.8);
    scene_free(s);
}

/* In modules: the longest line that no room spans, whether it has walls, doors or the ends of corridors. */
static int longest_seam(const slots *s)
{
    int longest = 0;
    for (int line = 0; line < 2 * s->side; line += 2) {
        bool across_x = line < s->side;
        int at = across_x ? line : line - s->side - s->side % 2;
        for (int along = 1, run = 0, gap = 0; along < s->side; along += 2) {
            gap = kind_at(s, 0, across_x ? at : along, across_x ? along : at) == WG_PROP ? gap + 1 : 0;
            run = gap > 1 ? 0 : run + 1;
            longest = run > longest ? run : longest;
        }
    }
    return longest;
}

static void stagger_ends_the_wall_that_crosses_the_world(void **state)
{
    (void)state;
    for (int stagger = 0; stagger < 2; stagger++) {
        scene *s = scene_of("rooms: {a: {stagger: %s, " PIECES "}}", stagger ? "true" : "false");
        maze m = maze_of(s, 0);
        int longest = longest_seam(&m.slots), across = 16 * (JUDGED + 2 * RING);
        print_message("the longest is %d of %d modules\n", longest, across);
        assert_true(stagger ? longest < across * 2 / 3 : longest >= across);
        scene_free(s);
    }
}

/* In half modules, along the squares beside the point. */
static int distance_to_wall(const slots *s, int level, int x, int z, int way)
{
    int distance = 0;
    x |= way % 2 == 0;
    z |= way % 2 == 1;
    while (distance < 64 && kind_at(s, level, x, z) != WG_WALL && kind_at(s, level, x, z) != WG_DOOR) {
        x += ways[way][0];
        z += ways[way][1];
        distance++;
    }
    return distance;
}

static void pillars_stand_symmetrically_in_large_halls_and_stop_rays_and_rules(void **state)
{
    (void)state;
    scene *s =
        scene_of("rooms: {a: {storeys: 2, size: [2, 8], pillar_every: 3, pillar_width: 1, " PIECES "}}");
    maze m = maze_of(s, 0);
    wg_surroundings around = wg_surroundings_of(&s->generator, &m.judged);
    int count = 0;
    wg_vec3 lean = {0, 0, 0};
    for (const wg_feature *p = m.pillars.items; p < m.pillars.items + m.pillars.count; p++) {
        if (!wg_rect_holds(&m.judged, p->position[0], p->position[2]))
            continue;
        int x = whole_steps(p->position[0] - m.slots.origin.x, 1),
            z = whole_steps(p->position[2] - m.slots.origin.z, 1);
        int clear[4];
        for (int way = 0; way < 4; way++) {
            clear[way] = distance_to_wall(&m.slots, whole_steps(p->position[1], 3), x, z, way);
            assert_true(clear[way] >= 3);
            wg_vec3 out = {ways[way][0], 0, ways[way][1]};
            wg_ray ray = {{p->position[0] + out.x, p->position[1] + 1, p->position[2] + out.z},
                          wg_vec3_scale(out, -1),
                          9};
            wg_hit hit;
            assert_true(wg_raycast_within(&around, ray, &hit) && hit.kind == WG_PILLAR);
            assert_near(hit.distance, 0.5, 1e-9);
            assert_near(wg_vec3_dot(hit.normal, out), 1, 1e-9);
        }
        assert_true(clear[0] + clear[2] > 6 && clear[1] + clear[3] > 6);
        lean = wg_vec3_add(lean, (wg_vec3){clear[1] - clear[3], 0, clear[0] - clear[2]});
        count++;
    }
    assert_true(count > 100 && lean.x == 0 && lean.z == 0);
    scene_free(s);

    s = scene_of("rooms: {a: {pillar_width: 1, " PIECES
                 "}}\nfeatures: {dust: {asset: d, target: a, chance: 1, per_cell: 4}}");
    feature_list pieces = scene_features(s, 0, 0, 2, "a"), dust = scene_features(s, 0, 0, 2, "dust");
    double nearest = INFINITY;
    for (const wg_feature *p = pieces.items; p < pieces.items + pieces.count; p++)
        for (const wg_feature *d = dust.items; p->kind == WG_PILLAR && d < dust.items + dust.count; d++)
            nearest = fmin(
                nearest, fmax(fabs(d->position[0] - p->position[0]), fabs(d->position[2] - p->position[2])));
    assert_near(nearest, 0.55, 0.051);
    scene_free(s);
}

static void mistakes_are_named(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"rooms: {a: {storeys: 2, pieces: {wall: w, door: d, floor: f}}}", "no \"stairs\""},
        {"rooms: {a: {pillar_every: 3, pieces: {wall: w, door: d, floor: f}}}", "no \"pillar\""},
        {"rooms: {a: {storeys: 2, size: 1, " PIECES "}}", "2 by 2"},
        {"rooms: {a: {storeys: 31, " PIECES "}}", "30"},
        {"rooms: {a: {pillar_width: 1.1, " PIECES "}}", "half the module"},
        {"rooms: {a: {storeys: 2, floor_y: 999900, storey_height: 100, " PIECES "}}", "the world's top"},
        {"rooms: {a: {storeys: 3, " PIECES "}, b: {floor_y: 6, " PIECES "}}", "lies at the height of \"a\""},
        {MOODS "rooms: {a: {biomes: dry, stagger: true, " PIECES "}, b: {biomes: damp, " PIECES "}}",
         "the same storeys and stagger"},
        {MOODS "rooms: {a: {biomes: dry, size: 7, stagger: true, " PIECES
               "}, b: {biomes: damp, size: 9, stagger: true, " PIECES "}}",
         "stagger needs"},
    };
    for (size_t i = 0; i < WG_COUNT(cases); i++)
        assert_contains(problems_of("%s", cases[i][0]), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_room_of_every_storey_is_reachable),
        cmocka_unit_test(storeys_stay_joined_across_kits_and_around_solid_biomes),
        cmocka_unit_test(storeys_differ_and_stairwells_are_as_many_as_asked),
        cmocka_unit_test(stagger_ends_the_wall_that_crosses_the_world),
        cmocka_unit_test(pillars_stand_symmetrically_in_large_halls_and_stop_rays_and_rules),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
