#include "server/stand_ins/pieces.h"

#include "server/stand_ins/bridges.h"
#include "server/stand_ins/names.h"
#include "server/stand_ins/roofs.h"

#include <stdio.h>
#include <string.h>

enum { TIMBER = 0x5d402a };

/* Decks stand this proud of their pivots, so that they do not flicker against the ground or the walls' tops.
 */
static const double proud = 0.02;

static const double degrees_per_radian = 57.29577951308232;

/* What a piece is made of. */
typedef struct stuff {
    const char *words;
    uint32_t color;
    wg_pattern pattern;
    uint32_t trim; /* of skirting boards and the frames of openings; or 0 for no skirting */
    bool rustic;   /* half-timbered outside, with shutters */
} stuff;

static const stuff stuffs[] = {
    {"plaster timber partition", .color = 0xf0e6d0, .trim = TIMBER, .rustic = true},
    {"adobe clay terrace buttress", .color = 0xdba877, .trim = 0xb9835a},
    {"board plank wood stair", .color = 0xb58a58, .pattern = {2, 0.2, 0.5, 0.4}},
    {"post beam", .color = TIMBER},
    {"drywall", .color = 0xe6dcb4, .trim = 0x8a7a55},
    {"tiled tile", .color = 0xd5e9ea, .pattern = {0.25, 0.25, 0, 0.25}, .trim = 0x3f8fa3},
    {"pool", .color = 0x7cc3d3, .pattern = {0.5, 0.5, 0, 0.3}},
    {"carpet", .color = 0x9c9070, .pattern = {1, 1, 0, 0.08}},
    {"concrete steel duct", .color = 0x96958f, .pattern = {2, 1, 0, 0.25}, .trim = 0x55585c},
    {"flagstone stone vault", .color = 0xc9bfab, .pattern = {1, 0.5, 0.5, 0.25}},
    {"brick", .color = 0xa9614a, .pattern = {0.25, 0.125, 0.5, 0.35}, .trim = 0xd8d0c0},
    {"ceiling", .color = 0xe6e2d4, .pattern = {0.667, 0.667, 0, 0.3}},
    {"slate", .color = 0x66707e, .pattern = {0.333, 0.19, 0.5, 0.35}},
    {"shingle", .color = 0x9c5a44, .pattern = {0.333, 0.19, 0.5, 0.35}},
    {"pantile", .color = 0xbd6a42, .pattern = {0.25, 0.25, 0, 0.35}},
    {"thatch straw", .color = 0xc2a05a, .pattern = {0.05, 0.35, 0.5, 0.22}},
    {0},
};

