#include "server/world/keys/mesh_keys.h"

#include "proto/base/file.h"
#include "server/mesh/import.h"
#include "server/world/schema/inputs.h"
#include "server/world/schema/json_forms.h"
#include "server/world/schema/values.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Replaces the form's triangles with those of an earlier import, if that was of the same files. */
static bool take_earlier_import(const wg_reading *reading, wg_mesh_file *form)
{
    wg_triangles earlier = {0};
    const char *given_sources = form->triangles.sources;
    bool current =
        wg_source_fetch(&reading->options->imports, WG_INPUT_TRIANGLES, form->name, &earlier.bytes) &&
        wg_triangles_parse(&earlier, &(wg_error){0}) == WG_OK &&
        (given_sources ? strcmp(earlier.sources, given_sources) == 0
                       : wg_import_is_current(form->path, reading->limits, &earlier));
    /* A lack of memory is no reason to import again, which might give other triangles. */
    bool taken = current || earlier.bytes.failed;
    wg_buffer_free(taken ? &form->triangles.bytes : &earlier.bytes);
    if (taken)
        form->triangles = earlier;
    return taken;
}

static wg_status find_triangles(const wg_reading *reading, wg_mesh_file *form, wg_error *error)
{
    wg_triangles *triangles = &form->triangles;
    if (wg_source_fetch(&reading->options->source, WG_INPUT_TRIANGLES, form->name, &triangles->bytes)) {
        if (wg_triangles_parse(triangles, error) == WG_OK)
            take_earlier_import(reading, form);
        if (triangles->count > reading->limits->mesh_triangles)
            wg_fail(error, WG_LIMIT, "it has %zu triangles, over the limit of %zu (mesh_triangles)",
                    triangles->count, reading->limits->mesh_triangles);
    } else if (reading->options->source_only) {
        wg_fail(error, WG_NOT_FOUND, "it is not among the files that came with the world");
    } else if (!triangles->bytes.failed && !take_earlier_import(reading, form)) {
        wg_import_chosen(form->path, &form->choice, reading->limits, triangles, error);
    }
    return error->status;
}

void wg_use_sources(wg_reading *reading, const char *file, const char *sources)
{
    const char *cursor = sources;
    wg_mesh_source source;
    wg_source_next(&cursor, &source);
    while (wg_source_next(&cursor, &source)) {
        wg_buffer name = {0};
        wg_source_path(file, &source, &name);
        wg_use_file(reading, wg_buffer_text(&name));
        reading->world->arena.failed |= name.failed;
        wg_buffer_free(&name);
    }
}

static void load_form(wg_reading *reading, const wg_node *node, wg_mesh_file *form)
{
    wg_error error = {0};
    const wg_buffer *bytes = &form->triangles.bytes;
    if (find_triangles(reading, form, &error) != WG_OK && !bytes->failed)
        wg_reject(reading, node, "%s: %s", form->path, error.message);
    else if (!bytes->failed && wg_bvh_build(&form->bvh, &form->triangles))
        wg_use_sources(reading, form->file, form->triangles.sources);
    else
        reading->world->arena.failed = true;
}

/* What follows a file's name in that of its form. NULL if memory runs out. */
static const char *suffix_of(const wg_choice *choice, wg_arena *arena)
{
    return !choice->objects && !choice->skipped
               ? ""
               : wg_arena_format(arena, "\n%s\n%s", choice->objects ? choice->objects : "",
                                 choice->skipped ? choice->skipped : "");
}

