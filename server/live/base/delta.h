/* What one committed edit did, chunk by chunk. */
#ifndef WG_DELTA_H
#define WG_DELTA_H

#include "server/live/base/visibilities.h"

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
    bool moves_lights;       /* one of the changes does */
    const uint8_t *censored; /* set as it is published, if it has secrets: `bytes` without them */
    size_t censored_size;
} wg_delta_chunk;

typedef struct wg_delta {
    int64_t rev; /* 0 if nothing was changed */
    wg_delta_chunk *chunks;
    size_t count;
} wg_delta;

/* Whether it changes a feature that is only for editors. */
bool wg_delta_chunk_has_secrets(const wg_delta_chunk *chunk, const wg_visibilities *visibilities);

/* Writes an item of a delta's `chunks`. Unless `censor` is NULL, secrets are left out. */
void wg_pack_delta_chunk(wg_buffer *out, const wg_delta_chunk *chunk, const wg_visibilities *censor);

#endif
