#include "proto/encoding/read.h"

#include "proto/base/buffer.h"
#include "proto/base/text.h"

#include <math.h>
#include <string.h>

enum { QUOTED_MAX = 60 };

wg_value wg_value_of(const msgpack_object *object, const char *name, wg_error *error)
{
    return (wg_value){object && object->type != MSGPACK_OBJECT_NIL ? object : NULL, name, error};
}

static bool is(wg_value value, msgpack_object_type type)
{
    return value.object && value.object->type == type;
}

bool wg_is_text(wg_value value)
{
    return is(value, MSGPACK_OBJECT_STR) || is(value, MSGPACK_OBJECT_BIN);
}

static msgpack_object_str text_of(const msgpack_object *object)
{
    if (object->type == MSGPACK_OBJECT_BIN)
        return (msgpack_object_str){object->via.bin.size, object->via.bin.ptr};
    return object->type == MSGPACK_OBJECT_STR ? object->via.str : (msgpack_object_str){0, ""};
}

static bool text_equals(const msgpack_object *object, const char *text, size_t size)
{
    msgpack_object_str own = text_of(object);
    return own.size == size && (size == 0 || memcmp(own.ptr, text, size) == 0);
}

static int quoted_size(msgpack_object_str text)
{
    return text.size < QUOTED_MAX ? (int)text.size : QUOTED_MAX;
}

static bool number_of(wg_value value, double *number)
{
    if (is(value, MSGPACK_OBJECT_POSITIVE_INTEGER))
        *number = (double)value.object->via.u64;
    else if (is(value, MSGPACK_OBJECT_NEGATIVE_INTEGER))
        *number = (double)value.object->via.i64;
    else if (is(value, MSGPACK_OBJECT_FLOAT32) || is(value, MSGPACK_OBJECT_FLOAT64))
        *number = value.object->via.f64;
    else
        return false;
    return true;
}

void wg_read_refuse(wg_value value, const char *expected)
{
    double number;
    if (!value.object) {
        wg_fail(value.error, WG_INVALID, "%s is missing: expected %s", value.name, expected);
    } else if (number_of(value, &number)) {
        wg_fail(value.error, WG_INVALID, "%s: expected %s, got %.15g", value.name, expected, number);
    } else if (wg_is_text(value)) {
        msgpack_object_str text = text_of(value.object);
        wg_fail(value.error, WG_INVALID, "%s: expected %s, got \"%.*s\"", value.name, expected,
                quoted_size(text), text.ptr);
    } else if (is(value, MSGPACK_OBJECT_ARRAY)) {
        wg_fail(value.error, WG_INVALID, "%s: expected %s, got an array of %u", value.name, expected,
                value.object->via.array.size);
    } else {
        const char *other = is(value, MSGPACK_OBJECT_BOOLEAN) ? "a boolean" : "an extension type";
        wg_fail(value.error, WG_INVALID, "%s: expected %s, got %s", value.name, expected,
                is(value, MSGPACK_OBJECT_MAP) ? "a map" : other);
    }
}

bool wg_read_bool(wg_value value)
{
    if (is(value, MSGPACK_OBJECT_BOOLEAN))
        return value.object->via.boolean;
    wg_read_refuse(value, "true or false");
    return false;
}

double wg_read_number(wg_value value)
{
    double number;
    if (number_of(value, &number) && isfinite(number))
        return number;
    wg_read_refuse(value, "a finite number");
    return 0;
}

double wg_read_number_in(wg_value value, double least, double most)
{
    double number = wg_read_number(value);
    if (number >= least && number <= most)
        return number;
    wg_fail(value.error, WG_INVALID, "%s: %.16g is outside %.16g to %.16g", value.name, number, least, most);
    return least;
}

int64_t wg_read_int(wg_value value, double least, double most)
{
    double number = wg_read_number_in(value, least, most);
    if (number != floor(number))
        wg_read_refuse(value, "a whole number");
    /* As a double, 2^53 + 1 passes for 2^53. */
    bool integer = is(value, MSGPACK_OBJECT_POSITIVE_INTEGER) || is(value, MSGPACK_OBJECT_NEGATIVE_INTEGER);
    if (integer && (int64_t)number != value.object->via.i64)
        wg_read_refuse(value, "an integer within 2^53");
    return (int64_t)number;
}

