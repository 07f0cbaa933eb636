#include "server/world/keys/model_keys.h"

#include "proto/base/file.h"
#include "proto/base/text.h"
#include "proto/chunk.h"
#include "proto/encoding/json.h"
#include "server/world/definition/model_files.h"
#include "server/world/formats/gltf_bounds.h"
#include "server/world/schema/inputs.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_MODELS = 65535, MOST_PARTS = 1024, MOST_JSON_BYTES = 256 << 20, MOST_HELD_BYTES = 1 << 30 };
enum { FARTHEST = 1024 }; /* from a model's origin, for its bounds */

/* Checks that the model's newest file may be served from the disk, and gives its size. */
static wg_status check_on_disk(const wg_model *model, size_t *size, wg_error *error)
{
    size_t index = model->files.count - 1;
    char found[WG_PATH_SIZE];
    wg_file_info file;
    errno = 0;
    bool fit = wg_model_file_find(model, index, found);
    if (errno == ENOMEM || !wg_file_stat(model->files.items[index].path, &file))
        return wg_fail(error, WG_NOT_FOUND, "cannot be read: %s", strerror(errno));
    *size = (size_t)file.size;
    if (!file.is_file)
        wg_fail(error, WG_INVALID, "is not a file");
    else if (!fit)
        wg_fail(error, WG_INVALID, "is a link to another kind of file%s",
                index > 0 ? ", or out of the model's folder" : "");
    return error->status;
}

/* Finds the model's newest file, which the world file would call `name`, and gives its size. */
static wg_status find_file(wg_reading *reading, wg_model *model, const char *name, size_t *size,
                           wg_error *error)
{
    const wg_input *input = wg_fetch_input(reading, WG_INPUT_MODEL, name, MOST_HELD_BYTES, error);
    if (!input && error->status == WG_OK && check_on_disk(model, size, error) == WG_OK &&
        reading->options->hold_models)
        input = wg_read_input(reading, WG_INPUT_MODEL, name, MOST_HELD_BYTES, error);
    if (input) {
        model->files.items[model->files.count - 1].held = input->held;
        *size = input->bytes->size;
    }
    return error->status;
}

/* Appends `size` bytes from `at` on. A model may be large, so it is not read whole. */
static bool read_span(const wg_model_file *file, size_t at, size_t size, wg_buffer *out, wg_error *error)
{
    if (size == 0)
        return true;
    if (file->held) {
        wg_buffer_append(out, file->held->buffer.data + at, size);
        return !out->failed;
    }
    FILE *stream = wg_file_stream(file->path, WG_TO_READ);
    if (!stream) {
        wg_fail(error, WG_NOT_FOUND, "cannot be read: %s", strerror(errno));
        return false;
    }
    uint8_t *room = wg_buffer_extend(out, size);
    bool whole = room && fseek(stream, (long)at, SEEK_SET) == 0 && fread(room, 1, size, stream) == size;
    if (!whole)
        wg_fail(error, WG_INVALID, "cannot be read whole: %s",
                !room            ? "out of memory"
                : ferror(stream) ? strerror(errno)
                                 : "it is cut short");
    fclose(stream);
    return whole;
}

/* Reads only the JSON at the start of a GLB. */
static void read_glb(const wg_model_file *file, size_t size, wg_buffer *json, wg_error *error)
{
    struct {
        char magic[4];
        uint32_t version, size, json_size;
        char json_magic[4];
    } head = {0};
    if (size >= sizeof head && read_span(file, 0, sizeof head, json, error))
        memcpy(&head, json->data, sizeof head);
    json->size = 0;
    if (memcmp(head.magic, "glTF", 4) != 0 || head.version != 2 || memcmp(head.json_magic, "JSON", 4) != 0)
        wg_fail(error, WG_INVALID, "is not binary glTF 2");
    else if (head.size > size || head.json_size > size - sizeof head)
        wg_fail(error, WG_INVALID, "is cut short");
    else if (wg_check_limit("has JSON whose size", head.json_size, MOST_JSON_BYTES, error) == WG_OK)
        read_span(file, sizeof head, head.json_size, json, error);
}

