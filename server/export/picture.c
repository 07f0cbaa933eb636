#include "server/export/picture.h"

#include "proto/base/hash.h"
#include "proto/geometry.h"

#include <png.h>

wg_rgb wg_rgb_of(uint32_t color)
{
    return (wg_rgb){color >> 16 & 255, color >> 8 & 255, color & 255};
}

wg_rgb wg_rgb_mix(wg_rgb from, wg_rgb to, double share)
{
    return (wg_rgb){from.r + (to.r - from.r) * share, from.g + (to.g - from.g) * share,
                    from.b + (to.b - from.b) * share};
}

wg_rgb wg_rgb_scale(wg_rgb color, double factor)
{
    return (wg_rgb){color.r * factor, color.g * factor, color.b * factor};
}

uint32_t wg_color_for(const char *name)
{
    double hue = wg_hash_unit(wg_hash_text(0, name));
    uint32_t color = 0;
    for (int channel = 0; channel < 3; channel++) {
        double sine, cosine;
        wg_sincos(hue + channel / 3.0, &sine, &cosine);
        color = color << 8 | (uint32_t)(140 + 95 * cosine);
    }
    return color;
}

void wg_picture_blend(wg_picture *picture, int x, int y, wg_rgb color, double opacity)
{
    if (x < 0 || y < 0 || (size_t)x >= picture->width || (size_t)y >= picture->height)
        return;
    uint8_t *pixel = picture->pixels + ((size_t)y * picture->width + (size_t)x) * 3;
    wg_rgb mixed = wg_rgb_mix((wg_rgb){pixel[0], pixel[1], pixel[2]}, color, opacity);
    const double channels[] = {mixed.r, mixed.g, mixed.b};
    for (size_t i = 0; i < 3; i++)
        pixel[i] = (uint8_t)wg_clamp(channels[i] + 0.5, 0, 255);
}

void wg_picture_disc(wg_picture *picture, double x, double y, double radius, wg_rgb color, double opacity)
{
    /* One that is smaller than a pixel keeps its weight by being fainter. */
    const double smallest = 0.6;
    if (radius < smallest)
        opacity *= radius * radius / (smallest * smallest);
    radius = wg_max(radius, smallest);
    double width = (double)picture->width;
    double height = (double)picture->height;
    int last_row = wg_floor(wg_clamp(y + radius + 0.5, -1, height));
    int last_column = wg_floor(wg_clamp(x + radius + 0.5, -1, width));
    for (int row = wg_floor(wg_clamp(y - radius - 0.5, 0, height)); row <= last_row; row++) {
        for (int column = wg_floor(wg_clamp(x - radius - 0.5, 0, width)); column <= last_column; column++) {
            double dx = column + 0.5 - x;
            double dy = row + 0.5 - y;
            wg_picture_blend(picture, column, row, color,
                             opacity * wg_clamp(radius + 0.5 - sqrt(dx * dx + dy * dy), 0, 1));
        }
    }
}

wg_status wg_picture_write_png(const wg_picture *picture, const char *path, wg_error *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture->width,
                       .height = (png_uint_32)picture->height,
                       .format = PNG_FORMAT_RGB};
    if (!png_image_write_to_file(&image, path, 0, picture->pixels, 0, NULL))
        wg_fail(error, WG_STORAGE, "cannot write %s: %s", path, image.message);
    return error->status;
}
