/* The filter that goes before compression: it turns a chunk's columns into small whole numbers, and those
 * into planes of bytes, of the same size. It fails rather than lose a bit. docs/protocol.md specifies it. */
#ifndef WG_PLANES_H
#define WG_PLANES_H

#include "proto/base/buffer.h"

#include <msgpack.h>

/* What `hello` calls this filter followed by Zstandard. */
#define WG_COMPRESSION_NAME "zstd-planes"

/* Each rewrites, in the bytes that `layer` was unpacked from, the columns of that map and of its `batches`.
 * `scratch` is overwritten. */
wg_status wg_planes_split(const msgpack_object *layer, wg_buffer *scratch, wg_error *error);
wg_status wg_planes_join(const msgpack_object *layer, wg_buffer *scratch, wg_error *error);

#endif
