/* Looking after a registry's files: their size, their log, their soundness and their backups. A server looks
 * after its own files, so there only the size and wg_registry_check mean anything. The rules for threads and
 * errors are those of storage/registry.h. */
#ifndef WG_UPKEEP_H
#define WG_UPKEEP_H

#include "proto/base/disk.h"
#include "storage/registry.h"

/* Stops SQLite counting its memory, for which all threads take one lock at each allocation. That holds for
 * the whole process, so it is only for a program to call, before it opens any registry. */
void wg_storage_tune_process(void);

/* ---- Size ---- */

typedef struct wg_registry_size {
    int64_t database_bytes; /* in use: free pages are not counted */
    int64_t log_bytes;      /* of the write-ahead log, which grows while a long read is open */
} wg_registry_size;

wg_status wg_registry_measure(wg_registry *registry, wg_registry_size *size, wg_error *error);

/* What the disk has left, or INT64_MAX if that is not known. */
int64_t wg_registry_free_disk_bytes(wg_registry *registry);

/* From the next transaction on, writes that would make the file larger than this fail. */
void wg_registry_set_cap(wg_registry *writer, int64_t bytes);

/* Lets the open transaction grow the file past the cap. It is for work that must succeed in a full database,
 * such as pruning: even deleting a row can take a new page. */
wg_status wg_registry_lift_cap(wg_registry *writer, wg_error *error);

/* Empties an overgrown log, unless a reader still needs it. It never waits. */
void wg_registry_trim_log(wg_registry *writer);

/* ---- Soundness ---- */

/* Reads every page, and fails with the first damage found. */
wg_status wg_registry_check(wg_registry *registry, wg_error *error);

/* False if a server is set not to sync what it commits. */
bool wg_registry_is_durable(wg_registry *registry, wg_error *error);

/* The format that the database had until this writer opened it, if that was an older one; otherwise 0. */
int wg_registry_migrated_from(wg_registry *writer);

/* Finds out whether a write of `bytes` bytes would succeed, by a transaction that changes nothing. */
wg_status wg_registry_try_writing(wg_registry *writer, int64_t bytes, wg_error *error);

/* Sets `displaced` if the writer's files have been deleted, replaced or overwritten, so that the next start
 * would not find what it commits. Its transactions then fail too. It also makes a lock file again that has
 * been deleted. */
wg_status wg_registry_check_files(wg_registry *writer, wg_error *displaced, wg_error *error);

/* ---- Copies ---- */

/* Copies one snapshot to a SQLite file, which appears whole or not at all, marked as a backup. */
wg_status wg_registry_backup(wg_registry *registry, const char *path, wg_error *error);

/* Saves what a displaced writer holds, and overwrites nothing. `path` becomes the name of the copy, or "" if
 * the database itself could be made whole. If `path` names such a copy already, that one will do. */
wg_status wg_registry_rescue(wg_registry *writer, char path[WG_PATH_SIZE], wg_error *error);

typedef struct wg_lost_edits {
    bool is_backup;             /* the database was a marked copy */
    char rescued[WG_PATH_SIZE]; /* the rescued copy with the highest rev beside it, or "" */
    int64_t old_rev, rev;       /* they differ if revs were skipped */
} wg_lost_edits;

/* Revs stay under 2^52, since clients hold them as doubles, and a tile's version is twice its rev. As a time
 * in microseconds, this is in the year 2103. */
#define WG_HIGHEST_SKIPPED_REV (INT64_C(15) << 48)

/* A rev above any that a world has given since it stood at `rev`. */
int64_t wg_rev_beyond(int64_t rev, int64_t unix_us);

/* Call it before the first edit. A database that is a backup, or older than a rescued copy beside it, lacks
 * edits whose revs and ids clients may still hold. This moves its rev beyond them, to the time if it can. */
wg_status wg_registry_skip_lost_revs(wg_registry *writer, int64_t unix_us, wg_lost_edits *lost,
                                     wg_error *error);

#endif
