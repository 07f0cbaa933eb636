/* The test is that of Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013): shear space so
 * that the ray runs along an axis, and ask on which side of each edge it passes. A vertex is sheared to the
 * same bits in every triangle that has it, so neighbours agree about their edge. */
#include "server/mesh/bvh.h"

#define WG_LANES 4
#include "proto/base/wide.h"

/* The builder halves a span at most 30 times by its codes and 25 by its size, and each level leaves up to
 * three children waiting. */
enum { STACK_SIZE = 3 * (30 + 25) + WG_BVH_WIDTH };

typedef struct caster {
    wf inverse[3];          /* of the direction */
    wf starts[2][3];        /* the origin as the near and the far planes see it, which pads every box */
    size_t sides[3];        /* which plane is the near one */
    size_t x, y, z;         /* the axes of sheared space; the ray runs along z */
    wf origin[3], shear[2]; /* in that order */
    const wg_bvh_ray *ray;
    wg_bvh_hit *hit;
    wf from, to;
} caster;

static void aim(caster *c, const wg_bvh *bvh, const wg_bvh_ray *ray)
{
    wf origin = {ray->origin[0], ray->origin[1], ray->origin[2]};
    wf d = {ray->direction[0], ray->direction[1], ray->direction[2]};
    wf far = wf_max(origin, -origin);
    wf size = wf_max(d, -d);
    /* More than all the rounding in either test, so that no box hides a triangle that would be hit. */
    float pad = 0x1p-20F * (bvh->extent + far[0] + far[1] + far[2]);
    wf inverse = 1 / wf_pick(size < 1e-20F, wf_all(1e-20F), d);
    wf shift = wf_pick(inverse < 0, wf_all(-pad), wf_all(pad));
    for (size_t axis = 0; axis < 3; axis++) {
        c->inverse[axis] = wf_all(inverse[axis]);
        c->starts[0][axis] = wf_all((origin + shift)[axis]);
        c->starts[1][axis] = wf_all((origin - shift)[axis]);
        c->sides[axis] = inverse[axis] < 0;
    }
    c->z = size[1] > size[0];
    c->z = size[2] > size[c->z] ? 2 : c->z;
    size_t mirrored = (ray->direction[c->z] < 0) != ray->from_behind;
    c->x = (c->z + 1 + mirrored) % 3;
    c->y = (c->z + 2 - mirrored) % 3;
    c->origin[0] = wf_all(ray->origin[c->x]);
    c->origin[1] = wf_all(ray->origin[c->y]);
    c->origin[2] = wf_all(ray->origin[c->z]);
    c->shear[0] = wf_all(ray->direction[c->x] / ray->direction[c->z]);
    c->shear[1] = wf_all(ray->direction[c->y] / ray->direction[c->z]);
    c->from = wf_all((float)ray->from);
    c->to = wf_all((float)ray->to);
}

typedef struct sheared {
    wf x, y, z;
} sheared;

static wg_vec3 corner_of(const wg_bvh_leaf *leaf, size_t corner, int lane)
{
    const float(*at)[WG_BVH_WIDTH] = leaf->corners[corner];
    return (wg_vec3){at[0][lane], at[1][lane], at[2][lane]};
}

/* A product of floats is exact in a double, so here the signs are the true ones. */
static void test_exactly(caster *c, const wg_bvh_leaf *leaf, const sheared s[3], int lane)
{
    double u = (double)s[2].x[lane] * s[1].y[lane] - (double)s[2].y[lane] * s[1].x[lane];
    double v = (double)s[0].x[lane] * s[2].y[lane] - (double)s[0].y[lane] * s[2].x[lane];
    double w = (double)s[1].x[lane] * s[0].y[lane] - (double)s[1].y[lane] * s[0].x[lane];
    if (u < 0 || v < 0 || w < 0 || u + v + w == 0)
        return;
    double share = 1 / (u + v + w);
    double t = (u * s[0].z[lane] + v * s[1].z[lane] + w * s[2].z[lane]) * share / c->ray->direction[c->z];
    wg_bvh_hit *hit = c->hit;
    if (t <= c->ray->from || t > hit->t || (t == hit->t && leaf->triangles[lane] >= hit->triangle))
        return;
    wg_vec3 a = corner_of(leaf, 0, lane);
    wg_vec3 ab = wg_vec3_sub(corner_of(leaf, 1, lane), a);
    wg_vec3 ac = wg_vec3_sub(corner_of(leaf, 2, lane), a);
    wg_vec3 cross = wg_vec3_cross(ab, ac);
    if (wg_vec3_dot(cross, cross) == 0)
        return;
    wg_vec3 within = wg_vec3_add(wg_vec3_scale(ab, v * share), wg_vec3_scale(ac, w * share));
    *hit = (wg_bvh_hit){t, wg_vec3_add(a, within), cross, leaf->triangles[lane]};
    c->to = wf_all((float)t);
}

static inline void test_leaf(caster *c, const wg_bvh_leaf *leaf)
{
    sheared s[3];
    for (size_t i = 0; i < 3; i++) {
        s[i].z = wf_load(leaf->corners[i][c->z]) - c->origin[2];
        s[i].x = wf_load(leaf->corners[i][c->x]) - c->origin[0] - c->shear[0] * s[i].z;
        s[i].y = wf_load(leaf->corners[i][c->y]) - c->origin[1] - c->shear[1] * s[i].z;
    }
    /* Rounding can make unequal products equal, but cannot swap them. */
    wi likely = (s[2].x * s[1].y >= s[2].y * s[1].x) & (s[0].x * s[2].y >= s[0].y * s[2].x) &
                (s[1].x * s[0].y >= s[1].y * s[0].x);
    for (unsigned lanes = wi_bits(likely); lanes; lanes &= lanes - 1)
        test_exactly(c, leaf, s, __builtin_ctz(lanes));
}

