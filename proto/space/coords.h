/* Chunks and cells on the world's grid, and the discs of chunks that viewers see. Lengths are in metres. */
#ifndef WG_COORDS_H
#define WG_COORDS_H

#include "proto/base/error.h"
#include "proto/base/hash.h"

#include <stdbool.h>
#include <stdint.h>

/* The largest |x| and |z|, and the largest |y|. */
#define WG_WORLD_EXTENT 1e7
#define WG_WORLD_HEIGHT 1e6

typedef struct wg_chunk_coord {
    int32_t x, z;
} wg_chunk_coord;

typedef struct wg_cell_coord {
    int32_t x, z;
} wg_cell_coord;

static inline uint64_t wg_chunk_key(wg_chunk_coord at)
{
    return wg_pair(at.x, at.z);
}

static inline bool wg_chunk_same(wg_chunk_coord a, wg_chunk_coord b)
{
    return a.x == b.x && a.z == b.z;
}

/* Division and remainder that round toward minus infinity. `divisor` is positive. */
static inline int32_t wg_floor_div(int32_t value, int32_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static inline int32_t wg_floor_mod(int32_t value, int32_t divisor)
{
    return value - wg_floor_div(value, divisor) * divisor;
}

wg_chunk_coord wg_chunk_at(double x, double z, double chunk_size);

/* A chunk is in the world if any point of it is. */
bool wg_chunk_in_world(wg_chunk_coord at, double chunk_size);

/* Fails with WG_INVALID, naming `what`, for a point beyond the world's edge. */
wg_status wg_check_in_world(const char *what, double x, double z, wg_error *error);

/* The squared horizontal distance from a point to a chunk's square. */
double wg_chunk_distance2(wg_chunk_coord at, double chunk_size, double x, double z);

/* The chunks of the world whose square comes within `radius` of (x, z). A negative radius holds none. */
typedef struct wg_disc {
    double x, z, radius;
    double chunk_size;
} wg_disc;

/* Both ends are included; it is empty when `last` is below `first`. */
typedef struct wg_span {
    int32_t first, last;
} wg_span;

bool wg_disc_holds(const wg_disc *disc, wg_chunk_coord at);

uint64_t wg_disc_count(const wg_disc *disc);
uint64_t wg_disc_count_shared(const wg_disc *a, const wg_disc *b);

/* The chunks that may own a feature within the disc: one may overhang its chunk by a chunk's
 * size, each way. */
static inline wg_disc wg_disc_of_owners(const wg_disc *disc)
{
    return (wg_disc){disc->x, disc->z, disc->radius + 1.5 * disc->chunk_size, disc->chunk_size};
}

/* Steps row by row through the chunks of `disc` that are not in `except`. */
typedef struct wg_disc_walk {
    wg_disc disc;
    wg_disc except;
    bool clipped;
    wg_disc clip, except_clip;
    wg_span rows, except_rows, row, skipped;
    wg_chunk_coord at;
    bool covers; /* at the end: if true, `except` has no chunk that `disc` lacks */
} wg_disc_walk;

/* `except` may be NULL. */
wg_disc_walk wg_disc_walk_start(const wg_disc *disc, const wg_disc *except);

/* Before the first step: of the disc only the chunks in `clip` count, and of `except` those in `except_clip`.
 */
void wg_disc_walk_clip(wg_disc_walk *walk, const wg_disc *clip, const wg_disc *except_clip);

/* Moves `walk->at` to the next chunk. False at the end. */
bool wg_disc_walk_next(wg_disc_walk *walk);

#endif
