/* Parses JSON text in a way that is safe when memory runs out. */
#ifndef WG_JSON_PARSE_H
#define WG_JSON_PARSE_H

#include "proto/base/arena.h"

#include <jansson.h>

/* Jansson's parser goes wrong if memory runs out in the middle of a token. This prevents it, by replacing
 * jansson's allocator for the whole process: so a program calls it first of all, and a library never. */
void wg_json_guard_parser(void);

/* Use this in place of json_loadb. Read the value but never change it, and give it to wg_json_release before
 * `arena` is reset or freed. NULL if the arena has failed, and otherwise with `cause`, which may be NULL. */
json_t *wg_json_parse(const char *text, size_t size, size_t flags, wg_arena *arena, json_error_t *cause);

/* Takes NULL. */
void wg_json_release(const json_t *parsed);

/* A new reference to the value of text that this program wrote, or NULL. */
json_t *wg_json_load(const char *text);

#endif
