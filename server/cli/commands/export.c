#include "server/cli/shared/project.h"

#include "proto/base/file.h"
#include "proto/base/text.h"
#include "proto/encoding/json.h"
#include "server/cli/writers/appearance.h"
#include "server/cli/writers/feature_file.h"
#include "server/cli/writers/heightmap.h"
#include "server/cli/writers/mesh_scene.h"
#include "server/cli/writers/place_file.h"
#include "server/cli/writers/splat_maps.h"
#include "server/stored/reading/region_work.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_GLB_CHUNKS = 4096, MOST_LISTED_CHUNKS = 1000000 };

static const wg_option no_decoration_option = {"--no-decoration",
                                               .help = "leave out what is not stored, such as grass"};
static const wg_option heights_option = {
    "--heights", "MIN,MAX", .help = "what a heightmap's 0 and 65535 stand for (default: its own extremes)"};
static const wg_option water_option = {
    "--water", .help = "a heightmap of the levels of rivers and lakes, in place of the ground"};
static const wg_option splat_option = {
    "--splat", .help = "splat maps of the biomes' weights, in place of the heights: NAME_0.png and so on"};

static const wg_option paths_option = {
    "--paths", .help = "a .csv or .json of rivers, roads, streets and paths, in place of features"};
static const wg_option places_option = {"--places", .help = "the same of places"};

typedef struct exporting {
    wg_disc area;
    wg_feature_file file;
    unsigned parts;
    bool json;
    bool of_paths, of_places, of_biomes;
    bool has_engine;
    wg_heightmap heightmap;
    const wg_world *world;
} exporting;

static void add_feature(void *context, const wg_feature *feature, const wg_batch *batch)
{
    (void)batch;
    exporting *self = context;
    double dx = feature->position[0] - self->area.x;
    double dz = feature->position[2] - self->area.z;
    if (dx * dx + dz * dz <= self->area.radius * self->area.radius)
        wg_feature_file_add(&self->file, feature, NULL);
}

static wg_status report_count(const exporting *self, const char *nouns, uint64_t count, wg_error *error)
{
    const char *path = self->file.path;
    if (self->json)
        return wg_print_json(json_pack("{ss sI}", "file", path, nouns, (json_int_t)count), error);
    printf("wrote %s: %" PRIu64 " %.*s\n", path, count, (int)strlen(nouns) - (count == 1), nouns);
    return WG_OK;
}

static wg_rect square_of(const wg_disc *area)
{
    return wg_rect_grown((wg_rect){area->x, area->z, area->x, area->z}, area->radius);
}

static wg_status export_paths_or_places(exporting *self, wg_workspace *workspace, wg_error *error)
{
    if (wg_check_region_work_in(workspace->setup, square_of(&self->area), SIZE_MAX, SIZE_MAX, error) != WG_OK)
        return error->status;
    uint64_t count = (self->of_paths ? wg_export_paths : wg_export_places)(&self->file, &workspace->generator,
                                                                           &self->area, error);
    return error->status == WG_OK ? report_count(self, self->of_paths ? "paths" : "places", count, error)
                                  : error->status;
}

static wg_status export_features(exporting *self, wg_workspace *workspace, wg_error *error)
{
    wg_feature_file *file = &self->file;
    const wg_disc *area = &self->area;
    bool is_scene = file->format == WG_AS_GLB;
    if (wg_check_limit("the count of chunks", (double)wg_disc_count(area),
                       is_scene ? MOST_GLB_CHUNKS : MOST_LISTED_CHUNKS, error) != WG_OK)
        return error->status;
    wg_scenery scenery = wg_scenery_of(self->world);
    wg_feature_file_open(file, workspace->setup, false, error);
    wg_rect square = square_of(area);
    if (is_scene) {
        wg_scene_add_meshes(&file->models, &square, file->stand_ins);
        wg_export_paths(file, &workspace->generator, area, error);
        wg_export_places(file, &workspace->generator, area, error);
    }
    wg_disc owners = wg_disc_of_owners(area);
    for (wg_disc_walk walk = wg_disc_walk_start(&owners, NULL); wg_disc_walk_next(&walk);) {
        wg_chunk chunk;
        bool with_ground = is_scene && wg_disc_holds(area, walk.at);
        if (wg_glb_check_size(&file->glb, error) != WG_OK ||
            wg_workspace_view(workspace, walk.at, self->parts | (with_ground ? WG_MAKE_APRON : 0), &chunk,
                              error) != WG_OK)
            break;
        if (with_ground)
            wg_glb_add_ground(&file->glb, &scenery, &chunk);
        wg_chunk_each_feature(&chunk, scenery.chunk_size, add_feature, self);
    }
    if (wg_feature_file_close(file, error) != WG_OK)
        return error->status;
    return report_count(self, "features", file->count, error);
}

