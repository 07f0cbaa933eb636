/* Where the lights of one chunk are, and which of them have changed of late. A light keeps its slot for as
 * long as it is in the chunk, so a viewer can keep its tiers in an array of the same order. */
#ifndef WG_CHUNK_LIGHTS_H
#define WG_CHUNK_LIGHTS_H

#include "proto/base/buffer.h"
#include "proto/chunk.h"
#include "server/live/lights/light_types.h"

#define WG_NO_SLOT UINT32_MAX

/* Orders the changes to all lights. The light index counts it up from 1. */
typedef uint64_t wg_light_tick;

typedef struct wg_placed_light {
    double position[3];
    wg_light_distances distances;
    wg_visibility visibility; /* near only while it is a row of a near batch */
    const char *id;           /* NULL in a vacant slot */
    uint64_t key;             /* of its id */
    int64_t rev;              /* of the feature, when it was last placed */
    wg_light_tick arrived;    /* when the slot was last filled or vacated; 0 if it is as it was loaded */
    wg_light_tick changed;    /* the same, or when the light last moved */
    uint32_t older, newer;    /* the slots that changed before and after it */
} wg_placed_light;

/* Others may read it, but only the functions below change it. */
typedef struct wg_chunk_lights {
    wg_chunk_coord at;
    wg_placed_light *slots;
    uint32_t slot_count, capacity;
    uint32_t count;        /* of lights */
    uint32_t newest;       /* the slot that changed last, or WG_NO_SLOT */
    wg_light_tick indexed; /* the index sets it. Slots that were seen before then were another list's */
    bool loaded;           /* it has all that were in the chunk, and not only what edits have put there */
    double min[3], max[3]; /* a box around every light that it has had */
    double farthest;       /* the largest `low` of any light that it has had */
    wg_buffer vacant;      /* of uint32_t: slots */
    wg_table by_key;       /* empty until it is needed, since most chunks are never edited */
} wg_chunk_lights;

uint64_t wg_light_key(const char *id);

/* It borrows the feature's id. */
wg_placed_light wg_placed_light_of(const wg_feature *feature, wg_visibility visibility,
                                   const wg_light_types *types);

/* Makes a chunk's list with no lights in it. NULL if memory runs out. */
wg_chunk_lights *wg_chunk_lights_new(wg_chunk_coord at);
void wg_chunk_lights_free(wg_chunk_lights *lights);

/* NULL with a failure in `error`. Any thread may call it. */
wg_chunk_lights *wg_chunk_lights_of(const wg_chunk *chunk, double chunk_size, const wg_light_types *types,
                                    wg_error *error);

/* Adds or moves a light, and copies its id. A light that has not moved does not count as changed. False if
 * memory runs out. */
bool wg_chunk_lights_place(wg_chunk_lights *lights, const wg_placed_light *to, wg_light_tick now);

/* The light need not be there. False if memory runs out. Like wg_chunk_lights_place, it leaves alone a light
 * of a later rev. */
bool wg_chunk_lights_remove(wg_chunk_lights *lights, uint64_t key, int64_t rev, wg_light_tick now);

/* The light's slot, or WG_NO_SLOT. Only for a chunk in which a light has been placed. */
uint32_t wg_chunk_lights_find(const wg_chunk_lights *lights, uint64_t key);

/* The point is at least so many metres too far from every light for it to come on. Unless that is above 0,
 * some may be on. */
double wg_chunk_lights_clearance(const wg_chunk_lights *lights, const double position[3]);

#endif
