/* The test is that of Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013): shear space so
 * that the ray runs along an axis, and ask on which side of each edge it passes. A vertex is sheared to the
 * same bits in every triangle that has it, so neighbours agree about their edge.
 *
 * This file is compiled once for each number of lanes. */
#include "server/mesh/bvh_nodes.h"

#if WG_LANES == 8
#define CAST wg_bvh_cast_8
#else
#define CAST wg_bvh_cast_4
#endif

/* ---- Triangles ---- */

typedef struct triangle_caster {
    const wg_bvh_ray *ray;
    wg_bvh_hit *hit;
    size_t x, y, z;         /* the axes of sheared space; the ray runs along z */
    wf origin[3], shear[2]; /* in that order */
} triangle_caster;

static inline void aim_at_triangles(triangle_caster *c, const wg_bvh_ray *ray)
{
    static const uint8_t axes[] = {0, 1, 2, 0, 1};
    const float *d = ray->direction;
    c->z = fabsf(d[1]) > fabsf(d[0]);
    c->z = fabsf(d[2]) > fabsf(d[c->z]) ? 2 : c->z;
    size_t mirrored = (d[c->z] < 0) != ray->from_behind;
    c->x = axes[c->z + 1 + mirrored];
    c->y = axes[c->z + 2 - mirrored];
    c->origin[0] = wf_all(ray->origin[c->x]);
    c->origin[1] = wf_all(ray->origin[c->y]);
    c->origin[2] = wf_all(ray->origin[c->z]);
    c->shear[0] = wf_all(d[c->x] / d[c->z]);
    c->shear[1] = wf_all(d[c->y] / d[c->z]);
}

typedef struct sheared {
    wf x, y, z;
} sheared;

static wg_vec3 corner_of(const wg_bvh_leaf *leaf, size_t corner, size_t lane)
{
    const float(*at)[WG_BVH_WIDTH] = leaf->corners[corner];
    return (wg_vec3){at[0][lane], at[1][lane], at[2][lane]};
}

/* A product of floats is exact in a double, so here the signs are the true ones. `s` holds the leaf's
 * lanes from `first` on. */
static void test_exactly(const triangle_caster *c, const wg_bvh_leaf *leaf, size_t first, const sheared s[3],
                         size_t lane)
{
    double u = (double)s[2].x[lane] * s[1].y[lane] - (double)s[2].y[lane] * s[1].x[lane];
    double v = (double)s[0].x[lane] * s[2].y[lane] - (double)s[0].y[lane] * s[2].x[lane];
    double w = (double)s[1].x[lane] * s[0].y[lane] - (double)s[1].y[lane] * s[0].x[lane];
    if (u < 0 || v < 0 || w < 0 || u + v + w == 0)
        return;
    double share = 1 / (u + v + w);
    double t = (u * s[0].z[lane] + v * s[1].z[lane] + w * s[2].z[lane]) * share / c->ray->direction[c->z];
    wg_bvh_hit *hit = c->hit;
    uint32_t triangle = leaf->triangles[first + lane];
    if (t <= c->ray->from || t > hit->t || (t == hit->t && triangle >= hit->triangle))
        return;
    wg_vec3 a = corner_of(leaf, 0, first + lane);
    wg_vec3 ab = wg_vec3_sub(corner_of(leaf, 1, first + lane), a);
    wg_vec3 ac = wg_vec3_sub(corner_of(leaf, 2, first + lane), a);
    wg_vec3 cross = wg_vec3_cross(ab, ac);
    if (wg_vec3_dot(cross, cross) == 0)
        return;
    wg_vec3 within = wg_vec3_add(wg_vec3_scale(ab, v * share), wg_vec3_scale(ac, w * share));
    *hit = (wg_bvh_hit){t, wg_vec3_add(a, within), cross, triangle};
}

