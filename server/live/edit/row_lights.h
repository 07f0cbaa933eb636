/* Sculpting moves, and a clearing hides or shows, lights that are rows of batches. No delta names those, so
 * the index of lights is told of them apart. */
#ifndef WG_ROW_LIGHTS_H
#define WG_ROW_LIGHTS_H

#include "server/live/base/delta.h"
#include "server/stored/reading/workspace.h"

/* Starts zeroed. */
typedef struct wg_row_lights {
    bool noted;
    wg_feature *items; /* by id */
    size_t count;
} wg_row_lights;

/* Copies the lights in a chunk's batches to `arena`. This and the next function reset the workspace's
 * arena. */
void wg_row_lights_note(wg_row_lights *lights, wg_workspace *workspace, wg_chunk_coord at, wg_arena *arena,
                        wg_error *error);

/* Gives the delta's chunk, as its `row_lights`, how its lights differ from those in `before`. */
void wg_row_lights_compare(const wg_row_lights *before, wg_workspace *workspace, wg_arena *arena,
                           wg_delta_chunk *chunk, wg_error *error);

#endif
