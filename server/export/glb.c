#include "server/export/glb.h"

#include "proto/encoding/json.h"
#include "server/export/output.h"

#include <stdio.h>
#include <string.h>

/* glTF's names for OpenGL's constants. */
enum {
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963
};

#define PLAIN(name, rgb)                                                                                     \
    "{\"name\":\"" name "\",\"pbrMetallicRoughness\":{\"baseColorFactor\":[" rgb ",1],\"metallicFactor\":0}" \
    "}"

static const char *const materials[WG_MATERIAL_COUNT] = {
    [WG_SOLID] = "{\"name\":\"solid\",\"pbrMetallicRoughness\":{\"metallicFactor\":0}}",
    [WG_WATER] = ("{\"name\":\"water\",\"alphaMode\":\"BLEND\",\"pbrMetallicRoughness\":"
                  "{\"baseColorFactor\":[1,1,1,0.75],\"metallicFactor\":0,\"roughnessFactor\":0.3}}"),
    [WG_ROCK] = PLAIN("rock", "0.3,0.26,0.22"),
    [WG_FLOOR_MARK] = PLAIN("floor", "0.08,0.55,0.1"),
    [WG_WALL_MARK] = PLAIN("wall", "0.08,0.25,0.8"),
    [WG_CEILING_MARK] = PLAIN("ceiling", "0.8,0.08,0.06"),
};

const char *const wg_glb_list_names[] = {"nodes",    "meshes", "accessors", "bufferViews", "materials",
                                         "textures", "images", "samplers",  "skins",       "lights"};

static wg_buffer *after_comma(wg_buffer *items)
{
    if (items->size > 0)
        wg_buffer_append(items, ",", 1);
    return items;
}

wg_buffer *wg_glb_start_item(wg_glb *glb, wg_glb_list list)
{
    glb->lists[list].count++;
    return after_comma(&glb->lists[list].text);
}

/* A big scene would take gigabytes as one tree, so each item becomes text at once. */
size_t wg_glb_add_item(wg_glb *glb, wg_glb_list list, json_t *json)
{
    wg_json_print(wg_glb_start_item(glb, list), json, JSON_COMPACT);
    json_decref(json);
    return glb->lists[list].count - 1;
}

size_t wg_glb_add_view(wg_glb *glb, const void *bytes, size_t size, size_t stride, size_t target)
{
    wg_buffer *out = wg_glb_start_item(glb, WG_VIEWS);
    wg_buffer_print(out, "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu", glb->binary.size, size);
    if (stride)
        wg_buffer_print(out, ",\"byteStride\":%zu", stride);
    if (target)
        wg_buffer_print(out, ",\"target\":%zu", target);
    wg_buffer_print(out, "}");
    wg_buffer_append(&glb->binary, bytes, size);
    wg_buffer_append(&glb->binary, "\0\0\0", (4 - size % 4) % 4);
    return glb->lists[WG_VIEWS].count - 1;
}

void wg_glb_remember(wg_glb *glb, wg_table *table, uint64_t key, size_t number)
{
    size_t *kept = wg_arena_copy(&glb->arena, &number, 1, sizeof number);
    glb->failed |= !kept || !wg_table_put(table, key, kept);
}

wg_glb_mark wg_glb_mark_now(const wg_glb *glb)
{
    wg_glb_mark mark = {.binary_size = glb->binary.size};
    for (size_t i = 0; i < WG_GLB_LIST_COUNT; i++) {
        mark.counts[i] = glb->lists[i].count;
        mark.sizes[i] = glb->lists[i].text.size;
    }
    return mark;
}

void wg_glb_go_back(wg_glb *glb, const wg_glb_mark *mark)
{
    for (size_t i = 0; i < WG_GLB_LIST_COUNT; i++) {
        glb->lists[i].count = mark->counts[i];
        glb->lists[i].text.size = mark->sizes[i];
    }
    glb->binary.size = mark->binary_size;
    wg_table_free(&glb->pictures);
    glb->pictures = (wg_table){0};
}

/* Each of these returns the number of what it has added. `stride` is 0 for indices. */
static json_int_t add_view(wg_glb *glb, const wg_buffer *bytes, size_t stride)
{
    glb->failed |= bytes->failed;
    return (json_int_t)wg_glb_add_view(glb, bytes->data, bytes->size, stride,
                                       stride ? ARRAY_BUFFER : ELEMENT_ARRAY_BUFFER);
}

static json_int_t add_accessor(wg_glb *glb, json_t *accessor)
{
    return (json_int_t)wg_glb_add_item(glb, WG_ACCESSORS, accessor);
}

