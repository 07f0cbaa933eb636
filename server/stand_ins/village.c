/* What stands by roads, in squares and in fields. */
#include "server/stand_ins/recipes.h"

enum { MASONRY = 0xaaa294, WEATHERED = 0x93795a, SHINGLE = 0x9c5a44, STRAW = 0xd6b65e, SOIL = 0x5b4430 };

static const wg_pattern blocks = {0.4, 0.2, 0.5, 0.35};

/* What joins end to end is 2 m long, along X. */
static void fence(wg_shape *s)
{
    bool pickets = wg_shape_is(s, "picket paling");
    uint32_t color = pickets ? LINEN : WEATHERED;
    EACH_SIDE (side)
        BOX(s, color, {0.07, 1.35, 0.12}, {side * 0.965, -0.3, 0}, .foot = 0.6, .dim = 0.2, .solid = true);
    for (int i = 0; i < 3; i++)
        BOX(s, color, {2, 0.12, 0.05}, {0, 0.26 + 0.3 * i, 0});
    for (int i = -3; i <= 3 && pickets && s->fine; i++)
        BOX(s, color, {0.1, 0.9, 0.07}, {0.25 * i, 0.06, 0}, .foot = 0.8);
}

static void low_wall(wg_shape *s)
{
    BOX(s, MASONRY, {2, 1.1, 0.42}, {0, -0.3, 0}, .foot = 0.65, .pattern = blocks, .solid = true);
    BOX(s, MASONRY, {2, 0.1, 0.5}, {0, 0.8, 0}, .dim = 0.15, .solid = true);
}

static void milestone(wg_shape *s)
{
    BOX(s, 0xd8d3c6, {0.44, 0.8, 0.24}, {0, -0.2, 0}, .foot = 0.6, .solid = true);
    ROD(s, 0xb5493c, {0.22, 0.22, 0.23}, {0, 0.6, -0.115}, .turn = {90, 0, 0}, .sides = 10, .solid = true);
    for (int line = 0; line < 2 && s->fine; line++)
        BOX(s, IRON, {0.26 - 0.1 * line, 0.04, 0.25}, {0, 0.44 - 0.12 * line, 0});
}

static void signpost(wg_shape *s)
{
    ROD(s, DARK_WOOD, {0.07, 0.06, 2.7}, {0, -0.3, 0}, .sides = 5, .solid = true);
    EACH_SIDE (side) {
        double y = 1.95 + 0.15 * side, x = 0.07, tip = 0.85 * side;
        const wg_shape_part *board = PAINT(0xe0c898);
        LEAF(s, board, {x, y - 0.1, -0.15 * tip}, {x, y - 0.1, 0.8 * tip}, {x, y + 0.1, 0.8 * tip},
             {x, y + 0.1, -0.15 * tip});
        LEAF(s, board, {x, y - 0.1, 0.8 * tip}, {x, y, tip}, {x, y + 0.1, 0.8 * tip});
        if (s->fine)
            BOX(s, DARK_WOOD, {0.01, 0.04, 0.45}, {x, y - 0.02, 0.42 * tip});
    }
}

static void well(wg_shape *s)
{
    ROD(s, MASONRY, {0.9, 0.9, 1.1}, {0, -0.3, 0}, .sides = 10, .foot = 0.65, .pattern = blocks,
        .solid = true);
    ROD(s, 0x24404f, {0.68, 0.68, 0.01}, {0, 0.8, 0}, .sides = 10);
    EACH_SIDE (side) {
        BOX(s, DARK_WOOD, {0.11, 1.75, 0.11}, {0.78 * side, 0.8, 0});
        LEAF(s, PAINT(SHINGLE, .pattern = {0.25, 0.15, 0.5, 0.35}), {-1, 2.05, 0.8 * side},
             {1, 2.05, 0.8 * side}, {1, 2.65, 0}, {-1, 2.65, 0});
    }
    if (!s->fine)
        return;
    ROD(s, WOOD, {0.08, 0.08, 1.8}, {-0.9, 1.7, 0}, .turn = {90, 90, 0}, .sides = 6);
    ROD(s, STRAW, {0.012, 0.012, 0.4}, {0, 1.3, 0}, .sides = 3);
    ROD(s, WOOD, {0.11, 0.14, 0.24}, {0, 1.08, 0}, .sides = 7, .foot = 0.7);
}