/* The form of a mesh's file, which is loaded the first time that it is named. NULL if memory runs out. */
static wg_mesh_file *find_form(wg_reading *reading, const wg_node *node, const wg_mesh *mesh)
{
    wg_world *world = reading->world;
    const char *path = wg_use_file(reading, mesh->file);
    const char *suffix = suffix_of(&mesh->choice, &world->arena);
    if (!path || !suffix)
        return NULL;
    for (size_t i = 0; i < world->mesh_files.count; i++) {
        wg_mesh_file *form = world->mesh_files.items[i];
        if (strcmp(form->name + strlen(form->file), suffix) == 0 &&
            (strcmp(form->path, path) == 0 ||
             (!reading->options->source_only && wg_same_file(form->path, path))))
            return form;
    }
    wg_mesh_file *form = WG_ZEROED(&world->arena, wg_mesh_file, 1);
    wg_mesh_file **forms = wg_arena_grow(&world->arena, world->mesh_files.items, world->mesh_files.count,
                                         sizeof(wg_mesh_file *));
    const char *name = wg_arena_format(&world->arena, "%s%s", mesh->file, suffix);
    if (!form || !forms || !name)
        return NULL;
    *form = (wg_mesh_file){.file = mesh->file, .path = path, .choice = mesh->choice, .name = name};
    world->mesh_files.items = forms;
    forms[world->mesh_files.count++] = form;
    load_form(reading, node, form);
    return form;
}

/* NULL if the file cannot be loaded, which is reported the first time. */
static wg_mesh_file *form_of(wg_reading *reading, const wg_node *node, const wg_mesh *mesh)
{
    wg_mesh_file *form = find_form(reading, node, mesh);
    if (!form || !form->bvh.leaves)
        return NULL;
    const char *name =
        wg_arena_format(&reading->world->arena, "%s%s", mesh->file, form->name + strlen(form->file));
    if (name && !wg_find_input(reading, WG_INPUT_TRIANGLES, name))
        wg_add_input(reading, (wg_input){WG_INPUT_TRIANGLES, name, &form->triangles.bytes, NULL});
    return reading->world->arena.failed ? NULL : form;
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
    mesh->form = mesh->file ? form_of(reading, wg_node_get_or_map(node, "file"), mesh) : NULL;
    if (!mesh->form)
        return;
    const wg_triangles *triangles = &mesh->form->triangles;
    if (triangles->stand_ins)
        wg_warn(reading, node, WG_PROXIES_WARNING, triangles->stand_ins_size, triangles->stand_ins,
                "`skip_objects`", "`objects`");
    if (triangles->is_unposed)
        wg_warn(reading, node, WG_UNPOSED_WARNING);
    wg_mesh_place(mesh);
    check_bounds(reading, node, &mesh->bounds);
    char digest[48];
    snprintf(digest, sizeof digest, "%zu (%016" PRIx64 ")", triangles->count, triangles->digest);
    wg_record_derived(reading, "triangles", digest);
}

/* Fills one half of a wg_choice. */
static bool read_patterns(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    wg_names names;
    if (!wg_names_type.read(reading, key, node, &names))
        return false;
    wg_buffer lines = {0};
    for (size_t i = 0; i < names.count; i++)
        wg_buffer_print(&lines, "%s\n", names.items[i]);
    *(const char **)field = wg_arena_string(&reading->world->arena, wg_buffer_text(&lines));
    reading->world->arena.failed |= lines.failed;
    wg_buffer_free(&lines);
    return true;
}

static const wg_key_type patterns_type = {sizeof(const char *), read_patterns,
                                          WG_ONE_OR_LIST_FORM(WG_TEXT_FORM, 1)};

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
    {.name = "objects",
     .type = &patterns_type,
     .offset = offsetof(wg_mesh, choice.objects),
     "the names of the file's objects to take, with * for any text; by default all",
     WG_COSMETIC,
     .max = WG_MAX_PATTERNS},
    {.name = "skip_objects",
     .type = &patterns_type,
     .offset = offsetof(wg_mesh, choice.skipped),
     "the names of objects to leave out, such as *_LOD1 or UCX_*",
     WG_COSMETIC,
     .max = WG_MAX_PATTERNS},
};

static const wg_mesh mesh_defaults = {.scale = 1};

const wg_section wg_mesh_section = WG_SHORT_SECTION(wg_mesh, mesh_keys, mesh_defaults, finish_mesh);
