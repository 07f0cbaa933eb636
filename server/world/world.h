/* A world's definition: validated, immutable, and so safe to share between threads. Metres and degrees.
 * Every list of named things is sorted by name. */
#ifndef WG_WORLD_H
#define WG_WORLD_H

#include "proto/base/arena.h"
#include "proto/feature.h"
#include "proto/rule_set.h"
#include "proto/setting.h"

enum {
    WG_WORLD_FORMAT = 1,
    WG_MAX_BIOMES = 255,
    WG_MAX_CLIMATE_FIELDS = 16,
    WG_MAX_OCTAVES = 12,
    WG_MAX_CELLS_PER_SIDE = 128,
    WG_MAX_QUADS_PER_SIDE = 256,
    WG_MAX_TRIES_PER_CHUNK = 1 << 18, /* of one rule: what a slot's key has room for */
};

/* Each item's first member is its name. */
#define WG_NAMED(type) \
    struct {           \
        type *items;   \
        size_t count;  \
    }

/* The item with this name, or NULL. */
#define WG_FIND(named, name) wg_find_named((named).items, (named).count, sizeof *(named).items, name)
const void *wg_find_named(const void *items, size_t count, size_t item_size, const char *name);

typedef struct wg_range {
    double min, max;
} wg_range;

static inline bool wg_range_holds(wg_range range, double value)
{
    return value >= range.min && value <= range.max;
}

typedef struct wg_noise {
    double wavelength;
    int octaves;
    double gain; /* each octave's strength, relative to the one before */
    uint64_t seed;
} wg_noise;

typedef struct wg_terrain {
    bool exists;
    double height;
    wg_noise noise;
    double sea_level; /* minus infinity without a sea */
} wg_terrain;

typedef enum wg_climate_source { WG_FROM_NOISE, WG_FROM_TERRAIN } wg_climate_source;

typedef struct wg_climate_field {
    const char *name;
    wg_climate_source source;
    wg_noise noise;
} wg_climate_field;

typedef struct wg_blend {
    double width;
    double threshold;
} wg_blend;

/* From `start` on, the curve is a cubic in u = (time - start) * rate, lowest power first. */
typedef struct wg_curve_segment {
    float start, rate;
    float cubic[4];
} wg_curve_segment;

/* Time is clamped between the first segment's start and `end`. */
typedef struct wg_curve {
    const wg_curve_segment *segments;
    size_t count;
    float end;
} wg_curve;

/* Where a biome is at home. It is indifferent to the fields that it does not name. */
typedef struct wg_climate_point {
    size_t count;
    uint8_t fields[WG_MAX_CLIMATE_FIELDS];
    float values[WG_MAX_CLIMATE_FIELDS];
} wg_climate_point;

typedef struct wg_biome {
    const char *name;
    wg_climate_point climate;
    wg_curve curve;
    uint32_t color; /* 0xRRGGBB */
} wg_biome;

/* A bit for each biome id. */
typedef struct wg_biome_set {
    uint64_t bits[4];
} wg_biome_set;

#define WG_EVERY_BIOME                                     \
    {                                                      \
        {                                                  \
            UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX \
        }                                                  \
    }

static inline bool wg_biome_set_has(const wg_biome_set *set, uint8_t id)
{
    return set->bits[id >> 6] >> (id & 63) & 1;
}

static inline void wg_biome_set_add(wg_biome_set *set, uint8_t id)
{
    set->bits[id >> 6] |= UINT64_C(1) << (id & 63);
}

static inline bool wg_biome_sets_meet(const wg_biome_set *a, const wg_biome_set *b)
{
    return (a->bits[0] & b->bits[0]) | (a->bits[1] & b->bits[1]) | (a->bits[2] & b->bits[2]) |
           (a->bits[3] & b->bits[3]);
}

typedef enum wg_rotation {
    WG_ROTATE_NONE,
    WG_ROTATE_RANDOM,
    WG_ROTATE_RANDOM_YAW,
    WG_ROTATE_YAW4,
    WG_ROTATE_YAW8,
    WG_ROTATE_TOWARD_ORIGIN
} wg_rotation;

typedef enum wg_on_occupied { WG_ABORT, WG_OVERRIDE, WG_ALONGSIDE } wg_on_occupied;

typedef struct wg_rule {
    const char *name;
    const char *asset;
    double chance;
    wg_biome_set biomes;
    wg_rotation rotation;
    int order;
    wg_on_occupied on_occupied;
    double jitter;
    int per_cell;
    int every;
    wg_range scale;
    double align;
    double offset;
    wg_range slope;
    wg_range altitude;
    bool persist;
    const char *data; /* a JSON object, or NULL */

    wg_kind kind;
    wg_range upness; /* `slope`, as a range of the normal's y */
    uint64_t seed;
} wg_rule;

typedef struct wg_world {
    int format;
    uint64_t seed;
    double chunk_size, cell_size, sample_size;
    wg_terrain terrain;
    WG_NAMED(wg_climate_field) climate;
    wg_blend blend;
    WG_NAMED(wg_biome) biomes; /* at least one; an index here is a biome's id */
    WG_NAMED(wg_rule) rules;

    int32_t cells_per_side;    /* of a chunk */
    int32_t quads_per_side;    /* one fewer than its samples */
    const wg_rule **run_order; /* all of `rules`, stage by stage */
    wg_rule_set stored_rules;  /* those whose features are stored */
    wg_settings ground;        /* all that shapes the ground */
    const uint8_t *source;     /* the world file, byte for byte */
    size_t source_size;
    wg_arena arena;
} wg_world;

void wg_world_free(wg_world *world);

#endif
