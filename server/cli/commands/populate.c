#include "server/cli/shared/options.h"

#include "proto/base/file.h"
#include "proto/base/text.h"
#include "server/cli/populate/mesh_world.h"
#include "server/cli/populate/placing.h"
#include "server/cli/shared/mesh_report.h"
#include "server/cli/writers/feature_file.h"
#include "server/cli/writers/mesh_scene.h"
#include "server/mesh/import.h"
#include "server/world/load.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const wg_option asset_options[] = {
    [WG_ON_FLOOR] = {"--floor", "ASSET",
                     .help = "what stands on floors: a name, or your models, as a.glb,b.glb"},
    [WG_ON_WALL] = {"--wall", "ASSET", .help = "what grows from walls"},
    [WG_ON_CEILING] = {"--ceiling", "ASSET",
                       .help =
                           "what hangs from ceilings (with none of the three: rock, crystal, stalactite)"},
};
static const wg_option tolerance_option = {
    "--tolerance", "T", .help = "a floor's normal points up by more than this, from 0 to 1 (default 0.5)"};
static const wg_option sphere_option = {"--sphere", "X,Y,Z,R", .help = "place only within this sphere"};
static const wg_option sampling_option = {"--sampling", "MODE",
                                          .help = "area (the default), vertices or rays"};
static const wg_option density_option = {
    "--density", "D",
    .help = "per square metre, by area (default 0.25; more on a small mesh, less on a vast one)"};
static const wg_option chance_option = {"--chance", "C",
                                        .help = "for each place, as 8% or 0.08 (default 25%; by area, 100%)"};
static const wg_option spacing_option = {"--spacing", "M",
                                         .help = "the least distance between two of a kind"};
static const wg_option align_option = {"--align", "A",
                                       .help = "0 stands upright (the default), 1 follows the normal"};
static const wg_option size_option = {"--size", "MIN,MAX", .help = "the scale of the features (default 1)"};
static const wg_option scale_option = {"--scale", "S",
                                       .help = "metres for each of the mesh's units (default 1)"};
static const wg_option up_option = {"--up", "AXIS",
                                    .help = "y (the default) or z: the mesh's axis that points up"};
static const wg_option objects_option = {"--objects", "A,B",
                                         .help = "take only these of the mesh's objects; * is any text"};
static const wg_option skip_option = {"--skip-objects", "A,B",
                                      .help = "leave these out, as in '*_LOD1,UCX_*'"};
static const wg_option flip_option = {"--flip-normals", .help = "its normals point into the rock"};
static const wg_option show_option = {
    "--show-normals",
    .help = "in a .glb, draw faces, vertices and normals: floor green, wall blue, ceiling red"};
static const wg_option seed_option = {"--seed", "S", .help = "a number or any text (default 0)"};

typedef struct populating {
    wg_arguments *arguments;
    const char *path;
    wg_mesh_world_options options;
    wg_setup setup;
    wg_feature_file file;
    size_t workers;
    uint64_t counts[3]; /* by surface */
} populating;

static const char *text_argument(wg_arguments *arguments, const wg_option *option, const char *fallback)
{
    const char *text = wg_argument(arguments, option);
    if (text && !wg_utf8_valid(text, strlen(text)))
        wg_fail(&arguments->error, WG_INVALID, "%s is not UTF-8", option->name);
    return text ? text : fallback;
}

static void read_assets(wg_arguments *arguments, wg_mesh_world_options *options, wg_arena *arena)
{
    static const char *const usual[] = {
        [WG_ON_FLOOR] = "rock", [WG_ON_WALL] = "crystal", [WG_ON_CEILING] = "stalactite"};
    bool any = false;
    for (size_t i = 0; i < WG_COUNT(asset_options); i++)
        any |= wg_argument(arguments, &asset_options[i]) != NULL;
    for (size_t i = 0; i < WG_COUNT(asset_options); i++) {
        const char *text = any ? wg_argument(arguments, &asset_options[i]) : usual[i];
        if (text)
            options->props[i] = wg_prop_list_read(asset_options[i].name, text, arena, &arguments->error);
    }
}

/* As a wg_choice holds them. */
static const char *read_patterns(wg_arguments *arguments, const wg_option *option, wg_arena *arena)
{
    const char *text = text_argument(arguments, option, NULL);
    if (!text)
        return NULL;
    wg_buffer lines = {0};
    for (const char *at = text; *(at += strspn(at, ", \n")); at += strcspn(at, ",\n"))
        wg_buffer_print(&lines, "%.*s\n", (int)strcspn(at, ",\n"), at);
    const char *kept = wg_arena_string(arena, wg_buffer_text(&lines));
    if (!kept || lines.failed)
        wg_fail_memory(&arguments->error);
    else if (lines.size == 0)
        wg_fail(&arguments->error, WG_INVALID, "%s takes the names of objects, with commas between them",
                option->name);
    wg_buffer_free(&lines);
    return kept;
}

