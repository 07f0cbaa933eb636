/* Rays, and where they meet a surface. Surfaces have one side: a ray from behind passes through. */
#ifndef WG_HIT_H
#define WG_HIT_H

#include "proto/space/geometry.h"
#include "server/mesh/mesh.h"
#include "server/world/definition/structure.h"

typedef struct wg_ray {
    wg_vec3 origin;
    wg_vec3 direction; /* of unit length */
    double reach;      /* how far it goes, in metres */
} wg_ray;

typedef struct wg_hit {
    double distance;
    wg_vec3 point;
    wg_vec3 normal;      /* pointing into the open */
    const wg_kit *kit;   /* NULL on terrain and meshes, and on the back of a wall of endless rooms */
    const wg_mesh *mesh; /* or NULL */
    wg_kind kind;        /* of the piece */
    int level;           /* the storey; a roof is one past the last */
    bool outside;        /* of a building */
} wg_hit;

static inline wg_vec3 wg_ray_at(const wg_ray *ray, double distance)
{
    return wg_vec3_add(ray->origin, wg_vec3_scale(ray->direction, distance));
}

#endif
