#include "server/import/scene.h"

#include "server/import/polygon.h"
#include "server/import/selection.h"
#include "server/import/transform.h"
#include "server/mesh/triangles.h"

#include <stdlib.h>

typedef struct flattening {
    const struct aiScene *scene;
    const wg_choice *choice;
    size_t most_triangles;
    wg_welder *welder;
    wg_error *error;
} flattening;

/* The order of a triangle's corners says which side is open. Where most of a part's normals say the opposite,
 * they are believed, since they are what the artist saw. */
static bool normals_disagree(const struct aiMesh *mesh, const uint32_t *indices, size_t count)
{
    double agreement = 0;
    size_t step = count / 4096 + 1;
    for (size_t i = 0; mesh->mNormals && i < count; i += step) {
        const uint32_t *corners = indices + 3 * i;
        wg_vec3 a = wg_vector_of(mesh->mVertices[corners[0]]);
        wg_vec3 cross = wg_vec3_cross(wg_vec3_sub(wg_vector_of(mesh->mVertices[corners[1]]), a),
                                      wg_vec3_sub(wg_vector_of(mesh->mVertices[corners[2]]), a));
        double length = sqrt(wg_vec3_dot(cross, cross));
        double along = wg_vec3_dot(cross, wg_vector_of(mesh->mNormals[corners[0]]));
        if (isfinite(length))
            agreement += along < -length / 2 ? -length : length;
    }
    return agreement < 0;
}

static void move_vertices(const struct aiMesh *mesh, const wg_transform *to, wg_file_vertex *corners,
                          wg_error *error)
{
    for (size_t i = 0; i < mesh->mNumVertices; i++) {
        wg_vec3 at = wg_vec3_add(to->origin, wg_turned(to, wg_vector_of(mesh->mVertices[i])));
        if (!(fabs(at.x) + fabs(at.y) + fabs(at.z) <= WG_TRIANGLES_EXTENT)) {
            wg_fail(error, WG_INVALID, "it has a vertex at %g, %g, %g", at.x, at.y, at.z);
            return;
        }
        corners[i] = (wg_file_vertex){{(float)at.x, (float)at.y, (float)at.z}, 0};
    }
}

static void add_mesh(flattening *f, const struct aiMesh *mesh, const wg_transform *to)
{
    wg_buffer cut = {0};
    if (!wg_cut_faces(mesh, &cut))
        wg_fail(f->error, WG_INVALID, "a face names a vertex that does not exist");
    wg_file_vertex *corners = calloc(mesh->mNumVertices + 1, sizeof *corners);
    if (!corners || cut.failed)
        wg_fail_memory(f->error);
    else
        move_vertices(mesh, to, corners, f->error);
    const uint32_t *indices = (const void *)cut.data;
    size_t count = corners && f->error->status == WG_OK ? cut.size / (3 * sizeof *indices) : 0;
    bool mirrored = wg_vec3_dot(wg_vec3_cross(to->axes[0], to->axes[1]), to->axes[2]) < 0;
    size_t reversed = mirrored != normals_disagree(mesh, indices, count);
    for (size_t i = 0; i < count && f->error->status == WG_OK; i++, indices += 3) {
        wg_welder_add(f->welder, (wg_file_vertex *[]){&corners[indices[0]], &corners[indices[1 + reversed]],
                                                      &corners[indices[2 - reversed]]});
        if (f->welder->count > f->most_triangles)
            wg_fail(f->error, WG_LIMIT, "it has more triangles than the limit of %zu (mesh_triangles)",
                    f->most_triangles);
    }
    free(corners);
    wg_buffer_free(&cut);
}

static void add_node(flattening *f, const struct aiNode *node, const wg_transform *to, wg_chosen above)
{
    wg_chosen verdict = wg_choice_judge(f->choice, above, wg_node_name(node));
    for (size_t i = 0; verdict == WG_TAKEN && i < node->mNumMeshes && f->error->status == WG_OK; i++)
        if (node->mMeshes[i] < f->scene->mNumMeshes)
            add_mesh(f, f->scene->mMeshes[node->mMeshes[i]], to);
    for (size_t i = 0; i < node->mNumChildren && f->error->status == WG_OK; i++) {
        wg_transform inner = wg_transform_within(to, &node->mChildren[i]->mTransformation);
        add_node(f, node->mChildren[i], &inner, verdict);
    }
}

wg_status wg_scene_flatten(const struct aiScene *scene, bool has_unit_and_axes, const wg_choice *choice,
                           size_t most_triangles, wg_welder *welder, wg_error *error)
{
    if (scene->mRootNode) {
        wg_transform root = wg_root_transform(scene, has_unit_and_axes, error);
        add_node(&(flattening){scene, choice, most_triangles, welder, error}, scene->mRootNode, &root,
                 WG_NOT_NAMED);
    }
    if (welder->vertices.failed || welder->corners.failed)
        wg_fail_memory(error);
    if (welder->count == 0)
        wg_fail(error, WG_INVALID, "%s",
                welder->dropped > 0     ? "none of its triangles has any area"
                : scene->mNumMeshes > 0 ? "it has only points or lines, and no faces to place anything on"
                                        : "it has no faces");
    return error->status;
}
