/* Where the lights of one chunk are. */
#ifndef WG_CHUNK_LIGHTS_H
#define WG_CHUNK_LIGHTS_H

#include "proto/chunk.h"
#include "server/live/base/delta.h"
#include "server/live/lights/light_types.h"

typedef struct wg_placed_light {
    uint64_t key; /* of its id */
    const char *id;
    double position[3];
    wg_light_distances distances;
} wg_placed_light;

/* One allocation, for free(). */
typedef struct wg_chunk_lights {
    size_t count;
    wg_placed_light items[];
} wg_chunk_lights;

uint64_t wg_light_key(const char *id);

/* Each gives NULL if there are no lights, or with a failure in `error`. */
wg_chunk_lights *wg_chunk_lights_of(const wg_chunk *chunk, double chunk_size, const wg_light_types *types,
                                    wg_error *error);

/* `lights` may be NULL, and is left as it is. Changes to other kinds of feature are ignored. */
wg_chunk_lights *wg_chunk_lights_changed(const wg_chunk_lights *lights, const wg_feature_change *changes,
                                         size_t count, const wg_light_types *types, wg_error *error);

#endif
