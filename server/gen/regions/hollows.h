/* Hollows: the land that would flood before water could run on from a pit to anywhere lower.
 *
 * Two hollows are either apart or one inside the other. So the outermost ones share no node, and each can be
 * given its drainage whole, with no regard for the others or for the borders of tiles. */
#ifndef WG_HOLLOWS_H
#define WG_HOLLOWS_H

#include "server/gen/regions/lattice.h"

typedef struct wg_hollow_node {
    float lowest;   /* of the land in the hollow that drains through it */
    uint16_t steps; /* to the outlet */
    uint8_t way;    /* toward the outlet */
} wg_hollow_node;

typedef struct wg_hollow {
    double brim;            /* its nodes are lower than this */
    float waterline;        /* if it is closed, its lake covers at least the land below this */
    wg_lattice_node outlet; /* the pass, which lies just outside it; or if it is closed, its pit */
    bool is_closed;         /* no way out is within reach, and this is only the bottom of it */
    bool has_lake;          /* otherwise it has silted up */
    wg_node_box box;
    wg_hollow_node *nodes; /* of the box */
} wg_hollow;

enum { WG_KNOWN_PITS_SIDE = 8, WG_KNOWN_STEPS_SIDE = 32 };

/* Starts with only `heights`. */
typedef struct wg_hollow_finder {
    wg_node_reader heights;
    struct wg_known_pit {
        uint64_t id;
        const wg_hollow *hollow;
    } pits[WG_KNOWN_PITS_SIDE * WG_KNOWN_PITS_SIDE];
    struct wg_known_step {
        wg_lattice_node from;
        uint8_t way;
        bool is_known;
    } steps[WG_KNOWN_STEPS_SIDE * WG_KNOWN_STEPS_SIDE];
} wg_hollow_finder;

/* The outermost hollow that a node lies in, or NULL. It lasts as a region does. */
const wg_hollow *wg_hollow_around(wg_hollow_finder *finder, wg_lattice_node node);

wg_hollow_node *wg_hollow_node_at(const wg_hollow *hollow, wg_lattice_node node);

/* The way that water takes from a node, of those whose bits are set in `ways`: one of the steeper ones, as
 * the steepest would follow the lattice's axes. WG_NO_HEADING if none of them leads down. */
wg_lattice_heading wg_heading_down(wg_node_reader *heights, wg_lattice_node node, unsigned ways);

#endif
