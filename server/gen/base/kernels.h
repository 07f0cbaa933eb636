/* The inner loops of generation: one set of sources, compiled once for each instruction set. */
#ifndef WG_KERNELS_H
#define WG_KERNELS_H

#include "server/gen/base/gully_task.h"
#include "server/gen/base/weave_task.h"
#include "server/world/definition/world.h"

/* Kernels work in whole vectors, so every array of a tile's samples has room for WG_MAX_LANES more. */
enum { WG_TILE_SIDE = 64, WG_MAX_LANES = 8 };

/* The points (xs[column], zs[row]), in metres. Results are in rows along x, and a point's result does not
 * depend on the grid around it. A tile is a grid of at most WG_TILE_SIDE each way. */
typedef struct wg_grid {
    const double *xs, *zs;
    size_t columns, rows;
} wg_grid;

/* The points (xs[i], zs[i]), in metres and in any order. */
typedef struct wg_points {
    const double *xs, *zs;
    size_t count;
} wg_points;

/* Either of those. Scattered points count as one row, in which each has a z of its own. */
typedef struct wg_point_set {
    wg_grid grid;
    bool scattered;
} wg_point_set;

static inline wg_point_set wg_point_set_of_points(const wg_points *points)
{
    return (wg_point_set){{points->xs, points->zs, points->count, 1}, true};
}

static inline size_t wg_point_set_size(const wg_point_set *set)
{
    return set->grid.columns * set->grid.rows;
}

/* A tile of scattered points has at most this many. */
enum { WG_TILE_POINTS = 256 };

static inline size_t wg_point_set_tile_width(const wg_point_set *set)
{
    return set->scattered ? WG_TILE_POINTS : WG_TILE_SIDE;
}

/* The tile that starts at this column and row. None is larger than the first. */
static inline wg_point_set wg_point_set_tile(const wg_point_set *set, size_t column, size_t row)
{
    size_t columns = set->grid.columns - column, rows = set->grid.rows - row;
    size_t width = wg_point_set_tile_width(set);
    return (wg_point_set){{set->grid.xs + column, set->grid.zs + (set->scattered ? column : row),
                           columns < width ? columns : width, rows < WG_TILE_SIDE ? rows : WG_TILE_SIDE},
                          set->scattered};
}

/* The least and the greatest of some samples. */
typedef struct wg_bounds {
    float min, max;
} wg_bounds;

/* A number for each of some samples. */
typedef struct wg_values {
    double *each; /* or NULL, if they are all the same */
    double all;
} wg_values;

/* A biome that may have weight somewhere in a tile. Leaving out one that has none changes no bit. */
typedef struct wg_contender {
    const wg_climate_point *climate;
    wg_curve curve; /* those of its segments that the tile reaches */
    float priority; /* see wg_kernels.blend */
    uint8_t id;
    const float *painted; /* its share of each sample in the biome mask, or NULL */
} wg_contender;

/* The inputs and outputs of blending one tile's biomes. `count` is the number of samples. */
typedef struct wg_blend_task {
    size_t count;
    const float *base;
    const float *climate[WG_MAX_CLIMATE_FIELDS];
    const wg_contender *contenders; /* by ascending id */
    size_t contender_count;
    float inverse_width, threshold, height;
    float *heights;
    uint32_t *ids, *weights; /* four bytes a sample */
    /* The share of each sample that the mask decides, which leaves the rest to climate; or NULL. */
    const float *cover;
} wg_blend_task;

/* These belong to scatter/, as do the sources of the kernels that take them. */
struct wg_cells;
struct wg_pose_task;
struct wg_scatter;
struct wg_sweep;

