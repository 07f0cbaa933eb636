#include "proto/encoding/json.h"

#include "proto/base/text.h"
#include "proto/encoding/pack.h"

#include <string.h>

static json_t *object_from(wg_value value)
{
    wg_fields fields = wg_read_map(value);
    wg_arena keys = {0};
    json_t *object = json_object();
    for (size_t i = 0; object && i < fields.count && value.error->status == WG_OK; i++) {
        wg_value key = wg_value_of(&fields.entries[i].key, value.name, value.error);
        if (!wg_is_text(key))
            wg_read_refuse(key, "text for a key");
        const char *name = wg_read_text(key, SIZE_MAX, &keys);
        if (json_object_get(object, name))
            wg_fail(value.error, WG_INVALID, "%s: repeated key \"%.60s\"", value.name, name);
        json_t *item = wg_json_from_value(wg_value_of(&fields.entries[i].val, value.name, value.error));
        if (json_object_set_new(object, name, item) != 0)
            wg_fail_memory(value.error);
    }
    wg_arena_free(&keys);
    return object;
}

static json_t *array_from(wg_value value)
{
    json_t *array = json_array();
    size_t count = wg_read_array(value);
    for (size_t i = 0; array && i < count && value.error->status == WG_OK; i++)
        if (json_array_append_new(array, wg_json_from_value(wg_item(value, i))) != 0)
            wg_fail_memory(value.error);
    return array;
}

static json_t *string_from(wg_value value)
{
    size_t size;
    const char *text = wg_read_bin(value, &size);
    if (wg_utf8_valid(text, size))
        return json_stringn_nocheck(size ? text : "", size);
    wg_fail(value.error, WG_INVALID, "%s: text must be UTF-8 without a NUL", value.name);
    return NULL;
}

static json_t *integer_from(wg_value value)
{
    const msgpack_object *object = value.object;
    uint64_t size = object->type == MSGPACK_OBJECT_POSITIVE_INTEGER ? object->via.u64 : -object->via.u64;
    if (size > (uint64_t)WG_INTEGER_MAX)
        wg_read_refuse(value, "an integer within 2^53 (send a larger one as text)");
    return json_integer(object->via.i64);
}

static json_t *convert(wg_value value)
{
    switch (value.object ? value.object->type : MSGPACK_OBJECT_NIL) {
    case MSGPACK_OBJECT_NIL:
        return json_null();
    case MSGPACK_OBJECT_BOOLEAN:
        return json_boolean(value.object->via.boolean);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return integer_from(value);
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        return json_real(wg_read_number(value));
    case MSGPACK_OBJECT_STR:
    case MSGPACK_OBJECT_BIN:
        return string_from(value);
    case MSGPACK_OBJECT_ARRAY:
        return array_from(value);
    case MSGPACK_OBJECT_MAP:
        return object_from(value);
    default:
        wg_read_refuse(value, "a value that JSON can hold");
        return NULL;
    }
}

json_t *wg_json_from_value(wg_value value)
{
    json_t *json = convert(value);
    if (!json)
        wg_fail_memory(value.error);
    if (value.error->status == WG_OK)
        return json;
    json_decref(json);
    return NULL;
}

json_t *wg_json_with(json_t *json, const char *name, json_t *value)
{
    if ((name ? json_object_set_new(json, name, value) : json_array_append_new(json, value)) == 0)
        return json;
    json_decref(json);
    return NULL;
}

void wg_pack_json(wg_buffer *out, const json_t *json)
{
    const char *key;
    json_t *item;
    size_t index;
    switch (json_typeof(json)) {
    case JSON_OBJECT:
        wg_pack_map(out, json_object_size(json));
        json_object_foreach ((json_t *)json, key, item)
            wg_pack_json(wg_pack_key(out, key), item);
        break;
    case JSON_ARRAY:
        wg_pack_array(out, json_array_size(json));
        json_array_foreach (json, index, item)
            wg_pack_json(out, item);
        break;
    case JSON_STRING:
        wg_pack_text(out, json_string_value(json));
        break;
    case JSON_INTEGER:
        wg_pack_int(out, json_integer_value(json));
        break;
    case JSON_REAL:
        wg_pack_double(out, json_real_value(json));
        break;
    case JSON_TRUE:
    case JSON_FALSE:
        wg_pack_bool(out, json_is_true(json));
        break;
    case JSON_NULL:
        wg_pack_nil(out);
        break;
    }
}

void wg_pack_json_text(wg_buffer *out, const char *text)
{
    if (!text) {
        wg_pack_map(out, 0);
        return;
    }
    wg_arena arena = {0};
    const json_t *json = wg_json_parse(text, strlen(text), 0, &arena, NULL);
    if (json)
        wg_pack_json(out, json);
    else
        out->failed = true;
    wg_json_release(json);
    wg_arena_free(&arena);
}

static bool reads_back(const json_t *json, int digits)
{
    const char *key;
    json_t *item;
    size_t index;
    bool exact = !json_is_real(json) || wg_number_reads_back(json_real_value(json), digits);
    json_array_foreach (json, index, item)
        exact = exact && reads_back(item, digits);
    json_object_foreach ((json_t *)json, key, item)
        exact = exact && reads_back(item, digits);
    return exact;
}

/* Each count is tried on every number: some powers of two read back at 15 digits, but not at 16. */
static int digits_needed(const json_t *json)
{
    return reads_back(json, 15) ? 15 : reads_back(json, 16) ? 16 : 17;
}

static int append(const char *text, size_t size, void *out)
{
    wg_buffer_append(out, text, size);
    return 0;
}

void wg_json_print(wg_buffer *out, const json_t *json, size_t flags)
{
    if (!json ||
        json_dump_callback(json, append, out,
                           flags | JSON_ENCODE_ANY | (size_t)JSON_REAL_PRECISION(digits_needed(json))) != 0)
        out->failed = true;
}

char *wg_json_finish(json_t *json, wg_arena *arena)
{
    wg_buffer text = {0};
    wg_json_print(&text, json, JSON_COMPACT | JSON_SORT_KEYS);
    char *copy = text.failed ? NULL : wg_arena_text(arena, (const char *)text.data, text.size);
    arena->failed |= json && text.failed;
    wg_buffer_free(&text);
    json_decref(json);
    return copy;
}
