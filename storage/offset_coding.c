#include "storage/offset_coding.h"

static void write_varint(wg_buffer *out, uint32_t value)
{
    uint8_t bytes[5];
    size_t size = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[size++] = (uint8_t)(value | 0x80);
    bytes[size++] = (uint8_t)value;
    wg_buffer_append(out, bytes, size);
}

void wg_offsets_encode(const wg_offsets *offsets, wg_buffer *out)
{
    const int32_t *steps = offsets->steps;
    size_t count = (size_t)offsets->side * (size_t)offsets->side;
    int32_t last = 0;
    for (size_t i = 0; i < count;) {
        size_t first = i;
        while (i < count && steps[i] == last)
            i++;
        if (i - first == count)
            return;
        if (i > first) {
            write_varint(out, 0);
            write_varint(out, (uint32_t)(i - first - 1));
            continue;
        }
        uint32_t difference = (uint32_t)steps[i] - (uint32_t)last;
        write_varint(out, difference << 1 ^ (0 - (difference >> 31)));
        last = steps[i++];
    }
}

static bool read_varint(const uint8_t *bytes, size_t size, size_t *at, uint32_t *value)
{
    *value = 0;
    for (unsigned shift = 0; shift < 32 && *at < size; shift += 7) {
        uint8_t byte = bytes[(*at)++];
        *value |= (uint32_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

bool wg_offsets_decode(const uint8_t *bytes, size_t size, wg_offsets *offsets)
{
    size_t count = (size_t)offsets->side * (size_t)offsets->side;
    size_t done = 0;
    uint32_t last = 0;
    for (size_t at = 0; at < size;) {
        uint32_t code, repeats = 0;
        if (!read_varint(bytes, size, &at, &code) ||
            (code == 0 && !read_varint(bytes, size, &at, &repeats)) || repeats >= count - done)
            return false;
        last += code >> 1 ^ (0 - (code & 1));
        for (size_t end = done + repeats + 1; done < end; done++)
            offsets->steps[done] = (int32_t)last;
    }
    return done == count;
}

wg_status wg_stroke_part_decode(const wg_stroke_part *part, wg_offsets *steps, wg_error *error)
{
    if (error->status == WG_OK && !wg_offsets_decode(part->bytes, part->size, steps))
        wg_fail(error, WG_STORAGE, "the database is damaged: a sculpt in its history cannot be read");
    return error->status;
}
