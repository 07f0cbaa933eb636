#include "server/live/handles/shapes.h"

#include "proto/base/text.h"

#include <string.h>

typedef struct search {
    const wg_node *root;
    wg_arena *arena;
    wg_handle_shapes found;
    wg_handle_shape shape; /* the one being read */
    bool malformed;        /* so it will be left out */
} search;

#define APPEND(arena, list, item)                                                             \
    do {                                                                                      \
        void *grown = wg_arena_grow(arena, (list).items, (list).count, sizeof *(list).items); \
        if (grown) {                                                                          \
            (list).items = grown;                                                             \
            (list).items[(list).count++] = item;                                              \
        }                                                                                     \
    } while (0)

/* Like wg_node_get, but it passes NULL through. */
static const wg_node *get(const wg_node *map, const char *key)
{
    return map ? wg_node_get(map, key) : NULL;
}

static size_t count_entries(const wg_node *node, wg_node_kind kind)
{
    return node && node->kind == kind ? node->count : 0;
}

/* ---- One shape ---- */

static void add_number(search *s, const wg_node *node, const char *locked)
{
    wg_handle_shape_number number = {node, 0, locked};
    s->malformed |= !node || !node->text || !wg_number_parse(node->text, &number.value);
    APPEND(s->arena, s->shape.numbers, number);
}

static void add_point(search *s, const wg_node *point, size_t axes, const char *locked)
{
    s->malformed |= count_entries(point, WG_NODE_LIST) != axes;
    for (size_t i = 0; i < axes && !s->malformed; i++)
        add_number(s, point->entries[i].value, locked);
}

/* Makes a shape of the numbers that have been added since the last. */
static void end_shape(search *s, const char *name, const char *kind, const wg_node *node)
{
    s->shape.name = name;
    s->shape.kind = kind;
    s->shape.line = node->at.line;
    if (!s->malformed && s->shape.numbers.count > 0)
        APPEND(s->arena, s->found.shapes, s->shape);
    s->shape = (wg_handle_shape){0};
    s->malformed = false;
}

static void add_other(search *s, const char *name, const char *why)
{
    APPEND(s->arena, s->found.others, ((wg_shapeless){name, why}));
}

/* ---- The sections that have them ---- */

typedef void entry_reader(search *s, const char *name, const wg_node *node);

static void read_named(search *s, const char *name, const wg_node *map, entry_reader *read)
{
    for (size_t i = 0; name && i < count_entries(map, WG_NODE_MAP); i++) {
        const char *inner = wg_arena_format(s->arena, "%s.%s", name, map->entries[i].key->text);
        if (inner && wg_name_valid(map->entries[i].key->text))
            read(s, inner, map->entries[i].value);
    }
}

static void read_list(search *s, const char *name, const wg_node *map, const char *key, entry_reader *read)
{
    const wg_node *list = get(map, key);
    for (size_t i = 0; list && i < wg_node_item_count(list); i++)
        read(s, wg_arena_format(s->arena, "%s.%s[%zu]", name, key, i), wg_node_item(list, i));
}

static void read_sphere(search *s, const char *name, const wg_node *sphere)
{
    add_point(s, get(sphere, "center"), 3, NULL);
    add_number(s, get(sphere, "radius"), NULL);
    end_shape(s, name, "sphere", sphere);
}

static void read_rule(search *s, const char *name, const wg_node *rule)
{
    read_list(s, name, rule, "within", read_sphere);
    if (get(rule, "mask"))
        add_other(s, wg_arena_format(s->arena, "%s.mask", name), "it is a formula, which has no outline");
}

static void read_area(search *s, const char *name, const wg_node *area)
{
    const wg_node *node;
    if ((node = get(area, "circle"))) {
        add_point(s, get(node, "center"), 2, NULL);
        add_number(s, get(node, "radius"), NULL);
        end_shape(s, name, "circle", node);
    } else if ((node = get(area, "box"))) {
        add_point(s, get(node, "min"), 2, NULL);
        add_point(s, get(node, "max"), 2, NULL);
        end_shape(s, name, "box", node);
    } else if ((node = get(area, "polygon"))) {
        for (size_t i = 0; i < count_entries(node, WG_NODE_LIST); i++)
            add_point(s, node->entries[i].value, 2, NULL);
        end_shape(s, name, "polygon", node);
    } else if (get(area, "scatter")) {
        add_other(s, name, "the seed scatters its circles");
    } else if (get(area, "place")) {
        add_other(s, name, "it lies round a place, and moves with that");
    }
}

