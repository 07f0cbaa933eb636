#include "server/cli/populate/mesh_world.h"

#include "proto/base/file.h"
#include "proto/encoding/json.h"
#include "server/world/keys/rules/targets.h"
#include "server/world/schema/inputs.h"

#include <string.h>

/* The default density changes to keep the count of features on all surfaces within these. */
static const double usual_density = 0.25, fewest_by_default = 200, most_by_default = 20000;
static const double most_by_request = 2e6;

typedef struct mesh_size {
    double area, length, footprint;
} mesh_size;

static mesh_size size_of_mesh(const wg_mesh_world_options *options, const wg_triangles *triangles)
{
    wg_volume box = WG_NO_VOLUME;
    for (uint32_t i = 0; i < triangles->vertex_count; i++)
        box = wg_volume_with(box, wg_triangles_vertex(triangles, i));
    wg_vec3 size = wg_vec3_scale(wg_vec3_sub(box.max, box.min), options->scale);
    return (mesh_size){wg_triangles_area(triangles) * options->scale * options->scale,
                       wg_max(wg_max(size.x, size.y), size.z),
                       size.x * (strcmp(options->up, "z") == 0 ? size.y : size.z)};
}

/* A power of two: short to write, and the same for nearly the same mesh. */
static double default_density(double area)
{
    double density = usual_density;
    while (density * area < fewest_by_default && density < wg_most_density(1))
        density *= 2;
    while (density * area > most_by_default)
        density /= 2;
    return density;
}

/* The usual sizes, unless the mesh is tiny or vast, or its features so dense that a cell would run out of
 * tries. */
static void choose_sizes(wg_mesh_world_options *options, const mesh_size *mesh, double samples)
{
    const double unevenness = 32;
    /* Places follow from the cells, so those must not change with the density. */
    bool tiny = options->density > 0 && default_density(mesh->area) > wg_most_density(8) && mesh->length < 8;
    options->cell_size = tiny ? 1.0 / 16 : 2;
    while (mesh->length > 1024 * options->cell_size && options->cell_size < 1024)
        options->cell_size *= 2;
    double cell_area = options->cell_size * options->cell_size;
    double tries = wg_min(samples, unevenness * samples * cell_area / wg_max(mesh->footprint, cell_area));
    double chunk = wg_min(16 * options->cell_size, 1024);
    while (chunk > wg_max(options->cell_size, 1) &&
           (WG_MAX_TRIES_PER_CHUNK * cell_area < tries * chunk * chunk ||
            options->density > wg_most_density(chunk)))
        chunk /= 2;
    options->chunk_size = chunk;
}

wg_status wg_mesh_world_fit(wg_mesh_world_options *options, const wg_triangles *triangles, wg_error *error)
{
    mesh_size mesh = size_of_mesh(options, triangles);
    bool by_area = strcmp(options->sampling, "area") == 0;
    if (by_area && options->density == 0)
        options->density = default_density(mesh.area);
    if (!by_area && !options->chance)
        options->chance = "25%";
    choose_sizes(options, &mesh,
                 strcmp(options->sampling, "vertices") == 0 ? (double)triangles->vertex_count
                                                            : options->density * mesh.area);
    double radius = options->sphere.radius;
    double count = options->density * (radius > 0 ? wg_min(mesh.area, 30 * radius * radius) : mesh.area);
    if (by_area && count > most_by_request)
        wg_fail(error, WG_LIMIT,
                "a density of %g on %.0f m² is about %.3g places, over the limit of %.0f; is --scale right?",
                options->density, count / options->density, count, most_by_request);
    if (options->density > wg_most_density(options->chunk_size))
        wg_fail(
            error, WG_LIMIT,
            "a density of %g is over the limit of %.4g for a mesh that is %.6g m long; is --scale right, or "
            "has a part strayed?",
            options->density, wg_most_density(options->chunk_size), mesh.length);
    return error->status;
}

/* A JSON string is a YAML one too. */
static void put_quoted(wg_buffer *out, const char *before, const char *text, const char *after)
{
    json_t *json = json_string(text);
    wg_buffer_print(out, "%s", before);
    wg_json_print(out, json, JSON_ENCODE_ANY);
    wg_buffer_print(out, "%s", after);
    json_decref(json);
}

static void put_text(wg_buffer *out, const char *key, const char *text)
{
    wg_buffer_print(out, "%s", key);
    put_quoted(out, ": ", text, "\n");
}

/* A file in the world file's folder or below it is named from there, and any other by its absolute path. */
static void put_path(wg_buffer *out, const char *key, const char *path, const char *world_file)
{
    wg_arena arena = {0};
    char whole[WG_PATH_SIZE];
    const char *name = world_file && wg_path_real(path, whole) ? whole : path;
    for (const char *tail = path + strlen(path); world_file && tail-- > path;) {
        const char *beside = tail == path || tail[-1] == '/' || tail[-1] == '\\'
                                 ? wg_path_beside(world_file, tail, &arena)
                                 : NULL;
        if (beside && !wg_path_is_absolute(tail) && wg_same_file(beside, path)) {
            name = tail;
            break;
        }
    }
    put_text(out, key, name);
    out->failed |= arena.failed;
    wg_arena_free(&arena);
}

