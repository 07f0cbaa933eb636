#include "server/cli/writers/map_land.h"

#include "server/export/legend.h"
#include "server/export/relief.h"
#include "server/gen/regions/rivers.h"
#include "server/gen/terrain/named_fields.h"
#include "server/stored/reading/sculpted_ground.h"

#include <stdio.h>
#include <string.h>

enum { ROWS_AT_ONCE = 62, LEGEND_STEPS = 5 };

/* Rivers are lines where they are narrower than this many pixels. */
static const double widest_line = 2.5;
/* Metres. Finding the rivers takes time by the area, and on a wider map they would be a haze. */
static const double widest_map_of_rivers = 100000;

/* Some rows of the map, which are worked out together. */
typedef struct band {
    wg_map *map;
    size_t first_row, rows;
} band;

static bool next_band(band *b, wg_workspace *workspace, const wg_error *error)
{
    b->first_row += b->rows;
    size_t left = b->map->picture.height - b->first_row;
    b->rows = left < ROWS_AT_ONCE ? left : ROWS_AT_ONCE;
    wg_arena_reset(&workspace->arena);
    return b->rows > 0 && error->status == WG_OK;
}

static wg_pixel pixel_of(const band *b, const wg_river_point *point)
{
    return (wg_pixel){(point->x - b->map->left) / b->map->pixel_size,
                      (point->z - b->map->top) / b->map->pixel_size - (double)b->first_row};
}

/* Takes the greater cover, so that the joints of a line are no darker than the rest. */
static void cover_segment(const band *b, float *cover, wg_pixel from, wg_pixel to, double width)
{
    double reach = width / 2 + 0.5, columns = (double)b->map->picture.width, rows = (double)b->rows;
    double dx = to.x - from.x, dy = to.y - from.y;
    double last_row = wg_min(wg_max(from.y, to.y) + reach, rows);
    double last_column = wg_min(wg_max(from.x, to.x) + reach, columns);
    for (int row = wg_floor(wg_clamp(wg_min(from.y, to.y) - reach, 0, rows)); row < last_row; row++) {
        for (int column = wg_floor(wg_clamp(wg_min(from.x, to.x) - reach, 0, columns)); column < last_column;
             column++) {
            double x = column + 0.5 - from.x, y = row + 0.5 - from.y;
            double along = wg_clamp((x * dx + y * dy) / (dx * dx + dy * dy + 1e-12), 0, 1);
            float *own = &cover[(size_t)row * b->map->picture.width + (size_t)column];
            *own = (float)wg_max(*own, wg_min(reach - hypot(x - along * dx, y - along * dy), 1));
        }
    }
}

/* How much of each pixel lies on a narrow river. NULL if memory runs out. */
static const float *river_cover(const band *b, const wg_generator *generator)
{
    const wg_map *map = b->map;
    double step = map->pixel_size, width = (double)map->picture.width * step;
    double top = map->top + (double)b->first_row * step;
    wg_rect rect = {map->left, top, map->left + width, top + (double)b->rows * step};
    float *cover = WG_ARRAY(generator->arena, float, map->picture.width * b->rows);
    wg_stretches rivers = {0};
    if (!cover ||
        (width <= widest_map_of_rivers && !wg_rivers_in(generator, wg_rect_grown(rect, 2 * step), &rivers)))
        return NULL;
    memset(cover, 0, map->picture.width * b->rows * sizeof *cover);
    for (const wg_stretch *stretch = rivers.items; stretch < rivers.items + rivers.count; stretch++) {
        for (const wg_river_point *p = stretch->points + 1; p < stretch->points + stretch->count; p++) {
            double pixels = p->width / step;
            if (pixels < widest_line)
                cover_segment(b, cover, pixel_of(b, p - 1), pixel_of(b, p), sqrt(pixels * widest_line));
        }
    }
    return cover;
}

