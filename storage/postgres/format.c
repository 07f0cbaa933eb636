#include "storage/postgres/format.h"

#include "storage/sql/registry.h"

#include <stdio.h>
#include <string.h>

#define IN_SCHEMA "relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())"

/* One CREATE statement of schema.sql. */
typedef struct creation {
    const char *text;
    size_t size;
    char kind[8], name[64];
} creation;

/* Steps to the next, if there is one. `at` starts zeroed. */
static bool next_creation(creation *at)
{
    const char *text = strstr(at->text ? at->text + at->size : wg_postgres_schema, "\nCREATE ");
    if (text)
        *at = (creation){.text = text, .size = strcspn(text, ";")};
    return text && sscanf(text, " CREATE %7s %63s", at->kind, at->name) == 2;
}

/* The names of what is in the schema, each between spaces. What extensions have put there does not count. */
static const char *list_relations(wg_sql *sql, wg_arena *arena, wg_error *error)
{
    const char *names = NULL;
    wg_query query =
        WG_QUERY_PLAIN(sql, error,
                       "SELECT ' ' || string_agg(relname, ' ' ORDER BY relkind <> 'r', relname) || ' ' "
                       "FROM pg_class c WHERE " IN_SCHEMA " AND NOT EXISTS (SELECT 1 FROM pg_depend "
                       "WHERE classid = c.tableoid AND deptype = 'e' AND objid IN "
                       "(c.oid, (SELECT indrelid FROM pg_index WHERE indexrelid = c.oid)))");
    while (wg_query_row(&query))
        names = wg_query_text(&query, 0, arena);
    return names;
}

static bool is_listed(const char *names, const char *name)
{
    char word[72];
    snprintf(word, sizeof word, " %s ", name);
    return strstr(names, word) != NULL;
}

static wg_status check_relations(wg_sql *sql, const char *names, wg_error *error)
{
    if (!names)
        return wg_fail(error, WG_NOT_FOUND, "the database is empty");
    if (!is_listed(names, "worldgen_format"))
        return wg_fail(error, WG_STORAGE,
                       "the schema is not one of worldgen's: it has %.*s. Give the world an empty database, "
                       "or a schema of its own with ?options=-csearch_path%%3DNAME",
                       (int)strcspn(names + 1, " "), names + 1);
    int64_t format = wg_query_number(WG_QUERY_PLAIN(sql, error, "SELECT number FROM worldgen_format"));
    if (format > WG_DATABASE_FORMAT)
        wg_fail(error, WG_STORAGE, "database format %lld is newer than this worldgen, which reads format %d",
                (long long)format, WG_DATABASE_FORMAT);
    else if (format < WG_DATABASE_FORMAT)
        wg_sql_damaged(error, "its format is not recorded");
    for (creation at = {0}; next_creation(&at);)
        if (strcmp(at.kind, "VIEW") != 0 && !is_listed(names, at.name))
            wg_fail(error, WG_STORAGE, "the database is damaged: %s %s is missing", at.kind, at.name);
    return error->status;
}

wg_status wg_postgres_check_format(wg_sql *sql, wg_error *error)
{
    wg_arena arena = {0};
    check_relations(sql, list_relations(sql, &arena, error), error);
    wg_arena_free(&arena);
    return error->status;
}

/* A view holds nothing, so one that an admin has dropped is no damage. */
static void make_missing_views(wg_sql *sql, const char *names, wg_arena *arena, wg_error *error)
{
    for (creation at = {0}; next_creation(&at);) {
        const char *text = is_listed(names, at.name) ? "" : wg_arena_text(arena, at.text, at.size);
        if (!text)
            wg_fail_memory(error);
        else if (*text)
            wg_sql_script(sql, error, text);
    }
}

wg_status wg_postgres_make_format(wg_sql *sql, wg_error *error)
{
    wg_arena arena = {0};
    wg_pipeline_begin(sql, error);
    /* There is no row to lock yet. The first number spells "WGen". */
    wg_query_run(
        WG_QUERY_PLAIN(sql, error, "SELECT pg_advisory_xact_lock(1464296814, hashtext(current_schema()))"));
    const char *names = list_relations(sql, &arena, error);
    if (!names)
        wg_sql_script(sql, error, wg_postgres_schema);
    else if (check_relations(sql, names, error) == WG_OK)
        make_missing_views(sql, names, &arena, error);
    wg_arena_free(&arena);
    return wg_pipeline_end(sql, error);
}

int64_t wg_postgres_size(wg_sql *sql, wg_error *error)
{
    return wg_query_number(WG_QUERY_PLAIN(sql, error,
                                          "SELECT CAST(sum(pg_total_relation_size(oid)) AS bigint) "
                                          "FROM pg_class WHERE relkind = 'r' AND " IN_SCHEMA));
}

wg_status wg_postgres_read_all(wg_sql *sql, wg_error *error)
{
    for (creation at = {0}; next_creation(&at);) {
        char text[160];
        snprintf(text, sizeof text, "SELECT sum(length(record_send(t))) FROM %s t", at.name);
        if (strcmp(at.kind, "TABLE") == 0)
            wg_sql_script(sql, error, text);
    }
    return error->status;
}
