#include "storage/sqlite/log_writes.h"

#include <string.h>

/* A frame is a header and a page. Only the last of a commit has the database's size in its header. */
enum { FRAME_HEADER_SIZE = 24, DATABASE_SIZE_AT = 4 };

static bool starts_last_frame(const uint8_t *bytes, int size)
{
    return size == FRAME_HEADER_SIZE && memcmp(bytes + DATABASE_SIZE_AT, "\0\0\0\0", 4) != 0;
}

static wg_log_writes *writes_of(const sqlite3_file *log)
{
    return (wg_log_writes *)log->pMethods;
}

static int flush(sqlite3_file *log)
{
    wg_log_writes *self = writes_of(log);
    int size = self->size;
    self->size = 0;
    return size > 0 ? self->own->xWrite(log, self->bytes, size, self->offset) : SQLITE_OK;
}

static int write_log(sqlite3_file *log, const void *bytes, int size, sqlite3_int64 offset)
{
    wg_log_writes *self = writes_of(log);
    bool joins = offset == self->offset + self->size && size <= (int)sizeof self->bytes - self->size;
    int result = joins ? SQLITE_OK : flush(log);
    if (result != SQLITE_OK)
        return result;
    if (self->size == 0)
        self->offset = offset;
    memcpy(self->bytes + self->size, bytes, (size_t)size); /* a page has 64 KiB at most */
    self->size += size;
    if (self->is_last_frame) {
        result = flush(log);
        wg_log_writes_end(self);
    }
    self->is_last_frame = starts_last_frame(bytes, size);
    return result;
}

static int read_log(sqlite3_file *log, void *bytes, int size, sqlite3_int64 offset)
{
    int result = flush(log);
    return result != SQLITE_OK ? result : writes_of(log)->own->xRead(log, bytes, size, offset);
}

static int sync_log(sqlite3_file *log, int flags)
{
    int result = flush(log);
    return result != SQLITE_OK ? result : writes_of(log)->own->xSync(log, flags);
}

static int truncate_log(sqlite3_file *log, sqlite3_int64 size)
{
    int result = flush(log);
    return result != SQLITE_OK ? result : writes_of(log)->own->xTruncate(log, size);
}

static int measure_log(sqlite3_file *log, sqlite3_int64 *size)
{
    int result = flush(log);
    return result != SQLITE_OK ? result : writes_of(log)->own->xFileSize(log, size);
}

void wg_log_writes_join(wg_log_writes *writes, sqlite3 *db)
{
    sqlite3_file *log = NULL;
    sqlite3_file_control(db, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log);
    writes->log = log && log->pMethods ? log : NULL;
    if (!writes->log)
        return;
    writes->own = log->pMethods;
    writes->lent = *writes->own;
    writes->lent.xRead = read_log;
    writes->lent.xWrite = write_log;
    writes->lent.xTruncate = truncate_log;
    writes->lent.xSync = sync_log;
    writes->lent.xFileSize = measure_log;
    writes->is_last_frame = false;
    writes->offset = writes->size = 0;
    log->pMethods = &writes->lent;
}

void wg_log_writes_end(wg_log_writes *writes)
{
    if (writes->log)
        writes->log->pMethods = writes->own;
    writes->log = NULL;
}
