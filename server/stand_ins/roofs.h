/* The pieces of pitched roofs. */
#ifndef WG_STAND_IN_ROOFS_H
#define WG_STAND_IN_ROOFS_H

#include "server/stand_ins/shape.h"

typedef struct wg_roofing {
    double tile, rise; /* the side of a piece, and how much it rises across that */
    double wall;       /* the thickness of a gable */
    bool eaves;
    wg_shape_part covering, gable; /* how each is painted */
} wg_roofing;

/* For any class of wg_is_roof but the flat one. */
void wg_draw_roof_piece(wg_shape *s, wg_kind kind, const wg_roofing *r);

#endif
