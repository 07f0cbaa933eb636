/* How near a viewer must be for each rule's lights to be high, and to be on at all. */
#ifndef WG_LIGHT_TYPES_H
#define WG_LIGHT_TYPES_H

#include "proto/base/table.h"
#include "proto/feature.h"
#include "proto/setting.h"

typedef struct wg_light_distances {
    float high, low;
} wg_light_distances;

/* Starts zeroed. It does not change once it has been read, so workers may use it. */
typedef struct wg_light_types {
    wg_table by_name;
    double farthest; /* the largest `low` of any rule */
    wg_arena arena;
} wg_light_types;

/* `rules` are the registry's, so that the lights of a deleted rule still work. False if memory runs out. */
bool wg_light_types_read(wg_light_types *types, const wg_settings *rules);
void wg_light_types_free(wg_light_types *types);

wg_light_distances wg_light_distances_of(const wg_light_types *types, const wg_feature *light);

#endif