/* Returns a bit for each child that the ray meets, and where it enters them. */
static inline unsigned test_node(const caster *c, const wg_bvh_node *node, wf *entry)
{
    wf near[3], far[3];
    for (size_t axis = 0; axis < 3; axis++) {
        size_t side = c->sides[axis];
        near[axis] = (wf_load(node->planes[side][axis]) - c->starts[0][axis]) * c->inverse[axis];
        far[axis] = (wf_load(node->planes[side ^ 1][axis]) - c->starts[1][axis]) * c->inverse[axis];
    }
    *entry = wf_max(wf_max(near[0], near[1]), wf_max(near[2], c->from));
    return wi_bits(*entry <= wf_min(wf_min(far[0], far[1]), wf_min(far[2], c->to)));
}

typedef struct waiting {
    uint32_t child;
    float entry;
} waiting;

static inline void prefetch(const wg_bvh *bvh, uint32_t child)
{
    const char *at = child & WG_BVH_LEAF ? (const char *)&bvh->leaves[child & ~WG_BVH_LEAF]
                                         : (const char *)&bvh->nodes[child];
    for (size_t offset = 0; offset < sizeof(wg_bvh_leaf); offset += 64)
        __builtin_prefetch(at + offset);
}

/* Goes down through the nearest children, and leaves the others on the stack. False if it meets no leaf. */
static inline bool descend(const wg_bvh *bvh, const caster *c, uint32_t *child, waiting **top)
{
    while (!(*child & WG_BVH_LEAF)) {
        const wg_bvh_node *node = &bvh->nodes[*child];
        wf entry;
        unsigned lanes = test_node(c, node, &entry);
        if (!lanes)
            return false;
        waiting nearest = {node->children[__builtin_ctz(lanes)], entry[__builtin_ctz(lanes)]};
        prefetch(bvh, nearest.child);
        for (waiting *bottom = *top; (lanes &= lanes - 1);) {
            waiting other = {node->children[__builtin_ctz(lanes)], entry[__builtin_ctz(lanes)]};
            prefetch(bvh, other.child);
            waiting later = other.entry < nearest.entry ? nearest : other;
            nearest = other.entry < nearest.entry ? other : nearest;
            waiting *place = (*top)++;
            for (; place > bottom && place[-1].entry < later.entry; place--)
                *place = place[-1];
            *place = later;
        }
        *child = nearest.child;
    }
    return true;
}

bool wg_bvh_cast(const wg_bvh *bvh, const wg_bvh_ray *ray, wg_bvh_hit *hit)
{
    caster c;
    aim(&c, bvh, ray);
    c.ray = ray;
    c.hit = hit;
    hit->t = ray->to;
    hit->triangle = UINT32_MAX;
    waiting stack[STACK_SIZE];
    stack[0] = (waiting){0, -INFINITY};
    for (waiting *top = stack + 1; top > stack;) {
        waiting next = *--top;
        if (next.entry <= c.to[0] && descend(bvh, &c, &next.child, &top))
            test_leaf(&c, &bvh->leaves[next.child & ~WG_BVH_LEAF]);
    }
    return hit->triangle != UINT32_MAX;
}

/* A bit for each triangle whose own box meets the given one. The leaf's box may be far larger than any of
 * theirs. */
static unsigned triangles_near(const wg_bvh_leaf *leaf, const float low[3], const float high[3])
{
    wi meets = {-1, -1, -1, -1};
    for (size_t axis = 0; axis < 3; axis++) {
        wf a = wf_load(leaf->corners[0][axis]);
        wf b = wf_load(leaf->corners[1][axis]);
        wf c = wf_load(leaf->corners[2][axis]);
        meets &= (wf_min(wf_min(a, b), c) <= high[axis]) & (wf_max(wf_max(a, b), c) >= low[axis]);
    }
    return wi_bits(meets);
}

bool wg_bvh_search(const wg_bvh *bvh, const wg_volume *box, void (*visit)(void *context, uint32_t triangle),
                   void *context)
{
    /* Rounding the box to floats loses no triangle, since it cannot carry a number past a float. */
    const float low[] = {(float)box->min.x, (float)box->min.y, (float)box->min.z};
    const float high[] = {(float)box->max.x, (float)box->max.y, (float)box->max.z};
    bool any = false;
    uint32_t stack[STACK_SIZE] = {0};
    for (size_t size = 1; size > 0 && (visit || !any);) {
        uint32_t child = stack[--size];
        if (child & WG_BVH_LEAF) {
            const wg_bvh_leaf *leaf = &bvh->leaves[child & ~WG_BVH_LEAF];
            unsigned lanes = triangles_near(leaf, low, high);
            any |= lanes != 0;
            for (; visit && lanes; lanes &= lanes - 1) {
                int lane = __builtin_ctz(lanes);
                if (lane == 0 || leaf->triangles[lane] != leaf->triangles[lane - 1])
                    visit(context, leaf->triangles[lane]);
            }
            continue;
        }
        const wg_bvh_node *node = &bvh->nodes[child];
        wi meets = {-1, -1, -1, -1};
        for (size_t axis = 0; axis < 3; axis++)
            meets &= (wf_load(node->planes[0][axis]) <= high[axis]) &
                     (wf_load(node->planes[1][axis]) >= low[axis]);
        for (unsigned lanes = wi_bits(meets); lanes; lanes &= lanes - 1)
            stack[size++] = node->children[__builtin_ctz(lanes)];
    }
    return any;
}
