/* Adds a world's meshes to a GLB scene. */
#ifndef WG_MESH_SCENE_H
#define WG_MESH_SCENE_H

#include "server/export/glb.h"
#include "server/world/definition/world.h"

/* Adds each mesh that meets `rect`, whole. Those of one file share their geometry. */
void wg_scene_add_meshes(wg_glb *glb, const wg_world *world, const wg_rect *rect);

/* Adds a mesh's faces, vertices and normals, each as three objects coloured as floor, wall and ceiling. The
 * form must have its normals. */
void wg_scene_add_normals(wg_glb *glb, const wg_mesh *mesh, double tolerance);

#endif