static json_t *json_of_three(const double numbers[3])
{
    return json_pack("[fff]", numbers[0], numbers[1], numbers[2]);
}

static void print_three(const char *name, const double numbers[3])
{
    printf("  %s: %.10g, %.10g, %.10g\n", name, numbers[0], numbers[1], numbers[2]);
}

static json_t *json_of_grid(const wg_terrain_grid *grid)
{
    return json_pack("{sI s[ff] sf}", "side", (json_int_t)grid->side, "origin", grid->origin[0],
                     grid->origin[1], "step", grid->step);
}

static wg_status export_heights(exporting *self, wg_workspace *workspace, wg_error *error)
{
    wg_heightmap *map = &self->heightmap;
    const wg_terrain_grid *grid = &map->grid;
    if (wg_heightmap_write(map, workspace, self->file.path, error) != WG_OK)
        return error->status;
    wg_terrain_settings settings = wg_heightmap_settings(map);
    const char *size_name = grid->engine == WG_UNREAL ? "scale" : "size";
    if (self->json) {
        json_t *json = wg_json_with(json_of_grid(grid), "file", json_string(self->file.path));
        json = wg_json_with(json, "heights", json_pack("[ff]", map->heights.min, map->heights.max));
        if (self->has_engine)
            json = wg_json_with(json, "terrain",
                                json_pack("{so so so}", "position", json_of_three(settings.position),
                                          "center", json_of_three(settings.center), size_name,
                                          json_of_three(settings.size)));
        return wg_print_json(json, error);
    }
    printf(
        "wrote %s: %zu samples square, %g m apart from x %.12g, z %.12g; 0 is y %.3f and 65535 is y %.3f\n",
        self->file.path, grid->side, grid->step, grid->origin[0], grid->origin[1], map->heights.min,
        map->heights.max);
    if (self->has_engine) {
        printf("the terrain, in the engine's axes and units:\n");
        print_three("position", settings.position);
        print_three("center", settings.center);
        print_three(size_name, settings.size);
    }
    return WG_OK;
}

static wg_status report_splat_maps(const exporting *self, const wg_splat_maps *maps, wg_error *error)
{
    const wg_biome *biomes = self->world->biomes.items;
    if (!self->json) {
        for (const wg_splat_map *map = maps->items; map < maps->items + maps->count; map++) {
            printf("wrote %s: %zu pixels square", map->path, maps->grid.side);
            for (size_t i = 0; i < map->biome_count; i++)
                printf("%s %s", i == 0 ? ", with" : ",", biomes[map->first_biome + i].name);
            printf("\n");
        }
        return WG_OK;
    }
    json_t *files = json_array();
    for (const wg_splat_map *map = maps->items; map < maps->items + maps->count; map++) {
        json_t *names = json_array();
        for (size_t i = 0; i < map->biome_count; i++)
            names = wg_json_with(names, NULL, json_string(biomes[map->first_biome + i].name));
        files = wg_json_with(files, NULL, json_pack("{ss so}", "file", map->path, "biomes", names));
    }
    return wg_print_json(wg_json_with(json_of_grid(&maps->grid), "files", files), error);
}

static wg_status export_biomes(exporting *self, const wg_project *project, wg_workspace *workspace,
                               wg_error *error)
{
    wg_splat_maps maps;
    wg_arena arena = {0};
    wg_splat_maps_plan(&maps, &self->heightmap.grid, self->world, self->file.path, &arena, error);
    for (size_t i = 0; i < maps.count; i++)
        wg_project_check_output(project, maps.items[i].path, error);
    if (wg_splat_maps_write(&maps, workspace, error) == WG_OK)
        report_splat_maps(self, &maps, error);
    wg_arena_free(&arena);
    return error->status;
}

