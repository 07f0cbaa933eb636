/* The line that water takes from a node to the next one downstream, seen from above. */
#ifndef WG_MEANDERS_H
#define WG_MEANDERS_H

#include "server/gen/regions/drainage.h"
#include "server/gen/regions/rivers.h"

enum { WG_MAX_LINE_POINTS = 49 };

/* In spacings: no part of a line, or of its water, is farther than this from its node. */
#define WG_LINE_REACH 3

/* In samples: a narrower river would slip between them. */
#define WG_NARROWEST_RIVER 2.2

typedef struct wg_water_line {
    size_t count;
    wg_river_point points[WG_MAX_LINE_POINTS]; /* without levels */
} wg_water_line;

/* Whether a river leaves the node, over land or out of a lake. */
bool wg_river_leaves(wg_node_reader *drains, wg_lattice_node node);

enum { WG_KNOWN_PASSES_SIDE = 16 };

/* It remembers where valleys pass recent nodes, which each of several lines needs. Starts with only `drains`.
 */
typedef struct wg_tracer {
    wg_node_reader *drains;
    struct wg_known_pass {
        uint64_t id;
        wg_xz at;
    } passes[WG_KNOWN_PASSES_SIDE * WG_KNOWN_PASSES_SIDE];
} wg_tracer;

/* The node must have a way downstream. A line joins those before and after it without a kink. */
void wg_trace_river(wg_tracer *tracer, wg_lattice_node node, wg_water_line *line);

/* The same where there is too little water for a river: three points, with no width. */
void wg_trace_dry_valley(wg_tracer *tracer, wg_lattice_node node, wg_water_line *line);

#endif
