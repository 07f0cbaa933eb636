#include "server/world/load.h"

#include "proto/base/file.h"
#include "proto/base/text.h"
#include "server/world/definition/ground_settings.h"
#include "server/world/definition/memo.h"
#include "server/world/formats/bundle.h"
#include "server/world/formats/yaml_tree.h"
#include "server/world/keys/asset_keys.h"
#include "server/world/keys/land/field_keys.h"
#include "server/world/keys/land/land_keys.h"
#include "server/world/keys/land/raster_keys.h"
#include "server/world/keys/land/river_keys.h"
#include "server/world/keys/mesh_keys.h"
#include "server/world/keys/model_keys.h"
#include "server/world/keys/places/path_keys.h"
#include "server/world/keys/places/place_keys.h"
#include "server/world/keys/places/settlement_keys.h"
#include "server/world/keys/prefabs/prefab_keys.h"
#include "server/world/keys/rules/collection_keys.h"
#include "server/world/keys/rules/furnishing_keys.h"
#include "server/world/keys/rules/furniture_limit.h"
#include "server/world/keys/rules/rule_keys.h"
#include "server/world/keys/rules/rule_reach.h"
#include "server/world/keys/rules/rule_tables.h"
#include "server/world/keys/rules/table_cells.h"
#include "server/world/keys/rules/zone_keys.h"
#include "server/world/keys/structures/structure_keys.h"
#include "server/world/schema/json_schema.h"
#include "server/world/schema/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How many times `size`, the value of `key`, goes into a chunk's side. */
static int32_t divide_chunk(wg_reading *reading, const wg_node *root, const char *key, double size, int most)
{
    double chunk_size = reading->world->chunk_size;
    double count = floor(chunk_size / size + 0.5);
    const wg_node *node =
        wg_node_get(root, key) ? wg_node_get(root, key) : wg_node_get_or_map(root, "chunk_size");
    if (fabs(count * size - chunk_size) > 1e-9)
        wg_reject(reading, node, "%s %.15g does not divide chunk_size %.15g", key, size, chunk_size);
    else if (count > most)
        wg_reject(reading, node, "%s %.15g goes %.0f times into chunk_size %.15g, over the limit of %d", key,
                  size, count, chunk_size, most);
    return (int32_t)count;
}

static int compare_placers(const void *a, const void *b)
{
    return strcmp(((const wg_placer *)a)->name, ((const wg_placer *)b)->name);
}

/* These sections share one namespace, and a rule's target may also be "terrain". The rule that is made up for
 * a place's prefab has the very node of the place's name, and is no clash. */
static void check_namespace(wg_reading *reading, const wg_node *root)
{
    static const char *const sections[] = {"buildings", "rooms", "meshes", "places", "paths", "features"};
    for (size_t i = 0; i < WG_COUNT(sections); i++) {
        const wg_node *section = wg_node_get(root, sections[i]);
        for (size_t at = 0; section && section->kind == WG_NODE_MAP && at < section->count; at++) {
            const wg_node *name = section->entries[at].key;
            if (i + 1 < WG_COUNT(sections) && strcmp(name->text, "terrain") == 0)
                wg_reject_at(reading, sections[i], name->text, name,
                             "as a target, that name means the ground");
            for (size_t other = 0; other < i; other++) {
                const wg_node *earlier = wg_node_get(root, sections[other]);
                const wg_entry *taken = earlier ? wg_node_entry(earlier, name->text) : NULL;
                if (taken && taken->key != name)
                    wg_reject_at(reading, sections[i], name->text, name,
                                 "the name is taken in %s; features, buildings, rooms, meshes, places and "
                                 "paths share one namespace",
                                 sections[other]);
            }
        }
    }
}

