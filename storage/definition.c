/* The record of what a world was made with. */
#include "storage/sql.h"

static wg_settings read_settings(wg_query query, wg_arena *arena)
{
    wg_settings settings = {0};
    while (wg_query_row(&query)) {
        wg_setting *items = wg_query_grow(&query, arena, settings.items, settings.count, sizeof *items);
        if (!items)
            continue;
        items[settings.count++] =
            (wg_setting){wg_query_name(&query, 0, arena), wg_query_name(&query, 1, arena)};
        settings.items = items;
    }
    return settings;
}

wg_status wg_registry_get_definition(wg_registry *registry, wg_arena *arena, wg_definition *definition,
                                     wg_error *error)
{
    *definition = (wg_definition){0};
    wg_query query =
        WG_QUERY_PLAIN(registry, error, "SELECT generator, chunk_size, cell_size FROM definition");
    while (wg_query_row(&query)) {
        definition->generator = (int)wg_query_int(&query, 0);
        definition->chunk_size = wg_query_real(&query, 1);
        definition->cell_size = wg_query_real(&query, 2);
    }
    definition->ground = read_settings(
        WG_QUERY_PLAIN(registry, error, "SELECT path, value FROM ground_settings ORDER BY path"), arena);
    definition->rules =
        read_settings(WG_QUERY_PLAIN(registry, error, "SELECT name, info FROM rules ORDER BY name"), arena);
    return error->status;
}

static void write_settings(wg_registry *registry, const char *sql, const wg_settings *settings,
                           wg_error *error)
{
    for (const wg_setting *setting = settings->items; setting < settings->items + settings->count; setting++)
        wg_query_run(WG_QUERY(registry, error, sql, SQL_TEXT(setting->path), SQL_TEXT(setting->value)));
}

wg_status wg_registry_put_definition(wg_registry *registry, const wg_definition *definition, wg_error *error)
{
    wg_sql_script(registry, error,
                  "DELETE FROM definition; DELETE FROM ground_settings;"
                  "DELETE FROM rules WHERE name NOT IN (SELECT rule FROM batch_types)"
                  " AND name NOT IN (SELECT rule FROM edited WHERE rule IS NOT NULL)");
    wg_query_run(WG_QUERY(registry, error, "INSERT INTO definition VALUES (?, ?, ?, ?)",
                          SQL_INT(definition->generator), SQL_REAL(definition->chunk_size),
                          SQL_REAL(definition->cell_size),
                          SQL_BLOB(definition->source, definition->source_size)));
    write_settings(registry, "INSERT INTO ground_settings VALUES (?, ?)", &definition->ground, error);
    write_settings(registry, "REPLACE INTO rules VALUES (?, ?)", &definition->rules, error);
    return error->status;
}
