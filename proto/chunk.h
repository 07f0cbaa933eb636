/* A chunk in memory, and its msgpack form. */
#ifndef WG_CHUNK_H
#define WG_CHUNK_H

#include "proto/base/shared.h"
#include "proto/feature.h"
#include "proto/layer_names.h"
#include "proto/rule_set.h"
#include "proto/space/geometry.h"
#include "proto/space/water.h"
#include "proto/visibility.h"

/* Generated features are quantised as they are made, so that a fresh chunk and a stored one agree to the bit.
 * These are the steps in a metre, in a quaternion's unit and in a scale of 1. */
enum { WG_POSITION_STEPS = 1024, WG_ROTATION_STEPS = 32768, WG_SCALE_STEPS = 10000 };

#define WG_LARGEST_SCALE 1e5

enum { WG_BIOMES_PER_SAMPLE = 4, WG_NO_BIOME = 255 };

/* One generated feature. x and z count from the corner of the chunk that generated it. */
typedef struct wg_placement {
    uint32_t key;
    int32_t position[3];
    int32_t rotation[4];
    int32_t scale;
} wg_placement;

/* What the features of a batch have in common. */
typedef struct wg_batch_type {
    const char *source; /* the first part of their ids */
    const char *rule;
    const char *asset;
    wg_kind kind;
} wg_batch_type;

typedef enum wg_batch_origin { WG_BATCH_STORED, WG_BATCH_NEW, WG_BATCH_DECORATION } wg_batch_origin;

typedef struct wg_batch {
    wg_batch_type type;
    wg_batch_origin origin;
    wg_placement *rows; /* by ascending key */
    size_t count;
} wg_batch;

/* Samples on a grid, in rows along x. A sample is wet where `water` is above `heights`. On a bank it still
 * has the level of the water beside it, so that the surface runs into the ground, and a dig there fills. */
typedef struct wg_ground {
    size_t columns, rows;
    float *heights;         /* NULL without terrain */
    uint8_t *biome_ids;     /* four a sample, heaviest first */
    uint8_t *biome_weights; /* four a sample, summing to 255 */
    float *water;           /* the level of a river or lake, or WG_NO_WATER; NULL if that is all there is */
    int8_t *flow;           /* two a sample, x and z; NULL when `water` is */
} wg_ground;

/* The samples just outside a chunk: the row before it, the row after, the column before and the column after.
 */
enum { WG_APRON_SIDES = 4 };

/* All its memory belongs to the arena that it was made in, or to the world. */
typedef struct wg_chunk {
    wg_chunk_coord at;
    int64_t rev;
    wg_ground ground;
    wg_batch *batches; /* in the order of wg_batch_type_compare */
    size_t batch_count;
    wg_feature *features; /* added or edited, by id */
    size_t feature_count;
    bool stored;
    wg_rule_set rules_run;             /* the stored rules that have run here */
    float *apron;                      /* or NULL: a chunk's side of heights for each of WG_APRON_SIDES */
    const wg_visibility *visibilities; /* of each batch, and then of each feature; NULL if all are normal */
} wg_chunk;

/* `index` counts the batches, and then the features. */
static inline wg_visibility wg_chunk_visibility(const wg_chunk *chunk, size_t index)
{
    return chunk->visibilities ? chunk->visibilities[index] : WG_VISIBLE_NORMAL;
}

int wg_batch_type_compare(const wg_batch_type *a, const wg_batch_type *b);
void wg_chunk_sort_batches(wg_chunk *chunk);

/* The nearest whole number, for a value under 2^51: adding this much leaves a double no bits
 * for a fraction. */
static inline double wg_nearest(double value)
{
    return value + 0x1.8p52 - 0x1.8p52;
}

/* The nearest coordinate that a placement can hold. */
static inline double wg_snap(double metres)
{
    return wg_nearest(metres * WG_POSITION_STEPS) / WG_POSITION_STEPS;
}

static inline int32_t wg_steps_in(double value, int steps)
{
    return (int32_t)wg_nearest(value * steps);
}

/* A scale is never rounded down to nothing. */
static inline wg_placement wg_placement_make(uint32_t key, wg_vec3 position, wg_quat rotation, double scale)
{
    return (wg_placement){
        .key = key,
        .position = {wg_steps_in(position.x, WG_POSITION_STEPS), wg_steps_in(position.y, WG_POSITION_STEPS),
                     wg_steps_in(position.z, WG_POSITION_STEPS)},
        .rotation = {wg_steps_in(rotation.x, WG_ROTATION_STEPS), wg_steps_in(rotation.y, WG_ROTATION_STEPS),
                     wg_steps_in(rotation.z, WG_ROTATION_STEPS), wg_steps_in(rotation.w, WG_ROTATION_STEPS)},
        .scale = wg_steps_in(wg_clamp(scale, 1.0 / WG_SCALE_STEPS, WG_LARGEST_SCALE), WG_SCALE_STEPS),
    };
}

