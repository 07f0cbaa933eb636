/* One rule's candidates, sorted into squares by their points. The squares are no smaller than a cell, or than
 * the reach of its spacing. */
#ifndef WG_BUCKETS_H
#define WG_BUCKETS_H

#include "server/gen/scatter/candidates/candidate.h"

/* Each list's entries are one more than a candidate's index, and it ends with 0. */
typedef struct wg_buckets {
    double min_x, min_z, per_metre;
    int32_t side;
    uint32_t *first[2]; /* of those that had been tried, and of the rest */
    uint32_t *next;
} wg_buckets;

/* False if memory runs out. */
bool wg_buckets_fill(wg_buckets *buckets, const wg_scatter *scatter);

/* A point beyond them all goes in the nearest. */
static inline wg_cell_coord wg_bucket_at(const wg_buckets *b, double x, double z)
{
    return (wg_cell_coord){(int32_t)wg_clamp((x - b->min_x) * b->per_metre, 0, b->side - 1),
                           (int32_t)wg_clamp((z - b->min_z) * b->per_metre, 0, b->side - 1)};
}

/* Goes through the candidates whose points are in a rectangle. */
typedef struct wg_bucket_walk {
    const wg_buckets *buckets;
    wg_candidate *candidates;
    wg_rect rect;
    wg_cells range;
    wg_cell_coord at;
    bool untried;
    uint32_t entry;
} wg_bucket_walk;

wg_bucket_walk wg_bucket_walk_start(const wg_buckets *buckets, const wg_scatter *scatter, wg_rect rect);

/* NULL at the end. Those that had been tried come first, since they are cheaper to judge. */
wg_candidate *wg_bucket_walk_next(wg_bucket_walk *walk);

#endif
