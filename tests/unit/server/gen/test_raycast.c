#include "tests/unit/support/kit.h"

#include "server/gen/base/dice.h"
#include "server/gen/raycast.h"

#define HOUSES                                                                                        \
    "terrain: {height: 30, noise: {wavelength: 60, octaves: 3}}\nchunk_size: 16\nsample_size: 2\n"    \
    "buildings:\n  house: {chance: 1, site_size: 32, width: [3, 8], depth: [3, 8], storeys: [1, 3], " \
    "floor_thickness: 0.25, "                                                                         \
    "footprints: [rectangle, L, U], pieces: {" ALL_PIECES "}"

static double between(wg_dice *dice, double least, double most)
{
    return wg_pick_in_range((wg_range){least, most}, wg_throw(dice));
}

static wg_vec3 point_in(wg_dice *dice, wg_vec3 middle, wg_vec3 half)
{
    middle.x += between(dice, -half.x, half.x);
    middle.y += between(dice, -half.y, half.y);
    middle.z += between(dice, -half.z, half.z);
    return middle;
}

static wg_vec3 any_direction(wg_dice *dice)
{
    return wg_vec3_unit(point_in(dice, (wg_vec3){0}, (wg_vec3){1, 1, 1}));
}

static wg_vec3 position_of(const wg_feature *piece)
{
    return (wg_vec3){piece->position[0], piece->position[1], piece->position[2]};
}

static bool cast(const scene *s, wg_ray ray, wg_hit *hit)
{
    wg_arena arena = {0};
    bool found = wg_raycast(&(wg_generator){s->world, s->generator.kernels, &arena}, NULL, ray, hit);
    wg_arena_free(&arena);
    return found;
}

/* The side of a parallelogram, or of its first half, toward which a x b points. */
static void try_face(const wg_ray *ray, wg_vec3 corner, wg_vec3 a, wg_vec3 b, wg_kind kind, wg_hit *best)
{
    wg_vec3 normal = wg_vec3_cross(a, b), from = wg_vec3_sub(ray->origin, corner);
    double approach = -wg_vec3_dot(ray->direction, normal);
    if (approach <= 0)
        return;
    double distance = wg_vec3_dot(from, normal) / approach;
    wg_vec3 moment = wg_vec3_cross(from, ray->direction);
    double u = wg_vec3_dot(b, moment) / approach, v = -wg_vec3_dot(a, moment) / approach;
    if (distance >= 0 && distance < best->distance + 1e-6 && u >= 0 && v >= 0 &&
        (kind == WG_PROP ? u + v : fmax(u, v)) <= 1)
        *best = (wg_hit){.distance = distance, .normal = wg_vec3_unit(normal), .kind = kind};
}

static void try_terrain(const wg_ray *ray, const wg_chunk *chunk, wg_hit *best)
{
    for (int i = 0; i < 64; i++) {
        int column = i % 8, row = i / 8;
        const float *h = chunk->ground.heights + row * 9 + column;
        wg_vec3 corner = {chunk->at.x * 16.0 + column * 2, h[0], chunk->at.z * 16.0 + row * 2};
        wg_vec3 diagonal = {2, h[10] - corner.y, 2};
        try_face(ray, corner, diagonal, (wg_vec3){2, h[1] - corner.y, 0}, WG_PROP, best);
        try_face(ray, corner, (wg_vec3){0, h[9] - corner.y, 2}, diagonal, WG_PROP, best);
    }
}

static void try_piece(const wg_ray *ray, const wg_feature *piece, wg_hit *best)
{
    wg_kind kind = piece->kind;
    wg_vec3 at = position_of(piece), x = {2, 0, 0}, z = {0, 0, 2}, up = {0, 3, 0};
    if (kind == WG_STAIRS || kind == WG_CORNER || kind == WG_PARAPET)
        return;
    if (is_deck(kind)) {
        try_face(ray, wg_vec3_sub(at, (wg_vec3){1, 0, 1}), kind == WG_CEILING ? x : z,
                 kind == WG_CEILING ? z : x, kind, best);
        return;
    }
    wg_vec3 along = fabs(axis_of(piece, 1, 0, 0).x) > 0.5 ? x : z;
    wg_vec3 corner = wg_vec3_sub(at, wg_vec3_scale(along, 0.5));
    try_face(ray, corner, along, up, kind, best);
    try_face(ray, corner, up, along, kind, best);
}

