/* Opening, closing and transactions. */
#include "storage/sqlite/registry.h"

#include "proto/base/disk.h"
#include "storage/sqlite/file_check.h"
#include "storage/sqlite/format.h"
#include "storage/sqlite/log_writes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static wg_status turn_log_on(wg_sql *sql, wg_error *error)
{
    wg_query query = WG_QUERY_PLAIN(sql, error, "PRAGMA journal_mode = WAL");
    while (wg_query_row(&query)) {
        const char *mode = (const char *)sqlite3_column_text(query.statement, 0);
        if (!mode)
            wg_fail_memory(error);
        else if (strcmp(mode, "wal") != 0)
            wg_fail(error, WG_STORAGE,
                    "SQLite cannot keep a write-ahead log here; use a file on a local disk");
    }
    return wg_sql_script(
        sql, error,
        "PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216; PRAGMA cache_size = -4096");
}

static wg_status open_to_write(wg_registry *registry, const char *path, wg_error *error)
{
    wg_sql *sql = &registry->sql;
    if (wg_check_database_file(path, true, error) != WG_OK ||
        wg_sql_connect(sql, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error) != WG_OK)
        return error->status;
    if (sqlite3_db_readonly(sql->db, "main"))
        return wg_fail(error, WG_STORAGE, "the file is read-only");
    if (wg_lock_take(&wg_sqlite_of(registry)->lock, wg_sql_path(sql), error) != WG_OK)
        return error->status;
    int format = wg_format_of(sql, error);
    turn_log_on(sql, error);
    wg_format_make_current(sql, format, error);
    wg_sqlite_of(registry)->format = WG_DATABASE_FORMAT;
    wg_sqlite_of(registry)->migrated_from = format < WG_DATABASE_FORMAT ? format : 0;
    /* A log that has just been turned on has no files until something is read. */
    wg_query_run(WG_QUERY_PLAIN(sql, error, "PRAGMA page_count"));
    return wg_open_files_note(&wg_sqlite_of(registry)->files, sql, path, error);
}

static wg_status open_to_read(wg_registry *registry, const char *path, wg_error *error)
{
    if (!wg_file_exists(path) && errno == ENOENT)
        return wg_fail(error, WG_NOT_FOUND, "no such database");
    if (wg_check_database_file(path, false, error) != WG_OK ||
        wg_sql_connect(&registry->sql, path, SQLITE_OPEN_READONLY, error) != WG_OK)
        return error->status;
    wg_sqlite_of(registry)->format = wg_format_of(&registry->sql, error);
    if (wg_sqlite_of(registry)->format == 0)
        return wg_fail(error, WG_NOT_FOUND, "the database is empty");
    return wg_format_read_as_current(&registry->sql, wg_sqlite_of(registry)->format, error);
}

static wg_status open_registry(wg_registry *registry, const char *path, wg_access access, wg_error *error)
{
    wg_sqlite_registry *self = wg_sqlite_of(registry);
    self->lock = WG_NO_LOCK;
    self->is_open = (access == WG_WRITE ? open_to_write : open_to_read)(registry, path, error) == WG_OK;
    return error->status;
}

/* The last connection to close empties the log, and deletes whatever has the log's name. So that is allowed
 * only while the name is still its own. */
