/* The keys of `buildings` and `rooms`. */
#ifndef WG_STRUCTURE_KEYS_H
#define WG_STRUCTURE_KEYS_H

#include "server/world/schema/schema.h"

extern const wg_section wg_style_section;
extern const wg_section wg_rooms_section;

/* Groups the kinds of rooms by height, into the world's `joined_rooms`. `node` is the value of `rooms`,
 * which has been read. */
void wg_join_rooms(wg_reading *reading, const wg_node *node);

#endif
