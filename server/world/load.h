/* Loads a world file, and all that it names, into a definition. */
#ifndef WG_LOAD_H
#define WG_LOAD_H

#include "proto/encoding/json.h"
#include "proto/limits.h"
#include "server/world/definition/world.h"
#include "server/world/schema/load_options.h"
#include "server/world/schema/problems.h"

enum { WG_WORLD_FILE_MAX_BYTES = 32 << 20 };

/* Loads a world file or a bundle. Returns a world for wg_world_free, or NULL with at least one problem added.
 * `options` may be NULL. */
wg_world *wg_world_load(const char *file, const wg_limits *limits, const wg_load_options *options,
                        wg_problems *problems);

/* The same for bytes in memory, which need not outlive the call. `file` names them in problems. */
wg_world *wg_world_parse(const char *file, const void *bytes, size_t size, const wg_limits *limits,
                         const wg_load_options *options, wg_problems *problems);

/* The JSON Schema of a world file, for editors. NULL if memory runs out. */
json_t *wg_world_json_schema(void);

#endif
