/* The definition that a database was last served or applied with, from the files that it keeps. */
#ifndef WG_OLD_WORLD_H
#define WG_OLD_WORLD_H

#include "server/stored/workspace.h"

/* Inside a transaction. `stored` is the database's record. Format 1 keeps no pictures or tables, so those are
 * read from beside `file`. Returns a world for wg_world_free, or NULL with WG_CONFLICT if its ground cannot
 * be made again. */
wg_world *wg_old_world_load(wg_workspace *workspace, const wg_definition *stored, const char *file,
                            wg_error *error);

#endif
