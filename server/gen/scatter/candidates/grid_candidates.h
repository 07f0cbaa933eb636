/* A rule's candidates on the terrain, buildings and rooms: one for each cell, level, face and try. */
#ifndef WG_GRID_CANDIDATES_H
#define WG_GRID_CANDIDATES_H

#include "server/gen/scatter/candidates/candidate.h"

/* Adds those in `cells` that pass. Those on the terrain around the chunk have passed only their roll, and are
 * left WG_UNTRIED. */
void wg_find_grid_candidates(wg_scatter *scatter, uint16_t target, wg_cells cells);

/* Puts a candidate on the terrain under its point, and applies all filters but those of mask.h. */
wg_filter wg_try_terrain(const wg_scatter *scatter, wg_candidate *candidate);

/* Tries a candidate that is still WG_UNTRIED, and returns whether it has passed. */
bool wg_candidate_passes(const wg_scatter *scatter, wg_candidate *candidate);

/* Finds the surface under or over (x, z), on the target and level of `like`, and applies the filters that
 * look only at the place. It sets the point and normal of `found`. This is how the members of a group find
 * their own ground. */
wg_filter wg_try_place(const wg_scatter *scatter, const wg_candidate *like, double x, double z,
                       wg_candidate *found);

/* Likewise for a member on a wall, whose point is known: the ray must meet the kind of wall that an anchor
 * needs. */
wg_filter wg_try_wall(const wg_scatter *scatter, const wg_candidate *member, wg_ray ray);

/* Whether the ray meets any surface of the candidate's target. */
bool wg_meets_target(const wg_scatter *scatter, const wg_candidate *candidate, wg_ray ray);

#endif
