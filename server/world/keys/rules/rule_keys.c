#include "server/world/keys/rules/rule_keys.h"

#include "proto/base/table.h"
#include "server/world/keys/asset_keys.h"
#include "server/world/keys/formula_keys.h"
#include "server/world/keys/rules/collection_keys.h"
#include "server/world/keys/rules/furnishing_keys.h"
#include "server/world/keys/rules/landmark_keys.h"
#include "server/world/keys/rules/neighbour_keys.h"
#include "server/world/keys/rules/pose_keys.h"
#include "server/world/keys/rules/targets.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TRIES_IN_REACH = 1000000 };

/* How many tries spacing has to compare: those in a chunk, and in the ring around it. */
static double tries_in_reach(const wg_world *world, const wg_rule *rule)
{
    double side = world->chunk_size + 2 * wg_rule_spacing_reach(rule);
    return side * side * wg_rule_tries_per_area(rule, world->cell_size);
}

static const wg_node *thing_node(const wg_node *node)
{
    return wg_node_get_or_map(node, wg_node_get(node, "prefab") ? "prefab" : "collection");
}

static void check_limits(wg_reading *reading, const wg_node *node, const wg_rule *rule, double group_reach)
{
    const wg_world *world = reading->world;
    double cells_per_side = floor(world->chunk_size / world->cell_size + 0.5);
    double most = wg_min((double)reading->limits->per_cell,
                         floor(WG_MAX_TRIES_PER_CHUNK / (cells_per_side * cells_per_side)));
    double tries_in_chunk = rule->has_posts ? world->chunk_size * world->chunk_size *
                                                  wg_rule_tries_per_area(rule, world->cell_size)
                                            : cells_per_side * cells_per_side * rule->per_cell;
    if (rule->per_cell > wg_max(most, 1))
        wg_reject(reading, wg_node_get_or_map(node, "per_cell"), "per_cell %d is over the limit of %.0f",
                  rule->per_cell, most);
    if (rule->spacing > (double)reading->limits->spacing)
        wg_reject(reading, wg_node_get_or_map(node, "spacing"), "spacing %g is over the limit of %zu",
                  rule->spacing, reading->limits->spacing);
    else if (tries_in_reach(world, rule) > MOST_TRIES_IN_REACH)
        wg_reject(reading, wg_node_get_or_map(node, "spacing"),
                  "spacing %g has each chunk compare %.0f tries, over the limit of %d; make fewer tries to "
                  "the square metre",
                  rule->spacing, tries_in_reach(world, rule), MOST_TRIES_IN_REACH);
    if (tries_in_chunk * rule->chance * (double)wg_thing_size(&rule->thing) >
            (double)WG_MAX_TRIES_PER_CHUNK * WG_MAX_MEMBERS &&
        wg_thing_size(&rule->thing) > WG_MAX_MEMBERS)
        wg_reject(reading, thing_node(node), "it places more features in a chunk than the limit of %d",
                  WG_MAX_TRIES_PER_CHUNK * WG_MAX_MEMBERS);
    if (group_reach > world->chunk_size)
        wg_reject(reading, thing_node(node),
                  "its members lie up to %.4g m from their anchor, over the limit of chunk_size, %g",
                  group_reach, world->chunk_size);
    /* What stands off a wall or a slope may stand in the next chunk, but no farther. */
    else if (rule->sprawl > world->chunk_size)
        wg_reject(reading, wg_node_get_or_map(node, "offset"),
                  "offset %g may carry it more than chunk_size, %g, from its cell",
                  rule->offset == rule->offsets.max ? rule->offsets.max : rule->offsets.min,
                  world->chunk_size);
}

/* The most assets that one rule can place; and the most members of collections that all rules together can
 * reach. */
enum { MOST_PRODUCTS = 4096, MOST_MEMBERS_VISITED = 1000000 };

typedef struct gathering {
    wg_reading *reading;
    const wg_node *node;
    wg_rule *rule;
    wg_table seen; /* collections, with the light that they inherit */
    bool stopped;
} gathering;

static bool same_light(const wg_light *a, const wg_light *b)
{
    if (!a || !b)
        return a == b;
    return a->color == b->color && a->intensity == b->intensity && a->range == b->range &&
           a->low_range == b->low_range && a->high_distance == b->high_distance &&
           a->low_distance == b->low_distance && a->flicker == b->flicker;
}

