/* Which tiles a viewer wants: the leaves of a tree whose tiles are split more finely the nearer they are. It
 * is a pure function of the viewer's sight. */
#ifndef WG_TILE_PLAN_H
#define WG_TILE_PLAN_H

#include "proto/space/player_area.h"
#include "proto/tile.h"
#include "server/world/definition/world.h"

/* What a viewer asks for. Lengths are in metres. */
typedef struct wg_far_sight {
    double x, z;
    double radius; /* it has the area's chunks within this, and needs no tiles for them */
    double far_radius, horizon;
    unsigned layers;
    wg_player_area area; /* no tile that reaches beyond its chunks has features */
} wg_far_sight;

typedef struct wg_planned_tile {
    wg_tile_coord at;
    unsigned layers;
    double distance2;
} wg_planned_tile;

/* The layers that this world's tiles can have. */
unsigned wg_tile_layers(const wg_world *world);

/* No tile of a higher level has features. */
int32_t wg_highest_feature_level(const wg_world *world);

bool wg_sight_needs_tiles(const wg_world *world, const wg_far_sight *sight);

/* A plan has a chunk's width to spare all round. This says whether the plan for `planned` still serves for
 * `now`: so most steps cost nothing, and pacing across a boundary sends nothing. */
bool wg_tile_plan_serves(const wg_world *world, const wg_far_sight *planned, const wg_far_sight *now);

/* How many tiles the plan has; or, if that is over `most`, some number that is. */
size_t wg_tile_plan_count(const wg_world *world, const wg_far_sight *sight, size_t most);

/* Appends the plan to `tiles`, as wg_planned_tile, nearest first. They do not overlap. */
void wg_tile_plan_make(const wg_world *world, const wg_far_sight *sight, wg_buffer *tiles);

#endif
