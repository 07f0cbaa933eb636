/* An artist's triangles, placed in the world. Nothing here changes once the world is loaded. */
#ifndef WG_MESH_H
#define WG_MESH_H

#include "server/mesh/bvh.h"
#include "server/mesh/choice.h"

typedef enum wg_surface { WG_ON_FLOOR, WG_ON_CEILING, WG_ON_WALL } wg_surface;

/* By surface, and ending with NULL. */
extern const char *const wg_surface_names[];

#define WG_DEFAULT_TOLERANCE 0.5

/* `normal` is of unit length, and points into the open. */
static inline wg_surface wg_surface_of(wg_vec3 normal, double tolerance)
{
    return normal.y > tolerance ? WG_ON_FLOOR : normal.y < -tolerance ? WG_ON_CEILING : WG_ON_WALL;
}

typedef struct wg_vertex_normal {
    float sum[3];      /* of its triangles' normals, weighted by their areas */
    float weight;      /* the sum of those weights */
    uint32_t triangle; /* one of them */
} wg_vertex_normal;

/* One file's triangles, which all the meshes that name the file and the same objects share. It starts zeroed.
 */
typedef struct wg_mesh_file {
    const char *file; /* as the world file first names it */
    const char *path;
    wg_choice choice;
    const char *name; /* in bundles and the database: `file`, and then the choice if there is one */
    wg_triangles triangles;
    wg_bvh bvh;
    wg_vertex_normal *normals; /* NULL until they are asked for */
} wg_mesh_file;

/* False if memory runs out. */
bool wg_mesh_file_find_normals(wg_mesh_file *form);
void wg_mesh_file_free(wg_mesh_file *form);

typedef enum wg_up { WG_Y_UP, WG_Z_UP } wg_up;
extern const char *const wg_up_names[];

typedef struct wg_mesh {
    const char *name;
    const char *file;
    wg_vec3 position;
    wg_vec3 rotation; /* in degrees: about Z first, then X, then Y */
    double scale;
    wg_up up;
    bool flip_normals;
    wg_choice choice;

    wg_mesh_file *form;
    wg_quat turn;     /* `up`, then `rotation` */
    wg_vec3 axes[3];  /* the form's, in the world, at unit length */
    wg_volume bounds; /* in the world; larger than needed unless it is turned by right angles */
    uint64_t seed;
} wg_mesh;

/* Works out `turn`, `axes` and `bounds`, from `form` and the fields before it. */
void wg_mesh_place(wg_mesh *mesh);

/* From the form's space to the world's. */
wg_vec3 wg_mesh_point(const wg_mesh *mesh, wg_vec3 point);

/* The same for the normal of a triangle's front, of any length but 0. The result is of unit length and
 * points into the open. */
wg_vec3 wg_mesh_normal(const wg_mesh *mesh, wg_vec3 normal);

/* The points more than `from` and up to `to` metres along a unit `direction`. A hit's bits depend on the
 * origin and direction alone, so a line that is followed in pieces gives what it would give whole. */
typedef struct wg_line {
    wg_vec3 origin, direction;
    double from, to;
} wg_line;

typedef struct wg_mesh_hit {
    double distance;
    wg_vec3 point, normal;
} wg_mesh_hit;

/* The first surface that faces the line. */
bool wg_mesh_cast(const wg_mesh *mesh, const wg_line *line, wg_mesh_hit *hit);

/* The same, and moves `from` just past the hit, so that the next call finds the next surface and not a
 * duplicate of this triangle. */
bool wg_mesh_cast_next(const wg_mesh *mesh, wg_line *line, wg_mesh_hit *hit);

/* Visits once each vertex in a box of the world, and a few near it. The form must have its normals. */
void wg_mesh_each_vertex(const wg_mesh *mesh, const wg_volume *box,
                         void (*visit)(void *context, uint32_t vertex), void *context);

/* `corners` are in the world. `normal` is of unit length, and points into the open. */
typedef void wg_triangle_visitor(void *context, const wg_vec3 corners[3], wg_vec3 normal);

/* Visits once each triangle that meets a box of the world, and a few near it. */
void wg_mesh_each_triangle(const wg_mesh *mesh, const wg_volume *box, wg_triangle_visitor *visit,
                           void *context);

/* False only if no triangle meets a box of the world. */
bool wg_mesh_is_near(const wg_mesh *mesh, const wg_volume *box);

/* False for a vertex whose triangles' normals cancel out, as on a sheet with a face on each side. */
bool wg_mesh_vertex_normal(const wg_mesh *mesh, uint32_t vertex, wg_vec3 *normal);

#endif
