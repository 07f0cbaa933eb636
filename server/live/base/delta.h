/* What one committed edit did, chunk by chunk. */
#ifndef WG_DELTA_H
#define WG_DELTA_H

#include "proto/feature.h"

/* The edit's net effect on one feature in one chunk. */
typedef struct wg_feature_change {
    wg_chunk_coord at;
    bool upsert; /* otherwise it has left the chunk */
    const wg_feature *feature;
    bool moves_light; /* a light has come, gone, moved or changed its asset; its state does not count */
} wg_feature_change;

typedef struct wg_delta_chunk {
    wg_chunk_coord at;
    const wg_feature_change *changes; /* removals first */
    size_t change_count;
    const uint8_t *bytes; /* the same, encoded as an item of a delta's `chunks` */
    size_t size;
    bool moves_lights; /* one of the changes does */
} wg_delta_chunk;

typedef struct wg_delta {
    int64_t rev; /* 0 if nothing was changed */
    wg_delta_chunk *chunks;
    size_t count;
} wg_delta;

#endif
