#include "server/world/keys/mesh_keys.h"

#include "proto/base/file.h"
#include "server/mesh/import.h"
#include "server/world/schema/values.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Takes the triangles of an earlier import. False if there are none, or if the files have changed since. */
static bool fetch_stored_triangles(const wg_reading *reading, wg_form *form)
{
    const wg_stored_meshes *kept = reading->stored_meshes;
    return kept && kept->fetch(kept->context, form->file, &form->triangles.bytes) &&
           wg_triangles_parse(&form->triangles, &(wg_error){0}) == WG_OK &&
           (kept->just_imported || wg_import_is_current(form->path, reading->limits, &form->triangles));
}

/* Adds to the world's `files` the others that a mesh's file refers to, such as a glTF's buffers. */
static void use_sources(wg_reading *reading, const wg_node *node, const wg_form *form)
{
    const char *cursor = form->triangles.sources;
    wg_source source;
    wg_source_next(&cursor, &source);
    while (wg_source_next(&cursor, &source)) {
        wg_buffer name = {0};
        wg_source_path(form->file, &source, &name);
        wg_use_file(reading, node, wg_buffer_text(&name));
        reading->world->arena.failed |= name.failed;
        wg_buffer_free(&name);
    }
}

static void load_form(wg_reading *reading, const wg_node *node, wg_form *form)
{
    wg_error error = {0};
    /* A lack of memory is no reason to import again, which might give other triangles. */
    const wg_buffer *bytes = &form->triangles.bytes;
    if (!fetch_stored_triangles(reading, form) && !bytes->failed &&
        wg_import(form->path, reading->limits, &form->triangles, &error) != WG_OK)
        wg_reject(reading, node, "%s: %s", form->path, error.message);
    else if (!bytes->failed && wg_bvh_build(&form->bvh, &form->triangles))
        use_sources(reading, node, form);
    else
        reading->world->arena.failed = true;
}

/* NULL if the file cannot be loaded, which is reported the first time. */
static wg_form *form_of(wg_reading *reading, const wg_node *node, const char *file)
{
    wg_world *world = reading->world;
    const char *path = wg_path_beside(node->at.file, file, &world->arena);
    for (size_t i = 0; path && i < world->forms.count; i++) {
        wg_form *form = world->forms.items[i];
        if (strcmp(form->path, path) == 0 || wg_same_file(form->path, path))
            return form->bvh.leaves ? form : NULL;
    }
    wg_form *form = WG_ZEROED(&world->arena, wg_form, 1);
    wg_form **forms = wg_arena_grow(&world->arena, world->forms.items, world->forms.count, sizeof(wg_form *));
    if (!form || !forms || !(form->path = wg_use_file(reading, node, file)))
        return NULL;
    form->file = file;
    world->forms.items = forms;
    forms[world->forms.count++] = form;
    load_form(reading, node, form);
    return form->bvh.leaves && !world->arena.failed ? form : NULL;
}

static void check_bounds(wg_reading *reading, const wg_node *node, const wg_volume *box)
{
    double farthest = wg_max(wg_max(-box->min.x, box->max.x), wg_max(-box->min.z, box->max.z));
    double height = box->max.y - box->min.y;
    if (farthest > WG_WORLD_EXTENT || wg_max(-box->min.y, box->max.y) > WG_WORLD_HEIGHT)
        wg_reject(reading, node, "it reaches beyond the world's edge; is its scale right?");
    else if (height > WG_MAX_MESH_HEIGHT_CELLS * reading->world->cell_size)
        wg_reject(reading, node, "it is %.6g m high, over the limit of %d cells; is its scale right?", height,
                  WG_MAX_MESH_HEIGHT_CELLS);
}

/* It is the triangles that shape the ground, so they are what is recorded, whatever file they came from. */
static void finish_mesh(wg_reading *reading, const wg_node *node, void *item)
{
    wg_mesh *mesh = item;
    mesh->seed = wg_hash_text(wg_hash_text(reading->world->seed, "mesh"), mesh->name);
    mesh->form = mesh->file ? form_of(reading, wg_node_get_or_map(node, "file"), mesh->file) : NULL;
    if (!mesh->form)
        return;
    wg_mesh_place(mesh);
    check_bounds(reading, node, &mesh->bounds);
    char digest[48];
    snprintf(digest, sizeof digest, "%zu (%016" PRIx64 ")", mesh->form->triangles.count,
             mesh->form->triangles.digest);
    wg_record_derived(reading, "triangles", digest);
}

static const wg_key mesh_keys[] = {
    {WG_KEY(wg_mesh, file, file), "an OBJ, glTF, GLB, FBX, PLY or STL file, beside the world file",
     WG_REQUIRED | WG_COSMETIC},
    {WG_KEY(wg_mesh, position, xyz), "[x, y, z] of its origin", .min = -WG_WORLD_EXTENT,
     .max = WG_WORLD_EXTENT},
    {WG_KEY(wg_mesh, rotation, xyz), "[x, y, z] in degrees: about Z first, then X, then Y", .min = -360,
     .max = 360},
    {WG_KEY(wg_mesh, scale, number), "metres for each of the file's units", .min = 1e-6, .max = 1e6},
    {WG_KEY(wg_mesh, up, choice), "the file's axis that points up", .choices = wg_up_names},
    {WG_KEY(wg_mesh, flip_normals, flag), "true if its normals point into the rock"},
};

static const wg_mesh mesh_defaults = {.scale = 1};

const wg_section wg_mesh_section = WG_SHORT_SECTION(wg_mesh, mesh_keys, mesh_defaults, finish_mesh);
