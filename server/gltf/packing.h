/* The ways in which glTF packs bytes and names, for the importer and the exports alike. */
#ifndef WG_GLTF_PACKING_H
#define WG_GLTF_PACKING_H

#include "proto/encoding/json.h"

typedef struct wg_gltf_bytes {
    const uint8_t *data;
    size_t size;
} wg_gltf_bytes;

/* Empty if there is none. */
const char *wg_gltf_text(const json_t *owner, const char *key);

const json_t *wg_gltf_extension(const json_t *owner, const char *name);

/* Whether KHR_node_visibility hides a node, and so all beneath it. */
bool wg_gltf_is_invisible(const json_t *node);

/* The bytes of a "data:" URI, in `arena`. Their `data` is NULL if it is not base64, or the arena fails. */
wg_gltf_bytes wg_gltf_decode_data(const char *uri, wg_arena *arena);

/* The opposite. A new reference, or NULL. */
json_t *wg_gltf_encode_data(const wg_buffer *bytes);

/* The name of the file that a relative URI stands for. NULL if the arena fails. */
const char *wg_gltf_file_name(const char *uri, wg_arena *arena);

/* Writes `count` items of `stride` bytes, by the mode and filter in the extension `how`. False if the bytes
 * are not that. */
bool wg_gltf_run_meshopt(const json_t *how, wg_gltf_bytes packed, size_t count, size_t stride, void *out);

/* Appends a whole GLB. `binary` may be empty. */
wg_status wg_gltf_put_glb(const json_t *json, wg_gltf_bytes binary, wg_buffer *out, wg_error *error);

#endif
