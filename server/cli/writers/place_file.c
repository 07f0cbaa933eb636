#include "server/cli/writers/place_file.h"

#include "proto/encoding/json.h"
#include "proto/space/engine_poses.h"
#include "server/gen/places/places.h"
#include "server/stored/reading/path_lines.h"

typedef struct writer {
    wg_feature_file *file;
    wg_listing listing;
    uint64_t count;
} writer;

static writer open_writer(wg_feature_file *file, const char *header, wg_error *error)
{
    writer self = {.file = file};
    if (file->format != WG_AS_GLB)
        self.listing = wg_listing_open(file->path, file->format == WG_AS_JSON ? NULL : header, error);
    return self;
}

static uint64_t close_writer(writer *self, bool is_whole, wg_error *error)
{
    if (!is_whole)
        wg_fail_memory(error);
    if (self->file->format != WG_AS_GLB)
        wg_listing_close(&self->listing);
    return self->count;
}

static double length_in(wg_engine engine, double metres)
{
    double along_x[3] = {metres, 0, 0};
    wg_convert_pose(engine, true, along_x, NULL);
    return fabs(along_x[0]);
}

static json_t *point_in(wg_engine engine, wg_vec3 at)
{
    double position[3] = {at.x, at.y, at.z};
    wg_convert_pose(engine, true, position, NULL);
    return json_pack("[fff]", position[0], position[1], position[2]);
}

/* It has the keys that the method `paths` gives. */
static json_t *describe_line(wg_engine engine, const wg_path_line *line)
{
    json_t *points = json_array(), *widths = json_array(), *bridges = json_array();
    for (size_t i = 0; i < line->count; i++) {
        points = wg_json_with(points, NULL, point_in(engine, line->points[i].at));
        widths = wg_json_with(widths, NULL, json_real(length_in(engine, line->points[i].width)));
    }
    for (size_t ends[2] = {0}; wg_line_next_bridge(line, ends);)
        bridges = wg_json_with(bridges, NULL, json_pack("[II]", (json_int_t)ends[0], (json_int_t)ends[1]));
    return json_pack("{ss ss? ss so so ss? ss? so sb}", "id", line->id, "name", line->name, "kind",
                     wg_line_kind_names[line->kind], "points", points, "widths", widths, "next",
                     *line->next ? line->next : NULL, "end", line->end, "bridges", bridges, "tube",
                     line->is_tube);
}

static void add_line_rows(writer *self, const wg_path_line *line)
{
    wg_engine engine = self->file->engine;
    const char *texts[] = {line->id, line->name ? line->name : "", wg_line_kind_names[line->kind],
                           line->next};
    for (size_t i = 0; i < line->count; i++) {
        const wg_line_point *point = &line->points[i];
        double numbers[] = {
            (double)i,         point->at.x,  point->at.y, point->at.z, length_in(engine, point->width),
            point->is_bridged, line->is_tube};
        wg_convert_pose(engine, true, numbers + 1, NULL);
        wg_listing_add_row(&self->listing, texts, WG_COUNT(texts), numbers, WG_COUNT(numbers));
    }
}

static void add_line(void *context, const wg_path_line *line)
{
    writer *self = context;
    wg_feature_file *file = self->file;
    self->count++;
    if (file->format == WG_AS_GLB)
        wg_glb_add_marker(&file->glb, line->id, (wg_vec3){0}, WG_NO_ROTATION,
                          describe_line(file->engine, line));
    else if (file->format == WG_AS_JSON)
        wg_listing_add_item(&self->listing, describe_line(file->engine, line));
    else
        add_line_rows(self, line);
}

uint64_t wg_export_paths(wg_feature_file *file, const wg_generator *generator, const wg_disc *area,
                         wg_error *error)
{
    writer self = open_writer(file, "id,name,kind,next,index,x,y,z,width,bridge,tube", error);
    wg_line_query query = {area->x, area->z, area->radius,
                           file->format == WG_AS_GLB ? ~(1U << WG_LINE_RIVER) : ~0U};
    return close_writer(&self, error->status != WG_OK || wg_each_line(generator, &query, add_line, &self),
                        error);
}

static void add_place(writer *self, const wg_place *place)
{
    wg_feature_file *file = self->file;
    const char *name = place->kind->name;
    wg_quat turn = wg_quat_yaw(place->yaw);
    double n[] = {place->x, place->y, place->z, turn.x,
                  turn.y,   turn.z,   turn.w,   length_in(file->engine, place->radius)};
    wg_convert_pose(file->engine, true, n, n + 3);
    self->count++;
    if (file->format == WG_AS_GLB)
        wg_glb_add_marker(&file->glb, name, (wg_vec3){n[0], n[1], n[2]}, turn,
                          json_pack("{ss ss sf}", "kind", "place", "name", name, "radius", n[7]));
    else if (file->format == WG_AS_JSON)
        wg_listing_add_item(&self->listing,
                            json_pack("{ss s[fff] s[ffff] sf}", "name", name, "position", n[0], n[1], n[2],
                                      "rotation", n[3], n[4], n[5], n[6], "radius", n[7]));
    else
        wg_listing_add_row(&self->listing, &name, 1, n, WG_COUNT(n));
}

uint64_t wg_export_places(wg_feature_file *file, const wg_generator *generator, const wg_disc *area,
                          wg_error *error)
{
    writer self = open_writer(file, "name,x,y,z,qx,qy,qz,qw,radius", error);
    wg_rect square = wg_rect_grown((wg_rect){area->x, area->z, area->x, area->z}, area->radius);
    wg_places places = {0};
    bool is_whole = error->status != WG_OK || wg_places_in(generator, NULL, square, &places);
    for (size_t i = 0; is_whole && i < places.count; i++)
        if (hypot(places.items[i].x - area->x, places.items[i].z - area->z) <= area->radius)
            add_place(&self, &places.items[i]);
    return close_writer(&self, is_whole, error);
}
