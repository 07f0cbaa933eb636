/* A picture in memory, and its PNG form. */
#ifndef WG_PICTURE_H
#define WG_PICTURE_H

#include "proto/base/error.h"

#include <stddef.h>
#include <stdint.h>

/* Each from 0 to 255. */
typedef struct wg_rgb {
    double r, g, b;
} wg_rgb;

typedef struct wg_picture {
    size_t width, height;
    uint8_t *pixels; /* red, green and blue, in rows from the top; the caller's */
} wg_picture;

wg_rgb wg_rgb_of(uint32_t color);
wg_rgb wg_rgb_mix(wg_rgb from, wg_rgb to, double share);
wg_rgb wg_rgb_scale(wg_rgb color, double factor);

/* A clear colour that depends only on the name. */
uint32_t wg_color_for(const char *name);

/* Coordinates are in pixels, and what falls outside the picture is ignored. */
void wg_picture_blend(wg_picture *picture, int x, int y, wg_rgb color, double opacity);
void wg_picture_disc(wg_picture *picture, double x, double y, double radius, wg_rgb color, double opacity);

wg_status wg_picture_write_png(const wg_picture *picture, const char *path, wg_error *error);

#endif
