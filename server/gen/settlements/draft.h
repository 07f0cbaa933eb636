/* A settlement while it is being planned. All of it is in one arena, which fails if memory runs out. */
#ifndef WG_DRAFT_H
#define WG_DRAFT_H

#include "server/gen/base/dice.h"
#include "server/gen/paths/line.h"
#include "server/gen/settlements/append.h"
#include "server/gen/settlements/parcels.h"
#include "server/gen/settlements/town_land.h"
#include "server/gen/settlements/town_plan.h"

enum { WG_DRAW_STREETS, WG_DRAW_LANES, WG_DRAW_REQUIRED, WG_DRAW_HOUSES, WG_DRAW_GAPS, WG_DRAW_FIELDS };

#define WG_NO_STREET SIZE_MAX

/* A point along a street. */
typedef struct wg_street_point {
    size_t street; /* or WG_NO_STREET */
    double distance;
} wg_street_point;

typedef struct wg_street {
    wg_way_point *points; /* a few metres apart, so that the pieces between them are short */
    size_t count;
    double width;
    int rank;                   /* 0 for a road or a main street, and one more for each branching */
    bool is_road;               /* it is there already, and is no part of the plan */
    double needed;              /* how far along it anything depends on it. The rest is left out */
    wg_street_point start, end; /* on earlier streets */
} wg_street;

/* A point on the edge of a street or of the square, which a building or a field may face. */
typedef struct wg_frontage {
    wg_xz at, outward;
    double y;
    double from_middle;
    double remoteness; /* the same, but more on a lane */
    wg_street_point on;
    int side; /* of the street: 0 or 1 */
} wg_frontage;

typedef WG_LIST(wg_frontage) wg_frontages;

typedef struct wg_walk {
    wg_way_point points[4]; /* the street's edge, the foot and the top of a ramp, and the lot's front */
    double width;
} wg_walk;

typedef struct wg_draft {
    const wg_world *world;
    wg_arena *arena;
    const wg_place *place;
    const wg_settlement *settlement;
    const wg_town_land *land;
    uint64_t seed;
    wg_xz middle;
    wg_turned_rect square;
    wg_parcels *parcels;
    WG_LIST(wg_street) streets;
    wg_ways surfaces; /* the same, as grading knows them */
    wg_lots lots;
    WG_LIST(wg_walk) walks; /* one for each lot */
    wg_plots plots;
} wg_draft;

/* Whether a rectangle, and `reach` metres around it, is within the settlement's radius. */
static inline bool wg_draft_holds(const wg_draft *draft, const wg_turned_rect *rect, double reach)
{
    wg_xz own = wg_turned_rect_from_world(rect, draft->middle);
    wg_xz farthest = {fabs(own.x) + rect->half_width, fabs(own.z) + rect->half_depth};
    return wg_xz_length(farthest) + reach <= draft->place->radius;
}

/* Keeps a street as far as this point. */
static inline void wg_draft_need(wg_draft *draft, wg_street_point at)
{
    if (at.street != WG_NO_STREET)
        draft->streets.items[at.street].needed = wg_max(draft->streets.items[at.street].needed, at.distance);
}

static inline double wg_throw_within(wg_dice *dice, double least, double most)
{
    return wg_pick_in_range((wg_range){least, most}, wg_throw(dice));
}

/* A unit vector, turned by about `angle` radians if that is small. */
static inline wg_xz wg_veered(wg_xz direction, double angle)
{
    return wg_xz_unit(wg_xz_step(direction, wg_xz_quarter(direction), angle));
}

#endif