static void prepare_to_close(wg_registry *writer)
{
    wg_error displaced = {0};
    if (wg_open_files_check(&wg_sqlite_of(writer)->files, &displaced) == WG_OK)
        sqlite3_db_config(writer->sql.db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    else
        wg_open_files_secure(&wg_sqlite_of(writer)->files);
}

static void close_registry(wg_registry *registry)
{
    if (wg_sqlite_of(registry)->is_open && registry->sql.writes)
        prepare_to_close(registry);
    wg_sql_disconnect(&registry->sql);
    wg_lock_release(&wg_sqlite_of(registry)->lock);
}

static wg_status begin_writing(wg_registry *writer, wg_error *error)
{
    wg_open_files_check(&wg_sqlite_of(writer)->files, error);
    wg_cap_enforce(&wg_sqlite_of(writer)->cap, &writer->sql, error);
    return wg_sql_begin(&writer->sql, error);
}

static wg_status begin_reading(wg_registry *reader, wg_error *error)
{
    wg_sql_begin(&reader->sql, error);
    /* The views through which an older format is read would misread the tables of a newer one. */
    if (wg_sqlite_of(reader)->format != WG_DATABASE_FORMAT &&
        wg_format_of(&reader->sql, error) != wg_sqlite_of(reader)->format)
        wg_fail(error, WG_BUSY, "the database was migrated while it was being read; run this again");
    return error->status;
}

static wg_status begin(wg_registry *registry, wg_error *error)
{
    return (registry->sql.writes ? begin_writing : begin_reading)(registry, error);
}

static wg_status commit(wg_sql *sql, wg_error *error)
{
    if (error->status != WG_OK)
        return wg_sql_end(sql, error);
    wg_log_writes writes;
    wg_log_writes_join(&writes, sql->db);
    wg_sql_end(sql, error);
    wg_log_writes_end(&writes);
    return error->status;
}

/* The check before the commit keeps a change that fails out of the database. The one after it is the promise:
 * the commit is in the files that the next start will open. */
static wg_status end_writing(wg_registry *writer, wg_error *error)
{
    bool has_begun = !sqlite3_get_autocommit(writer->sql.db);
    wg_open_files_check_names(&wg_sqlite_of(writer)->files, error);
    if (commit(&writer->sql, error) == WG_OK)
        wg_open_files_check_commit(&wg_sqlite_of(writer)->files, error);
    else if (has_begun)
        wg_open_files_note_sizes(&wg_sqlite_of(writer)->files);
    return error->status;
}

static wg_status end(wg_registry *registry, wg_error *error)
{
    return registry->sql.writes ? end_writing(registry, error) : wg_sql_end(&registry->sql, error);
}

static void set_cap(wg_registry *writer, int64_t bytes)
{
    wg_sqlite_of(writer)->cap = (wg_cap){.bytes = bytes};
}

static wg_status lift_cap(wg_registry *writer, wg_error *error)
{
    return wg_cap_lift(&wg_sqlite_of(writer)->cap, &writer->sql, error);
}

static wg_status check(wg_registry *registry, wg_error *error)
{
    return wg_sql_check(&registry->sql, true, error);
}

/* A reader asks once after each commit. The version is current only while it holds a snapshot, and would not
 * show a writer its own changes. */
static wg_absences absences(wg_registry *registry, wg_error *error)
{
    wg_sqlite_registry *self = wg_sqlite_of(registry);
    wg_sql *sql = &registry->sql;
    if (sql->writes || sqlite3_txn_state(sql->db, "main") != SQLITE_TXN_READ)
        return (wg_absences){0};
    if (self->knows_absences && self->absences_version == wg_sql_version(sql))
        return self->absences;
    self->absences = (wg_absences){0};
    wg_query query =
        WG_QUERY_PLAIN(sql, error,
                       "SELECT NOT EXISTS (SELECT 1 FROM offsets), NOT EXISTS (SELECT 1 FROM kept_ground), "
                       "NOT EXISTS (SELECT 1 FROM cleared_chunks)");
    while (wg_query_row(&query))
        self->absences = (wg_absences){wg_query_int(&query, 0) != 0, wg_query_int(&query, 1) != 0,
                                       wg_query_int(&query, 2) != 0};
    self->knows_absences = error->status == WG_OK;
    self->absences_version = wg_sql_version(sql);
    return self->absences;
}

const wg_backend wg_sqlite_backend = {
    .size = sizeof(wg_sqlite_registry),
    .open = open_registry,
    .close = close_registry,
    .begin = begin,
    .end = end,
    .placements = &wg_sqlite_placements,
    .measure = wg_sqlite_measure,
    .set_cap = set_cap,
    .lift_cap = lift_cap,
    .check = check,
    .absences = absences,
};
