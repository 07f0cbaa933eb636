#include "server/export/glb.h"

#include "proto/json.h"
#include "server/export/output.h"

#include <stdio.h>

/* glTF's names for OpenGL's constants. */
enum {
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963
};
enum { SOLID, WATER };

/* A big scene would take gigabytes as one tree, so each item becomes text at once. Releases `json`. */
static void append_item(wg_buffer *array, json_t *json)
{
    if (array->size > 0)
        wg_buffer_append(array, ",", 1);
    wg_json_print(array, json, JSON_COMPACT);
    json_decref(json);
}

static json_t *position_accessor(const wg_shape *mesh, json_int_t view, json_int_t count)
{
    const wg_vertex *vertices = (const wg_vertex *)(const void *)mesh->vertices.data;
    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (json_int_t i = 0; i < 3 * count; i++) {
        low[i % 3] = wg_min(low[i % 3], vertices[i / 3].position[i % 3]);
        high[i % 3] = wg_max(high[i % 3], vertices[i / 3].position[i % 3]);
    }
    return json_pack("{sI si sI ss s[fff] s[fff]}", "bufferView", view, "componentType", FLOAT, "count",
                     count, "type", "VEC3", "min", low[0], low[1], low[2], "max", high[0], high[1], high[2]);
}

/* A mesh has two views and four accessors, so their numbers follow from its own. Frees `mesh`, and returns
 * that number. */
static size_t add_mesh(wg_glb *glb, const char *name, wg_shape *mesh, int material)
{
    json_int_t view = 2 * (json_int_t)glb->mesh_count;
    json_int_t accessor = 2 * view;
    json_int_t count = (json_int_t)(mesh->vertices.size / sizeof(wg_vertex));
    append_item(&glb->views,
                json_pack("{si sI sI si si}", "buffer", 0, "byteOffset", (json_int_t)glb->binary.size,
                          "byteLength", (json_int_t)mesh->vertices.size, "byteStride", (int)sizeof(wg_vertex),
                          "target", ARRAY_BUFFER));
    wg_buffer_join(&glb->binary, &mesh->vertices);
    append_item(&glb->views,
                json_pack("{si sI sI si}", "buffer", 0, "byteOffset", (json_int_t)glb->binary.size,
                          "byteLength", (json_int_t)mesh->indices.size, "target", ELEMENT_ARRAY_BUFFER));
    wg_buffer_join(&glb->binary, &mesh->indices);

    append_item(&glb->accessors, position_accessor(mesh, view, count));
    append_item(&glb->accessors, json_pack("{sI si si sI ss}", "bufferView", view, "byteOffset",
                                           (int)offsetof(wg_vertex, normal), "componentType", FLOAT, "count",
                                           count, "type", "VEC3"));
    append_item(&glb->accessors, json_pack("{sI si si sb sI ss}", "bufferView", view, "byteOffset",
                                           (int)offsetof(wg_vertex, color), "componentType", UNSIGNED_SHORT,
                                           "normalized", true, "count", count, "type", "VEC4"));
    append_item(&glb->accessors,
                json_pack("{sI si sI ss}", "bufferView", view + 1, "componentType", UNSIGNED_INT, "count",
                          (json_int_t)(mesh->indices.size / sizeof(uint32_t)), "type", "SCALAR"));
    append_item(&glb->meshes, json_pack("{ss s[{s{sI sI sI} sI si}]}", "name", name, "primitives",
                                        "attributes", "POSITION", accessor, "NORMAL", accessor + 1, "COLOR_0",
                                        accessor + 2, "indices", accessor + 3, "material", material));
    wg_shape_free(mesh);
    return glb->mesh_count++;
}

static void add_chunk_node(wg_glb *glb, const char *what, wg_chunk_coord at, double chunk_size,
                           wg_shape *mesh, int material)
{
    char name[64];
    snprintf(name, sizeof name, "%s %d,%d", what, at.x, at.z);
    json_int_t number = (json_int_t)add_mesh(glb, name, mesh, material);
    append_item(&glb->nodes, json_pack("{ss sI s[fff]}", "name", name, "mesh", number, "translation",
                                       at.x * chunk_size, 0.0, at.z * chunk_size));
    glb->node_count++;
}

