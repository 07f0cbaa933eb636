/* Rules from spreadsheets. Each row becomes the map that YAML would have given, so both take one path from
 * there. */
#ifndef WG_RULE_TABLES_H
#define WG_RULE_TABLES_H

#include "server/world/schema/schema.h"

/* The `tables` key, which has done its work by the time that it is read. */
extern const wg_type wg_tables_type;

/* A root whose `features` also has the rows of its tables, which lie beside `world_file`. NULL if memory runs
 * out. */
const wg_node *wg_include_tables(const wg_node *root, const char *world_file, wg_arena *arena,
                                 wg_problems *problems);

#endif
