#include "server/stand_ins/names.h"

#include "proto/base/text.h"
#include "proto/space/geometry.h"

#include <string.h>

/* Not ctype.h, which follows the locale. */
static bool is_small(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static size_t word_size(const char *text)
{
    size_t size = 0;
    while (is_capital(text[size]))
        size++;
    while (is_small(text[size]))
        size++;
    return size;
}

static bool is_among(const char *words, const char *word, size_t size)
{
    const char to_small = 'a' - 'A';
    for (const char *known = words; *known; known += strspn(known, " ")) {
        size_t known_size = strcspn(known, " "), same = 0;
        while (same < size && same < known_size && (word[same] | to_small) == known[same])
            same++;
        if (same == known_size && (same == size || (same + 1 == size && (word[same] | to_small) == 's')))
            return true;
        known += known_size;
    }
    return false;
}

size_t wg_last_word_in(const char *words, const char *name)
{
    size_t last = 0;
    for (size_t at = 0; name[at];) {
        size_t size = word_size(name + at);
        if (size > 0 && is_among(words, name + at, size))
            last = at + size;
        at += size > 0 ? size : 1;
    }
    return last;
}

const void *wg_guess(const void *table, size_t row_size, const char *name)
{
    const void *best = NULL;
    size_t best_end = 0;
    for (const void *row = table; *(const char *const *)row; row = (const char *)row + row_size) {
        size_t end = wg_last_word_in(*(const char *const *)row, name);
        if (end > best_end) {
            best = row;
            best_end = end;
        }
    }
    return best;
}

double wg_dice(const double *numbers, size_t count)
{
    uint32_t hash = 0x9e3779b9;
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ (uint32_t)wg_round(numbers[i] * 1000)) * 0x85ebca6b;
        hash = (hash ^ hash >> 15) * 0xc2b2ae35;
    }
    return (hash ^ hash >> 13) / 4294967296.0;
}

uint32_t wg_color_of_name(const char *name, double saturation, double lightness)
{
    double bytes[WG_ASSET_MAX];
    size_t count = 0;
    for (; count < WG_ASSET_MAX && name[count]; count++)
        bytes[count] = (unsigned char)name[count];
    double hue = wg_dice(bytes, count);
    double swing = saturation * wg_min(lightness, 1 - lightness);
    uint32_t color = 0;
    for (int channel = 0; channel < 3; channel++) {
        double turns = hue - channel / 3.0;
        double away = fabs(turns - wg_round(turns)); /* from the hue of this channel alone */
        color = color << 8 | (uint32_t)wg_round(255 * (lightness + swing * wg_clamp(3 - 12 * away, -1, 1)));
    }
    return color;
}