void wg_read_numbers(wg_value value, double *numbers, size_t count)
{
    bool fits = is(value, MSGPACK_OBJECT_ARRAY) && value.object->via.array.size == count;
    if (!fits) {
        char expected[48];
        snprintf(expected, sizeof expected, "an array of %zu numbers", count);
        wg_read_refuse(value, expected);
    }
    for (size_t i = 0; i < count; i++)
        numbers[i] = fits ? wg_read_number(wg_item(value, i)) : 0;
}

const char *wg_read_text(wg_value value, size_t max_size, wg_arena *arena)
{
    if (!wg_is_text(value)) {
        wg_read_refuse(value, "text");
        return "";
    }
    msgpack_object_str text = text_of(value.object);
    const char *copy = NULL;
    if (text.size > max_size)
        wg_fail(value.error, WG_INVALID, "%s: %u bytes of text, where at most %zu fit", value.name, text.size,
                max_size);
    else if (!wg_utf8_valid(text.ptr, text.size))
        wg_fail(value.error, WG_INVALID, "%s: text must be UTF-8 without a NUL", value.name);
    else
        copy = wg_arena_text(arena, text.ptr, text.size);
    if (!copy)
        wg_fail_memory(value.error);
    return copy ? copy : "";
}

int wg_read_choice(wg_value value, const char *const *choices)
{
    for (int i = 0; value.object && choices[i]; i++)
        if (text_equals(value.object, choices[i], strlen(choices[i])))
            return i;
    wg_buffer expected = {0};
    for (int i = 0; choices[i]; i++)
        wg_buffer_print(&expected, "%s%s", i == 0 ? "one of " : ", ", choices[i]);
    wg_read_refuse(value, wg_buffer_text(&expected));
    wg_buffer_free(&expected);
    return 0;
}

const void *wg_read_bin(wg_value value, size_t *size)
{
    if (!wg_is_text(value))
        wg_read_refuse(value, "bin");
    msgpack_object_str bytes = value.object ? text_of(value.object) : (msgpack_object_str){0, ""};
    *size = bytes.size;
    return bytes.ptr;
}

size_t wg_read_array(wg_value value)
{
    if (is(value, MSGPACK_OBJECT_ARRAY))
        return value.object->via.array.size;
    /* Where one type serves as both array and map, as in Lua, an empty one may be written as either. */
    if (!is(value, MSGPACK_OBJECT_MAP) || value.object->via.map.size > 0)
        wg_read_refuse(value, "an array");
    return 0;
}

wg_value wg_item(wg_value array, size_t index)
{
    bool there = is(array, MSGPACK_OBJECT_ARRAY) && index < array.object->via.array.size;
    return wg_value_of(there ? &array.object->via.array.ptr[index] : NULL, array.name, array.error);
}

wg_fields wg_read_map(wg_value value)
{
    wg_fields fields = {.name = value.name, .error = value.error};
    if (is(value, MSGPACK_OBJECT_MAP)) {
        fields.entries = value.object->via.map.ptr;
        fields.count = value.object->via.map.size;
    } else if (value.object && (!is(value, MSGPACK_OBJECT_ARRAY) || value.object->via.array.size > 0)) {
        wg_read_refuse(value, "a map");
    }
    return fields;
}

wg_value wg_field(wg_fields *fields, const char *key)
{
    size_t size = strlen(key);
    for (size_t i = 0; i < fields->count; i++) {
        if (text_equals(&fields->entries[i].key, key, size)) {
            fields->asked |= i < 64 ? UINT64_C(1) << i : 0;
            return wg_value_of(&fields->entries[i].val, key, fields->error);
        }
    }
    return wg_value_of(NULL, key, fields->error);
}

wg_status wg_fields_end(const wg_fields *fields)
{
    size_t stray = 0;
    while (stray < fields->count && stray < 64 && (fields->asked >> stray & 1))
        stray++;
    if (stray == fields->count)
        return fields->error->status;
    const msgpack_object *key = &fields->entries[stray].key;
    if (!wg_is_text(wg_value_of(key, "", fields->error)))
        return wg_fail(fields->error, WG_INVALID, "%s: keys must be text", fields->name);
    msgpack_object_str text = text_of(key);
    bool repeated = false;
    for (size_t i = 0; i < stray; i++)
        repeated |= text_equals(&fields->entries[i].key, text.ptr, text.size);
    return wg_fail(fields->error, WG_INVALID, "%s: %s key \"%.*s\"", fields->name,
                   repeated ? "repeated" : "unknown", quoted_size(text), text.ptr);
}
