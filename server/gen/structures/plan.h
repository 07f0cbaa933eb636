/* A floor plan: a grid of modules with walls on its edges, storey by storey. Buildings and endless rooms are
 * both laid out as plans, so one piece of code turns them into pieces and one casts rays at them.
 *
 * A plan has its own frame, with the grid's corner at the origin, columns along +X and rows along +Z. That
 * may lie at any angle in the world. Quarter turns take a path of their own, which is exact.
 *
 * A bridge is a plan with a deck in place of the grid, so rules and rays meet it as they meet any floor. */
#ifndef WG_PLAN_H
#define WG_PLAN_H

#include "proto/base/arena.h"
#include "proto/space/geometry.h"
#include "server/gen/settlements/turned_rect.h"
#include "server/world/definition/structure.h"

/* An edge lies across X (on the low side of its column) or across Z (on the low side of its row). */
enum { WG_ACROSS_X, WG_ACROSS_Z };

/* An edge's byte is 0 for none, or the wg_kind of its piece, perhaps with this bit: another plan emits it. */
enum { WG_EDGE_FOREIGN = 0x80 };

/* A rectangle of a plan's squares. */
typedef struct wg_squares {
    int column, row, columns, rows;
} wg_squares;

static inline bool wg_squares_hold(wg_squares s, int column, int row)
{
    return column >= s.column && column < s.column + s.columns && row >= s.row && row < s.row + s.rows;
}

static inline bool wg_squares_overlap(wg_squares a, wg_squares b)
{
    return a.column < b.column + b.columns && b.column < a.column + a.columns && a.row < b.row + b.rows &&
           b.row < a.row + a.rows;
}

static inline wg_squares wg_squares_grown(wg_squares s, int by)
{
    return (wg_squares){s.column - by, s.row - by, s.columns + 2 * by, s.rows + 2 * by};
}

static inline wg_rect wg_squares_rect(wg_squares s, double module)
{
    return (wg_rect){s.column * module, s.row * module, (s.column + s.columns) * module,
                     (s.row + s.rows) * module};
}

/* One rectangle of a room. In a building without inner walls, all the parts of a storey belong to one `room`.
 */
typedef struct wg_room_part {
    int storey;
    int room; /* counted through the whole plan */
    wg_squares squares;
    bool corridor;
} wg_room_part;

/* A square with stairs in it, from the lowest storey to the highest. */
typedef struct wg_stairwell {
    int column, row;
    int heading; /* quarter turns from +Z to the side on which they are entered and left */
} wg_stairwell;

typedef WG_LIST(const wg_stairwell) wg_stairwells;

typedef struct wg_pillar {
    int storey;
    int x, z; /* its middle, in half modules */
} wg_pillar;

/* A gable or hip roof over one rectangle: see roof.h. */
typedef struct wg_roof_span {
    wg_squares tiles;
    bool slopes[2]; /* by WG_ACROSS_X and WG_ACROSS_Z: whether those two sides slope, or are gables */
    bool buried[4]; /* by heading: that end lies inside another span, and has no wall */
} wg_roof_span;

/* It runs along +Z from the origin, with half its width on each side. */
typedef struct wg_deck {
    const wg_bridge_kit *bridge;
    double length;   /* seen from above */
    double gradient; /* its rise in a metre of that */
} wg_deck;

typedef struct wg_plan {
    /* A square's kit is kits[square - 1]. They all have the dimensions of the first. */
    const wg_kit *const *kits;
    bool is_building; /* so it has an outside, and a roof */
    wg_vec3 origin;
    int heading;   /* quarter turns about +Y: the nearest, if it is askew */
    bool is_askew; /* its walls do not lie along the world's axes */
    wg_xz front;   /* if so, where its +Z points */
    int columns, rows, storeys;
    uint64_t seed;
    uint8_t *
        squares; /* 0 where there is no floor. A building's are the same on every storey, and are held once */
    uint8_t *edges;
    WG_LIST(wg_room_part) parts; /* by storey and room */
    wg_stairwells stairwells;
    WG_LIST(wg_pillar) pillars;
    WG_LIST(const wg_roof_span) roof; /* empty if it is flat */
    wg_deck deck;                     /* zeroed, unless it is a bridge */
} wg_plan;

typedef WG_LIST(const wg_plan *) wg_plans;

/* A `plan` that is NULL is left out. Running out of memory fails the arena. */
void wg_plans_add(wg_plans *plans, const wg_plan *plan, wg_arena *arena);

static inline bool wg_plan_is_bridge(const wg_plan *plan)
{
    return plan->deck.bridge != NULL;
}

/* In the plan's frame. */
static inline wg_rect wg_deck_rect(const wg_deck *deck)
{
    return (wg_rect){-deck->bridge->width / 2, 0, deck->bridge->width / 2, deck->length};
}

static inline wg_vec3 wg_deck_normal(const wg_deck *deck)
{
    return wg_vec3_unit((wg_vec3){0, 1, 0 - deck->gradient});
}

/* NULL if there is none in that square. */
static inline const wg_stairwell *wg_stairwell_at(const wg_plan *plan, int column, int row)
{
    for (size_t i = 0; i < plan->stairwells.count; i++)
        if (plan->stairwells.items[i].column == column && plan->stairwells.items[i].row == row)
            return &plan->stairwells.items[i];
    return NULL;
}

/* Gives it empty squares and edges. False if memory runs out. */
bool wg_plan_clear(wg_plan *plan, wg_arena *arena);

