/* Coloured triangles in memory, and the solids that stand-ins are made of. */
#ifndef WG_SHAPE_H
#define WG_SHAPE_H

#include "server/export/colors.h"

/* A vertex as glTF lays it out. The colour is linear, not sRGB. */
typedef struct wg_vertex {
    float position[3];
    float normal[3];
    uint16_t color[4];
} wg_vertex;

/* Starts zeroed. Triangles run anticlockwise as seen from outside. The caller checks
 * its buffers' `failed`. */
typedef struct wg_shape {
    wg_buffer vertices; /* of wg_vertex */
    wg_buffer indices;  /* of uint32_t */
} wg_shape;

/* A flat, convex face. */
void wg_shape_face(wg_shape *shape, const wg_vec3 *corners, size_t count, wg_rgb color);

void wg_shape_box(wg_shape *shape, wg_vec3 min, wg_vec3 max, wg_rgb color);

/* A solid around the Y axis. `profile` is pairs of a radius and a y, going up; it is closed where the radius
 * is 0. */
void wg_shape_lathe(wg_shape *shape, const double *profile, size_t count, int sides, wg_rgb color);

/* Adds a chunk's terrain, measured from the chunk's corner. Its quads are split into triangles along the
 * same diagonal as the protocol's. The chunk has its apron, so normals match across borders. */
void wg_shape_terrain(wg_shape *shape, const wg_scenery *scenery, const wg_chunk *chunk);

void wg_shape_free(wg_shape *shape);

#endif