static inline void test_leaf(const triangle_caster *c, const wg_bvh_leaf *leaf)
{
    for (size_t first = 0; first < WG_BVH_WIDTH; first += WG_LANES) {
        sheared s[3];
        for (size_t i = 0; i < 3; i++) {
            s[i].z = wf_load(leaf->corners[i][c->z] + first) - c->origin[2];
            s[i].x = wf_load(leaf->corners[i][c->x] + first) - c->origin[0] - c->shear[0] * s[i].z;
            s[i].y = wf_load(leaf->corners[i][c->y] + first) - c->origin[1] - c->shear[1] * s[i].z;
        }
        /* Rounding can make unequal products equal, but cannot swap them. */
        wi likely = (s[2].x * s[1].y >= s[2].y * s[1].x) & (s[0].x * s[2].y >= s[0].y * s[2].x) &
                    (s[1].x * s[0].y >= s[1].y * s[0].x);
        for (unsigned lanes = wi_bits(likely); lanes; lanes &= lanes - 1)
            test_exactly(c, leaf, first, s, (size_t)__builtin_ctz(lanes));
    }
}

/* ---- Boxes ---- */

/* How a ray crosses the planes of one axis. */
typedef struct crosser {
    size_t axis, near_side;
    wf starts[2]; /* the origin as the near and the far planes see it, which pads every box */
    wf inverse;   /* of the direction */
} crosser;

static inline crosser crosser_of(const wg_bvh_ray *ray, size_t axis, float pad)
{
    float inverse = 1 / (fabsf(ray->direction[axis]) < 1e-20F ? 1e-20F : ray->direction[axis]);
    float origin = ray->origin[axis], shift = copysignf(pad, inverse);
    return (crosser){axis, inverse < 0, {wf_all(origin + shift), wf_all(origin - shift)}, wf_all(inverse)};
}

/* The t of the near (0) or the far (1) planes of a node's boxes, from the lane `first` on. */
static inline wf crossing(const crosser *c, const wg_bvh_node *node, size_t first, size_t far)
{
    return (wf_load(node->planes[c->near_side ^ far][c->axis] + first) - c->starts[far]) * c->inverse;
}

/* A ray as boxes see it. One along an axis, as most of those of rules are, is itself a thin box, which is
 * quicker to test. */
typedef struct box_caster {
    bool is_along_axis;
    crosser axes[3]; /* or only that of its axis */
    wf from;
    wf low[3], high[3];
} box_caster;

static inline void aim_at_boxes(box_caster *p, const triangle_caster *c, const wg_bvh *bvh)
{
    const wg_bvh_ray *ray = c->ray;
    const float *o = ray->origin, *d = ray->direction;
    /* More than all the rounding in any test, so that no box hides a triangle that would be hit. */
    float pad = 0x1p-20F * (bvh->extent + fabsf(o[0]) + fabsf(o[1]) + fabsf(o[2]));
    if (!p->is_along_axis) {
        p->from = wf_all((float)ray->from);
        for (size_t axis = 0; axis < 3; axis++)
            p->axes[axis] = crosser_of(ray, axis, pad);
        return;
    }
    p->axes[0] = crosser_of(ray, c->z, pad);
    wf first = wf_all((float)ray->from * d[c->z]), last = wf_all((float)ray->to * d[c->z]);
    for (size_t axis = 0; axis < 3; axis++) {
        p->low[axis] = o[axis] - pad + (axis == c->z ? wf_min(first, last) : wf_all(0));
        p->high[axis] = o[axis] + pad + (axis == c->z ? wf_max(first, last) : wf_all(0));
    }
}

/* Returns a bit for each child that the ray meets, and gives each a t before which it is not entered. */
static inline unsigned test_node(const box_caster *p, const wg_bvh_node *node, float to, float *entries)
{
    if (p->is_along_axis) {
        for (size_t first = 0; first < WG_BVH_WIDTH; first += WG_LANES)
            wf_store(entries + first, crossing(&p->axes[0], node, first, 0));
        return wg_bvh_children_in(node, p->low, p->high);
    }
    unsigned lanes = 0;
    for (size_t first = 0; first < WG_BVH_WIDTH; first += WG_LANES) {
        wf near[3], far[3];
        for (size_t axis = 0; axis < 3; axis++) {
            near[axis] = crossing(&p->axes[axis], node, first, 0);
            far[axis] = crossing(&p->axes[axis], node, first, 1);
        }
        wf entry = wf_max(wf_max(near[0], near[1]), wf_max(near[2], p->from));
        wf_store(entries + first, entry);
        lanes |= wi_bits(entry <= wf_min(wf_min(far[0], far[1]), wf_min(far[2], wf_all(to)))) << first;
    }
    return lanes;
}

/* ---- The walk ---- */