static json_t *read_gltf(const wg_model_file *file, size_t size, wg_arena *arena, wg_error *error)
{
    wg_buffer text = {0};
    if (error->status == WG_OK && wg_has_extension(file->path, ".glb"))
        read_glb(file, size, &text, error);
    else if (size > MOST_JSON_BYTES)
        wg_fail(error, WG_LIMIT, "is larger than the limit of %d bytes", MOST_JSON_BYTES);
    else if (error->status == WG_OK)
        read_span(file, 0, size, &text, error);
    json_error_t cause = {0};
    /* wg_buffer_text comes first, since it can fail, and then gives empty text whatever `text.size` says. */
    const char *start = wg_buffer_text(&text);
    arena->failed |= text.failed;
    json_t *gltf = error->status == WG_OK && !text.failed
                       ? wg_json_parse(start, text.size, JSON_DECODE_INT_AS_REAL, arena, &cause)
                       : NULL;
    if (error->status == WG_OK && !gltf)
        wg_fail(error, WG_INVALID, "is not glTF: line %d: %s", cause.line, cause.text);
    if (!json_is_object(json_object_get(gltf, "asset")))
        wg_fail(error, WG_INVALID, "is not glTF: it has no \"asset\"");
    wg_buffer_free(&text);
    return gltf;
}

/* The path that a browser asks for, given a relative URI. */
static char *decode_uri(const char *uri, wg_arena *arena)
{
    while (strncmp(uri, "./", 2) == 0)
        uri += 2;
    char *name = wg_arena_string(arena, uri);
    size_t size = 0;
    for (const char *c = uri; name && *c; c++) {
        bool escaped = c[0] == '%' && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2]);
        if (escaped)
            name[size++] = (char)strtol((char[]){c[1], c[2], '\0'}, NULL, 16);
        else
            name[size++] = (char)(*c == '\\' ? '/' : *c);
        c += escaped ? 2 : 0;
    }
    if (name)
        name[size] = '\0';
    return name;
}

static bool add_file(wg_reading *reading, wg_model *model, wg_model_file file)
{
    wg_model_file *files =
        wg_arena_grow(&reading->world->arena, model->files.items, model->files.count, sizeof file);
    if (!files || !file.name || !file.path)
        return false;
    files[model->files.count++] = file;
    model->files.items = files;
    return true;
}

static void add_part(wg_reading *reading, const wg_node *node, wg_model *model, const char *uri)
{
    wg_arena *arena = &reading->world->arena;
    const char *name = decode_uri(uri, arena);
    if (!name)
        return;
    if (name[0] == '/' || name[0] == '.' || strstr(name, "/.") || strpbrk(name, ":\\")) {
        wg_reject(reading, node, "%s refers to \"%.200s\", which is not in its folder or below it",
                  node->text, uri);
        return;
    }
    if (!wg_is_part_name(name)) {
        wg_reject(reading, node, "%s refers to \"%.200s\", which is neither a .bin nor a picture", node->text,
                  uri);
        return;
    }
    int folder_size = (int)(strlen(node->text) - strlen(model->files.items[0].name));
    const char *beside = wg_arena_format(arena, "%.*s%s", folder_size, node->text, name);
    const char *path = beside ? wg_use_file(reading, beside) : NULL;
    wg_error error = {0};
    if (add_file(reading, model, (wg_model_file){name, path, NULL}) &&
        find_file(reading, model, beside, &(size_t){0}, &error) != WG_OK)
        wg_reject(reading, node, "%s refers to %s, which %s", node->text, path, error.message);
}

static void read_model(wg_reading *reading, const wg_node *node, wg_model *model)
{
    const char *path = wg_use_file(reading, node->text);
    if (!add_file(reading, model, (wg_model_file){path ? wg_path_name(path) : NULL, path, NULL}))
        return;
    wg_error error = {0};
    wg_arena scratch = {0};
    size_t size = 0;
    if (wg_is_model_name(path))
        find_file(reading, model, node->text, &size, &error);
    else
        wg_fail(&error, WG_INVALID, "must be a .glb or a .gltf");
    const json_t *gltf = read_gltf(model->files.items, size, &scratch, &error);
    const json_t *lists[] = {json_object_get(gltf, "buffers"), json_object_get(gltf, "images")};
    wg_check_limit("has buffers and pictures whose count",
                   (double)(json_array_size(lists[0]) + json_array_size(lists[1])), MOST_PARTS, &error);
    if (error.status != WG_OK)
        wg_reject(reading, node, "%s %s", path, error.message);
    for (size_t k = 0; k < WG_COUNT(lists) && error.status == WG_OK; k++) {
        for (size_t i = 0; i < json_array_size(lists[k]); i++) {
            const char *uri = json_string_value(json_object_get(json_array_get(lists[k], i), "uri"));
            if (uri && strncasecmp(uri, "data:", 5) != 0)
                add_part(reading, node, model, uri);
        }
    }
    reading->world->arena.failed |= scratch.failed;
    wg_json_release(gltf);
    wg_arena_free(&scratch);
}

