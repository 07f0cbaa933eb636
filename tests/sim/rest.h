/* Lets all that is under way come to its end, in order and with nothing failing. */
#ifndef SIM_REST_H
#define SIM_REST_H

#include "tests/sim/client/player.h"

/* Each party does once what it has to do, and the loop takes a turn only if the real one would. Returns
 * whether any had something. A reload finds the definition as it was. */
bool take_round(host *daemon, player *players, size_t count);

/* Until nothing more happens without time passing. */
void run_until_still(host *daemon, player *players, size_t count);

/* Ends all stalls, once they have been seen to delay nobody else. Lets time pass too, as far as a promise
 * allows. By then nobody may be owed anything, and every player must agree with the model. */
void come_to_rest(host *daemon, player *players, size_t count);

#endif
