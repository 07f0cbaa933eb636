/* Triangles are sorted along a Morton curve, and cut into twigs where the curve leaves a cube. That is
 * several times quicker than choosing by surface, which is left for the few branches above the twigs. */
#include "server/mesh/bvh_stages.h"

#include "proto/base/system.h"

#include <assert.h>

enum { AXIS_BITS = 10, DIGITS = 1 << AXIS_BITS, CODE_SHIFT = 32 };

/* Puts two zeros between each of the ten low bits. */
static wu spread(wu bits)
{
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

/* Gives each triangle its code, above its number. */
static void encode(const wg_triangles *triangles, const wg_volume *all, uint64_t *order)
{
    wg_vec3 size = wg_vec3_sub(all->max, all->min);
    const float last = (1 << AXIS_BITS) - 1;
    wf low = {(float)all->min.x, (float)all->min.y, (float)all->min.z};
    float scale = (float)(last / 2 / wg_max(wg_max(size.x, size.y), wg_max(size.z, 1e-30)));
    for (uint32_t i = 0; i < triangles->count; i++) {
        wf corners[3];
        for (size_t corner = 0; corner < 3; corner++)
            corners[corner] = wg_bvh_vertex(triangles, triangles->corners[i][corner]) - low;
        wu at = spread((wu)wi_from(wf_clamp(wg_bvh_middle(corners) * scale, 0, last)));
        order[i] = (uint64_t)(at[0] << 2 | at[2] << 1 | at[1]) << CODE_SHIFT | i;
    }
}

static size_t digit_of(uint64_t entry, int pass)
{
    return (entry >> (CODE_SHIFT + pass * AXIS_BITS)) % DIGITS;
}

/* A radix sort in three passes, from `from` into `to`. */
static void sort_by_code(uint64_t *from, uint64_t *to, size_t count)
{
    uint32_t starts[3][DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        for (int pass = 0; pass < 3; pass++)
            starts[pass][digit_of(from[i], pass) + 1]++;
    for (int pass = 0; pass < 3; pass++) {
        for (size_t digit = 1; digit < DIGITS; digit++)
            starts[pass][digit] += starts[pass][digit - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[pass][digit_of(from[i], pass)]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
}

/* Where the highest bit that differs among the codes turns to 1, or the middle if none differs. */
static uint32_t split_point(const uint64_t *order, uint32_t count)
{
    uint64_t differing = (order[0] ^ order[count - 1]) >> CODE_SHIFT;
    if (differing == 0)
        return count / 2;
    int bit = 63 - __builtin_clzll(differing) + CODE_SHIFT;
    uint32_t low = 0;
    for (; count > 1; count -= count / 2)
        low += order[low + count / 2] >> bit & 1 ? 0 : count / 2;
    return low + 1;
}

typedef struct twig_list {
    wg_buffer bytes;
    uint32_t count, leaf_count;
} twig_list;

static void cut_into_twigs(const uint64_t *order, uint32_t count, twig_list *twigs)
{
    if (count > WG_TWIG_TRIANGLES) {
        uint32_t front = split_point(order, count);
        cut_into_twigs(order, front, twigs);
        cut_into_twigs(order + front, count - front, twigs);
        return;
    }
    wg_bvh_twig twig = {order, count, .node = twigs->count++, .first_leaf = twigs->leaf_count};
    wg_buffer_append(&twigs->bytes, &twig, sizeof twig);
    twigs->leaf_count += wg_bvh_leaves_for(count);
}

/* The twigs that one thread fills. */
typedef struct share {
    const wg_bvh *bvh;
    const wg_triangles *triangles;
    wg_bvh_twig *first, *end;
    wg_thread thread;
} share;

static void fill_share(void *context)
{
    const share *self = context;
    for (wg_bvh_twig *twig = self->first; twig < self->end; twig++)
        wg_bvh_fill_twig(self->bvh, self->triangles, twig);
}

static void fill_twigs(const wg_bvh *bvh, const wg_triangles *triangles, wg_bvh_twig *twigs, size_t count)
{
    enum { SHARES = 4, WORTH_A_THREAD = 50000 };
    share shares[SHARES];
    for (size_t i = 0; i < SHARES; i++) {
        shares[i] = (share){bvh,
                            triangles,
                            twigs + count * i / SHARES,
                            twigs + count * (i + 1) / SHARES,
                            {.name = "wg-mesh", .run = fill_share, .argument = &shares[i]}};
        if (triangles->count / SHARES >= WORTH_A_THREAD)
            wg_thread_start(&shares[i].thread, &(wg_error){0});
    }
    for (share *one = shares; one < shares + SHARES; one++) {
        if (one->thread.started)
            wg_thread_join(&one->thread);
        else
            fill_share(one);
    }
}

static void measure(wg_bvh *bvh, const wg_triangles *triangles)
{
    wg_bvh_box all = wg_bvh_no_box();
    for (uint32_t i = 0; i < triangles->vertex_count; i++)
        all = wg_bvh_box_with(all, wg_bvh_vertex(triangles, i));
    bvh->bounds = (wg_volume){{all.low[0], all.low[1], all.low[2]}, {all.high[0], all.high[1], all.high[2]}};
    /* The difference of two floats is exact where neither is more than twice the other. */
    wi distant = (all.high <= 2 * all.low) | (all.low >= 2 * all.high);
    wf anchor = wf_pick(distant, all.low, wf_all(0));
    bvh->anchor = (wg_vec3){anchor[0], anchor[1], anchor[2]};
    wf far = wf_max(anchor - all.low, all.high - anchor);
    bvh->extent = (float)wg_max(wg_max(far[0], far[1]), far[2]);
}

/* Rays jump all over a large tree, so with small pages they would mostly wait for the page tables. */
static void *allocate(size_t count, size_t item_size)
{
    return wg_large_allocate(count * item_size, _Alignof(wg_bvh_node));
}

static bool make_tree(wg_bvh *bvh, const wg_triangles *triangles, const uint64_t *order)
{
    twig_list list = {0};
    cut_into_twigs(order, (uint32_t)triangles->count, &list);
    /* Most of the room for branches is never touched, and so takes no memory. */
    bvh->nodes = list.bytes.failed ? NULL : allocate(2 * (size_t)list.count, sizeof *bvh->nodes);
    bvh->leaves = bvh->nodes ? allocate(list.leaf_count, sizeof *bvh->leaves) : NULL;
    if (bvh->leaves) {
        wg_bvh_twig *twigs = (wg_bvh_twig *)list.bytes.data;
        bvh->branches = bvh->nodes + list.count;
        fill_twigs(bvh, triangles, twigs, list.count);
        wg_bvh_join_twigs(bvh, twigs, list.count);
    }
    wg_buffer_free(&list.bytes);
    return bvh->leaves != NULL;
}

bool wg_bvh_build(wg_bvh *bvh, const wg_triangles *triangles)
{
    assert(triangles->count > 0);
    *bvh = (wg_bvh){0};
    measure(bvh, triangles);
    uint64_t *unsorted = allocate(2 * triangles->count, sizeof *unsorted);
    if (!unsorted)
        return false;
    uint64_t *order = unsorted + triangles->count;
    encode(triangles, &bvh->bounds, unsorted);
    sort_by_code(unsorted, order, triangles->count);
    bool made = make_tree(bvh, triangles, order);
    wg_large_free(unsorted);
    return made;
}

void wg_bvh_free(wg_bvh *bvh)
{
    wg_large_free(bvh->nodes);
    wg_large_free(bvh->leaves);
}
