/* Loads a world file, and all that it names, into a definition. */
#ifndef WG_LOAD_H
#define WG_LOAD_H

#include "proto/json.h"
#include "proto/limits.h"
#include "server/world/definition/world.h"
#include "server/world/schema/problems.h"
#include "server/world/schema/stored_meshes.h"

enum { WG_WORLD_FILE_MAX_BYTES = 32 << 20 };

/* Returns a world for wg_world_free, or NULL with at least one problem added. It imports a mesh only if
 * `stored_meshes`, which may be NULL, has no triangles made from the very same files. */
wg_world *wg_world_load(const char *file, const wg_limits *limits, const wg_stored_meshes *stored_meshes,
                        wg_problems *problems);

/* The same for text in memory. `file` names it in problems. */
wg_world *wg_world_parse(const char *file, const void *text, size_t size, const wg_limits *limits,
                         const wg_stored_meshes *stored_meshes, wg_problems *problems);

/* The JSON Schema of a world file, for editors. NULL if memory runs out. */
json_t *wg_world_json_schema(void);

#endif
