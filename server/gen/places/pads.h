/* Pads: the level ground under places. They move no water. */
#ifndef WG_PADS_H
#define WG_PADS_H

#include "server/gen/regions/natural_ground.h"

/* The natural ground with its pads levelled, on which roads and streets are laid. The grid's coordinates may
 * not fall. A point gets the same bits on any grid. False if memory runs out. */
bool wg_padded_ground(const wg_generator *generator, const wg_grid *grid, wg_caching visit,
                      wg_ground *ground);

#endif
