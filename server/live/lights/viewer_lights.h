/* The tier of each light for one viewer. After a move it looks at every light within reach; otherwise only at
 * those that have changed, and at their rivals for the shadow budget. */
#ifndef WG_VIEWER_LIGHTS_H
#define WG_VIEWER_LIGHTS_H

#include "server/live/lights/light_grid.h"
#include "server/live/lights/light_index.h"
#include "server/live/lights/shadows.h"

typedef struct wg_viewpoint {
    int64_t viewer;
    double position[3];
    double reach;         /* within which it keeps chunks; negative if it does not ask for their features */
    size_t shadow_budget; /* SIZE_MAX for none */
    bool censored;        /* lights for editors stay off */
} wg_viewpoint;

/* What a viewer is to be told. Starts zeroed. */
typedef struct wg_tier_changes {
    wg_buffer ids[WG_LIGHT_TIERS]; /* msgpack texts */
    size_t counts[WG_LIGHT_TIERS];
} wg_tier_changes;

/* Only the functions below change it. */
typedef struct wg_viewer_lights {
    const wg_light_index *index;
    wg_light_grid *grid;
    wg_grid_watch watch; /* where lights could be on at the last update */
    wg_viewpoint at;
    double leeway; /* metres that it may still go before any light could come on; 0 if that is not known */
    double chunk_size;
    bool moved;      /* since the last update */
    bool ready;      /* its view has all its chunks */
    bool failed;     /* memory ran out, and its tiers are not to be trusted */
    wg_table sights; /* by chunk: one for each chunk of the grid that it watches */
    wg_link stale;   /* the sights that may be out of date */
    wg_shadows shadows;
} wg_viewer_lights;

void wg_viewer_lights_init(wg_viewer_lights *viewer, const wg_light_index *index, wg_light_grid *grid);
void wg_viewer_lights_free(wg_viewer_lights *viewer);

/* This and the next two only take note, for the next update. False if the move can change no tier, and needs
 * none. */
bool wg_viewer_lights_move(wg_viewer_lights *viewer, const wg_viewpoint *to, double chunk_size);

/* These note that a watched chunk has come or its lights have changed, and that the client has lost the
 * chunk. */
void wg_viewer_lights_note_change(wg_viewer_lights *viewer, wg_chunk_coord at);
void wg_viewer_lights_note_drop(wg_viewer_lights *viewer, wg_chunk_coord at);

/* Notes that the client has lost the chunk's near batches, whose lights are off with no message. */
void wg_viewer_lights_note_near_drop(wg_viewer_lights *viewer, wg_chunk_coord at);

/* Brings the tiers up to date, and adds those that differ to `changes`. Returns how much work that was, as a
 * number of lights looked at. */
size_t wg_viewer_lights_update(wg_viewer_lights *viewer, wg_tier_changes *changes);

/* Call it once the view has all its chunks, straight after an update. It changes no tier. */
void wg_viewer_lights_set_ready(wg_viewer_lights *viewer);

#endif
