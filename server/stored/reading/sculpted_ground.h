/* The ground as clients get it: generated, and then sculpted. Every height that the product reports comes
 * from here, or from a workspace's chunks, and a sample has the same bits in all. A reader calls these inside
 * a transaction. Results go to the workspace's arena, which only the ray resets. */
#ifndef WG_SCULPTED_GROUND_H
#define WG_SCULPTED_GROUND_H

#include "server/gen/base/hit.h"
#include "server/stored/reading/workspace.h"

/* The grid's coordinates must ascend. If they are NULL, that counts as memory having run out. */
wg_status wg_workspace_grid(wg_workspace *workspace, const wg_grid *grid, wg_ground *ground, wg_error *error);

/* `columns` by `rows` points, `step` apart, from (x, z). */
wg_status wg_workspace_map(wg_workspace *workspace, double x, double z, double step, size_t columns,
                           size_t rows, wg_ground *ground, wg_error *error);

/* Samples the quad that holds a point, and finds the point there. */
wg_status wg_workspace_spot(wg_workspace *workspace, double x, double z, wg_patch *quad, wg_spot *spot,
                            wg_error *error);

/* Whether the ray hits anything within the world's edge. */
bool wg_workspace_raycast(wg_workspace *workspace, wg_ray ray, wg_hit *hit, wg_error *error);

/* The height of the floor under a position; failing that, of the terrain there; failing that, NaN. It is
 * cheapest for positions that come chunk by chunk. */
double wg_workspace_ground(wg_workspace *workspace, const double position[3], wg_error *error);

#endif
