/* The zones that reach into one neighbourhood, and which of them apply at a point. */
#ifndef WG_ZONES_H
#define WG_ZONES_H

#include "server/gen/base/generator.h"

typedef struct wg_near_zone {
    const wg_zone *zone;
    wg_rect bounds; /* of its areas that are near */
} wg_near_zone;

typedef struct wg_zones_near {
    WG_LIST(const wg_area *) areas; /* a recurring one appears as its circles */
    WG_LIST(wg_near_zone) zones;    /* by rank */
} wg_zones_near;

/* Running out of memory fails the generator's arena. */
wg_zones_near wg_zones_find(const wg_generator *generator, const wg_rect *rect);

/* Whether a rule may place something at a point. A zone's rule needs its zone to apply there. An ordinary
 * one is kept out only by a zone that applies there and replaces. No zone keeps a rule from following
 * its edge, inside it or out. */
bool wg_zones_allow(const wg_zones_near *near, const wg_rule *rule, wg_vec3 point);

#endif