static void stall(wg_shape *s)
{
    static const uint32_t wares[] = {0xc8402f, 0x9dbb45, 0xe39a35};
    uint32_t cloth = wg_shape_is(s, "blue fish") ? 0x3f6f9c : wg_shape_is(s, "green") ? 0x4f8a58 : 0xb5493c;
    wg_shape_legs(s, DARK_WOOD, (wg_vec3){2.3, 2.15, 1.5}, 0.08);
    BOX(s, WOOD, {2.3, 0.85, 0.7}, {0, 0, 0.4}, .foot = 0.6, .pattern = {3, 0.17, 0, 0.4});
    for (int i = 0; i < 7; i++) {
        double left = 0.38 * (i - 3.5), right = left + 0.38;
        const wg_shape_part *stripe = PAINT(i % 2 ? LINEN : cloth);
        EACH_SIDE (side)
            LEAF(s, stripe, {left, 2.1, side}, {right, 2.1, side}, {right, 2.6, 0}, {left, 2.6, 0});
        if (s->fine)
            LEAF(s, stripe, {left, 2.1, 1}, {left + 0.19, 1.9, 1}, {right, 2.1, 1});
    }
    for (int i = 0; i < 3 && s->fine; i++) {
        BOX(s, 0xbd935c, {0.6, 0.1, 0.5}, {0.72 * (i - 1), 0.85, 0.42});
        BLOB(s, wares[i], {0.27, 0.13, 0.22}, {0.72 * (i - 1), 0.96, 0.42}, .rough = 0.03);
    }
}

static void cart(wg_shape *s)
{
    const wg_pattern boards = {3, 0.14, 0, 0.45};
    BOX(s, WEATHERED, {1.1, 0.08, 1.9}, {0, 0.56, -0.5}, .solid = true);
    EACH_SIDE (side) {
        BOX(s, WOOD, {0.05, 0.42, 1.9}, {0.55 * side, 0.6, -0.5}, .pattern = boards, .solid = true);
        BOX(s, WOOD, {1.05, 0.42, 0.05}, {0, 0.6, 0.92 * side - 0.5}, .pattern = boards);
        ROD(s, DARK_WOOD, {0.52, 0.52, 0.07}, {0.62 * side, 0.52, -0.55}, .turn = {90, 90 * side, 0},
            .sides = 12, .solid = true);
        ROD(s, WOOD, {0.42, 0.06, 0.06}, {0.69 * side, 0.52, -0.55}, .turn = {90, 90 * side, 0}, .sides = 12);
        ROD(s, WEATHERED, {0.04, 0.03, 1.25}, {0.42 * side, 0.58, 0.35}, .turn = {116, 0, 0}, .sides = 4);
    }
    BLOB(s, STRAW, {0.5, 0.4, 0.85}, {0, 0.95, -0.5}, .rough = 0.05, .foot = 0.7);
}

static void haystack(wg_shape *s)
{
    ROD(s, STRAW, {1.15, 1.25, 1.3}, {0, -0.2, 0}, .sides = 9, .rough = 0.05, .foot = 0.6, .solid = true);
    ROD(s, STRAW, {1.35, 0.75, 0.8}, {0, 1.05, 0}, .sides = 9, .rough = 0.05, .foot = 0.8, .solid = true);
    ROD(s, STRAW, {0.8, 0.05, 0.65}, {0, 1.8, 0}, .sides = 9, .rough = 0.04, .solid = true);
    if (s->fine)
        ROD(s, DARK_WOOD, {0.04, 0.03, 0.5}, {0, 2.35, 0}, .sides = 4);
}

static void bale(wg_shape *s)
{
    BOX(s, STRAW, {1, 0.45, 0.5}, {0, 0, 0}, .foot = 0.7, .pattern = {0.33, 1, 0, 0.35}, .solid = true);
}

static void scarecrow(wg_shape *s)
{
    ROD(s, DARK_WOOD, {0.04, 0.04, 1.9}, {0, -0.3, 0}, .sides = 4, .solid = true);
    ROD(s, 0x4a6488, {0.28, 0.16, 0.8}, {0, 0.75, 0}, .sides = 5, .rough = 0.03, .foot = 0.7);
    BOX(s, 0x4a6488, {1.2, 0.15, 0.13}, {0, 1.36, 0});
    BOX(s, STRAW, {1.5, 0.08, 0.08}, {0, 1.39, 0});
    BLOB(s, 0xd9c08c, {0.15, 0.17, 0.15}, {0, 1.7, 0});
    ROD(s, DARK_WOOD, {0.32, 0, 0.22}, {0, 1.79, 0}, .turn = {0, 0, 8});
}

