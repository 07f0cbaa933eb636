/* The definition of buildings, bridges and endless rooms. */
#ifndef WG_STRUCTURE_H
#define WG_STRUCTURE_H

#include "proto/feature.h"
#include "proto/visibility.h"
#include "server/world/definition/biome_set.h"
#include "server/world/definition/lists.h"
#include "server/world/definition/ranges.h"

/* A piece's key has room for this many storeys under a roof, and for this many modules along a chunk: fewer
 * if the roof is pitched. */
enum { WG_MAX_STOREYS = 30, WG_MAX_MODULES_PER_CHUNK = 500, WG_MAX_PITCHED_MODULES_PER_CHUNK = 350 };
enum { WG_MAX_BUILDING_SIDE = 64, WG_MAX_BLOCK_SIDE = 64, WG_MAX_ROOM_KITS = 100, WG_MAX_STAIRWELLS = 16 };

typedef struct wg_variant {
    const char *asset;
    double weight;
} wg_variant;

typedef WG_LIST(wg_variant) wg_variants;

enum { WG_MAX_ROOM_TYPES = 64, WG_MAX_ROOMS_OF_TYPE = 64 /* by `count` */ };

typedef struct wg_room_type {
    const char *name;
    double weight;
    wg_range count;
    double chance; /* negative if it has none */
    wg_range area, doors, outside_doors, stairs, storey;
    wg_biome_set biomes;
    const char *prefab; /* a name, or NULL */
    uint64_t seed;
} wg_room_type;

/* The one type that every structure has. */
extern const wg_room_type wg_corridor;

typedef enum wg_roof_shape { WG_FLAT, WG_GABLED, WG_HIPPED } wg_roof_shape;

/* By shape, and ending with NULL. */
extern const char *const wg_roof_shape_names[];

typedef struct wg_roof {
    wg_roof_shape shape;
    double pitch; /* in degrees */
    double rise;  /* in metres, over one tile of half a module */
} wg_roof;

/* What buildings and rooms have in common: a set of pieces, and the grid that they fit. */
typedef struct wg_kit {
    const char *name;
    double module;
    double storey_height;
    double wall_thickness;  /* centred on the grid's line */
    double floor_thickness; /* from a floor down to the ceiling beneath it */
    double sill_height;     /* of its windows, above the floor */
    double walkway;         /* the width of the body that furniture leaves room for */
    double pillar_width;
    wg_roof roof;
    wg_variants pieces[WG_KIND_COUNT];
    WG_NAMED(wg_room_type) room_types;
    wg_biome_set biomes;
    const char *data;
    uint64_t seed;
} wg_kit;

static inline bool wg_kit_has(const wg_kit *kit, wg_kind kind)
{
    return kit->pieces[kind].count > 0;
}

/* One of its own, or &wg_corridor. NULL if it has none of that name. */
const wg_room_type *wg_kit_room_type(const wg_kit *kit, const char *name);

typedef enum wg_window_algorithm { WG_STREAK, WG_QUOTA, WG_BALANCED } wg_window_algorithm;

typedef struct wg_windows {
    wg_window_algorithm algorithm;
    double chance;
    double boost;
    int variation;
    bool aligned;
} wg_windows;

typedef enum wg_footprint { WG_RECTANGLE, WG_L_SHAPE, WG_U_SHAPE } wg_footprint;

/* What a rule or a building does about water. A building has only the first two. */
typedef enum wg_water_use { WG_AVOID_WATER, WG_ALLOW_WATER, WG_ON_BED, WG_AFLOAT } wg_water_use;

/* Sizes are in modules. */
typedef struct wg_style {
    wg_kit kit;
    double chance;
    double site_size;
    double margin; /* metres around the footprint, in which the ground is eased */
    int order;
    wg_range slope, altitude;
    wg_water_use water;
    wg_range width, depth, storeys, doors, room_size;
    unsigned footprints; /* a bit for each wg_footprint */
    wg_windows windows;
    wg_visibility visibility;
} wg_style;

bool wg_style_has_stairs(const wg_style *style, int storeys);

/* The least width and depth that a style's footprints, stairs and doors leave room for. */
int wg_style_least_side(const wg_style *style, int storeys);
int wg_style_door_slots(const wg_style *style, int width, int depth, int storeys);

/* What a path's bridges are made of. The kit has the path's name. Its `module` is the length of a piece of
 * deck, its `floor_thickness` that of the deck, and its `storey_height` that of a piece of pier. */
typedef struct wg_bridge_kit {
    wg_kit kit;
    double width;
    int pier_every; /* in modules */
    wg_visibility visibility;
} wg_bridge_kit;

typedef struct wg_rooms {
    wg_kit kit;
    double floor_y;
    wg_range size;
    double corridors;
    double loops;
    int storeys;
    int stairwells;   /* in each block */
    int pillar_every; /* in modules: the widest span without one */
    bool stagger;
} wg_rooms;

/* Whether `length` modules can be cut into rooms whose sides are all within `size`. */
static inline bool wg_rooms_can_fill(wg_range size, int length)
{
    return length >= (int)size.min && length / (int)size.min * (int)size.max >= length;
}

/* All the entries of `rooms` that have one `floor_y`. They share one layout, so that the kits of different
 * biomes join up. */
typedef struct wg_joined_rooms {
    WG_LIST(const wg_rooms *) members;
    uint8_t member_of[256]; /* by biome: one more than the member's index, or 0 for none */
    int block_side;         /* in modules: the layout is made in square blocks */
    int stagger;            /* in modules: how far each block is out of line with the next */
    uint64_t seed;
} wg_joined_rooms;

#endif
