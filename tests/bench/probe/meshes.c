/* A large cave, and rays against it: ours, and Embree's. */
#include "tests/bench/probe/probe.h"

#include "server/gen/base/dice.h"
#include "server/mesh/import.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifdef WG_HAVE_EMBREE
#include <embree3/rtcore.h>
#endif

/* A point of a triangle that is cut `cuts` times along each edge, roughened. Neighbours get the same bits for
 * the points that they share, since the sums are exact. */
static void put_point(FILE *out, const wg_mesh *mesh, size_t triangle, int cuts, int u, int v)
{
    const wg_triangles *triangles = &mesh->form->triangles;
    const int weights[] = {cuts - u - v, u, v};
    wg_vec3 sum = {0};
    for (size_t i = 0; i < 3; i++)
        sum = wg_vec3_add(
            sum, wg_vec3_scale(wg_triangles_vertex(triangles, triangles->corners[triangle][i]), weights[i]));
    wg_vec3 p = wg_vec3_scale(sum, mesh->scale / cuts);
    float at[] = {(float)(p.x + 0.1 * sin(3 * p.y + p.z)), (float)(p.y + 0.1 * sin(3 * p.z + p.x)),
                  (float)(p.z + 0.1 * sin(3 * p.x + p.y))};
    fwrite(at, sizeof at, 1, out);
}

/* Writes the world's first mesh, finer, as a binary STL. */
json_t *probe_cave(const json_t *params)
{
    wg_world *world = probe_world(params);
    const wg_mesh *mesh = world->meshes.items;
    int cuts = (int)probe_number(params, "cuts");
    uint32_t count = (uint32_t)mesh->form->triangles.count * (uint32_t)(cuts * cuts);
    FILE *out = fopen(probe_text(params, "file"), "wb");
    if (!out)
        probe_fail("cannot write the cave");
    static const char zeros[80];
    fwrite(zeros, 80, 1, out);
    fwrite(&count, sizeof count, 1, out);
    for (uint32_t i = 0; i < count; i++) {
        int u = (int)i % cuts, v = (int)i / cuts % cuts;
        int way = u + v < cuts ? 1 : -1;
        const int steps[3][2] = {{0, 0}, {1, 0}, {0, 1}};
        fwrite(zeros, 12, 1, out);
        for (size_t corner = 0; corner < 3; corner++)
            put_point(out, mesh, i / (uint32_t)(cuts * cuts), cuts,
                      (way > 0 ? u : cuts - u) + way * steps[corner][0],
                      (way > 0 ? v : cuts - v) + way * steps[corner][1]);
        fwrite(zeros, 2, 1, out);
    }
    if (fclose(out) != 0)
        probe_fail("cannot write the cave");
    wg_world_free(world);
    return json_pack("{si}", "triangles", (int)count);
}

typedef struct volley {
    const wg_mesh_file *form;
    wg_bvh_ray *rays;
    size_t count, hits;
    void *scene; /* Embree's */
} volley;

/* From just off a random triangle, into the open in a random direction. */
static wg_bvh_ray random_ray(const wg_triangles *triangles, uint64_t seed)
{
    wg_dice dice = wg_dice_for(seed, 0);
    uint32_t triangle = wg_hash_below(wg_throw(&dice), (uint32_t)triangles->count);
    wg_vec3 normal = wg_vec3_unit(wg_triangles_cross(triangles, triangle));
    wg_vec3 o = wg_vec3_scale(normal, 0.01);
    for (size_t i = 0; i < 3; i++)
        o = wg_vec3_add(
            o, wg_vec3_scale(wg_triangles_vertex(triangles, triangles->corners[triangle][i]), 1.0 / 3));
    double y = 2 * wg_hash_unit(wg_throw(&dice)) - 1, sine, cosine;
    wg_sincos(wg_hash_unit(wg_throw(&dice)), &sine, &cosine);
    wg_vec3 d = {sine * sqrt(1 - y * y), y, cosine * sqrt(1 - y * y)};
    d = wg_vec3_scale(d, wg_vec3_dot(d, normal) < 0 ? -1 : 1);
    return (wg_bvh_ray){
        {(float)o.x, (float)o.y, (float)o.z}, {(float)d.x, (float)d.y, (float)d.z}, 0, 1e30, false};
}

