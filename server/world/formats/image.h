/* The pixels of a PNG or RAW file, exactly as they were saved: no gamma or colour profile is applied. */
#ifndef WG_IMAGE_H
#define WG_IMAGE_H

#include "proto/base/buffer.h"

enum { WG_IMAGE_MAX_SIDE = 8193, WG_IMAGE_MAX_BYTES = 256 << 20 };

/* Starts zeroed. The caller frees `pixels`. */
typedef struct wg_image {
    size_t columns, rows;
    size_t channels;  /* 1 for grey, 2 for grey and alpha, 3 for RGB, 4 for RGBA */
    size_t depth;     /* bytes in each channel: 1, or 2 with the low byte first */
    wg_buffer pixels; /* in rows from the top */
} wg_image;

/* A file that is not a PNG is taken for RAW if its name ends in .raw or .r16: 16-bit little-endian grey, with
 * `columns` in each row, or square if that is 0. The message does not name the file. */
wg_status wg_image_parse(const char *name, const wg_buffer *file, size_t columns, wg_image *image,
                         wg_error *error);

/* Red, green, blue and alpha, each from 0 to 65535. */
void wg_image_pixel(const wg_image *image, size_t index, uint16_t rgba[4]);

#endif