static stuff stuff_of(const char *asset, wg_kind kind, bool indoors)
{
    /* In `pool_tiles` or `ceiling_tile` it is the start that tells, but wood is wood. */
    char start[WG_ASSET_MAX + 1];
    size_t size = strspn(asset, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    snprintf(start, sizeof start, "%.*s", (int)size, asset);
    const stuff *known = WG_GUESS(stuffs, wg_last_word_in("board plank", asset) ? "board" : start);
    if (!known)
        known = WG_GUESS(stuffs, asset);
    if (known)
        return *known;
    if (kind == WG_ROOF)
        return (stuff){.color = wg_color_of_name(asset, 0.2, 0.45)};
    const char *usual = kind == WG_FLOOR || kind == WG_STAIRS ? "plank"
                        : kind == WG_CORNER                   ? "post"
                        : indoors                             ? "drywall"
                                                              : "plaster";
    return *(const stuff *)WG_GUESS(stuffs, usual);
}

typedef struct piece {
    double module, height;
    double wall, deck; /* thicknesses, which are never 0 */
    double pillar;     /* its width */
    bool indoors;
    stuff stuff;
    uint32_t frame; /* the colour around its openings */
} piece;

/* A solid that is not drawn. `at` is the middle of its bottom. */
static void block(wg_shape *s, wg_vec3 size, wg_vec3 at)
{
    wg_shape_solid_point(s, (wg_vec3){at.x - size.x / 2, at.y, at.z - size.z / 2});
    wg_shape_solid_point(s, (wg_vec3){at.x + size.x / 2, at.y + size.y, at.z + size.z / 2});
    wg_shape_end_solid(s, WG_AS_BOX);
}

/* A stretch of wall around `x`. Hairlines would show between neighbours if it had ends, or did not overlap
 * them a little. */
static void stretch(wg_shape *s, const piece *p, double width, double x, double bottom, double top)
{
    double left = x - width / 2 - 0.001, right = x + width / 2 + 0.001, z = p->wall / 2;
    const wg_shape_part *paint =
        PAINT(p->stuff.color, .pattern = p->stuff.pattern, .ceiling = p->height - p->deck);
    FACE(s, paint, {left, bottom, z}, {right, bottom, z}, {right, top, z}, {left, top, z});
    FACE(s, paint, {right, bottom, -z}, {left, bottom, -z}, {left, top, -z}, {right, top, -z});
    FACE(s, PAINT(p->frame), {left, top, z}, {right, top, z}, {right, top, -z}, {left, top, -z});
    if (s->fine && p->stuff.trim && bottom == 0)
        BOX(s, p->stuff.trim, {width, 0.14, p->wall + 0.03}, {x, 0, 0});
}

/* Rooms have no corner pieces, so these fill the notch between two walls. Elsewhere they are hidden. */
static void end_posts(wg_shape *s, const piece *p)
{
    if (!s->fine || !p->indoors)
        return;
    EACH_SIDE (side)
        BOX(s, p->stuff.color, {p->wall - 0.02, p->height - 0.01, p->wall - 0.02},
            {side * p->module / 2, 0, 0}, .pattern = p->stuff.pattern, .ceiling = p->height - p->deck);
}

static void wall(wg_shape *s, const piece *p)
{
    end_posts(s, p);
    stretch(s, p, p->module, 0, 0, p->height);
    block(s, (wg_vec3){p->module, p->height, p->wall}, (wg_vec3){0, 0, 0});
}

static void wall_around(wg_shape *s, const piece *p, double width, double sill, double head)
{
    double jamb = (p->module - width) / 2, depth = p->wall + 0.06;
    end_posts(s, p);
    EACH_SIDE (side) {
        stretch(s, p, jamb, side * (width + jamb) / 2, 0, p->height);
        BOX(s, p->frame, {0.09, head - sill, depth}, {side * width / 2, sill, 0});
    }
    stretch(s, p, width, 0, head, p->height);
    BOX(s, p->frame, {width + 0.2, 0.11, depth + 0.01}, {0, head - 0.02, 0});
    if (sill > 0)
        stretch(s, p, width, 0, 0, sill);
}

static void door(wg_shape *s, const piece *p)
{
    double width = p->module * 0.55, head = p->height * 0.73, jamb = (p->module - width) / 2;
    wall_around(s, p, width, 0, head);
    EACH_SIDE (side)
        block(s, (wg_vec3){jamb, p->height, p->wall}, (wg_vec3){side * (width + jamb) / 2, 0, 0});
    block(s, (wg_vec3){width, p->height - head, p->wall}, (wg_vec3){0, head, 0});
}

static void window(wg_shape *s, const piece *p)
{
    double width = p->module * 0.48, sill = p->height * 0.33, head = p->height * 0.73;
    wall_around(s, p, width, sill, head);
    BOX(s, p->frame, {width + 0.24, 0.07, p->wall + 0.16}, {0, sill - 0.05, 0});
    BOX(s, p->frame, {0.04, head - sill, 0.04}, {0, sill, 0});
    BOX(s, p->frame, {width, 0.04, 0.035}, {0, (sill + head) / 2, 0});
    if (p->stuff.rustic)
        EACH_SIDE (side)
            BOX(s, 0x4f7d78, {width * 0.36, head - sill, 0.04},
                {side * width * 0.73, sill, p->wall / 2 + 0.02}, .pattern = {2, 0.12, 0, 0.3});
    block(s, (wg_vec3){p->module, p->height, p->wall}, (wg_vec3){0, 0, 0});
}

static void framing(wg_shape *s, const piece *p, bool braced)
{
    double z = p->wall / 2, across = p->module - 0.2, up = p->height - 0.2;
    BOX(s, TIMBER, {p->module, 0.2, 0.06}, {0, up, z});
    EACH_SIDE (side)
        BOX(s, TIMBER, {0.07, p->height, 0.05}, {side * (p->module / 2 - 0.035), 0, z});
    if (braced)
        EACH_SIDE (side)
            BOX(s, TIMBER, {0.12, hypot(across, up), 0.035 + 0.005 * side}, {side * across / 2, 0.05, z},
                .turn = {0, 0, side * atan2(across, up) * degrees_per_radian});
}

/* A solid between two values of x, whose side has these four corners. */
static void ramp(wg_shape *s, double left, double right, const wg_vec3 side[4])
{
    for (int i = 0; i < 8; i++)
        wg_shape_solid_point(s, (wg_vec3){i < 4 ? left : right, side[i % 4].y, side[i % 4].z});
    wg_shape_end_solid(s, WG_AS_HULL);
}

enum { STEPS = 6 }; /* in each flight; the landing is one more */

/* Engines let a body climb 45 degrees, and the usual kit's steps are steeper. So the ramps take what they
 * need from the landing, as long as a body can still turn there, and the lower one starts a step early. */
static void stair_solids(wg_shape *s, const piece *p, double rise)
{
    const double steepest = 0.965 /* 44 degrees */, least_landing = 0.55;
    double half = p->module / 2, level = (STEPS + 1) * rise;
    double run = wg_max(p->module * 0.65, wg_min(STEPS * rise / steepest, p->module - least_landing));
    double turn = half - run, toe = half + run / STEPS;
    ramp(s, -half, 0, (wg_vec3[]){{0, 0, toe}, {0, 0, half}, {0, level - rise, turn}, {0, level, turn}});
    block(s, (wg_vec3){p->module, rise, p->module - run}, (wg_vec3){0, level - rise, (turn - half) / 2});
    ramp(s, 0, half,
         (wg_vec3[]){
             {0, level, turn}, {0, level - rise, turn}, {0, p->height - rise, half}, {0, p->height, half}});
}

/* The beam under a flight. */
static void stringer(wg_shape *s, const piece *p, wg_vec3 from, wg_vec3 to)
{
    double up = to.y - from.y, along = to.z - from.z;
    BOX(s, p->stuff.color, {p->module / 3, hypot(up, along), p->module / 16}, from,
        .turn = {atan2(along, up) * degrees_per_radian, 0, 0}, .dim = 0.45);
}

/* Up the left side toward the back, across, and up the right side to the front again. */
static void stairs(wg_shape *s, const piece *p)
{
    double half = p->module / 2, landing = p->module * 0.35;
    double tread = (p->module - landing) / STEPS, rise = p->height / (2 * STEPS + 1);
    for (int i = 0; i < STEPS; i++) {
        double z = half - (i + 0.5) * tread;
        BOX(s, p->stuff.color, {half, rise, tread}, {-half / 2, i * rise, z}, .foot = 0.5);
        BOX(s, p->stuff.color, {half, rise, tread}, {half / 2, p->height - (i + 1) * rise, z}, .foot = 0.5);
    }
    BOX(s, p->stuff.color, {p->module, rise, landing}, {0, STEPS * rise, landing / 2 - half}, .foot = 0.5);
    BOX(s, p->indoors ? p->frame : TIMBER, {0.1, p->height, 0.1}, {0, 0, landing - half});
    if (s->fine) {
        double turn = landing - half;
        stringer(s, p, (wg_vec3){-half / 2, 0, half - tread},
                 (wg_vec3){-half / 2, STEPS * rise, turn - tread});
        stringer(s, p, (wg_vec3){half / 2, (STEPS + 0.5) * rise, turn - tread / 2},
                 (wg_vec3){half / 2, p->height - rise, half - tread});
    }
    stair_solids(s, p, rise);
}

/* A slab under the pivot: a floor to those above it, and a ceiling to those below. */
static void deck(wg_shape *s, const piece *p)
{
    double under = p->deck - 0.01;
    BOX(s, p->stuff.color, {p->module, under + proud, p->module}, {0, -under, 0},
        .pattern = p->stuff.pattern);
    if (s->fine && !p->indoors)
        BOX(s, p->stuff.color, {0.14, 0.12, p->module}, {p->module / 4, -under - 0.12, 0}, .dim = 0.65);
    block(s, (wg_vec3){p->module, under, p->module}, (wg_vec3){0, -under, 0});
}

static void ceiling(wg_shape *s, const piece *p)
{
    BOX(s, p->stuff.color, {p->module, p->deck / 2, p->module}, .pattern = p->stuff.pattern, .solid = true);
    if (s->fine && !p->indoors)
        BOX(s, TIMBER, {0.14, 0.12, p->module}, {p->module / 4, -0.12, 0});
}

static void pillar(wg_shape *s, const piece *p)
{
    BOX(s, p->stuff.color, {p->pillar, p->height - 0.01, p->pillar}, .pattern = p->stuff.pattern,
        .ceiling = p->height - p->deck, .solid = true);
    if (s->fine && p->stuff.trim)
        BOX(s, p->stuff.trim, {p->pillar + 0.03, 0.14, p->pillar + 0.03});
}

/* All of a roof has one covering, even if its pieces' names say nothing of it. */
static void pitched_roof(wg_shape *s, const wg_stand_in_spec *spec, const piece *p)
{
    stuff covering = stuff_of(spec->covering ? spec->covering : spec->asset, WG_ROOF, false);
    if (covering.pattern.joint == 0)
        covering.pattern = ((const stuff *)WG_GUESS(stuffs, "shingle"))->pattern;
    wg_roofing roofing = {
        .tile = p->module / 2,
        .rise = spec->size.rise,
        .wall = p->wall,
        .eaves = spec->eaves,
        .covering = {covering.color, .pattern = covering.pattern},
        .gable = {p->stuff.color, .pattern = p->stuff.pattern},
    };
    wg_draw_roof_piece(s, spec->kind, &roofing);
}

static void bridge(wg_shape *s, const wg_stand_in_spec *spec, const piece *p)
{
    bool is_masonry = wg_shape_is(s, "stone flagstone brick concrete");
    const wg_shape_part *masonry = PAINT(p->stuff.color, .pattern = p->stuff.pattern);
    wg_draw_bridge_piece(s, spec->kind, &spec->size, is_masonry ? masonry : NULL);
}

static void corner(wg_shape *s, const piece *p)
{
    BOX(s, p->stuff.color, {p->wall + 0.12, p->height + 2 * proud, p->wall + 0.12}, .solid = true);
}

static void parapet(wg_shape *s, const piece *p)
{
    BOX(s, p->stuff.color, {p->module + p->wall - 0.01, p->height / 4, p->wall}, .solid = true);
}

static const struct {
    void (*draw)(wg_shape *s, const piece *p);
    bool outer; /* it is part of a building's outer wall */
} classes[WG_KIND_COUNT] = {
    [WG_WALL] = {wall, .outer = true}, [WG_WINDOW] = {window, .outer = true},
    [WG_DOOR] = {door, .outer = true}, [WG_INNER_WALL] = {.draw = wall},
    [WG_INNER_DOOR] = {.draw = door},  [WG_FLOOR] = {.draw = deck},
    [WG_ROOF] = {.draw = deck},        [WG_CEILING] = {.draw = ceiling},
    [WG_CORNER] = {.draw = corner},    [WG_PARAPET] = {.draw = parapet},
    [WG_STAIRS] = {.draw = stairs},    [WG_PILLAR] = {.draw = pillar},
};

void wg_draw_piece(wg_shape *s, const wg_stand_in_spec *spec)
{
    piece p = {
        .module = spec->size.module,
        .height = spec->size.height,
        .wall = wg_max(spec->size.wall_thickness, 2 * proud),
        .deck = wg_max(spec->size.floor_thickness, proud),
        .pillar = spec->size.pillar_width,
        .indoors = spec->indoors,
        .stuff = stuff_of(spec->asset, spec->kind, spec->indoors),
    };
    p.frame = p.stuff.trim ? p.stuff.trim : p.stuff.color;
    if (p.stuff.rustic && classes[spec->kind].outer && !p.indoors)
        framing(s, &p,
                spec->kind == WG_WALL &&
                    wg_last_word_in("timber timbered halftimber halftimbered", spec->asset) > 0);
    if (wg_is_roof(spec->kind) && spec->kind != WG_ROOF)
        pitched_roof(s, spec, &p);
    else if (spec->kind == WG_DECK || spec->kind == WG_PIER || spec->kind == WG_RAIL)
        bridge(s, spec, &p);
    else
        classes[spec->kind].draw(s, &p);
}
