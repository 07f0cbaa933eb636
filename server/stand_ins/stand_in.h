/* A simple shape for an asset that has no model yet, around the pivot that the real one will have. */
#ifndef WG_STAND_IN_H
#define WG_STAND_IN_H

#include "server/stand_ins/shape.h"

typedef enum wg_detail { WG_FINE, WG_COARSE, WG_OUTLINE, WG_DETAIL_COUNT } wg_detail;

typedef struct wg_stand_in {
    wg_buffer details[WG_DETAIL_COUNT]; /* of wg_shape_vertex */
    wg_traits traits;
} wg_stand_in;

/* Any thread may call it. False if memory runs out; free `out` either way. */
bool wg_stand_in_make(const wg_stand_in_spec *spec, wg_stand_in *out);
void wg_stand_in_free(wg_stand_in *stand_in);

#endif
