/* Points on a mesh, spread by area or taken from its vertices. Neither depends on the chunk that asks. */
#ifndef WG_MESH_SAMPLES_H
#define WG_MESH_SAMPLES_H

#include "server/gen/candidate.h"

typedef struct wg_mesh_sample {
    uint64_t slot;
    double roll; /* to hold against the rule's chance */
    wg_vec3 point, normal;
    wg_cell_coord cell;
} wg_mesh_sample;

typedef WG_LIST(wg_mesh_sample) wg_mesh_samples;

/* All in `cells`, on every kind of surface: by cell, then lowest roll first. So a higher density or chance
 * only adds to the end of a cell's run. Running out of memory fails the generator's arena. */
wg_mesh_samples wg_sample_mesh(const wg_scatter *scatter, const wg_mesh *mesh, wg_cells cells);

#endif
