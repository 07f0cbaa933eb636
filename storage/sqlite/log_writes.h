/* Joins the writes of one commit to the write-ahead log.
 *
 * SQLite makes two system calls for each page that it commits, and an edit changes about eight. A VFS could
 * join them, but would have to be registered for the whole process. So the log's file is lent other methods,
 * for the length of one COMMIT. */
#ifndef WG_LOG_WRITES_H
#define WG_LOG_WRITES_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct wg_log_writes {
    sqlite3_io_methods lent; /* first, so that the file leads here */
    const sqlite3_io_methods *own;
    sqlite3_file *log;  /* NULL once it has its own methods back */
    bool is_last_frame; /* the next write is the page that ends the commit */
    int64_t offset;     /* of `bytes`, which have yet to be written */
    int size;
    uint8_t bytes[120 << 10]; /* SQLite's files take less than 128 KiB at once */
} wg_log_writes;

/* Call these two around the COMMIT of a database that keeps a log. All of a commit is written before its last
 * write returns, which is before SQLite syncs it or shows it to readers. What a failed commit has left
 * unwritten is dropped. */
void wg_log_writes_join(wg_log_writes *writes, sqlite3 *db);
void wg_log_writes_end(wg_log_writes *writes);

#endif
