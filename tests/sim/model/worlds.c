#include "tests/sim/model/worlds.h"

#include "server/world/definition/memo.h"
#include "tests/sim/model/check.h"

#include <string.h>

static wg_arena for_ever;

static const char hills[] = "noise: {wavelength: 40, octaves: 1}";

/* A river runs down it to the sea, through the ground that is played on. */
static const char valley[] = "base: 0.5 + abs(z) / 900 - x / 1500, sea_level: 2,\n"
                             "          rivers: {spacing: 64, density: 4, width: [8, 12]}";

static const light_reach other_lights = {5, 12};

const char *name_of(const char *text)
{
    static wg_table names;
    if (!text)
        return NULL;
    uint64_t key = wg_hash_text(0, text);
    if (!wg_table_get(&names, key))
        wg_table_put(&names, key, wg_arena_string(&for_ever, text));
    return wg_table_get(&names, key);
}

bool is_generated(const char *id)
{
    return id && wg_id_parse(id, &(wg_slot_id){0});
}

bool is_clearing(const char *id)
{
    return id && strstr(id, "clear:") == id;
}

bool same_pose(const thing *a, const thing *b)
{
    bool same = a->scale == b->scale;
    for (size_t i = 0; i < 4; i++)
        same &= a->position[i % 3] == b->position[i % 3] && a->rotation[i] == b->rotation[i];
    return same;
}

bool same_thing(const thing *a, const thing *b)
{
    return a->id == b->id && a->rule == b->rule && a->asset == b->asset && a->kind == b->kind &&
           a->note == b->note && a->rev == b->rev && same_pose(a, b);
}

static const char *visibility_of(const definition *self, const char *rule)
{
    return strcmp(rule, self->near_rule) == 0     ? "near"
           : strcmp(rule, self->secret_rule) == 0 ? "editors"
           : strcmp(rule, self->far_rule) == 0    ? "far"
                                                  : "normal";
}

/* A camp's torch often overhangs its chunk, and a firefly is a light that is decoration. */
static scene *read_definition(const definition *self)
{
    return scene_of("format: 1\nseed: 1\nchunk_size: %d\ncell_size: 8\nsample_size: 4\n"
                    "terrain: {height: %d, %s}\n"
                    "climate: {rain: {wavelength: 50, octaves: 1}}\n"
                    "biomes: {dry: {climate: {rain: 0.3}}, damp: {climate: {rain: 0.7}}}\n"
                    "features:\n"
                    "  post: {asset: pole, chance: %d%%, order: -1, rotation: random_yaw, scale: [1, 2],\n"
                    "         visibility: %s}\n"
                    "  lamp: {asset: bulb, chance: 40%%, on_occupied: alongside, visibility: %s,\n"
                    "         light: {high_distance: %g, low_distance: %g}}\n"
                    "  camp: {collection: camp, chance: 12%%, on_occupied: alongside, visibility: %s}\n"
                    "  firefly: {asset: spark, chance: 15%%, on_occupied: alongside, persist: false,\n"
                    "            light: &other {high_distance: %g, low_distance: %g}}\n"
                    "collections:\n"
                    "  camp: {group: [{asset: tent}, {asset: torch, offset: [7, 0, 0], light: *other}]}\n",
                    self->chunk_size, self->height, self->has_rivers ? valley : hills, self->post_chance,
                    visibility_of(self, "post"), visibility_of(self, "lamp"), self->bulb.high, self->bulb.low,
                    visibility_of(self, "camp"), other_lights.high, other_lights.low);
}

/* It borrows the cache of regions, which would otherwise take most of a run's time to fill. */
scene *definition_load(const definition *self)
{
    scene *copy = read_definition(self);
    wg_memo_destroy(copy->world->regions);
    copy->world->regions = self->scene->world->regions;
    return copy;
}

void definition_unload(scene *copy)
{
    copy->world->regions = NULL;
    scene_free(copy);
}

definition *definition_at(size_t index)
{
    static definition all[DEFINITION_COUNT] = {
        {.chunk_size = 16, .height = 4, .post_chance = 50, .bulb = {10, 22}, "lamp", "camp", "post"},
        {.chunk_size = 16, .height = 4, .post_chance = 20, .bulb = {14, 40}, "post", "lamp", "camp"},
        {.chunk_size = 16, .height = 9, .post_chance = 70, .bulb = {6, 9}, "camp", "", "lamp", true},
        {.chunk_size = 8, .height = 4, .post_chance = 50, .bulb = {10, 22}, "", "", "post"},
    };
    if (!all[index].scene)
        all[index].scene = read_definition(&all[index]);
    return &all[index];
}

