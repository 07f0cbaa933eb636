/* Opening, closing and transactions. */
#include "storage/sqlite/file_check.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* The lock is a file of its own: closing any descriptor of the database would drop SQLite's locks on it. */
static wg_status take_lock(wg_registry *registry, wg_error *error)
{
    wg_buffer path = {0};
    wg_buffer_print(&path, "%s.lock", sqlite3_db_filename(registry->db, "main"));
    if (path.failed)
        return wg_fail_memory(error);
    registry->lock = open(wg_buffer_text(&path), O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    if (registry->lock < 0) {
        wg_fail(error, WG_STORAGE, "cannot create %s: %s", wg_buffer_text(&path), strerror(errno));
    } else if (flock(registry->lock, LOCK_EX | LOCK_NB) != 0) {
        char holder[24] = "";
        if (errno != EWOULDBLOCK || read(registry->lock, holder, sizeof holder - 1) < 0)
            wg_fail(error, WG_STORAGE, "cannot lock %s: %s", wg_buffer_text(&path), strerror(errno));
        wg_fail(error, WG_BUSY, "already in use by another worldgen (process %.*s); stop that one first",
                (int)strcspn(holder, "\n"), holder);
    } else if (ftruncate(registry->lock, 0) == 0) {
        dprintf(registry->lock, "%ld\n", (long)getpid());
    }
    wg_buffer_free(&path);
    return error->status;
}

static wg_status create_tables(wg_registry *registry, wg_error *error)
{
    char stamp[96];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d", WG_APPLICATION_ID,
             WG_DATABASE_FORMAT);
    wg_registry_begin(registry, error);
    wg_sql_script(registry, error, wg_schema_sql);
    wg_sql_script(registry, error, stamp);
    return wg_registry_end(registry, error);
}

/* A view holds nothing, so one that an admin has dropped is no damage. */
static void restore_views(wg_registry *registry, wg_error *error)
{
    const int skipped = sizeof "CREATE VIEW";
    wg_buffer sql = {0};
    for (wg_schema_object object = {0}; wg_schema_next(&object);)
        if (object.is_view)
            wg_buffer_print(&sql, "CREATE VIEW IF NOT EXISTS %.*s;", object.size - skipped,
                            object.sql + skipped);
    const char *text = wg_buffer_text(&sql);
    if (sql.failed)
        wg_fail_memory(error);
    wg_sql_script(registry, error, text);
    wg_buffer_free(&sql);
}

static wg_status prepare_to_write(wg_registry *registry, wg_error *error)
{
    if (sqlite3_db_readonly(registry->db, "main"))
        return wg_fail(error, WG_STORAGE, "the file is read-only");
    if (take_lock(registry, error) != WG_OK)
        return error->status;
    bool has_tables = wg_identify(registry, error);
    wg_query mode = WG_QUERY_PLAIN(registry, error, "PRAGMA journal_mode = WAL");
    while (wg_query_row(&mode))
        if (sqlite3_stricmp((const char *)sqlite3_column_text(mode.statement, 0), "wal") != 0)
            wg_fail(error, WG_STORAGE,
                    "SQLite cannot keep a write-ahead log here; use a file on a local disk");
    wg_sql_script(
        registry, error,
        "PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216; PRAGMA cache_size = -8192");
    if (has_tables)
        restore_views(registry, error);
    else
        create_tables(registry, error);
    if (error->status == WG_OK)
        sqlite3_db_config(registry->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return error->status;
}

static wg_status open_connection(wg_registry *registry, const char *path, wg_error *error)
{
    bool writing = registry->access == WG_WRITE;
    if (!writing && access(path, F_OK) != 0 && errno == ENOENT)
        return wg_fail(error, WG_NOT_FOUND, "no such database");
    if (wg_check_database_file(path, registry->access, error) != WG_OK)
        return error->status;
    int flags = writing ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    if (wg_sql_connect(registry, path, flags, error) != WG_OK)
        return error->status;
    if (writing)
        return prepare_to_write(registry, error);
    return wg_identify(registry, error) ? error->status
                                        : wg_fail(error, WG_NOT_FOUND, "the database is empty");
}

wg_status wg_registry_open(const char *path, wg_access access, wg_registry **registry, wg_error *error)
{
    *registry = NULL;
    if (error->status != WG_OK)
        return error->status;
    wg_registry *opened = malloc(sizeof *opened);
    if (!opened)
        return wg_fail_memory(error);
    *opened = (wg_registry){.access = access, .lock = -1};
    if (open_connection(opened, path, error) == WG_OK) {
        *registry = opened;
    } else {
        wg_error_prefix(error, "%s: ", path);
        wg_registry_close(opened);
    }
    return error->status;
}

void wg_registry_close(wg_registry *registry)
{
    if (!registry)
        return;
    wg_sql_disconnect(registry);
    if (registry->lock >= 0)
        close(registry->lock);
    free(registry);
}

wg_status wg_registry_begin(wg_registry *registry, wg_error *error)
{
    return wg_query_run(
        WG_QUERY_PLAIN(registry, error, registry->access == WG_WRITE ? "BEGIN IMMEDIATE" : "BEGIN"));
}

wg_status wg_registry_end(wg_registry *registry, wg_error *error)
{
    if (wg_query_run(WG_QUERY_PLAIN(registry, error, "COMMIT")) == WG_OK)
        return WG_OK;
    /* SQLite rolls back by itself after some failures. */
    if (!sqlite3_get_autocommit(registry->db))
        sqlite3_exec(registry->db, "ROLLBACK", NULL, NULL, NULL);
    wg_sql_forget_names(registry);
    return error->status;
}
