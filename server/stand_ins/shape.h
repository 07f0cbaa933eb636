/* Builds a shape of few triangles from boxes, rods, blobs and faces. Metres and degrees. */
#ifndef WG_STAND_IN_SHAPE_H
#define WG_STAND_IN_SHAPE_H

#include "server/stand_ins/hull.h"
#include "server/stand_ins/spec.h"

/* Three make a triangle, which runs anticlockwise from outside and is shaded flat. The last two are as in
 * wg_shape_part. */
typedef struct wg_shape_vertex {
    float position[3];
    float color[3];  /* linear, not sRGB */
    float finish[2]; /* glow and ceiling */
    float pattern[4];
} wg_shape_vertex;

static inline const wg_shape_vertex *wg_corners_in(const wg_buffer *buffer, size_t *count)
{
    *count = buffer->size / sizeof(wg_shape_vertex);
    return (const wg_shape_vertex *)(const void *)buffer->data;
}

enum { WG_MOST_SOLIDS = 3 };

/* What there is to a shape besides its triangles. */
typedef struct wg_traits {
    wg_hull solids[WG_MOST_SOLIDS]; /* what a body bumps into */
    size_t solid_count;
    wg_vec3 bulb;      /* where a light shines from */
    bool halo;         /* whether a glow is drawn around that */
    bool ground_color; /* its colours are multiplied by the ground's, and it is lit as the ground is */
    double variety;    /* how much its copies differ in tone */
} wg_traits;

/* Stretches what is drawn along each axis, and then moves it. */
typedef struct wg_resizing {
    wg_vec3 scale, shift;
    double trunk; /* multiplies the girth of the parts that are `solid` */
} wg_resizing;

wg_vec3 wg_resized(const wg_resizing *stretch, wg_vec3 point);

/* Running out of memory shows in `corners.failed`. */
typedef struct wg_shape {
    bool fine; /* false for the version that is seen from afar */
    const char *asset;
    wg_mounting mounting;
    wg_vec3
        size; /* that the world gives it, or 0. A recipe may choose its form by it, but need not fill it */
    bool round;
    const wg_resizing *stretch; /* or NULL */
    uint32_t color;             /* for what has none of its own, such as a lamp's glass */
    wg_buffer corners;
    wg_buffer solid_points; /* of wg_vec3: those of the solid that has not been ended */
    wg_traits traits;
} wg_shape;

/* Boards, tiles or bricks, which a shader draws. */
typedef struct wg_pattern {
    double width, height;
    double stagger; /* the shift of every other row, in widths */
    double joint;   /* how dark the joints are, from 0 to 1 */
} wg_pattern;

typedef struct wg_shape_part {
    uint32_t color; /* 0xRRGGBB */
    wg_vec3 size;
    wg_vec3 at;
    wg_vec3 turn;   /* about Z, then X, then Y, around `at` */
    double rough;   /* moves each corner by up to this much, and varies the faces' tones */
    double foot;    /* the brightness at its bottom, where its top has 1; or 0 for the same all over */
    double dim;     /* the share of its brightness that it loses */
    double glow;    /* the light that it gives, as a multiple of its colour */
    double ceiling; /* for a wall, which is darker toward the floor and toward this height */
    wg_pattern pattern;
    int sides;  /* of a rod; or 0 for the usual number */
    bool solid; /* it is part of the next solid */
} wg_shape_part;

/* `at` is the middle of its bottom. */
void wg_shape_box(wg_shape *shape, const wg_shape_part *part);

/* A cylinder or a cone that stands on `at`. `size` is its radius at the bottom, that at the top, and its
 * height. */
void wg_shape_rod(wg_shape *shape, const wg_shape_part *part);

/* An ellipsoid around `at`, whose radii are `size`. */
void wg_shape_blob(wg_shape *shape, const wg_shape_part *part);

/* A polygon that fans out from its first corner, seen from where they run anticlockwise. */
void wg_shape_face(wg_shape *shape, const wg_shape_part *part, const wg_vec3 *corners, size_t count);

/* The same, seen from both sides. */
void wg_shape_leaf(wg_shape *shape, const wg_shape_part *part, const wg_vec3 *corners, size_t count);

/* Four posts, which are solid, at the corners of `span`. */
void wg_shape_legs(wg_shape *shape, uint32_t color, wg_vec3 span, double thickness);

/* Whether its asset's name has one of these words. */
bool wg_shape_is(const wg_shape *shape, const char *words);

/* Adds a point to the next solid, without drawing anything. */
void wg_shape_solid_point(wg_shape *shape, wg_vec3 point);

typedef enum wg_solid_form { WG_AS_HULL, WG_AS_BOX } wg_solid_form;

/* Makes one solid around the solid parts and points since the last, if there are any. */
void wg_shape_end_solid(wg_shape *shape, wg_solid_form form);

/* Turns `v` as a part's `turn` does. */
wg_vec3 wg_rotated(wg_vec3 v, wg_vec3 turn);

/* One of several places on a circle, each a little out of line. */
typedef struct wg_spoke {
    int index;
    double x, z;
    double angle; /* from +Z */
    double luck;  /* in 0..1 */
} wg_spoke;

wg_spoke wg_spoke_of(int index, int count, double radius);

/* The words of recipes. The first three take a wg_shape_part: its colour, size and place, and then any other
 * fields by name. The next two take one, and then the corners. */
#define BOX(shape, ...) wg_shape_box(shape, &(wg_shape_part){.color = __VA_ARGS__})
#define ROD(shape, ...) wg_shape_rod(shape, &(wg_shape_part){.color = __VA_ARGS__})
#define BLOB(shape, ...) wg_shape_blob(shape, &(wg_shape_part){.color = __VA_ARGS__})
#define FACE(shape, part, ...) wg_shape_face(shape, part, WG_POINTS_OF(__VA_ARGS__))
#define LEAF(shape, part, ...) wg_shape_leaf(shape, part, WG_POINTS_OF(__VA_ARGS__))
#define PAINT(...) (&(wg_shape_part){.color = __VA_ARGS__})
#define AROUND(spoke, count, radius)                                            \
    for (wg_spoke spoke = wg_spoke_of(0, count, radius); spoke.index < (count); \
         spoke = wg_spoke_of(spoke.index + 1, count, radius))
#define EACH_SIDE(side) for (int side = -1; side <= 1; side += 2)

#define WG_POINTS_OF(...) (wg_vec3[]){__VA_ARGS__}, sizeof((wg_vec3[]){__VA_ARGS__}) / sizeof(wg_vec3)

#endif
