#include "server/live/base/turns.h"

#include <assert.h>

void wg_turns_init(wg_turns *turns)
{
    turns->now = turns->waiting = 0;
    for (size_t i = 0; i < WG_PLANNED_ROUNDS; i++)
        wg_list_init(&turns->rounds[i]);
}

void wg_turns_join(wg_turns *turns, wg_turn *turn)
{
    if (turn->waiting_in)
        return;
    assert(turn->spent_us >= 0);
    int64_t owed = turn->spent_us / WG_ROUND_US;
    int64_t rounds = owed < WG_PLANNED_ROUNDS ? owed : WG_PLANNED_ROUNDS - 1;
    turn->spent_us -= rounds * WG_ROUND_US;
    turn->waiting_in = turns;
    turns->waiting++;
    wg_list_push(&turns->rounds[(turns->now + (size_t)rounds) % WG_PLANNED_ROUNDS], &turn->link);
}

void wg_turn_leave(wg_turn *turn)
{
    if (!turn->waiting_in)
        return;
    assert(turn->waiting_in->waiting > 0);
    turn->waiting_in->waiting--;
    turn->waiting_in = NULL;
    wg_link_remove(&turn->link);
}

wg_turn *wg_turns_next(wg_turns *turns)
{
    while (turns->waiting > 0) {
        const wg_link *round = &turns->rounds[turns->now];
        if (wg_list_empty(round)) {
            turns->now = (turns->now + 1) % WG_PLANNED_ROUNDS;
            continue;
        }
        wg_turn *turn = WG_OWNER(round->next, wg_turn, link);
        wg_turn_leave(turn);
        if (turn->spent_us < WG_ROUND_US)
            return turn;
        wg_turns_join(turns, turn);
    }
    return NULL;
}