static inline wg_vec3 wg_row_position(const wg_placement *row, wg_chunk_coord home, double chunk_size)
{
    return (wg_vec3){home.x * chunk_size + (double)row->position[0] / WG_POSITION_STEPS,
                     (double)row->position[1] / WG_POSITION_STEPS,
                     home.z * chunk_size + (double)row->position[2] / WG_POSITION_STEPS};
}

/* The row with this key, or NULL. */
const wg_placement *wg_batch_find(const wg_batch *batch, uint32_t key);

/* Likewise, and NULL if the batch comes from another source than the slot. */
const wg_placement *wg_batch_find_slot(const wg_batch *batch, const wg_slot_id *slot);

/* Expands a row into a whole feature. The feature points at `id`, where its id is written, and at the
 * batch's text. */
wg_feature wg_batch_feature(const wg_batch *batch, const wg_placement *row, wg_chunk_coord home,
                            double chunk_size, char id[WG_ID_SIZE]);

/* The generated feature with this id, written to `id` likewise. False if the chunk's batches lack it. */
bool wg_chunk_find(const wg_chunk *chunk, double chunk_size, const wg_slot_id *slot, char id[WG_ID_SIZE],
                   wg_feature *feature);

/* The feature lasts only until the visitor returns. `batch` is NULL for one that is added or edited. */
typedef void wg_feature_visitor(void *context, const wg_feature *feature, const wg_batch *batch);

void wg_chunk_each_feature(const wg_chunk *chunk, double chunk_size, wg_feature_visitor *visit,
                           void *context);

/* The parts of an encoded chunk, as bits. The layers are parts too, and WG_LAYER_FEATURES has every feature.
 */
enum {
    WG_PART_NEAR = 1 << WG_LAYER_COUNT,   /* the `near` batches alone */
    WG_PART_DISTANT = WG_PART_NEAR << 1,  /* the features without those */
    WG_PART_CENSORED = WG_PART_NEAR << 2, /* the features without those for `editors` */
    WG_PART_DISTANT_CENSORED = WG_PART_NEAR << 3,
    WG_PARTS_WITH_FEATURES =
        WG_LAYER_FEATURES | WG_PART_NEAR | WG_PART_DISTANT | WG_PART_CENSORED | WG_PART_DISTANT_CENSORED,
    WG_PART_COUNT = WG_LAYER_COUNT + 4
};

/* No part, but it may be among those that are written: the map then says `near_follows`. */
enum { WG_NEAR_FOLLOWS = 1 << WG_PART_COUNT };

/* Some entries of a chunk's map. Parts that come out the same share their bytes. */
typedef struct wg_encoded_part {
    size_t start, size;
    size_t entries;
} wg_encoded_part;

/* A chunk encoded once, part by part, so that any choice of parts is a few copies. */
typedef struct wg_encoded_chunk {
    wg_shared shared;
    wg_chunk_coord at;
    int64_t rev;
    unsigned parts;
    wg_encoded_part part[WG_PART_COUNT]; /* by bit number */
    size_t size;
    uint8_t bytes[];
} wg_encoded_chunk;

/* Returns memory for free(), or NULL if there is none. It has `parts`, and any others that are the same as
 * one of them. `scratch` is overwritten. */
wg_encoded_chunk *wg_chunk_encode(const wg_chunk *chunk, unsigned parts, wg_buffer *scratch);

/* Puts a header and its bytes together, likewise. */
wg_encoded_chunk *wg_encoded_chunk_make(const wg_encoded_chunk *header, const wg_buffer *bytes);

/* The bytes that it occupies. */
size_t wg_encoded_chunk_size(const wg_encoded_chunk *chunk);

/* Those of `parts` that are not empty. It holds all of them. */
unsigned wg_encoded_chunk_filled(const wg_encoded_chunk *chunk, unsigned parts);

/* Writes the chunk's map with `parts`, of which no more than one has features. */
void wg_pack_chunk(wg_buffer *out, const wg_encoded_chunk *chunk, unsigned parts);

/* The same in two steps: the start of the map, and then the bytes of each of those parts. */
void wg_pack_chunk_start(wg_buffer *out, const wg_encoded_chunk *chunk, unsigned parts);
void wg_pack_chunk_layers(wg_buffer *out, const wg_encoded_chunk *chunk, unsigned parts);

/* What every form of it begins with: a map with `cx`, `cz`, `rev` and perhaps `near_follows`, and room for
 * `more` entries. */
void wg_pack_chunk_head(wg_buffer *out, const wg_encoded_chunk *chunk, unsigned parts, size_t more);

/* Writes a batch's map, which the caller ends with so many entries of its own. */
void wg_pack_batch(wg_buffer *out, const wg_batch *batch, wg_chunk_coord home, size_t more_entries);

/* How many entries of a map the layer `terrain` has: `heights`, and `water` and `flow` if any sample has a
 * level. */
size_t wg_terrain_entries(const wg_ground *ground);

/* Each writes the entries of its layer. */
void wg_pack_terrain(wg_buffer *out, const wg_ground *ground);
void wg_pack_biomes(wg_buffer *out, const wg_ground *ground);

#endif