static void list_placers(wg_world *world)
{
    size_t count = world->buildings.count + world->rooms.count + world->features.count;
    for (size_t i = 0; i < world->paths.count; i++)
        count += !world->paths.items[i].is_tube;
    for (size_t i = 0; i < world->zones.count; i++)
        count += world->zones.items[i].rules.count;
    wg_placer *all = world->placers.items = WG_ARRAY(&world->arena, wg_placer, count);
    const char **stored = WG_ARRAY(&world->arena, const char *, count);
    if (!all || !stored)
        return;
    for (size_t i = 0; i < world->buildings.count; i++)
        *all++ = (wg_placer){world->buildings.items[i].kit.name, .style = &world->buildings.items[i]};
    for (size_t i = 0; i < world->rooms.count; i++)
        *all++ = (wg_placer){world->rooms.items[i].kit.name, .rooms = &world->rooms.items[i]};
    for (const wg_path *path = world->paths.items; path < world->paths.items + world->paths.count; path++)
        if (!path->is_tube)
            *all++ = (wg_placer){path->name, .bridge = &path->bridge};
    for (size_t i = 0; i < world->features.count; i++)
        *all++ = (wg_placer){world->features.items[i].name, .rule = &world->features.items[i]};
    for (const wg_zone *zone = world->zones.items; zone < world->zones.items + world->zones.count; zone++)
        for (size_t i = 0; i < zone->rules.count; i++)
            *all++ = (wg_placer){zone->rules.items[i].name, .rule = &zone->rules.items[i]};
    world->placers.count = count;
    qsort(world->placers.items, count, sizeof *all, compare_placers);

    size_t stored_count = 0;
    for (size_t i = 0; i < count; i++)
        if (wg_placer_persists(&world->placers.items[i]))
            stored[stored_count++] = world->placers.items[i].name;
    world->stored_rules.names = wg_rule_set_make(stored, stored_count, &world->arena);
}

static void finish_world(wg_reading *reading, const wg_node *root, void *item)
{
    wg_world *world = item;
    if (world->chunk_size != floor(world->chunk_size))
        wg_reject(reading, wg_node_get_or_map(root, "chunk_size"),
                  "chunk_size must be a whole number of metres");
    world->cells_per_side = divide_chunk(reading, root, "cell_size", world->cell_size, WG_MAX_CELLS_PER_SIDE);
    world->quads_per_side =
        divide_chunk(reading, root, "sample_size", world->sample_size, WG_MAX_QUADS_PER_SIDE);
    wg_finish_rivers(reading, root);
    wg_check_biomes(reading, root);
    wg_compile_land(reading, root);
    check_namespace(reading, root);
    wg_check_styles_are_built(reading, root);
    list_placers(world);
    wg_rule_list rules = wg_order_rules(reading, root);
    wg_plan_furnishing(world);
    wg_check_furnishing(reading, root, rules);
    wg_check_furniture_limit(reading, root, rules);
    wg_measure_reach(reading, root, rules);
    for (int step = 0; step < WG_YAW_STEPS; step++) {
        wg_quat yaw = wg_quat_yaw((double)step / WG_YAW_STEPS);
        world->yaws[step][0] = (float)yaw.y;
        world->yaws[step][1] = (float)yaw.w;
    }
    wg_sift_fields(reading);
    world->stored_rules.digest ^= wg_ground_settings_sift(&world->ground, &world->arena);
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
    {WG_KEY(wg_world, fields, fields), "noise, cells, pictures and formulas, by name",
     WG_GROUND | WG_MAY_BE_EMPTY, .max = WG_MAX_FIELDS, .section = &wg_field_section},
    {WG_KEY(wg_world, terrain, section), "the ground", WG_GROUND, .section = &wg_terrain_section},
    {WG_KEY(wg_world, climate, named), "noise fields over 0..1, by name", WG_GROUND,
     .max = WG_MAX_CLIMATE_FIELDS, .section = &wg_climate_field_section},
    {WG_KEY(wg_world, blend, section), "how biomes meet", WG_GROUND, .section = &wg_blend_section},
    {WG_KEY(wg_world, biomes, named), "biomes, by name", WG_GROUND, .max = WG_MAX_BIOMES,
     .section = &wg_biome_section},
    {WG_KEY(wg_world, biome_mask, optional), "a picture painted in the biomes' colours", WG_GROUND,
     .section = &wg_biome_mask_section},
    {WG_KEY(wg_world, models, models), "glTF files for the viewer, by asset", .flags = 0},
    {WG_KEY(wg_world, assets, assets), "the sizes of solid assets, by asset", .max = 65535,
     .section = &wg_asset_section},
    {WG_KEY(wg_world, prefabs, prefabs), "rigid arrangements of assets, by name", WG_PLACING, .max = 4096,
     .section = &wg_prefab_section},
    {WG_KEY(wg_world, buildings, named), "styles of building, by name", WG_GROUND, .max = 1024,
     .section = &wg_style_section},
    {WG_KEY(wg_world, rooms, named), "endless interiors, by name", WG_GROUND, .max = WG_MAX_ROOM_KITS,
     .section = &wg_rooms_section, .after = wg_join_rooms},
    {WG_KEY(wg_world, meshes, named), "caves and other models to place features on, by name", WG_GROUND,
     .max = WG_MAX_MESHES, .section = &wg_mesh_section},
    {WG_KEY(wg_world, settlements, named), "kinds of village and town, by name", WG_GROUND,
     .max = WG_MAX_SETTLEMENTS, .section = &wg_settlement_section},
    {WG_KEY(wg_world, places, named), "places to go to, by name", WG_GROUND, .max = WG_MAX_PLACE_KINDS,
     .section = &wg_place_section, .after = wg_rank_places},
    {WG_KEY(wg_world, paths, named), "roads between places, and ways drawn by hand, by name", WG_GROUND,
     .max = 256, .section = &wg_path_section},
    {WG_KEY(wg_world, collections, named), "picks and groups, by name", WG_PLACING, .max = 65535,
     .section = &wg_collection_section, .after = wg_measure_collections},
    {"tables", &wg_tables_type, 0, "CSV files of more rules", .flags = 0},
    {WG_KEY(wg_world, features, named), "rules that place features, by name", WG_PLACING, .max = 65535,
     .section = &wg_rule_section},
    {WG_KEY(wg_world, zones, named), "areas with rules of their own, by name", WG_PLACING, .max = 65535,
     .section = &wg_zone_section, .after = wg_index_zones},
};

