#include "server/export/stand_in.h"

#include <stdio.h>
#include <string.h>

/* A wall with a hole of this width, from `sill` up to `head`. */
static void wall_with_opening(wg_shape *shape, const wg_piece_size *size, double depth, double width,
                              double sill, double head, wg_rgb color)
{
    double end = size->module / 2;
    wg_shape_box(shape, (wg_vec3){-end, 0, -depth}, (wg_vec3){-width / 2, size->height, depth}, color);
    wg_shape_box(shape, (wg_vec3){width / 2, 0, -depth}, (wg_vec3){end, size->height, depth}, color);
    wg_shape_box(shape, (wg_vec3){-width / 2, head, -depth}, (wg_vec3){width / 2, size->height, depth},
                 color);
    if (sill > 0)
        wg_shape_box(shape, (wg_vec3){-width / 2, 0, -depth}, (wg_vec3){width / 2, sill, depth}, color);
}

/* Up the left side toward the back, across, and up the right side to the front again. */
static void switchback_stairs(wg_shape *shape, const wg_piece_size *size, wg_rgb color)
{
    enum { STEPS = 5 };
    double half = size->module / 2;
    double tread = size->module * 0.65 / STEPS;
    double rise = size->height / (2 * STEPS + 1);
    for (int i = 0; i < STEPS; i++) {
        wg_shape_box(shape, (wg_vec3){-half, i * rise, half - (i + 1) * tread},
                     (wg_vec3){0, (i + 1) * rise, half - i * tread}, color);
        wg_shape_box(shape, (wg_vec3){0, size->height - (i + 1) * rise, half - (i + 1) * tread},
                     (wg_vec3){half, size->height - i * rise, half - i * tread}, color);
    }
    wg_shape_box(shape, (wg_vec3){-half, STEPS * rise, -half},
                 (wg_vec3){half, (STEPS + 1) * rise, half - STEPS * tread}, color);
}

static void piece(wg_shape *shape, const wg_stand_in *stand_in)
{
    /* Floors and roofs rise this far above their pivots, so that they do not flicker against the ground or
     * the walls' tops. */
    const double lift = 0.02;
    const wg_piece_size *size = &stand_in->size;
    double half = size->module / 2;
    double height = size->height;
    double depth = wg_max(size->wall_thickness / 2, lift);
    wg_rgb color = wg_piece_color(stand_in->kind, stand_in->asset);
    switch (stand_in->kind) {
    case WG_WINDOW:
        wall_with_opening(shape, size, depth, half, height * 0.33, height * 0.75, color);
        break;
    case WG_DOOR:
    case WG_INNER_DOOR:
        wall_with_opening(shape, size, depth, half * 1.1, 0, height * 0.72, color);
        break;
    case WG_FLOOR:
    case WG_ROOF:
        wg_shape_box(shape, (wg_vec3){-half, -size->floor_thickness, -half}, (wg_vec3){half, lift, half},
                     color);
        break;
    case WG_CEILING:
        /* It has only an underside, so rooms can be seen into from above. */
        wg_shape_face(
            shape,
            (wg_vec3[]){
                {-half, -0.005, -half}, {half, -0.005, -half}, {half, -0.005, half}, {-half, -0.005, half}},
            4, color);
        break;
    case WG_CORNER:
        wg_shape_box(shape, (wg_vec3){-depth - 0.06, 0, -depth - 0.06},
                     (wg_vec3){depth + 0.06, height + 2 * lift, depth + 0.06}, color);
        break;
    case WG_PARAPET:
        wg_shape_box(shape, (wg_vec3){-half - depth, 0, -depth}, (wg_vec3){half + depth, height / 4, depth},
                     color);
        break;
    case WG_STAIRS:
        switchback_stairs(shape, size, color);
        break;
    default:
        wg_shape_box(shape, (wg_vec3){-half, 0, -depth}, (wg_vec3){half, height, depth}, color);
    }
}

/* A prop's shape is guessed from the last word of its name that is in this table. The profile is turned
 * about the Y axis, and gets a trunk if it starts above the ground. A profile that starts far below its
 * pivot also suits a prop that hangs. */
typedef struct prop_shape {
    const char *words;
    uint32_t color;
    int sides;
    size_t count;
    double profile[10];
} prop_shape;

