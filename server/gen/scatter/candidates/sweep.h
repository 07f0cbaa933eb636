/* What the kernels in roll_kernel.c and land_kernel.c are given. */
#ifndef WG_SWEEP_H
#define WG_SWEEP_H

#include "server/gen/scatter/candidates/candidate.h"

/* The slots of one target, level, face and try: one for each cell. */
typedef struct wg_sweep {
    uint16_t target;
    uint32_t key; /* without the cell's number */
    uint64_t seed;
    int32_t every;
    uint64_t highest; /* of the hashes that win their roll */

    /* Those that have won, row by row. Each array has room for all the cells, and for WG_MAX_LANES more. */
    uint64_t *slots;
    wg_cell_coord *cells;
    size_t count;
} wg_sweep;

#endif
