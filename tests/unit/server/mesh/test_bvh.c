#define WG_LANES 4
#include "server/mesh/bvh_nodes.h"
#include "tests/unit/support/wire.h"

#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
enum { MANY_RAYS = 300000, MANY_TRIES = 1000000 };
#else
enum { MANY_RAYS = 10000000, MANY_TRIES = 4000000 };
#endif

/* Enough to be built by threads. */
enum { LARGE = 220000 };

typedef struct solid {
    wg_triangles triangles;
    wg_bvh bvh;
} solid;

static double between(double low, double high)
{
    return low + (high - low) * dice_below(1U << 30) / (1U << 30);
}

static solid solid_of(void *vertices, size_t vertex_count, const void *corners, size_t count)
{
    solid s = {0};
    wg_buffer *bytes = &s.triangles.bytes;
    wg_buffer_append(bytes, &(wg_triangles_header){WG_TRIANGLES_MAGIC, vertex_count, count, 0}, 16);
    wg_buffer_append(bytes, vertices, vertex_count * 12);
    wg_buffer_append(bytes, corners, count * 12);
    wg_buffer_print(bytes, "0123456789abcdef made.obj\n");
    assert_int_equal(wg_triangles_parse(&s.triangles, &(wg_error){0}), WG_OK);
    assert_true(wg_bvh_build(&s.bvh, &s.triangles));
    return s;
}

static void solid_free(solid *s)
{
    wg_buffer_free(&s->triangles.bytes);
    wg_bvh_free(&s->bvh);
}

/* A closed, lumpy ball that faces inward, with slivers at its poles. All within 0.5 of the radius is open. */
static solid ball(wg_vec3 center, double radius)
{
    enum { RINGS = 60, AROUND = 90, LAST = RINGS * AROUND + 1 };
    static float vertices[LAST + 1][3];
    static uint32_t corners[2 * RINGS * AROUND][3];
    for (int i = 0; i <= LAST; i++) {
        int ring = (i + AROUND - 1) / AROUND;
        double down = M_PI * ring / (RINGS + 1), round = 2 * M_PI * i / AROUND,
               r = radius * between(0.9, 1.1);
        vertices[i][0] = (float)(center.x + r * sin(down) * cos(round));
        vertices[i][1] = (float)(center.y + r * cos(down));
        vertices[i][2] = (float)(center.z + r * sin(down) * sin(round));
    }
    size_t count = 0;
    for (uint32_t ring = 0; ring < RINGS; ring++) {
        for (uint32_t i = 0; i < AROUND; i++) {
            uint32_t a = 1 + ring * AROUND + i, b = 1 + ring * AROUND + (i + 1) % AROUND;
            memcpy(corners[count++], (uint32_t[]){ring ? a - AROUND : 0, a, b}, 12);
            memcpy(corners[count++], (uint32_t[]){ring + 1 < RINGS ? b + AROUND : LAST, b, a}, 12);
        }
    }
    return solid_of(vertices, LAST + 1, corners, count);
}

static wg_bvh_ray ray_between(wg_vec3 from, wg_vec3 to)
{
    wg_bvh_ray ray = {{(float)from.x, (float)from.y, (float)from.z}, .to = 1e30};
    ray.direction[0] = (float)(to.x - ray.origin[0]);
    ray.direction[1] = (float)(to.y - ray.origin[1]);
    ray.direction[2] = (float)(to.z - ray.origin[2]);
    return ray;
}

static wg_vec3 near(wg_vec3 center, double reach)
{
    double x = between(-reach, reach), y = between(-reach, reach), z = between(-reach, reach);
    return wg_vec3_add(center, (wg_vec3){x, y, z});
}

