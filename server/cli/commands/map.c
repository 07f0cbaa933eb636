#include "server/cli/shared/project.h"

#include "proto/base/file.h"
#include "proto/encoding/json.h"
#include "server/cli/writers/appearance.h"
#include "server/cli/writers/map_land.h"
#include "server/cli/writers/map_places.h"
#include "server/cli/writers/map_rooms.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_CHUNKS = 70000, MOST_IN_LEGEND = 256 };

static const wg_option size_option = {"--size", "PIXELS", .help = "the picture's side (default 1024)"};

static const wg_option storey_option = {
    "--storey", "N", .help = "of buildings and rooms, for their floor plans (default 0, the ground floor)"};

static const wg_option rooms_option = {
    "--rooms", "NAME", .help = "show only this entry of `rooms`, and those that have its floor_y"};

static const wg_option underground_option = {
    "--underground", .help = "show the rooms and caves beneath the terrain, in place of what is on it"};

static const wg_option field_option = {"--field", "NAME",
                                       .help = "show the values of this field, in place of the world"};

/* Each pass paints over the one before. A map from afar has all its features in the pass of FLOORS. */
typedef enum paint_pass { FOOTPRINTS, FLOORS, ROOM_TYPES, WALLS, LARGE_PROPS, PROPS, PASS_COUNT } paint_pass;

typedef struct mapping {
    wg_disc area;
    size_t side;
    const char *path;
    bool json;
    const char *level; /* or NULL */
    const char *field; /* or NULL */
    wg_range values;   /* of the field */
    wg_map_view view;
    paint_pass pass;
    bool has_features[PASS_COUNT]; /* found out in the pass of FLOORS, so that empty ones are skipped */
    const wg_chunk *chunk;         /* being painted */
    wg_workspace workspace;
    wg_map map;
    json_t *assets; /* the legend: colours by name */
    json_t *places; /* those on the map */
    wg_type_legend room_types;
    uint64_t features;
} mapping;

/* What is small may stand on what is large. */
static paint_pass pass_of(const mapping *self, const wg_stand_in_spec *spec)
{
    if (!self->view.close || spec->kind == WG_FLOOR || spec->kind == WG_DECK || wg_is_roof(spec->kind))
        return FLOORS;
    if (wg_is_piece(spec->kind))
        return WALLS;
    wg_vec3 size = wg_vec3_sub(spec->bulk.max, spec->bulk.min);
    return spec->mounting == WG_STANDS && size.x * size.z > 0.3 ? LARGE_PROPS : PROPS;
}

/* Each asset takes the next colour when it is first seen. */
static uint32_t color_of(mapping *self, const char *asset)
{
    const json_t *known = json_object_get(self->assets, asset);
    if (known)
        return (uint32_t)strtoul(json_string_value(known) + 1, NULL, 16);
    if (!wg_map_is_close(&self->map) || json_object_size(self->assets) == MOST_IN_LEGEND)
        return wg_color_for(asset);
    uint32_t color = wg_color_numbered(json_object_size(self->assets));
    self->assets = wg_json_with(self->assets, asset, json_sprintf("#%06x", color));
    return color;
}

static void paint_feature(void *context, const wg_feature *feature, const wg_batch *batch)
{
    mapping *self = context;
    if (!wg_map_view_shows(&self->view, self->chunk, feature))
        return;
    wg_stand_in_spec spec = wg_stand_in_for(self->view.world, feature);
    paint_pass pass = pass_of(self, &spec);
    self->has_features[pass] = true;
    if (pass != self->pass)
        return;
    self->features++;
    if (wg_is_piece(feature->kind)) {
        wg_map_paint_piece(&self->map, feature, &spec.size);
        return;
    }
    wg_rgb color = wg_rgb_of(color_of(self, feature->asset));
    if (spec.mounting != WG_HANGS && wg_map_can_outline(&self->map, feature, &spec.bulk))
        wg_map_paint_solid(&self->map, feature, &spec.bulk, color);
    else
        wg_map_paint_feature(&self->map, feature, color, batch && batch->origin == WG_BATCH_DECORATION);
}

static bool pass_has_work(const mapping *self)
{
    const wg_world *world = self->view.world;
    bool has_types = false;
    for (size_t i = 0; i < world->rooms.count; i++)
        has_types |= world->rooms.items[i].kit.room_types.count > 0;
    for (size_t i = 0; i < world->buildings.count && self->view.close; i++)
        has_types |= world->buildings.items[i].kit.room_types.count > 0;
    return self->pass == FOOTPRINTS
               ? self->view.close && world->buildings.count > 0 && wg_map_view_shows_land(&self->view)
           : self->pass == ROOM_TYPES ? has_types
                                      : self->pass == FLOORS || self->has_features[self->pass];
}

