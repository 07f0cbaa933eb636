/* No room has been laid out yet, so this goes by a room of each kit's middling size. It takes every room to
 * be of the fullest type, and in the fullest zone. */
#include "server/world/keys/rules/furniture_limit.h"

#include "server/world/keys/rules/rule_names.h"

#include <string.h>

enum { MOST_IN_CHUNK = 500000 };

/* The features that rules ask for in one room of a kit. */
typedef struct tally {
    double side;  /* of that room, in metres */
    double rooms; /* how many a chunk has to furnish */
    double in_any_room, in_fullest_type, in_fullest_zone;
    const wg_rule *greediest;
    double greed;
} tally;

/* What is summed for each kit, by name. */
typedef enum sum_kind { OF_TYPE, OF_ZONE, OF_SUPPORT } sum_kind;

typedef struct counting {
    const wg_world *world;
    wg_table tallies; /* by kit */
    wg_table sums;
    wg_arena scratch;
} counting;

/* Zeroed at first. NULL if memory runs out. */
static void *entry_at(counting *c, wg_table *table, uint64_t key, size_t size)
{
    void *entry = wg_table_get(table, key);
    if (!entry && (entry = wg_arena_zeroed(&c->scratch, 1, size)))
        c->scratch.failed |= !wg_table_put(table, key, entry);
    return entry;
}

/* Returns the new sum. */
static double add_to_sum(counting *c, const wg_kit *kit, sum_kind kind, const char *name, double more)
{
    double *sum =
        entry_at(c, &c->sums, wg_hash_text(wg_hash_number((uintptr_t)kit, kind), name), sizeof *sum);
    return sum ? *sum += more : 0;
}

static double middle_of(wg_range range)
{
    return (range.min + range.max) / 2;
}

static double squared(double value)
{
    return value * value;
}

static void measure_rooms(const wg_world *world, const wg_rooms *rooms, tally *t)
{
    t->side = middle_of(rooms->size) * rooms->kit.module;
    t->rooms = squared(world->chunk_size / t->side + 1) * rooms->storeys;
}

/* Buildings stand a site apart. In a settlement they have streets and gardens between them. */
static void measure_buildings(const wg_world *world, const wg_style *style, tally *t)
{
    double width = sqrt(middle_of(style->width) * middle_of(style->depth)) * style->kit.module;
    double across = world->chunk_size + width;
    double buildings = wg_max(squared(across / style->site_size) * style->chance,
                              world->settlements.count > 0 ? squared(across / (3 * width)) : 0);
    bool divided = wg_kit_has(&style->kit, WG_INNER_WALL);
    t->side = divided ? wg_min(middle_of(style->room_size) * style->kit.module, width) : width;
    t->rooms =
        wg_min(wg_max(buildings, 1) * squared(width / t->side), squared(world->chunk_size / t->side + 1)) *
        style->storeys.max;
}

/* NULL if memory runs out. */
static tally *tally_of(counting *c, const wg_kit *kit)
{
    tally *t = entry_at(c, &c->tallies, wg_mix((uintptr_t)kit), sizeof *t);
    if (!t || t->side > 0)
        return t;
    const wg_placer *placer = WG_FIND(c->world->placers, kit->name);
    if (placer->style)
        measure_buildings(c->world, placer->style, t);
    else
        measure_rooms(c->world, placer->rooms, t);
    return t;
}

/* The places that a rule without `per_room` tries in a room: see gen/furnish/stations.c. */
static double places_tried(counting *c, const wg_rule *rule, const wg_kit *kit, double side)
{
    bool on_wall = rule->surface == WG_ON_WALL;
    double named = 0;
    for (size_t i = 0; i < rule->on_top_of.count; i++)
        named += add_to_sum(c, kit, OF_SUPPORT, rule->on_top_of.items[i], 0);
    for (size_t i = 0; rule->placement == WG_FACING && i < rule->near.count; i++)
        named += add_to_sum(c, kit, OF_SUPPORT, rule->near.items[i].name, 0);
    if (rule->on_top_of.count > 0 || rule->placement == WG_FACING)
        return named * rule->per_cell;
    if (rule->placement == WG_IN_CORNER || rule->placement == WG_AT_CENTER)
        return (rule->placement == WG_IN_CORNER ? 4 : 1) * (on_wall ? 4 : 1);
    bool along_walls = on_wall || rule->placement == WG_AT_WALL;
    if (wg_rule_is_scattered(rule)) {
        double cells = side / c->world->cell_size;
        return (on_wall ? 4 * cells : squared(cells)) * rule->per_cell / squared(rule->every);
    }
    double step = rule->step > 0 ? rule->step : (along_walls ? 1 : 2) * kit->module;
    double rows = wg_clamp(side / step, 1, WG_MAX_ROOM_ROWS);
    return along_walls ? 4 * rows : squared(rows);
}

