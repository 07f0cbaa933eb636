#include "server/live/query/mesh_query.h"

#include "proto/encoding/pack.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_AT_ONCE = 16384 };

typedef struct corners {
    float at[3][3];
} corners;

static void pack_mesh(wg_buffer *out, const wg_mesh *mesh)
{
    const wg_triangles *triangles = &mesh->form->triangles;
    char geometry[24];
    snprintf(geometry, sizeof geometry, "%016" PRIx64, wg_hash_number(triangles->digest, mesh->flip_normals));
    wg_pack_map(out, 7);
    wg_pack_text(wg_pack_key(out, "geometry"), geometry);
    wg_pack_int(wg_pack_key(out, "triangles"), (int64_t)triangles->count);
    wg_pack_vec3(wg_pack_key(out, "position"), mesh->position);
    wg_pack_doubles(wg_pack_key(out, "rotation"),
                    (double[]){mesh->turn.x, mesh->turn.y, mesh->turn.z, mesh->turn.w}, 4);
    wg_pack_double(wg_pack_key(out, "scale"), mesh->scale);
    wg_pack_vec3(wg_pack_key(out, "min"), mesh->bounds.min);
    wg_pack_vec3(wg_pack_key(out, "max"), mesh->bounds.max);
}

static bool is_in_area(const wg_mesh *mesh, const wg_player_area *area)
{
    return wg_player_area_touches(area, mesh->bounds.min.x, mesh->bounds.min.z, mesh->bounds.max.x,
                                  mesh->bounds.max.z);
}

void wg_pack_meshes(wg_buffer *out, const wg_world *world, const wg_player_area *area)
{
    size_t count = 0;
    for (size_t i = 0; i < world->meshes.count; i++)
        count += is_in_area(&world->meshes.items[i], area);
    wg_pack_map(out, count);
    for (size_t i = 0; i < world->meshes.count; i++)
        if (is_in_area(&world->meshes.items[i], area))
            pack_mesh(wg_pack_key(out, world->meshes.items[i].name), &world->meshes.items[i]);
}

typedef struct mesh_request {
    wg_request request;
    const char *name;
    size_t first;
} mesh_request;

static void run_mesh(wg_job *job, wg_workspace *workspace)
{
    mesh_request *self = (mesh_request *)job;
    const wg_mesh *mesh = WG_FIND(workspace->setup->world->meshes, self->name);
    if (!mesh || self->first > mesh->form->triangles.count) {
        wg_fail(&job->error, WG_NOT_FOUND, "a reload has removed or shortened the mesh \"%s\"", self->name);
        return;
    }
    if (!is_in_area(mesh, &self->request.area)) {
        wg_player_area_refuse(&self->request.area, "the mesh", &job->error);
        return;
    }
    const wg_triangles *triangles = &mesh->form->triangles;
    size_t count =
        triangles->count - self->first < MOST_AT_ONCE ? triangles->count - self->first : MOST_AT_ONCE;
    wg_arena_reset(&workspace->arena);
    corners *page = WG_ARRAY(&workspace->arena, corners, count);
    if (!page) {
        wg_fail_memory(&job->error);
        return;
    }
    for (size_t i = 0; i < count; i++)
        for (size_t corner = 0; corner < 3; corner++)
            memcpy(page[i].at[mesh->flip_normals ? 2 - corner : corner],
                   triangles->vertices[triangles->corners[self->first + i][corner]], sizeof page->at[0]);
    wg_buffer *out = &self->request.result;
    wg_pack_map(out, 3);
    wg_pack_int(wg_pack_key(out, "first"), (int64_t)self->first);
    wg_pack_int(wg_pack_key(out, "count"), (int64_t)count);
    wg_pack_bin(wg_pack_key(out, "corners"), page, count * sizeof *page);
}

void wg_query_mesh(wg_query_queue *queue, wg_incoming call, const char *name, size_t first)
{
    mesh_request *self =
        wg_query_queue_add(queue, call, sizeof *self, MOST_AT_ONCE * sizeof(corners), run_mesh);
    if (!self)
        return;
    self->name = name;
    self->first = first;
}
