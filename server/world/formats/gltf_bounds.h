/* The bounds of a glTF model. For most they come from its JSON alone, which gives those of each mesh, so they
 * need no importer. */
#ifndef WG_GLTF_BOUNDS_H
#define WG_GLTF_BOUNDS_H

#include "proto/encoding/json.h"
#include "proto/limits.h"
#include "proto/space/geometry.h"

/* Whether the JSON is enough. It is not with skins, instances, morph weights or hidden nodes. */
bool wg_gltf_states_bounds(const json_t *gltf);

/* Of its default scene, at rest. From the JSON, a mesh that its node turns counts with all of its own box.
 * Where that is not enough, the importer reads the file at `path`. The message follows the file's name. */
wg_status wg_gltf_file_bounds(const json_t *gltf, const char *path, const wg_limits *limits, wg_vec3 *min,
                              wg_vec3 *max, wg_error *error);

#endif