/* Crops cover a square metre each, in rows along Z. */
static void grain(wg_shape *s)
{
    int count = s->fine ? 14 : 6;
    double half = s->fine ? 0.035 : 0.1;
    AROUND (p, count, 1) {
        double x = (p.index % 2 ? 0.25 : -0.25) + 0.06 * p.x, z = (p.index + 0.5) / count - 0.5;
        double y = 0.8 + 0.3 * p.luck;
        wg_vec3 left = {x - half * p.x, 0.75 * y, z - half * p.z};
        wg_vec3 right = {x + half * p.x, 0.75 * y, z + half * p.z};
        LEAF(s, PAINT(0xeccb62, .foot = 0.6), {x, -0.05, z}, right, {x + 0.1 * p.x, y, z + 0.1 * p.z}, left);
    }
}

static void vegetables(wg_shape *s)
{
    uint32_t color = wg_shape_is(s, "pumpkin squash") ? 0xe2842c : 0x9cc878;
    BOX(s, SOIL, {0.55, 0.25, 1}, {0, -0.19, 0});
    EACH_SIDE (side) {
        ROD(s, 0x4f8f45, {0.08, 0.25, 0.12}, {0, 0.05, 0.25 * side}, .sides = 6, .rough = 0.02);
        if (s->fine)
            ROD(s, color, {0.16, 0.08, 0.14}, {0, 0.15, 0.25 * side}, .sides = 6, .foot = 0.7);
    }
}

static void grave(wg_shape *s)
{
    BOX(s, 0x8f9088, {0.56, 0.9, 0.14}, {0, -0.2, 0}, .foot = 0.6, .solid = true);
    ROD(s, 0x8f9088, {0.28, 0.28, 0.13}, {0, 0.68, -0.065}, .turn = {90, 0, 0}, .sides = 10, .solid = true);
}

/* It is tall enough to stand on the ground beside a hall of two storeys, and be seen over its roof. */
static void belfry(wg_shape *s)
{
    const uint32_t stone = 0xc9bfab;
    BOX(s, stone, {3, 10.5, 3}, {0, -0.5, 0}, .foot = 0.75, .pattern = {1, 0.5, 0.5, 0.25}, .solid = true);
    BOX(s, MASONRY, {3.3, 0.25, 3.3}, {0, 10, 0});
    for (int i = 0; i < 4; i++)
        BOX(s, stone, {0.6, 2.2, 0.6}, {i % 2 ? 1.15 : -1.15, 10.25, i / 2 ? 1.15 : -1.15});
    ROD(s, BRASS, {0.6, 0.25, 1}, {0, 11, 0}, .sides = 8, .foot = 0.7);
    ROD(s, 0x66707e, {2.45, 0, 5.5}, {0, 12.4, 0}, .turn = {0, 45, 0}, .sides = 4, .foot = 0.8);
    BOX(s, DARK_WOOD, {1, 2.1, 0.06}, {0, 0, 1.5}, .pattern = {0.2, 3, 0, 0.4});
    BOX(s, IRON, {0.3, 1.1, 3.04}, {0, 6, 0});
    BOX(s, IRON, {3.04, 1.1, 0.3}, {0, 6, 0});
}

const wg_recipe wg_village[] = {
    {"fence picket paling railing", .draw = fence, .solid = WG_AS_BOX, .fit = WG_FIT_ABOVE_GROUND},
    {"drystone dyke", .draw = low_wall, .solid = WG_AS_BOX, .fit = WG_FIT_ABOVE_GROUND},
    {"milestone waymark", .draw = milestone, .solid = WG_AS_BOX, .fit = WG_FIT_ABOVE_GROUND},
    {"signpost fingerpost", .draw = signpost, .fit = WG_FIT_TRUNK},
    {"well", .draw = well, .fit = WG_FIT_ABOVE_GROUND},
    {"stall booth", .draw = stall, .solid = WG_AS_BOX},
    {"cart wagon", .draw = cart, .solid = WG_AS_BOX},
    {"haystack hay", .draw = haystack, .fit = WG_FIT_ABOVE_GROUND, .variety = 0.15},
    {"bale", .draw = bale, .solid = WG_AS_BOX, .variety = 0.15},
    {"scarecrow", .draw = scarecrow, .fit = WG_FIT_ABOVE_GROUND},
    {"wheat barley rye corn crop", .draw = grain, .variety = 0.15},
    {"cabbage lettuce vegetable pumpkin squash", .draw = vegetables, .variety = 0.15},
    {"grave gravestone headstone tombstone", .draw = grave, .solid = WG_AS_BOX, .fit = WG_FIT_ABOVE_GROUND,
     .variety = 0.2},
    {"belfry steeple", .draw = belfry, .fit = WG_FIT_ABOVE_GROUND},
    {0},
};
