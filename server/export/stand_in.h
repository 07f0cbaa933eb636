/* A simple shape for an asset that has no model yet, around the pivot that the real one will have. */
#ifndef WG_STAND_IN_H
#define WG_STAND_IN_H

#include "server/export/shape.h"

typedef enum wg_mounting { WG_STANDS, WG_HANGS, WG_MOUNTED_ON_WALL } wg_mounting;

typedef struct wg_stand_in {
    const char *asset;
    wg_kind kind;
    wg_mounting mounting; /* of a prop or a light */
    wg_piece_size size;   /* of a piece */
} wg_stand_in;

void wg_shape_stand_in(wg_shape *shape, const wg_stand_in *stand_in);

#endif