static void paint_chunk(mapping *self, wg_chunk_coord at, wg_error *error)
{
    wg_workspace *workspace = &self->workspace;
    wg_chunk chunk;
    unsigned parts = self->view.close && self->pass != WALLS ? WG_MAKE_ALL : WG_MAKE_GROUND | WG_MAKE_STORED;
    if (self->pass == FOOTPRINTS) {
        wg_arena_reset(&workspace->arena);
        wg_map_paint_footprints(&self->map, &workspace->generator, at);
    } else if (self->pass == ROOM_TYPES) {
        if (wg_workspace_load(workspace, at, WG_MAKE_GROUND, &chunk, error) == WG_OK)
            wg_map_paint_room_types(&self->map, &workspace->generator, &self->view, &chunk,
                                    &self->room_types);
    } else if (wg_workspace_view(workspace, at, parts, &chunk, error) == WG_OK) {
        self->chunk = &chunk;
        wg_chunk_each_feature(&chunk, self->view.world->chunk_size, paint_feature, self);
        self->chunk = NULL;
    }
    if (workspace->arena.failed)
        wg_fail_memory(error);
}

static void paint_features(mapping *self, wg_error *error)
{
    const wg_disc *area = &self->area;
    double size = self->map.scenery->chunk_size;
    wg_chunk_coord first = wg_chunk_at(area->x - area->radius - size, area->z - area->radius - size, size);
    wg_chunk_coord last = wg_chunk_at(area->x + area->radius + size, area->z + area->radius + size, size);
    if ((last.x - first.x + 1.0) * (last.z - first.z + 1.0) > MOST_CHUNKS) {
        fprintf(stderr, "worldgen: features are left out of a map of more than %d chunks\n", MOST_CHUNKS);
        return;
    }
    for (self->pass = FOOTPRINTS; self->pass < PASS_COUNT; self->pass++)
        for (wg_chunk_coord at = first; at.z <= last.z && pass_has_work(self); at.z++)
            for (at.x = first.x; at.x <= last.x && error->status == WG_OK; at.x++)
                if (wg_chunk_in_world(at, size))
                    paint_chunk(self, at, error);
}

/* From afar woods would hide the roads, and from close by roads would hide what stands beside them. */
static void paint_world(mapping *self, wg_error *error)
{
    const wg_generator *generator = &self->workspace.generator;
    if (wg_map_paint_land(&self->map, &self->workspace, &self->view.heights, error) != WG_OK)
        return;
    if (self->view.close)
        wg_map_paint_ways(&self->map, generator, &self->view);
    if (generator->arena->failed)
        wg_fail_memory(error);
    paint_features(self, error);
    if (!self->view.close)
        wg_map_paint_ways(&self->map, generator, &self->view);
    self->places = wg_map_paint_places(&self->map, generator);
    if (generator->arena->failed)
        wg_fail_memory(error);
    wg_legend_draw(&self->map.picture, self->room_types.rows, self->room_types.count);
}

static void paint(mapping *self, wg_error *error)
{
    if (self->field)
        wg_map_paint_field(&self->map, &self->workspace, self->field, &self->values, error);
    else
        paint_world(self, error);
}

static void name_covered_levels(const wg_map_view *view)
{
    for (size_t i = 0; i < view->world->joined_rooms.count; i++) {
        const wg_joined_rooms *level = &view->world->joined_rooms.items[i];
        if (wg_map_view_covers(view, level))
            fprintf(stderr, "worldgen: other rooms cover those at floor_y %g, which --rooms %s shows\n",
                    level->members.items[0]->floor_y, level->members.items[0]->kit.name);
    }
}

static unsigned hex_of(wg_rgb color)
{
    return (unsigned)color.r << 16 | (unsigned)color.g << 8 | (unsigned)color.b;
}

/* Those of one name come together. */
static void print_places(const json_t *places)
{
    for (size_t first = 0, end = 0; first < json_array_size(places); first = end) {
        const json_t *name = json_object_get(json_array_get(places, first), "name");
        while (json_equal(name, json_object_get(json_array_get(places, end), "name")))
            end++;
        printf("  %zu place%s named %s\n", end - first, wg_plural(end - first), json_string_value(name));
    }
}

