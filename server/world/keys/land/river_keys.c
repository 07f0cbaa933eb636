#include "server/world/keys/land/river_keys.h"

#include "proto/base/hash.h"
#include "server/world/schema/values.h"

/* Wider rivers than this share of `spacing` would run into their neighbours. */
static const double widest_share = 0.25;

enum { LEAST_SAMPLES_PER_SPACING = 16 };

static void finish_rivers(wg_reading *reading, const wg_node *node, void *item)
{
    wg_rivers *rivers = item;
    const wg_world *world = reading->world;
    rivers->seed = wg_hash_text(world->seed, "rivers");
    double widest = widest_share * rivers->spacing;
    if (!wg_node_get(node, "width"))
        rivers->width.max = wg_min(rivers->width.max, widest);
    else if (rivers->width.max > widest)
        wg_reject(reading, wg_node_get(node, "width"),
                  "a width of %g is over the limit of %g, which is a quarter of spacing", rivers->width.max,
                  widest);
    if (rivers->spacing < LEAST_SAMPLES_PER_SPACING * world->sample_size)
        wg_reject(reading, wg_node_get_or_map(node, "spacing"),
                  "spacing %g is under the limit of %g, which is %d times sample_size", rivers->spacing,
                  LEAST_SAMPLES_PER_SPACING * world->sample_size, LEAST_SAMPLES_PER_SPACING);
    if (wg_node_get(node, "bank_width") && !wg_node_get(node, "biome"))
        wg_reject(reading, wg_node_get(node, "bank_width"),
                  "bank is how far a biome is painted, and there is no \"biome\"");
}

static const wg_key river_keys[] = {
    {WG_KEY(wg_rivers, density, number), "how many rivers: 2 starts one from half as much land as 1",
     .min = 0.02, .max = 5},
    {WG_KEY(wg_rivers, width, spread), "metres across a brook and across the largest river", .min = 0.1,
     .max = 250},
    {WG_KEY(wg_rivers, cut, number), "the most that a river sinks beneath the land, in metres", .min = 0,
     .max = 1000},
    {WG_KEY(wg_rivers, lakes, chance),
     "the share of hollows that hold a lake; the others silt up into plains"},
    {WG_KEY(wg_rivers, biome, asset), "a biome to paint along rivers and lakes"},
    {WG_KEY(wg_rivers, bank_width, number), "how far from the water that biome reaches, in metres", .min = 1,
     .max = 200},
    {WG_KEY(wg_rivers, spacing, number),
     "metres between the points that water is routed through: the scale of it all", .min = 40, .max = 1000},
};
static const wg_rivers river_defaults = {
    .spacing = 160, .density = 1, .width = {3, 36}, .cut = 40, .lakes = 0.4, .bank_width = 20};
const wg_section wg_rivers_section = WG_SECTION(wg_rivers, river_keys, river_defaults, finish_rivers);

void wg_finish_rivers(wg_reading *reading, const wg_node *root)
{
    wg_rivers *rivers = reading->world->terrain.rivers;
    if (!rivers || !rivers->biome)
        return;
    const wg_node *name = wg_node_get(wg_node_get(wg_node_get(root, "terrain"), "rivers"), "biome");
    int id = WG_RESOLVE(reading, name, "biome", reading->world->biomes);
    rivers->biome_id = (uint8_t)(id < 0 ? 0 : id);
}
