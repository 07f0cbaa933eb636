/* The lights of every chunk that is held or cached. They outlast a chunk's cached bytes, so that a viewer's
 * move needs no job. */
#ifndef WG_LIGHT_INDEX_H
#define WG_LIGHT_INDEX_H

#include "server/live/base/context.h"
#include "server/live/base/delta.h"
#include "server/live/lights/chunk_lights.h"

typedef struct wg_light_index wg_light_index;

typedef struct wg_light_figures {
    uint64_t indexed, left_off;
} wg_light_figures;

/* NULL if memory runs out. */
wg_light_index *wg_light_index_new(const wg_live_context *context);
void wg_light_index_free(wg_light_index *index);

/* Forgets every chunk, and takes over `types`, which is left zeroed. */
void wg_light_index_reset(wg_light_index *index, wg_light_types *types);

const wg_light_types *wg_light_index_types(const wg_light_index *index);
wg_light_figures wg_light_index_figures(const wg_light_index *index);

/* NULL if the chunk has no lights, or they are not known. */
const wg_chunk_lights *wg_light_index_find(const wg_light_index *index, wg_chunk_coord at);

/* The tick of the index's last change. */
wg_light_tick wg_light_index_now(const wg_light_index *index);

/* The chunk into which an edit has put this light after the tick `since`, if the light is still there; or
 * NULL. */
const wg_chunk_lights *wg_light_index_find_arrival(const wg_light_index *index, uint64_t key,
                                                   wg_light_tick since);

/* Takes over the lights of a chunk that has been loaded; NULL forgets the chunk. If edits have overtaken the
 * load, pass them to wg_light_index_edit again at once. Beyond the limit `lights`, the lights of a chunk that
 * had none are dropped, and stay off. False if memory runs out. */
bool wg_light_index_put(wg_light_index *index, wg_chunk_coord at, wg_chunk_lights *lights);

/* Follows an edit, whatever the limit: a light that is on may have moved here. Following the latest edits
 * again, in order, changes nothing. False if memory runs out. */
bool wg_light_index_edit(wg_light_index *index, const wg_delta_chunk *chunk);

#endif