static bool read_models(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    (void)key;
    (void)field;
    wg_world *world = reading->world;
    if (node->kind != WG_NODE_MAP)
        return wg_reject_kind(reading, node, "a map from assets to files");
    if (node->count > MOST_MODELS)
        return wg_reject(reading, node, "%zu of them is over the limit of %d", node->count, MOST_MODELS);
    world->models.items = wg_arena_zeroed(&world->arena, node->count, sizeof(wg_model));
    for (const wg_entry *entry = node->entries; world->models.items && entry < node->entries + node->count;
         entry++) {
        wg_model *model = &world->models.items[world->models.count++];
        model->name = wg_arena_string(&world->arena, entry->key->text);
        if (!wg_asset_valid(entry->key->text))
            wg_reject_kind(reading, entry->key, "an asset's name");
        else if (entry->value->kind != WG_NODE_TEXT)
            wg_reject_kind(reading, entry->value, "a file's name");
        else
            read_model(reading, entry->value, model);
    }
    return true;
}

const wg_key_type wg_models_type = {
    0, read_models, "{'type': 'object', 'additionalProperties': {'type': 'string', 'minLength': 1}}"};

/* The bounds that a bundle or the database has under `name`. */
static bool fetch_bounds(wg_reading *reading, const char *name, wg_vec3 box[2])
{
    wg_buffer kept = {0};
    bool found = wg_source_fetch(&reading->options->source, WG_INPUT_TABLE, name, &kept) &&
                 kept.size == 2 * sizeof *box;
    if (found)
        memcpy(box, kept.data, kept.size);
    reading->world->arena.failed |= kept.failed;
    wg_buffer_free(&kept);
    return found;
}

static wg_status measure(wg_reading *reading, const wg_model_file *file, const char *name, wg_vec3 box[2],
                         wg_error *error)
{
    wg_file_info about = {0};
    wg_arena scratch = {0};
    if (!file->held && (reading->options->source_only || !wg_file_stat(file->path, &about) || !about.is_file))
        return wg_fail(error, WG_NOT_FOUND, "cannot be read");
    const json_t *gltf =
        read_gltf(file, file->held ? file->held->buffer.size : (size_t)about.size, &scratch, error);
    /* A bundle needs no importer. */
    bool known = error->status == WG_OK && !wg_gltf_states_bounds(gltf) && fetch_bounds(reading, name, box);
    if (!known && reading->options->source_only && !wg_gltf_states_bounds(gltf))
        wg_fail(error, WG_NOT_FOUND, "came without its bounds; bundle the world again");
    if (!known && error->status == WG_OK)
        wg_gltf_file_bounds(gltf, file->path, reading->limits, &box[0], &box[1], error);
    reading->world->arena.failed |= scratch.failed;
    wg_json_release(gltf);
    wg_arena_free(&scratch);
    return error->status;
}

static bool is_within_reach(wg_vec3 v)
{
    return fabs(v.x) <= FARTHEST && fabs(v.y) <= FARTHEST && fabs(v.z) <= FARTHEST;
}

/* The bounds are kept among the inputs, since the database holds no models and must still give the old world.
 */
bool wg_model_bounds(wg_reading *reading, const wg_node *node, const char *asset, wg_vec3 *min, wg_vec3 *max)
{
    static const double step = 1.0 / WG_POSITION_STEPS;
    const wg_model *model = reading->world->arena.failed ? NULL : WG_FIND(reading->world->models, asset);
    const char *path = model && model->files.count > 0 ? model->files.items->path : "its model";
    char name[WG_ASSET_MAX + 16];
    snprintf(name, sizeof name, "bounds of %s", asset);
    wg_vec3 box[2] = {{0}};
    wg_buffer kept = {0};
    wg_error error = {0};
    if (model && model->files.count > 0)
        measure(reading, model->files.items, name, box, &error);
    else if (model || !fetch_bounds(reading, name, box))
        wg_fail(&error, WG_NOT_FOUND, "needs a file under \"models\"");
    wg_buffer_append(&kept, box, sizeof box);
    if (!is_within_reach(box[0]) || !is_within_reach(box[1]))
        wg_fail(&error, WG_LIMIT,
                "reaches farther from its origin than the limit of %d m; is its unit right?", FARTHEST);
    if (error.status == WG_OK)
        wg_keep_derived(reading, name, &kept);
    reading->world->arena.failed |= kept.failed;
    wg_buffer_free(&kept);
    if (error.status != WG_OK)
        return wg_reject(reading, node, "%s %s", path, error.message);
    /* A flat model still has some thickness. */
    *min = (wg_vec3){wg_snap(box[0].x), wg_snap(box[0].y), wg_snap(box[0].z)};
    *max = (wg_vec3){wg_max(wg_snap(box[1].x), min->x + step), wg_max(wg_snap(box[1].y), min->y + step),
                     wg_max(wg_snap(box[1].z), min->z + step)};
    return true;
}
