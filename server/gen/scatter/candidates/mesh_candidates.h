/* A rule's candidates on a mesh, by each kind of sampling. */
#ifndef WG_MESH_CANDIDATES_H
#define WG_MESH_CANDIDATES_H

#include "server/gen/scatter/candidates/candidate.h"

/* Adds those in `cells` that pass, whether they are the chunk's own or around it. */
void wg_find_mesh_candidates(wg_scatter *scatter, uint16_t target, wg_cells cells);

/* Moves a group's member along `axis`, by up to `slack` metres either way, to the nearest surface that faces
 * along it. That must be the kind of surface that the rule is for. */
wg_filter wg_settle_on_mesh(const wg_scatter *scatter, wg_candidate *member, wg_vec3 axis, double slack);

/* For a candidate that is already on its mesh: adds its level to its key, and applies all filters but those
 * of mask.h. */
wg_filter wg_try_on_mesh(wg_scatter *scatter, wg_candidate *candidate);

#endif
