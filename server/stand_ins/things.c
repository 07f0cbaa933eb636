/* What people make that is neither furniture nor a machine: stores, tableware and ornaments. */
#include "server/stand_ins/recipes.h"

/* The sky, a mountain, a hill and the sun. */
static void landscape(wg_shape *s, uint32_t frame, double width, double height)
{
    double x = width / 2 - 0.05, y = height / 2 - 0.05;
    BOX(s, frame, {width, height, 0.03}, {0, -height / 2, 0.015});
    FACE(s, PAINT(0xa9d0e0), {-x, -y, 0.033}, {x, -y, 0.033}, {x, y, 0.033}, {-x, y, 0.033});
    FACE(s, PAINT(0x6f8596), {-x / 2, -y, 0.036}, {x, -y, 0.036}, {x, -y / 4, 0.036}, {x / 3, y / 2, 0.036});
    FACE(s, PAINT(0x5f9450), {-x, -y, 0.039}, {x / 2, -y, 0.039}, {-x / 2, 0, 0.039}, {-x, -y / 3, 0.039});
    ROD(s, 0xffdf80, {0.04, 0.04, 0.004}, {-x / 2, y / 2, 0.033}, .turn = {90, 0, 0}, .sides = 10);
}

static void picture(wg_shape *s)
{
    landscape(s, DARK_WOOD, 0.72, 0.54);
}

static void poster(wg_shape *s)
{
    landscape(s, LINEN, 0.55, 0.78);
}

static void tent(wg_shape *s)
{
    const double x = 1.25, y = 1.7, z = 1.3, hem = -0.15;
    const wg_shape_part *canvas = PAINT(0xe2894a, .foot = 0.75, .solid = true), *flap = PAINT(0xf0d9ac);
    EACH_SIDE (side) {
        LEAF(s, canvas, {side * x, hem, -z}, {side * x, hem, z}, {0, y, z}, {0, y, -z});
        LEAF(s, flap, {side * x, hem, z}, {side * 0.5, hem, z}, {0, y, z});
        ROD(s, DARK_WOOD, {0.035, 0.03, y + 0.4}, {0, -0.2, side * z}, .sides = 4);
    }
    LEAF(s, flap, {-x, hem, -z}, {x, hem, -z}, {0, y, -z});
}

static void crate(wg_shape *s)
{
    BOX(s, 0xbd935c, {0.84, 0.84, 0.84}, {0, 0, 0}, .foot = 0.7, .pattern = {3, 0.168, 0, 0.4});
    wg_shape_legs(s, 0x8f6a3e, (wg_vec3){0.8, 0.86, 0.8}, 0.09);
}

static void barrel(wg_shape *s)
{
    ROD(s, WOOD, {0.28, 0.35, 0.45}, {0, 0, 0}, .sides = 10, .foot = 0.7, .solid = true);
    ROD(s, WOOD, {0.35, 0.28, 0.45}, {0, 0.45, 0}, .sides = 10, .solid = true);
    ROD(s, IRON, {0.325, 0.325, 0.04}, {0, 0.2, 0}, .sides = 10);
    ROD(s, IRON, {0.325, 0.325, 0.04}, {0, 0.66, 0}, .sides = 10);
}

static void potted_plant(wg_shape *s)
{
    ROD(s, TERRACOTTA, {0.15, 0.22, 0.38}, {0, 0, 0}, .sides = 9, .foot = 0.7, .solid = true);
    ROD(s, DARK_WOOD, {0.02, 0.02, 0.6}, {0, 0.35, 0}, .sides = 4);
    AROUND (p, 4, 0.14)
        BLOB(s, 0x549446, {0.22, 0.25, 0.22}, {p.x, 0.75 + 0.5 * p.luck, p.z}, .rough = 0.04, .foot = 0.6);
}

static void wall_clock(wg_shape *s)
{
    ROD(s, IRON, {0.2, 0.2, 0.04}, {0, 0, 0}, .turn = {90, 0, 0}, .sides = 16);
    ROD(s, 0xffffff, {0.175, 0.175, 0.045}, {0, 0, 0}, .turn = {90, 0, 0}, .sides = 16);
    BOX(s, IRON, {0.014, 0.15, 0.004}, {0, 0, 0.048}, .turn = {0, 0, -60});
    BOX(s, IRON, {0.018, 0.1, 0.004}, {0, 0, 0.048}, .turn = {0, 0, 55});
}

static void calendar(wg_shape *s)
{
    BOX(s, 0xffffff, {0.36, 0.3, 0.01}, {0, -0.24, 0.005}, .pattern = {0.06, 0.06, 0, 0.5});
    BOX(s, 0xc2473c, {0.36, 0.16, 0.012}, {0, 0.06, 0.006});
}

