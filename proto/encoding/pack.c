#include "proto/encoding/pack.h"

#include <math.h>
#include <string.h>

/* msgpack writes a few bytes at a time, and knows how many. Inlined, that is one store. */
static inline int append(void *out, const char *bytes, size_t size)
{
    uint8_t *room = size ? wg_buffer_extend(out, size) : NULL;
    if (room)
        memcpy(room, bytes, size);
    return 0;
}

#define PACKER(out) (&(msgpack_packer){out, append})

void wg_pack_nil(wg_buffer *out)
{
    msgpack_pack_nil(PACKER(out));
}

void wg_pack_bool(wg_buffer *out, bool value)
{
    (value ? msgpack_pack_true : msgpack_pack_false)(PACKER(out));
}

void wg_pack_int(wg_buffer *out, int64_t value)
{
    msgpack_pack_int64(PACKER(out), value);
}

void wg_pack_double(wg_buffer *out, double value)
{
    msgpack_pack_double(PACKER(out), value);
}

void wg_pack_number(wg_buffer *out, double value)
{
    if (fabs(value) <= WG_INTEGER_MAX && value == floor(value))
        wg_pack_int(out, (int64_t)value);
    else
        wg_pack_double(out, value);
}

void wg_pack_doubles(wg_buffer *out, const double *values, size_t count)
{
    wg_pack_array(out, count);
    for (size_t i = 0; i < count; i++)
        wg_pack_double(out, values[i]);
}

void wg_pack_vec3(wg_buffer *out, wg_vec3 value)
{
    wg_pack_doubles(out, (double[]){value.x, value.y, value.z}, 3);
}

void wg_pack_array(wg_buffer *out, size_t count)
{
    msgpack_pack_array(PACKER(out), count);
}

void wg_pack_map(wg_buffer *out, size_t count)
{
    msgpack_pack_map(PACKER(out), count);
}

void wg_pack_sized_text(wg_buffer *out, const char *text, size_t size)
{
    msgpack_pack_str(PACKER(out), size);
    append(out, text, size);
}

void wg_pack_text(wg_buffer *out, const char *text)
{
    if (text)
        wg_pack_sized_text(out, text, strlen(text));
    else
        wg_pack_nil(out);
}

void wg_pack_bin(wg_buffer *out, const void *bytes, size_t size)
{
    msgpack_pack_bin(PACKER(out), size);
    wg_buffer_append(out, bytes, size);
}

uint8_t *wg_pack_bin_room(wg_buffer *out, size_t size)
{
    msgpack_pack_bin(PACKER(out), size);
    return wg_buffer_extend(out, size);
}

void wg_pack_object(wg_buffer *out, const msgpack_object *object)
{
    msgpack_pack_object(PACKER(out), *object);
}

static void start_with_id(wg_buffer *out, int type, int64_t id)
{
    wg_pack_array(out, 4);
    wg_pack_int(out, type);
    if (id == WG_NO_REQUEST_ID)
        wg_pack_nil(out);
    else
        wg_pack_int(out, id);
}

void wg_pack_request(wg_buffer *out, int64_t id, const char *method)
{
    start_with_id(out, WG_MESSAGE_REQUEST, id);
    wg_pack_text(out, method);
    wg_pack_array(out, 1);
}

void wg_pack_reply(wg_buffer *out, int64_t id)
{
    start_with_id(out, WG_MESSAGE_REPLY, id);
    wg_pack_nil(out);
}

void wg_pack_notification(wg_buffer *out, const char *method)
{
    wg_pack_array(out, 3);
    wg_pack_int(out, WG_MESSAGE_NOTIFICATION);
    wg_pack_text(out, method);
    wg_pack_array(out, 1);
}

void wg_pack_failure(wg_buffer *out, int64_t id, const wg_error *error)
{
    start_with_id(out, WG_MESSAGE_REPLY, id);
    wg_pack_map(out, 2);
    bool travels = error->status <= WG_STORAGE || error->status == WG_IN_DOUBT;
    wg_pack_text(wg_pack_key(out, "code"), wg_status_code(travels ? error->status : WG_BUSY));
    wg_pack_text(wg_pack_key(out, "message"), error->message);
    wg_pack_nil(out);
}