/* Leaves it out where it is the world file's default. */
static void put_number(wg_buffer *out, const char *key, double number, double usual)
{
    char text[WG_NUMBER_TEXT_SIZE];
    if (number != usual)
        wg_buffer_print(out, "%s: %s\n", key, wg_number_format(number, text));
}

/* `lines` is NULL, or has a line break after each. */
static void put_patterns(wg_buffer *out, const char *key, const char *lines)
{
    wg_arena arena = {0};
    if (lines)
        wg_buffer_print(out, "    %s:\n", key);
    for (const char *line = lines; line && *line; line = strchr(line, '\n') + 1)
        put_quoted(out, "      - ", wg_arena_text(&arena, line, strcspn(line, "\n")), "\n");
    wg_arena_free(&arena);
}

static void put_rule(const wg_mesh_world_options *options, wg_surface surface, wg_buffer *out)
{
    const char *name = wg_surface_names[surface];
    const wg_prop_list *props = &options->props[surface];
    wg_buffer_print(out, "  %s:\n", name);
    if (props->count > 1)
        wg_buffer_print(out, "    collection: %s_models\n", name);
    else
        put_text(out, "    asset", props->assets[0]);
    wg_buffer_print(out, "    target: mesh\n    surface: %s\n    sampling: %s\n", name, options->sampling);
    put_number(out, "    density", options->density, 0);
    if (options->chance)
        put_text(out, "    chance", options->chance);
    put_number(out, "    tolerance", options->tolerance, WG_DEFAULT_TOLERANCE);
    put_number(out, "    align", options->align, 0);
    put_number(out, "    spacing", options->spacing, 0);
    if (surface != WG_ON_WALL)
        wg_buffer_print(out, "    rotation: random_yaw\n");
    if (surface != WG_ON_WALL && props->are_models)
        wg_buffer_print(out, "    settle: true\n");
    if (options->size[0] != 1 || options->size[1] != 1)
        wg_buffer_print(out, "    scale: [%.15g, %.15g]\n", options->size[0], options->size[1]);
    const wg_sphere *sphere = &options->sphere;
    if (sphere->radius > 0)
        wg_buffer_print(out, "    within: {center: [%.15g, %.15g, %.15g], radius: %.15g}\n", sphere->center.x,
                        sphere->center.y, sphere->center.z, sphere->radius);
}

static bool is_named_earlier(const wg_prop_list *lists, const wg_prop_list *own, size_t index)
{
    for (const wg_prop_list *list = lists; list <= own; list++)
        for (size_t i = 0; i < (list == own ? index : list->count); i++)
            if (strcmp(list->assets[i], own->assets[index]) == 0)
                return true;
    return false;
}

static void put_section(wg_buffer *out, const char *key, wg_buffer *entries)
{
    if (entries->size > 0)
        wg_buffer_print(out, "\n%s:\n", key);
    wg_buffer_join(out, entries);
    wg_buffer_free(entries);
}

static void put_models(const wg_mesh_world_options *options, const char *world_file, wg_buffer *out)
{
    wg_buffer models = {0}, assets = {0}, collections = {0};
    for (size_t surface = 0; surface < WG_COUNT(options->props); surface++) {
        const wg_prop_list *props = &options->props[surface];
        if (props->count > 1)
            wg_buffer_print(&collections, "  %s_models:\n    pick:\n", wg_surface_names[surface]);
        for (size_t i = 0; props->are_models && i < props->count; i++) {
            if (props->count > 1)
                put_quoted(&collections, "      - ", props->assets[i], "\n");
            if (is_named_earlier(options->props, props, i))
                continue;
            put_quoted(&assets, "  ", props->assets[i], ": {size: model}\n");
            put_quoted(&models, "  ", props->assets[i], "");
            put_path(&models, "", props->assets[i], world_file);
        }
    }
    put_section(out, "models", &models);
    put_section(out, "assets", &assets);
    put_section(out, "collections", &collections);
}

void wg_mesh_world_write(const wg_mesh_world_options *options, const char *mesh, const char *world_file,
                         wg_buffer *out)
{
    wg_buffer_print(out, "format: %d\n", WG_WORLD_FORMAT);
    put_text(out, "seed", options->seed);
    wg_buffer_print(out, "chunk_size: %g\ncell_size: %g\nsample_size: %g\n\nmeshes:\n  mesh:\n",
                    options->chunk_size, options->cell_size, options->cell_size);
    put_path(out, "    file", mesh, world_file);
    put_number(out, "    scale", options->scale, 1);
    wg_buffer_print(out, "    up: %s\n    flip_normals: %s\n", options->up,
                    options->flip_normals ? "true" : "false");
    put_patterns(out, "objects", options->choice.objects);
    put_patterns(out, "skip_objects", options->choice.skipped);
    put_models(options, world_file, out);
    wg_buffer_print(out, "\nfeatures:\n");
    for (size_t surface = 0; surface < WG_COUNT(options->props); surface++)
        if (options->props[surface].count > 0)
            put_rule(options, (wg_surface)surface, out);
}
