/* Where in worldgen each call of a run was made from. */
#ifndef SITES_H
#define SITES_H

#include "tests/faults/fault.h"

/* Notes the stack of each call that `watched` counts, until sites_stop. Frames in libraries are left out. */
void sites_record(fault *watched);
void sites_stop(unsigned series);

/* Whether the call is the first or the last with its innermost frames, and no earlier run of the series had
 * those. */
bool sites_is_sample(size_t call);

/* As a command that names the functions. */
void sites_print(size_t call);

#endif
