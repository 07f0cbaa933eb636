/* Where the water goes from each node of the lattice, how much land it comes from, and how high it stands.
 * Going downstream, no node comes twice, the area never shrinks and the level never rises. */
#ifndef WG_DRAINAGE_H
#define WG_DRAINAGE_H

#include "server/gen/regions/lattice.h"

/* Nodes upstream are counted up to this, which bounds the search for them. */
enum { WG_MAX_DRAINED = 2048 };

typedef enum wg_node_cover { WG_ON_LAND, WG_ON_SILT, WG_IN_LAKE, WG_IN_SEA } wg_node_cover;

typedef struct wg_node_drainage {
    float level;
    float
        shore; /* in a lake: the contour of the land that is its shore. A closed one may be dug below that */
    uint16_t area;    /* the nodes that drain through it, with itself */
    uint8_t way;      /* downstream; none in the sea, or at the bottom of a closed lake */
    uint8_t source;   /* to the neighbour that brings it the most water, if any does */
    uint8_t cover;    /* a wg_node_cover. On silt, the land as it was is lower than `level` */
    bool swings_left; /* for meanders: nearly always the opposite of the next node downstream */
} wg_node_drainage;

/* For wg_drain_at. */
wg_node_reader wg_drain_reader(const wg_generator *generator);

static inline const wg_node_drainage *wg_drain_at(wg_node_reader *drains, wg_lattice_node node)
{
    return wg_read_node(drains, node);
}

/* From a node in a lake, the last one downstream that is still in it. False if the lake has no outlet. */
bool wg_lake_exit(const wg_generator *generator, wg_lattice_node *node, float level);

#endif
