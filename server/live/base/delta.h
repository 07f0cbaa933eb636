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
    bool crosses;     /* it is in another chunk than the one where it last was, or may be */
} wg_feature_change;

typedef struct wg_delta_chunk {
    wg_chunk_coord at;
    const wg_feature_change *changes; /* removals first */
    size_t change_count;
    const uint8_t *bytes; /* the same, encoded as an item of a delta's `chunks` */
    size_t size;
    bool moves_lights;       /* some change has `moves_light` */
    const uint8_t *censored; /* set as it is published, if it has secrets: `bytes` without them */
    size_t censored_size;

    /* Its heights or its apron have changed, or rows of its batches that `changes` do not name. */
    bool ground_changed;
    const uint8_t *patch; /* the start of an item that says how; NULL if only the whole chunk can */
    size_t patch_size;
    const uint8_t *bare; /* set as it is published, if it has a patch: `bytes` without any change */
    size_t bare_size;
    const wg_feature_change *row_lights; /* the lights among those rows */
    size_t row_light_count;

    /* A client that got the chunk as it is now, but missed this edit, could be misled: it might lose a
     * feature that has come from another chunk, or keep a light on that has gone. */
    bool must_be_seen;
} wg_delta_chunk;

typedef struct wg_delta {
    int64_t rev;            /* 0 if nothing was changed */
    wg_delta_chunk *chunks; /* by wg_chunk_key */
    size_t count;
} wg_delta;

/* NULL if it does not touch the chunk. */
const wg_delta_chunk *wg_delta_find(const wg_delta *delta, wg_chunk_coord at);
void wg_delta_sort(wg_delta *delta);

/* Whether it changes a feature that is only for editors. */
bool wg_delta_chunk_has_secrets(const wg_delta_chunk *chunk, const wg_visibilities *visibilities);

/* An item is a map with this many keys, so its head is one byte. The rest may follow a `patch`. */
enum { WG_DELTA_CHUNK_KEYS = 4 };

/* Writes an item of a delta's `chunks`. Unless `censor` is NULL, secrets are left out. */
void wg_pack_delta_chunk(wg_buffer *out, const wg_delta_chunk *chunk, const wg_visibilities *censor);

#endif