static json_int_t use_material(wg_glb *glb, wg_material material)
{
    if (glb->materials[material] == 0) {
        wg_buffer_print(wg_glb_start_item(glb, WG_MATERIALS), "%s", materials[material]);
        glb->materials[material] = glb->lists[WG_MATERIALS].count;
    }
    return (json_int_t)glb->materials[material] - 1;
}

/* Each vertex starts with its position. */
static json_int_t add_positions(wg_glb *glb, const wg_buffer *vertices, size_t stride)
{
    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t at = 0; at < vertices->size; at += stride) {
        const float *position = (const float *)(const void *)(vertices->data + at);
        for (size_t axis = 0; axis < 3; axis++) {
            low[axis] = wg_min(low[axis], position[axis]);
            high[axis] = wg_max(high[axis], position[axis]);
        }
    }
    json_int_t view = add_view(glb, vertices, stride);
    return add_accessor(glb, json_pack("{sI si sI ss s[fff] s[fff]}", "bufferView", view, "componentType",
                                       FLOAT, "count", (json_int_t)(vertices->size / stride), "type", "VEC3",
                                       "min", low[0], low[1], low[2], "max", high[0], high[1], high[2]));
}

/* Releases `attributes`. */
static size_t add_mesh(wg_glb *glb, const char *name, json_t *attributes, const wg_buffer *indices,
                       wg_drawing drawing, wg_material material)
{
    json_t *accessor = NULL;
    if (indices) {
        json_int_t view = add_view(glb, indices, 0);
        accessor = json_integer(add_accessor(
            glb, json_pack("{sI si sI ss}", "bufferView", view, "componentType", UNSIGNED_INT, "count",
                           (json_int_t)(indices->size / sizeof(uint32_t)), "type", "SCALAR")));
        glb->failed |= !accessor;
    }
    return wg_glb_add_item(glb, WG_MESHES,
                           json_pack("{ss s[{so so* si sI}]}", "name", name, "primitives", "attributes",
                                     attributes, "indices", accessor, "mode", drawing, "material",
                                     use_material(glb, material)));
}

/* Frees `primitive`. */
static size_t add_primitive(wg_glb *glb, const char *name, wg_primitive *primitive, wg_material material)
{
    json_int_t view = (json_int_t)glb->lists[WG_VIEWS].count;
    json_int_t count = (json_int_t)(primitive->vertices.size / sizeof(wg_vertex));
    json_int_t positions = add_positions(glb, &primitive->vertices, sizeof(wg_vertex));
    json_int_t normals = add_accessor(glb, json_pack("{sI si si sI ss}", "bufferView", view, "byteOffset",
                                                     (int)offsetof(wg_vertex, normal), "componentType", FLOAT,
                                                     "count", count, "type", "VEC3"));
    json_int_t colors =
        add_accessor(glb, json_pack("{sI si si sb sI ss}", "bufferView", view, "byteOffset",
                                    (int)offsetof(wg_vertex, color), "componentType", UNSIGNED_SHORT,
                                    "normalized", true, "count", count, "type", "VEC4"));
    size_t number = add_mesh(
        glb, name, json_pack("{sI sI sI}", "POSITION", positions, "NORMAL", normals, "COLOR_0", colors),
        &primitive->indices, WG_TRIANGLES, material);
    wg_primitive_free(primitive);
    return number;
}

size_t wg_glb_add_positions(wg_glb *glb, const wg_buffer *positions)
{
    return (size_t)add_positions(glb, positions, 3 * sizeof(float));
}

size_t wg_glb_add_geometry(wg_glb *glb, const char *name, size_t positions, const wg_buffer *indices,
                           wg_drawing drawing, wg_material material)
{
    return add_mesh(glb, name, json_pack("{sI}", "POSITION", (json_int_t)positions), indices, drawing,
                    material);
}

/* With ten decimals, which hold any generated position exactly, and more of the rest than glTF's floats do.
 * printf would take longer than generating the scene. */
static void put_number(wg_buffer *out, double number)
{
    const uint64_t unit = 10000000000;
    double whole = floor(fabs(number));
    uint64_t rest = (uint64_t)whole * unit + (uint64_t)((fabs(number) - whole) * (double)unit + 0.5);
    char text[24];
    char *end = text + sizeof text, *start = end;
    for (int place = -10; place <= 0 || rest > 0; place++, rest /= 10) {
        if (place == 0 && start < end)
            *--start = '.';
        if (place >= 0 || start < end || rest % 10 != 0)
            *--start = (char)('0' + rest % 10);
    }
    if (number < 0)
        *--start = '-';
    wg_buffer_append(out, start, (size_t)(end - start));
}

static void put_vector(wg_buffer *out, const char *key, const double *numbers, size_t count)
{
    wg_buffer_append(out, key, strlen(key));
    for (size_t i = 0; i < count; i++) {
        put_number(out, numbers[i]);
        wg_buffer_append(out, i + 1 < count ? "," : "]", 1);
    }
}

