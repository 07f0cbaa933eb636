#include "server/world/keys/places/settlement_keys.h"

#include "proto/base/hash.h"
#include "server/world/schema/values.h"

#include <stdio.h>
#include <string.h>

enum { MOST_STYLES = 64, MOST_FIELDS = 64, WIDEST_SAMPLE = 4 };

static const double pi = 3.141592653589793;

/* The index of the biome that the key names, or -1 if it is left out. */
static bool read_biome(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    (void)key;
    int id = *(int *)field = WG_RESOLVE(reading, node, "biome", reading->world->biomes);
    if (id >= 0)
        wg_note_value(reading, node->text);
    return id >= 0;
}

static const wg_key_type biome_type = {sizeof(int), read_biome, WG_TEXT_FORM};

static void finish_building(wg_reading *reading, const wg_node *node, void *item)
{
    wg_settlement_building *building = item;
    if (building->weight < 0)
        building->weight = wg_node_get(node, "count") ? 0 : 1;
    wg_node name = {.kind = WG_NODE_TEXT, .at = node->at, .text = building->name};
    int index = WG_RESOLVE(reading, &name, "building", reading->world->buildings);
    building->style = index < 0 ? NULL : &reading->world->buildings.items[index];
}

static const wg_key building_keys[] = {
    {WG_KEY(wg_settlement_building, count, counts), "how many it must have: a number, or [min, max]",
     .max = WG_MAX_REQUIRED_BUILDINGS},
    {WG_KEY(wg_settlement_building, weight, number), "its share of the other lots, relative to the others",
     .max = 1e6},
};
static const wg_settlement_building building_defaults = {.weight = -1};
static const wg_section building_section =
    WG_SECTION(wg_settlement_building, building_keys, building_defaults, finish_building);

static void finish_plot(wg_reading *reading, const wg_node *node, void *item)
{
    wg_plot_kind *plot = item;
    plot->use = wg_node_get(node, "behind") ? WG_GARDEN : WG_FIELD;
    if (!wg_node_get(node, "size"))
        plot->size = plot->use == WG_GARDEN ? (wg_range){6, 12} : (wg_range){16, 36};
    if (plot->use == WG_FIELD && wg_node_get(node, "chance") && wg_node_get(node, "count"))
        wg_reject(reading, wg_node_get(node, "chance"),
                  "chance is for a plot `behind` buildings; give count as [min, max] instead");
    if (strcmp(plot->name, "square") == 0 || strcmp(plot->name, "walk") == 0)
        wg_reject(reading, node, "every settlement has a \"%s\" already; choose another name", plot->name);
}

static const wg_key plot_keys[] = {
    {WG_KEY(wg_plot_kind, behind, names), "it is a garden, behind buildings of these styles", WG_ONE_OF,
     .max = MOST_STYLES},
    {WG_KEY(wg_plot_kind, count, counts), "it is a field, and there are this many if there is room",
     WG_ONE_OF, .max = MOST_FIELDS},
    {WG_KEY(wg_plot_kind, chance, chance), "that such a building has the garden"},
    {WG_KEY(wg_plot_kind, size, spread), "[min, max] of a side, in metres", .min = 4, .max = 100},
    {"biome", &biome_type, offsetof(wg_plot_kind, biome), "a biome to paint it in", .flags = 0},
};
static const wg_plot_kind plot_defaults = {.chance = 1, .biome = -1};
static const wg_section plot_section = WG_SECTION(wg_plot_kind, plot_keys, plot_defaults, finish_plot);

static const char *part_name(wg_reading *reading, const wg_settlement *settlement, const char *part)
{
    char name[2 * WG_NAME_MAX + 2];
    snprintf(name, sizeof name, "%s.%s", settlement->name, part);
    return wg_arena_string(&reading->world->arena, name);
}

static void finish_plots(wg_reading *reading, const wg_node *node, wg_settlement *settlement)
{
    for (size_t i = 0; i < settlement->plots.count; i++) {
        wg_plot_kind *plot = &settlement->plots.items[i];
        plot->full_name = part_name(reading, settlement, plot->name);
        const wg_node *behind =
            wg_node_get(wg_node_get_or_map(wg_node_get(node, "plots"), plot->name), "behind");
        for (size_t at = 0; at < plot->behind.count; at++)
            WG_RESOLVE(reading, wg_node_item(behind, at), "building of this settlement",
                       settlement->buildings);
    }
    settlement->square_plot = (wg_plot_kind){.name = "square",
                                             .full_name = part_name(reading, settlement, "square"),
                                             .use = WG_SQUARE,
                                             .biome = settlement->biome};
}

/* The core holds the square, and around it the required buildings at their least size. Each is given twice
 * its own area, and its part of a street, since roads may cut up the land in any way. Many need lanes too,
 * and are given more. */
