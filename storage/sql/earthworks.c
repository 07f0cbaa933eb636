/* Lifting stored rows, and clearings. */
#include "storage/earthworks.h"
#include "storage/sql/registry.h"

wg_status wg_registry_lift_rows(wg_registry *registry, wg_chunk_coord at, const wg_outline *within,
                                wg_row_lifter *lift, void *context, wg_error *error)
{
    registry->backend->placements->lift(registry, at, within, lift, context, error);
    return error->status;
}

wg_status wg_registry_put_clearing(wg_registry *registry, const wg_clearing *clearing, wg_chunk_block owners,
                                   wg_error *error)
{
    const wg_outline *outline = &clearing->outline;
    int64_t number = wg_query_number(WG_QUERY(
        &registry->sql, error,
        "INSERT INTO clearings (id, min_x, min_z, max_x, max_z, radius, rev, lifted) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (id) DO UPDATE SET rev = excluded.rev, lifted = excluded.lifted RETURNING number",
        SQL_TEXT(clearing->id), SQL_REAL(outline->min_x), SQL_REAL(outline->min_z), SQL_REAL(outline->max_x),
        SQL_REAL(outline->max_z), SQL_REAL(outline->radius), SQL_INT(clearing->rev),
        SQL_BOOL(clearing->lifted)));
    const char *sql = clearing->lifted ? "DELETE FROM cleared_chunks WHERE cx = ? AND cz = ? AND clearing = ?"
                                       : "INSERT INTO cleared_chunks VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
    for (int32_t x = owners.first.x; x <= owners.last.x; x++)
        for (int32_t z = owners.first.z; z <= owners.last.z; z++)
            wg_query_run(WG_QUERY(&registry->sql, error, sql, SQL_INT(x), SQL_INT(z), SQL_INT(number)));
    return error->status;
}

static wg_outline read_outline(const wg_query *query)
{
    return (wg_outline){wg_query_real(query, 0), wg_query_real(query, 1), wg_query_real(query, 2),
                        wg_query_real(query, 3), wg_query_real(query, 4)};
}

wg_status wg_registry_get_clearing(wg_registry *registry, wg_clearing *clearing, wg_error *error)
{
    *clearing = (wg_clearing){.id = clearing->id};
    wg_query query =
        WG_QUERY(&registry->sql, error,
                 "SELECT min_x, min_z, max_x, max_z, radius, rev, lifted FROM clearings WHERE id = ?",
                 SQL_TEXT(clearing->id));
    while (wg_query_row(&query))
        *clearing = (wg_clearing){clearing->id, read_outline(&query), wg_query_int(&query, 5),
                                  wg_query_int(&query, 6) != 0};
    return error->status;
}

wg_status wg_registry_clearings_near(wg_registry *registry, wg_chunk_coord at, wg_arena *arena,
                                     wg_outlines *outlines, wg_error *error)
{
    *outlines = (wg_outlines){0};
    if (wg_registry_absences(registry, error).no_clearings)
        return error->status;
    wg_query query = WG_QUERY(&registry->sql, error,
                              "SELECT min_x, min_z, max_x, max_z, radius FROM cleared_chunks "
                              "CROSS JOIN clearings WHERE number = clearing AND cx = ? AND cz = ?",
                              SQL_INT(at.x), SQL_INT(at.z));
    while (wg_query_row(&query)) {
        outlines->items =
            wg_query_grow(&query, arena, outlines->items, outlines->count, sizeof *outlines->items);
        if (outlines->items)
            outlines->items[outlines->count++] = read_outline(&query);
    }
    if (error->status != WG_OK)
        outlines->count = 0;
    return error->status;
}

wg_status wg_registry_release_timers(wg_registry *registry, const wg_outline *outline, int64_t at_ms,
                                     wg_error *error)
{
    return wg_query_run(WG_QUERY(&registry->sql, error,
                                 "UPDATE edited SET restore_at_ms = ?1 WHERE restore_at_ms = ?2 "
                                 "AND x BETWEEN ?3 - ?7 AND ?5 + ?7 AND z BETWEEN ?4 - ?7 AND ?6 + ?7",
                                 SQL_INT(at_ms), SQL_INT(WG_TIMER_HELD), SQL_REAL(outline->min_x),
                                 SQL_REAL(outline->min_z), SQL_REAL(outline->max_x), SQL_REAL(outline->max_z),
                                 SQL_REAL(outline->radius + 0.001)));
}

wg_status wg_registry_has_clearings(wg_registry *registry, bool *any, wg_error *error)
{
    *any = wg_query_number(WG_QUERY_PLAIN(&registry->sql, error, "SELECT 1 FROM clearings LIMIT 1")) != 0;
    return error->status;
}
