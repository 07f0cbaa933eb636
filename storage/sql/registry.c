/* Chooses a back end, and passes on what each does in its own way. */
#include "storage/sql/registry.h"

#include "storage/location.h"
#include "storage/sql/signals.h"

#include <assert.h>
#include <stdlib.h>

wg_status wg_registry_open(const char *name, wg_access access, wg_registry **registry, wg_error *error)
{
    *registry = NULL;
    if (error->status != WG_OK)
        return error->status;
    const wg_backend *backend = wg_database_is_url(name) ? &wg_postgres_backend : &wg_sqlite_backend;
    wg_registry *opened = calloc(1, backend->size);
    if (!opened)
        return wg_fail_memory(error);
    *opened = (wg_registry){.backend = backend, .names = wg_names_on(&opened->sql)};
    if (backend->open(opened, name, access, error) == WG_OK) {
        *registry = opened;
    } else {
        wg_error_prefix(error, "%s: ", wg_database_label(name).text);
        wg_registry_close(opened);
    }
    return error->status;
}

void wg_registry_close(wg_registry *registry)
{
    if (!registry)
        return;
    wg_names_forget(&registry->names);
    wg_arena_free(&registry->expectations.arena);
    registry->backend->close(registry);
    free(registry);
}

bool wg_registry_is_shared(const wg_registry *registry)
{
    return registry->sql.postgres != NULL;
}

wg_status wg_registry_begin(wg_registry *registry, wg_error *error)
{
    if (registry->backend->begin(registry, error) == WG_OK &&
        wg_registry_check_fence(registry, error) != WG_OK)
        wg_registry_end(registry, error);
    return error->status;
}

wg_status wg_registry_end(wg_registry *registry, wg_error *error)
{
    if (registry->backend->end(registry, error) != WG_OK)
        wg_names_forget(&registry->names);
    return error->status;
}

wg_absences wg_registry_absences(wg_registry *registry, wg_error *error)
{
    return registry->backend->absences ? registry->backend->absences(registry, error) : (wg_absences){0};
}

wg_status wg_registry_announce(wg_registry *writer, wg_error *error)
{
    return writer->backend->announce ? writer->backend->announce(writer, error) : error->status;
}

bool wg_registry_await(wg_registry *reader, int wake, int timeout_ms, wg_error *error)
{
    assert(wg_registry_is_shared(reader));
    return reader->backend->await(reader, wake, timeout_ms, error);
}

wg_status wg_registry_measure(wg_registry *registry, wg_registry_size *size, wg_error *error)
{
    return registry->backend->measure(registry, size, error);
}

void wg_registry_set_cap(wg_registry *writer, int64_t bytes)
{
    assert(writer->sql.writes && bytes > 0);
    writer->backend->set_cap(writer, bytes);
}

wg_status wg_registry_lift_cap(wg_registry *writer, wg_error *error)
{
    return writer->backend->lift_cap(writer, error);
}

wg_status wg_registry_check(wg_registry *registry, wg_error *error)
{
    return registry->backend->check(registry, error);
}

bool wg_registry_is_durable(wg_registry *registry, wg_error *error)
{
    return !wg_registry_is_shared(registry) ||
           !wg_query_number(WG_QUERY_PLAIN(&registry->sql, error, "SELECT current_setting('fsync') = 'off'"));
}

/* The row is gone again before the commit, but its pages count against the cap, and go to the log. */
wg_status wg_registry_try_writing(wg_registry *writer, int64_t bytes, wg_error *error)
{
    wg_sql *sql = &writer->sql;
    wg_registry_begin(writer, error);
    wg_query_run(WG_QUERY(sql, error,
                          WG_EITHER(sql, "INSERT INTO meshes VALUES ('', 0, zeroblob(?))",
                                    "INSERT INTO meshes VALUES ('', ?, '')"),
                          SQL_INT(bytes)));
    wg_query_run(WG_QUERY_PLAIN(sql, error, "DELETE FROM meshes WHERE file = ''"));
    return wg_registry_end(writer, error);
}
