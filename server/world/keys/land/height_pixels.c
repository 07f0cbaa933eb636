#include "server/world/keys/land/height_pixels.h"

#include "proto/base/text.h"
#include "proto/space/geometry.h"

#include <math.h>

/* How far beyond its range a sample may be without a word, as a part of that range: filters overshoot. */
static const double overshoot = 0.001;

/* No land is this high or low. Tools mark a void so, as -3.4e38. */
static const double void_size = 1e30;

typedef struct survey {
    wg_range found; /* of the pixels with data */
    size_t voids, first_void;
    size_t outliers;
} survey;

/* NaN where there is no data. */
static double height_at(const wg_image *image, size_t index, wg_error *error)
{
    double value = wg_image_sample(image, index, 0);
    if (image->channels > 2 && !wg_grey_of(value, wg_image_sample(image, index, 1),
                                           wg_image_sample(image, index, 2), wg_image_white(image), &value))
        wg_fail(error, WG_INVALID, "has a colour at pixel %zu, %zu; a heightmap is grey",
                index % image->columns, index / image->columns);
    return fabs(value) < void_size && !(image->encoding == WG_INT16 && value == INT16_MIN) ? value : NAN;
}

static void refuse_without_range(wg_range found, wg_error *error)
{
    double low = floor(found.min), high = wg_max(ceil(found.max), low + 1);
    wg_fail(
        error, WG_INVALID,
        "has values from %g to %g, and not from 0 to 1; say which are black and white, as `range: [%.15g, "
        "%.15g]`. If they are metres, a terrain `height` of %.15g then keeps their scale",
        found.min, found.max, low, high, high - low);
}

void wg_height_pixels(const wg_image *image, const wg_range *range, const double *missing, uint16_t *values,
                      wg_buffer *doubt, wg_error *error)
{
    wg_range shades = range ? *range : (wg_range){0, wg_image_white(image)};
    survey seen = {.found = {INFINITY, -INFINITY}};
    for (size_t i = 0; i < image->columns * image->rows && error->status == WG_OK; i++) {
        double value = height_at(image, i, error);
        if (isnan(value)) {
            seen.first_void = seen.voids++ == 0 ? i : seen.first_void;
            value = missing ? *missing : shades.min;
        } else {
            seen.found = (wg_range){wg_min(seen.found.min, value), wg_max(seen.found.max, value)};
        }
        double shade = (value - shades.min) / (shades.max - shades.min);
        seen.outliers += shade < -overshoot || shade > 1 + overshoot;
        values[i] = (uint16_t)(wg_clamp(shade, 0, 1) * UINT16_MAX + 0.5);
    }
    if (!range && (seen.found.min < -overshoot || seen.found.max > 1 + overshoot) &&
        wg_image_white(image) == 1)
        refuse_without_range(seen.found, error);
    else if (seen.voids > 0 && !missing)
        wg_fail(error, WG_INVALID,
                "has %zu pixel%s with no data, such as %zu, %zu; say what value they stand for, as `missing: "
                "%.15g`",
                seen.voids, wg_plural(seen.voids), seen.first_void % image->columns,
                seen.first_void / image->columns, shades.min);
    else if (seen.outliers > 0)
        wg_buffer_print(doubt, "has values from %g to %g, and %zu pixel%s beyond its `range` will be cut off",
                        seen.found.min, seen.found.max, seen.outliers, wg_plural(seen.outliers));
}
