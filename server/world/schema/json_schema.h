/* Tables of keys as a JSON Schema, for editors. It knows the form and the bounds of each value; what depends
 * on other values is left to the loader. */
#ifndef WG_JSON_SCHEMA_H
#define WG_JSON_SCHEMA_H

#include "server/world/schema/schema.h"

#include <jansson.h>

/* In draft 7, which editors know best. NULL if memory runs out. */
json_t *wg_json_schema(const char *title, const wg_section *root);

#endif
