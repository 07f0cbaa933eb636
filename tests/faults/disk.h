/* A disk that fails on cue: a SQLite VFS over real files. It never really syncs, so it is fast too. */
#ifndef DISK_H
#define DISK_H

#include "tests/faults/fault.h"

/* Counts each open, delete, access, read, write, truncate, sync, size, lock and mapping of shared memory.
 * One that fails is an I/O error, and changes nothing. To cut the power, fail all from some call on, close
 * every database, and call platter_lose_power. */
extern fault disk_fault;

/* Makes it SQLite's default, for every database opened from now on. SQLite's random numbers start over. */
void disk_install(void);
void disk_uninstall(void);

#endif
