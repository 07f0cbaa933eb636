#include "server/export/map.h"

#include <assert.h>

static const wg_rgb shallows = {94, 163, 184};
static const wg_rgb depths = {28, 68, 112};
static const wg_rgb ink = {22, 34, 24};
static const wg_rgb white = {255, 255, 255};

/* 1 on level ground. The sun is at the top left, where map readers expect it. */
static double lighting(const wg_map *map, const wg_ground *ground, size_t sample)
{
    const wg_vec3 sun = wg_vec3_unit((wg_vec3){-1, 1.3, -1});
    const float *height = ground->heights + sample;
    wg_vec3 normal = wg_vec3_unit((wg_vec3){height[-1] - height[1], 2 * map->pixel_size,
                                            *(height - ground->columns) - height[ground->columns]});
    return 0.35 + 0.65 * wg_max(wg_vec3_dot(normal, sun), 0) / sun.y;
}

static wg_rgb ground_color(const wg_map *map, const wg_ground *ground, size_t sample)
{
    wg_rgb color = wg_biome_color(map->scenery, ground, sample);
    if (!ground->heights)
        return wg_rgb_scale(color, 0.35);
    color = wg_rgb_scale(color, lighting(map, ground, sample));
    double depth = map->scenery->sea_level - ground->heights[sample];
    if (depth <= 0)
        return color;
    return wg_rgb_mix(color, wg_rgb_mix(shallows, depths, depth / (depth + 6)),
                      0.7 + 0.3 * depth / (depth + 1));
}

void wg_map_paint_ground(wg_map *map, const wg_ground *ground, size_t first_row)
{
    assert(ground->columns == map->picture.width + 2);
    assert(first_row + ground->rows - 2 <= map->picture.height);
    for (size_t row = 1; row + 1 < ground->rows; row++)
        for (size_t column = 1; column + 1 < ground->columns; column++)
            wg_picture_blend(&map->picture, (int)column - 1, (int)(first_row + row) - 1,
                             ground_color(map, ground, row * ground->columns + column), 1);
}

bool wg_map_is_close(const wg_map *map)
{
    return map->pixel_size <= 0.5;
}

static void paint_disc(wg_map *map, const wg_feature *feature, double radius, wg_rgb color, double opacity)
{
    wg_picture_disc(&map->picture, (feature->position[0] - map->left) / map->pixel_size,
                    (feature->position[2] - map->top) / map->pixel_size, radius, color, opacity);
}

void wg_map_paint_feature(wg_map *map, const wg_feature *feature, wg_rgb color, bool decoration)
{
    double size = wg_clamp(feature->scale, 0.25, 4) / map->pixel_size;
    if (feature->rev > 0)
        paint_disc(map, feature, wg_max(0.35 * size, 1.5) + 2.5, white, 1);
    if (decoration) {
        paint_disc(map, feature, 0.15 * size, color, 0.6);
    } else if (wg_map_is_close(map) || feature->rev > 0) {
        paint_disc(map, feature, wg_max(0.35 * size, 1.5) + 0.8, ink, 0.8);
        paint_disc(map, feature, wg_max(0.35 * size, 1.5), color, 1);
    } else {
        paint_disc(map, feature, 1.1 * size, ink, 0.6);
    }
}

/* A box around the feature, given along its own X and Z. A piece that an edit has turned is drawn at the
 * nearest quarter. */
static void paint_box(wg_map *map, const wg_feature *feature, double along_x, double along_z, wg_rgb color)
{
    const double *q = feature->rotation;
    wg_vec3 front = wg_quat_rotate((wg_quat){q[0], q[1], q[2], q[3]}, (wg_vec3){0, 0, 1});
    bool sideways = fabs(front.x) > fabs(front.z);
    double x = (feature->position[0] - map->left) / map->pixel_size;
    double y = (feature->position[2] - map->top) / map->pixel_size;
    double half_x = (sideways ? along_z : along_x) / 2 / map->pixel_size;
    double half_y = (sideways ? along_x : along_z) / 2 / map->pixel_size;
    wg_picture_box(&map->picture, x - half_x, y - half_y, x + half_x, y + half_y, color);
}

void wg_map_paint_piece(wg_map *map, const wg_feature *piece, const wg_piece_size *size)
{
    static const wg_rgb wall = {44, 40, 38}, glass = {70, 170, 235}, door = {240, 140, 40};
    double module = size->module * piece->scale;
    double thickness = wg_max(size->wall_thickness, wg_max(module / 10, 1.5 * map->pixel_size));
    wg_rgb color = wg_piece_color(piece->kind, piece->asset);
    switch (piece->kind) {
    case WG_FLOOR:
        paint_box(map, piece, module, module, wg_rgb_mix(color, white, 0.55));
        break;
    case WG_ROOF:
        paint_box(map, piece, module, module, color);
        break;
    case WG_STAIRS:
        for (int step = 4; step > 0; step--)
            paint_box(map, piece, module * 0.9, module * step / 4.4,
                      wg_rgb_scale(color, step % 2 ? 1.3 : 0.8));
        break;
    case WG_CORNER:
        paint_box(map, piece, 1.6 * thickness, 1.6 * thickness, wall);
        break;
    case WG_CEILING:
    case WG_PARAPET:
        break;
    default:
        paint_box(map, piece, module + thickness, thickness, wall);
        if (piece->kind == WG_WINDOW || piece->kind == WG_DOOR || piece->kind == WG_INNER_DOOR)
            paint_box(map, piece, module * 0.6, thickness, piece->kind == WG_WINDOW ? glass : door);
    }
}