/* Straight down, in rows. It meets the ceiling from behind, since Embree's triangles have two sides. */
static wg_bvh_ray grid_ray(const wg_volume *box, size_t index, size_t side)
{
    size_t column = index % side, row = index / side;
    double x = box->min.x + (box->max.x - box->min.x) * ((double)column + 0.5) / (double)side;
    double z = box->min.z + (box->max.z - box->min.z) * ((double)row + 0.5) / (double)side;
    return (wg_bvh_ray){{(float)x, (float)box->max.y + 1, (float)z}, {0, -1, 0}, 0, 1e30, true};
}

static json_t *measure(const json_t *params, volley *self, double (*cast)(void *))
{
    size_t side = (size_t)probe_number(params, "side");
    self->count = side * side;
    self->rays = calloc(self->count, sizeof *self->rays);
    json_t *result = json_object();
    for (int grid = 0; grid < 2 && self->rays; grid++) {
        for (size_t i = 0; i < self->count; i++)
            self->rays[i] =
                grid ? grid_ray(&self->form->bvh.bounds, i, side) : random_ray(&self->form->triangles, i);
        double rate = probe_rate(params, cast, self);
        json_object_set_new(
            result, grid ? "grid" : "random",
            json_pack("{sf sf}", "rate", rate, "hits", (double)self->hits / (double)self->count));
    }
    free(self->rays);
    return result;
}

static double cast_ours(void *context)
{
    volley *self = context;
    self->hits = 0;
    wg_bvh_hit hit;
    for (size_t i = 0; i < self->count; i++)
        self->hits += wg_bvh_cast(&self->form->bvh, &self->rays[i], &hit);
    return (double)self->count;
}

json_t *probe_rays(const json_t *params)
{
    wg_world *world = probe_world(params);
    volley self = {.form = world->meshes.items->form};
    json_t *result = measure(params, &self, cast_ours);
    wg_bvh again;
    clock_t start = clock();
    if (!wg_bvh_build(&again, &self.form->triangles))
        probe_fail("out of memory");
    json_object_set_new(result, "build", json_real((double)(clock() - start) / CLOCKS_PER_SEC));
    wg_bvh_free(&again);
    wg_world_free(world);
    return result;
}

#ifdef WG_HAVE_EMBREE

static double cast_embree(void *context)
{
    volley *self = context;
    struct RTCIntersectContext settings;
    rtcInitIntersectContext(&settings);
    self->hits = 0;
    for (const wg_bvh_ray *ray = self->rays; ray < self->rays + self->count; ray++) {
        const float *o = ray->origin, *d = ray->direction;
        struct RTCRayHit query = {{o[0], o[1], o[2], 0, d[0], d[1], d[2], 0, (float)ray->to, .mask = ~0U},
                                  {.geomID = RTC_INVALID_GEOMETRY_ID}};
        rtcIntersect1(self->scene, &settings, &query);
        self->hits += query.hit.geomID != RTC_INVALID_GEOMETRY_ID;
    }
    return (double)self->count;
}

json_t *probe_embree(const json_t *params)
{
    wg_world *world = probe_world(params);
    const wg_triangles *triangles = &world->meshes.items->form->triangles;
    RTCDevice device = rtcNewDevice("threads=1");
    if (!device)
        probe_fail("Embree does not start");
    volley self = {.form = world->meshes.items->form, .scene = rtcNewScene(device)};
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, triangles->vertices, 0,
                               sizeof *triangles->vertices, triangles->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, triangles->corners, 0,
                               sizeof *triangles->corners, triangles->count);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(self.scene, geometry);
    rtcReleaseGeometry(geometry);
    double start = probe_thread_seconds();
    rtcCommitScene(self.scene);
    double build = probe_thread_seconds() - start;
    json_t *result = measure(params, &self, cast_embree);
    json_object_set_new(result, "build", json_real(build));
    rtcReleaseScene(self.scene);
    rtcReleaseDevice(device);
    wg_world_free(world);
    return result;
}

#else

json_t *probe_embree(const json_t *params)
{
    (void)params;
    return NULL;
}

#endif

/* What the daemon does to get a file's triangles, and no more. */
json_t *probe_import(const json_t *params)
{
    wg_limits limits = wg_limits_default();
    wg_triangles triangles = {0};
    wg_error error = {0};
    if (wg_import(probe_text(params, "file"), &limits, &triangles, &error) != WG_OK)
        probe_fail("%s", error.message);
    wg_buffer_free(&triangles.bytes);
    return json_pack("{si}", "triangles", (int)triangles.count);
}
