/* The lights that are on for each viewer. The daemon does not say when a light goes off by being dropped,
 * removed or unviewed, or by a break; this turns all of those into `on_light` calls too. */
#ifndef WG_LIGHTS_H
#define WG_LIGHTS_H

#include "client/c/worldgen_client.h"
#include "proto/base/list.h"
#include "proto/base/table.h"
#include "proto/encoding/read.h"

typedef struct wg_lights {
    const wg_client_options *options;
    wg_table by_id;
    wg_link all;
} wg_lights;

enum { WG_EVERY_VIEWER = -1 };

void wg_lights_init(wg_lights *lights, const wg_client_options *options);

/* The daemon's `lights`. A failure is left in the value's error. */
void wg_lights_receive(wg_lights *lights, wg_value params);

/* The first turns one light off for every viewer. The second turns off all of one viewer's, or
 * WG_EVERY_VIEWER's. */
void wg_lights_turn_off(wg_lights *lights, const char *id);
void wg_lights_turn_off_for(wg_lights *lights, int64_t viewer);

/* Frees the lights without calling `on_light`. */
void wg_lights_free(wg_lights *lights);

#endif
