/* Writes msgpack values, and the envelopes of MessagePack-RPC, to a buffer. The
 * caller checks `out->failed`. */
#ifndef WG_PACK_H
#define WG_PACK_H

#include "proto/base/buffer.h"
#include "proto/space/geometry.h"

#include <msgpack.h>
#include <string.h>

/* Columns are copied to and from the wire as they lie in memory. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "worldgen needs a little-endian machine");

enum { WG_PROTOCOL_VERSION = 1 };
enum { WG_MESSAGE_REQUEST, WG_MESSAGE_REPLY, WG_MESSAGE_NOTIFICATION };

/* No integer on the wire is larger, so that a double holds each exactly. */
#define WG_INTEGER_MAX 9007199254740992.0

/* The id of a reply to input so broken that it has none. It is sent as nil. */
#define WG_NO_REQUEST_ID INT64_MIN

void wg_pack_nil(wg_buffer *out);
void wg_pack_bool(wg_buffer *out, bool value);
void wg_pack_int(wg_buffer *out, int64_t value);
void wg_pack_double(wg_buffer *out, double value);
void wg_pack_doubles(wg_buffer *out, const double *values, size_t count);
void wg_pack_vec3(wg_buffer *out, wg_vec3 value);
void wg_pack_array(wg_buffer *out, size_t count);
void wg_pack_map(wg_buffer *out, size_t count);

/* As an integer if it is whole. */
void wg_pack_number(wg_buffer *out, double value);

/* NULL is written as nil. */
void wg_pack_text(wg_buffer *out, const char *text);
void wg_pack_sized_text(wg_buffer *out, const char *text, size_t size);

void wg_pack_bin(wg_buffer *out, const void *bytes, size_t size);

/* Starts a bin and returns the room for its bytes, which is not aligned, or NULL. */
uint8_t *wg_pack_bin_room(wg_buffer *out, size_t size);

/* Writes an unpacked value again. */
void wg_pack_object(wg_buffer *out, const msgpack_object *object);

/* Writes a map's key and returns `out`, for the value: wg_pack_int(wg_pack_key(out, "rev"), rev). It is
 * inline so that the compiler measures a literal. */
static inline wg_buffer *wg_pack_key(wg_buffer *out, const char *key)
{
    wg_pack_sized_text(out, key, strlen(key));
    return out;
}

/* Each of these three is followed by one map: the params, or the result. */
void wg_pack_request(wg_buffer *out, int64_t id, const char *method);
void wg_pack_reply(wg_buffer *out, int64_t id);
void wg_pack_notification(wg_buffer *out, const char *method);

/* A whole reply. A status that the protocol lacks travels as `busy`. */
void wg_pack_failure(wg_buffer *out, int64_t id, const wg_error *error);

#endif
