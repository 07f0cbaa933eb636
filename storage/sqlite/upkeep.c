/* The database as a file: its size, its log and its soundness. */
#include "storage/upkeep.h"

#include "storage/sqlite/registry.h"

#include <sys/stat.h>

enum { OVERGROWN_LOG_BYTES = 16 << 20 };

static int64_t log_size(wg_registry *registry)
{
    struct stat file;
    return stat(sqlite3_filename_wal(wg_sql_path(&registry->sql)), &file) == 0 ? file.st_size : 0;
}

static int64_t page_size(wg_registry *registry, wg_error *error)
{
    return wg_query_number(WG_QUERY_PLAIN(&registry->sql, error, "PRAGMA page_size"));
}

wg_status wg_registry_measure(wg_registry *registry, wg_registry_size *size, wg_error *error)
{
    int64_t pages = wg_query_number(WG_QUERY_PLAIN(&registry->sql, error, "PRAGMA page_count"));
    pages -= wg_query_number(WG_QUERY_PLAIN(&registry->sql, error, "PRAGMA freelist_count"));
    *size = (wg_registry_size){pages * page_size(registry, error), log_size(registry)};
    return error->status;
}

wg_status wg_registry_set_cap(wg_registry *registry, int64_t bytes, wg_error *error)
{
    int64_t page = page_size(registry, error);
    return wg_sql_script_format(&registry->sql, error, "PRAGMA max_page_count = %lld",
                                (long long)(page ? bytes / page : 0));
}

void wg_registry_trim_log(wg_registry *registry)
{
    if (log_size(registry) <= OVERGROWN_LOG_BYTES)
        return;
    wg_error ignored = {0};
    int64_t patience_ms = wg_query_number(WG_QUERY_PLAIN(&registry->sql, &ignored, "PRAGMA busy_timeout"));
    if (ignored.status != WG_OK)
        return;
    sqlite3_busy_timeout(registry->sql.db, 0);
    sqlite3_wal_checkpoint_v2(registry->sql.db, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(registry->sql.db, (int)patience_ms);
}

wg_status wg_registry_check(wg_registry *registry, wg_error *error)
{
    return wg_sql_check(&registry->sql, "PRAGMA integrity_check(1)", error);
}
