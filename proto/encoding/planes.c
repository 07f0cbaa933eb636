#include "proto/encoding/planes.h"

#include <assert.h>
#include <math.h>
#include <string.h>

typedef struct column_format {
    const char *name;
    size_t width; /* words in a row */
    int along,
        across; /* How many times it takes differences along a row of the square grid, and across the rows. */
    int steps;  /* if its floats are whole numbers divided by this; or 0 */
} column_format;

/* Terrain is smooth enough that second differences both ways leave a third of its bits. Features are
 * scattered at random, but were quantised as they were made. */
static const column_format columns[] = {
    {"heights", 1, .along = 2, .across = 2}, {"biome_ids", 1, .across = 1},
    {"biome_weights", 1, .across = 1},       {"keys", 1, .along = 1},
    {"positions", 3, .steps = 1024},         {"rotations", 4, .steps = 32768},
    {"scales", 1, .steps = 10000},           {"apron", 1, .along = 2},
};

typedef struct filter {
    bool joining;
    wg_buffer *scratch;
    wg_error *error;
} filter;

/* The words in a row of a square grid. */
static size_t side_of(size_t count)
{
    return (size_t)sqrt((double)count);
}

static void subtract(uint32_t *restrict differences, const uint32_t *restrict words, size_t count,
                     size_t distance)
{
    memcpy(differences, words, distance * sizeof *words);
    for (size_t i = distance; i < count; i++)
        differences[i] = words[i] - words[i - distance];
}

static void add(uint32_t *words, size_t count, size_t distance)
{
    for (size_t i = distance; i < count; i++)
        words[i] += words[i - distance];
}

/* Each word of a row has four planes. The sign goes to the lowest bit, so that a small number either way has
 * zeros above. */
static inline void to_planes_of_width(uint8_t *restrict planes, const uint32_t *restrict words, size_t rows,
                                      size_t width)
{
    for (size_t at = 0; at < width; at++, planes += 4 * rows) {
        for (size_t row = 0; row < rows; row++) {
            uint32_t word = words[row * width + at];
            word = word << 1 ^ (0U - (word >> 31));
            for (size_t byte = 0; byte < 4; byte++)
                planes[byte * rows + row] = (uint8_t)(word >> 8 * byte);
        }
    }
}

/* With a width that the compiler knows, those loops become vector shuffles. */
static void to_planes(uint8_t *planes, const uint32_t *words, size_t rows, size_t width)
{
    assert(width == 1 || width == 3 || width == 4);
    if (width == 1)
        to_planes_of_width(planes, words, rows, 1);
    else if (width == 3)
        to_planes_of_width(planes, words, rows, 3);
    else
        to_planes_of_width(planes, words, rows, 4);
}

static void from_planes(uint32_t *restrict words, const uint8_t *restrict planes, size_t rows, size_t width)
{
    for (size_t at = 0; at < width; at++, planes += 4 * rows) {
        for (size_t row = 0; row < rows; row++) {
            uint32_t word = 0;
            for (size_t byte = 0; byte < 4; byte++)
                word |= (uint32_t)planes[byte * rows + row] << 8 * byte;
            words[row * width + at] = word >> 1 ^ (0U - (word & 1));
        }
    }
}

static float float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint32_t bits_of_fraction(uint32_t numerator, int steps)
{
    float value = (float)(int32_t)numerator / (float)steps;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* False if a float would not come back. */
static bool count_steps(uint32_t *words, size_t count, int steps)
{
    bool exact = true;
    for (size_t i = 0; i < count; i++) {
        double product = (double)float_of(words[i]) * steps;
        /* The nearest whole number that a float holds, rounded only once. */
        double whole = fabs(product) < 0x1p24 ? product + copysign(0.5, product) : (float)product;
        uint32_t numerator = fabs(whole) < 0x1p31 ? (uint32_t)(int32_t)whole : 0;
        exact &= bits_of_fraction(numerator, steps) == words[i];
        words[i] = numerator;
    }
    return exact;
}

/* The same for small numbers, which are nearly all, in a loop that becomes vectors. False if one is not
 * small, too. */
static bool count_few_steps(uint32_t *restrict numerators, const uint8_t *restrict floats, size_t count,
                            int steps)
{
    const uint32_t sign = 1U << 31, half = bits_of_fraction(1, 2),
                   too_large = bits_of_fraction(1 << 21, steps);
    uint32_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, floats + i * sizeof bits, sizeof bits);
        uint32_t small = bits & (0U - ((int32_t)(bits & ~sign) < (int32_t)too_large));
        numerators[i] = (uint32_t)(int32_t)(float_of(small) * (float)steps + float_of(half | (bits & sign)));
        wrong |= bits_of_fraction(numerators[i], steps) ^ bits;
    }
    return wrong == 0;
}