wg_status wg_map_paint_land(wg_map *map, wg_workspace *workspace, wg_range *heights, wg_error *error)
{
    double step = map->pixel_size;
    size_t width = map->picture.width;
    for (band b = {.map = map}; next_band(&b, workspace, error);) {
        /* A sample at the centre of each pixel, and one more all round, from which slopes are taken. */
        wg_ground ground;
        if (wg_workspace_map(workspace, map->left - step / 2, map->top + ((double)b.first_row - 0.5) * step,
                             step, width + 2, b.rows + 2, &ground, error) != WG_OK)
            break;
        const float *rivers = river_cover(&b, &workspace->generator);
        if (!rivers)
            return wg_fail_memory(error);
        for (size_t i = 0; i < width * b.rows; i++) {
            size_t row = i / width, column = i % width, sample = (row + 1) * ground.columns + column + 1;
            wg_picture_blend(&map->picture, (int)column, (int)(b.first_row + row),
                             wg_relief_color(map->scenery, &ground, sample, step, rivers[i]), 1);
        }
        for (size_t i = 0; ground.heights && i < ground.columns * ground.rows; i++)
            *heights =
                (wg_range){wg_min(heights->min, ground.heights[i]), wg_max(heights->max, ground.heights[i])};
    }
    return error->status;
}

static const float *field_on(const band *b, wg_workspace *workspace, const char *name, wg_error *error)
{
    const wg_map *map = b->map;
    double step = map->pixel_size;
    wg_grid grid = {
        wg_grid_positions(&workspace->arena, map->left + step / 2, 0, step, map->picture.width),
        wg_grid_positions(&workspace->arena, map->top + step / 2, (int32_t)b->first_row, step, b->rows),
        map->picture.width, b->rows};
    const float *values =
        grid.xs && grid.zs ? wg_named_field_on_grid(&workspace->generator, name, &grid) : NULL;
    if (!values)
        wg_fail_memory(error);
    return values;
}

static void draw_scale(wg_picture *picture, wg_range values)
{
    char names[LEGEND_STEPS][16];
    wg_legend_row rows[LEGEND_STEPS];
    size_t count = values.max > values.min ? LEGEND_STEPS : 1;
    for (size_t i = 0; i < count; i++) {
        double share = (double)(count - 1 - i) / (LEGEND_STEPS - 1);
        snprintf(names[i], sizeof names[i], "%.4g", values.min + share * (values.max - values.min));
        rows[i] = (wg_legend_row){names[i], wg_ramp_color(share)};
    }
    wg_legend_draw(picture, rows, count);
}

static wg_status refuse_field(const wg_world *world, const char *name, wg_arena *arena, wg_error *error)
{
    size_t cursor = 0;
    const char *names = wg_next_field_name(world, &cursor);
    if (!names)
        return wg_fail(error, WG_INVALID, "there is no field \"%s\"; this world has none", name);
    for (const char *next; names && (next = wg_next_field_name(world, &cursor));)
        names = wg_arena_format(arena, "%s, %s", names, next);
    if (!names)
        return wg_fail_memory(error);
    return wg_fail(error, WG_INVALID, "there is no field \"%s\"; this world has %s", name, names);
}

/* It samples twice, for the range and then for the colours, so that memory does not grow with the picture. */
wg_status wg_map_paint_field(wg_map *map, wg_workspace *workspace, const char *name, wg_range *values,
                             wg_error *error)
{
    if (!wg_has_field(workspace->setup->world, name))
        return refuse_field(workspace->setup->world, name, &workspace->arena, error);
    size_t width = map->picture.width;
    *values = (wg_range){INFINITY, -INFINITY};
    for (band b = {.map = map}; next_band(&b, workspace, error);) {
        const float *field = field_on(&b, workspace, name, error);
        for (size_t i = 0; field && i < width * b.rows; i++)
            *values = (wg_range){wg_min(values->min, field[i]), wg_max(values->max, field[i])};
    }
    double span = values->max - values->min;
    for (band b = {.map = map}; next_band(&b, workspace, error);) {
        const float *field = field_on(&b, workspace, name, error);
        for (size_t i = 0; field && i < width * b.rows; i++)
            wg_picture_blend(&map->picture, (int)(i % width), (int)(b.first_row + i / width),
                             wg_ramp_color(span > 0 ? (field[i] - values->min) / span : 0), 1);
    }
    draw_scale(&map->picture, *values);
    return error->status;
}
