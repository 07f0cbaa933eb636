#include "server/stand_ins/roofs.h"

enum { FASCIA = 0x5d402a };

/* How far a covering lies above the surface that rays meet. That surface starts at the middle of a wall's
 * top, so with less the wall's outer edge and its posts would come through the eaves. */
static double lift_of(const wg_roofing *r)
{
    return 0.05 + (r->wall / 2 + 0.07) * r->rise / r->tile;
}

static double overhang_of(const wg_roofing *r)
{
    return r->wall / 2 + 0.35 * r->tile;
}

/* A solid whose `top` runs anticlockwise from above, and whose bottom is `depth` beneath that. `rims` has a
 * bit for each side that is in the open. The others stop short of the top, where they would show as
 * hairlines. */
static void slab(wg_shape *s, const wg_shape_part *paint, const wg_vec3 *top, size_t count, double depth,
                 unsigned rims)
{
    wg_vec3 bottom[4];
    for (size_t i = 0; i < count; i++) {
        wg_vec3 a = top[i], b = top[(i + 1) % count];
        wg_vec3 under_a = {a.x, a.y - depth, a.z}, under_b = {b.x, b.y - depth, b.z};
        bottom[count - 1 - i] = under_a;
        double short_by = rims >> i & 1 ? 0 : 0.6 * depth;
        if (s->fine)
            FACE(s, PAINT(FASCIA), {a.x, a.y - short_by, a.z}, under_a, under_b, {b.x, b.y - short_by, b.z});
        wg_shape_solid_point(s, a);
        wg_shape_solid_point(s, under_a);
    }
    wg_shape_face(s, paint, top, count);
    wg_shape_face(s, PAINT(FASCIA), bottom, count);
    wg_shape_end_solid(s, WG_AS_HULL);
}

enum { NO_RIM, LEFT_RIM = 1, FRONT_RIM = 2, RIGHT_RIM = 4, BACK_RIM = 8 };

typedef struct patch {
    double min_x, min_z, max_x, max_z;
    unsigned rims;
} patch;

/* Heights over the corners of a patch, named by its sides toward -X or +X, and -Z or +Z. */
typedef struct heights {
    double left_back, left_front, right_front, right_back;
} heights;

/* If it is not flat, it folds from its left back corner to its right front one. */
static void cover(wg_shape *s, const wg_roofing *r, const wg_shape_part *paint, patch at, heights h)
{
    double lift = lift_of(r), depth = lift + 0.02;
    const wg_vec3 top[] = {{at.min_x, h.left_back + lift, at.min_z},
                           {at.min_x, h.left_front + lift, at.max_z},
                           {at.max_x, h.right_front + lift, at.max_z},
                           {at.max_x, h.right_back + lift, at.min_z}};
    if (h.left_back + h.right_front == h.left_front + h.right_back) {
        slab(s, paint, top, 4, depth, at.rims);
    } else {
        slab(s, paint, top, 3, depth, at.rims & (LEFT_RIM | FRONT_RIM));
        slab(s, paint, (wg_vec3[]){top[0], top[2], top[3]}, 3, depth,
             (at.rims & (RIGHT_RIM | BACK_RIM)) >> 1);
    }
}

/* A wall without ends, like the one beneath it. `outline` runs anticlockwise from outside. */
static void gable(wg_shape *s, const wg_roofing *r, const wg_vec3 *outline, size_t count)
{
    wg_shape_part paint = r->gable;
    wg_vec3 front[4], back[4];
    for (size_t i = 0; i < count; i++) {
        front[i] = (wg_vec3){outline[i].x * 1.002, outline[i].y * 1.002, r->wall / 2};
        back[count - 1 - i] = (wg_vec3){front[i].x, front[i].y, -r->wall / 2};
    }
    paint.solid = true;
    wg_shape_face(s, &paint, front, count);
    wg_shape_face(s, &paint, back, count);
    wg_shape_end_solid(s, WG_AS_HULL);
}

/* The triangle on top of a gable, which is high toward `side`, and the verge that overhangs it. */
static void gable_top(wg_shape *s, const wg_roofing *r, int side)
{
    double half = r->tile / 2;
    gable(s, r, WG_POINTS_OF({-half, 0, 0}, {half, 0, 0}, {side * half, r->rise, 0}));

    /* It laps the verge below it. The lowest one meets the eave. */
    double out = overhang_of(r), on = r->eaves ? out : 0, low = -on * r->rise / r->tile;
    if (side > 0)
        cover(s, r, &r->covering, (patch){-half - on, 0, half, out, FRONT_RIM},
              (heights){low, low, r->rise, r->rise});
    else
        cover(s, r, &r->covering, (patch){-half, 0, half + on, out, FRONT_RIM},
              (heights){r->rise, r->rise, low, low});
}

static void ridge(wg_shape *s, const wg_roofing *r)
{
    double half = r->tile / 2, width = 0.14 * r->tile, top = 0.05, low = top - width * r->rise / r->tile;
    const wg_shape_part *paint = PAINT(r->covering.color, .dim = 0.35);
    cover(s, r, paint, (patch){-half, 0, half, width, FRONT_RIM}, (heights){top, low, low, top});
    cover(s, r, paint, (patch){-half, -width, half, 0, BACK_RIM}, (heights){low, top, top, low});
}

void wg_draw_roof_piece(wg_shape *s, wg_kind kind, const wg_roofing *r)
{
    double half = r->tile / 2, rise = r->rise, out = overhang_of(r), drop = -out * rise / r->tile;
    patch tile = {-half, -half, half, half, NO_RIM};
    switch (kind) {
    case WG_ROOF_SLOPE:
        cover(s, r, &r->covering, tile, (heights){rise, 0, 0, rise});
        break;
    case WG_ROOF_HIP:
        cover(s, r, &r->covering, tile, (heights){rise, 0, 0, 0});
        break;
    case WG_ROOF_VALLEY:
        cover(s, r, &r->covering, tile, (heights){rise, rise, 0, rise});
        break;
    case WG_EAVE:
        cover(s, r, &r->covering, (patch){-half, 0, half, out, FRONT_RIM}, (heights){0, drop, drop, 0});
        break;
    case WG_EAVE_CORNER:
        cover(s, r, &r->covering, (patch){0, 0, out, out, FRONT_RIM | RIGHT_RIM},
              (heights){0, drop, drop, drop});
        break;
    case WG_RIDGE:
        ridge(s, r);
        break;
    case WG_GABLE:
        gable(s, r, WG_POINTS_OF({-half, 0, 0}, {half, 0, 0}, {half, rise, 0}, {-half, rise, 0}));
        break;
    default:
        gable_top(s, r, kind == WG_GABLE_LEFT ? 1 : -1);
    }
}