static const wg_world world_defaults = {
    .format = 1, /* never changes: a file without `format` was written for the first */
    .chunk_size = 32,
    .cell_size = 2,
    .sample_size = 1,
    .terrain = WG_TERRAIN_DEFAULTS,
    .blend = WG_BLEND_DEFAULTS,
    .stored_rules = {.digest = 1},
    .biomes = {(wg_biome *)&wg_default_biome, 1},
};

static const wg_section world_section = WG_SECTION(wg_world, world_keys, world_defaults, finish_world);

json_t *wg_world_json_schema(void)
{
    return wg_json_schema("A worldgen world file", &world_section);
}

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

/* The tree as if its author had written that seed. NULL if memory runs out. */
static const wg_node *with_seed(const wg_reading *reading, const wg_node *root, wg_arena *arena)
{
    if (!reading->options->seed || (root->kind != WG_NODE_MAP && root->kind != WG_NODE_EMPTY))
        return root;
    wg_node *seeded = wg_make_node(arena, WG_NODE_MAP, root->at, NULL);
    for (size_t i = 0; i < root->count; i++)
        if (strcmp(root->entries[i].key->text, "seed") != 0)
            wg_append_entry(arena, seeded, root->entries[i].key, root->entries[i].value);
    wg_append_entry(arena, seeded, wg_make_node(arena, WG_NODE_TEXT, root->at, "seed"),
                    wg_make_node(arena, WG_NODE_TEXT, root->at, reading->options->seed));
    if (arena->failed)
        return NULL;
    wg_node_sort(seeded, reading->problems);
    return seeded;
}

/* NULL if memory runs out. */
static const wg_node *without_ignored_keys(const wg_reading *reading, const wg_node *root, wg_arena *arena)
{
    if (!reading->options->ignored_keys || root->kind != WG_NODE_MAP)
        return root;
    wg_node *rest = wg_make_node(arena, WG_NODE_MAP, root->at, NULL);
    for (size_t i = 0; i < root->count; i++)
        if (wg_text_index(reading->options->ignored_keys, root->entries[i].key->text) < 0)
            wg_append_entry(arena, rest, root->entries[i].key, root->entries[i].value);
    return arena->failed ? NULL : rest;
}