static void add_product(gathering *g, wg_rule_asset product)
{
    wg_rule *rule = g->rule;
    const wg_rule_asset *known = WG_FIND(rule->products, product.asset);
    /* Clients look up a light by its rule and its asset. */
    if (known && !same_light(known->light, product.light))
        wg_reject(g->reading, g->node,
                  "the asset \"%s\" comes with different lights; give each an asset of its own",
                  product.asset);
    if (!known && rule->products.count == MOST_PRODUCTS) {
        g->stopped =
            !wg_reject(g->reading, g->node, "it has more assets than the limit of %d", MOST_PRODUCTS);
        return;
    }
    wg_rule_asset *items = known ? NULL
                                 : wg_arena_grow(&g->reading->world->arena, rule->products.items,
                                                 rule->products.count, sizeof product);
    if (!items)
        return;
    size_t at = 0;
    for (size_t end = rule->products.count; at < end;) {
        size_t middle = (at + end) / 2;
        if (strcmp(items[middle].asset, product.asset) < 0)
            at = middle + 1;
        else
            end = middle;
    }
    memmove(items + at + 1, items + at, (rule->products.count++ - at) * sizeof *items);
    product.solid = wg_use_asset(g->reading, product.asset);
    rule->is_solid |= product.solid != NULL;
    items[at] = product;
    rule->products.items = items;
}

static void gather_products(gathering *g, const wg_placeable *thing, const wg_light *inherited)
{
    const wg_light *light = thing->light ? thing->light : inherited;
    const wg_collection *collection = thing->collection;
    if (!g->stopped && g->reading->members_visited++ == MOST_MEMBERS_VISITED)
        wg_reject(g->reading, g->node, "the rules reach more members of collections than the limit of %d",
                  MOST_MEMBERS_VISITED);
    if (g->stopped || g->reading->members_visited > MOST_MEMBERS_VISITED)
        return;
    if (thing->asset)
        add_product(g, (wg_rule_asset){thing->asset, light, NULL});
    for (size_t i = 0; thing->prefab && i < thing->prefab->members.count; i++) {
        const wg_prefab_member *member = &thing->prefab->members.items[i];
        if (i == 0 || member->series != member[-1].series || member->light != member[-1].light)
            gather_products(g, &(wg_placeable){.asset = member->asset, .light = member->light}, light);
    }
    uint64_t key = wg_hash_number((uintptr_t)collection, (uintptr_t)light);
    if (!collection || wg_table_get(&g->seen, key))
        return;
    if (!wg_table_put(&g->seen, key, g))
        g->reading->world->arena.failed = true;
    else
        for (size_t i = 0; i < collection->members.count; i++)
            gather_products(g, &collection->members.items[i].thing, light);
}

static void check_settling(wg_reading *reading, const wg_node *node, const wg_rule *rule)
{
    if (rule->settle && rule->surface == WG_ON_WALL)
        wg_reject(reading, wg_node_get_or_map(node, "settle"), "settle is for floors and ceilings");
    else if (rule->settle && !rule->is_solid && rule->products.count > 0)
        wg_reject(reading, wg_node_get_or_map(node, "settle"),
                  "settle needs to know how wide its base is; give \"%s\" a size under assets",
                  rule->products.items[0].asset);
}

/* A rule asks for the sea by its `altitude`, and for any water by `water`, or by a mask that minds its depth.
 */
static void finish_water(wg_reading *reading, const wg_node *node, wg_rule *rule)
{
    const wg_node *water = wg_node_get(node, "water");
    if (!water && rule->mask && wg_formula_uses(rule->mask, WG_GIVEN_WATER_DEPTH))
        rule->water = WG_ALLOW_WATER;
    bool may_be_in_sea = rule->water != WG_AVOID_WATER || (!water && wg_node_get(node, "altitude"));
    rule->lowest_ground = may_be_in_sea ? -INFINITY : reading->world->terrain.sea_level;

    for (size_t i = 0; water && rule->water >= WG_ON_BED && i < rule->targets.count; i++)
        if (!wg_is_terrain(&rule->targets.items[i]))
            wg_reject(reading, water, "`water: %s` is for the terrain, and \"%s\" is among its targets",
                      water->text, rule->targets.items[i].name);
    if (rule->water == WG_AFLOAT && rule->settle)
        wg_reject(reading, wg_node_get_or_map(node, "settle"), "what floats on the surface cannot settle");
}

/* Ordinary rules and places share a namespace, so only one that was made up for a place has its name. */
static const wg_place_kind *place_served(wg_reading *reading, const wg_rule *rule)
{
    static const char ordinary[] = "features.";
    return rule->name && strncmp(wg_buffer_text(&reading->path), ordinary, sizeof ordinary - 1) == 0
               ? WG_FIND(reading->world->places, rule->name)
               : NULL;
}

