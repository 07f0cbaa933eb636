/* Converts between msgpack and JSON, and prints JSON. A feature's `state` travels as msgpack and is stored
 * as JSON. */
#ifndef WG_JSON_H
#define WG_JSON_H

#include "proto/base/buffer.h"
#include "proto/encoding/json_parse.h"
#include "proto/encoding/read.h"

#include <jansson.h>

/* A new reference, or NULL with the cause in `value.error`: JSON has no NaN, no extension types, no keys but
 * text and none of them twice. */
json_t *wg_json_from_value(wg_value value);

/* Adds `value` to an object, or without a name to an array, and returns that. It takes over both, NULL or
 * not, and gives NULL if memory runs out. */
json_t *wg_json_with(json_t *json, const char *name, json_t *value);

void wg_pack_json(wg_buffer *out, const json_t *json);

/* Packs JSON text that this program wrote. NULL is an empty map. */
void wg_pack_json_text(wg_buffer *out, const char *text);

/* Appends `json` with jansson's `flags`, and with the fewest digits at which its numbers
 * read back exactly. */
void wg_json_print(wg_buffer *out, const json_t *json, size_t flags);

/* Compact text with sorted keys, in `arena`. Releases `json`. NULL if that was NULL, or memory ran out. */
char *wg_json_finish(json_t *json, wg_arena *arena);

#endif