/* Of every four, one aims at a vertex, one at an edge, one along an axis at a vertex, and one anywhere. */
static void no_ray_escapes_a_closed_mesh(void **state)
{
    (void)state;
    static const struct {
        wg_vec3 center;
        double radius;
    } balls[] = {{{0, 0, 0}, 1}, {{0.01, 0, 0}, 0.003}, {{900, -40, 2500}, 30}, {{5, 5, 5}, 4000}};
    dice_start();
    size_t along_axis = 0;
    for (size_t b = 0; b < WG_COUNT(balls); b++) {
        solid s = ball(balls[b].center, balls[b].radius);
        for (size_t i = 0; i < MANY_RAYS / WG_COUNT(balls); i++) {
            const uint32_t *corners = s.triangles.corners[dice_below((uint32_t)s.triangles.count)];
            wg_vec3 from = near(balls[b].center, balls[b].radius / 2);
            wg_vec3 to = wg_triangles_vertex(&s.triangles, corners[0]);
            wg_vec3 edge = wg_vec3_sub(wg_triangles_vertex(&s.triangles, corners[1 + i / 4 % 2]), to);
            if (i % 4 == 1)
                to = wg_vec3_add(to, wg_vec3_scale(edge, between(0, 1)));
            if (i % 4 == 2 &&
                hypot(to.x - balls[b].center.x, to.z - balls[b].center.z) < balls[b].radius / 2) {
                from = (wg_vec3){to.x, from.y, to.z};
                along_axis++;
            }
            if (i % 4 == 3)
                to = near(from, balls[b].radius);
            wg_bvh_ray ray = ray_between(wg_vec3_sub(from, s.bvh.anchor), wg_vec3_sub(to, s.bvh.anchor));
            if (!wg_bvh_cast(&s.bvh, &ray, &(wg_bvh_hit){0}))
                fail_msg("ray %zu has escaped ball %zu", i, b);
        }
        solid_free(&s);
    }
    assert_true(along_axis > MANY_RAYS / 20);
}

/* By Cramer's rule, in doubles, with no tree. */
static double nearest_by_force(const wg_triangles *triangles, const wg_bvh_ray *ray, uint32_t *which)
{
    wg_vec3 o = {ray->origin[0], ray->origin[1], ray->origin[2]};
    wg_vec3 d = {ray->direction[0], ray->direction[1], ray->direction[2]};
    double best = INFINITY;
    for (uint32_t i = 0; i < triangles->count; i++) {
        wg_vec3 a = wg_triangles_vertex(triangles, triangles->corners[i][0]);
        wg_vec3 ab = wg_vec3_sub(wg_triangles_vertex(triangles, triangles->corners[i][1]), a);
        wg_vec3 ac = wg_vec3_sub(wg_triangles_vertex(triangles, triangles->corners[i][2]), a);
        wg_vec3 n = wg_vec3_cross(ab, ac), ao = wg_vec3_sub(o, a), m = wg_vec3_cross(ao, d);
        double det = -wg_vec3_dot(d, n);
        double t = wg_vec3_dot(ao, n) / det, u = wg_vec3_dot(ac, m) / det, v = -wg_vec3_dot(ab, m) / det;
        if ((det < 0) == ray->from_behind && u >= 0 && v >= 0 && u + v <= 1 && t > ray->from &&
            t <= ray->to && t < best) {
            best = t;
            *which = i;
        }
    }
    return best;
}

static solid soup(size_t count)
{
    static float vertices[3 * LARGE][3];
    static uint32_t corners[3 * LARGE];
    wg_vec3 center = {0};
    for (uint32_t i = 0; i < 3 * count; i++) {
        center = i % 3 ? center : near((wg_vec3){0}, 10);
        wg_vec3 at = near(center, 3);
        memcpy(vertices[i], (float[]){(float)at.x, (float)at.y, (float)at.z}, 12);
        corners[i] = i;
    }
    return solid_of(vertices, 3 * count, corners, count);
}

