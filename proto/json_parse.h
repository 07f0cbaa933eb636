/* Parses JSON text in a way that is safe when memory runs out. */
#ifndef WG_JSON_PARSE_H
#define WG_JSON_PARSE_H

#include "proto/base/arena.h"

#include <jansson.h>

/* Use this in place of json_loadb, which goes wrong when memory runs out. The value lives in `arena`: read
 * it, but never change or release it. NULL if the arena has failed, and otherwise with `cause`, which may be
 * NULL. */
json_t *wg_json_parse(const char *text, size_t size, size_t flags, wg_arena *arena, json_error_t *cause);

/* A new reference to the value of text that this program wrote, or NULL. */
json_t *wg_json_load(const char *text);

#endif
