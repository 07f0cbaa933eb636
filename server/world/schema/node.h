/* A parsed file as a tree of text, lists and maps, each knowing where it was written. */
#ifndef WG_NODE_H
#define WG_NODE_H

#include "server/world/schema/problems.h"

typedef enum wg_node_kind { WG_NODE_EMPTY, WG_NODE_TEXT, WG_NODE_LIST, WG_NODE_MAP } wg_node_kind;

typedef struct wg_node wg_node;

typedef struct wg_entry {
    const wg_node *key; /* text; NULL in a list */
    const wg_node *value;
} wg_entry;

/* Aliases share nodes, so nothing may change one once it is made. */
struct wg_node {
    wg_node_kind kind;
    wg_file_position at;
    const char *text;
    bool quoted;       /* so it is text even if it looks like a number */
    wg_entry *entries; /* a map's are sorted by key, and distinct: the order in the file never matters */
    size_t count;
    size_t total_nodes, depth; /* the nodes and levels at and below this one, with aliases written out */
};

/* Sorts a new map's entries. Of those with one key the first written stays, and the others are problems. */
void wg_node_sort(wg_node *map, wg_problems *problems);

/* The entry with this key, or NULL. `map` may be any node. */
const wg_entry *wg_node_entry(const wg_node *map, const char *key);

/* The value with this key, or NULL if it is missing or empty. */
const wg_node *wg_node_get(const wg_node *map, const char *key);

/* The same, but it gives the map itself in place of NULL, so that a problem always has a node to point at. */
const wg_node *wg_node_get_or_map(const wg_node *map, const char *key);

/* The items of a list. Any other node counts as a list of one, with itself as the item. */
size_t wg_node_item_count(const wg_node *node);
const wg_node *wg_node_item(const wg_node *node, size_t index);

#endif