/* Tall enough to clear a pitched roof. */
static void chimney(wg_shape *s)
{
    BOX(s, 0xa5624a, {0.62, 3, 0.62}, {0, 0, 0}, .pattern = {0.3, 0.14, 0.5, 0.3}, .solid = true);
    BOX(s, 0x8d8880, {0.78, 0.12, 0.78}, {0, 3, 0});
    ROD(s, TERRACOTTA, {0.15, 0.12, 0.3}, {0, 3.1, 0});
}

static void sack(wg_shape *s)
{
    ROD(s, 0xc8ae7d, {0.2, 0.26, 0.25}, {0, 0, 0}, .sides = 8, .foot = 0.6, .solid = true);
    ROD(s, 0xc8ae7d, {0.26, 0.05, 0.3}, {0, 0.25, 0}, .sides = 8, .solid = true);
    ROD(s, 0xb39868, {0.04, 0.1, 0.1}, {0, 0.54, 0}, .sides = 6, .rough = 0.01);
}

/* An open vessel, whose inside is a disc of another colour. */
static void vessel(wg_shape *s, uint32_t color, uint32_t inside, wg_vec3 size)
{
    ROD(s, color, size, {0, 0, 0}, .sides = 10, .foot = 0.75);
    ROD(s, inside, {0.84 * size.y, 0.84 * size.y, 0.002}, {0, size.z, 0}, .sides = 10);
}

static void basket(wg_shape *s)
{
    vessel(s, wg_shape_is(s, "bin") ? 0x62676c : 0xbd9556, 0x2e2924, (wg_vec3){0.12, 0.16, 0.34});
}

static void cup(wg_shape *s)
{
    vessel(s, CHINA, 0x4a2c18, (wg_vec3){0.034, 0.044, 0.095});
    BOX(s, CHINA, {0.035, 0.05, 0.012}, {0.052, 0.028, 0});
}

static void plate(wg_shape *s)
{
    vessel(s, 0x7fa3c4, CHINA, (wg_vec3){0.08, 0.125, 0.025});
}

static void bowl(wg_shape *s)
{
    vessel(s, WOOD, DARK_WOOD, (wg_vec3){0.07, 0.15, 0.07});
    AROUND (p, 3, 0.055)
        BLOB(s, p.index ? 0xc8402f : 0x9dbb45, {0.045, 0.042, 0.045}, {p.x, 0.09, p.z});
}

static void jug(wg_shape *s)
{
    uint32_t color = wg_shape_is(s, "bottle") ? 0x3f6f46 : 0x4f7f96;
    ROD(s, color, {0.055, 0.075, 0.11}, {0, 0, 0}, .sides = 8, .foot = 0.7);
    ROD(s, color, {0.075, 0.028, 0.08}, {0, 0.11, 0}, .sides = 8);
    ROD(s, color, {0.028, 0.038, 0.05}, {0, 0.19, 0}, .sides = 8);
}

static void bread(wg_shape *s)
{
    BOX(s, WOOD, {0.34, 0.015, 0.2}, {0, 0, 0});
    BLOB(s, 0xcf9a55, {0.14, 0.06, 0.08}, {0, 0.06, 0}, .foot = 0.7);
}

static void books(wg_shape *s)
{
    BOX(s, 0x35597a, {0.18, 0.035, 0.25}, {0, 0, 0});
    BOX(s, LINEN, {0.176, 0.023, 0.254}, {0.004, 0.006, 0});
    BOX(s, 0x8c3b34, {0.15, 0.03, 0.21}, {0, 0.035, 0}, .turn = {0, 14, 0});
}

static void papers(wg_shape *s)
{
    BOX(s, 0xe4e4dc, {0.21, 0.02, 0.3}, {0, 0, 0});
    BOX(s, 0xffffff, {0.21, 0.004, 0.3}, {0, 0.02, 0}, .turn = {0, -12, 0}, .pattern = {1, 0.03, 0, 0.25});
}

static void ingots(wg_shape *s)
{
    for (int layer = 0; layer < 3; layer++)
        for (int i = 0; i < 4 - layer; i++)
            BOX(s, 0xf0c040, {0.105, 0.065, 0.28}, {0.125 * (i - (3 - layer) / 2.0), 0.065 * layer, 0},
                .foot = 0.5, .glow = 0.15);
}

static void pallet(wg_shape *s)
{
    for (int i = -1; i <= 1; i++)
        BOX(s, 0x8f6a3e, {0.1, 0.11, 0.8}, {0.55 * i, 0, 0}, .solid = true);
    BOX(s, 0xbd935c, {1.2, 0.03, 0.8}, {0, 0.11, 0}, .pattern = {3, 0.16, 0, 0.7}, .solid = true);
}