/* Nearly all text is plain, and needs no escapes. */
static void put_text(wg_buffer *out, const char *before, const char *text)
{
    wg_buffer_append(out, before, strlen(before));
    const char *end = text;
    while (end && *end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    if (end && *end == '\0') {
        wg_buffer_append(out, "\"", 1);
        wg_buffer_append(out, text, (size_t)(end - text));
        wg_buffer_append(out, "\"", 1);
        return;
    }
    json_t *json = text ? json_string(text) : json_null();
    wg_json_print(out, json, 0);
    json_decref(json);
}

static void add_name(wg_glb *glb, wg_buffer *names, const char *name)
{
    wg_buffer quoted = {0};
    put_text(&quoted, "", name);
    if (!strstr(wg_buffer_text(names), wg_buffer_text(&quoted)))
        wg_buffer_join(after_comma(names), &quoted);
    glb->failed |= quoted.failed;
    wg_buffer_free(&quoted);
}

void wg_glb_use_extension(wg_glb *glb, const char *name, bool required)
{
    add_name(glb, &glb->extensions_used, name);
    if (required)
        add_name(glb, &glb->extensions_required, name);
}

void wg_glb_add_root(wg_glb *glb, const wg_glb_object *object, const char *members)
{
    wg_buffer_print(after_comma(&glb->roots), "%zu", glb->lists[WG_NODES].count);
    wg_buffer *out = wg_glb_start_item(glb, WG_NODES);
    put_text(out, "{\"name\":", object->name);
    wg_buffer_append(out, members, strlen(members));
    if (object->feature) {
        put_text(out, ",\"extras\":{\"rule\":", object->feature->rule);
        put_text(out, ",\"asset\":", object->feature->asset);
        put_text(out, ",\"kind\":", wg_kind_names[object->feature->kind]);
        wg_buffer_append(out, "}", 1);
    }
    wg_vec3 at = object->position;
    wg_quat q = wg_quat_unit(object->rotation);
    put_vector(out, ",\"translation\":[", (double[]){at.x, at.y, at.z}, 3);
    put_vector(out, ",\"rotation\":[", (double[]){q.x, q.y, q.z, q.w}, 4);
    put_vector(out, ",\"scale\":[", (double[]){object->scale, object->scale, object->scale}, 3);
    wg_buffer_append(out, "}", 1);
}

void wg_glb_add_marker(wg_glb *glb, const char *name, wg_vec3 position, wg_quat rotation, json_t *extras)
{
    wg_buffer members = {0};
    wg_buffer_print(&members, ",\"extras\":");
    wg_json_print(&members, extras, JSON_COMPACT);
    wg_glb_add_root(glb, &(wg_glb_object){name, position, rotation, 1, NULL}, wg_buffer_text(&members));
    glb->failed |= members.failed;
    wg_buffer_free(&members);
    json_decref(extras);
}

void wg_glb_add_object(wg_glb *glb, const wg_glb_object *object, size_t geometry)
{
    char members[32];
    snprintf(members, sizeof members, ",\"mesh\":%zu", geometry);
    wg_glb_add_root(glb, object, members);
}

static void add_chunk_node(wg_glb *glb, const char *what, wg_chunk_coord at, double chunk_size,
                           wg_primitive *primitive, wg_material material)
{
    char name[64];
    snprintf(name, sizeof name, "%s %d,%d", what, at.x, at.z);
    wg_glb_object object = {name, {at.x * chunk_size, 0, at.z * chunk_size}, WG_NO_ROTATION, 1, NULL};
    wg_glb_add_object(glb, &object, add_primitive(glb, name, primitive, material));
}

void wg_glb_add_ground(wg_glb *glb, const wg_scenery *scenery, const wg_chunk *chunk)
{
    const wg_ground *ground = &chunk->ground;
    if (!ground->heights)
        return;
    double size = scenery->chunk_size;
    wg_primitive primitive = {0};
    wg_primitive_terrain(&primitive, scenery, chunk);
    add_chunk_node(glb, "terrain", chunk->at, size, &primitive, WG_SOLID);
    wg_primitive_water(&primitive, scenery, ground);
    if (primitive.vertices.size > 0 || primitive.vertices.failed)
        add_chunk_node(glb, "water", chunk->at, size, &primitive, WG_WATER);
    double sea = scenery->sea_level;
    bool flooded = false;
    for (size_t i = 0; i < ground->columns * ground->rows; i++)
        flooded |= ground->heights[i] < sea;
    if (!flooded)
        return;
    wg_primitive_sea(&primitive, scenery);
    add_chunk_node(glb, "sea", chunk->at, size, &primitive, WG_WATER);
}

static size_t mesh_of(wg_glb *glb, const wg_stand_in_spec *stand_in)
{
    const uint32_t choices[] = {stand_in->kind, stand_in->mounting, stand_in->color, stand_in->indoors,
                                stand_in->eaves};
    uint64_t key = wg_hash_bytes(wg_hash_text(0, stand_in->asset), choices, sizeof choices);
    key = wg_hash_bytes(key, &stand_in->size, sizeof stand_in->size);
    key = wg_hash_text(key, stand_in->covering ? stand_in->covering : "");
    const size_t *known = wg_table_get(&glb->stand_ins, key);
    if (known)
        return *known;
    wg_primitive primitive = {0};
    wg_primitive_stand_in(&primitive, stand_in);
    size_t number = add_primitive(glb, stand_in->asset, &primitive, WG_SOLID);
    wg_glb_remember(glb, &glb->stand_ins, key, number);
    return number;
}

wg_glb_object wg_glb_object_of(const wg_feature *feature)
{
    const double *p = feature->position;
    const double *r = feature->rotation;
    return (wg_glb_object){
        feature->id, {p[0], p[1], p[2]}, {r[0], r[1], r[2], r[3]}, feature->scale, feature};
}

void wg_glb_add_feature(wg_glb *glb, const wg_feature *feature, const wg_stand_in_spec *stand_in)
{
    wg_glb_object object = wg_glb_object_of(feature);
    wg_glb_add_object(glb, &object, mesh_of(glb, stand_in));
}

static wg_status check_size(uint64_t size, wg_error *error)
{
    if (size > UINT32_MAX)
        wg_fail(error, WG_LIMIT, "the scene is over the 4 GiB that a GLB can hold; write less of it");
    return error->status;
}

wg_status wg_glb_check_size(const wg_glb *glb, wg_error *error)
{
    return check_size(glb->lists[WG_NODES].text.size + glb->binary.size, error);
}

/* glTF allows no empty array. Frees `items`. */
static void put_array(wg_buffer *json, const char *before, const char *name, wg_buffer *items,
                      const char *after)
{
    if (items->size > 0 || items->failed) {
        wg_buffer_print(json, "%s\"%s\":[", before, name);
        wg_buffer_join(json, items);
        wg_buffer_print(json, "]%s", after);
    }
    wg_buffer_free(items);
}

static void put_document(wg_glb *glb, wg_buffer *json)
{
    json->failed |= glb->failed || glb->arena.failed;
    wg_buffer_print(
        json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"worldgen %s\"},\"scene\":0,\"scenes\":[{",
        WG_VERSION);
    put_array(json, "", "nodes", &glb->roots, "");
    wg_buffer_print(json, "}]");
    for (size_t i = 0; i < WG_LIGHTS; i++)
        put_array(json, ",", wg_glb_list_names[i], &glb->lists[i].text, "");
    put_array(json, ",\"extensions\":{\"KHR_lights_punctual\":{", "lights", &glb->lists[WG_LIGHTS].text,
              "}}");
    put_array(json, ",", "extensionsUsed", &glb->extensions_used, "");
    put_array(json, ",", "extensionsRequired", &glb->extensions_required, "");
    if (glb->binary.size > 0)
        wg_buffer_print(json, ",\"buffers\":[{\"byteLength\":%zu}]", glb->binary.size);
    wg_buffer_print(json, "}%.*s", (int)(3 - json->size % 4), "   ");
}

static void write_part(wg_output *output, const char type[4], wg_buffer *bytes)
{
    if (bytes->size == 0 && !bytes->failed)
        return;
    wg_output_write(output, &(uint32_t){(uint32_t)bytes->size}, sizeof(uint32_t));
    wg_output_write(output, type, 4);
    wg_output_drain(output, bytes);
}

wg_status wg_glb_finish(wg_glb *glb, const char *path, wg_error *error)
{
    enum { MAGIC = 0x46546c67, FILE_HEADER = 12, PART_HEADER = 8 };
    wg_buffer json = {0};
    put_document(glb, &json);
    uint64_t size =
        FILE_HEADER + PART_HEADER + json.size + (glb->binary.size ? PART_HEADER + glb->binary.size : 0);
    check_size(size, error);
    wg_output output = wg_output_open(path, error);
    wg_output_write(&output, (uint32_t[]){MAGIC, 2, (uint32_t)size}, FILE_HEADER);
    write_part(&output, "JSON", &json);
    write_part(&output, "BIN", &glb->binary);
    wg_buffer_free(&json);
    wg_buffer_free(&glb->binary);
    wg_table_free(&glb->stand_ins);
    wg_table_free(&glb->pictures);
    wg_arena_free(&glb->arena);
    return wg_output_close(&output);
}
