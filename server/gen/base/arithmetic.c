/* The arithmetic of formulas. It is in doubles, so that x and z keep their millimetres at the world's edge.
 * The compiler turns the plain loops into vectors, without changing a bit. */
#include "server/gen/base/lattice.h"

/* wg_calculate in each lane. Left to itself, GCC makes comparisons and blends of its minimums. */
static inline __attribute__((always_inline)) wh calculate_lanes(wg_step_kind kind, wh a, wh b)
{
    switch (kind) {
    case WG_STEP_ABS:
        return wh_max(a, -a);
    case WG_STEP_SQRT:
        return wh_sqrt(wh_max(a, wh_all(0)));
    case WG_STEP_FLOOR:
        for (size_t lane = 0; lane < WG_HALF_LANES; lane++)
            a[lane] = floor(a[lane]);
        return a;
    case WG_STEP_EASE:
        a = wh_min(wh_max(a, wh_all(0)), wh_all(1));
        return a * a * (3 - 2 * a);
    case WG_STEP_ADD:
        return a + b;
    case WG_STEP_SUBTRACT:
        return a - b;
    case WG_STEP_MULTIPLY:
        return a * b;
    case WG_STEP_DIVIDE:
        return wh_where((wh_mask)(b != 0), a / b);
    case WG_STEP_MIN:
        return wh_min(a, b);
    case WG_STEP_MAX:
        return wh_max(a, b);
    case WG_STEP_LESS:
        return wh_where((wh_mask)(a < b), wh_all(1));
    default:
        return wh_where((wh_mask)(a == b), wh_all(1));
    }
}

/* wg_step_scaled in each lane. */
static inline void store_scaled(double *to, wh values, double scale, double shift, bool may_overflow)
{
    values = values * scale + shift;
    if (may_overflow)
        values = wh_within(values, WG_LARGEST_VALUE);
    memcpy(to, &values, sizeof values);
}

/* `kind` is the step's. It and `may_overflow` are constants wherever this is inlined. */
static inline __attribute__((always_inline)) void calculate(wg_step_kind kind, const wg_step *step,
                                                            wg_values a, wg_values b, bool may_overflow,
                                                            size_t count, double *results)
{
    double scale = step->scale, shift = step->shift;
    if (!b.each || wg_step_operand_count(kind) == 1)
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i += WG_HALF_LANES)
            store_scaled(results + i, calculate_lanes(kind, wh_load(a.each + i), wh_all(b.all)), scale, shift,
                         may_overflow);
    else if (!a.each)
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i += WG_HALF_LANES)
            store_scaled(results + i, calculate_lanes(kind, wh_all(a.all), wh_load(b.each + i)), scale, shift,
                         may_overflow);
    else
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i += WG_HALF_LANES)
            store_scaled(results + i, calculate_lanes(kind, wh_load(a.each + i), wh_load(b.each + i)), scale,
                         shift, may_overflow);
}

void WG_KERNEL(calculate)(const wg_step *step, wg_values a, wg_values b, bool may_overflow, size_t count,
                          double *results)
{
    /* Unrolled, this is a copy of the loops for each kind. */
#pragma GCC unroll 16
    for (int each = WG_STEP_ABS; each <= WG_STEP_EQUAL; each++) {
        if (each != (int)step->kind || !wg_step_is_arithmetic((wg_step_kind)each))
            continue;
        if (may_overflow)
            calculate((wg_step_kind)each, step, a, b, true, count, results);
        else
            calculate((wg_step_kind)each, step, a, b, false, count, results);
    }
}

static inline double piece_at(const wg_spline_piece *piece, double value)
{
    double u = (value - piece->start) * piece->rate;
    return ((u * piece->cubic[3] + piece->cubic[2]) * u + piece->cubic[1]) * u + piece->cubic[0];
}

/* The piece that has the value, searching from one that had a value nearby. */
static inline size_t piece_of(const wg_spline *spline, double value, size_t piece)
{
    while (piece + 1 < spline->count && value >= spline->pieces[piece + 1].start)
        piece++;
    while (piece > 0 && value < spline->pieces[piece].start)
        piece--;
    return piece;
}

/* Neighbours mostly lie on one piece. So each run tries that of its first value, and mends it if any strayed.
 */
void WG_KERNEL(spline)(const wg_spline *spline, const double *values, size_t count, double *restrict results)
{
    enum { RUN = 64 };
    for (size_t first = 0, k = 0; first < count; first += RUN) {
        size_t end = first + RUN < count ? first + RUN : count;
        k = piece_of(spline, values[first], k);
        wg_spline_piece piece = spline->pieces[k];
        double least = k > 0 ? piece.start : -HUGE_VAL;
        double beyond = k + 1 < spline->count ? spline->pieces[k + 1].start : HUGE_VAL;
        int64_t strays = 0;
        for (size_t i = first; i < end; i++) {
            results[i] = piece_at(&piece, values[i]);
            strays += (values[i] < least) | (values[i] >= beyond);
        }
        for (size_t i = first; strays > 0 && i < end; i++) {
            k = piece_of(spline, values[i], k);
            results[i] = piece_at(&spline->pieces[k], values[i]);
        }
    }
}

void WG_KERNEL(widen)(const wg_step *step, const float *values, size_t count, double *results)
{
    double scale = step->scale, shift = step->shift;
    /* Noise and cells lie in 0..1, so most scalings cannot take them out of bounds. */
    if (fabs(scale) + fabs(shift) <= WG_LARGEST_VALUE)
        for (size_t i = 0; i < count; i++)
            results[i] = values[i] * scale + shift;
    else
        for (size_t i = 0; i < count; i++)
            results[i] = wg_step_scaled(values[i], scale, shift);
}

wg_bounds WG_KERNEL(narrow)(const double *values, size_t count, wg_bounds limits, float *results)
{
    for (size_t i = 0; i < count; i++)
        results[i] = (float)values[i];
    wf_store(results + count, wf_all(results[0]));
    wf least = wf_all(limits.max), most = wf_all(limits.min);
    for (size_t at = 0; at < count; at += WG_LANES) {
        wf value = wf_clamp(wf_load(results + at), limits.min, limits.max) + 0;
        least = wf_min(least, value);
        most = wf_max(most, value);
        wf_store(results + at, value);
    }
    return bounds_of_lanes(least, most);
}
