/* What the stages of building a tree share. Triangles are sorted into twigs, each twig shares its own out
 * among its leaves, and branches then join the twigs. */
#ifndef WG_BVH_STAGES_H
#define WG_BVH_STAGES_H

#define WG_LANES 4
#include "server/mesh/bvh_nodes.h"

enum { WG_TWIG_TRIANGLES = WG_BVH_WIDTH * WG_BVH_WIDTH };

/* Three lanes of each are used. */
typedef struct wg_bvh_box {
    wf low, high;
} wg_bvh_box;

static inline wg_bvh_box wg_bvh_no_box(void)
{
    return (wg_bvh_box){wf_all(INFINITY), wf_all(-INFINITY)};
}

static inline wg_bvh_box wg_bvh_joined(wg_bvh_box a, wg_bvh_box b)
{
    return (wg_bvh_box){wf_min(a.low, b.low), wf_max(a.high, b.high)};
}

static inline wg_bvh_box wg_bvh_box_with(wg_bvh_box box, wf point)
{
    return wg_bvh_joined(box, (wg_bvh_box){point, point});
}

/* Loads four floats and zeroes the fourth. That is safe for the last vertex too, since the corners follow
 * it. */
static inline wf wg_bvh_vertex(const wg_triangles *triangles, uint32_t vertex)
{
    return (wf)((wi)wf_load(triangles->vertices + vertex) & (wi){-1, -1, -1, 0});
}

/* Twice the middle of a triangle's box. The two halves of a quad often share that, and so stay together. */
static inline wf wg_bvh_middle(const wf corners[3])
{
    return wf_min(wf_min(corners[0], corners[1]), corners[2]) +
           wf_max(wf_max(corners[0], corners[1]), corners[2]);
}

static inline uint32_t wg_bvh_leaves_for(uint32_t triangles)
{
    return (triangles + WG_BVH_WIDTH - 1) / WG_BVH_WIDTH;
}

/* Gives a node the boxes of its children, and returns the box around them. */
static inline wg_bvh_box wg_bvh_set_boxes(wg_bvh_node *node, const wg_bvh_box *boxes, size_t count)
{
    wg_bvh_box all = wg_bvh_no_box();
    for (size_t lane = 0; lane < WG_BVH_WIDTH; lane++) {
        wg_bvh_box box = lane < count ? boxes[lane] : wg_bvh_no_box();
        for (size_t axis = 0; axis < 3; axis++) {
            node->planes[0][axis][lane] = box.low[axis];
            node->planes[1][axis][lane] = box.high[axis];
        }
        all = wg_bvh_joined(all, box);
    }
    return all;
}

typedef struct wg_bvh_twig {
    const uint64_t *members; /* a triangle's number is in the low half of each */
    uint32_t count;
    uint32_t node, first_leaf; /* its places in the tree's arrays */
    wg_bvh_box box;
} wg_bvh_twig;

/* Fills its node, its leaves and its `box`. Threads may fill different twigs at once. */
void wg_bvh_fill_twig(const wg_bvh *bvh, const wg_triangles *triangles, wg_bvh_twig *twig);

/* Fills fewer than `count` branches, and sets the root. It reorders `twigs`. */
void wg_bvh_join_twigs(wg_bvh *bvh, wg_bvh_twig *twigs, size_t count);

#endif