static void finish_rule(wg_reading *reading, const wg_node *node, void *item)
{
    wg_rule *rule = item;
    wg_world *world = reading->world;
    rule->place = place_served(reading, rule);
    /* Each member of a place's prefab belongs to the chunk in which it stands. */
    double group_reach = rule->place ? 0 : wg_thing_reach(&rule->thing) * rule->scale.max;
    wg_finish_targets(reading, node, rule);
    wg_finish_landmarks(reading, node, rule);
    rule->offset = wg_max(fabs(rule->offsets.min), fabs(rule->offsets.max));
    rule->sprawl = group_reach + rule->stray + rule->offset;
    if (!rule->place)
        check_limits(reading, node, rule, group_reach);
    gathering g = {reading, thing_node(node), rule, {0}, false};
    gather_products(&g, &rule->thing, NULL);
    wg_table_free(&g.seen);
    check_settling(reading, node, rule);
    if (!wg_node_get(node, "along") && !rule->only_on_landmarks)
        wg_finish_furnishing(reading, node, rule);
    finish_water(reading, node, rule);

    rule->reach = wg_max(wg_rule_spacing_reach(rule), group_reach) + rule->stray;
    wg_name_rule(world, rule, rule->name);
    if (!rule->persist && !wg_node_get(node, "visibility"))
        rule->visibility = WG_VISIBLE_NEAR;
    if (!rule->persist)
        reading->item_digest = 0;
}

void wg_name_rule(wg_world *world, wg_rule *rule, const char *name)
{
    if (!name)
        return;
    rule->name = name;
    rule->seed = wg_hash_text(wg_hash_text(world->seed, "rule"), name);
    for (wg_target *target = rule->targets.items; target < rule->targets.items + rule->targets.count;
         target++)
        target->source =
            wg_is_terrain(target) ? name : wg_arena_format(&world->arena, "%s@%s", name, target->name);
}

static const wg_key cluster_keys[] = {
    {WG_KEY(wg_cluster, size, number), "metres from one patch to the next, roughly", .min = 1, .max = 1e6},
    {WG_KEY(wg_cluster, cover, chance), "the share of the ground that patches cover"},
};
static const wg_cluster cluster_defaults = {.size = 40, .cover = 0.35};
static const wg_section cluster_section = WG_SHORT_SECTION(wg_cluster, cluster_keys, cluster_defaults, NULL);

static const wg_key sphere_keys[] = {
    {WG_KEY(wg_sphere, center, xyz), "[x, y, z]", WG_REQUIRED, .min = -WG_WORLD_EXTENT,
     .max = WG_WORLD_EXTENT},
    {WG_KEY(wg_sphere, radius, number), "in metres", WG_REQUIRED, .max = WG_WORLD_EXTENT},
};
static const wg_sphere sphere_defaults = {{0, 0, 0}, 0};
static const wg_section sphere_section = WG_SECTION(wg_sphere, sphere_keys, sphere_defaults, NULL);

static const char *const arrangements[] = {"anywhere", "wall", "corner", "center", "grid", "facing", NULL};
static const char *const other_amounts[] = {"density",   "per_room", "placement", "step",
                                            "on_top_of", "along",    NULL};
static const char *const policies[] = {"abort", "override", "alongside", NULL};
const char *const wg_sampling_names[] = {"rays", "area", "vertices", NULL};
static const char *const water_uses[] = {"avoid", "allow", "bed", "surface", NULL};
static const char *const sides[] = {"inside", "outside", "left", "right", "both", "alternate", NULL};

