/* The definition that a database was last served or applied with, from the files that it keeps. */
#ifndef WG_OLD_WORLD_H
#define WG_OLD_WORLD_H

#include "server/stored/reading/workspace.h"

/* Inside a transaction. `stored` is the database's record. Format 1 keeps no pictures or tables, so those are
 * read from beside `file`. Returns a world for wg_world_free, or NULL with WG_CONFLICT if its ground cannot
 * be made again. */
wg_world *wg_old_world_load(wg_workspace *workspace, const wg_definition *stored, const char *file,
                            wg_error *error);

/* What the daemons of a shared registry serve. */
typedef struct wg_shared_world {
    wg_world *world; /* for wg_world_free; NULL if the setup's own world is the one, or none is stored yet */
    int64_t definition; /* its number */
} wg_shared_world;

/* Reads it through a connection of its own, on any thread, and completes whichever world is the one. The
 * setup may have no world. Models are not stored, so they come from beside `file` if they are there.
 * WG_CONFLICT means that trying again will not help. */
wg_status wg_shared_world_load(const wg_setup *setup, const char *file, wg_shared_world *shared,
                               wg_error *error);

#endif
