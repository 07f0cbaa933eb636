/* The layout of one building: its footprint, rooms, doors and windows. Its front is the plan's +Z. */
#ifndef WG_BUILDING_H
#define WG_BUILDING_H

#include "server/gen/plan.h"

typedef struct wg_building_spec {
    const wg_style *style;
    uint64_t seed;
    int width, depth, storeys;
} wg_building_spec;

/* Squares of a plan. */
typedef struct wg_squares {
    int column, row, columns, rows;
} wg_squares;

/* Without inner walls, the parts of a storey all have one `room`. */
typedef struct wg_room_part {
    int storey;
    int room; /* counted through the whole building */
    wg_squares squares;
} wg_room_part;

/* A straight run of outer wall. Slots go from left to right as seen from outside. */
typedef struct wg_facade {
    int heading;     /* quarter turns from +Z to the way that it faces, in the plan's frame */
    int column, row; /* the square behind its first slot */
    int length;
    uint8_t *slots; /* wg_kinds, `length` for each storey */
} wg_facade;

/* A U has this many. */
enum { WG_MAX_FACADES = 8 };

/* It must not move: its plan points into it. */
typedef struct wg_building {
    wg_plan plan; /* at the world's origin, until its owner places it */
    const wg_kit *kit;
    WG_LIST(wg_room_part) parts;
    wg_facade facades[WG_MAX_FACADES];
    size_t facade_count;
} wg_building;

/* The sizes that this seed gives. */
wg_building_spec wg_building_spec_of(const wg_style *style, uint64_t seed);

/* Width and depth are at least wg_style_least_side. NULL if memory runs out. */
wg_building *wg_building_lay_out(const wg_building_spec *spec, wg_arena *arena);

#endif
