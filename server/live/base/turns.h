/* Turns that go by cost. In each round everyone may spend a little time, and whoever has spent more sits out
 * as many rounds as that was worth. So a cheap request never waits behind a queue of costly ones. */
#ifndef WG_LIVE_TURNS_H
#define WG_LIVE_TURNS_H

#include "proto/base/list.h"

#include <stdint.h>

/* The time that each taker of turns may spend in a round, and the most rounds that are planned ahead. */
enum { WG_ROUND_US = 1000, WG_PLANNED_ROUNDS = 256 };

/* Part of whoever takes turns. Starts zeroed. */
typedef struct wg_turn {
    wg_link link;
    struct wg_turns *waiting_in; /* or NULL */
    int64_t spent_us;            /* and not yet paid for by waiting. Its owner adds to this at any time */
} wg_turn;

typedef struct wg_turns {
    wg_link rounds[WG_PLANNED_ROUNDS];
    size_t now, waiting;
} wg_turns;

void wg_turns_init(wg_turns *turns);

/* Does nothing if it is waiting already. */
void wg_turns_join(wg_turns *turns, wg_turn *turn);

/* Does nothing if it is not waiting. */
void wg_turn_leave(wg_turn *turn);

/* Removes and returns the turn that is next. NULL if none is waiting. */
wg_turn *wg_turns_next(wg_turns *turns);

#endif
