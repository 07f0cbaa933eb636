/* What became of one rule's candidates: the answer to "why is there so little of this?". */
#ifndef WG_TRACE_H
#define WG_TRACE_H

#include "proto/chunk.h"
#include "server/world/definition/rule.h"

/* In the order in which a candidate meets them: the name, and what it means. */
#define WG_FILTER_LIST(X)                                                                    \
    X(WG_BY_CHANCE, "chance", "lost the roll")                                               \
    X(WG_BY_BIOMES, "biomes", "are not in its biomes, or lost the roll on a border")         \
    X(WG_BY_CLUSTER, "cluster", "are outside its patches")                                   \
    X(WG_BY_CROWD, "crowded", "are in a cell or a room that has run out of tries")           \
    X(WG_BY_BUILDING, "building", "are on ground that is levelled for a building")           \
    X(WG_BY_OPENING, "opening", "are in a window, a doorway, a stairwell or a wall")         \
    X(WG_BY_WATER, "water", "are in a river or a lake, or lack the water they need")         \
    X(WG_BY_ZONE, "zone", "are outside its zone, or in one that replaces it")                \
    X(WG_BY_ALTITUDE, "altitude", "are outside its altitude, or under the sea")              \
    X(WG_BY_SLOPE, "slope", "are outside its slope")                                         \
    X(WG_BY_WITHIN, "within", "are outside its spheres")                                     \
    X(WG_BY_PATH, "path", "are on a road, a street or a path, or in a tube")                 \
    X(WG_BY_PLACE, "place", "are on a place or a plot that is not theirs, or off their own") \
    X(WG_BY_HEIGHT, "height", "are outside its height above the floor")                      \
    X(WG_BY_MASK, "mask", "lost the roll once their mask had thinned the chance")            \
    X(WG_BY_ROOM, "room", "are in another type of room")                                     \
    X(WG_BY_NEAR, "near", "are too far from, or too close to, what `near` names")            \
    X(WG_BY_AVOID, "avoid", "are too close to what `avoid` names")                           \
    X(WG_BY_SPACING, "spacing", "are too near one that rolled lower")                        \
    X(WG_BY_GROUP, "group", "have no room for the whole group, or came out empty")           \
    X(WG_BY_SETTLE, "settle", "have no surface under part of their base")                    \
    X(WG_BY_WALL, "wall", "would cut a wall, a floor or a ceiling, or block a door")         \
    X(WG_BY_SOLID, "solid", "would intersect another solid, of higher rank")                 \
    X(WG_BY_WINDOW, "window", "would cover a window")                                        \
    X(WG_BY_WALKWAY, "walkway", "would block the way through a room, or to furniture")       \
    X(WG_BY_FIT, "fit", "found no place in their room")                                      \
    X(WG_BY_OCCUPIED, "occupied", "are where an earlier rule has filled the cell")           \
    X(WG_BY_DISPLACED, "displaced", "were displaced by a later rule or a zone")

#define WG_FILTER_ENUM(filter, name, meaning) filter,
typedef enum wg_filter {
    WG_FILTER_LIST(WG_FILTER_ENUM) WG_PASSED,
    WG_NO_SURFACE, /* the slot's ray met nothing, so it is no candidate */
    WG_UNTRIED,
} wg_filter;

extern const char *const wg_filter_names[];
extern const char *const wg_filter_meanings[];

/* Starts zeroed, but for `rule`, and adds up over many chunks. A group counts once. */
typedef struct wg_trace {
    const wg_rule *rule;
    uint64_t counts[WG_PASSED + 1];
} wg_trace;

/* The sum of the counts. */
uint64_t wg_trace_candidates(const wg_trace *trace);

/* Is told what a chunk does not record: each feature's normal, and how many were crowded out. */
typedef struct wg_observer {
    /* The batch's last row has just been placed, on a surface with this normal. It may yet be displaced. */
    void (*on_placed)(void *context, const wg_rule *rule, const wg_batch *batch, wg_vec3 normal);
    void *context;
    uint64_t crowded; /* how many candidates met WG_BY_CROWD */
} wg_observer;

#endif
