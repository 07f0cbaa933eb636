/* Works out the features that a collection places at one candidate, which is called its anchor. */
#ifndef WG_COLLECTION_H
#define WG_COLLECTION_H

#include "server/gen/scatter/candidate.h"

typedef struct wg_group_item {
    const char *asset;
    uint32_t number; /* the member field of its key */
    wg_vec3 position;
    wg_quat rotation;
    double scale;
} wg_group_item;

/* `turn` and `scale` are the anchor's. Returns how many items there are: 0 if any of them does not fit. */
size_t wg_collection_place(const wg_scatter *scatter, const wg_candidate *anchor, wg_quat turn, double scale,
                           wg_group_item items[WG_MAX_MEMBERS]);

#endif
