#include "storage/sql/lineage.h"

#include <stdio.h>
#include <string.h>

/* Promoting a standby, or recovering to a point in time, begins a new timeline. A restored dump has new
 * tables, and a copied database a new number. */
const char *wg_lineage_server(wg_registry *registry, wg_error *error)
{
    wg_sql *sql = &registry->sql;
    if (registry->fence.session == sql->session)
        return registry->fence.server;
    wg_query query = WG_QUERY_PLAIN(
        sql, error,
        "SELECT concat_ws(' ', system_identifier, left(pg_walfile_name(pg_current_wal_lsn()), 8), "
        "oid) FROM pg_control_system(), pg_database WHERE datname = current_database()");
    while (wg_query_row(&query)) {
        snprintf(registry->fence.server, sizeof registry->fence.server, "%s", wg_query_borrow(&query, 0));
        registry->fence.session = sql->session;
    }
    return registry->fence.server;
}

wg_query wg_lineage_ask(wg_registry *registry, wg_error *error)
{
    return WG_QUERY_PLAIN(
        &registry->sql, error,
        "SELECT epoch, definition, history_removals, server, relation <> tableoid, world FROM lineage");
}

wg_status wg_lineage_take(wg_registry *registry, const wg_query *query, wg_lineage *lineage)
{
    char server[sizeof registry->fence.server] = "";
    size_t rows = 0;
    for (; wg_query_row(query); rows++) {
        *lineage = (wg_lineage){.epoch = wg_query_int(query, 0),
                                .definition = wg_query_int(query, 1),
                                .history_removals = wg_query_int(query, 2),
                                .has_moved = wg_query_int(query, 4),
                                .world = wg_query_int(query, 5)};
        snprintf(server, sizeof server, "%s", wg_query_borrow(query, 3));
    }
    if (rows != 1)
        return wg_sql_damaged(query->error, "its epoch is missing");
    lineage->has_moved |= strcmp(server, wg_lineage_server(registry, query->error)) != 0;
    lineage->has_moved &= lineage->epoch != 0;
    return query->error->status;
}

wg_status wg_registry_get_lineage(wg_registry *registry, wg_lineage *lineage, wg_error *error)
{
    *lineage = (wg_lineage){0};
    if (!registry->sql.postgres)
        return error->status;
    wg_query query = wg_lineage_ask(registry, error);
    return wg_lineage_take(registry, &query, lineage);
}

void wg_registry_expect_epoch(wg_registry *registry, int64_t epoch)
{
    /* A restored dump may give the same numbers to other names. */
    if (epoch != registry->fence.epoch)
        wg_names_forget(&registry->names);
    registry->fence.epoch = epoch;
}

wg_status wg_registry_check_fence(wg_registry *registry, wg_error *error)
{
    wg_lineage now;
    if (registry->fence.epoch != 0 && wg_registry_get_lineage(registry, &now, error) == WG_OK &&
        (now.epoch != registry->fence.epoch || now.has_moved))
        wg_fail(error, WG_BUSY, "the world has just been changed or restored by another program; try again");
    return error->status;
}
