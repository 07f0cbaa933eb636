#include "server/world/schema/node.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static int compare_entries(const void *left, const void *right)
{
    const wg_node *a = ((const wg_entry *)left)->key;
    const wg_node *b = ((const wg_entry *)right)->key;
    int order = strcmp(a->text, b->text);
    if (order == 0)
        order = (a->at.line > b->at.line) - (a->at.line < b->at.line);
    return order != 0 ? order : (a->at.column > b->at.column) - (a->at.column < b->at.column);
}

void wg_node_sort(wg_node *map, wg_problems *problems)
{
    assert(map->kind == WG_NODE_MAP);
    if (map->count < 2)
        return;
    qsort(map->entries, map->count, sizeof *map->entries, compare_entries);
    size_t kept = 1;
    for (size_t i = 1; i < map->count; i++) {
        const wg_node *first = map->entries[kept - 1].key;
        const wg_node *key = map->entries[i].key;
        if (strcmp(first->text, key->text) != 0)
            map->entries[kept++] = map->entries[i];
        else
            wg_problem_add(problems, key->at, "duplicate \"%s\": it is also at %s:%u", key->text,
                           first->at.file, first->at.line);
    }
    map->count = kept;
}

static int compare_key(const void *key, const void *entry)
{
    return strcmp(key, ((const wg_entry *)entry)->key->text);
}

const wg_entry *wg_node_entry(const wg_node *map, const char *key)
{
    if (map->kind != WG_NODE_MAP || map->count == 0)
        return NULL;
    return bsearch(key, map->entries, map->count, sizeof *map->entries, compare_key);
}

const wg_node *wg_node_get(const wg_node *map, const char *key)
{
    const wg_entry *entry = wg_node_entry(map, key);
    return entry && entry->value->kind != WG_NODE_EMPTY ? entry->value : NULL;
}

const wg_node *wg_node_get_or_map(const wg_node *map, const char *key)
{
    const wg_node *value = wg_node_get(map, key);
    return value ? value : map;
}

size_t wg_node_item_count(const wg_node *node)
{
    return node->kind == WG_NODE_LIST ? node->count : 1;
}

const wg_node *wg_node_item(const wg_node *node, size_t index)
{
    assert(index < wg_node_item_count(node));
    return node->kind == WG_NODE_LIST ? node->entries[index].value : node;
}