static void rays_agree_with_brute_force(void **state)
{
    (void)state;
    scene *s = scene_of(
        HOUSES "}\nrooms: {cellar: {floor_y: -4, pieces: {wall: w, door: d, floor: f, ceiling: c}}}");
    const int32_t corners[] = {-2, 624990};
    int by_kind[WG_KIND_COUNT] = {0}, misses = 0;
    wg_dice dice = {0};
    for (size_t n = 0; n < WG_COUNT(corners); n++) {
        feature_list pieces = scene_features(s, corners[n], corners[n], 5, NULL);
        wg_chunk chunks[25];
        for (int i = 0; i < 25; i++)
            chunks[i] = scene_chunk(s, corners[n] + i % 5, corners[n] + i / 5);
        double middle = corners[n] * 16.0 + 40;
        for (int trial = 0; trial < 1500; trial++) {
            wg_ray ray = {point_in(&dice, (wg_vec3){middle, 12, middle}, (wg_vec3){14, 18, 14}), .reach = 25};
            ray.direction = any_direction(&dice);
            wg_hit best = {.distance = ray.reach}, hit;
            for (size_t i = 0; i < WG_COUNT(chunks); i++)
                try_terrain(&ray, &chunks[i], &best);
            for (size_t i = 0; i < pieces.count; i++)
                try_piece(&ray, &pieces.items[i], &best);
            bool found = cast(s, ray, &hit);
            assert_int_equal(found, best.distance < ray.reach);
            misses += !found;
            if (!found)
                continue;
            assert_near(hit.distance, best.distance, 1e-4);
            assert_near(hit.point.y, ray.origin.y + ray.direction.y * best.distance, 1e-4);
            assert_near(wg_vec3_dot(hit.normal, best.normal), 1, 1e-6);
            assert_int_equal(hit.kit ? hit.kind : WG_PROP, best.kind);
            by_kind[best.kind]++;
        }
    }
    const wg_kind expected[] = {WG_PROP,  WG_WALL,    WG_WINDOW, WG_DOOR,
                                WG_FLOOR, WG_CEILING, WG_ROOF,   WG_INNER_WALL};
    for (size_t i = 0; i < WG_COUNT(expected); i++)
        assert_true(by_kind[expected[i]] > 0);
    assert_true(misses > 100);
    scene_free(s);
}

/* From above every floor: at random, and into the corners of its square. */
static void assert_none_escapes(scene *s, int32_t corner, double module, double longest)
{
    feature_list pieces = scene_features(s, corner, corner, 4, NULL);
    wg_dice dice = {0};
    const double rises[] = {-1.5, 0, 1.5};
    int rays = 0;
    for (const wg_feature *f = pieces.items; f < pieces.items + pieces.count; f++) {
        for (int i = 0; i < 12 && f->kind == WG_FLOOR; i++, rays++) {
            wg_vec3 aim = {i & 1 ? module / 2 : -module / 2, rises[i / 4], i & 2 ? module / 2 : -module / 2};
            wg_ray ray = {wg_vec3_add(position_of(f), (wg_vec3){0, 1.5, 0}),
                          rays % 5 ? wg_vec3_unit(aim) : any_direction(&dice), longest};
            wg_hit hit;
            assert_true(cast(s, ray, &hit));
            assert_non_null(hit.kit);
            /* At an inward corner a ray may meet the very end of a wall, whose side is anyone's guess. */
            wg_vec3 gone = wg_vec3_sub(hit.point, ray.origin);
            assert_true(!hit.outside || (rays % 5 && fabs(remainder(gone.x - module / 2, module)) < 0.16 &&
                                         fabs(remainder(gone.z - module / 2, module)) < 0.16));
            assert_true(wg_vec3_dot(hit.normal, ray.direction) < 0);
        }
    }
    assert_true(rays > 500);
}

static void no_ray_escapes_a_building(void **state)
{
    (void)state;
    const double modules[] = {2, 1.5, 1.1};
    for (size_t i = 0; i < 2 * WG_COUNT(modules); i++) {
        scene *s = scene_of(HOUSES ", module: %g, wall_thickness: %g}", modules[i / 2], i % 2 ? 0.3 : 0);
        assert_none_escapes(s, -2, modules[i / 2], 30);
        assert_none_escapes(s, -624990, modules[i / 2], 30);
        scene_free(s);
    }
}

static void no_ray_escapes_endless_rooms(void **state)
{
    (void)state;
    const double modules[] = {2, 3, 1.7};
    for (size_t i = 0; i < 2 * WG_COUNT(modules); i++) {
        scene *s = scene_of("chunk_size: 8\nrooms: {a: {module: %g, wall_thickness: %g, pieces: {wall: w, "
                            "door: d, floor: f, ceiling: c}}}",
                            modules[i / 2], i % 2 ? 0.3 : 0);
        assert_none_escapes(s, -2, modules[i / 2], 200);
        scene_free(s);
    }
}

static void a_wall_is_met_at_its_face(void **state)
{
    (void)state;
    scene *s = scene_of(HOUSES ", wall_thickness: 0.4}");
    feature_list pieces = scene_features(s, 0, 0, 2, NULL);
    int walls = 0;
    for (const wg_feature *f = pieces.items; f < pieces.items + pieces.count; f++) {
        if (f->kind != WG_WALL)
            continue;
        wg_vec3 out = axis_of(f, 0, 0, 1);
        wg_hit hit;
        assert_true(cast(
            s, (wg_ray){wg_vec3_add(position_of(f), (wg_vec3){out.x, 1, out.z}), wg_vec3_scale(out, -1), 5},
            &hit));
        assert_near(hit.distance, 0.8, 1e-3);
        walls += hit.outside;
    }
    assert_true(walls > 4);
    scene_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_agree_with_brute_force),
        cmocka_unit_test(no_ray_escapes_a_building),
        cmocka_unit_test(no_ray_escapes_endless_rooms),
        cmocka_unit_test(a_wall_is_met_at_its_face),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
