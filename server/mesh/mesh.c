#include "server/mesh/mesh.h"

#include <assert.h>
#include <stdlib.h>

const char *const wg_surface_names[] = {"floor", "ceiling", "wall", NULL};
const char *const wg_up_names[] = {"y", "z", NULL};

bool wg_mesh_file_find_normals(wg_mesh_file *form)
{
    const wg_triangles *triangles = &form->triangles;
    if (form->normals)
        return true;
    form->normals = calloc(triangles->vertex_count, sizeof *form->normals);
    for (uint32_t i = 0; form->normals && i < triangles->count; i++) {
        wg_vec3 cross = wg_triangles_cross(triangles, i);
        float weight = (float)sqrt(wg_vec3_dot(cross, cross));
        for (size_t corner = 0; corner < 3; corner++) {
            wg_vertex_normal *normal = &form->normals[triangles->corners[i][corner]];
            normal->sum[0] += (float)cross.x;
            normal->sum[1] += (float)cross.y;
            normal->sum[2] += (float)cross.z;
            normal->weight += weight;
            normal->triangle = i;
        }
    }
    return form->normals != NULL;
}

void wg_mesh_file_free(wg_mesh_file *form)
{
    wg_buffer_free(&form->triangles.bytes);
    wg_bvh_free(&form->bvh);
    free(form->normals);
}

static void turn_by(wg_mesh *mesh, wg_vec3 axis, double degrees)
{
    double sine, cosine;
    wg_sincos(degrees / 720, &sine, &cosine);
    mesh->turn = wg_quat_mul((wg_quat){axis.x * sine, axis.y * sine, axis.z * sine, cosine}, mesh->turn);

    /* The axes are turned by the whole angle, not by the quaternion, so that right angles are exact. */
    wg_sincos(degrees / 360, &sine, &cosine);
    for (wg_vec3 *v = mesh->axes; v < mesh->axes + 3; v++) {
        wg_vec3 along = wg_vec3_scale(axis, wg_vec3_dot(axis, *v));
        *v = wg_vec3_add(along, wg_vec3_add(wg_vec3_scale(wg_vec3_sub(*v, along), cosine),
                                            wg_vec3_scale(wg_vec3_cross(axis, *v), sine)));
    }
}

static wg_vec3 to_world(const wg_mesh *mesh, wg_vec3 v)
{
    return wg_vec3_add(wg_vec3_add(wg_vec3_scale(mesh->axes[0], v.x), wg_vec3_scale(mesh->axes[1], v.y)),
                       wg_vec3_scale(mesh->axes[2], v.z));
}

static wg_vec3 to_form(const wg_mesh *mesh, wg_vec3 v)
{
    return (wg_vec3){wg_vec3_dot(mesh->axes[0], v), wg_vec3_dot(mesh->axes[1], v),
                     wg_vec3_dot(mesh->axes[2], v)};
}

wg_vec3 wg_mesh_point(const wg_mesh *mesh, wg_vec3 point)
{
    return wg_vec3_add(mesh->position, wg_vec3_scale(to_world(mesh, point), mesh->scale));
}

/* From the world's space to that of the form's tree. */
static wg_vec3 tree_point(const wg_mesh *mesh, wg_vec3 point)
{
    wg_vec3 in_form = wg_vec3_scale(to_form(mesh, wg_vec3_sub(point, mesh->position)), 1 / mesh->scale);
    return wg_vec3_sub(in_form, mesh->form->bvh.anchor);
}

wg_vec3 wg_mesh_normal(const wg_mesh *mesh, wg_vec3 normal)
{
    wg_vec3 turned = to_world(mesh, normal);
    double length = sqrt(wg_vec3_dot(turned, turned)) * (mesh->flip_normals ? -1 : 1);
    /* Adding 0 turns -0 into 0. */
    return (wg_vec3){turned.x / length + 0.0, turned.y / length + 0.0, turned.z / length + 0.0};
}

static wg_volume box_through(const wg_mesh *mesh, const wg_volume *box,
                             wg_vec3 (*map)(const wg_mesh *, wg_vec3))
{
    wg_volume mapped = WG_NO_VOLUME;
    for (int corner = 0; corner < 8; corner++)
        mapped = wg_volume_with(mapped, map(mesh, (wg_vec3){corner & 1 ? box->max.x : box->min.x,
                                                            corner & 2 ? box->max.y : box->min.y,
                                                            corner & 4 ? box->max.z : box->min.z}));
    return mapped;
}

