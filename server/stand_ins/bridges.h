/* The pieces of bridges. The road runs along a deck's Z. */
#ifndef WG_STAND_IN_BRIDGES_H
#define WG_STAND_IN_BRIDGES_H

#include "server/stand_ins/shape.h"

/* `masonry` is what it is built of, or NULL for timber. */
void wg_draw_bridge_piece(wg_shape *s, wg_kind kind, const wg_piece_size *size, const wg_shape_part *masonry);

#endif
