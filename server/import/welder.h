/* Collects triangles, and merges the vertices that are at the same position. */
#ifndef WG_WELDER_H
#define WG_WELDER_H

#include "proto/base/buffer.h"

/* Starts zeroed. Running out of memory fails `vertices` or `corners`. */
typedef struct wg_welder {
    wg_buffer vertices; /* f32 x 3 */
    wg_buffer corners;  /* u32 x 3 */
    uint32_t vertex_count, count, dropped;
    uint32_t *slots; /* by the hash of a place: one more than its vertex, or 0 */
    size_t slot_count;
} wg_welder;

/* A vertex of the file. `number` starts at 0; once the vertex is merged it is one more than its index,
 * which saves looking it up again. */
typedef struct wg_file_vertex {
    float at[3];
    uint32_t number;
} wg_file_vertex;

/* Adds a triangle. One without area is left out, and counted in `dropped`. */
void wg_welder_add(wg_welder *welder, wg_file_vertex *const corners[3]);
void wg_welder_free(wg_welder *welder);

#endif
