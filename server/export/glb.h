/* A scene as binary glTF 2.0. Each feature is a plain node, since not every importer knows GPU instancing. */
#ifndef WG_GLB_H
#define WG_GLB_H

#include "proto/base/table.h"
#include "server/export/stand_in.h"

/* Starts zeroed. Running out of memory shows when it is written. */
typedef struct wg_glb {
    wg_buffer nodes, meshes, accessors, views; /* the items of those JSON arrays */
    size_t node_count, mesh_count;
    wg_buffer binary;
    wg_table stand_ins; /* the number of each one's mesh */
    wg_arena arena;
} wg_glb;

/* Its terrain, and the sea over it if any of that is under water. */
void wg_glb_add_ground(wg_glb *glb, const wg_scenery *scenery, const wg_chunk *chunk);

void wg_glb_add_feature(wg_glb *glb, const wg_feature *feature, const wg_stand_in *stand_in);

/* Writes it unless `error` holds a failure, and frees it either way. */
wg_status wg_glb_finish(wg_glb *glb, const char *path, wg_error *error);

#endif
