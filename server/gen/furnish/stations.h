/* The places in a room at which a rule's `placement`, `near` or `on_top_of` would put a thing. They do not
 * depend on the thing's size, or on whether there is room. */
#ifndef WG_STATIONS_H
#define WG_STATIONS_H

#include "server/gen/furnish/space.h"

typedef enum wg_station_kind {
    WG_IN_THE_OPEN,
    WG_AGAINST_A_WALL,
    WG_FACING_A_PART,
    WG_ON_A_PART
} wg_station_kind;

typedef struct wg_station {
    wg_station_kind kind;
    int heading;     /* by a part: which of its sides, in quarters from its front */
    double x, z;     /* in a frame turned by `heading` */
    int edge;        /* by a wall: the thing's low edge is at x (-1), its middle (0) or its high edge (1) */
    double reach[2]; /* how far the thing may be moved from there, in x and in z */
    size_t part;     /* its index in the room */
} wg_station;

typedef struct wg_stations {
    WG_LIST(wg_station) list;
    size_t capacity;
    size_t preferred; /* so many come first, and are in order. The rest are all as good */
} wg_stations;

/* Replaces what `stations` holds. `wanted` is how many things the room is to get, or 0 if each station has
 * its chance. Running out of memory fails the space's arena. */
void wg_find_stations(const wg_space *space, const wg_rule *rule, int wanted, wg_stations *stations);

/* The same place in the open, for a thing that is turned further. */
wg_station wg_station_turned(wg_station station, int quarters);

#endif
