/* Parses YAML text into a tree of nodes, with anchors, aliases and `<<` merges resolved. */
#ifndef WG_YAML_TREE_H
#define WG_YAML_TREE_H

#include "server/world/schema/node.h"

/* Both limits count aliases as if they were written out, so that a short file cannot ask for unbounded
 * work. */
enum { WG_YAML_MAX_DEPTH = 24, WG_YAML_MAX_NODES = 4000000 };

/* Long text counts as one more node for each so many bytes. */
enum { WG_YAML_TEXT_PER_NODE = 32 };

/* Returns the root, in `arena`. NULL if the text cannot be parsed: then a problem says why, or `arena` has
 * failed. */
const wg_node *wg_yaml_parse(const char *file, const uint8_t *text, size_t size, size_t most_nodes,
                             wg_arena *arena, wg_problems *problems);

#endif