static wg_status export_terrain(exporting *self, const wg_project *project, wg_workspace *workspace,
                                wg_error *error)
{
    if (wg_terrain_grid_fit(&self->heightmap.grid, self->world, &self->area, error) != WG_OK)
        return error->status;
    return self->of_biomes ? export_biomes(self, project, workspace, error)
                           : export_heights(self, workspace, error);
}

static wg_status export_area(const wg_project *project, void *context, wg_error *error)
{
    exporting *self = context;
    wg_workspace workspace;
    self->world = project->setup.world;
    wg_project_finish_disc(project, &self->area, error);
    bool is_open = wg_project_open_view(project, self->file.path, &workspace, error) == WG_OK;
    if (is_open && (self->of_paths || self->of_places))
        export_paths_or_places(self, &workspace, error);
    else if (is_open && self->file.format == WG_NOT_FEATURES)
        export_terrain(self, project, &workspace, error);
    else if (is_open)
        export_features(self, &workspace, error);
    wg_workspace_close(&workspace);
    return error->status;
}

static int run(wg_arguments *arguments)
{
    exporting self = {
        .area = wg_argument_disc(arguments),
        .file = wg_argument_feature_file(arguments),
        .parts =
            wg_argument(arguments, &no_decoration_option) ? WG_MAKE_GROUND | WG_MAKE_STORED : WG_MAKE_ALL,
        .json = wg_argument(arguments, &wg_json_option),
        .of_paths = wg_argument(arguments, &paths_option),
        .of_places = wg_argument(arguments, &places_option),
        .of_biomes = wg_argument(arguments, &splat_option),
        .has_engine = wg_argument(arguments, &wg_engine_option),
    };
    bool is_png = wg_has_extension(self.file.path, ".png");
    bool of_heights =
        is_png || wg_has_extension(self.file.path, ".raw") || wg_has_extension(self.file.path, ".r16");
    self.heightmap.grid = (wg_terrain_grid){.engine = self.file.engine, .is_picture = is_png};
    if (self.file.format == WG_NOT_FEATURES && !of_heights)
        wg_fail(&arguments->error, WG_INVALID, "-o must end in .glb, .csv, .json, .png, .raw or .r16");
    if (self.of_paths && self.of_places)
        wg_fail(&arguments->error, WG_INVALID, "--paths and --places each need a file of their own");
    if ((self.of_paths || self.of_places) && (of_heights || self.file.format == WG_AS_GLB))
        wg_fail(&arguments->error, WG_INVALID,
                "--paths and --places are for .csv and .json; a .glb always has both");
    double heights[2] = {1, 0};
    if (wg_argument_numbers(arguments, &heights_option, heights, 2, 2) &&
        (heights[0] >= heights[1] || !of_heights))
        wg_fail(&arguments->error, WG_INVALID,
                "--heights is for .png and .raw, and its MIN must be below its MAX");
    self.heightmap.of_water = wg_argument(arguments, &water_option);
    if (self.heightmap.of_water && !of_heights)
        wg_fail(&arguments->error, WG_INVALID, "--water is for .png and .raw; a .glb always has the water");
    if (self.of_biomes && (!is_png || self.heightmap.of_water || wg_argument(arguments, &heights_option)))
        wg_fail(&arguments->error, WG_INVALID,
                "--splat is for .png, and takes neither --water nor --heights");
    self.heightmap.heights = (wg_range){heights[0], heights[1]};
    return wg_project_run(arguments, export_area, &self);
}

const wg_command wg_export_command = {
    .name = "export",
    .summary = "Write an area as GLB, CSV, JSON, a heightmap or splat maps",
    .operands = "WORLD",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&wg_center_option, &wg_radius_option, &wg_output_option, &wg_engine_option,
                &wg_stand_ins_option, &no_decoration_option, &heights_option, &water_option, &splat_option,
                &paths_option, &places_option, &wg_db_option, &wg_seed_option, &wg_limit_option,
                &wg_json_option},
    .run = run,
};
