/* Holds each reply that a player gets against its request and the model. */
#ifndef SIM_REPLIES_H
#define SIM_REPLIES_H

#include "tests/sim/client/player.h"

void receive_reply(player *self, wg_value message);

/* The rest is for what notifications have in common with replies. */

/* Reads a chunk, and checks it. */
held_chunk *receive_chunk(player *self, wg_value map, bool near_apart);

void enter_epoch(player *self, wg_value hello);

/* All that it should have been told to drop, it has been. */
void check_all_kept(const player *self);

/* The first view, unview or hello that is yet to be answered, or NULL. */
const request *next_to_move(const player *self);

#endif