static const prop_shape prop_shapes[] = {
    {" pine fir spruce conifer ", 0x2f6b45, 7, 5, {0, 1.2, 1.7, 1.2, 0.7, 3.8, 1.2, 3.8, 0, 7.5}},
    {" tree oak birch maple beech willow palm ", 0x4f8f3a, 7, 5, {0, 2, 1.5, 2.5, 2, 3.8, 1.3, 5.2, 0, 5.7}},
    {" bush shrub hedge coral plant ", 0x5c8a40, 6, 4, {0, 0, 0.5, 0.1, 0.6, 0.6, 0, 1.1}},
    {" grass fern reed flower mushroom moss ", 0x7fae4c, 3, 3, {0, 0, 0.09, 0, 0, 0.4}},
    {" rock boulder stone crag ", 0x8b8880, 5, 4, {0, -0.55, 0.65, -0.2, 0.5, 0.4, 0, 0.6}},
    {" pebble ", 0x9a968c, 4, 3, {0, -0.05, 0.14, 0.02, 0, 0.1}},
    {" cactus ", 0x5e9150, 6, 4, {0, 0, 0.25, 0, 0.25, 2.2, 0, 2.4}},
    {" tent ", 0xd8c8a0, 4, 3, {0, 0, 1.7, 0, 0, 2}},
    {" stalagmite spike ", 0xb8a98f, 6, 4, {0, -0.3, 0.3, -0.3, 0.13, 0.5, 0, 1.3}},
    {" stalactite icicle ", 0xb8a98f, 6, 4, {0, -1.5, 0.11, -0.6, 0.3, 0.3, 0, 0.3}},
    {" stump log barrel ", 0x7a5a3a, 7, 4, {0, 0, 0.3, 0, 0.3, 0.45, 0, 0.45}},
};

static const prop_shape *guess_shape(const char *asset)
{
    const prop_shape *found = NULL;
    for (const char *word = asset; *word; word += strspn(word, "_-./ ")) {
        char padded[32];
        size_t size = strcspn(word, "_-./ ");
        snprintf(padded, sizeof padded, " %.*s ", (int)size, word);
        for (size_t i = 0; i < WG_COUNT(prop_shapes); i++)
            if (strcasestr(prop_shapes[i].words, padded))
                found = &prop_shapes[i];
        word += size;
    }
    return found;
}

static void prop(wg_shape *shape, const wg_stand_in *stand_in)
{
    wg_rgb color = stand_in->kind == WG_LIGHT
                       ? wg_rgb_of(0xffe9a8)
                       : wg_rgb_mix(wg_rgb_of(wg_color_for(stand_in->asset)), wg_rgb_of(0x8a7a68), 0.5);
    const prop_shape *like = stand_in->kind == WG_PROP ? guess_shape(stand_in->asset) : NULL;
    bool like_hangs = like && like->profile[1] < -1;
    if (stand_in->mounting == WG_MOUNTED_ON_WALL) {
        wg_shape_box(shape, (wg_vec3){-0.3, -0.25, 0}, (wg_vec3){0.3, 0.25, 0.08}, color);
    } else if (stand_in->mounting == WG_HANGS && !like_hangs) {
        wg_shape_box(shape, (wg_vec3){-0.3, -0.15, -0.3}, (wg_vec3){0.3, 0, 0.3}, color);
    } else if (!like) {
        /* The ridge is at the back, to show which way it faces. */
        wg_shape_box(shape, (wg_vec3){-0.3, 0, -0.3}, (wg_vec3){0.3, 0.55, 0.3}, color);
        wg_shape_box(shape, (wg_vec3){-0.3, 0.55, -0.3}, (wg_vec3){0.3, 0.75, -0.2}, color);
    } else {
        wg_shape_lathe(shape, like->profile, like->count, like->sides,
                       wg_rgb_mix(wg_rgb_of(like->color), color, 0.25));
        if (like->profile[1] > 0)
            wg_shape_lathe(shape, (double[]){0.25, -0.3, 0.18, like->profile[3]}, 2, 5, wg_rgb_of(0x6b4f35));
    }
}

void wg_shape_stand_in(wg_shape *shape, const wg_stand_in *stand_in)
{
    (wg_is_piece(stand_in->kind) ? piece : prop)(shape, stand_in);
}
