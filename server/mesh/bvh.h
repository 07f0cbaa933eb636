/* A bounding volume hierarchy: a tree of boxes over triangles, eight to a node, for rays and box searches
 * from any thread.
 *
 * No ray slips between triangles that share their vertices. A result depends on the triangles and the ray
 * alone, not on the tree's shape or the processor. */
#ifndef WG_BVH_H
#define WG_BVH_H

#include "server/mesh/triangles.h"

/* A box along the axes. */
typedef struct wg_volume {
    wg_vec3 min, max;
} wg_volume;

#define WG_NO_VOLUME ((wg_volume){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline wg_volume wg_volume_with(wg_volume box, wg_vec3 p)
{
    return (wg_volume){{wg_min(box.min.x, p.x), wg_min(box.min.y, p.y), wg_min(box.min.z, p.z)},
                       {wg_max(box.max.x, p.x), wg_max(box.max.y, p.y), wg_max(box.max.z, p.z)}};
}

typedef struct wg_bvh {
    struct wg_bvh_leaf *leaves;
    struct wg_bvh_node *nodes;    /* first the twigs, which hold leaves */
    struct wg_bvh_node *branches; /* the rest of `nodes`, which hold other nodes */
    const struct wg_bvh_node *root;
    wg_volume bounds;
    /* Nodes, leaves, rays, hits and searches are all relative to this point; only `bounds` is not. It is
     * the origin, but on an axis where the triangles are far from the origin it is their low side, so that
     * floats stay precise enough. */
    wg_vec3 anchor;
    float extent; /* the largest absolute coordinate, relative to `anchor` */
} wg_bvh;

/* False if memory runs out. Free it either way. */
bool wg_bvh_build(wg_bvh *bvh, const wg_triangles *triangles);
void wg_bvh_free(wg_bvh *bvh);

/* The points origin + t * direction, for t above `from` and up to `to`. */
typedef struct wg_bvh_ray {
    float origin[3], direction[3];
    double from, to;
    bool from_behind; /* it meets the backs of triangles, not their fronts */
} wg_bvh_ray;

typedef struct wg_bvh_hit {
    double t;
    wg_vec3 point; /* on the triangle */
    wg_vec3 cross; /* the normal of the triangle's front; not 0, but not of unit length */
    uint32_t triangle;
} wg_bvh_hit;

/* The hit with the least t; of several, that of the first triangle. */
bool wg_bvh_cast(const wg_bvh *bvh, const wg_bvh_ray *ray, wg_bvh_hit *hit);

/* Visits each triangle that meets the box once, and a few that only come near, and returns whether there are
 * any. With no `visit` it stops at the first. */
bool wg_bvh_search(const wg_bvh *bvh, const wg_volume *box, void (*visit)(void *context, uint32_t triangle),
                   void *context);

#endif
