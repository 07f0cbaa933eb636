/* A world's definition: validated, immutable, and so safe to share between threads. Metres and degrees. */
#ifndef WG_WORLD_H
#define WG_WORLD_H

#include "proto/base/table.h"
#include "proto/rule_set.h"
#include "proto/setting.h"
#include "server/world/definition/formula.h"
#include "server/world/definition/input.h"
#include "server/world/definition/path.h"
#include "server/world/definition/place.h"
#include "server/world/definition/zone.h"

enum { WG_WORLD_FORMAT = 1, WG_MAX_CELLS_PER_SIDE = 128, WG_MAX_QUADS_PER_SIDE = 256 };

/* Random yaws come in this many steps: a table is several times quicker than a sine and a cosine. */
enum { WG_YAW_STEPS = 2048 };

/* Anything that places features: a rule, a style of building, a kind of rooms, or a path's bridges. Exactly
 * one of the pointers is set. The features carry `name` as their `rule`. */
typedef struct wg_placer {
    const char *name;
    const wg_rule *rule;
    const wg_style *style;
    const wg_rooms *rooms;
    const wg_bridge_kit *bridge;
} wg_placer;

static inline const wg_kit *wg_placer_kit(const wg_placer *placer)
{
    return placer->style    ? &placer->style->kit
           : placer->rooms  ? &placer->rooms->kit
           : placer->bridge ? &placer->bridge->kit
                            : NULL;
}

static inline bool wg_placer_persists(const wg_placer *placer)
{
    return !placer->rule || placer->rule->persist;
}

static inline wg_visibility wg_placer_visibility(const wg_placer *placer)
{
    return placer->rule     ? placer->rule->visibility
           : placer->style  ? placer->style->visibility
           : placer->bridge ? placer->bridge->visibility
                            : WG_VISIBLE_NORMAL;
}

/* The kind that it gives to this asset. */
wg_kind wg_placer_kind(const wg_placer *placer, const char *asset);

typedef struct wg_model_file {
    const char *name; /* from the model's folder */
    const char *path;
    wg_held_bytes *held; /* or NULL, and it is served from `path` */
} wg_model_file;

typedef struct wg_model {
    const char *name;             /* the asset's */
    WG_LIST(wg_model_file) files; /* the model, and then the buffers and pictures that it refers to */
} wg_model;

typedef struct wg_world {
    int format;
    uint64_t seed;
    const char *own_seed; /* the text that was given in place of the file's seed, or NULL */
    double chunk_size, cell_size, sample_size;
    WG_NAMED(wg_named_formula) fields;
    wg_terrain terrain;
    WG_NAMED(wg_climate_field) climate;
    wg_blend blend;
    WG_NAMED(wg_biome) biomes;   /* at least one; an index here is a biome's id */
    const wg_raster *biome_mask; /* or NULL */
    WG_NAMED(wg_asset) assets;   /* the solid ones */
    WG_NAMED(wg_prefab) prefabs;
    WG_NAMED(wg_style) buildings;
    WG_NAMED(wg_rooms) rooms;
    WG_NAMED(wg_mesh) meshes;
    WG_NAMED(wg_settlement) settlements;
    WG_NAMED(wg_place_kind) places;
    WG_NAMED(wg_path) paths;
    WG_NAMED(wg_collection) collections;
    WG_NAMED(wg_rule) features; /* the ordinary rules: those of no zone */
    WG_NAMED(wg_zone) zones;
    WG_NAMED(wg_model) models;

    const wg_formula *land; /* its results are the terrain's base, and then each climate field */
    int32_t cells_per_side; /* of a chunk */
    int32_t quads_per_side; /* of a chunk: one fewer than its samples along a side */
    WG_LIST(wg_joined_rooms) joined_rooms;
    WG_LIST(wg_mesh_file *) mesh_files; /* one for each file of the meshes */
    wg_area_index fixed_areas;
    WG_LIST(const wg_area *) recurring_areas;
    WG_NAMED(wg_placer) placers;
    const wg_rule **run_order;        /* of `features` */
    bool is_furnished[2];             /* whether any decoration furnishes rooms, and any stored rule */
    double reach;                     /* how far beyond a chunk any rule has to look */
    double ordinary_reach;            /* the same where no zone is that near */
    float yaws[WG_YAW_STEPS][2];      /* a quaternion's y and w */
    wg_rule_set stored_rules;         /* the placers whose features are stored */
    wg_settings ground;               /* all that shapes the ground */
    WG_LIST(const char *) files;      /* the paths of all that it was read from, besides the world file */
    WG_LIST(const wg_input *) inputs; /* their bytes, but for models that stay on the disk */
    WG_LIST(const char *) warnings;   /* what looks like a mistake, as "file:line:column: key: cause" */
    const uint8_t *source;            /* the world file, byte for byte */
    size_t source_size;
    /* By wg_chunk_key: the chunks on which no building may stand. It alone comes from the database, and is
     * filled after loading, before any other thread has the world. */
    wg_table *no_building;
    struct wg_memo *regions; /* what generation has worked out from all this. It has a lock of its own */
    wg_arena arena;
} wg_world;

void wg_world_free(wg_world *world);

#endif