static inline void prefetch(const void *start, size_t size)
{
    for (size_t offset = 0; offset < size; offset += 64)
        __builtin_prefetch((const char *)start + offset);
}

typedef struct waiting {
    const wg_bvh_node *node;
    float entry;
} waiting;

/* Returns the nearest of some children, and leaves the others on the stack with the nearer on top. */
static inline waiting nearest_child(const wg_bvh_node *branch, unsigned lanes, const float *entries,
                                    waiting **top)
{
    waiting nearest = {branch->children[__builtin_ctz(lanes)], entries[__builtin_ctz(lanes)]};
    prefetch(nearest.node, sizeof *nearest.node);
    for (waiting *bottom = *top; (lanes &= lanes - 1);) {
        waiting other = {branch->children[__builtin_ctz(lanes)], entries[__builtin_ctz(lanes)]};
        prefetch(other.node, sizeof *other.node);
        waiting later = other.entry < nearest.entry ? nearest : other;
        nearest = other.entry < nearest.entry ? other : nearest;
        waiting *place = (*top)++;
        for (; place > bottom && place[-1].entry < later.entry; place--)
            *place = place[-1];
        *place = later;
    }
    return nearest;
}

/* Some of the leaves of one twig. */
typedef struct leaf_set {
    const wg_bvh_leaf *leaves;
    unsigned lanes;
} leaf_set;

static inline leaf_set fetch_leaves(const wg_bvh_node *twig, unsigned lanes)
{
    for (unsigned rest = lanes; rest; rest &= rest - 1)
        prefetch(&twig->leaves[__builtin_ctz(rest)], sizeof *twig->leaves);
    return (leaf_set){twig->leaves, lanes};
}

/* Returns the t of the nearest hit so far, or else of the ray's end. */
static inline float test_leaves(const triangle_caster *c, leaf_set set)
{
    for (; set.lanes; set.lanes &= set.lanes - 1)
        test_leaf(c, &set.leaves[__builtin_ctz(set.lanes)]);
    return (float)c->hit->t;
}

/* In a large tree, most of a ray's time goes to waiting for memory. So a twig's leaves are only asked for at
 * first, and are tested once the next node has asked for its own children. */
static inline __attribute__((always_inline)) void walk(const triangle_caster *c, const wg_bvh *bvh,
                                                       bool is_along_axis)
{
    box_caster p;
    p.is_along_axis = is_along_axis;
    aim_at_boxes(&p, c, bvh);
    float to = (float)c->hit->t;
    waiting stack[WG_BVH_MOST_WAITING], *top = stack;
    leaf_set due = {0};
    for (const wg_bvh_node *node = bvh->root;;) {
        float entries[WG_BVH_WIDTH];
        unsigned lanes = test_node(&p, node, to, entries);
        if (lanes && wg_bvh_is_twig(bvh, node)) {
            leaf_set coming = fetch_leaves(node, lanes);
            to = test_leaves(c, due);
            due = coming;
        } else if (lanes) {
            waiting nearest = nearest_child(node, lanes, entries, &top);
            node = nearest.node;
            if (!due.lanes)
                continue;
            to = test_leaves(c, due);
            due.lanes = 0;
            if (nearest.entry <= to)
                continue;
        }
        while (top > stack && top[-1].entry > to)
            top--;
        if (top == stack)
            break;
        node = (--top)->node;
    }
    test_leaves(c, due);
}

bool CAST(const wg_bvh *bvh, const wg_bvh_ray *ray, wg_bvh_hit *hit)
{
    triangle_caster c;
    c.ray = ray;
    c.hit = hit;
    hit->t = ray->to;
    hit->triangle = UINT32_MAX;
    aim_at_triangles(&c, ray);
    /* A copy of the walk for each case keeps its vectors in registers. */
    if (ray->direction[c.x] == 0 && ray->direction[c.y] == 0)
        walk(&c, bvh, true);
    else
        walk(&c, bvh, false);
    return hit->triangle != UINT32_MAX;
}

#if WG_LANES == 4
bool wg_bvh_cast(const wg_bvh *bvh, const wg_bvh_ray *ray, wg_bvh_hit *hit)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return wg_bvh_cast_8(bvh, ray, hit);
#endif
    return wg_bvh_cast_4(bvh, ray, hit);
}
#endif
