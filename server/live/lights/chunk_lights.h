/* Where the lights of a chunk are. The index outlasts the chunk's cached bytes, so that a viewer's move needs
 * no job. */
#ifndef WG_LAMPS_H
#define WG_LAMPS_H

#include "proto/base/table.h"
#include "proto/chunk.h"
#include "proto/setting.h"

typedef struct wg_lamp_distances {
    float high, low;
} wg_lamp_distances;

/* The distances of every rule's lights. It does not change once it has been made, so workers may read it. */
typedef struct wg_lamp_types {
    wg_table by_name;
    double farthest; /* `low` of any */
    wg_arena arena;
} wg_lamp_types;

/* `rules` are the registry's, so that the lights of a deleted rule still work. False if memory runs out. */
bool wg_lamp_types_read(wg_lamp_types *types, const wg_settings *rules);
void wg_lamp_types_free(wg_lamp_types *types);

typedef struct wg_lamp {
    uint64_t key; /* of its id */
    const char *id;
    double position[3];
    wg_lamp_distances distances;
} wg_lamp;

/* One allocation, for free(). */
typedef struct wg_lamps {
    size_t count;
    wg_lamp items[];
} wg_lamps;

uint64_t wg_lamp_key(const char *id);

/* Each gives NULL if there are no lights, or with a failure in `error`. */
wg_lamps *wg_lamps_of(const wg_chunk *chunk, double chunk_size, const wg_lamp_types *types, wg_error *error);

/* What an edit did to one light, in one chunk. */
typedef struct wg_lamp_change {
    const wg_feature *feature;
    bool upsert;
} wg_lamp_change;

/* `lamps` may be NULL, and is left as it is. */
wg_lamps *wg_lamps_changed(const wg_lamps *lamps, const wg_lamp_change *changes, size_t count,
                           const wg_lamp_types *types, wg_error *error);

#endif
