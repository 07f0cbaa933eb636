/* Holds each message that a player gets against the promises of docs/protocol.md. */
#ifndef SIM_INBOX_H
#define SIM_INBOX_H

#include "tests/sim/client/player.h"

/* Reads up to `most` bytes, and disconnects if the daemon has. False if nothing happened. */
bool inbox_read(player *self, size_t most);

/* For when nothing is left on its way to the player. */
void inbox_check_at_rest(player *self);

#endif
