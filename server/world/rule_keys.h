/* The keys of a feature rule. */
#ifndef WG_RULE_KEYS_H
#define WG_RULE_KEYS_H

#include "server/world/schema.h"

extern const wg_section wg_rule_section;

/* Derives `run_order` and `stored_rules`, once every rule has been read. */
void wg_order_rules(wg_world *world);

#endif
