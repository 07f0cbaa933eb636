#include "server/world/rule_keys.h"

#include "proto/geometry.h"
#include "proto/rule_set.h"
#include "server/world/values.h"

#include <stdlib.h>
#include <string.h>

static double cosine_of(double degrees)
{
    double sine, cosine;
    wg_sincos(degrees / 360, &sine, &cosine);
    return cosine;
}

static void check_tries(wg_reading *reading, const wg_node *node, const wg_rule *rule)
{
    const wg_world *world = reading->world;
    double cells_per_side = floor(world->chunk_size / world->cell_size + 0.5);
    double most = wg_min((double)reading->limits->per_cell,
                         floor(WG_MAX_TRIES_PER_CHUNK / (cells_per_side * cells_per_side)));
    if (rule->per_cell > wg_max(most, 1))
        wg_reject(reading, wg_node_near(node, "per_cell"), "per_cell %d is over the limit of %.0f",
                  rule->per_cell, most);
}

static void finish_rule(wg_reading *reading, const wg_node *node, void *item)
{
    wg_rule *rule = item;
    const wg_world *world = reading->world;
    rule->seed = wg_hash_text(wg_hash_text(world->seed, "rule"), rule->name);
    /* A unit vector's y may round to just over 1. */
    rule->upness =
        (wg_range){cosine_of(rule->slope.max), rule->slope.min > 0 ? cosine_of(rule->slope.min) : 2};
    if (!wg_node_get(node, "altitude"))
        rule->altitude.min = world->terrain.sea_level;
    if (!rule->persist)
        reading->item_digest = 0;
    check_tries(reading, node, rule);
    if (!world->terrain.exists)
        wg_reject(reading, node,
                  "there is no terrain to place it on; `terrain: {height: 0}` gives flat ground");
}

static const char *const rotations[] = {"none", "random",        "random_yaw", "yaw4",
                                        "yaw8", "toward_origin", NULL};
static const char *const policies[] = {"abort", "override", "alongside", NULL};

static const wg_key rule_keys[] = {
    {WG_KEY(wg_rule, asset, asset), "the name that the game maps to a model", WG_REQUIRED},
    {WG_KEY(wg_rule, chance, chance), "per try, as 8% or 0.08", WG_REQUIRED, .alias = "rarity"},
    {WG_KEY(wg_rule, biomes, biomes), "the biomes it appears in"},
    {WG_KEY(wg_rule, rotation, choice), "how each one is turned", .choices = rotations},
    {WG_KEY(wg_rule, order, whole), "rules run by ascending order, then name", .min = -1e9, .max = 1e9},
    {WG_KEY(wg_rule, on_occupied, choice), "what to do where an earlier rule filled the cell",
     .choices = policies},
    {WG_KEY(wg_rule, jitter, number), "1 is anywhere in the cell, 0 its centre", .min = 0, .max = 1},
    {WG_KEY(wg_rule, per_cell, whole), "tries in each cell", .min = 1, .max = 1e9},
    {WG_KEY(wg_rule, every, whole), "only every Nth cell of the world's grid, both ways", .min = 1,
     .max = 1e6},
    {WG_KEY(wg_rule, scale, spread), "a number, or [min, max]", .min = 0.001, .max = 10000},
    {WG_KEY(wg_rule, align, number), "0 stands upright, 1 follows the surface's normal", .min = 0, .max = 1},
    {WG_KEY(wg_rule, offset, number), "metres along the normal", .min = -1000, .max = 1000},
    {WG_KEY(wg_rule, slope, range), "[min, max] in degrees from level", .min = 0, .max = 90},
    {WG_KEY(wg_rule, altitude, range), "[min, max] of world y", .min = -WG_WORLD_HEIGHT,
     .max = WG_WORLD_HEIGHT},
    {WG_KEY(wg_rule, persist, flag), "true: stored and editable; false: decoration"},
    {WG_KEY(wg_rule, data, data), "a free map handed to every client"},
};

static const wg_rule rule_defaults = {
    .biomes = WG_EVERY_BIOME,
    .jitter = 1,
    .per_cell = 1,
    .every = 1,
    .scale = {1, 1},
    .slope = {0, 90},
    .altitude = {-INFINITY, INFINITY},
    .persist = true,
};

const wg_section wg_rule_section = WG_SECTION(wg_rule, rule_keys, rule_defaults, finish_rule);

static int compare_run_order(const void *left, const void *right)
{
    const wg_rule *a = *(const wg_rule *const *)left;
    const wg_rule *b = *(const wg_rule *const *)right;
    if (a->persist != b->persist)
        return a->persist ? -1 : 1;
    return a->order != b->order ? (a->order < b->order ? -1 : 1) : strcmp(a->name, b->name);
}

void wg_order_rules(wg_world *world)
{
    size_t count = world->rules.count;
    const char **stored = WG_ARRAY(&world->arena, const char *, count);
    world->run_order = WG_ARRAY(&world->arena, const wg_rule *, count);
    if (!stored || !world->run_order)
        return;
    size_t stored_count = 0;
    for (size_t i = 0; i < count; i++) {
        const wg_rule *rule = &world->rules.items[i];
        world->run_order[i] = rule;
        if (rule->persist)
            stored[stored_count++] = rule->name;
    }
    qsort(world->run_order, count, sizeof(const wg_rule *), compare_run_order);
    world->stored_rules.names = wg_rule_set_make(stored, stored_count, &world->arena);
}
