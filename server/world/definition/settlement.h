/* The definition of a kind of settlement. A place says where one stands. */
#ifndef WG_SETTLEMENT_H
#define WG_SETTLEMENT_H

#include "server/world/definition/structure.h"

enum {
    WG_MAX_SETTLEMENTS = 256,
    WG_MAX_SETTLEMENT_RADIUS = 400,
    WG_MAX_REQUIRED_BUILDINGS = 64, /* in one settlement */
    WG_MAX_PLOT_KINDS = 32,
    WG_SETTLEMENT_RIM = 8, /* metres inside its radius that are left for the banks of streets and lots */
};

/* How a settlement uses one style of building. */
typedef struct wg_settlement_building {
    const char *name;
    wg_range count; /* how many it must have */
    double weight;  /* its share of the other lots, or 0 */
    const wg_style *style;
} wg_settlement_building;

typedef enum wg_plot_use { WG_SQUARE, WG_GARDEN, WG_FIELD } wg_plot_use;

/* A kind of rectangle that rules can target and fence. */
typedef struct wg_plot_kind {
    const char *name;      /* "garden" */
    const char *full_name; /* "hamlet.garden", by which rules know it */
    wg_plot_use use;
    wg_names behind; /* a garden: the styles that have one */
    double chance;   /* a garden: that such a building has it */
    wg_range count;  /* a field: how many, if there is room */
    wg_range size;   /* of a side, in metres */
    int biome;       /* that it is painted in, or -1 */
} wg_plot_kind;

typedef struct wg_settlement {
    const char *name;      /* also that of its streets */
    const char *walk_name; /* "hamlet.walk": that of the walks from the streets to the doors */
    wg_range radius;
    double street_width;
    double grade;   /* the steepest that a street may be, as rise over run */
    double density; /* from 0 to 1 */
    int biome;      /* that its streets and square are painted in, or -1 */
    WG_NAMED(wg_settlement_building) buildings;
    WG_NAMED(wg_plot_kind) plots;
    double square_size;       /* the length of the square's side */
    wg_plot_kind square_plot; /* "hamlet.square" */

    double level_radius; /* its place levels this far, which takes in the square */
    double core_radius;  /* its place is dry and gentle this far, which leaves room for required buildings */
    uint64_t seed;
} wg_settlement;

/* Within a settlement's core, the natural ground is no farther above or below the middle than this share of
 * the core's radius. */
#define WG_CORE_GRADE 0.2

#endif
