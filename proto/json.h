/* Converts between msgpack and JSON, and parses and prints JSON. A feature's `state` travels as msgpack
 * and is stored as JSON. */
#ifndef WG_JSON_H
#define WG_JSON_H

#include "proto/base/buffer.h"
#include "proto/read.h"

#include <jansson.h>

/* A new reference, or NULL with the cause in `value.error`: JSON has no NaN, no extension types, no keys but
 * text and none of them twice. */
json_t *wg_json_from_value(wg_value value);

/* Use this in place of json_loadb, which goes wrong when memory runs out. The value lives in `arena`: read
 * it, but never change or release it. NULL if the arena has failed, and otherwise with `cause`, which may be
 * NULL. */
json_t *wg_json_parse(const char *text, size_t size, size_t flags, wg_arena *arena, json_error_t *cause);

/* A new reference to the value of text that this program wrote, or NULL. */
json_t *wg_json_load(const char *text);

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
