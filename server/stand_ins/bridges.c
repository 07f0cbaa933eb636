#include "server/stand_ins/bridges.h"

enum { PLANKS = 0xa9855a, BEAMS = 0x6a4c33 };

/* The roadway stands this proud of its pivot, so that it does not flicker against the road at its ends. */
static const double proud = 0.02;

static void box_of(wg_shape *s, wg_shape_part stuff, wg_vec3 size, wg_vec3 at)
{
    stuff.size = size;
    stuff.at = at;
    wg_shape_box(s, &stuff);
}

/* Its solid is level with the road, so that a body meets no step. */
static void deck(wg_shape *s, const wg_piece_size *size, const wg_shape_part *masonry)
{
    double thick = wg_max(size->floor_thickness, proud), boards = masonry ? thick : thick / 3;
    const wg_shape_part *planks = PAINT(PLANKS, .pattern = {4 * size->road_width, 0.25, 0, 0.5});
    box_of(s, *(masonry ? masonry : planks), (wg_vec3){size->road_width, boards + proud, size->module},
           (wg_vec3){0, -boards, 0});
    EACH_SIDE (side) {
        if (!masonry)
            BOX(s, BEAMS, {size->road_width / 16, thick - boards, size->module},
                {side * 0.45 * size->road_width, -thick, 0});
        wg_shape_solid_point(
            s, (wg_vec3){side * size->road_width / 2, side < 0 ? -thick : 0, side * size->module / 2});
    }
}

/* It hangs from its pivot. */
static void pier(wg_shape *s, const wg_piece_size *size, const wg_shape_part *masonry)
{
    const double degrees_per_radian = 57.29577951308232;
    double height = size->height, across = 0.8 * size->road_width, girth = size->road_width / 14;
    if (masonry) {
        box_of(s, *masonry, (wg_vec3){across, height, 3 * girth}, (wg_vec3){0, -height, 0});
    } else {
        BOX(s, BEAMS, {size->road_width, height / 12, 1.2 * girth}, {0, -height / 12, 0});
        EACH_SIDE (side) {
            BOX(s, BEAMS, {girth, height, girth}, {side * (across - girth) / 2, -height, 0});
            if (s->fine)
                BOX(s, BEAMS, {girth / 2, hypot(across - girth, 0.8 * height), girth / 3},
                    {side * (across - girth) / 2, -0.9 * height, side * girth / 5},
                    .turn = {0, 0, side * atan2(across - girth, 0.8 * height) * degrees_per_radian},
                    .dim = 0.2);
        }
    }
    wg_shape_solid_point(s, (wg_vec3){-across / 2, -height, -girth / 2});
    wg_shape_solid_point(s, (wg_vec3){across / 2, 0, girth / 2});
}

/* It runs along X. */
static void rail(wg_shape *s, const wg_piece_size *size, const wg_shape_part *masonry)
{
    double length = size->module;
    if (masonry) {
        box_of(s, *masonry, (wg_vec3){length, 1, 0.36}, (wg_vec3){0, -0.2, 0});
        BOX(s, masonry->color, {length, 0.12, 0.46}, {0, 0.8, 0}, .dim = 0.2);
        wg_shape_solid_point(s, (wg_vec3){-length / 2, 0, -0.18});
        wg_shape_solid_point(s, (wg_vec3){length / 2, 0.92, 0.18});
        return;
    }
    BOX(s, PLANKS, {length, 0.1, 0.18}, {0, 1, 0}, .solid = true);
    BOX(s, PLANKS, {length, 0.16, 0.06}, {0, 0.53, 0}, .dim = 0.15);
    EACH_SIDE (side)
        BOX(s, BEAMS, {0.14, 1.2, 0.14}, {side * length / 4, -0.2, 0}, .solid = true);
}

void wg_draw_bridge_piece(wg_shape *s, wg_kind kind, const wg_piece_size *size, const wg_shape_part *masonry)
{
    (kind == WG_DECK ? deck : kind == WG_PIER ? pier : rail)(s, size, masonry);
    wg_shape_end_solid(s, WG_AS_BOX);
}
