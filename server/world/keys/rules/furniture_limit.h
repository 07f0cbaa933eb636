/* The limit on how much furniture a world may ask each chunk for. */
#ifndef WG_FURNITURE_LIMIT_H
#define WG_FURNITURE_LIMIT_H

#include "server/world/keys/rules/run_order.h"
#include "server/world/schema/schema.h"

/* Refuses a world that is over it, at the rule that asks for the most. Furnishing has been planned. */
void wg_check_furniture_limit(wg_reading *reading, const wg_node *root, wg_rule_list rules);

#endif
