#include "proto/encoding/frame.h"

#include <inttypes.h>

typedef enum tag_kind { BYTES, ARRAY, MAP, RESERVED } tag_kind;

/* What follows a tag: a big-endian length of `length_size` bytes, then `fixed` + length bytes or items. */
typedef struct tag_format {
    tag_kind kind;
    uint8_t length_size;
    uint8_t fixed;
} tag_format;

static tag_format format_of(uint8_t tag)
{
    /* clang-format off */
    static const tag_format from_c0[] = {
        {BYTES, 0, 0}, {RESERVED, 0, 0}, {BYTES, 0, 0}, {BYTES, 0, 0},              /* nil, false, true */
        {BYTES, 1, 0}, {BYTES, 2, 0}, {BYTES, 4, 0},                                /* bin */
        {BYTES, 1, 1}, {BYTES, 2, 1}, {BYTES, 4, 1},                                /* ext */
        {BYTES, 0, 4}, {BYTES, 0, 8},                                               /* float */
        {BYTES, 0, 1}, {BYTES, 0, 2}, {BYTES, 0, 4}, {BYTES, 0, 8},                 /* uint */
        {BYTES, 0, 1}, {BYTES, 0, 2}, {BYTES, 0, 4}, {BYTES, 0, 8},                 /* int */
        {BYTES, 0, 2}, {BYTES, 0, 3}, {BYTES, 0, 5}, {BYTES, 0, 9}, {BYTES, 0, 17}, /* fixext */
        {BYTES, 1, 0}, {BYTES, 2, 0}, {BYTES, 4, 0},                                /* str */
        {ARRAY, 2, 0}, {ARRAY, 4, 0}, {MAP, 2, 0}, {MAP, 4, 0},
    };
    /* clang-format on */
    if (tag < 0x80 || tag >= 0xe0)
        return (tag_format){BYTES, 0, 0};
    if (tag < 0xa0)
        return (tag_format){tag < 0x90 ? MAP : ARRAY, 0, tag & 0x0f};
    return tag < 0xc0 ? (tag_format){BYTES, 0, tag & 0x1f} : from_c0[tag - 0xc0];
}

/* Steps over one header and its payload, which need not have arrived. False if the header is incomplete. */
static bool scan_item(wg_frame_scanner *scanner, const uint8_t *bytes, size_t size, wg_frame_limits limits,
                      wg_error *error)
{
    if (scanner->offset >= size)
        return false;
    tag_format item = format_of(bytes[scanner->offset]);
    if (size - scanner->offset <= item.length_size)
        return false;
    uint64_t length = 0;
    for (size_t i = 1; i <= item.length_size; i++)
        length = length << 8 | bytes[scanner->offset + i];
    length += item.fixed;

    uint64_t items = item.kind == BYTES ? 0 : item.kind == MAP ? length * 2 : length;
    scanner->offset += 1U + item.length_size + (item.kind == BYTES ? length : 0);
    if (item.kind == RESERVED)
        wg_fail(error, WG_INVALID, "not msgpack: byte %" PRIu64 " of the message is 0xc1",
                scanner->offset - 1);
    else if (scanner->offset + items > limits.bytes)
        wg_fail(error, WG_LIMIT, "a message of %" PRIu64 " bytes or more is over the limit of %zu",
                scanner->offset + items, limits.bytes);
    else if (item.kind != BYTES && scanner->depth >= limits.depth)
        wg_fail(error, WG_LIMIT, "a message nested %u deep is over the limit of %zu", scanner->depth + 1,
                limits.depth);
    if (error->status != WG_OK)
        return false;

    if (scanner->depth > 0)
        scanner->remaining[scanner->depth - 1]--;
    if (items > 0)
        scanner->remaining[scanner->depth++] = items;
    while (scanner->depth > 0 && scanner->remaining[scanner->depth - 1] == 0)
        scanner->depth--;
    return true;
}

wg_status wg_frame_scan(wg_frame_scanner *scanner, const uint8_t *bytes, size_t size, wg_frame_limits limits,
                        size_t *frame_size, wg_error *error)
{
    *frame_size = 0;
    if (limits.depth > WG_FRAME_MAX_DEPTH)
        limits.depth = WG_FRAME_MAX_DEPTH;
    while (scanner->offset == 0 || scanner->depth > 0)
        if (!scan_item(scanner, bytes, size, limits, error))
            return error->status;
    if (scanner->offset <= size) {
        *frame_size = (size_t)scanner->offset;
        scanner->offset = 0;
    }
    return WG_OK;
}

wg_status wg_frame_unpack(const uint8_t *bytes, size_t size, msgpack_zone *zone, msgpack_object *value,
                          wg_error *error)
{
    msgpack_unpack_return result = msgpack_unpack((const char *)bytes, size, NULL, zone, value);
    if (result == MSGPACK_UNPACK_NOMEM_ERROR)
        return wg_fail_memory(error);
    return result == MSGPACK_UNPACK_SUCCESS ? WG_OK : wg_fail(error, WG_INVALID, "not one msgpack value");
}