/* Running out of memory fails the arena. */
void wg_plan_add_part(wg_plan *plan, wg_room_part part, wg_arena *arena);

/* 0 beyond the grid. A building's `storey` may be that of its roof. */
static inline uint8_t wg_plan_square(const wg_plan *plan, int storey, int column, int row)
{
    return column >= 0 && row >= 0 && column < plan->columns && row < plan->rows
               ? plan->squares[((plan->is_building ? 0 : storey) * plan->rows + row) * plan->columns + column]
               : 0;
}

/* Whether anything closes a storey of one kit from above. The floor above will do. */
static inline bool wg_plan_has_ceiling(const wg_plan *plan, const wg_kit *kit, int storey)
{
    return plan->is_building || storey + 1 < plan->storeys || wg_kit_has(kit, WG_CEILING);
}

/* Under a pitched roof, a kit without ceilings closes the top storey with one more floor. */
static inline bool wg_plan_has_loft_floor(const wg_plan *plan)
{
    return plan->roof.count > 0 && !wg_kit_has(plan->kits[0], WG_CEILING);
}

/* As in `squares`, for the one that it stands in. */
static inline uint8_t wg_pillar_square(const wg_plan *plan, const wg_pillar *pillar)
{
    return wg_plan_square(plan, pillar->storey, pillar->x / 2, pillar->z / 2);
}

/* What it takes up, in the plan's frame. */
static inline wg_rect wg_pillar_rect(const wg_plan *plan, const wg_pillar *pillar)
{
    const wg_kit *kit = plan->kits[wg_pillar_square(plan, pillar) - 1];
    double x = pillar->x * kit->module / 2, z = pillar->z * kit->module / 2;
    return wg_rect_grown((wg_rect){x, z, x, z}, kit->pillar_width / 2);
}

/* `column` and `row` may each be one past the last. */
static inline uint8_t *wg_plan_edge(const wg_plan *plan, int storey, int across, int column, int row)
{
    return &plan->edges[((storey * 2 + across) * (plan->rows + 1) + row) * (plan->columns + 1) + column];
}

static inline wg_kind wg_edge_kind(uint8_t edge)
{
    return (wg_kind)(edge & ~WG_EDGE_FOREIGN);
}

/* Turns a vector about +Y, exactly. */
static inline wg_vec3 wg_turned(wg_vec3 v, int quarters)
{
    switch (quarters & 3) {
    case 1:
        return (wg_vec3){v.z, v.y, 0 - v.x};
    case 2:
        return (wg_vec3){0 - v.x, v.y, 0 - v.z};
    case 3:
        return (wg_vec3){0 - v.z, v.y, v.x};
    default:
        return v;
    }
}

/* The rotation that wg_turned makes. */
static inline wg_quat wg_quarter_turns(int quarters)
{
    static const wg_quat turns[] = {{0, 0, 0, 1},
                                    {0, 0.70710678118654752, 0, 0.70710678118654752},
                                    {0, 1, 0, 0},
                                    {0, -0.70710678118654752, 0, 0.70710678118654752}};
    return turns[quarters & 3];
}

/* Turns it so that its +Z points along a unit vector. */
void wg_plan_face(wg_plan *plan, wg_xz front);

/* These two turn a direction from the plan's frame into the world's, and back. */
static inline wg_vec3 wg_plan_turn(const wg_plan *plan, wg_vec3 v)
{
    wg_xz f = plan->front;
    return plan->is_askew ? (wg_vec3){v.x * f.z + v.z * f.x, v.y, v.z * f.z - v.x * f.x}
                          : wg_turned(v, plan->heading);
}

static inline wg_vec3 wg_plan_turn_back(const wg_plan *plan, wg_vec3 v)
{
    wg_xz f = plan->front;
    return plan->is_askew ? (wg_vec3){v.x * f.z - v.z * f.x, v.y, v.z * f.z + v.x * f.x}
                          : wg_turned(v, -plan->heading);
}

static inline wg_vec3 wg_plan_to_world(const wg_plan *plan, wg_vec3 point)
{
    return wg_vec3_add(plan->origin, wg_plan_turn(plan, point));
}

static inline wg_vec3 wg_plan_from_world(const wg_plan *plan, wg_vec3 point)
{
    return wg_plan_turn_back(plan, wg_vec3_sub(point, plan->origin));
}

/* A rotation in the plan's frame, as one in the world. */
wg_quat wg_plan_rotation(const wg_plan *plan, wg_quat own);

/* What is left of its turn after `heading`: at most an eighth of a turn. */
wg_quat wg_plan_skew(const wg_plan *plan);

/* A turn that is given for a floor or a ceiling along the world's axes, made to follow the one of `plans`
 * that is at a point. */
wg_quat wg_plans_follow(const wg_plans *plans, wg_vec3 point, wg_quat turn);

/* The corners, in the world and in order around it, of a rectangle of the plan's frame. */
void wg_plan_outline(const wg_plan *plan, wg_rect rect, wg_xz corners[4]);

/* The least rectangle of the world that holds one of the plan's frame, and the other way round. */
wg_rect wg_plan_rect_to_world(const wg_plan *plan, wg_rect rect);
wg_rect wg_plan_rect_from_world(const wg_plan *plan, wg_rect rect);

/* What its grid or its deck covers, in its own frame. */
wg_rect wg_plan_rect(const wg_plan *plan);

/* The least rectangle of the world that holds that. */
wg_rect wg_plan_bounds(const wg_plan *plan);

#endif
