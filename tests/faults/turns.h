/* Drives a live world on one thread: each turn runs all the jobs that it starts, and any reload. */
#ifndef FAULTS_TURNS_H
#define FAULTS_TURNS_H

#include "server/host/reloader.h"

/* A reloader that always finds `world`, and never frees it. NULL if memory runs out. */
wg_reloader *reloader_to(wg_live *live, const wg_world *world);

/* `reader` may be the writer. Returns whether the writer was given anything to change. */
bool take_turn(wg_live *live, wg_reloader *reloader, wg_workspace *reader, wg_workspace *writer);

/* As if it had been sent. The caller frees it. */
wg_buffer take_all_output(wg_channel *channel);

#endif
