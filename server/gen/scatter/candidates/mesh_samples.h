/* Points on a mesh, spread by area or taken from its vertices. Neither depends on the chunk that asks. */
#ifndef WG_MESH_SAMPLES_H
#define WG_MESH_SAMPLES_H

#include "server/gen/scatter/candidates/candidate.h"

typedef struct wg_mesh_sample {
    uint64_t slot;
    double roll; /* to compare with the rule's chance */
    wg_vec3 point, normal;
    wg_cell_coord cell;
} wg_mesh_sample;

typedef WG_LIST(wg_mesh_sample) wg_mesh_samples;

/* Which samples to take: the mesh's vertices, or the points where lines going in some directions meet it. */
typedef enum wg_sample_set { WG_VERTICES, WG_MET_SIDEWAYS, WG_MET_DOWNWARD, WG_MET_UPWARD } wg_sample_set;

/* Vertical lines sample only surfaces whose normal has |y| above the first, and sideways lines only those
 * with |y| below the second. */
#define WG_LEAST_LEAN 0.577
#define WG_MOST_LEAN 0.708

/* All of the set in `cells`, whatever their kind of surface: by cell, then lowest roll first. So a higher
 * density or chance only adds to the end of a cell's run. Running out of memory fails the generator's arena.
 */
wg_mesh_samples wg_sample_mesh(const wg_scatter *scatter, const wg_mesh *mesh, wg_cells cells,
                               wg_sample_set set);

#endif