void wg_mesh_place(wg_mesh *mesh)
{
    assert(mesh->form && mesh->scale > 0);
    const wg_vec3 x = {1, 0, 0}, z = {0, 0, 1};
    mesh->turn = WG_NO_ROTATION;
    mesh->axes[0] = x;
    mesh->axes[1] = WG_UP;
    mesh->axes[2] = z;
    turn_by(mesh, x, mesh->up == WG_Z_UP ? -90 : 0);
    turn_by(mesh, z, mesh->rotation.z);
    turn_by(mesh, x, mesh->rotation.x);
    turn_by(mesh, WG_UP, mesh->rotation.y);
    mesh->bounds = box_through(mesh, &mesh->form->bvh.bounds, wg_mesh_point);
}

bool wg_mesh_cast(const wg_mesh *mesh, const wg_line *line, wg_mesh_hit *hit)
{
    /* With the direction scaled too, the form counts along the line in the world's metres. */
    wg_vec3 origin = tree_point(mesh, line->origin);
    wg_vec3 direction = wg_vec3_scale(to_form(mesh, line->direction), 1 / mesh->scale);
    wg_bvh_ray ray = {{(float)origin.x, (float)origin.y, (float)origin.z},
                      {(float)direction.x, (float)direction.y, (float)direction.z},
                      line->from,
                      line->to,
                      mesh->flip_normals};
    wg_bvh_hit found;
    if (!wg_bvh_cast(&mesh->form->bvh, &ray, &found))
        return false;
    wg_vec3 point = wg_mesh_point(mesh, wg_vec3_add(found.point, mesh->form->bvh.anchor));
    *hit = (wg_mesh_hit){found.t, point, wg_mesh_normal(mesh, found.cross)};
    return true;
}

bool wg_mesh_cast_next(const wg_mesh *mesh, wg_line *line, wg_mesh_hit *hit)
{
    const double gap = 1e-3;
    if (!wg_mesh_cast(mesh, line, hit))
        return false;
    line->from = hit->distance + gap;
    return true;
}

typedef struct vertex_search {
    const wg_mesh_file *form;
    void (*visit)(void *context, uint32_t vertex);
    void *context;
} vertex_search;

static void visit_corners(void *context, uint32_t triangle)
{
    const vertex_search *search = context;
    const uint32_t *corners = search->form->triangles.corners[triangle];
    for (size_t i = 0; i < 3; i++)
        if (search->form->normals[corners[i]].triangle == triangle)
            search->visit(search->context, corners[i]);
}

void wg_mesh_each_vertex(const wg_mesh *mesh, const wg_volume *box,
                         void (*visit)(void *context, uint32_t vertex), void *context)
{
    assert(mesh->form->normals);
    wg_volume own = box_through(mesh, box, tree_point);
    wg_bvh_search(&mesh->form->bvh, &own, visit_corners, &(vertex_search){mesh->form, visit, context});
}

typedef struct triangle_search {
    const wg_mesh *mesh;
    wg_triangle_visitor *visit;
    void *context;
} triangle_search;

static void visit_triangle(void *context, uint32_t triangle)
{
    const triangle_search *search = context;
    const wg_triangles *triangles = &search->mesh->form->triangles;
    wg_vec3 cross = wg_triangles_cross(triangles, triangle);
    wg_vec3 corners[3];
    for (size_t i = 0; i < 3; i++)
        corners[i] =
            wg_mesh_point(search->mesh, wg_triangles_vertex(triangles, triangles->corners[triangle][i]));
    if (wg_vec3_dot(cross, cross) > 0)
        search->visit(search->context, corners, wg_mesh_normal(search->mesh, cross));
}

void wg_mesh_each_triangle(const wg_mesh *mesh, const wg_volume *box, wg_triangle_visitor *visit,
                           void *context)
{
    wg_volume own = box_through(mesh, box, tree_point);
    wg_bvh_search(&mesh->form->bvh, &own, visit_triangle, &(triangle_search){mesh, visit, context});
}

bool wg_mesh_is_near(const wg_mesh *mesh, const wg_volume *box)
{
    wg_volume own = box_through(mesh, box, tree_point);
    return wg_bvh_search(&mesh->form->bvh, &own, NULL, NULL);
}

bool wg_mesh_vertex_normal(const wg_mesh *mesh, uint32_t vertex, wg_vec3 *normal)
{
    const wg_vertex_normal *own = &mesh->form->normals[vertex];
    wg_vec3 sum = {own->sum[0], own->sum[1], own->sum[2]};
    /* Where they cancel, rounding leaves a little, which points anywhere. */
    if (sqrt(wg_vec3_dot(sum, sum)) <= 1e-4 * own->weight)
        return false;
    *normal = wg_mesh_normal(mesh, sum);
    return true;
}