void wg_glb_add_ground(wg_glb *glb, const wg_scenery *scenery, const wg_chunk *chunk)
{
    const wg_ground *ground = &chunk->ground;
    if (!ground->heights)
        return;
    double size = scenery->chunk_size;
    wg_shape mesh = {0};
    wg_shape_terrain(&mesh, scenery, ground);
    add_chunk_node(glb, "terrain", chunk->at, size, &mesh, SOLID);
    double sea = scenery->sea_level;
    bool flooded = false;
    for (size_t i = 0; i < ground->columns * ground->rows; i++)
        flooded |= ground->heights[i] < sea;
    if (!flooded)
        return;
    wg_shape_face(&mesh, (wg_vec3[]){{0, sea, 0}, {0, sea, size}, {size, sea, size}, {size, sea, 0}}, 4,
                  wg_rgb_of(0x3f86b0));
    add_chunk_node(glb, "sea", chunk->at, size, &mesh, WATER);
}

static size_t mesh_of(wg_glb *glb, const wg_stand_in *stand_in)
{
    uint64_t key = wg_hash_bytes(
        wg_hash_text(wg_pair((int32_t)stand_in->kind, (int32_t)stand_in->mounting), stand_in->asset),
        &stand_in->size, sizeof stand_in->size);
    const size_t *known = wg_table_get(&glb->stand_ins, key);
    if (known)
        return *known;
    wg_shape mesh = {0};
    wg_shape_stand_in(&mesh, stand_in);
    size_t number = add_mesh(glb, stand_in->asset, &mesh, SOLID);
    size_t *kept = wg_arena_copy(&glb->arena, &number, 1, sizeof number);
    glb->meshes.failed |= !kept || !wg_table_put(&glb->stand_ins, key, kept);
    return number;
}

void wg_glb_add_feature(wg_glb *glb, const wg_feature *feature, const wg_stand_in *stand_in)
{
    const double *p = feature->position;
    const double *r = feature->rotation;
    wg_quat q = wg_quat_unit((wg_quat){r[0], r[1], r[2], r[3]});
    json_int_t number = (json_int_t)mesh_of(glb, stand_in);
    append_item(&glb->nodes,
                json_pack("{ss sI s[fff] s[ffff] s[fff] s{ss? ss ss}}", "name", feature->id, "mesh", number,
                          "translation", p[0], p[1], p[2], "rotation", q.x, q.y, q.z, q.w, "scale",
                          feature->scale, feature->scale, feature->scale, "extras", "rule", feature->rule,
                          "asset", feature->asset, "kind", wg_kind_names[feature->kind]));
    glb->node_count++;
}

static void put_array(wg_buffer *json, const char *name, wg_buffer *items)
{
    wg_buffer_print(json, ",\"%s\":[", name);
    wg_buffer_join(json, items);
    wg_buffer_print(json, "]");
    wg_buffer_free(items);
}

/* glTF allows no empty array, so a scene with nothing in it has none of them. */
static void put_document(wg_glb *glb, wg_buffer *json)
{
    wg_buffer_print(
        json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"worldgen %s\"},\"scene\":0,\"scenes\":[{",
        WG_VERSION);
    for (size_t i = 0; i < glb->node_count; i++)
        wg_buffer_print(json, "%s%zu", i == 0 ? "\"nodes\":[" : ",", i);
    wg_buffer_print(json, "%s}]", glb->node_count > 0 ? "]" : "");
    if (glb->node_count > 0) {
        put_array(json, "nodes", &glb->nodes);
        put_array(json, "meshes", &glb->meshes);
        put_array(json, "accessors", &glb->accessors);
        put_array(json, "bufferViews", &glb->views);
        wg_buffer_print(json,
                        ",\"buffers\":[{\"byteLength\":%zu}],\"materials\":["
                        "{\"name\":\"solid\",\"pbrMetallicRoughness\":{\"metallicFactor\":0}},"
                        "{\"name\":\"water\",\"alphaMode\":\"BLEND\",\"pbrMetallicRoughness\":"
                        "{\"baseColorFactor\":[1,1,1,0.75],\"metallicFactor\":0,\"roughnessFactor\":0.3}}]",
                        glb->binary.size);
    }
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
    if (size > UINT32_MAX)
        wg_fail(error, WG_LIMIT, "the scene is over the 4 GiB that a GLB can hold; export a smaller radius");
    wg_output output = wg_output_open(path, error);
    wg_output_write(&output, (uint32_t[]){MAGIC, 2, (uint32_t)size}, FILE_HEADER);
    write_part(&output, "JSON", &json);
    write_part(&output, "BIN", &glb->binary);
    wg_buffer_free(&json);
    wg_buffer_free(&glb->binary);
    wg_table_free(&glb->stand_ins);
    wg_arena_free(&glb->arena);
    return wg_output_close(&output);
}
