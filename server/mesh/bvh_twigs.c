/* A twig halves its triangles across their longest side until each part fits in a leaf. */
#include "server/mesh/bvh_stages.h"

#include <assert.h>

typedef struct twig_builder {
    wf corners[WG_TWIG_TRIANGLES][3];
    /* Where each lies in the twig, by axis. Its place in these arrays is in the low bits, so no two are
     * equal. */
    int16_t keys[WG_TWIG_TRIANGLES][4];
    uint32_t triangles[WG_TWIG_TRIANGLES];
    wg_bvh_leaf *leaves;
    wg_bvh_box boxes[WG_BVH_WIDTH];
    size_t leaf_count;
} twig_builder;

static void add_leaf(twig_builder *b, const uint8_t *members, uint32_t count)
{
    wg_bvh_leaf *leaf = &b->leaves[b->leaf_count];
    wg_bvh_box box = wg_bvh_no_box();
    for (uint32_t first = 0; first < WG_BVH_WIDTH; first += 4) {
        const wf *four[4];
        for (uint32_t i = 0; i < 4; i++) {
            uint8_t member = members[first + i < count ? first + i : count - 1];
            leaf->triangles[first + i] = b->triangles[member];
            four[i] = b->corners[member];
        }
        for (size_t corner = 0; corner < 3; corner++) {
            wf p = four[0][corner], q = four[1][corner], r = four[2][corner], s = four[3][corner];
            box = wg_bvh_joined(
                box, (wg_bvh_box){wf_min(wf_min(p, q), wf_min(r, s)), wf_max(wf_max(p, q), wf_max(r, s))});
            for (size_t axis = 0; axis < 3; axis++)
                wf_store(leaf->corners[corner][axis] + first, (wf){p[axis], q[axis], r[axis], s[axis]});
        }
    }
    b->boxes[b->leaf_count++] = box;
}

/* Each one's place is the number of keys below its own. For so few, that is quicker than a sort that
 * branches.
 */
static void sort_along(const twig_builder *b, size_t axis, uint8_t *members, uint32_t count)
{
    typedef int16_t eight_keys __attribute__((vector_size(16)));
    int16_t keys[WG_TWIG_TRIANGLES] = {0}, places[WG_TWIG_TRIANGLES];
    eight_keys repeated[WG_TWIG_TRIANGLES];
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = b->keys[members[i]][axis];
        repeated[i] = keys[i] + (eight_keys){0};
    }
    for (uint32_t first = 0; first < count; first += 16) {
        eight_keys own[2], below[2] = {{0}};
        memcpy(own, keys + first, sizeof own);
        for (uint32_t i = 0; i < count; i++) {
            below[0] -= own[0] > repeated[i];
            below[1] -= own[1] > repeated[i];
        }
        memcpy(places + first, below, sizeof below);
    }
    for (uint32_t i = 0; i < count; i++)
        members[places[i]] = (uint8_t)(keys[i] & (WG_TWIG_TRIANGLES - 1));
}

/* `size` is roughly that of the space that the members' middles take. */
static void add_leaves(twig_builder *b, uint8_t *members, uint32_t count, wf size)
{
    uint32_t leaves = wg_bvh_leaves_for(count);
    if (leaves <= 1) {
        add_leaf(b, members, count);
        return;
    }
    size_t axis = size[1] > size[0];
    axis = size[2] > size[axis] ? 2 : axis;
    sort_along(b, axis, members, count);
    size[axis] /= 2;
    uint32_t half = count * (leaves / 2) / leaves; /* so that the two need no more leaves than the whole */
    add_leaves(b, members, half, size);
    add_leaves(b, members + half, count - half, size);
}

/* Returns the size of the space that the middles take. */
static wf find_keys(twig_builder *b, uint32_t count)
{
    enum { STEPS = INT16_MAX / WG_TWIG_TRIANGLES };
    typedef int16_t four_keys __attribute__((vector_size(8)));
    wf middles[WG_TWIG_TRIANGLES];
    wg_bvh_box box = wg_bvh_no_box();
    for (uint32_t i = 0; i < count; i++) {
        middles[i] = wg_bvh_middle(b->corners[i]);
        box = wg_bvh_box_with(box, middles[i]);
    }
    wf scale = (float)STEPS / (box.high - box.low + 1e-30F);
    for (int32_t i = 0; i < (int32_t)count; i++) {
        four_keys keys = __builtin_convertvector(
            wi_from((middles[i] - box.low) * scale) * WG_TWIG_TRIANGLES + i, four_keys);
        memcpy(b->keys[i], &keys, sizeof keys);
    }
    return box.high - box.low;
}

void wg_bvh_fill_twig(const wg_bvh *bvh, const wg_triangles *triangles, wg_bvh_twig *twig)
{
    assert(twig->count > 0 && twig->count <= WG_TWIG_TRIANGLES);
    twig_builder b;
    b.leaves = bvh->leaves + twig->first_leaf;
    b.leaf_count = 0;
    uint8_t members[WG_TWIG_TRIANGLES] = {0};
    wf anchor = {(float)bvh->anchor.x, (float)bvh->anchor.y, (float)bvh->anchor.z};
    for (uint32_t i = 0; i < twig->count; i++) {
        members[i] = (uint8_t)i;
        b.triangles[i] = (uint32_t)twig->members[i];
        for (size_t corner = 0; corner < 3; corner++)
            b.corners[i][corner] =
                wg_bvh_vertex(triangles, triangles->corners[b.triangles[i]][corner]) - anchor;
    }
    add_leaves(&b, members, twig->count, find_keys(&b, twig->count));
    assert(b.leaf_count == wg_bvh_leaves_for(twig->count));
    bvh->nodes[twig->node].leaves = b.leaves;
    twig->box = wg_bvh_set_boxes(&bvh->nodes[twig->node], b.boxes, b.leaf_count);
}