static wg_status report(const mapping *self, wg_error *error)
{
    const wg_legend_row *types = self->room_types.rows;
    if (!self->field)
        name_covered_levels(&self->view);
    if (self->json) {
        json_t *colors = json_object();
        for (size_t i = 0; i < self->room_types.count; i++)
            colors = wg_json_with(colors, types[i].name, json_sprintf("#%06x", hex_of(types[i].color)));
        json_t *range = self->field ? json_pack("[ff]", self->values.min, self->values.max) : NULL;
        return wg_print_json(json_pack("{ss si sf sI sO so so* sO*}", "file", self->path, "pixels",
                                       (int)self->side, "metres_per_pixel", self->map.pixel_size, "features",
                                       (json_int_t)self->features, "colors", self->assets, "room_types",
                                       colors, "range", range, "places", self->places),
                             error);
    }
    printf("wrote %s: %zu pixels square, %.3g m each, with +X to the right and +Z down\n", self->path,
           self->side, self->map.pixel_size);
    if (self->field)
        printf("  %s runs from %.4g (violet) to %.4g (yellow)\n", self->field, self->values.min,
               self->values.max);
    const char *asset;
    json_t *color;
    json_object_foreach (self->assets, asset, color)
        printf("  %s %s\n", json_string_value(color), asset);
    for (size_t i = 0; i < self->room_types.count; i++)
        printf("  #%06x %s (a type of room)\n", hex_of(types[i].color), types[i].name);
    print_places(self->places);
    return WG_OK;
}

static wg_status draw(const wg_project *project, void *context, wg_error *error)
{
    mapping *self = context;
    const wg_world *world = project->setup.world;
    self->view.world = world;
    wg_project_finish_disc(project, &self->area, error);
    if (self->level && wg_map_view_choose_level(&self->view, self->level, error) != WG_OK)
        return error->status;
    wg_scenery scenery = wg_scenery_of(world);
    self->map = (wg_map){
        .picture = {self->side, self->side, calloc(self->side * self->side, 3)},
        .left = self->area.x - self->area.radius,
        .top = self->area.z - self->area.radius,
        .pixel_size = 2 * self->area.radius / (double)self->side,
        .scenery = &scenery,
    };
    self->view.close = wg_map_is_close(&self->map);
    self->assets = json_object();
    if (!self->map.picture.pixels)
        wg_fail_memory(error);
    if (wg_project_open_view(project, self->path, &self->workspace, error) == WG_OK)
        paint(self, error);
    if (!self->assets)
        wg_fail_memory(error);
    if (error->status == WG_OK && wg_picture_write_png(&self->map.picture, self->path, error) == WG_OK)
        report(self, error);
    wg_workspace_close(&self->workspace);
    json_decref(self->assets);
    json_decref(self->places);
    free(self->map.picture.pixels);
    return error->status;
}

static int run(wg_arguments *arguments)
{
    mapping self = {
        .area = wg_argument_disc(arguments),
        .side = wg_argument_count(arguments, &size_option, 1024, 16, 8192),
        .level = wg_argument(arguments, &rooms_option),
        .field = wg_argument(arguments, &field_option),
        .view = {.storey = (int)wg_argument_count(arguments, &storey_option, 0, 0, WG_MAX_STOREYS),
                 .underground = wg_argument(arguments, &underground_option),
                 .heights = {INFINITY, -INFINITY}},
        .path = wg_argument_output(arguments),
        .json = wg_argument(arguments, &wg_json_option),
    };
    if (!wg_has_extension(self.path, ".png"))
        wg_fail(&arguments->error, WG_INVALID, "a map is a PNG, so -o must end in .png");
    if (self.field && (self.level || self.view.underground || wg_argument(arguments, &storey_option)))
        wg_fail(&arguments->error, WG_INVALID,
                "--field shows no rooms, so it takes no --storey, --rooms or --underground");
    if (self.area.radius < 0.1)
        wg_fail(&arguments->error, WG_INVALID, "--radius must be at least 0.1");
    return wg_project_run(arguments, draw, &self);
}

const wg_command wg_map_command = {
    .name = "map",
    .summary = "Draw land, roads, places and features from above",
    .operands = "WORLD",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&wg_center_option, &wg_radius_option, &wg_output_option, &size_option, &storey_option,
                &rooms_option, &underground_option, &field_option, &wg_db_option, &wg_seed_option,
                &wg_limit_option, &wg_json_option},
    .run = run,
};
