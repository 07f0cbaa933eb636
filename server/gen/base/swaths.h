/* The inner loops of all that follows a line over the ground: valleys, channels, shores and ways. Each adds
 * one straight piece to what its kind comes to at the samples around it. Every array has a value for each
 * sample of the whole grid, and then WG_MAX_LANES more. */
#ifndef WG_SWATHS_H
#define WG_SWATHS_H

#include <stdbool.h>
#include <stddef.h>

/* The part of a grid that a piece reaches. No other sample is changed. */
typedef struct wg_swath {
    const double *xs, *zs;
    size_t columns, rows;
    size_t first, stride; /* its first sample in the whole grid, and the length of that grid's rows */
} wg_swath;

/* A piece of a line, made ready for measuring distances. */
typedef struct wg_segment {
    double x, z; /* of its start */
    float dx, dz, per_length_squared;
} wg_segment;

/* ---- Valleys ---- */

/* A straight piece of a valley's floor, or of a plain of silt. */
typedef struct wg_floor_piece {
    wg_segment line;
    float height, rise; /* at its start, and from there to its end */
    float flat, reach;  /* how far from the line it has its full effect, and any */
    float strength;     /* up to 1 */
} wg_floor_piece;

typedef struct wg_floors {
    float blur; /* the distance within which all pieces count about alike */
    float *weight, *weighted_height;
    float *hold; /* from 0, where the land is left as it is, to 1 on the floor */
} wg_floors;

/* ---- Channels ---- */

/* In metres: the most that a bank bulges into its water. */
#define WG_BANK_BULGE 2.5F

/* The fourth power of this is a water's weight, so far outside it: 0 beyond `reach`. It takes floats or
 * vectors, and their function for absolute values. */
#define WG_NEARNESS(outside, reach, abs) \
    ((((reach) - (outside)) + abs((reach) - (outside))) / ((outside) + abs(outside) + 0.6F))

typedef struct wg_channel {
    wg_segment line;
    float level, fall, width, widening, depth;
    float flow_x, flow_z; /* in the middle */
    float narrowest, reach;
} wg_channel;

typedef struct wg_waters {
    const float *heights;   /* of the ground */
    const float *ragged;    /* a noise */
    float *outside;         /* from the nearest one's edge; negative in it */
    float *level;           /* of the nearest */
    float *flow_x, *flow_z; /* of the nearest, in the steps of `flow` */
    float *bed;             /* the lowest of those that it is in */
    /* Their mean height above the ground, by nearness, so that a bank runs smoothly past a fall. */
    float *weight, *weighted_rise;
} wg_waters;

/* ---- Ways ---- */

/* In metres from the edge of a shelf. A bank that has not met the ground by then steepens until it does. */
enum { WG_BANK_REACH = 24 };

/* How far above or below a shelf the ground may be, so far out from it, which is under WG_BANK_REACH. It
 * takes a float or a vector. */
#define WG_LEEWAY_AT(out)    \
    (0.65F * (out) * (out) / \
     (((out) + 1.5F) * (1.0001F - (out) * (out) * (1.0F / (WG_BANK_REACH * WG_BANK_REACH)))))

typedef struct wg_way_piece {
    double x, z; /* of its start */
    float ahead_x, ahead_z, length;
    float y, rise, tilt, twist; /* at its start, and from there to its end */
    float first_bend, both_bends;
    float shelf, half_width, biome;
    bool is_on_ground, is_painted;
} wg_way_piece;

typedef struct wg_way_banks {
    float *floor, *ceiling; /* between all their banks */
    float *outside;         /* from the edge of the nearest way's surface */
    float *y, *leeway;      /* of that surface, and how far from it its bank may be */
    float *unpainted;       /* from the edge of the nearest way that has a biome */
    float *biome;
} wg_way_banks;

typedef struct wg_swath_kernels {
    /* Lowers each of the distances to that from a thick segment. */
    void (*lower_to_distance)(const wg_swath *swath, wg_segment line, float half_width, float *distances);
    void (*add_floor)(const wg_swath *swath, wg_floor_piece piece, wg_floors to);
    void (*add_channel)(const wg_swath *swath, wg_channel river, wg_waters to);
    void (*add_way)(const wg_swath *swath, wg_way_piece way, wg_way_banks to);
} wg_swath_kernels;

#endif
