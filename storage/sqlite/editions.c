/* Retiring chunks, beginning an edition, and clearing up afterwards. schema.sql says how rows belong to
 * editions. */
#include "storage/sqlite/registry.h"
#include "storage/upkeep.h"

#define CURRENT "(SELECT number FROM current_edition)"

wg_status wg_registry_retire_chunk(wg_registry *registry, int64_t number, wg_error *error)
{
    return wg_query_run(WG_QUERY(&registry->sql, error,
                                 "UPDATE stored_chunks SET edition = " CURRENT " WHERE number = ?",
                                 SQL_INT(number)));
}

#define RETIRED "(SELECT number FROM stored_chunks WHERE edition > 0 AND edition = " CURRENT ")"

wg_status wg_registry_delete_retired(wg_registry *registry, wg_error *error)
{
    wg_query_run(WG_QUERY_PLAIN(&registry->sql, error, "DELETE FROM placements WHERE chunk IN " RETIRED));
    return wg_query_run(
        WG_QUERY_PLAIN(&registry->sql, error, "DELETE FROM stored_chunks WHERE number IN " RETIRED));
}

wg_status wg_registry_begin_edition(wg_registry *registry, wg_rule_set rules, wg_error *error)
{
    wg_query_run(WG_QUERY_PLAIN(&registry->sql, error, "UPDATE current_edition SET number = number + 1"));
    return wg_names_keep_only(&registry->names, rules, error);
}

#define FIRST_UNTIDY "(SELECT number FROM stored_chunks WHERE edition > 0 ORDER BY edition, number LIMIT ?1)"
#define OBSOLETE \
    "(SELECT number FROM stored_chunks WHERE number IN " FIRST_UNTIDY " AND edition <> " CURRENT ")"

bool wg_registry_tidy_editions(wg_registry *registry, size_t most, wg_error *error)
{
    wg_sql *sql = &registry->sql;
    if (!wg_query_number(WG_QUERY_PLAIN(sql, error, "SELECT 1 FROM stored_chunks WHERE edition > 0 LIMIT 1")))
        return true;
    wg_registry_lift_cap(registry, error);
    wg_query_run(WG_QUERY(sql, error, "DELETE FROM placements WHERE chunk IN " OBSOLETE, SQL_INT(most)));
    wg_query_run(WG_QUERY(sql, error, "DELETE FROM stored_chunks WHERE number IN " OBSOLETE, SQL_INT(most)));
    wg_query_run(WG_QUERY(sql, error,
                          "UPDATE stored_chunks SET edition = 0 WHERE number IN " FIRST_UNTIDY
                          " AND edition = " CURRENT,
                          SQL_INT(most)));
    return error->status != WG_OK;
}
