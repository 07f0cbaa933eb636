/* A world's meshes, as clients get them. */
#ifndef WG_MESH_QUERY_H
#define WG_MESH_QUERY_H

#include "server/live/query/query_queue.h"

/* Writes the value of `meshes` in the result of `hello`: the meshes whose bounds touch the area. */
void wg_pack_meshes(wg_buffer *out, const wg_world *world, const wg_player_area *area);

/* Answers with a page of triangles from `first` on. */
void wg_query_mesh(wg_query_queue *queue, wg_incoming call, const char *name, size_t first);

#endif