/* How many of one solid asset could cover the floor or the walls, whichever way it is turned. */
static double most_that_fit(const wg_rule *rule, const wg_kit *kit, double side)
{
    if (!wg_thing_is_single(&rule->thing) || !rule->is_solid || rule->on_top_of.count > 0)
        return INFINITY;
    wg_volume box = wg_asset_box(rule->products.items->solid, rule->surface);
    wg_vec3 size = wg_vec3_scale(wg_vec3_sub(box.max, box.min), rule->scale.min);
    double face = wg_min(size.x * size.z, size.y * wg_min(size.x, size.z));
    return (rule->surface == WG_ON_WALL ? 4 * kit->storey_height : side) * side / face;
}

static void add_rule(counting *c, const wg_rule *rule, const wg_kit *kit)
{
    tally *t = tally_of(c, kit);
    if (!t)
        return;
    double asked = rule->per_room.max > 0 ? middle_of(rule->per_room) : places_tried(c, rule, kit, t->side);
    double things =
        wg_min(wg_min(asked * rule->chance, most_that_fit(rule, kit, t->side)), WG_MAX_ROOM_FEATURES);
    double features = things * (double)wg_thing_size(&rule->thing);
    if (rule->zone && !rule->zone->stack) {
        t->in_fullest_zone =
            wg_max(t->in_fullest_zone, add_to_sum(c, kit, OF_ZONE, rule->zone->name, features));
    } else {
        t->in_any_room += rule->room.count == 0 ? features : 0;
        for (size_t i = 0; i < rule->room.count; i++)
            t->in_fullest_type =
                wg_max(t->in_fullest_type, add_to_sum(c, kit, OF_TYPE, rule->room.items[i], features));
    }
    if (features > t->greed) {
        t->greediest = rule;
        t->greed = features;
    }

    /* Later rules may name it, by its short name too, or its assets. */
    if (!WG_FIND(rule->products, rule->name))
        add_to_sum(c, kit, OF_SUPPORT, rule->name, things);
    if (rule->zone && !WG_FIND(rule->products, strchr(rule->name, '.') + 1))
        add_to_sum(c, kit, OF_SUPPORT, strchr(rule->name, '.') + 1, things);
    for (size_t i = 0; i < rule->products.count; i++)
        add_to_sum(c, kit, OF_SUPPORT, rule->products.items[i].asset,
                   features / (double)rule->products.count);
}

static double features_in_chunk(const tally *t)
{
    return t ? t->rooms *
                   wg_min(t->in_any_room + t->in_fullest_type + t->in_fullest_zone, WG_MAX_ROOM_FEATURES)
             : 0;
}

static const tally *fuller(const tally *a, const tally *b)
{
    return features_in_chunk(b) > features_in_chunk(a) ? b : a;
}

/* Kinds of rooms at one height share their ground, as styles of building do. Those at other heights add up.
 */
static double add_up(const counting *c, const tally **fullest)
{
    const wg_world *world = c->world;
    *fullest = NULL;
    for (size_t i = 0; i < world->buildings.count; i++)
        *fullest =
            fuller(*fullest, wg_table_get(&c->tallies, wg_mix((uintptr_t)&world->buildings.items[i].kit)));
    double total = features_in_chunk(*fullest);
    for (size_t i = 0; i < world->joined_rooms.count; i++) {
        const wg_joined_rooms *joined = &world->joined_rooms.items[i];
        const tally *here = NULL;
        for (size_t k = 0; k < joined->members.count; k++)
            here = fuller(here, wg_table_get(&c->tallies, wg_mix((uintptr_t)&joined->members.items[k]->kit)));
        total += features_in_chunk(here);
        *fullest = fuller(*fullest, here);
    }
    return total;
}

void wg_check_furniture_limit(wg_reading *reading, const wg_node *root, wg_rule_list rules)
{
    /* What was read only in part has no sizes to go by. */
    if (reading->problems->count > 0 || reading->world->arena.failed)
        return;
    counting c = {.world = reading->world};
    for (size_t i = 0; i < rules.count; i++) {
        const wg_rule *rule = rules.items[i];
        for (size_t k = 0; k < rule->targets.count; k++)
            if (rule->targets.items[k].furnished)
                add_rule(&c, rule, rule->targets.items[k].kit);
    }
    const tally *fullest;
    double total = add_up(&c, &fullest);
    if (fullest && total > MOST_IN_CHUNK && !c.scratch.failed)
        wg_reject_rule(
            reading, root, fullest->greediest, fullest->greediest->per_room.max > 0 ? "per_room" : "step",
            "each chunk would be furnished with about %.0f features, over the limit of %d; this rule asks "
            "for the most, %.0f in each of %.0f rooms. Ask for fewer, or lower storeys or chunk_size",
            total, MOST_IN_CHUNK, fullest->greed, fullest->rooms);
    reading->world->arena.failed |= c.scratch.failed;
    wg_table_free(&c.tallies);
    wg_table_free(&c.sums);
    wg_arena_free(&c.scratch);
}