static void add_thing(void *context, const wg_feature *feature, const wg_batch *batch)
{
    (void)batch;
    fresh_chunk *chunk = context;
    chunk->things = wg_arena_grow(&for_ever, chunk->things, chunk->count, sizeof *chunk->things);
    thing *added = &chunk->things[chunk->count++];
    *added = (thing){name_of(feature->id), name_of(feature->rule), name_of(feature->asset),
                     name_of(wg_kind_names[feature->kind]), .scale = (float)feature->scale};
    memcpy(added->position, feature->position, sizeof added->position);
    memcpy(added->rotation, feature->rotation, sizeof added->rotation);
}

const fresh_chunk *definition_chunk(definition *self, wg_chunk_coord at)
{
    fresh_chunk *fresh = wg_table_get(&self->chunks, wg_chunk_key(at));
    if (fresh)
        return fresh;
    fresh = WG_ZEROED(&for_ever, fresh_chunk, 1);
    wg_table_put(&self->chunks, wg_chunk_key(at), fresh);
    wg_arena_reset(&self->scene->arena);
    wg_chunk chunk = scene_chunk(self->scene, at.x, at.z);
    size_t size = chunk.ground.columns * chunk.ground.rows * 4;
    fresh->heights = wg_arena_copy(&for_ever, chunk.ground.heights, size, 1);
    fresh->biomes =
        wg_hash_bytes(wg_hash_bytes(0, chunk.ground.biome_ids, size), chunk.ground.biome_weights, size);
    if (wg_terrain_entries(&chunk.ground) > 1) {
        fresh->levels = wg_arena_copy(&for_ever, chunk.ground.water, size, 1);
        fresh->water = wg_hash_bytes(wg_hash_bytes(0, chunk.ground.water, size), chunk.ground.flow, size / 2);
    }
    wg_chunk_each_feature(&chunk, self->chunk_size, add_thing, fresh);
    return fresh;
}

/* The chunk that has a sample, and the sample's index there. */
static const fresh_chunk *find_sample(definition *self, int32_t x, int32_t z, int32_t *index)
{
    int32_t side = self->chunk_size / SAMPLE_M;
    wg_chunk_coord at = chunk_under(self, (double[]){x * SAMPLE_M, 0, z * SAMPLE_M});
    *index = (z - at.z * side) * (side + 1) + x - at.x * side;
    return definition_chunk(self, at);
}

float definition_sample(definition *self, int32_t x, int32_t z)
{
    int32_t index;
    const fresh_chunk *chunk = find_sample(self, x, z, &index);
    return chunk->heights[index];
}

float definition_level(definition *self, int32_t x, int32_t z)
{
    int32_t index;
    const fresh_chunk *chunk = find_sample(self, x, z, &index);
    return chunk->levels ? chunk->levels[index] : WG_NO_WATER;
}

bool definition_is_near(const definition *self, const thing *one)
{
    return one->rev == 0 && (strcmp(one->rule, "firefly") == 0 || strcmp(one->rule, self->near_rule) == 0);
}

bool definition_is_secret(const definition *self, const thing *one)
{
    return one->rule && strcmp(one->rule, self->secret_rule) == 0;
}

const thing *definition_find(definition *self, const char *id)
{
    wg_slot_id slot;
    if (!wg_id_parse(id, &slot) || strcmp(slot.source, "firefly") == 0)
        return NULL;
    const fresh_chunk *home = definition_chunk(self, slot.home);
    for (size_t i = 0; i < home->count; i++)
        if (home->things[i].id == id)
            return &home->things[i];
    return NULL;
}

light_reach definition_reach(const definition *self, const thing *light)
{
    return strcmp(light->asset, "bulb") == 0 ? self->bulb : other_lights;
}

wg_chunk_coord chunk_under(const definition *self, const double position[3])
{
    return (wg_chunk_coord){(int32_t)floor(position[0] / self->chunk_size),
                            (int32_t)floor(position[2] / self->chunk_size)};
}

double distance2_to(const definition *self, wg_chunk_coord at, const double position[3])
{
    double size = self->chunk_size;
    double x = wg_max(fabs(position[0] - (at.x + 0.5) * size) - size / 2, 0);
    double z = wg_max(fabs(position[2] - (at.z + 0.5) * size) - size / 2, 0);
    return x * x + z * z;
}
