/* Tells whether the files that a writer has open are still those that the next start would open.
 *
 * SQLite goes on writing to a file that has been deleted, or whose folder has been swapped for a copy, and
 * reports each commit as done. A writer whose files have met such a fate is called displaced. */
#ifndef WG_OPEN_FILES_H
#define WG_OPEN_FILES_H

#include "proto/base/disk.h"
#include "storage/sqlite/sql.h"

enum { WG_MAIN_FILE, WG_LOG_FILE, WG_INDEX_FILE, WG_FILE_COUNT };

typedef struct wg_open_files {
    wg_sql *sql;
    char name[WG_PATH_SIZE];          /* the database's: absolute, but with its links not followed */
    wg_file_info open[WG_FILE_COUNT]; /* their sizes are as the writer last left them */
    unsigned version;                 /* SQLite's count of changes to the database, at that time */
    bool is_damaged[WG_FILE_COUNT];   /* something other than SQLite has written to it */
    wg_error lasting;                 /* a displacement that putting the files back would not mend */
} wg_open_files;

/* Notes which files the writer has open. `sql` must have just opened `name` and its log. */
wg_status wg_open_files_note(wg_open_files *files, wg_sql *sql, const char *name, wg_error *error);

/* Both fail if the writer is displaced, and say how. wg_open_files_check_names finds files that are gone or
 * replaced. wg_open_files_check also finds most that were overwritten, and must come before a transaction has
 * written anything. */
wg_status wg_open_files_check_names(wg_open_files *files, wg_error *error);
wg_status wg_open_files_check(wg_open_files *files, wg_error *error);

/* wg_open_files_check_names for a commit that has been made. If it fails it does so for good, since the
 * database then holds a change that was reported as failed. It also notes the sizes. */
wg_status wg_open_files_check_commit(wg_open_files *files, wg_error *error);

/* Call it after a checkpoint, or a transaction that was not committed. */
void wg_open_files_note_sizes(wg_open_files *files);

/* For a displaced writer. If its files have been parted, it moves the log's pages into their own database,
 * wherever that is, and takes the log away from beside any other, which it would damage. True if the next
 * start will find all that was committed. */
bool wg_open_files_secure(wg_open_files *files);

#endif
