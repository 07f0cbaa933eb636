/* The inside of a tree, for the files that build it and walk it. Set WG_LANES before including it. */
#ifndef WG_BVH_NODES_H
#define WG_BVH_NODES_H

#include "proto/base/wide.h"
#include "server/mesh/bvh.h"

enum {
    WG_BVH_WIDTH = 8,
    /* Deeper than this, branches only halve their twigs, of which there are fewer than 2^32. */
    WG_BVH_FREE_DEPTH = 16,
    /* On the way down, each branch leaves all but one of its children waiting. */
    WG_BVH_MOST_WAITING = (WG_BVH_FREE_DEPTH + 32) * (WG_BVH_WIDTH - 1) + 1,
};

/* Up to eight triangles. The unused lanes repeat the last. */
typedef struct wg_bvh_leaf {
    _Alignas(64) float corners[3][3][WG_BVH_WIDTH]; /* by corner, then axis */
    uint32_t triangles[WG_BVH_WIDTH];
} wg_bvh_leaf;

/* The boxes of up to eight children. An unused lane has a box with its low above its high, which nothing
 * meets. */
typedef struct wg_bvh_node {
    _Alignas(64) float planes[2][3][WG_BVH_WIDTH]; /* low and high, by axis */
    union {
        const struct wg_bvh_node *children[WG_BVH_WIDTH]; /* of a branch */
        const wg_bvh_leaf *leaves;                        /* of a twig, side by side */
    };
} wg_bvh_node;

static inline bool wg_bvh_is_twig(const wg_bvh *bvh, const wg_bvh_node *node)
{
    return node < bvh->branches;
}

/* A bit for each child whose box meets the one from `low` to `high`, which are by axis. */
static inline unsigned wg_bvh_children_in(const wg_bvh_node *node, const wf low[3], const wf high[3])
{
    unsigned lanes = 0;
    for (size_t first = 0; first < WG_BVH_WIDTH; first += WG_LANES) {
        wi meets[3];
        for (size_t axis = 0; axis < 3; axis++)
            meets[axis] = (wf_load(node->planes[0][axis] + first) <= high[axis]) &
                          (wf_load(node->planes[1][axis] + first) >= low[axis]);
        lanes |= wi_bits(meets[0] & meets[1] & meets[2]) << first;
    }
    return lanes;
}

/* bvh_cast.c, by its number of lanes. Both give the same bits. */
bool wg_bvh_cast_4(const wg_bvh *bvh, const wg_bvh_ray *ray, wg_bvh_hit *hit);
bool wg_bvh_cast_8(const wg_bvh *bvh, const wg_bvh_ray *ray, wg_bvh_hit *hit); /* needs AVX2 */

#endif
