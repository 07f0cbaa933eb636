/* Near batches, for a player who has given a `near_radius`. */
#ifndef SIM_NEAR_H
#define SIM_NEAR_H

#include "tests/sim/client/player.h"

/* `near` and `drop_near`. */
void near_apply(player *self, wg_value message);
void near_drop(player *self, wg_chunk_coord at);

/* The view that is about to be answered is the connection's first with a `near_radius`. */
bool near_is_about_to_begin(const player *self);

/* It has been accepted. */
void near_begin(player *self);

/* The viewer has all the near batches that it wants; and none are held that nobody keeps. */
void near_check_wanted(const replica *self, const viewer *one);
void near_check_kept(const replica *self);

#endif
