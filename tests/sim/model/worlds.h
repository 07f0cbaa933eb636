/* A few tiny definitions to reload between, and their chunks as the generator alone makes them. */
#ifndef SIM_WORLDS_H
#define SIM_WORLDS_H

#include "proto/base/table.h"
#include "tests/unit/support/scene.h"

enum { SAMPLE_M = 4, MOST_QUADS = 4 };

/* The one copy of a text, which lasts for ever. So names are compared by their addresses. */
const char *name_of(const char *text);

/* A feature as a client knows it. Its texts are names. */
typedef struct thing {
    const char *id, *rule, *asset, *kind;
    double position[3], rotation[4];
    float scale;
    size_t note; /* its state is {note: TEXT} with a text this long, or empty */
    int64_t rev;
} thing;

/* Each takes an id, or NULL. */
bool is_generated(const char *id);
bool is_clearing(const char *id);

bool same_pose(const thing *a, const thing *b);
bool same_thing(const thing *a, const thing *b);

typedef struct fresh_chunk {
    uint64_t biomes; /* a hash of that layer's columns */
    uint64_t water;  /* likewise of `water` and `flow`; 0 if no sample has a level */
    const float *heights;
    const float *levels; /* or NULL */
    thing *things;
    size_t count;
} fresh_chunk;

typedef struct light_reach {
    double high, low;
} light_reach;

typedef struct definition {
    int chunk_size, height, post_chance;
    light_reach bulb;
    const char *near_rule, *secret_rule, *far_rule; /* stored rules with those visibilities, or "" */
    bool has_rivers;
    scene *scene;
    wg_table chunks; /* those made so far */
} definition;

/* The last has another chunk_size. */
enum { DEFINITION_COUNT = 4 };
definition *definition_at(size_t index);

/* A copy that its caller unloads, so that a sanitizer sees any use of it after a reload. */
scene *definition_load(const definition *self);
void definition_unload(scene *copy);

const fresh_chunk *definition_chunk(definition *self, wg_chunk_coord at);

/* The generated height of a sample, counted from the origin. */
float definition_sample(definition *self, int32_t x, int32_t z);

/* The level of its water, or WG_NO_WATER. */
float definition_level(definition *self, int32_t x, int32_t z);

/* Whether it is a row of a near batch; whether it is only for editors. */
bool definition_is_near(const definition *self, const thing *one);
bool definition_is_secret(const definition *self, const thing *one);

/* The generated feature with this id, if it can be edited. Otherwise NULL. */
const thing *definition_find(definition *self, const char *id);

light_reach definition_reach(const definition *self, const thing *light);

/* Both are worked out apart from the product's arithmetic. The distance is squared, and horizontal. */
wg_chunk_coord chunk_under(const definition *self, const double position[3]);
double distance2_to(const definition *self, wg_chunk_coord at, const double position[3]);

#endif
