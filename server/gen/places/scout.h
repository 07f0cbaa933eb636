/* The search for spots that counted and recurring places share. Spots are made from hashes, so the same ones
 * come in the same order, whatever else the world has. */
#ifndef WG_SCOUT_H
#define WG_SCOUT_H

#include "server/gen/places/judge.h"
#include "server/gen/places/place.h"

/* Gives the places of one kind whose reach meets a rectangle. A scout asks only about kinds of lower rank. */
typedef bool wg_place_finder(const wg_generator *generator, const wg_place_kind *kind, wg_rect rect,
                             wg_places *found);

enum { WG_SCOUT_AHEAD = 32 };

/* Starts with its first four members, and must not move. Close it. */
typedef struct wg_scout {
    const wg_generator *generator; /* its arena fails if memory runs out */
    const wg_place_kind *kind;
    wg_place_finder *find;
    wg_rect bounds; /* of the centres that it may propose */
    wg_arena scratch;
    /* The land at the next few spots, which costs little more than that at one. */
    wg_glance ahead[WG_SCOUT_AHEAD];
    uint64_t first_ahead, end_ahead;
} wg_scout;

void wg_scout_close(wg_scout *scout);

/* The spot with a number, and what its position and the land alone have against it. A scout keeps to one
 * seed. */
wg_objection wg_scout_propose(wg_scout *scout, uint64_t seed, uint64_t number, wg_prospect *spot);

/* All else that is against a spot which has passed that. Other places count only for a kind that has `near`,
 * which follows them anyway. Other kinds choose as if they were alone, and then step aside, so that a new
 * place moves only what it lands on. */
wg_objection wg_scout_inspect(wg_scout *scout, wg_prospect *spot);

/* Whether a place of lower rank is in the way. */
bool wg_scout_is_blocked(wg_scout *scout, const wg_prospect *spot);

enum { WG_STEPS_ASIDE = 96 };

/* One of the spots round a blocked one, which lie farther out as `step` rises. False if it will not do. */
bool wg_scout_step_aside(wg_scout *scout, const wg_prospect *from, uint64_t seed, int step,
                         wg_prospect *spot);

/* `number` tells it from the others of its kind. */
wg_place wg_place_on(const wg_place_kind *kind, uint64_t number, const wg_prospect *spot);

#endif
