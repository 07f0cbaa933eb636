/* The steps that formulas are made of, and their arithmetic, which the compiler and the kernels share. */
#ifndef WG_STEP_H
#define WG_STEP_H

#include "proto/space/geometry.h"
#include "server/world/definition/landscape.h"

#include <math.h>

/* Results are held within this either way. The square of it is finite, so no step can make a NaN. */
#define WG_LARGEST_VALUE 1e30

typedef enum wg_step_kind {
    /* These have no operands. */
    WG_STEP_NUMBER,
    WG_STEP_X,
    WG_STEP_Z,
    WG_STEP_GIVEN,
    WG_STEP_BIOME,
    /* These have one. */
    WG_STEP_ABS,
    WG_STEP_SQRT,
    WG_STEP_FLOOR,
    WG_STEP_EASE, /* smoothstep from 0 to 1 */
    WG_STEP_CURVE,
    /* These have two. */
    WG_STEP_ADD,
    WG_STEP_SUBTRACT,
    WG_STEP_MULTIPLY, /* the second operand is not worked out where the first is all zeros */
    WG_STEP_DIVIDE,
    WG_STEP_MIN,
    WG_STEP_MAX,
    WG_STEP_LESS,
    WG_STEP_EQUAL,
    /* So have these, and they are the x and the z at which to look. */
    WG_STEP_NOISE,
    WG_STEP_CELLS,
    WG_STEP_PICTURE,
    WG_STEP_PRESENCE, /* 1 on a picture, and easing to 0 across its fade */
} wg_step_kind;

static inline size_t wg_step_operand_count(wg_step_kind kind)
{
    return kind < WG_STEP_ABS ? 0 : kind < WG_STEP_ADD ? 1 : 2;
}

/* The standard deviations of noise that reach 0 and 1. With the first it comes out evenly spread; with the
 * second its extremes are rare, so that peaks are not cut off flat. */
#define WG_EVEN_REACH 2.5F
#define WG_BELL_REACH 4.0F

typedef enum wg_noise_style { WG_NOISE_SMOOTH, WG_NOISE_RIDGED, WG_NOISE_BILLOWED } wg_noise_style;

typedef struct wg_styled_noise {
    wg_noise noise;
    wg_noise_style style;
    float reach; /* ridged noise has no use for it */
} wg_styled_noise;

typedef enum wg_cell_value { WG_CELL_DISTANCE, WG_CELL_EDGE, WG_CELL_RANDOM } wg_cell_value;

/* One point in each square of `size`, up to `jitter` of the way from its middle to its sides. A cell is all
 * that is nearest to one point. */
typedef struct wg_cell_pattern {
    double size, jitter;
    wg_cell_value value;
    uint64_t seed;
} wg_cell_pattern;

/* From `start` on, a curve is a cubic in (value - start) * rate, lowest power first. */
typedef struct wg_spline_piece {
    double start, rate;
    double cubic[4];
} wg_spline_piece;

/* The first piece and the last are level. */
typedef struct wg_spline {
    size_t count;
    wg_spline_piece pieces[];
} wg_spline;

typedef struct wg_step {
    wg_step_kind kind;
    uint16_t operands[2]; /* earlier steps */
    uint16_t uses;        /* as an operand, and one more if it is a result */
    double scale, shift;  /* see wg_step_scaled; 1 and 0 for all but noise, cells and arithmetic */
    union {
        double number;
        size_t index; /* a wg_given_kind, or a biome's id */
        const wg_spline *spline;
        const wg_styled_noise *noise;
        const wg_cell_pattern *cells;
        const wg_raster *picture;
        uint64_t bits; /* of any of those, to compare them */
    };
} wg_step;

static inline double wg_held_finite(double value)
{
    return wg_clamp(value, -WG_LARGEST_VALUE, WG_LARGEST_VALUE);
}

/* How every step ends. Half of a typical formula is multiplying by numbers and adding them, and this way they
 * take no pass of their own over the samples. */
static inline double wg_step_scaled(double value, double scale, double shift)
{
    return wg_held_finite(value * scale + shift);
}

/* A step of plain arithmetic, up to its scaling. Nothing here tells -0 from 0. */
static inline double wg_calculate(wg_step_kind kind, double a, double b)
{
    switch (kind) {
    case WG_STEP_ABS:
        return fabs(a);
    case WG_STEP_SQRT:
        return sqrt(wg_max(a, 0));
    case WG_STEP_FLOOR:
        return floor(a);
    case WG_STEP_EASE:
        a = wg_clamp(a, 0, 1);
        return a * a * (3 - 2 * a);
    case WG_STEP_ADD:
        return a + b;
    case WG_STEP_SUBTRACT:
        return a - b;
    case WG_STEP_MULTIPLY:
        return a * b;
    case WG_STEP_DIVIDE:
        return b == 0 ? 0 : a / b;
    case WG_STEP_MIN:
        return wg_min(a, b);
    case WG_STEP_MAX:
        return wg_max(a, b);
    case WG_STEP_LESS:
        return a < b ? 1.0 : 0.0;
    default:
        return a == b ? 1.0 : 0.0;
    }
}

static inline bool wg_step_is_arithmetic(wg_step_kind kind)
{
    return kind >= WG_STEP_ABS && kind <= WG_STEP_EQUAL && kind != WG_STEP_CURVE;
}

/* Whether a step of this kind often has one value all over a wide area. */
static inline bool wg_step_levels_off(wg_step_kind kind)
{
    return kind == WG_STEP_FLOOR || kind == WG_STEP_EASE || kind == WG_STEP_CURVE || kind == WG_STEP_BIOME ||
           kind == WG_STEP_PRESENCE || (kind >= WG_STEP_MIN && kind <= WG_STEP_EQUAL);
}

#endif
