/* The database as a file: its size, its log and its name. A server looks after its own files. */
#include "storage/upkeep.h"

#include "proto/base/disk.h"
#include "storage/sqlite/registry.h"

enum { OVERGROWN_LOG_BYTES = 16 << 20 };

static int64_t log_size(wg_registry *registry)
{
    wg_file_info file;
    return wg_file_stat_untimed(sqlite3_filename_wal(wg_sql_path(&registry->sql)), &file) ? file.size : 0;
}

wg_status wg_sqlite_measure(wg_registry *registry, wg_registry_size *size, wg_error *error)
{
    int64_t pages = wg_query_number(WG_QUERY_PLAIN(&registry->sql, error, "PRAGMA page_count"));
    pages -= wg_query_number(WG_QUERY_PLAIN(&registry->sql, error, "PRAGMA freelist_count"));
    int64_t page_size = wg_query_number(WG_QUERY_PLAIN(&registry->sql, error, "PRAGMA page_size"));
    *size = (wg_registry_size){pages * page_size, log_size(registry)};
    return error->status;
}

int64_t wg_registry_free_disk_bytes(wg_registry *registry)
{
    return wg_registry_is_shared(registry) ? INT64_MAX : wg_free_disk_bytes(wg_sql_path(&registry->sql));
}

void wg_registry_trim_log(wg_registry *writer)
{
    if (wg_registry_is_shared(writer) || log_size(writer) <= OVERGROWN_LOG_BYTES)
        return;
    wg_error error = {0};
    wg_open_files_check(&wg_sqlite_of(writer)->files, &error);
    int64_t patience_ms = wg_query_number(WG_QUERY_PLAIN(&writer->sql, &error, "PRAGMA busy_timeout"));
    if (error.status != WG_OK)
        return;
    sqlite3_busy_timeout(writer->sql.db, 0);
    sqlite3_wal_checkpoint_v2(writer->sql.db, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(writer->sql.db, (int)patience_ms);
    wg_open_files_note_sizes(&wg_sqlite_of(writer)->files);
}

int wg_registry_migrated_from(wg_registry *writer)
{
    return wg_registry_is_shared(writer) ? 0 : wg_sqlite_of(writer)->migrated_from;
}

wg_status wg_registry_check_files(wg_registry *writer, wg_error *displaced, wg_error *error)
{
    if (wg_registry_is_shared(writer))
        return error->status;
    wg_error check = {0};
    if (wg_open_files_check(&wg_sqlite_of(writer)->files, &check) == WG_OK)
        wg_lock_renew(&wg_sqlite_of(writer)->lock, wg_sql_path(&writer->sql));
    else if (wg_open_files_check_names(&wg_sqlite_of(writer)->files, displaced) == WG_OK)
        wg_fail(error, check.status, "%s", check.message); /* the files could not be read */
    return error->status;
}
