/* What a client holds, written from docs/protocol.md, and how it compares with the model. */
#ifndef SIM_REPLICA_H
#define SIM_REPLICA_H

#include "tests/sim/model/model.h"
#include "tests/unit/support/wire.h"

enum { VIEWER_COUNT = 4 };

typedef struct viewer {
    bool exists;
    bool busy; /* from its view's reply until its `ready` */
    double position[3], radius, near_radius, far_radius, horizon;
    unsigned layers;
    int64_t shadow_budget;
    int64_t seq;
} viewer;

typedef enum tier { OFF, LOW, HIGH } tier;

typedef struct held_thing {
    thing is;
    bool in_near; /* it came in a `near` */
    tier tiers[VIEWER_COUNT];
    int64_t high_since[VIEWER_COUNT]; /* a `seq` */
} held_thing;

typedef enum standing {
    SURE,
    OFFERED, /* in a `have` that is yet to be answered */
    CLAIMED, /* until the daemon shows that it agrees, or the viewer is ready */
} standing;

typedef struct held_chunk {
    wg_chunk_coord at;
    int64_t rev; /* -1 once it has been claimed so */
    unsigned layers;
    const char *epoch;
    uint64_t biomes, water;
    float ground[MOST_QUADS + 3][MOST_QUADS + 3]; /* the heights within their apron, by row */
    held_thing *things;
    size_t count;

    bool near_apart; /* it came without its near batches */
    bool has_near;
    bool awaits_near; /* those that it has are its last copy's */
    bool claims_near;

    standing standing;
    size_t claimant; /* the request, and then the viewer */
    bool sent;       /* on this connection */
} held_chunk;

typedef struct replica {
    const model *model;
    definition *definition;
    const char *epoch;
    wg_role role;
    bool near_apart;    /* this connection has given a `near_radius` */
    int64_t published;  /* the stream has shown that the edits up to this one have been sent out */
    bool takes_patches; /* it asks for `ground_deltas` */
    bool few_lights;    /* the limit `lights` is low enough to leave some off */
    wg_player_area area;
    viewer viewers[VIEWER_COUNT];
    wg_table chunks;
    wg_table tiles; /* see tiles.h; each is for free() */
} replica;

/* The body adds and forgets none. */
#define EACH_CHUNK(chunk, self)                                    \
    for (size_t cursor = 0; cursor != SIZE_MAX; cursor = SIZE_MAX) \
        for (held_chunk * (chunk); ((chunk) = wg_table_next(&(self)->chunks, &cursor));)

const char *read_name(wg_value text);
size_t read_note(wg_value state);
thing read_thing(wg_value map);
wg_chunk_coord read_place(wg_value map);

/* Adds its rows to the chunk. */
void read_batch(held_chunk *chunk, wg_value batch, double chunk_size);

/* A chunk's map, compressed or not. Free it with chunk_free, unless replica_keep takes it. */
held_chunk *read_chunk(const replica *self, wg_value map);
void chunk_free(held_chunk *chunk);

moment replica_moment(const replica *self, int64_t rev);

/* Whether an edit up to this rev has changed the chunk's ground in a way that no delta tells it of. */
bool chunk_is_outdated(const replica *self, const held_chunk *chunk, int64_t rev);

/* NULL if it is not there. */
held_chunk *replica_chunk(const replica *self, wg_chunk_coord at);
held_thing *chunk_thing(const held_chunk *chunk, const char *id);

void chunk_add(held_chunk *chunk, held_thing added);

/* For a feature that has come again. */
void thing_keep_tiers(held_thing *now, const held_thing *before);

void replica_keep(replica *self, held_chunk *chunk);
void replica_forget(replica *self, wg_chunk_coord at);
void replica_clear(replica *self);

/* Whether a chunk's square touches an area. */
bool area_has_chunk(const replica *self, const wg_player_area *area, wg_chunk_coord at);

/* Whether a chunk is one of the area's, and its square comes within the viewer's radius and `margin`. */
bool viewer_reaches(const replica *self, const viewer *one, wg_chunk_coord at, double margin);

/* The layers that its viewers want of a chunk; whether any of them keeps it. */
unsigned replica_wants(const replica *self, wg_chunk_coord at);
bool replica_keeps(const replica *self, wg_chunk_coord at);

/* The chunks within a viewer's radius and `margin`. They last until the next call. */
size_t viewer_chunks(const replica *self, const viewer *one, double margin, const wg_chunk_coord **chunks);

/* It is exactly the model's at its rev, and lacks no edit that has been published. */
void replica_check(const replica *self, const held_chunk *chunk);

/* Whether the daemon could be taking it as held. */
bool chunk_is_current(const replica *self, const held_chunk *chunk);

/* The daemon has shown that it takes the chunk as held. */
void replica_confirm(replica *self, held_chunk *chunk);

/* Raises `published`. No held chunk may be left behind. */
void replica_learn(replica *self, int64_t rev);

void replica_apply_delta(replica *self, wg_value delta);

#endif
