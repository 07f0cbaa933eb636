#include "server/mesh/bvh.h"
#include "tests/unit/support/wire.h"

#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
enum { MANY_RAYS = 300000 };
#else
enum { MANY_RAYS = 10000000 };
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
        cmocka_unit_test(of_identical_triangles_the_first_is_hit),
        cmocka_unit_test(a_search_visits_each_triangle_in_the_box_once),
        cmocka_unit_test(damaged_triangles_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