static wg_mesh_world_options read_options(wg_arguments *arguments, wg_arena *arena)
{
    wg_error *error = &arguments->error;
    wg_mesh_world_options options = {.size = {1, 1}, .flip_normals = wg_argument(arguments, &flip_option)};
    read_assets(arguments, &options, arena);
    options.choice = (wg_choice){read_patterns(arguments, &objects_option, arena),
                                 read_patterns(arguments, &skip_option, arena)};
    options.seed = text_argument(arguments, &seed_option, "0");
    options.sampling = text_argument(arguments, &sampling_option, "area");
    options.chance = text_argument(arguments, &chance_option, NULL);
    options.up = text_argument(arguments, &up_option, "y");
    options.density = wg_argument_number(arguments, &density_option, 0, 1e-9, 1e9);
    options.tolerance = wg_argument_number(arguments, &tolerance_option, WG_DEFAULT_TOLERANCE, 0, 1);
    options.align = wg_argument_number(arguments, &align_option, 0, 0, 1);
    options.spacing = wg_argument_number(arguments, &spacing_option, 0, 0, 1e9);
    options.scale = wg_argument_number(arguments, &scale_option, 1, 1e-6, 1e6);
    if (wg_argument_numbers(arguments, &size_option, options.size, 1, 2) == 1)
        options.size[1] = options.size[0];
    if (options.size[0] < 0.001 || options.size[0] > options.size[1] || options.size[1] > 10000)
        wg_fail(error, WG_INVALID, "--size takes numbers from 0.001 to 10000, the smaller first");
    double sphere[4] = {0};
    if (wg_argument_numbers(arguments, &sphere_option, sphere, 4, 4) && sphere[3] <= 0)
        wg_fail(error, WG_INVALID, "--sphere needs a radius above 0");
    options.sphere = (wg_sphere){{sphere[0], sphere[1], sphere[2]}, sphere[3]};

    if (wg_text_index(wg_sampling_names, options.sampling) < 0)
        wg_fail(error, WG_INVALID, "--sampling takes area, vertices or rays, not \"%s\"", options.sampling);
    if (options.density > 0 && strcmp(options.sampling, "area") != 0)
        wg_fail(error, WG_INVALID, "--density is for sampling by area; with %s, use --chance",
                options.sampling);
    if (wg_text_index(wg_up_names, options.up) < 0)
        wg_fail(error, WG_INVALID, "--up takes y or z, not \"%s\"", options.up);
    return options;
}

/* Hands over the triangles that have just been imported. */
static bool hand_over(void *triangles, wg_input_kind kind, const char *file, wg_buffer *bytes)
{
    (void)file;
    if (kind != WG_INPUT_TRIANGLES)
        return false;
    *bytes = ((wg_triangles *)triangles)->bytes;
    ((wg_triangles *)triangles)->bytes = (wg_buffer){0};
    return true;
}

/* The user wrote no world file, so a problem with it is told without its place or its key. */
static void report_problem(const populating *self, const wg_problems *problems, wg_error *error)
{
    const char *cause = problems->kept > 0 ? problems->items[0].cause : "out of memory";
    const char *after_key = strstr(cause, ": ");
    if (after_key && strncmp(cause, "features.", strlen("features.")) == 0)
        wg_fail(&self->arguments->error, WG_INVALID, "%s", after_key + 2);
    if (after_key && (strncmp(cause, "models.", strlen("models.")) == 0 ||
                      strncmp(cause, "assets.", strlen("assets.")) == 0))
        wg_fail(error, WG_INVALID, "%s", after_key + 2);
    wg_fail(error, WG_INVALID, "%s: %s", self->path, after_key ? after_key + 2 : cause);
}

static wg_world *make_world(populating *self, wg_error *error)
{
    wg_triangles triangles = {0};
    wg_problems problems = {0};
    wg_buffer text = {0};
    wg_world *world = NULL;
    if (wg_import_chosen(self->path, &self->options.choice, &self->setup.limits, &triangles, error) ==
            WG_OK &&
        wg_mesh_world_fit(&self->options, &triangles, error) == WG_OK) {
        wg_mesh_world_write(&self->options, self->path, NULL, &text);
        world = text.failed
                    ? NULL
                    : wg_world_parse("", text.data, text.size, &self->setup.limits,
                                     &(wg_load_options){.source = {hand_over, &triangles}}, &problems);
        if (!world)
            report_problem(self, &problems, error);
    } else {
        wg_error_prefix(error, "%s: ", self->path);
    }
    wg_buffer_free(&triangles.bytes);
    wg_buffer_free(&text);
    wg_problems_free(&problems);
    return world;
}