static void the_hit_is_the_nearest_that_faces_the_ray(void **state)
{
    (void)state;
    static const size_t counts[] = {1, 2, 4, 5, 17, 1000, LARGE};
    dice_start();
    size_t hits = 0, misses = 0;
    for (size_t c = 0; c < WG_COUNT(counts); c++) {
        solid s = soup(counts[c]);
        for (int i = 0; i < (counts[c] == LARGE ? 30 : 1500); i++) {
            wg_vec3 from = near((wg_vec3){0}, 12);
            wg_bvh_ray ray = ray_between(from, near((wg_vec3){0}, 8));
            ray.from = between(-0.5, 0.5);
            ray.to = between(0.5, 2);
            ray.from_behind = i % 2;
            uint32_t which = 0;
            double t = nearest_by_force(&s.triangles, &ray, &which);
            ray.origin[0] -= (float)s.bvh.anchor.x;
            ray.origin[1] -= (float)s.bvh.anchor.y;
            ray.origin[2] -= (float)s.bvh.anchor.z;
            wg_bvh_hit hit;
            assert_int_equal(wg_bvh_cast(&s.bvh, &ray, &hit), t < INFINITY);
            misses += t == INFINITY;
            if (t == INFINITY)
                continue;
            hits++;
            assert_int_equal(hit.triangle, which);
            assert_near(hit.t, t, 1e-3);
            assert_near(hit.point.y, ray.origin[1] + hit.t * ray.direction[1], 1e-4);
        }
        solid_free(&s);
    }
    assert_true(hits > 1000 && misses > 1000);
}

/* The test of one triangle, as it has been since stored worlds began to depend on its bits. */
static bool hit_on(const solid *s, uint32_t triangle, const wg_bvh_ray *ray, wg_bvh_hit *hit)
{
    const float *o = ray->origin, *d = ray->direction;
    int z = fabsf(d[1]) > fabsf(d[0]);
    z = fabsf(d[2]) > fabsf(d[z]) ? 2 : z;
    int mirrored = (d[z] < 0) != ray->from_behind, x = (z + 1 + mirrored) % 3, y = (z + 2 - mirrored) % 3;
    wg_vec3 corners[3], at[3];
    for (size_t i = 0; i < 3; i++) {
        corners[i] =
            wg_vec3_sub(wg_triangles_vertex(&s->triangles, s->triangles.corners[triangle][i]), s->bvh.anchor);
        float p[] = {(float)corners[i].x - o[0], (float)corners[i].y - o[1], (float)corners[i].z - o[2]};
        at[i] = (wg_vec3){p[x] - d[x] / d[z] * p[z], p[y] - d[y] / d[z] * p[z], p[z]};
    }
    double u = at[2].x * at[1].y - at[2].y * at[1].x;
    double v = at[0].x * at[2].y - at[0].y * at[2].x;
    double w = at[1].x * at[0].y - at[1].y * at[0].x;
    if (u < 0 || v < 0 || w < 0 || u + v + w == 0)
        return false;
    double share = 1 / (u + v + w), t = (u * at[0].z + v * at[1].z + w * at[2].z) * share / d[z];
    wg_vec3 ab = wg_vec3_sub(corners[1], corners[0]), ac = wg_vec3_sub(corners[2], corners[0]);
    wg_vec3 within = wg_vec3_add(wg_vec3_scale(ab, v * share), wg_vec3_scale(ac, w * share));
    *hit = (wg_bvh_hit){t, wg_vec3_add(corners[0], within), wg_vec3_cross(ab, ac), triangle};
    return t > ray->from && t <= ray->to && wg_vec3_dot(hit->cross, hit->cross) > 0;
}

typedef struct outcomes {
    size_t hits, misses, ties;
} outcomes;

/* Returns the t of the hit, or else infinity. */
static double assert_as_by_force(const solid *s, const wg_bvh_ray *ray, outcomes *seen)
{
    wg_bvh_hit best = {.t = INFINITY}, hit;
    bool is_tied = false;
    for (uint32_t i = 0; i < s->triangles.count; i++) {
        if (hit_on(s, i, ray, &hit) && hit.t <= best.t) {
            is_tied = hit.t == best.t;
            best = is_tied ? best : hit;
        }
    }
    /* The second takes eight lanes where the processor has them. */
    bool (*const casts[])(const wg_bvh *, const wg_bvh_ray *, wg_bvh_hit *) = {wg_bvh_cast_4, wg_bvh_cast};
    for (size_t i = 0; i < WG_COUNT(casts); i++) {
        assert_int_equal(casts[i](&s->bvh, ray, &hit), best.t < INFINITY);
        if (best.t < INFINITY)
            assert_memory_equal(&hit, &best, offsetof(wg_bvh_hit, triangle) + sizeof hit.triangle);
    }
    seen->hits += best.t < INFINITY;
    seen->misses += best.t == INFINITY;
    seen->ties += is_tied;
    return best.t;
}

