/* Requests by the dice. Everything happens on a patch of a few chunks, so that it collides. */
#ifndef SIM_ASKS_H
#define SIM_ASKS_H

#include "tests/sim/client/player.h"

static inline bool one_in(uint32_t count)
{
    return dice_below(count) == 0;
}

/* Each is for a player that is connected, and does nothing if its role forbids it. */
void ask_view(player *self);
void ask_unview(player *self);
void ask_chunk(player *self);
void ask_feature(player *self);
void ask_edit(player *self);
void ask_ground_edit(player *self); /* sculpts, clears and lifts, with other ops among them */
void ask_edit_again(player *self);  /* a recent one with a key, whatever became of it */
void ask_stale_edit(player *self);  /* of what was added, and then lost with a restored backup */
void ask_revert(player *self);
void ask_prune(player *self);
void ask_hello(player *self);
void ask_new_area(player *self);
void ask_reload(player *self);

/* Large edits of something that `reader` holds, which leave it far behind unless it reads. */
void ask_flood(player *self, const player *reader);

/* For a player's token. It covers a part of the patch on which all play. */
wg_player_area draw_area(void);

#endif