static void add_feature(void *context, const wg_placed_feature *placed)
{
    populating *self = context;
    const wg_vec3 *n = &placed->normal;
    self->counts[placed->surface]++;
    if (self->file.format != WG_NOT_FEATURES)
        wg_feature_file_add(&self->file, &placed->feature,
                            &(wg_footing){wg_surface_names[placed->surface], {n->x, n->y, n->z}});
}

static void place_features(populating *self, const wg_world *world, wg_error *error)
{
    wg_rect rect = wg_mesh_rect(world->meshes.items);
    const wg_sphere *sphere = &self->options.sphere;
    double reach = sphere->radius > 0 ? sphere->radius + world->cell_size : INFINITY;
    wg_chunk_coord first = wg_chunk_at(wg_max(rect.min_x, sphere->center.x - reach),
                                       wg_max(rect.min_z, sphere->center.z - reach), world->chunk_size);
    wg_chunk_coord last = wg_chunk_at(wg_min(rect.max_x, sphere->center.x + reach),
                                      wg_min(rect.max_z, sphere->center.z + reach), world->chunk_size);
    uint64_t crowded = wg_generate_features(
        &(wg_placing_options){&self->setup, self->workers, first, last, add_feature, self}, error);
    if (crowded > 0)
        fprintf(stderr, "worldgen: warning: left out %" PRIu64 " feature%s where the mesh is most crowded\n",
                crowded, wg_plural(crowded));
}

static void write_features(populating *self, const wg_world *world, wg_error *error)
{
    const wg_mesh *mesh = world->meshes.items;
    wg_rect everywhere = wg_mesh_rect(mesh);
    wg_feature_file_open(&self->file, &self->setup, true, error);
    if (!wg_argument(self->arguments, &show_option)) {
        if (self->file.format == WG_AS_GLB)
            wg_scene_add_meshes(&self->file.models, &everywhere, self->file.stand_ins);
    } else if (wg_mesh_file_find_normals(mesh->form)) {
        wg_scene_add_normals(&self->file.glb, mesh, self->options.tolerance);
    } else {
        wg_fail_memory(error);
    }
    place_features(self, world, error);
    wg_feature_file_close(&self->file, error);
}

static void write_world(populating *self, const wg_world *world, wg_error *error)
{
    wg_buffer text = {0};
    wg_mesh_world_write(&self->options, self->path, self->file.path, &text);
    place_features(self, world, error);
    wg_output output = wg_output_open(self->file.path, error);
    wg_output_drain(&output, &text);
    wg_output_close(&output);
    wg_buffer_free(&text);
}

static void report(const populating *self, const wg_mesh *mesh, wg_error *error)
{
    const uint64_t *counts = self->counts;
    uint64_t total = counts[WG_ON_FLOOR] + counts[WG_ON_WALL] + counts[WG_ON_CEILING];
    wg_measures measures = wg_mesh_measure(mesh, self->options.tolerance);
    wg_mesh_warn(self->path, &measures, mesh->flip_normals ? "without --flip-normals" : "--flip-normals",
                 "--scale");
    wg_mesh_warn_of_contents(self->path, mesh);
    if (total == 0)
        fprintf(stderr,
                "worldgen: warning: nothing was placed; see the bounds and areas, and --show-normals\n");
    if (wg_argument(self->arguments, &wg_json_option)) {
        json_t *json = wg_mesh_json(mesh, &measures);
        json_t *more =
            json_pack("{ss sI s{sI sI sI} so?}", "file", self->file.path, "features", (json_int_t)total,
                      "placed", "floor", (json_int_t)counts[WG_ON_FLOOR], "wall",
                      (json_int_t)counts[WG_ON_WALL], "ceiling", (json_int_t)counts[WG_ON_CEILING], "density",
                      self->options.density > 0 ? json_real(self->options.density) : NULL);
        if (json_object_update(more, json) != 0)
            wg_fail_memory(error);
        json_decref(json);
        wg_print_json(more, error);
        return;
    }
    wg_mesh_print(self->path, mesh, &measures);
    printf("wrote %s: %" PRIu64 " feature%s (floor %" PRIu64 ", wall %" PRIu64 ", ceiling %" PRIu64 ")",
           self->file.path, total, wg_plural(total), counts[WG_ON_FLOOR], counts[WG_ON_WALL],
           counts[WG_ON_CEILING]);
    if (self->options.density > 0)
        printf(", at a density of %g", self->options.density);
    printf("\n");
}