static void read_zone(search *s, const char *name, const wg_node *zone)
{
    read_list(s, name, zone, "areas", read_area);
    read_named(s, wg_arena_format(s->arena, "%s.features", name), get(zone, "features"), read_rule);
}

static void read_place(search *s, const char *name, const wg_node *place)
{
    const wg_node *at = get(place, "at");
    if (!at) {
        add_other(s, name, "the seed chooses where it is; give it `at` to fix it");
        return;
    }
    add_point(s, at, 2, NULL);
    end_shape(s, name, "place", at);
}

/* A fixed place that a path goes through is one of its points, so that the line can be drawn. */
static void read_path(search *s, const char *name, const wg_node *path)
{
    const wg_node *stops = get(path, "through");
    size_t count = count_entries(stops, WG_NODE_LIST);
    bool is_tube = false;
    for (size_t i = 0; i < count; i++)
        is_tube |= count_entries(stops->entries[i].value, WG_NODE_LIST) == 3;
    for (size_t i = 0; i < count; i++) {
        const wg_node *stop = stops->entries[i].value;
        const wg_node *at = stop->text ? get(get(get(s->root, "places"), stop->text), "at") : NULL;
        if (!stop->text)
            add_point(s, stop, is_tube ? 3 : 2, NULL);
        else if (at && !is_tube)
            add_point(s, at, 2,
                      wg_arena_format(s->arena, "this point is the place \"%s\"; drag that", stop->text));
    }
    if (s->shape.numbers.count == 0)
        add_other(s, name, "it links places, and moves with those");
    end_shape(s, name, is_tube ? "tube" : "path", stops ? stops : path);
}

static void find_rules_in_tables(search *s, const wg_world *served)
{
    for (size_t i = 0; i < served->placers.count && get(s->root, "tables"); i++) {
        const wg_rule *rule = served->placers.items[i].rule;
        if (!rule || rule->within.count == 0)
            continue;
        const wg_node *owner = rule->zone ? get(get(s->root, "zones"), rule->zone->name) : s->root;
        const char *own_name = rule->name + (rule->zone ? strlen(rule->zone->name) + 1 : 0);
        if (!get(get(owner, "features"), own_name))
            add_other(s, wg_arena_format(s->arena, "%s.within", rule->name),
                      "it is in a table, and only the world file is written");
    }
}

/* ---- Aliases ---- */

/* `uses` has a count for each node that matters, by its address. */
static void count_uses(const wg_node *node, const wg_table *uses)
{
    size_t *count = wg_table_get(uses, (uintptr_t)node);
    if (count)
        ++*count;
    for (size_t i = 0; i < node->count; i++) {
        if (node->entries[i].key)
            count_uses(node->entries[i].key, uses);
        count_uses(node->entries[i].value, uses);
    }
}

/* To change a number that an alias or a merge repeats would change something else too. */
static void lock_shared_numbers(search *s)
{
    wg_table uses = {0};
    wg_handle_shape *shapes = s->found.shapes.items;
    for (size_t i = 0; i < s->found.shapes.count; i++) {
        size_t *counts = WG_ZEROED(s->arena, size_t, shapes[i].numbers.count);
        for (size_t j = 0; counts && j < shapes[i].numbers.count; j++)
            s->arena->failed |= !wg_table_put(&uses, (uintptr_t)shapes[i].numbers.items[j].node, counts + j);
    }
    count_uses(s->root, &uses);
    for (size_t i = 0; i < s->found.shapes.count && !s->arena->failed; i++) {
        for (size_t j = 0; j < shapes[i].numbers.count; j++) {
            wg_handle_shape_number *number = &shapes[i].numbers.items[j];
            size_t count = *(size_t *)wg_table_get(&uses, (uintptr_t)number->node);
            if (count > 1 && !number->locked)
                number->locked =
                    wg_arena_format(s->arena, "the number on line %u is used in %zu places, through an alias",
                                    number->node->at.line, count);
        }
    }
    wg_table_free(&uses);
}

wg_handle_shapes wg_find_shapes(const wg_node *root, const wg_world *served, wg_arena *arena)
{
    search s = {.root = root, .arena = arena};
    read_named(&s, "features", get(root, "features"), read_rule);
    read_named(&s, "zones", get(root, "zones"), read_zone);
    read_named(&s, "places", get(root, "places"), read_place);
    read_named(&s, "paths", get(root, "paths"), read_path);
    find_rules_in_tables(&s, served);
    lock_shared_numbers(&s);
    return s.found;
}
