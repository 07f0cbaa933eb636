/* A world's meshes, as clients get them. */
#ifndef WG_MESH_QUERY_H
#define WG_MESH_QUERY_H

#include "server/live/live.h"

/* The value of `meshes` in the result of `hello`. */
void wg_pack_meshes(wg_buffer *out, const wg_world *world);

/* Answers with a page of triangles from `first` on. Like the other queries, it takes over `params`. */
wg_status wg_session_mesh(wg_session *session, int64_t request, const wg_mesh *mesh, size_t first,
                          wg_arena *params, wg_error *error);

#endif
