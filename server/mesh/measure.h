/* Measures a placed mesh, for the reports and warnings of `check` and `populate`. */
#ifndef WG_MEASURE_H
#define WG_MEASURE_H

#include "server/mesh/mesh.h"

typedef struct wg_measures {
    wg_volume bounds;
    double areas[3];    /* by surface, in square metres */
    double precision_m; /* about how finely its file can place its farthest vertex, in metres */
    bool inside_out;    /* its normals seem to point into the rock */
} wg_measures;

wg_measures wg_mesh_measure(const wg_mesh *mesh, double tolerance);

#endif
