/* What a registry is made of, when SQLite keeps it. */
#ifndef WG_SQLITE_REGISTRY_H
#define WG_SQLITE_REGISTRY_H

#include "storage/sql/registry.h"
#include "storage/sqlite/cap.h"
#include "storage/sqlite/lock.h"
#include "storage/sqlite/open_files.h"
#include "storage/sqlite/sql.h"

#include <assert.h>

typedef struct wg_sqlite_registry {
    wg_registry registry;
    int format; /* the file's, which for a reader may be an older one */

    /* Only a reader uses these. */
    bool knows_absences;
    unsigned absences_version; /* of the database, when they were read */
    wg_absences absences;

    /* Only a writer uses these. */
    bool is_open;
    int migrated_from; /* or 0 */
    wg_lock lock;
    wg_open_files files;
    wg_cap cap;
} wg_sqlite_registry;

static inline wg_sqlite_registry *wg_sqlite_of(wg_registry *registry)
{
    assert(registry->backend == &wg_sqlite_backend);
    return (wg_sqlite_registry *)registry;
}

extern const wg_placement_store wg_sqlite_placements;

wg_status wg_sqlite_measure(wg_registry *registry, wg_registry_size *size, wg_error *error);

#endif
