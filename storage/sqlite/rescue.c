/* Saving a displaced writer's edits, and starting again from a database that lacks some. */
#include "storage/sqlite/backup.h"
#include "storage/sqlite/registry.h"
#include "storage/upkeep.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A rescued copy has the database's name, then this, then its rev. */
static const char before_rev[] = ".rescued-at-rev-";

/* Revs must stay under 2^53, for clients that hold them as doubles. As a time, this is in the year 2219. */
static const int64_t latest_us = INT64_C(7) << 50;

static const char *file_name(const char *path)
{
    return strrchr(path, '/') + 1;
}

/* The folder of an absolute path, or the nearest above it that exists, with a slash at its end. Making the
 * folder again would get in the way of whoever is moving another to its place. */
static void find_folder(const char *path, char folder[PATH_MAX])
{
    struct stat found;
    snprintf(folder, PATH_MAX, "%s", path);
    for (size_t size = strlen(folder); size > 0; size--) {
        folder[size] = '\0';
        if (folder[size - 1] == '/' && stat(folder, &found) == 0)
            return;
    }
}

static bool exists(const char *path)
{
    struct stat found;
    return lstat(path, &found) == 0;
}

wg_status wg_registry_rescue(wg_registry *writer, char path[PATH_MAX], wg_error *error)
{
    if (error->status != WG_OK)
        return error->status;
    if (wg_open_files_secure(&writer->files)) {
        path[0] = '\0';
        return WG_OK;
    }
    /* A copy would mix the pages of two databases. */
    if (writer->files.is_damaged[WG_MAIN_FILE])
        return wg_fail(error, WG_STORAGE, "the pages that it had are gone");
    int64_t rev;
    if (wg_registry_get_rev(writer, &rev, error) != WG_OK)
        return error->status;
    char folder[PATH_MAX], name[PATH_MAX];
    find_folder(writer->files.name, folder);
    int size = snprintf(name, sizeof name, "%s%s%s%lld", folder, file_name(writer->files.name), before_rev,
                        (long long)rev);
    if (size >= PATH_MAX - 16)
        return wg_fail(error, WG_STORAGE, "%s", strerror(ENAMETOOLONG));
    if (strncmp(path, name, (size_t)size) == 0 && exists(path))
        return WG_OK;
    for (int copy = 2; exists(name); copy++)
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
    return strchr(rest, '.') || rev >= latest_us ? -1 : rev;
}

/* Returns its rev, or -1 if there is none. */
static int64_t find_rescued(const char *database, char path[PATH_MAX])
{
    char folder[PATH_MAX];
    find_folder(database, folder);
    int64_t highest = -1;
    DIR *files = opendir(folder);
    for (const struct dirent *file; files && (file = readdir(files));) {
        int64_t rev = rev_in_name(file->d_name, file_name(database));
        if (rev > highest && snprintf(path, PATH_MAX, "%s%s", folder, file->d_name) < PATH_MAX)
            highest = rev;
    }
    if (files)
        closedir(files);
    return highest;
}

/* No world takes a million edits a second, so the time in microseconds is beyond every rev given before it,
 * however often a backup is restored. Where the clock is plainly wrong, a long stride has to do. */
static int64_t rev_beyond(int64_t rev, int64_t unix_us)
{
    const int64_t stride = INT64_C(1) << 32;
    if (unix_us > rev && unix_us < latest_us)
        return unix_us;
    return rev + stride + (unix_us & (stride - 1));
}

wg_status wg_registry_skip_lost_revs(wg_registry *writer, int64_t unix_us, wg_lost_edits *lost,
                                     wg_error *error)
{
    *lost = (wg_lost_edits){0};
    int64_t rescued_rev = find_rescued(writer->files.name, lost->rescued);
    wg_registry_begin(writer, error);
    wg_registry_lift_cap(writer, error);
    wg_registry_get_rev(writer, &lost->old_rev, error);
    lost->rev = lost->old_rev;
    lost->is_backup = wg_backup_remove_mark(&writer->sql, error);
    if (lost->is_backup || rescued_rev > lost->rev) {
        lost->rev = rev_beyond(rescued_rev > lost->rev ? rescued_rev : lost->rev, unix_us);
        wg_query_run(WG_QUERY(&writer->sql, error, "UPDATE counters SET rev = ?", SQL_INT(lost->rev)));
    }
    return wg_registry_end(writer, error);
}
