/* Saving a displaced writer's edits, and starting again from a database that lacks some. */
#include "proto/base/disk.h"
#include "storage/sqlite/backup.h"
#include "storage/sqlite/registry.h"
#include "storage/upkeep.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A rescued copy has the database's name, then this, then its rev. */
static const char before_rev[] = ".rescued-at-rev-";

/* The folder of an absolute path, or the nearest above it that exists, with a slash at its end. Making the
 * folder again would get in the way of whoever is moving another to its place. */
static void find_folder(const char *path, char folder[WG_PATH_SIZE])
{
    snprintf(folder, WG_PATH_SIZE, "%s", path);
    for (size_t size = strlen(folder); size > 0; size--) {
        folder[size] = '\0';
        if (folder[size - 1] == '/' && wg_file_stat(folder, &(wg_file_info){0}))
            return;
    }
}

wg_status wg_registry_rescue(wg_registry *writer, char path[WG_PATH_SIZE], wg_error *error)
{
    if (error->status != WG_OK)
        return error->status;
    if (wg_open_files_secure(&wg_sqlite_of(writer)->files)) {
        path[0] = '\0';
        return WG_OK;
    }
    /* A copy would mix the pages of two databases. */
    if (wg_sqlite_of(writer)->files.is_damaged[WG_MAIN_FILE])
        return wg_fail(error, WG_STORAGE, "the pages that it had are gone");
    int64_t rev;
    if (wg_registry_get_rev(writer, &rev, error) != WG_OK)
        return error->status;
    char folder[WG_PATH_SIZE], name[WG_PATH_SIZE];
    find_folder(wg_sqlite_of(writer)->files.name, folder);
    int size = snprintf(name, sizeof name, "%s%s%s%lld", folder,
                        wg_path_name(wg_sqlite_of(writer)->files.name), before_rev, (long long)rev);
    if (size >= WG_PATH_SIZE - 16)
        return wg_fail(error, WG_STORAGE, "%s", strerror(ENAMETOOLONG));
    if (strncmp(path, name, (size_t)size) == 0 && wg_name_is_taken(path))
        return WG_OK;
    for (int copy = 2; wg_name_is_taken(name); copy++)
        snprintf(name + size, sizeof name - (size_t)size, "-%d", copy);
    if (wg_registry_backup(writer, name, error) == WG_OK)
        memcpy(path, name, sizeof name);
    return error->status;
}

/* The rev in the name of a rescued copy of that database, or -1 for any other name. */
static int64_t rev_in_name(const char *name, const char *database)
{
    size_t size = strlen(database);
    if (strncmp(name, database, size) != 0 || strncmp(name + size, before_rev, strlen(before_rev)) != 0)
        return -1;
    char *rest;
    int64_t rev = strtoll(name + size + strlen(before_rev), &rest, 10);
    return strchr(rest, '.') || rev >= WG_HIGHEST_SKIPPED_REV ? -1 : rev;
}

typedef struct search {
    const char *database, *folder;
    char *path;
    int64_t highest;
} search;

static void consider(void *context, const char *name)
{
    search *self = context;
    int64_t rev = rev_in_name(name, self->database);
    if (rev > self->highest && snprintf(self->path, WG_PATH_SIZE, "%s%s", self->folder, name) < WG_PATH_SIZE)
        self->highest = rev;
}

/* Returns its rev, or -1 if there is none. */
static int64_t find_rescued(const char *database, char path[WG_PATH_SIZE])
{
    char folder[WG_PATH_SIZE];
    find_folder(database, folder);
    search self = {wg_path_name(database), folder, path, -1};
    wg_folder_list(folder, consider, &self);
    return self.highest;
}

wg_status wg_registry_skip_lost_revs(wg_registry *writer, int64_t unix_us, wg_lost_edits *lost,
                                     wg_error *error)
{
    *lost = (wg_lost_edits){0};
    if (wg_registry_is_shared(writer))
        return error->status;
    int64_t rescued_rev = find_rescued(wg_sqlite_of(writer)->files.name, lost->rescued);
    wg_registry_begin(writer, error);
    wg_registry_lift_cap(writer, error);
    wg_registry_get_rev(writer, &lost->old_rev, error);
    lost->rev = lost->old_rev;
    lost->is_backup = wg_backup_remove_mark(&writer->sql, error);
    if (lost->is_backup || rescued_rev > lost->rev) {
        lost->rev = wg_rev_beyond(rescued_rev > lost->rev ? rescued_rev : lost->rev, unix_us);
        wg_query_run(WG_QUERY(&writer->sql, error, "UPDATE counters SET rev = ?", SQL_INT(lost->rev)));
    }
    return wg_registry_end(writer, error);
}
