#include "server/world/load.h"

#include "server/world/land_keys.h"
#include "server/world/rule_keys.h"
#include "server/world/values.h"
#include "server/world/yaml_tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How many times `size`, the value of `key`, goes into a chunk's side. */
static int32_t divide_chunk(wg_reading *reading, const wg_node *root, const char *key, double size, int most)
{
    double chunk_size = reading->world->chunk_size;
    double count = floor(chunk_size / size + 0.5);
    const wg_node *node = wg_node_get(root, key) ? wg_node_get(root, key) : wg_node_near(root, "chunk_size");
    if (fabs(count * size - chunk_size) > 1e-9)
        wg_reject(reading, node, "%s %.15g does not divide chunk_size %.15g", key, size, chunk_size);
    else if (count > most)
        wg_reject(reading, node, "%s %.15g goes %.0f times into chunk_size %.15g, over the limit of %d", key,
                  size, count, chunk_size, most);
    return (int32_t)count;
}

static int compare_settings(const void *a, const void *b)
{
    return strcmp(((const wg_setting *)a)->path, ((const wg_setting *)b)->path);
}

static void finish_world(wg_reading *reading, const wg_node *root, void *item)
{
    wg_world *world = item;
    if (world->chunk_size != floor(world->chunk_size))
        wg_reject(reading, wg_node_near(root, "chunk_size"), "chunk_size must be a whole number of metres");
    world->cells_per_side = divide_chunk(reading, root, "cell_size", world->cell_size, WG_MAX_CELLS_PER_SIDE);
    world->quads_per_side =
        divide_chunk(reading, root, "sample_size", world->sample_size, WG_MAX_QUADS_PER_SIDE);
    if (world->biomes.count == 0)
        wg_reject(reading, wg_node_near(root, "biomes"), "biomes is empty; leave it out for one plain biome");
    wg_order_rules(world);
    if (world->ground.count)
        qsort(world->ground.items, world->ground.count, sizeof(wg_setting), compare_settings);
}

static const wg_key world_keys[] = {
    {WG_KEY(wg_world, format, whole), "the version of this file's format", .min = 1, .max = WG_WORLD_FORMAT},
    {WG_KEY(wg_world, seed, seed), "a number or any text", WG_GROUND},
    {WG_KEY(wg_world, chunk_size, number), "a chunk's side, in whole metres", WG_GROUND, .min = 1,
     .max = 1024},
    {WG_KEY(wg_world, cell_size, number), "the side of a square of the placement grid", WG_GROUND,
     .min = 0.05, .max = 1024},
    {WG_KEY(wg_world, sample_size, number), "the distance between terrain samples", WG_GROUND, .min = 0.05,
     .max = 1024},
    {WG_KEY(wg_world, terrain, section), "the ground", WG_GROUND, .section = &wg_terrain_section},
    {WG_KEY(wg_world, climate, named), "noise fields over 0..1, by name", WG_GROUND,
     .max = WG_MAX_CLIMATE_FIELDS, .section = &wg_climate_field_section},
    {WG_KEY(wg_world, blend, section), "how biomes meet", WG_GROUND, .section = &wg_blend_section},
    {WG_KEY(wg_world, biomes, named), "biomes, by name", WG_GROUND, .max = WG_MAX_BIOMES,
     .section = &wg_biome_section},
    {"features", &wg_named_type, offsetof(wg_world, rules), "rules that place features, by name", WG_PLACING,
     .max = 65535, .section = &wg_rule_section},
};

static const wg_world world_defaults = {
    .format = WG_WORLD_FORMAT,
    .chunk_size = 32,
    .cell_size = 2,
    .sample_size = 1,
    .terrain = WG_TERRAIN_DEFAULTS,
    .blend = WG_BLEND_DEFAULTS,
    .stored_rules = {.digest = 1},
    .biomes = {(wg_biome *)&wg_default_biome, 1},
};

static const wg_section world_section = WG_SECTION(wg_world, world_keys, world_defaults, finish_world);

/* The keys of a newer format would only add noise to the one problem that matters. */
static bool format_is_known(wg_reading *reading, const wg_node *root)
{
    const wg_node *node = wg_node_get(root, "format");
    double format;
    if (!node || !node->text || !wg_number_parse(node->text, &format) || format <= WG_WORLD_FORMAT)
        return true;
    return wg_reject(reading, node, "format %s is newer than this worldgen, which reads format %d",
                     node->text, WG_WORLD_FORMAT);
}

/* False if memory ran out. */
static bool read_world(wg_world *world, const char *file, const wg_limits *limits, wg_problems *problems)
{
    wg_arena nodes = {0};
    wg_reading reading = {.world = world, .limits = limits, .problems = problems};
    const wg_node *root = wg_yaml_parse(file, world->source, world->source_size, &nodes, problems);
    if (root && format_is_known(&reading, root))
        wg_read_section(&reading, &world_section, root, world);
    bool enough = !nodes.failed && !reading.path.failed && !reading.value.failed && !world->arena.failed;
    wg_buffer_free(&reading.path);
    wg_buffer_free(&reading.value);
    wg_arena_free(&nodes);
    return enough;
}

wg_world *wg_world_parse(const char *file, const void *text, size_t size, const wg_limits *limits,
                         wg_problems *problems)
{
    size_t earlier_problems = problems->count;
    wg_world *world = malloc(sizeof *world);
    if (world) {
        *world = world_defaults;
        world->seed = wg_hash_text(0, "0");
        world->source = wg_arena_copy(&world->arena, text, size, 1);
        world->source_size = size;
    }
    if (!world || !world->source || !read_world(world, file, limits, problems))
        wg_problem_add(problems, (wg_place){.file = file}, "out of memory");
    if (problems->count == earlier_problems)
        return world;
    wg_world_free(world);
    return NULL;
}

wg_world *wg_world_load(const char *file, const wg_limits *limits, wg_problems *problems)
{
    wg_buffer text = {0};
    wg_error error = {0};
    wg_world *world = NULL;
    if (wg_buffer_read_file(&text, file, WG_WORLD_FILE_MAX_BYTES, &error) == WG_OK)
        world = wg_world_parse(file, text.data, text.size, limits, problems);
    else
        wg_problem_add(problems, (wg_place){.file = file}, "%s", error.message);
    wg_buffer_free(&text);
    return world;
}
