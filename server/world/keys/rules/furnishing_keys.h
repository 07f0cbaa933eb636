/* The keys by which a rule furnishes rooms: `room`, `per_room`, `placement`, `step` and `on_top_of`. */
#ifndef WG_FURNISHING_KEYS_H
#define WG_FURNISHING_KEYS_H

#include "server/world/keys/rules/run_order.h"
#include "server/world/schema/schema.h"

/* Checks them against the rule's other keys, and marks the targets whose rooms it furnishes. */
void wg_finish_furnishing(wg_reading *reading, const wg_node *node, wg_rule *rule);

/* Once `near` and `avoid` have their rules: whatever is named from within a room must be placed with it. */
void wg_plan_furnishing(wg_world *world);

/* After that: refuses a `near`, `avoid` or `on_top_of` that names what can never be in the rule's rooms. */
void wg_check_furnishing(wg_reading *reading, const wg_node *root, wg_rule_list rules);

/* Returns a copy of `root` in `arena`, whose `features` also has a rule for each type of room and each kind
 * of place that has a prefab. NULL if memory runs out. */
const wg_node *wg_include_room_prefabs(wg_reading *reading, const wg_node *root, wg_arena *arena);

#endif