/* False if memory ran out. */
static bool read_world(wg_reading reading)
{
    wg_arena nodes = {0};
    wg_world *world = reading.world;
    wg_problems *problems = reading.problems;
    const wg_node *root =
        wg_yaml_parse(reading.file, world->source, world->source_size, WG_YAML_MAX_NODES, &nodes, problems);
    if (root && format_is_known(&reading, root) && (root = without_ignored_keys(&reading, root, &nodes)) &&
        (root = wg_include_tables(&reading, root, &nodes)) &&
        (root = wg_include_room_prefabs(&reading, root, &nodes)) &&
        (root = with_seed(&reading, root, &nodes)))
        wg_read_section(&reading, &world_section, root, world);
    bool enough = !nodes.failed && !reading.path.failed && !reading.value.failed && !world->arena.failed;
    wg_buffer_free(&reading.path);
    wg_buffer_free(&reading.value);
    wg_table_free(&reading.inputs);
    wg_arena_free(&nodes);
    return enough;
}

static wg_world *parse_text(const char *file, const void *text, size_t size, const wg_limits *limits,
                            const wg_load_options *options, wg_problems *problems)
{
    size_t earlier_problems = problems->count;
    wg_world *world = malloc(sizeof *world);
    if (world) {
        *world = world_defaults;
        world->seed = wg_hash_text(0, "0");
        world->source = wg_arena_copy(&world->arena, text, size, 1);
        world->source_size = size;
        world->own_seed = wg_arena_string(&world->arena, options->seed);
        world->no_building = WG_ZEROED(&world->arena, wg_table, 1);
        world->regions = wg_memo_create(limits->region_cache_mb << 20);
    }
    if (!world || world->arena.failed || !world->regions ||
        !read_world((wg_reading){
            .world = world, .limits = limits, .file = file, .options = options, .problems = problems})) {
        /* A world that was read only in part gives false problems, so they are dropped. */
        wg_problems_free(problems);
        wg_problem_add_out_of_memory(problems, file);
    } else if (problems->count == earlier_problems) {
        return world;
    }
    if (world)
        wg_problems_set_files(problems, world->files.items, world->files.count);
    wg_world_free(world);
    return NULL;
}

static wg_world *parse_bundle(const char *file, const void *bytes, size_t size, const wg_limits *limits,
                              wg_load_options options, wg_problems *problems)
{
    wg_arena arena = {0};
    wg_bundle bundle;
    wg_error error = {0};
    wg_world *world = NULL;
    options.source = wg_bundle_source(&bundle);
    options.source_only = true;
    if (wg_bundle_parse(bytes, size, &arena, &bundle, &error) == WG_OK &&
        wg_check_limit("the size of the bundle's world file", (double)bundle.items[0].size,
                       WG_WORLD_FILE_MAX_BYTES, &error) == WG_OK)
        world = parse_text(file, bundle.items[0].bytes, bundle.items[0].size, limits, &options, problems);
    else
        wg_problem_add(problems, (wg_file_position){.file = file}, "%s", error.message);
    wg_arena_free(&arena);
    return world;
}

wg_world *wg_world_parse(const char *file, const void *bytes, size_t size, const wg_limits *limits,
                         const wg_load_options *options, wg_problems *problems)
{
    wg_load_options given = options ? *options : (wg_load_options){0};
    return wg_is_bundle(bytes, size) ? parse_bundle(file, bytes, size, limits, given, problems)
                                     : parse_text(file, bytes, size, limits, &given, problems);
}

wg_world *wg_world_load(const char *file, const wg_limits *limits, const wg_load_options *options,
                        wg_problems *problems)
{
    wg_buffer bytes = {0};
    wg_error error = {0};
    wg_world *world = NULL;
    if (wg_buffer_read_file(&bytes, file, WG_WORLD_FILE_MAX_BYTES, &error) == WG_LIMIT &&
        wg_is_bundle(bytes.data, bytes.size)) {
        error = (wg_error){0};
        wg_buffer_clear(&bytes);
        wg_buffer_read_file(&bytes, file, WG_BUNDLE_MAX_BYTES, &error);
    }
    if (error.status == WG_OK)
        world = wg_world_parse(file, bytes.data, bytes.size, limits, options, problems);
    else
        wg_problem_add(problems, (wg_file_position){.file = file}, "%s", error.message);
    wg_buffer_free(&bytes);
    return world;
}
