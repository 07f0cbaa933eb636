/* The heights of a square of the world, as a 16-bit picture or raw file. */
#ifndef WG_HEIGHTMAP_H
#define WG_HEIGHTMAP_H

#include "server/stored/workspace.h"

typedef struct wg_heightmap {
    wg_range heights; /* that 0 and 65535 stand for; if `min` is above `max`, set to the lowest and highest
                         there are */
    double origin[2]; /* set: x and z of the first sample */
    size_t side;      /* set */
} wg_heightmap;

/* The square is that around `area`, on the world's sample grid. */
wg_status wg_heightmap_write(wg_workspace *workspace, const wg_disc *area, bool as_png, const char *path,
                             wg_heightmap *map, wg_error *error);

#endif
