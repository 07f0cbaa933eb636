/* The offsets that turn the generated ground into the sculpted one, read as they are needed.
 *
 * Rules choose on the generated ground, and what they place on terrain is then lifted by the offset beneath
 * it. Stored rows include that lift, and whoever changes an offset keeps them so. */
#ifndef WG_EARTHWORKS_H
#define WG_EARTHWORKS_H

#include "proto/base/table.h"
#include "server/gen/ground/ground.h"
#include "storage/earthworks.h"

/* Offsets as they will be in the next edition, for whoever prepares that. */
typedef struct wg_next_offsets {
    bool (*covers)(const struct wg_next_offsets *self, wg_chunk_coord at);
    /* Turns today's offsets of a chunk that is covered into the next edition's. */
    void (*amend)(struct wg_next_offsets *self, wg_offsets *offsets, wg_error *error);
} wg_next_offsets;

/* It lasts no longer than the registry's transaction. After a failure, which goes to `error`, offsets that
 * have not been read count as 0. */
typedef struct wg_earthworks {
    wg_sculpting sculpting; /* for generation to call */
    const wg_world *world;
    wg_registry *registry;         /* NULL for the world as generated */
    wg_next_offsets *next_offsets; /* or NULL */
    wg_error *error;
    wg_table chunks; /* those known to have offsets: a wg_offsets, whose `steps` are NULL until needed */
    wg_arena arena;
    wg_arena steps;
    size_t steps_held;
} wg_earthworks;

wg_earthworks wg_earthworks_open(const wg_world *world, wg_registry *registry, wg_error *error);
void wg_earthworks_close(wg_earthworks *earthworks);

/* Finds out which chunks under a rectangle have offsets. Only ground that has been surveyed may be asked
 * about. Returns whether any of that is sculpted. */
bool wg_earthworks_survey(wg_earthworks *earthworks, const wg_rect *rect);

/* The offset of a sample, counted from the world's origin, in steps. */
int32_t wg_earthworks_sample(wg_earthworks *earthworks, int32_t x, int32_t z);

/* The steps by which something that stands at a point is lifted. */
int32_t wg_earthworks_lift_at(wg_earthworks *earthworks, double x, double z);

/* A chunk's offsets, to be changed in place; NULL after a failure. Nothing writes them back, and
 * wg_earthworks_lift_grid may forget them. */
wg_offsets *wg_earthworks_chunk(wg_earthworks *earthworks, wg_chunk_coord at);

/* These two survey for themselves. wg_earthworks_lift_grid adds the offsets to the heights of a grid whose
 * coordinates ascend; between samples they follow the triangles. A point gets the same bits in any grid. */
void wg_earthworks_lift_grid(wg_earthworks *earthworks, const wg_grid *grid, float *heights);

/* Lifts what has just been generated of a chunk: its heights, its apron, and its batches that are not stored.
 */
void wg_earthworks_lift_chunk(wg_earthworks *earthworks, wg_chunk *chunk);

/* Whether what comes from this source stands on the terrain, or floats over it. */
bool wg_stands_on_terrain(const char *source, wg_kind kind);

/* Whether it is lifted with the terrain. What floats is not, since sculpting moves no water. */
bool wg_follows_terrain(const wg_world *world, const char *source, wg_kind kind);

static inline bool wg_chunk_block_holds(wg_chunk_block block, wg_chunk_coord at)
{
    return at.x >= block.first.x && at.x <= block.last.x && at.z >= block.first.z && at.z <= block.last.z;
}

/* The chunks of the world that a rectangle touches. */
wg_chunk_block wg_chunks_under(const wg_world *world, const wg_rect *rect);

#endif
