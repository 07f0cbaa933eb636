#include "server/cli/writers/mesh_scene.h"

#include <assert.h>
#include <stdio.h>

static const wg_material materials[] = {
    [WG_ON_FLOOR] = WG_FLOOR_MARK, [WG_ON_CEILING] = WG_CEILING_MARK, [WG_ON_WALL] = WG_WALL_MARK};

static void add_corners(wg_buffer *indices, const wg_mesh *mesh, size_t triangle)
{
    const uint32_t *c = mesh->form->triangles.corners[triangle];
    wg_buffer_append(indices, (uint32_t[]){c[0], c[1 + mesh->flip_normals], c[2 - mesh->flip_normals]},
                     sizeof *c * 3);
}

/* Wraps memory that the buffer does not own. It must be neither written nor freed. */
static wg_buffer borrowed_buffer(const void *items, size_t count, size_t item_size)
{
    return (wg_buffer){.data = (uint8_t *)items, .size = count * item_size};
}

static size_t add_vertices(wg_glb *glb, const wg_triangles *triangles)
{
    wg_buffer positions =
        borrowed_buffer(triangles->vertices, triangles->vertex_count, sizeof *triangles->vertices);
    return wg_glb_add_positions(glb, &positions);
}

static size_t add_geometry(wg_glb *glb, const wg_mesh *mesh)
{
    const wg_triangles *triangles = &mesh->form->triangles;
    wg_buffer own = borrowed_buffer(triangles->corners, triangles->count, sizeof *triangles->corners);
    wg_buffer flipped = {0};
    for (size_t i = 0; mesh->flip_normals && i < triangles->count; i++)
        add_corners(&flipped, mesh, i);
    size_t number = wg_glb_add_geometry(glb, mesh->name, add_vertices(glb, triangles),
                                        mesh->flip_normals ? &flipped : &own, WG_TRIANGLES, WG_ROCK);
    wg_buffer_free(&flipped);
    return number;
}

static wg_glb_object object_of(const wg_mesh *mesh, const char *name)
{
    return (wg_glb_object){name, mesh->position, mesh->turn, mesh->scale, NULL};
}

/* What the scene has of one file. */
typedef struct shared_form {
    bool tried;
    const wg_glb_model *model;
    size_t geometries[2]; /* without a model, by side: one more than its number, or 0 */
} shared_form;

void wg_scene_add_meshes(wg_scene_models *models, const wg_rect *rect, bool bare)
{
    wg_glb *glb = models->glb;
    const wg_world *world = models->world;
    shared_form *forms = WG_ZEROED(&glb->arena, shared_form, world->mesh_files.count);
    for (size_t i = 0; forms && i < world->meshes.count; i++) {
        const wg_mesh *mesh = &world->meshes.items[i];
        wg_rect covered = wg_mesh_rect(mesh);
        if (!wg_rects_meet(&covered, rect))
            continue;
        shared_form *form = forms;
        while (world->mesh_files.items[form - forms] != mesh->form)
            form++;
        if (!form->tried && !bare)
            form->model = wg_scene_model_of_mesh(models, mesh->form);
        form->tried = true;
        wg_glb_object object = object_of(mesh, mesh->name);
        size_t *geometry = &form->geometries[mesh->flip_normals];
        if (!form->model && *geometry == 0)
            *geometry = add_geometry(glb, mesh) + 1;
        if (form->model)
            wg_glb_place_model(glb, form->model, &object);
        else
            wg_glb_add_object(glb, &object, *geometry - 1);
    }
}

static void add_marks(wg_glb *glb, const wg_mesh *mesh, wg_surface surface, wg_drawing drawing,
                      size_t positions, const wg_buffer *indices)
{
    char name[32];
    snprintf(name, sizeof name, "%s %s", wg_surface_names[surface],
             drawing == WG_POINTS  ? "vertices"
             : drawing == WG_LINES ? "normals"
                                   : "faces");
    size_t number = wg_glb_add_geometry(glb, name, positions, indices, drawing, materials[surface]);
    wg_glb_object object = object_of(mesh, name);
    wg_glb_add_object(glb, &object, number);
}

static void add_faces(wg_glb *glb, const wg_mesh *mesh, double tolerance)
{
    const wg_triangles *triangles = &mesh->form->triangles;
    wg_buffer indices[WG_COUNT(materials)] = {{0}};
    for (size_t i = 0; i < triangles->count; i++)
        add_corners(
            &indices[wg_surface_of(wg_mesh_normal(mesh, wg_triangles_cross(triangles, i)), tolerance)], mesh,
            i);
    size_t positions = add_vertices(glb, triangles);
    for (size_t surface = 0; surface < WG_COUNT(indices); surface++) {
        if (indices[surface].size > 0 || indices[surface].failed)
            add_marks(glb, mesh, (wg_surface)surface, WG_TRIANGLES, positions, &indices[surface]);
        wg_buffer_free(&indices[surface]);
    }
}

static void add_point(wg_buffer *positions, wg_vec3 at)
{
    wg_buffer_append(positions, (float[]){(float)at.x, (float)at.y, (float)at.z}, 3 * sizeof(float));
}

void wg_scene_add_normals(wg_glb *glb, const wg_mesh *mesh, double tolerance)
{
    assert(mesh->form->normals);
    add_faces(glb, mesh, tolerance);
    const wg_triangles *triangles = &mesh->form->triangles;
    /* A normal is about half as long as the edges are, so that a fine mesh does not turn to fur. */
    double length = (mesh->flip_normals ? -0.8 : 0.8) *
                    sqrt(wg_triangles_area(triangles) / (double)(triangles->count + 100));
    wg_buffer points[WG_COUNT(materials)] = {{0}}, lines[WG_COUNT(materials)] = {{0}};
    for (uint32_t i = 0; i < triangles->vertex_count; i++) {
        wg_vec3 normal;
        if (!wg_mesh_vertex_normal(mesh, i, &normal))
            continue;
        wg_surface surface = wg_surface_of(normal, tolerance);
        const float *sum = mesh->form->normals[i].sum;
        wg_vec3 foot = wg_triangles_vertex(triangles, i);
        add_point(&points[surface], foot);
        add_point(&lines[surface], foot);
        add_point(&lines[surface],
                  wg_vec3_add(foot, wg_vec3_scale(wg_vec3_unit((wg_vec3){sum[0], sum[1], sum[2]}), length)));
    }
    for (size_t surface = 0; surface < WG_COUNT(points); surface++) {
        if (points[surface].size > 0 || points[surface].failed) {
            add_marks(glb, mesh, (wg_surface)surface, WG_POINTS, wg_glb_add_positions(glb, &points[surface]),
                      NULL);
            add_marks(glb, mesh, (wg_surface)surface, WG_LINES, wg_glb_add_positions(glb, &lines[surface]),
                      NULL);
        }
        wg_buffer_free(&points[surface]);
        wg_buffer_free(&lines[surface]);
    }
}
