/* A daemon with no socket and no thread, and a client that tries again when it is refused or cut off. */
#ifndef TALK_H
#define TALK_H

#include <stdbool.h>
#include <stddef.h>

/* One connection, and one step of a trial. Only its last request may change the world. */
typedef struct talk {
    const char *requests[4]; /* a method, a space, and its params as JSON with ' for "; each waits its turn */
    bool writes;
    bool resends;       /* chunks, of which one that cannot be read is dropped instead */
    bool awaits_timers; /* instead */
} talk;

/* Opens the stage's database, has the talks, and stops, which is one more step. `reload` brings in
 * STAGE_RESHAPED. */
void talk_through(const talk *talks, size_t count);

#endif