static void measure_core(wg_reading *reading, const wg_node *node, wg_settlement *settlement)
{
    double clearance = 3 * reading->world->sample_size + 2;
    double area = 0, longest = 0, required = 0;
    for (size_t i = 0; i < settlement->buildings.count; i++) {
        const wg_settlement_building *building = &settlement->buildings.items[i];
        if (!building->style || building->count.max == 0)
            continue;
        double width = building->style->width.min * building->style->kit.module + clearance;
        double depth = building->style->depth.min * building->style->kit.module + clearance;
        area += building->count.max * width * (depth + settlement->street_width);
        longest = wg_max(longest, wg_max(width, depth));
        required += building->count.max;
    }
    area *= 2 + wg_max(required - 8, 0) / 12;
    double level = settlement->level_radius = settlement->square_size * 0.75;
    settlement->core_radius = wg_max(sqrt(level * level + area / pi), level + longest) + clearance;
    double least = ceil(settlement->core_radius + WG_SETTLEMENT_RIM);
    if (required > WG_MAX_REQUIRED_BUILDINGS)
        wg_reject(reading, wg_node_get_or_map(node, "buildings"),
                  "the counts of its buildings add up to %.0f, over the limit of %d", required,
                  WG_MAX_REQUIRED_BUILDINGS);
    else if (settlement->radius.min < least)
        wg_reject(reading, wg_node_get_or_map(node, "radius"), "its square%s a radius of %g or more, not %g",
                  required > 0 ? " and the buildings that have a count need" : " needs", least,
                  settlement->radius.min);
}

static bool has_buildings(const wg_settlement *settlement)
{
    for (size_t i = 0; i < settlement->buildings.count; i++)
        if (settlement->buildings.items[i].count.max > 0 || settlement->buildings.items[i].weight > 0)
            return true;
    return false;
}

static void finish_settlement(wg_reading *reading, const wg_node *node, void *item)
{
    wg_settlement *settlement = item;
    const wg_world *world = reading->world;
    settlement->seed = wg_hash_text(wg_hash_text(world->seed, "settlement"), settlement->name);
    settlement->walk_name = part_name(reading, settlement, "walk");
    if (!wg_node_get(node, "square_size"))
        settlement->square_size = wg_max(settlement->square_size, 3 * settlement->street_width);
    else if (settlement->square_size < 2 * settlement->street_width)
        wg_reject(reading, wg_node_get(node, "square_size"),
                  "square_size %g is under %g, which is twice street_width", settlement->square_size,
                  2 * settlement->street_width);
    if (!world->terrain.exists)
        wg_reject(reading, node, "there is no terrain to build on; `terrain: {height: 0}` gives flat ground");
    if (world->sample_size > WIDEST_SAMPLE)
        wg_reject(reading, node, "streets need a sample_size of %d or less, not %g", WIDEST_SAMPLE,
                  world->sample_size);
    if (settlement->grade < 0.02 || settlement->grade > 0.4)
        wg_reject(reading, wg_node_get_or_map(node, "grade"), "grade must be from 2%% to 40%%, not %g%%",
                  100 * settlement->grade);
    if (wg_node_get(node, "buildings") && !has_buildings(settlement))
        wg_reject(reading, wg_node_get(node, "buildings"),
                  "it has no buildings: give a style a count or a weight");
    finish_plots(reading, node, settlement);
    measure_core(reading, node, settlement);
}

static const wg_key settlement_keys[] = {
    {WG_KEY(wg_settlement, radius, spread), "metres from its square to its edge: a number, or [min, max]",
     .min = 20, .max = WG_MAX_SETTLEMENT_RADIUS},
    {WG_KEY(wg_settlement, street_width, number), "of its main streets, in metres; lanes are narrower",
     .min = 2, .max = 16},
    {WG_KEY(wg_settlement, grade, chance), "the steepest that a street may be, as 15% or 0.15"},
    {WG_KEY(wg_settlement, density, chance), "from a few scattered houses at 0% to packed lanes at 100%"},
    {WG_KEY(wg_settlement, square_size, number), "the side of its square, in metres", .min = 4, .max = 100},
    {"biome", &biome_type, offsetof(wg_settlement, biome), "a biome to paint its streets and square in",
     .flags = 0},
    {WG_KEY(wg_settlement, buildings, named), "styles of building, each with a count or a weight",
     WG_REQUIRED, .max = MOST_STYLES, .section = &building_section},
    {WG_KEY(wg_settlement, plots, named), "gardens and fields that rules can target, by name",
     .max = WG_MAX_PLOT_KINDS, .section = &plot_section},
};
static const wg_settlement settlement_defaults = {
    .radius = {80, 140}, .street_width = 4, .grade = 0.15, .density = 0.6, .square_size = 20, .biome = -1};
const wg_section wg_settlement_section =
    WG_SECTION(wg_settlement, settlement_keys, settlement_defaults, finish_settlement);
