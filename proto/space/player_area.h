/* The circle to which a player's token is bound. Lengths are in metres. */
#ifndef WG_PLAYER_AREA_H
#define WG_PLAYER_AREA_H

#include "proto/space/coords.h"

/* Zeroed, it is the whole world, and holds everything. */
typedef struct wg_player_area {
    bool bounded;
    double x, z, radius;
} wg_player_area;

bool wg_player_area_same(const wg_player_area *a, const wg_player_area *b);

bool wg_player_area_holds_point(const wg_player_area *area, double x, double z);

/* Its chunks are those whose square it touches. They are all that the player may be sent features of. */
wg_disc wg_player_area_chunks(const wg_player_area *area, double chunk_size);
bool wg_player_area_holds_chunk(const wg_player_area *area, wg_chunk_coord at, double chunk_size);

/* Whether it touches the rectangle from (x0, z0) to (x1, z1). */
bool wg_player_area_touches(const wg_player_area *area, double x0, double z0, double x1, double z1);

/* From a point in it to the nearest point of its edge, and to the farthest. Infinite for the whole world. */
double wg_player_area_nearest_edge(const wg_player_area *area, double x, double z);
double wg_player_area_farthest_edge(const wg_player_area *area, double x, double z);

/* The t at which (x + t dx, z + t dz), starting in it, leaves it. Infinite if it never does. */
double wg_player_area_exit(const wg_player_area *area, double x, double z, double dx, double dz);

/* Fails with WG_UNAUTHORIZED, saying that `what` is not in the area. */
wg_status wg_player_area_refuse(const wg_player_area *area, const char *what, wg_error *error);

/* The same, unless it holds the point. */
wg_status wg_player_area_check_point(const wg_player_area *area, const char *what, double x, double z,
                                     wg_error *error);

#endif
