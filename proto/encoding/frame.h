/* Finds whole msgpack values in a stream. Nothing is allocated until a value has been seen to fit the
 * limits: the unpacker on its own would reserve gigabytes if a five-byte header asked for them. */
#ifndef WG_FRAME_H
#define WG_FRAME_H

#include "proto/base/error.h"

#include <msgpack.h>
#include <stdbool.h>
#include <stdint.h>

/* The deepest nesting that msgpack-c unpacks. */
enum { WG_FRAME_MAX_DEPTH = 32 };

/* Starts zeroed. It remembers how far it got, so a value that arrives byte by byte is still read once. */
typedef struct wg_frame_scanner {
    uint64_t offset;
    uint32_t depth;
    uint64_t remaining[WG_FRAME_MAX_DEPTH]; /* items yet to start, in each open array or map */
} wg_frame_scanner;

typedef struct wg_frame_limits {
    size_t bytes;
    size_t depth;
} wg_frame_limits;

/* `bytes` starts at the value's first byte on every call. Sets `frame_size` to the value's size, or to 0 if
 * more bytes are needed. After a failure, WG_INVALID or WG_LIMIT, the stream cannot be read further. */
wg_status wg_frame_scan(wg_frame_scanner *scanner, const uint8_t *bytes, size_t size, wg_frame_limits limits,
                        size_t *frame_size, wg_error *error);

/* Unpacks a scanned value. It points into `bytes`, and lives until `zone` is cleared. */
wg_status wg_frame_unpack(const uint8_t *bytes, size_t size, msgpack_zone *zone, msgpack_object *value,
                          wg_error *error);

#endif
