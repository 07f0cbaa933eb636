/* One seed's story: it draws a daemon's settings and how often each thing happens, and then who acts next. */
#ifndef SIM_PLAY_H
#define SIM_PLAY_H

#include <stdint.h>

/* Generates what most seeds will compare with, so that each need not. */
void play_prepare(void);

/* Returns a digest of all that the daemon sent. */
uint64_t play(uint64_t seed);

#endif
