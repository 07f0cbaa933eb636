#include "server/import/without_draco.h"

#include "proto/space/geometry.h"
#include "server/import/gltf_input.h"

#include <string.h>

/* glTF's names for OpenGL's constants. */
enum {
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963
};

static const char extension_name[] = "KHR_draco_mesh_compression";

typedef struct rewriting {
    wg_gltf *gltf;
    json_t *json;    /* a copy of the file's */
    wg_buffer plain; /* its new last buffer */
} rewriting;

/* The document has every number as a real, and strict readers want an index to look like one. */
static json_t *copy_with_integers(const json_t *json)
{
    double number = json_real_value(json);
    if (json_is_real(json) && fabs(number) < 1e15 && number == floor(number))
        return json_integer((json_int_t)number);
    if (!json_is_object(json) && !json_is_array(json))
        return json_deep_copy(json);
    json_t *copy = json_is_object(json) ? json_object() : json_array(), *value;
    const char *key;
    json_object_foreach ((json_t *)json, key, value) {
        copy = wg_json_with(copy, key, copy_with_integers(value));
    }
    for (size_t i = 0; i < json_array_size(json); i++)
        copy = wg_json_with(copy, NULL, copy_with_integers(json_array_get(json, i)));
    return copy;
}

/* Takes over `item`, and returns its index. */
static json_int_t append(rewriting *r, const char *name, json_t *item)
{
    json_t *list = json_object_get(r->json, name);
    r->plain.failed |= json_array_append_new(list, item) != 0;
    return (json_int_t)json_array_size(list) - 1;
}

/* Sets `owner[key]` to a new accessor of the bytes that have been added since `start`. */
static void set_accessor(rewriting *r, json_t *owner, const char *key, json_t *accessor, size_t start,
                         int target)
{
    json_int_t buffer = (json_int_t)json_array_size(json_object_get(r->json, "buffers"));
    json_int_t view = append(r, "bufferViews",
                             json_pack("{sI sI sI si}", "buffer", buffer, "byteOffset", (json_int_t)start,
                                       "byteLength", (json_int_t)(r->plain.size - start), "target", target));
    json_int_t number = append(r, "accessors", wg_json_with(accessor, "bufferView", json_integer(view)));
    r->plain.failed |= json_object_set_new(owner, key, json_integer(number)) != 0;
}

static json_t *extremes_of(wg_gltf_floats positions, double (*pick)(double, double))
{
    double found[3] = {positions.items[0], positions.items[1], positions.items[2]};
    for (size_t i = 0; i < 3 * positions.count; i++)
        found[i % 3] = pick(found[i % 3], positions.items[i]);
    return json_pack("[fff]", found[0], found[1], found[2]);
}

/* glTF allows floats for every attribute but joints. */
static void unpack_attribute(rewriting *r, const wg_draco *draco, json_t *attributes, const char *name,
                             size_t id)
{
    const json_t *index = json_object_get(attributes, name);
    const char *type = wg_gltf_text(wg_gltf_item(r->gltf, "accessors", index), "type");
    size_t width = strcmp(type, "VEC4") == 0   ? 4
                   : strcmp(type, "VEC3") == 0 ? 3
                   : strcmp(type, "VEC2") == 0 ? 2
                                               : 1;
    wg_gltf_floats values = wg_gltf_read_draco(r->gltf, index, width, draco, id);
    if (!wg_gltf_ok(r->gltf) || values.count == 0)
        return;
    bool are_joints = strncmp(name, "JOINTS_", strlen("JOINTS_")) == 0 && width == 4;
    size_t start = r->plain.size;
    for (size_t i = 0; are_joints && i < values.count * width; i++)
        wg_buffer_append(&r->plain,
                         &(uint16_t){values.items[i] > 0 ? (uint16_t)wg_min(values.items[i], UINT16_MAX) : 0},
                         sizeof(uint16_t));
    if (!are_joints)
        wg_buffer_append(&r->plain, values.items, values.count * width * sizeof(float));
    json_t *accessor = json_pack("{si sI ss}", "componentType", are_joints ? UNSIGNED_SHORT : FLOAT, "count",
                                 (json_int_t)values.count, "type", type);
    if (strcmp(name, "POSITION") == 0 && width == 3)
        accessor = wg_json_with(wg_json_with(accessor, "min", extremes_of(values, wg_min)), "max",
                                extremes_of(values, wg_max));
    set_accessor(r, attributes, name, accessor, start, ARRAY_BUFFER);
}

static void unpack_primitive(rewriting *r, json_t *primitive)
{
    const json_t *how = wg_gltf_extension(primitive, extension_name);
    wg_gltf_bytes packed =
        how ? wg_gltf_view(r->gltf, json_object_get(how, "bufferView")) : (wg_gltf_bytes){0};
    if (!packed.data)
        return;
    wg_draco draco = wg_draco_decode(packed.data, packed.size);
    if (!draco.mesh) {
        wg_fail(r->gltf->error, WG_INVALID, "its Draco data cannot be unpacked; %s",
                draco.cause[0] ? draco.cause : "out of memory");
        return;
    }
    json_t *ids = json_object_get(how, "attributes");
    for (void *at = json_object_iter(ids); at; at = json_object_iter_next(ids, at)) {
        const char *name = json_object_iter_key(at);
        unpack_attribute(r, &draco, json_object_get(primitive, "attributes"), name,
                         wg_gltf_whole(r->gltf, ids, name, 0));
    }
    size_t start = r->plain.size, count = 3 * draco.triangle_count;
    void *indices = wg_buffer_extend(&r->plain, count * sizeof(uint32_t));
    if (indices)
        wg_draco_indices(&draco, indices);
    set_accessor(
        r, primitive, "indices",
        json_pack("{si sI ss}", "componentType", UNSIGNED_INT, "count", (json_int_t)count, "type", "SCALAR"),
        start, ELEMENT_ARRAY_BUFFER);
    json_object_del(primitive, "mode");
    json_object_del(json_object_get(primitive, "extensions"), extension_name);
    wg_draco_free(&draco);
}

static void forget_extension(json_t *names)
{
    for (size_t i = json_array_size(names); i-- > 0;) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name && strcmp(name, extension_name) == 0)
            json_array_remove(names, i);
    }
}

wg_status wg_gltf_without_draco(wg_gltf *gltf, wg_buffer *out)
{
    rewriting r = {gltf, copy_with_integers(gltf->json), {0}};
    const json_t *meshes = json_object_get(r.json, "meshes");
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, i), "primitives");
        for (size_t k = 0; k < json_array_size(primitives); k++)
            unpack_primitive(&r, json_array_get(primitives, k));
    }
    forget_extension(json_object_get(r.json, "extensionsUsed"));
    forget_extension(json_object_get(r.json, "extensionsRequired"));
    if (r.plain.size > 0)
        append(&r, "buffers",
               json_pack("{sI so}", "byteLength", (json_int_t)r.plain.size, "uri",
                         wg_gltf_encode_data(&r.plain)));
    if (r.plain.failed)
        wg_fail_memory(gltf->error);
    wg_gltf_put_glb(r.json, gltf->binary, out, gltf->error);
    json_decref(r.json);
    wg_buffer_free(&r.plain);
    return gltf->error->status;
}
