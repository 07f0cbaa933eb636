/* Keeps a rule's features apart, across chunks too.
 *
 * A candidate loses to any other that passed the filters, lies within `spacing` and ranks lower, whether or
 * not that one loses in turn. So its fate needs only the ring around its chunk, and raising a chance only
 * ever adds. */
#ifndef WG_SPACING_H
#define WG_SPACING_H

#include "server/gen/scatter/candidate.h"

/* Leaves only the chunk's own candidates that win. */
void wg_space_out(wg_scatter *scatter);

#endif
