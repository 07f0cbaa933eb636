/* What a solid outside rooms may not cut into: buildings and the ways to their doors, endless rooms, and the
 * other surfaces of the mesh that it is on. */
#ifndef WG_OBSTACLES_H
#define WG_OBSTACLES_H

#include "server/gen/scatter/placing/body.h"

/* False if there is surely none within `reach` of the candidate's point, on the map. */
bool wg_obstacles_are_near(const wg_scatter *scatter, const wg_candidate *candidate, double reach);

bool wg_body_meets_obstacle(const wg_scatter *scatter, const wg_candidate *candidate, const wg_body *body);

#endif