static void firewood(wg_shape *s)
{
    for (int layer = 0; layer < 3; layer++) {
        for (int i = 0; i < 4 - layer; i++) {
            double x = 0.15 * (i - (3 - layer) / 2.0), y = 0.075 + 0.125 * layer;
            ROD(s, 0x6b5440, {0.075, 0.075, 0.4}, {x, y, -0.2}, .turn = {90, 0, 0}, .sides = 6,
                .solid = true);
            if (s->fine)
                ROD(s, 0xd2b383, {0.06, 0.06, 0.005}, {x, y, 0.2}, .turn = {90, 0, 0}, .sides = 6);
        }
    }
}

/* It lies above a floor piece, which stands 2 cm proud of its pivot. */
static void rug(wg_shape *s)
{
    static const uint32_t bands[] = {0x8a3630, 0xd8c394, 0x3d5470, 0x9c4338};
    for (int i = 0; i < 4; i++)
        BOX(s, bands[i], {2 - 0.18 * i, 0.026 + 0.002 * i, 1.4 - 0.18 * i}, {0, 0, 0});
    BOX(s, bands[1], {0.42, 0.034, 0.42}, {0, 0, 0}, .turn = {0, 45, 0});
}

static void mirror(wg_shape *s)
{
    BOX(s, STEEL, {0.5, 0.7, 0.02}, {0, -0.35, 0.01});
    BOX(s, 0xcfe6ee, {0.45, 0.65, 0.004}, {0, -0.325, 0.022}, .foot = 0.55, .glow = 0.15);
}

static void whiteboard(wg_shape *s)
{
    BOX(s, STEEL, {1.5, 1, 0.02}, {0, -0.5, 0.01});
    BOX(s, 0xffffff, {1.45, 0.95, 0.004}, {0, -0.475, 0.022});
    BOX(s, STEEL, {0.6, 0.02, 0.05}, {0, -0.5, 0.025});
    for (int i = 0; i < 4; i++) {
        BOX(s, 0x35597a, {0.5 - 0.12 * (i % 3), 0.015, 0.002},
            {-0.35 - 0.06 * (i % 3), 0.3 - 0.12 * i, 0.025});
        BOX(s, 0xc2473c, {0.07, 0.12 + 0.11 * i, 0.002}, {0.2 + 0.12 * i, -0.25, 0.025});
    }
}

static void extinguisher(wg_shape *s)
{
    bool on_wall = s->mounting == WG_MOUNTED_ON_WALL;
    double y = on_wall ? -0.26 : 0, z = on_wall ? 0.08 : 0;
    ROD(s, 0xc8281e, {0.075, 0.075, 0.4}, {0, y, z}, .sides = 8);
    ROD(s, 0xc8281e, {0.075, 0.02, 0.06}, {0, y + 0.4, z}, .sides = 8);
    BOX(s, IRON, {0.13, 0.06, 0.03}, {0, y + 0.46, z});
}

static void altar(wg_shape *s)
{
    BOX(s, 0x8d8880, {1.4, 0.14, 0.8}, {0, 0, 0}, .solid = true);
    BOX(s, 0xa39d92, {1.05, 0.6, 0.55}, {0, 0.14, 0}, .foot = 0.65, .pattern = {0.4, 0.2, 0.5, 0.3});
    BOX(s, 0xb8b2a6, {1.34, 0.16, 0.76}, {0, 0.74, 0}, .solid = true);
    BOX(s, 0x8a3630, {0.4, 0.4, 0.78}, {0, 0.505, 0});
}

const wg_recipe wg_things[] = {
    {"altar shrine", .draw = altar, .solid = WG_AS_BOX},
    {"picture painting", .draw = picture},
    {"poster banner", .draw = poster},
    {"tent", .draw = tent, .fit = WG_FIT_ABOVE_GROUND},
    {"crate box", .draw = crate, .solid = WG_AS_BOX, .variety = 0.2},
    {"barrel keg", .draw = barrel},
    {"plant pot vase", .draw = potted_plant},
    {"clock", .draw = wall_clock},
    {"calendar", .draw = calendar},
    {"chimney", .draw = chimney},
    {"sack bag", .draw = sack, .variety = 0.15},
    {"basket bucket bin", .draw = basket},
    {"cup mug", .draw = cup},
    {"plate dish", .draw = plate},
    {"bowl fruit", .draw = bowl},
    {"jug jar bottle", .draw = jug, .variety = 0.3},
    {"bread loaf", .draw = bread},
    {"book", .draw = books},
    {"paper folder", .draw = papers},
    {"gold ingot bullion", .draw = ingots},
    {"pallet", .draw = pallet, .solid = WG_AS_BOX},
    {"firewood woodpile", .draw = firewood, .solid = WG_AS_BOX},
    {"rug mat", .draw = rug, .variety = 0.2},
    {"mirror", .draw = mirror},
    {"whiteboard", .draw = whiteboard},
    {"extinguisher", .draw = extinguisher},
    {0},
};