/* At a vertex, the middle of an edge or a face; along an axis, a diagonal or anyhow. */
static wg_bvh_ray ray_at(const solid *s)
{
    const uint32_t *corners = s->triangles.corners[dice_below((uint32_t)s->triangles.count)];
    uint32_t used = 1 + dice_below(3), first = dice_below(3), way = dice_below(3);
    wg_vec3 to = {0};
    for (uint32_t i = 0; i < used; i++)
        to = wg_vec3_add(to, wg_triangles_vertex(&s->triangles, corners[(first + i) % 3]));
    to = wg_vec3_sub(wg_vec3_scale(to, 1.0 / used), s->bvh.anchor);
    double back[3] = {0};
    for (uint32_t i = 0; i <= way; i++)
        back[(first + i) % 3] = way == 2 ? between(-2, 2) : dice_below(2) ? 2 : -2;
    wg_bvh_ray ray = ray_between(wg_vec3_add(to, (wg_vec3){back[0], back[1], back[2]}), to);
    for (size_t axis = 0; axis < 3; axis++)
        ray.direction[axis] = back[axis] == 0 ? 0 : ray.direction[axis];
    ray.from = dice_below(3) ? 0 : -INFINITY;
    ray.to = dice_below(3) ? INFINITY : 1;
    ray.from_behind = dice_below(2);
    return ray;
}

/* Squares of a lattice, many of them twice, so that rays run within faces and tie all the time. */
static solid lattice(void)
{
    enum { SQUARES = 1000 };
    static float vertices[4 * SQUARES][3];
    static uint32_t corners[2 * SQUARES][3];
    for (uint32_t i = 0; i < SQUARES; i++) {
        float at[] = {(float)dice_below(7), (float)dice_below(7), (float)dice_below(7)};
        uint32_t u = dice_below(3), v = (u + 1 + dice_below(2)) % 3;
        for (uint32_t corner = 0; corner < 4; corner++) {
            memcpy(vertices[4 * i + corner], at, sizeof at);
            vertices[4 * i + corner][u] += (float)(corner & 1);
            vertices[4 * i + corner][v] += (float)(corner >> 1);
        }
        memcpy(corners[i], (uint32_t[]){4 * i, 4 * i + 1, 4 * i + 2}, 12);
        memcpy(corners[SQUARES + i], (uint32_t[]){4 * i + 3, 4 * i + 2, 4 * i + 1}, 12);
    }
    return solid_of(vertices, 4 * SQUARES, corners, 2 * SQUARES);
}

/* Triangles that shrink toward the origin, which gives the deepest of trees. */
static solid funnel(void)
{
    enum { COUNT = 1 << 14 };
    static float vertices[3 * COUNT][3];
    static uint32_t corners[3 * COUNT];
    for (uint32_t i = 0; i < 3 * COUNT; i++) {
        double size = exp2(10 - 100.0 * i / (3 * COUNT));
        wg_vec3 at = near((wg_vec3){size, 0, 0}, size / 4);
        memcpy(vertices[i], (float[]){(float)at.x, (float)at.y, (float)at.z}, 12);
        corners[i] = i;
    }
    return solid_of(vertices, 3 * COUNT, corners, COUNT);
}

static int depth_of(const wg_bvh *bvh, const wg_bvh_node *node)
{
    int deepest = 0;
    for (size_t i = 0; i < WG_BVH_WIDTH && !wg_bvh_is_twig(bvh, node) && node->planes[0][0][i] < INFINITY;
         i++)
        deepest = (int)wg_max(deepest, 1 + depth_of(bvh, node->children[i]));
    return deepest;
}

