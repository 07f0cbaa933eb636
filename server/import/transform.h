/* Where the nodes of assimp's scene stand. */
#ifndef WG_IMPORT_TRANSFORM_H
#define WG_IMPORT_TRANSFORM_H

#include "proto/base/buffer.h"
#include "proto/space/geometry.h"

#include <assimp/scene.h>

/* An affine map: the images of the three axes, and of the origin. */
typedef struct wg_transform {
    wg_vec3 axes[3], origin;
} wg_transform;

extern const wg_transform wg_transform_identity;

/* The image of a direction. */
static inline wg_vec3 wg_turned(const wg_transform *f, wg_vec3 v)
{
    return wg_vec3_add(wg_vec3_add(wg_vec3_scale(f->axes[0], v.x), wg_vec3_scale(f->axes[1], v.y)),
                       wg_vec3_scale(f->axes[2], v.z));
}

static inline wg_vec3 wg_vector_of(struct aiVector3D v)
{
    return (wg_vec3){v.x, v.y, v.z};
}

wg_transform wg_transform_then(const wg_transform *first, const wg_transform *second);

/* One that flattens space has none, and is returned as it is. */
wg_transform wg_transform_inverse(const wg_transform *f);

/* That of a node, given its parent's. */
wg_transform wg_transform_within(const wg_transform *parent, const struct aiMatrix4x4 *m);

/* From the root node to metres with Y up. `has_unit_and_axes` is for FBX, which gives those in the scene's
 * metadata. */
wg_transform wg_root_transform(const struct aiScene *scene, bool has_unit_and_axes, wg_error *error);

#endif
