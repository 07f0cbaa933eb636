/* Makes a shape fill the room that a world gives its asset. */
#ifndef WG_STAND_IN_FIT_H
#define WG_STAND_IN_FIT_H

#include "server/stand_ins/shape.h"

typedef enum wg_fit_form {
    WG_FIT_WHOLE,
    WG_FIT_ABOVE_GROUND, /* what it has beneath the surface stays there */
    WG_FIT_TRUNK,        /* the same, but a slender bulk is that of its solid alone, and its crown spreads */
} wg_fit_form;

/* The stretch with which to draw the shape again. */
wg_resizing wg_fit(const wg_shape *shape, wg_fit_form form, const wg_bulk *bulk);

#endif
