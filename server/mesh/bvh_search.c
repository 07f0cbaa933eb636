#define WG_LANES 4
#include "server/mesh/bvh_nodes.h"

/* A bit for each triangle whose own box meets the given one. The leaf's box may be far larger than any of
 * theirs. */
static unsigned triangles_in(const wg_bvh_leaf *leaf, const wf low[3], const wf high[3])
{
    unsigned lanes = 0;
    for (size_t first = 0; first < WG_BVH_WIDTH; first += WG_LANES) {
        wi meets = {-1, -1, -1, -1};
        for (size_t axis = 0; axis < 3; axis++) {
            wf a = wf_load(leaf->corners[0][axis] + first);
            wf b = wf_load(leaf->corners[1][axis] + first);
            wf c = wf_load(leaf->corners[2][axis] + first);
            meets &= (wf_min(wf_min(a, b), c) <= high[axis]) & (wf_max(wf_max(a, b), c) >= low[axis]);
        }
        lanes |= wi_bits(meets) << first;
    }
    return lanes;
}

static void visit_each(const wg_bvh_leaf *leaf, unsigned lanes,
                       void (*visit)(void *context, uint32_t triangle), void *context)
{
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        if (lane == 0 || leaf->triangles[lane] != leaf->triangles[lane - 1])
            visit(context, leaf->triangles[lane]);
    }
}

bool wg_bvh_search(const wg_bvh *bvh, const wg_volume *box, void (*visit)(void *context, uint32_t triangle),
                   void *context)
{
    /* Rounding the box to floats loses no triangle, since it cannot carry a number past a float. */
    const wf low[] = {wf_all((float)box->min.x), wf_all((float)box->min.y), wf_all((float)box->min.z)};
    const wf high[] = {wf_all((float)box->max.x), wf_all((float)box->max.y), wf_all((float)box->max.z)};
    bool any = false;
    const wg_bvh_node *stack[WG_BVH_MOST_WAITING];
    stack[0] = bvh->root;
    for (size_t size = 1; size > 0;) {
        const wg_bvh_node *node = stack[--size];
        for (unsigned lanes = wg_bvh_children_in(node, low, high); lanes; lanes &= lanes - 1) {
            if (!wg_bvh_is_twig(bvh, node)) {
                stack[size++] = node->children[__builtin_ctz(lanes)];
                continue;
            }
            const wg_bvh_leaf *leaf = &node->leaves[__builtin_ctz(lanes)];
            unsigned inside = triangles_in(leaf, low, high);
            any |= inside != 0;
            if (visit)
                visit_each(leaf, inside, visit, context);
            else if (any)
                return true;
        }
    }
    return any;
}
