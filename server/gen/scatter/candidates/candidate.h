/* Candidates: the places where one rule might put something.
 *
 * Whether a candidate passes its filters depends only on its own slot, so a chunk can work out its
 * neighbours' candidates too. */
#ifndef WG_CANDIDATE_H
#define WG_CANDIDATE_H

#include "server/gen/base/dice.h"
#include "server/gen/base/hit.h"
#include "server/gen/landmarks/claims.h"
#include "server/gen/landmarks/guide.h"
#include "server/gen/scatter/base/slot.h"
#include "server/gen/scatter/base/surroundings.h"
#include "server/gen/scatter/base/trace.h"

/* A rectangle of cells. Both ends are included. */
typedef struct wg_cells {
    wg_cell_coord first, last;
} wg_cells;

static inline bool wg_has_cells(wg_cells cells)
{
    return cells.first.x <= cells.last.x && cells.first.z <= cells.last.z;
}

/* There are some. */
static inline size_t wg_cell_count(wg_cells cells)
{
    return (size_t)(cells.last.x - cells.first.x + 1) * (size_t)(cells.last.z - cells.first.z + 1);
}

static inline wg_rect wg_cells_rect(wg_cells cells, double cell_size)
{
    return (wg_rect){cells.first.x * cell_size, cells.first.z * cell_size, (cells.last.x + 1) * cell_size,
                     (cells.last.z + 1) * cell_size};
}

static inline wg_cells wg_cells_in_both(wg_cells a, wg_cells b)
{
    return (wg_cells){
        {a.first.x > b.first.x ? a.first.x : b.first.x, a.first.z > b.first.z ? a.first.z : b.first.z},
        {a.last.x < b.last.x ? a.last.x : b.last.x, a.last.z < b.last.z ? a.last.z : b.last.z}};
}

/* Those of `cells` that `rect` touches. */
static inline wg_cells wg_cells_within(wg_cells cells, const wg_rect *rect, double cell_size)
{
    return (wg_cells){{wg_floor(wg_max(cells.first.x, rect->min_x / cell_size)),
                       wg_floor(wg_max(cells.first.z, rect->min_z / cell_size))},
                      {wg_floor(wg_min(cells.last.x, rect->max_x / cell_size)),
                       wg_floor(wg_min(cells.last.z, rect->max_z / cell_size))}};
}

/* Moves `first` forward to the nearest cell whose coordinates are multiples of `every`. */
static inline wg_cells wg_cells_every(wg_cells cells, int32_t every)
{
    cells.first.x += wg_floor_mod(-cells.first.x, every);
    cells.first.z += wg_floor_mod(-cells.first.z, every);
    return cells;
}

typedef struct wg_candidate {
    uint64_t slot;  /* the slot's hash, whose top bits are its roll against the rule's chance */
    double rank;    /* the chance at which it would first pass: lower wins */
    wg_vec3 point;  /* on its surface. On terrain only x and z are known until it has been tried */
    wg_vec3 normal; /* left pointing up on terrain, where the rule does not need it */
    wg_cell_coord cell;
    uint32_t key; /* only meaningful in its own chunk */
    uint16_t target;
    uint8_t fate;  /* a wg_filter: WG_PASSED, or why not */
    bool own;      /* it is in this chunk, and not in the ring around it */
    bool on_bank;  /* on terrain, once it has been tried: the ground there has a level of inland water */
    uint32_t post; /* its index, if the rule `has_posts` */
} wg_candidate;

/* The width of the edge of a cluster's patch, in its noise. */
#define WG_CLUSTER_FRINGE 0.1

/* One rule at work on one chunk. */
typedef struct wg_scatter {
    const wg_world *world;
    const wg_rule *rule;
    wg_surroundings *around;
    wg_cells chunk;
    wg_cells region;                  /* the chunk, and the ring from which rivals come */
    const wg_plans *plans;            /* for each target */
    const wg_biome_set *chunk_biomes; /* those that it has; only for a rule on the terrain */
    bool whole_chunk_in_biomes;       /* so the chunk's own candidates need no check of their biomes */
    bool chunk_lacks_biomes;          /* so only the ring need be searched */
    bool needs_normal;
    bool is_watched;            /* so those around the chunk need the level in their key too */
    const float *cluster_noise; /* for `cluster`: noise at each cell of the region */
    bool minds_landmarks;       /* they may keep some of its candidates out */
    const wg_claims *claims;    /* those around, or NULL if there are none */
    const wg_claims *measured;  /* for each of the rule's `distances` */
    wg_post *posts;             /* if the rule `has_posts` */
    /* In place of wg_try_terrain, for a candidate that was left WG_UNTRIED; or NULL. */
    wg_filter (*try_later)(const struct wg_scatter *scatter, wg_candidate *candidate);
    wg_trace *trace;       /* or NULL */
    wg_observer *observer; /* or NULL */
    WG_LIST(wg_candidate) candidates;
    size_t capacity;
} wg_scatter;

static inline bool wg_on_terrain(const wg_scatter *scatter, const wg_candidate *candidate)
{
    return wg_is_terrain(&scatter->rule->targets.items[candidate->target]);
}

/* NULL unless the candidate is on a mesh. */
static inline const wg_mesh *wg_mesh_under(const wg_scatter *scatter, const wg_candidate *candidate)
{
    return scatter->rule->targets.items[candidate->target].mesh;
}

/* Of two candidates of one rule that have passed. */
static inline bool wg_candidate_outranks(const wg_candidate *a, const wg_candidate *b)
{
    return a->rank != b->rank ? a->rank < b->rank : a->slot <= b->slot;
}

static inline double wg_throw_scale(const wg_rule *rule, uint64_t slot)
{
    return rule->scale.min == rule->scale.max
               ? rule->scale.min
               : wg_pick_in_range(rule->scale, wg_hash_number(slot, WG_DRAW_SCALE));
}

/* Makes room for `more` candidates after the last. False if memory runs out. */
bool wg_candidates_make_room(wg_scatter *scatter, size_t more);

/* What the rule's `offset` gives for a slot's hash. */
static inline double wg_throw_offset(const wg_rule *rule, uint64_t slot)
{
    return rule->offsets.min == rule->offsets.max
               ? rule->offsets.min
               : wg_pick_in_range(rule->offsets, wg_hash_number(slot, WG_DRAW_OFFSET));
}

/* Where its feature stands: `offset` along its normal, on the grid of stored positions. */
static inline wg_vec3 wg_candidate_position(const wg_rule *rule, const wg_candidate *candidate)
{
    wg_vec3 point = wg_vec3_add(candidate->point,
                                wg_vec3_scale(candidate->normal, wg_throw_offset(rule, candidate->slot)));
    return (wg_vec3){wg_snap(point.x), wg_snap(point.y), wg_snap(point.z)};
}

#endif
