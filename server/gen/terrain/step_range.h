/* The range of a step's values, from those of its operands. Rounding never swaps the order of two results, so
 * the step's own arithmetic at the ends of those ranges bounds it exactly. */
#ifndef WG_STEP_RANGE_H
#define WG_STEP_RANGE_H

#include "server/world/definition/ranges.h"
#include "server/world/definition/step.h"

#define WG_ANY_VALUE ((wg_range){-WG_LARGEST_VALUE, WG_LARGEST_VALUE})

static inline wg_range wg_range_between(double a, double b)
{
    return (wg_range){wg_min(a, b), wg_max(a, b)};
}

/* wg_step_scaled. */
static inline wg_range wg_range_scaled(wg_range range, const wg_step *step)
{
    return wg_range_between(wg_step_scaled(range.min, step->scale, step->shift),
                            wg_step_scaled(range.max, step->scale, step->shift));
}

/* wg_calculate, and then the scaling. */
static inline wg_range wg_range_calculated(const wg_step *step, wg_range a, wg_range b)
{
    wg_step_kind kind = step->kind;
    if (kind == WG_STEP_DIVIDE && wg_range_holds(b, 0))
        return WG_ANY_VALUE;
    wg_range low = wg_range_between(wg_calculate(kind, a.min, b.min), wg_calculate(kind, a.min, b.max));
    wg_range high = wg_range_between(wg_calculate(kind, a.max, b.min), wg_calculate(kind, a.max, b.max));
    wg_range all = {wg_min(low.min, high.min), wg_max(low.max, high.max)};
    if (kind == WG_STEP_ABS && wg_range_holds(a, 0))
        all.min = 0;
    /* These two may be greatest between the ends: easing is rounded at several steps. */
    if (kind == WG_STEP_EQUAL && a.min <= b.max && b.min <= a.max)
        all = (wg_range){0, 1};
    if (kind == WG_STEP_EASE && a.max > 0 && a.min < 1)
        all = (wg_range){0, 1 + 1e-9};
    return wg_range_scaled(all, step);
}

#endif