/* A model meets its surface at its origin, so one that was made for another surface would be hidden. */
static void warn_of_buried_models(const populating *self, const wg_world *world)
{
    static const char *const cures[] = {
        [WG_ON_FLOOR] = "below its origin, and so in the floor; put the origin at its foot",
        [WG_ON_CEILING] = "above its origin, and so in the ceiling; put the origin at its top",
        [WG_ON_WALL] = "behind its origin, and so in the wall; put the origin at its back"};
    for (size_t surface = 0; surface < WG_COUNT(cures); surface++) {
        const wg_prop_list *props = &self->options.props[surface];
        for (size_t i = 0; props->are_models && i < props->count; i++) {
            const wg_asset *box = WG_FIND(world->assets, props->assets[i]);
            double showing = surface == WG_ON_FLOOR     ? box->max.y / box->size.y
                             : surface == WG_ON_CEILING ? -box->min.y / box->size.y
                                                        : box->max.z / box->size.z;
            if (showing < 0.1)
                fprintf(stderr, "worldgen: warning: nearly all of %s lies %s\n", box->name, cures[surface]);
        }
    }
}

static void populate(populating *self, wg_error *error)
{
    bool as_world = self->file.format == WG_NOT_FEATURES;
    if (wg_same_file(self->file.path, self->path))
        wg_fail(error, WG_INVALID, "%s is the mesh itself, and is left as it is", self->file.path);
    if (as_world && wg_file_exists(self->file.path))
        wg_fail(error, WG_CONFLICT, "%s already exists, and is left as it is", self->file.path);
    wg_world *world = error->status == WG_OK ? make_world(self, error) : NULL;
    self->setup.world = world;
    for (size_t i = 0; world && i < world->files.count; i++)
        if (wg_same_file(self->file.path, world->files.items[i]))
            wg_fail(error, WG_INVALID, "%s is one of the files that are read, and is left as it is",
                    self->file.path);
    if (world && error->status == WG_OK) {
        warn_of_buried_models(self, world);
        (as_world ? write_world : write_features)(self, world, error);
    }
    if (world && error->status == WG_OK)
        report(self, world->meshes.items, error);
    wg_world_free(world);
}

static int run(wg_arguments *arguments)
{
    wg_error error = {0};
    wg_arena arena = {0};
    populating self = {
        .arguments = arguments, .path = arguments->operands[0], .options = read_options(arguments, &arena)};
    self.file = wg_argument_feature_file(arguments);
    self.workers = wg_argument_workers(arguments);
    self.setup = wg_argument_setup(arguments, &error);
    if (!wg_utf8_valid(self.path, strlen(self.path)))
        wg_fail(&arguments->error, WG_INVALID, "the name of MESH is not UTF-8");
    if (self.file.format == WG_NOT_FEATURES && !wg_has_extension(self.file.path, ".yaml"))
        wg_fail(&arguments->error, WG_INVALID, "-o must end in .glb, .csv, .json or .yaml");
    if (self.file.format == WG_NOT_FEATURES && wg_argument(arguments, &wg_engine_option))
        wg_fail(&arguments->error, WG_INVALID, "--engine converts poses, and %s would have none",
                self.file.path);
    if (self.file.format != WG_AS_GLB && wg_argument(arguments, &show_option))
        wg_fail(&arguments->error, WG_INVALID, "--show-normals draws, so -o must end in .glb");
    if (arguments->error.status == WG_OK)
        populate(&self, &error);
    wg_arena_free(&arena);
    return arguments->error.status != WG_OK ? wg_exit_usage(arguments) : wg_exit_with(arguments, &error);
}

const wg_command wg_populate_command = {
    .name = "populate",
    .summary = "Fill one mesh with props, and write GLB, CSV, JSON or a world file",
    .operands = "MESH",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&wg_output_option,
                &asset_options[WG_ON_FLOOR],
                &asset_options[WG_ON_WALL],
                &asset_options[WG_ON_CEILING],
                &tolerance_option,
                &sphere_option,
                &sampling_option,
                &density_option,
                &chance_option,
                &spacing_option,
                &align_option,
                &size_option,
                &seed_option,
                &wg_workers_option,
                &scale_option,
                &up_option,
                &flip_option,
                &objects_option,
                &skip_option,
                &show_option,
                &wg_stand_ins_option,
                &wg_engine_option,
                &wg_limit_option,
                &wg_json_option},
    .run = run,
};
