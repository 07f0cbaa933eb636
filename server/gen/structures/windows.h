/* Which slots of a facade are windows. */
#ifndef WG_WINDOWS_H
#define WG_WINDOWS_H

#include "server/gen/base/dice.h"
#include "server/world/definition/structure.h"

/* `slots` has `length` wg_kinds for each storey, ground floor first. They come as WG_WALL, but for the ground
 * floor's WG_DOORs, and some walls become WG_WINDOW. */
void wg_place_windows(const wg_windows *windows, wg_dice dice, uint8_t *slots, int length, int storeys);

#endif
