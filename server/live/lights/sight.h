/* What one viewer knows of the lights of one chunk. */
#ifndef WG_SIGHT_H
#define WG_SIGHT_H

#include "proto/base/list.h"
#include "server/live/lights/chunk_lights.h"

typedef enum wg_light_tier { WG_LIGHT_OFF, WG_LIGHT_LOW, WG_LIGHT_HIGH, WG_LIGHT_TIERS } wg_light_tier;

/* One slot of the chunk. All zero is a light that is off. */
typedef struct wg_light_mark {
    uint64_t key;     /* of a light that is on; the slot may have gone to another since */
    uint32_t place;   /* in a heap of wg_shadows, while it contends */
    uint8_t told;     /* the tier that the client has */
    uint8_t tier;     /* differs from `told` only during an update */
    bool contends;    /* for the shadow budget */
    bool provisional; /* it went high during the present view */
} wg_light_mark;

typedef struct wg_sight {
    wg_chunk_coord at;
    wg_light_tick seen;   /* when the marks were last brought up to date */
    wg_light_mark *marks; /* none until some light is within reach */
    uint32_t mark_count;
    uint32_t lit;          /* how many lights the client has as on */
    bool near;             /* it is held, and near enough for a light to be on */
    bool fringe;           /* it is just beyond the view: a light may stay on, but not come on */
    bool has_near_batches; /* as of `seen`, unless they have been dropped since */
    bool dropped;          /* the client has been without the chunk since `seen` */
    wg_link in_stale;
} wg_sight;

/* Names a mark, though the array may move. */
typedef struct wg_mark_ref {
    wg_sight *sight;
    uint32_t slot;
} wg_mark_ref;

static inline wg_light_mark *wg_mark_of(wg_mark_ref ref)
{
    return &ref.sight->marks[ref.slot];
}

#endif
