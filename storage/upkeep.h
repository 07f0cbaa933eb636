/* Looking after a registry's files: their size, their log, their soundness and their backups. The rules for
 * threads and errors are those of storage/registry.h. */
#ifndef WG_UPKEEP_H
#define WG_UPKEEP_H

#include "storage/registry.h"

typedef struct wg_registry_size {
    int64_t database_bytes; /* in use: free pages are not counted */
    int64_t log_bytes;      /* of the write-ahead log, which grows while a long read is open */
} wg_registry_size;

wg_status wg_registry_measure(wg_registry *registry, wg_registry_size *size, wg_error *error);

/* Writes that would make the file larger than this fail. */
wg_status wg_registry_set_cap(wg_registry *registry, int64_t bytes, wg_error *error);

/* Empties an overgrown log, unless a reader still needs it. It never waits. */
void wg_registry_trim_log(wg_registry *registry);

/* Reads every page, and fails with the first damage found. */
wg_status wg_registry_check(wg_registry *registry, wg_error *error);

/* Copies one snapshot to `path`, which appears whole or not at all. */
wg_status wg_registry_backup(wg_registry *registry, const char *path, wg_error *error);

#endif
