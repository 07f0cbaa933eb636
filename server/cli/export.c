#include "server/cli/cli.h"

#include "proto/convert.h"
#include "server/cli/heightmap.h"
#include "server/cli/survey.h"
#include "server/export/glb.h"
#include "server/export/listing.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { MOST_GLB_CHUNKS = 4096, MOST_LISTED_CHUNKS = 1000000 };

typedef enum format { GLB, CSV, JSON, PNG, RAW, FORMAT_COUNT } format;
static const char *const extensions[FORMAT_COUNT] = {".glb", ".csv", ".json", ".png", ".raw"};

static const wg_option bare_option = {"--no-decoration",
                                      .help = "leave out what is not stored, such as grass"};
static const wg_option heights_option = {
    "--heights", "MIN,MAX", .help = "what a heightmap's 0 and 65535 stand for (default: its own extremes)"};

static const wg_option engine_option = {
    "--engine", "NAME", .help = "unity, unreal or godot: converts the poses in a .csv or .json"};

typedef struct exporting {
    wg_disc area;
    const char *path;
    format format;
    wg_engine engine;
    unsigned parts;
    bool json;
    wg_heightmap heightmap;
    const wg_world *world;
    wg_glb glb;
    wg_listing listing;
    uint64_t features;
} exporting;

static void add_feature(void *context, const wg_feature *feature, const wg_batch *batch)
{
    (void)batch;
    exporting *self = context;
    double dx = feature->position[0] - self->area.x;
    double dz = feature->position[2] - self->area.z;
    if (dx * dx + dz * dz > self->area.radius * self->area.radius)
        return;
    self->features++;
    if (self->format == GLB) {
        wg_stand_in stand_in = wg_stand_in_for(self->world, feature);
        wg_glb_add_feature(&self->glb, feature, &stand_in);
    } else {
        wg_feature converted = *feature;
        wg_convert_pose(self->engine, true, converted.position, converted.rotation);
        wg_listing_add(&self->listing, &converted);
    }
}

static wg_status export_features(exporting *self, wg_worker *worker, wg_error *error)
{
    if (wg_check_limit("the count of chunks", (double)wg_disc_count(&self->area),
                       self->format == GLB ? MOST_GLB_CHUNKS : MOST_LISTED_CHUNKS, error) != WG_OK)
        return error->status;
    wg_scenery scenery = wg_scenery_of(self->world);
    if (self->format != GLB)
        self->listing = wg_listing_open(self->path, self->format == JSON, error);
    wg_disc owners = wg_disc_of_owners(&self->area);
    for (wg_disc_walk walk = wg_disc_walk_start(&owners, NULL); wg_disc_walk_next(&walk);) {
        wg_chunk chunk;
        if (wg_worker_view(worker, walk.at, self->parts, &chunk, error) != WG_OK)
            break;
        if (self->format == GLB && wg_disc_holds(&self->area, walk.at))
            wg_glb_add_ground(&self->glb, &scenery, &chunk);
        wg_chunk_each_feature(&chunk, scenery.chunk_size, add_feature, self);
    }
    if ((self->format == GLB ? wg_glb_finish(&self->glb, self->path, error)
                             : wg_listing_close(&self->listing)) != WG_OK)
        return error->status;
    if (self->json)
        return wg_print_json(json_pack("{ss sI}", "file", self->path, "features", (json_int_t)self->features),
                             error);
    printf("wrote %s: %" PRIu64 " features\n", self->path, self->features);
    return WG_OK;
}

static wg_status export_heights(exporting *self, wg_worker *worker, wg_error *error)
{
    wg_heightmap *map = &self->heightmap;
    if (wg_heightmap_write(worker, &self->area, self->format == PNG, self->path, map, error) != WG_OK)
        return error->status;
    double step = self->world->sample_size;
    if (self->json)
        return wg_print_json(json_pack("{ss sI s[ff] sf s[ff]}", "file", self->path, "side",
                                       (json_int_t)map->side, "origin", map->origin[0], map->origin[1],
                                       "step", step, "heights", map->heights.min, map->heights.max),
                             error);
    printf(
        "wrote %s: %zu samples square, %g m apart from x %.12g, z %.12g; 0 is y %.3f and 65535 is y %.3f\n",
        self->path, map->side, step, map->origin[0], map->origin[1], map->heights.min, map->heights.max);
    return WG_OK;
}

static wg_status export_area(const wg_project *project, void *context, wg_error *error)
{
    exporting *self = context;
    wg_worker worker;
    self->world = project->setup.world;
    self->area.chunk_size = self->world->chunk_size;
    if (wg_project_open_view(project, self->path, &worker, error) == WG_OK)
        (self->format >= PNG ? export_heights : export_features)(self, &worker, error);
    wg_worker_close(&worker);
    return error->status;
}

static wg_engine read_engine(wg_arguments *arguments, format of)
{
    const char *name = wg_argument(arguments, &engine_option);
    int engine = name ? wg_text_index(wg_engine_names, name) : WG_GODOT;
    if (engine < 0)
        wg_fail(&arguments->error, WG_INVALID, "--engine takes unity, unreal or godot, not \"%s\"", name);
    else if (name && of >= PNG)
        wg_fail(&arguments->error, WG_INVALID, "--engine converts poses, and a heightmap has none");
    else if (name && of == GLB)
        fprintf(stderr,
                "worldgen: note: a GLB is always in glTF's space, and the engine converts it on import\n");
    return engine < 0 ? WG_GODOT : (wg_engine)engine;
}

static int run(wg_arguments *arguments)
{
    exporting self = {
        .area = wg_argument_disc(arguments),
        .path = wg_argument(arguments, &wg_output_option),
        .parts = wg_argument(arguments, &bare_option) ? WG_MAKE_GROUND | WG_MAKE_STORED : WG_MAKE_ALL,
        .json = wg_argument(arguments, &wg_json_option),
    };
    const char *extension = strrchr(self.path, '.');
    while (self.format < FORMAT_COUNT && (!extension || strcasecmp(extension, extensions[self.format]) != 0))
        self.format++;
    if (self.format == FORMAT_COUNT)
        wg_fail(&arguments->error, WG_INVALID, "-o must end in .glb, .csv, .json, .png or .raw");
    self.engine = read_engine(arguments, self.format);
    double heights[2] = {1, 0};
    if (wg_argument_numbers(arguments, &heights_option, heights, 2, 2) &&
        (heights[0] >= heights[1] || self.format < PNG))
        wg_fail(&arguments->error, WG_INVALID,
                "--heights is for .png and .raw, and its MIN must be below its MAX");
    self.heightmap.heights = (wg_range){heights[0], heights[1]};
    return wg_project_run(arguments, export_area, &self);
}

const wg_command wg_export_command = {
    .name = "export",
    .summary = "Write an area as GLB, CSV, JSON or a heightmap",
    .operands = "WORLD",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&wg_center_option, &wg_radius_option, &wg_output_option, &engine_option, &bare_option,
                &heights_option, &wg_db_option, &wg_limit_option, &wg_json_option},
    .run = run,
};
