/* For rows of floats, with one for each sample of a grid. */
#ifndef WG_FLOAT_ROWS_H
#define WG_FLOAT_ROWS_H

#include "proto/base/arena.h"
#include "server/gen/base/kernels.h"

static inline float wg_lower(float a, float b)
{
    return a < b ? a : b;
}

static inline float wg_higher(float a, float b)
{
    return a > b ? a : b;
}

/* With WG_MAX_LANES more, for the kernels. NULL if memory runs out. */
static inline float *wg_filled(wg_arena *arena, size_t count, float value)
{
    count += WG_MAX_LANES;
    float *values = WG_ARRAY(arena, float, count);
    for (size_t i = 0; values && i < count; i++)
        values[i] = value;
    return values;
}

#endif
