/* What is left of a mesh's file after import: triangles in metres with Y up, anticlockwise as seen from the
 * open. The importer writes these bytes, and the database keeps them.
 *
 *     header | f32 x 3 for each vertex | u32 x 3 for each triangle | "!NAMES\n" or nothing |
 *     "~\n" or nothing | "HASH NAME\n" for each file read
 *
 * Numbers are little-endian. A hash is 16 hex digits, and a name counts from the first file's folder. NAMES,
 * for a warning, are of objects that were taken though they seem to be levels of detail or collision shapes.
 * The "~" is for another: the file has a skin or morph targets that were not applied.
 */
#ifndef WG_TRIANGLES_H
#define WG_TRIANGLES_H

#include "proto/base/buffer.h"
#include "proto/space/geometry.h"

#define WG_TRIANGLES_MAGIC UINT32_C(0x31544757) /* "WGT1" */

#define WG_TRIANGLES_UNPOSED "~\n"
#define WG_UNPOSED_WARNING                                                                                 \
    "it has a skin or shape keys, which are ignored. If they change its shape, apply them, or save it as " \
    "glTF"

/* No coordinate is larger, so that products of them fit a float. */
#define WG_TRIANGLES_EXTENT 1e9

typedef struct wg_triangles_header {
    uint32_t magic;
    uint32_t vertex_count, count;
    uint32_t dropped; /* triangles without area */
} wg_triangles_header;

/* Starts zeroed. The pointers lead into `bytes`. */
typedef struct wg_triangles {
    wg_buffer bytes;
    const float (*vertices)[3];
    const uint32_t (*corners)[3];
    size_t vertex_count, count, dropped;
    const char *sources;   /* the lines that name the files, ending with a NUL */
    uint64_t digest;       /* of the vertices and corners alone */
    const char *stand_ins; /* NAMES, with no NUL after them */
    int stand_ins_size;
    bool is_unposed;
} wg_triangles;

/* Checks `triangles->bytes`, whatever they hold, and fills in the rest. */
wg_status wg_triangles_parse(wg_triangles *triangles, wg_error *error);

/* One of the files that the triangles were imported from. */
typedef struct wg_mesh_source {
    uint64_t hash;
    const char *name; /* with no NUL after it */
    int name_size;
} wg_mesh_source;

/* Reads the line at `*cursor`, which starts as `sources`, and moves on. False at the end. */
bool wg_source_next(const char **cursor, wg_mesh_source *source);

static inline wg_vec3 wg_triangles_vertex(const wg_triangles *triangles, uint32_t vertex)
{
    const float *at = triangles->vertices[vertex];
    return (wg_vec3){at[0], at[1], at[2]};
}

/* A triangle's normal, at twice its area in length. */
static inline wg_vec3 wg_triangles_cross(const wg_triangles *triangles, size_t triangle)
{
    const uint32_t *corners = triangles->corners[triangle];
    wg_vec3 a = wg_triangles_vertex(triangles, corners[0]);
    return wg_vec3_cross(wg_vec3_sub(wg_triangles_vertex(triangles, corners[1]), a),
                         wg_vec3_sub(wg_triangles_vertex(triangles, corners[2]), a));
}

double wg_triangles_area(const wg_triangles *triangles);

#endif