/* `words` has room for twice the count. */
static void split(const filter *self, const column_format *kind, uint8_t *bytes, uint32_t *words,
                  size_t count)
{
    if (!kind->steps || !count_few_steps(words, bytes, count, kind->steps)) {
        memcpy(words, bytes, count * sizeof *words);
        if (kind->steps && !count_steps(words, count, kind->steps))
            wg_fail(self->error, WG_INVALID, "%s cannot be compressed without loss", kind->name);
    }
    uint32_t *spare = words + count;
    for (int step = 0; step < kind->along + kind->across; step++) {
        uint32_t *differences = spare;
        subtract(differences, words, count, step < kind->along ? 1 : side_of(count));
        spare = words;
        words = differences;
    }
    to_planes(bytes, words, count / kind->width, kind->width);
}

static void join(const column_format *kind, uint8_t *bytes, uint32_t *words, size_t count)
{
    from_planes(words, bytes, count / kind->width, kind->width);
    for (int step = 0; step < kind->along; step++)
        add(words, count, 1);
    for (int step = 0; step < kind->across; step++)
        add(words, count, side_of(count));
    for (size_t i = 0; kind->steps && i < count; i++)
        words[i] = bits_of_fraction(words[i], kind->steps);
    memcpy(bytes, words, count * sizeof *words);
}

static bool has_key(const msgpack_object_kv *entry, const char *name, msgpack_object_type type)
{
    return entry->val.type == type && entry->key.type == MSGPACK_OBJECT_STR &&
           entry->key.via.str.size == strlen(name) && memcmp(entry->key.via.str.ptr, name, strlen(name)) == 0;
}

static void filter_column(const filter *self, const column_format *kind, msgpack_object_bin bin)
{
    if (bin.size == 0)
        return;
    wg_buffer_clear(self->scratch);
    uint32_t *words = (void *)wg_buffer_reserve(self->scratch, (self->joining ? 1 : 2) * (size_t)bin.size);
    if (!words)
        wg_fail_memory(self->error);
    else if (bin.size % (kind->width * sizeof *words) != 0)
        wg_fail(self->error, WG_INVALID, "%s has %u bytes, which is not a whole number of rows", kind->name,
                bin.size);
    else if (self->joining)
        join(kind, (uint8_t *)bin.ptr, words, bin.size / sizeof *words);
    else
        split(self, kind, (uint8_t *)bin.ptr, words, bin.size / sizeof *words);
}

static void filter_map(const filter *self, const msgpack_object *map)
{
    for (uint32_t i = 0; map->type == MSGPACK_OBJECT_MAP && i < map->via.map.size; i++) {
        const msgpack_object_kv *entry = &map->via.map.ptr[i];
        for (const column_format *kind = columns; kind < columns + WG_COUNT(columns); kind++)
            if (has_key(entry, kind->name, MSGPACK_OBJECT_BIN))
                filter_column(self, kind, entry->val.via.bin);
    }
}

static wg_status filter_layer(const filter *self, const msgpack_object *layer)
{
    if (layer->type != MSGPACK_OBJECT_MAP)
        return wg_fail(self->error, WG_INVALID, "a compressed layer is not a map");
    filter_map(self, layer);
    for (uint32_t i = 0; i < layer->via.map.size; i++) {
        const msgpack_object_kv *entry = &layer->via.map.ptr[i];
        for (uint32_t at = 0;
             has_key(entry, "batches", MSGPACK_OBJECT_ARRAY) && at < entry->val.via.array.size; at++)
            filter_map(self, &entry->val.via.array.ptr[at]);
    }
    return self->error->status;
}

wg_status wg_planes_split(const msgpack_object *layer, wg_buffer *scratch, wg_error *error)
{
    return filter_layer(&(filter){false, scratch, error}, layer);
}

wg_status wg_planes_join(const msgpack_object *layer, wg_buffer *scratch, wg_error *error)
{
    return filter_layer(&(filter){true, scratch, error}, layer);
}
