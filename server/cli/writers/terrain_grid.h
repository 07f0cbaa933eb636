/* A square of terrain samples, of a size that an engine takes and in the order in which it reads them. */
#ifndef WG_TERRAIN_GRID_H
#define WG_TERRAIN_GRID_H

#include "proto/space/engine.h"
#include "server/stored/reading/workspace.h"

typedef struct wg_terrain_grid {
    wg_engine engine;
    double origin[2]; /* the least x and z, in worldgen's space */
    double step;
    size_t side;
    bool is_picture; /* as against a raw file */
} wg_terrain_grid;

/* Sets `origin`, `step` and `side`: the world's own samples, over at least the square around `area`. */
wg_status wg_terrain_grid_fit(wg_terrain_grid *grid, const wg_world *world, const wg_disc *area,
                              wg_error *error);

/* `sample` is an index in `ground`, and `place` is where that belongs in the file. */
typedef void wg_sample_visitor(void *context, const wg_ground *ground, size_t sample, size_t place);

wg_status wg_terrain_grid_visit(const wg_terrain_grid *grid, wg_workspace *workspace,
                                wg_sample_visitor *visit, void *context, wg_error *error);

#endif
