#include "server/mesh/measure.h"

#include "proto/base/hash.h"

#include <float.h>

/* From a cave's wall, the way that the normal points leads to another wall, and the other way leads out.
 * Where it is mostly the reverse, the mesh is a cave with its normals flipped, or a boulder. */
static bool seems_inside_out(const wg_mesh *mesh)
{
    enum { PROBES = 256 };
    const wg_triangles *triangles = &mesh->form->triangles;
    wg_mesh flipped = *mesh;
    flipped.flip_normals = !mesh->flip_normals;
    double head_start = 1e-4 * mesh->form->bvh.extent * mesh->scale;
    int ahead = 0, behind = 0;
    for (uint64_t i = 0; i < PROBES; i++) {
        uint32_t triangle = wg_hash_below(wg_mix(i), (uint32_t)triangles->count);
        wg_vec3 cross = wg_triangles_cross(triangles, triangle);
        if (wg_vec3_dot(cross, cross) == 0)
            continue;
        wg_vec3 sum = {0};
        for (size_t corner = 0; corner < 3; corner++)
            sum = wg_vec3_add(sum, wg_triangles_vertex(triangles, triangles->corners[triangle][corner]));
        wg_line line = {wg_mesh_point(mesh, wg_vec3_scale(sum, 1.0 / 3)), wg_mesh_normal(mesh, cross),
                        head_start, 1e30};
        wg_mesh_hit hit;
        ahead += wg_mesh_cast(mesh, &line, &hit);
        line.direction = wg_vec3_scale(line.direction, -1);
        behind += wg_mesh_cast(&flipped, &line, &hit);
    }
    return behind > PROBES / 2 && behind > ahead + PROBES / 8;
}

wg_measures wg_mesh_measure(const wg_mesh *mesh, double tolerance)
{
    const wg_triangles *triangles = &mesh->form->triangles;
    wg_measures measures = {.bounds = WG_NO_VOLUME};
    for (uint32_t i = 0; i < triangles->vertex_count; i++)
        measures.bounds =
            wg_volume_with(measures.bounds, wg_mesh_point(mesh, wg_triangles_vertex(triangles, i)));
    wg_vec3 up = wg_vec3_scale((wg_vec3){mesh->axes[0].y, mesh->axes[1].y, mesh->axes[2].y},
                               mesh->flip_normals ? -1 : 1);
    for (size_t i = 0; i < triangles->count; i++) {
        wg_vec3 cross = wg_triangles_cross(triangles, i);
        double length = sqrt(wg_vec3_dot(cross, cross));
        /* Both sides of the comparison are scaled by the length, which saves a division. */
        measures.areas[wg_surface_of((wg_vec3){0, wg_vec3_dot(cross, up), 0}, tolerance * length)] += length;
    }
    for (size_t i = 0; i < WG_COUNT(measures.areas); i++)
        measures.areas[i] *= mesh->scale * mesh->scale / 2;
    wg_vec3 anchor = mesh->form->bvh.anchor;
    double farthest = wg_max(wg_max(fabs(anchor.x), fabs(anchor.y)), fabs(anchor.z)) + mesh->form->bvh.extent;
    measures.precision_m = farthest * mesh->scale * FLT_EPSILON;
    /* A sheet of ground, upside down, has no other wall to look at. */
    measures.inside_out =
        seems_inside_out(mesh) || measures.areas[WG_ON_CEILING] > 20 * measures.areas[WG_ON_FLOOR];
    return measures;
}