static const wg_key rule_keys[] = {
    WG_THING_KEYS(wg_rule),
    {WG_KEY(wg_rule, chance, chance), "per try, as 8% or 0.08", WG_REQUIRED, .alias = "rarity",
     .unless = other_amounts},
    {"target", &wg_targets_type, offsetof(wg_rule, targets),
     "terrain, or names of buildings, rooms, meshes, places and plots", .flags = 0},
    {WG_KEY(wg_rule, side, choice), "of a building, or of what it is `along`", .choices = sides},
    {WG_KEY(wg_rule, surface, choice), "what it stands or hangs on", .choices = wg_surface_names},
    {WG_KEY(wg_rule, tolerance, number),
     "on a mesh, how far up a floor's normal must point, or down a ceiling's", .max = 1},
    {WG_KEY(wg_rule, sampling, choice), "how places are found on a mesh", .choices = wg_sampling_names},
    {WG_KEY(wg_rule, density, number), "per square metre of a mesh, for sampling by area", .max = 1e9},
    {WG_KEY(wg_rule, biomes, biomes), "the biomes it appears in"},
    {WG_KEY(wg_rule, rotation, turning), "how each one is turned: a kind, a yaw in degrees, or [x, y, z]",
     .min = -3600, .max = 3600, .choices = wg_rotation_names},
    {WG_KEY(wg_rule, tilt, up_to), "degrees that it leans, in any direction: the most, or [min, max]",
     .max = 180},
    {WG_KEY(wg_rule, order, whole), "rules run by ascending order, then name", .min = -1e9, .max = 1e9},
    {WG_KEY(wg_rule, on_occupied, choice), "what to do where an earlier rule filled the cell",
     .choices = policies},
    {WG_KEY(wg_rule, jitter, number), "1 is anywhere in the cell, 0 its centre", .max = 1},
    {WG_KEY(wg_rule, per_cell, whole), "tries in each cell", .min = 1, .max = 1e9},
    {WG_KEY(wg_rule, every, whole), "only every Nth cell of the world's grid, both ways", .min = 1,
     .max = 1e6},
    {WG_KEY(wg_rule, scale, spread), "a number, or [min, max]", .min = 0.001, .max = 10000},
    {WG_KEY(wg_rule, align, number), "0 stands upright, 1 follows the surface's normal", .max = 1},
    {"offset", &wg_offsets_type, offsetof(wg_rule, offsets),
     "metres along the normal: a number, or [min, max]", .min = -1024, .max = 1024},
    {WG_KEY(wg_rule, settle, flag), "true: lowers it until no part of its base hovers"},
    {WG_KEY(wg_rule, slope, slope), "[min, max] in degrees from level", .max = 90},
    {WG_KEY(wg_rule, altitude, range), "[min, max] of world y", .min = -WG_WORLD_HEIGHT,
     .max = WG_WORLD_HEIGHT},
    {WG_KEY(wg_rule, water, choice), "whether it keeps out of water, may be in it, lies on its bed or floats",
     .choices = water_uses},
    {WG_KEY(wg_rule, mask, mask), "a formula, from 0 to 1, that multiplies its chance"},
    {WG_KEY(wg_rule, height, spread), "on a wall, metres above the floor: a number, or [min, max]",
     .max = 1000},
    {WG_KEY(wg_rule, spacing, number), "the least distance between two of its own", .max = 1e9},
    {WG_KEY(wg_rule, cluster, optional), "keeps it to patches", .section = &cluster_section},
    {WG_KEY(wg_rule, within, list), "spheres that it stays inside", .max = 4096, .section = &sphere_section},
    {WG_KEY(wg_rule, near, near),
     "metres to the nearest feature of other rules, path or place, as {oak: [1, 4]}", .max = 1024},
    {WG_KEY(wg_rule, avoid, avoid),
     "metres that it keeps from other rules, paths and places, as {boulder: 3}", .max = 1024},
    {WG_KEY(wg_rule, room, names), "the types of room that it is for", .max = WG_MAX_ROOM_TYPES},
    {WG_KEY(wg_rule, per_room, counts), "how many each room gets, where they fit: a number, or [min, max]",
     .max = 1024},
    {WG_KEY(wg_rule, placement, choice), "where in a room, or on a place or a plot", .choices = arrangements},
    {WG_KEY(wg_rule, step, number), "how many metres apart: along something, on a grid or along walls",
     .min = 0.1, .max = 1024},
    {WG_KEY(wg_rule, on_top_of, names), "in a room, the rules or assets on whose features it stands",
     .max = 64},
    {WG_KEY(wg_rule, along, names), "the paths, settlements, plots, places, zones or rivers that it follows",
     .max = 64},
    {WG_KEY(wg_rule, beside, number), "metres from the middle of a way, or outward from a bank or an edge",
     .min = -64, .max = 64},
    {WG_KEY(wg_rule, join, flag), "true: its pieces are `step` long, and meet end to end"},
    {WG_KEY(wg_rule, row_step, number), "on a place or a plot, metres between the rows of its grid",
     .min = 0.1, .max = 1024},
    {WG_KEY(wg_rule, persist, flag), "true: stored and editable; false: decoration"},
    {WG_KEY(wg_rule, visibility, choice), "how far, and to whom, its features are sent", WG_COSMETIC,
     .choices = wg_visibility_names},
    {WG_KEY(wg_rule, data, data), "a free map handed to every client", WG_COSMETIC},
};

static const wg_rule rule_defaults = {
    .chance = 1,
    .tolerance = WG_DEFAULT_TOLERANCE,
    .biomes = WG_EVERY_BIOME,
    .jitter = 1,
    .per_cell = 1,
    .every = 1,
    .scale = {1, 1},
    .slope = WG_ANY_SLOPE,
    .altitude = WG_ANY_ALTITUDE,
    .height = {0, INFINITY},
    .beside = NAN,
    .persist = true,
};

const wg_section wg_rule_section = WG_SECTION(wg_rule, rule_keys, rule_defaults, finish_rule);
