#include "storage/sqlite/open_files.h"

#include "proto/base/file.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char *const suffixes[WG_FILE_COUNT] = {"", "-wal", "-shm"};

/* What lies at a path. */
typedef enum occupant { OURS, NOTHING, ANOTHER, UNKNOWN } occupant;

typedef struct place {
    char path[WG_PATH_SIZE + 8];
    wg_file_info file;
    occupant occupant;
    int error_number;
} place;

/* The files stay open, so no other can have been given their inodes. */
static void look_at(const char *path, const char *suffix, const wg_file_info *ours, place *found)
{
    snprintf(found->path, sizeof found->path, "%s%s", path, suffix);
    found->error_number = wg_file_stat_untimed(found->path, &found->file) ? 0 : errno;
    if (found->error_number)
        found->occupant = errno == ENOENT || errno == ENOTDIR ? NOTHING : UNKNOWN;
    else
        found->occupant = wg_is_one_file(&found->file, ours) ? OURS : ANOTHER;
}

static void look_for(const wg_open_files *files, int which, place *found)
{
    look_at(wg_sql_path(files->sql), suffixes[which], &files->open[which], found);
}

wg_status wg_open_files_note(wg_open_files *files, wg_sql *sql, const char *name, wg_error *error)
{
    if (error->status != WG_OK)
        return error->status;
    *files = (wg_open_files){.sql = sql, .version = wg_sql_version(sql)};
    /* A deploy may point the links that led to the folder elsewhere. */
    if (!wg_path_absolute(name, true, files->name))
        wg_fail(error, errno == ENOMEM ? WG_NO_MEMORY : WG_STORAGE, "%s", strerror(errno));
    for (int i = 0; i < WG_FILE_COUNT; i++) {
        place found;
        look_for(files, i, &found);
        if (found.error_number)
            return wg_fail(error, WG_STORAGE, "%s: %s", found.path, strerror(found.error_number));
        files->open[i] = found.file;
    }
    return error->status;
}

/* Messages go to clients too, who have no need to know the folder. */
static void fail_displaced(const char *path, const char *fate, wg_error *error)
{
    wg_fail(error, WG_STORAGE, "%s was %s while it was in use", wg_path_name(path), fate);
}

static void check_place(const place *found, wg_error *error)
{
    if (found->occupant == NOTHING)
        fail_displaced(found->path, "deleted or moved", error);
    else if (found->occupant == ANOTHER)
        fail_displaced(found->path, "replaced by another file", error);
    else if (found->occupant == UNKNOWN)
        wg_fail(error, WG_STORAGE, "%s is out of reach: %s", wg_path_name(found->path),
                strerror(found->error_number));
}

static wg_status check_names(const wg_open_files *files, place found[WG_FILE_COUNT], wg_error *error)
{
    assert(files->sql);
    if (files->lasting.status != WG_OK)
        wg_fail(error, files->lasting.status, "%s", files->lasting.message);
    if (strcmp(files->name, wg_sql_path(files->sql)) != 0) {
        look_at(files->name, "", &files->open[WG_MAIN_FILE], found);
        check_place(found, error);
    }
    for (int i = 0; i < WG_FILE_COUNT; i++) {
        look_for(files, i, &found[i]);
        check_place(&found[i], error);
    }
    return error->status;
}

wg_status wg_open_files_check_names(wg_open_files *files, wg_error *error)
{
    place found[WG_FILE_COUNT];
    return check_names(files, found, error);
}

/* Another program's SQLite may shorten a file too. But it changes the version before it shortens the log,
 * and it leaves the main file all the pages that the database has. */
static bool was_cut_short(wg_open_files *files, int which, const place *found, wg_error *error)
{
    if (found->occupant != OURS || found->file.size >= files->open[which].size)
        return false;
    int64_t bytes = wg_query_number(WG_QUERY_PLAIN(files->sql, error, "PRAGMA page_count")) *
                    wg_query_number(WG_QUERY_PLAIN(files->sql, error, "PRAGMA page_size"));
    return error->status == WG_OK && wg_sql_version(files->sql) == files->version &&
           (which == WG_LOG_FILE || found->file.size < bytes);
}

wg_status wg_open_files_check(wg_open_files *files, wg_error *error)
{
    place found[WG_FILE_COUNT];
    if (check_names(files, found, error) != WG_OK)
        return error->status;
    /* A backup that has been copied over the database shows by keeping no log. */
    bool has_log = wg_sql_read_header(files->sql, error).has_log;
    for (int i = WG_MAIN_FILE; i <= WG_LOG_FILE && error->status == WG_OK; i++) {
        files->is_damaged[i] = !has_log || was_cut_short(files, i, &found[i], error);
        if (files->is_damaged[i]) {
            fail_displaced(found[i].path, "overwritten", &files->lasting);
            *error = files->lasting;
        }
    }
    return error->status;
}

static void note_sizes(wg_open_files *files, const place found[WG_FILE_COUNT])
{
    files->version = wg_sql_version(files->sql);
    for (int i = WG_MAIN_FILE; i <= WG_LOG_FILE; i++)
        files->open[i].size = found[i].occupant == OURS ? found[i].file.size : 0;
}

wg_status wg_open_files_check_commit(wg_open_files *files, wg_error *error)
{
    assert(error->status == WG_OK);
    place found[WG_FILE_COUNT];
    if (check_names(files, found, error) != WG_OK)
        files->lasting = *error;
    note_sizes(files, found);
    return error->status;
}

void wg_open_files_note_sizes(wg_open_files *files)
{
    place found[WG_FILE_COUNT];
    for (int i = WG_MAIN_FILE; i <= WG_LOG_FILE; i++)
        look_for(files, i, &found[i]);
    note_sizes(files, found);
}

/* A log that still has pages may be all that is left of some edits, so it is kept under another name. */
static void take_log_away(const place *log, const place *index, bool is_empty)
{
    char aside[sizeof log->path + 32];
    snprintf(aside, sizeof aside, "%s.set-aside-%llu", log->path, (unsigned long long)log->file.inode);
    if (log->occupant == OURS)
        is_empty ? wg_file_remove(log->path) : wg_file_rename(log->path, aside);
    if (index->occupant == OURS)
        wg_file_remove(index->path);
}

bool wg_open_files_secure(wg_open_files *files)
{
    place named, database, log, index;
    look_at(files->name, "", &files->open[WG_MAIN_FILE], &named);
    look_for(files, WG_MAIN_FILE, &database);
    look_for(files, WG_LOG_FILE, &log);
    look_for(files, WG_INDEX_FILE, &index);
    /* Files that have gone together are whole where they are, and someone may be copying them. */
    int in_place = (database.occupant == OURS) + (log.occupant == OURS) + (index.occupant == OURS);
    bool are_parted = in_place > 0 && in_place < WG_FILE_COUNT;
    bool is_damaged = files->is_damaged[WG_MAIN_FILE] || files->is_damaged[WG_LOG_FILE];
    /* The next start would play such a log over whatever the database holds by then. */
    bool has_other_log = database.occupant == OURS && log.occupant == ANOTHER && log.file.size > 0;
    bool emptied = are_parted && !is_damaged && !has_other_log &&
                   sqlite3_wal_checkpoint_v2(files->sql->db, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL,
                                             NULL) == SQLITE_OK;
    if (database.occupant == NOTHING || database.occupant == ANOTHER || files->is_damaged[WG_MAIN_FILE])
        take_log_away(&log, &index, emptied);
    wg_open_files_note_sizes(files);
    return emptied && database.occupant == OURS && named.occupant == OURS;
}