static void every_hit_has_the_bits_that_trying_all_triangles_gives(void **state)
{
    (void)state;
    dice_start();
    solid solids[] = {lattice(),
                      soup(1),
                      soup(9),
                      soup(65),
                      soup(600),
                      ball((wg_vec3){0}, 1),
                      ball((wg_vec3){900, -40, 2500}, 30),
                      funnel()};
    outcomes seen = {0};
    for (solid *s = solids; s < solids + WG_COUNT(solids); s++) {
        for (size_t i = 0; i < MANY_TRIES / (s->triangles.count + 1000); i++) {
            wg_bvh_ray ray = ray_at(s);
            double t = assert_as_by_force(s, &ray, &seen);
            if (t == INFINITY)
                continue;
            /* The hit lies just on the end of the one, and just before the start of the other. */
            wg_bvh_ray before = ray, after = ray;
            before.to = after.from = t;
            assert_true(assert_as_by_force(s, &before, &seen) == t);
            assert_as_by_force(s, &after, &seen);
        }
        solid_free(s);
    }
    assert_true(seen.hits > 1000 && seen.misses > 1000 && seen.ties > 100);
}

static void no_mesh_makes_the_tree_much_deeper_than_it_is_free_to_be(void **state)
{
    (void)state;
    dice_start();
    solid s = funnel();
    assert_in_range(depth_of(&s.bvh, s.bvh.root), WG_BVH_FREE_DEPTH + 1, WG_BVH_FREE_DEPTH + 9);
    solid_free(&s);
}

static void of_identical_triangles_the_first_is_hit(void **state)
{
    (void)state;
    static uint32_t corners[500][3];
    for (size_t i = 0; i < WG_COUNT(corners); i++)
        memcpy(corners[i], (uint32_t[]){0, 1, 2}, 12);
    solid s = solid_of((float[]){0, 0, 0, 0, 0, 1, 1, 0, 0}, 3, corners, WG_COUNT(corners));
    wg_bvh_ray ray = ray_between((wg_vec3){0.25, 2, 0.25}, (wg_vec3){0.25, 1, 0.25});
    wg_bvh_hit hit;
    assert_true(wg_bvh_cast(&s.bvh, &ray, &hit));
    assert_true(hit.triangle == 0 && hit.t == 2 && hit.cross.y > 0);
    solid_free(&s);
}

static void count_visit(void *visits, uint32_t triangle)
{
    ((int *)visits)[triangle]++;
}

static void a_search_visits_each_triangle_in_the_box_once(void **state)
{
    (void)state;
    dice_start();
    solid s = soup(1000);
    int visits[1000] = {0}, inside = 0, visited = 0;
    wg_bvh_search(&s.bvh, &(wg_volume){{-9, -9, -9}, {-3, 0, 0}}, count_visit, visits);
    for (uint32_t i = 0; i < 3000; i++) {
        wg_vec3 v = wg_triangles_vertex(&s.triangles, i);
        bool in = v.x > -9 && v.x < -3 && v.y > -9 && v.y < 0 && v.z > -9 && v.z < 0;
        assert_in_range(visits[i / 3], in, 1);
        inside += in;
        visited += visits[i / 3];
    }
    assert_true(inside > 50 && visited < 1500);
    solid_free(&s);
}

static void damaged_triangles_are_refused(void **state)
{
    (void)state;
    solid s = solid_of((float[]){0, 0, 0, 0, 0, 1, 1, 0, 0}, 3, (uint32_t[]){0, 1, 2}, 1);
    const wg_buffer *whole = &s.triangles.bytes;
    /* The magic, both counts, a coordinate, a corner and a hash. */
    static const size_t places[] = {0, 7, 11, 19, 55, 64};
    for (size_t i = 0; i < whole->size + WG_COUNT(places); i++) {
        wg_triangles damaged = {0};
        wg_buffer_append(&damaged.bytes, whole->data, i < whole->size ? i : whole->size);
        if (i >= whole->size)
            damaged.bytes.data[places[i - whole->size]] = 0x7f;
        assert_int_equal(wg_triangles_parse(&damaged, &(wg_error){0}), WG_INVALID);
        wg_buffer_free(&damaged.bytes);
    }
    solid_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_ray_escapes_a_closed_mesh),
        cmocka_unit_test(the_hit_is_the_nearest_that_faces_the_ray),
        cmocka_unit_test(every_hit_has_the_bits_that_trying_all_triangles_gives),
        cmocka_unit_test(no_mesh_makes_the_tree_much_deeper_than_it_is_free_to_be),
        cmocka_unit_test(of_identical_triangles_the_first_is_hit),
        cmocka_unit_test(a_search_visits_each_triangle_in_the_box_once),
        cmocka_unit_test(damaged_triangles_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