typedef struct wg_kernels {
    const char *name;

    /* Octaves of gradient noise, eased into 0..1 so that `reach` standard deviations either way span it.
     * Returns the least and the greatest value. */
    wg_bounds (*noise)(const wg_styled_noise *noise, const wg_grid *tile, float *values);

    /* The same bits at any number of points. It is quicker where each is near the one before. */
    void (*noise_at_points)(const wg_styled_noise *noise, const wg_points *points, float *values);

    /* A pattern of cells, in 0..1. */
    void (*cells)(const wg_cell_pattern *cells, const wg_points *points, float *values);

    /* A step of plain arithmetic, for each of `count` samples. One of the operands varies. Unless it
     * `may_overflow`, its results are known to be within WG_LARGEST_VALUE. */
    void (*calculate)(const wg_step *step, wg_values a, wg_values b, bool may_overflow, size_t count,
                      double *results);

    void (*spline)(const wg_spline *spline, const double *values, size_t count, double *results);

    /* Turns noise or cells into doubles, with the step's scaling. */
    void (*widen)(const wg_step *step, const float *values, size_t count, double *results);

    /* Rounds to floats within `limits`, with 0 for -0. Returns the least and the greatest. */
    wg_bounds (*narrow)(const double *values, size_t count, wg_bounds limits, float *results);

    /* Biome weights from climate, and heights from the weights and curves.
     *
     * A biome's claim falls from 1, if it is the nearest, to 0 where it is a border's width farther than the
     * nearest. The fifth strongest claim is taken off all, which leaves four and keeps them continuous.
     * Claims are ranked after scaling by each biome's own priority: if five could tie, nothing would be left
     * at the point where they did, and the ground would have a spike there. With four claims or fewer the
     * priorities cancel. */
    void (*blend)(const wg_blend_task *task);

    /* Each id and weight byte becomes a float of id + weight. `count` is a number of bytes, and
     * may be any. */
    void (*pack)(const uint8_t *ids, const uint8_t *weights, size_t count, float *packed);

    void (*gullies)(const wg_gully_task *task);

    /* wg_spline_sample. `lines` is scratch, with a row for each node along z. Its rows, and `out` as a whole,
     * have room for WG_MAX_LANES more. */
    void (*weave)(const wg_spline_axis *x, const wg_spline_axis *z, const float *values, float *lines,
                  float *out);

    /* Adds those of some cells whose slots win their roll. There are some cells. */
    void (*roll)(struct wg_sweep *sweep, const struct wg_cells *cells);

    /* Adds a candidate on the terrain for each that has won, unless its biomes, cluster, altitude or slope
     * fail it. There is room for them all and one more. Those that are not the chunk's own are left
     * WG_UNTRIED. So is any that rounding puts off the chunk's patch, and then the result is false. */
    bool (*land)(struct wg_scatter *scatter, struct wg_sweep *sweep);

    /* Makes a row of each candidate. */
    void (*pose)(const struct wg_pose_task *task);

    const struct wg_swath_kernels *swaths; /* see swaths.h */
} wg_kernels;

/* The kernels that have files of their own. The build sets WG_KERNELS and WG_LANES for those files. */
#ifdef WG_KERNELS
#define WG_KERNEL_JOINED(part, set) wg_##part##_##set
#define WG_KERNEL_OF(part, set) WG_KERNEL_JOINED(part, set)
#define WG_KERNEL(part) WG_KERNEL_OF(part, WG_KERNELS)

wg_bounds WG_KERNEL(noise)(const wg_styled_noise *styled, const wg_grid *grid, float *values);
void WG_KERNEL(noise_at_points)(const wg_styled_noise *styled, const wg_points *points, float *values);
void WG_KERNEL(cells)(const wg_cell_pattern *cells, const wg_points *points, float *values);
void WG_KERNEL(calculate)(const wg_step *step, wg_values a, wg_values b, bool may_overflow, size_t count,
                          double *results);
void WG_KERNEL(spline)(const wg_spline *spline, const double *values, size_t count, double *results);
void WG_KERNEL(widen)(const wg_step *step, const float *values, size_t count, double *results);
wg_bounds WG_KERNEL(narrow)(const double *values, size_t count, wg_bounds limits, float *results);
void WG_KERNEL(blend)(const wg_blend_task *shared);
void WG_KERNEL(gullies)(const wg_gully_task *task);
void WG_KERNEL(weave)(const wg_spline_axis *x, const wg_spline_axis *z, const float *values, float *lines,
                      float *out);
void WG_KERNEL(roll)(struct wg_sweep *shared, const struct wg_cells *cells);
bool WG_KERNEL(land)(struct wg_scatter *scatter, struct wg_sweep *shared);
void WG_KERNEL(pose)(const struct wg_pose_task *shared);
extern const struct wg_swath_kernels WG_KERNEL(swaths);
#endif

#endif
