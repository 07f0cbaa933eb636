#include "storage/sqlite/format.h"

#include "storage/sqlite/scripts.h"

#include <assert.h>
#include <string.h>

/* One CREATE statement of a schema, without its semicolon. */
typedef struct statement {
    const char *text;
    int size;
} statement;

/* Steps to the next statement that starts with `words`, if there is one. `at` starts zeroed. */
static bool next_statement(int format, const char *words, statement *at)
{
    assert(format >= 1 && format <= WG_DATABASE_FORMAT);
    const char *text = at->text ? at->text + at->size : wg_scripts_of_format[format].schema;
    while ((text = strchr(text, '\n'))) {
        text++;
        if (strncmp(text, words, strlen(words)) == 0) {
            *at = (statement){text, (int)strcspn(text, ";")};
            return true;
        }
    }
    return false;
}

int wg_format_of(wg_sql *sql, wg_error *error)
{
    int64_t application = wg_query_number(WG_QUERY_PLAIN(sql, error, "PRAGMA application_id"));
    int64_t format = wg_query_number(WG_QUERY_PLAIN(sql, error, "PRAGMA user_version"));
    /* Parsing the schema is most of the cost of a connection, and it may have words that this SQLite does not
     * know. So it is left unread if the header says whose it is. */
    bool is_empty = application == 0 && format == 0 &&
                    !wg_query_number(WG_QUERY_PLAIN(sql, error, "SELECT count(*) FROM sqlite_schema"));
    if (!is_empty && (application != WG_APPLICATION_ID || format < 1))
        wg_fail(error, WG_STORAGE, "this SQLite database is not one of worldgen's");
    else if (format > WG_DATABASE_FORMAT)
        wg_fail(error, WG_STORAGE, "database format %lld is newer than this worldgen, which reads format %d",
                (long long)format, WG_DATABASE_FORMAT);
    return error->status == WG_OK ? (int)format : 0;
}

/* ALTER TABLE has its own way with white space, and puts a new name in quotes. */
static bool is_same_statement(const char *stored, statement wanted)
{
    static const char ignored[] = " \t\r\n\"";
    for (const char *text = wanted.text;; text++, stored++) {
        text += strspn(text, ignored);
        stored += strspn(stored, ignored);
        if (text == wanted.text + wanted.size)
            return *stored == '\0';
        if (*text != *stored)
            return false;
    }
}

/* The statements that a database was made with. */
typedef struct stored_schema {
    const char **texts;
    size_t count;
} stored_schema;

static stored_schema read_schema(wg_sql *sql, wg_arena *arena, wg_error *error)
{
    stored_schema schema = {0};
    wg_query query = WG_QUERY_PLAIN(sql, error, "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL");
    while (wg_query_row(&query)) {
        schema.texts = (const char **)wg_query_grow(&query, arena, (void *)schema.texts, schema.count,
                                                    sizeof *schema.texts);
        if (schema.texts)
            schema.texts[schema.count++] = wg_query_name(&query, 0, arena);
    }
    return error->status == WG_OK ? schema : (stored_schema){0};
}

/* Most are there to the letter, which is far quicker to see. */
static bool has_statement(const stored_schema *schema, statement wanted)
{
    for (size_t i = 0; i < schema->count; i++)
        if (strncmp(schema->texts[i], wanted.text, (size_t)wanted.size) == 0 &&
            !schema->texts[i][wanted.size])
            return true;
    for (size_t i = 0; i < schema->count; i++)
        if (is_same_statement(schema->texts[i], wanted))
            return true;
    return false;
}

wg_status wg_format_check_schema(wg_sql *sql, int format, wg_error *error)
{
    wg_arena arena = {0};
    stored_schema schema = read_schema(sql, &arena, error);
    for (statement at = {0}; error->status == WG_OK && next_statement(format, "CREATE ", &at);) {
        const char *name = at.text + strlen("CREATE ");
        if (strncmp(name, "VIEW", strlen("VIEW")) != 0 && !has_statement(&schema, at))
            wg_fail(error, WG_STORAGE, "the database is damaged: %.*s is missing, or has been altered",
                    (int)strcspn(name, "(") - 1, name);
    }
    wg_arena_free(&arena);
    return error->status;
}

static const char create_view[] = "CREATE VIEW ";
enum { VIEW_NAME_AT = sizeof create_view - 1 };

static void drop_views(wg_sql *sql, wg_error *error)
{
    for (statement at = {0}; next_statement(WG_DATABASE_FORMAT, create_view, &at);) {
        const char *name = at.text + VIEW_NAME_AT;
        wg_sql_script_format(sql, error, "DROP VIEW IF EXISTS %.*s", (int)strcspn(name, " "), name);
    }
}

/* A view holds nothing, so one that an admin has dropped is no damage. */
static wg_status make_missing_views(wg_sql *sql, wg_error *error)
{
    for (statement at = {0}; next_statement(WG_DATABASE_FORMAT, create_view, &at);)
        wg_sql_script_format(sql, error, "CREATE VIEW IF NOT EXISTS %.*s", at.size - VIEW_NAME_AT,
                             at.text + VIEW_NAME_AT);
    return error->status;
}

/* Format 1's table of chunks is made anew. This is a script for the indexes that an admin has given it, or
 * NULL. */
static const char *added_indexes(wg_sql *sql, wg_arena *arena, wg_error *error)
{
    const char *script = NULL;
    wg_query query = WG_QUERY_PLAIN(sql, error,
                                    "SELECT group_concat(sql, char(10) || ';') FROM sqlite_schema "
                                    "WHERE tbl_name = 'stored_chunks' AND sql LIKE 'CREATE INDEX %'");
    while (wg_query_row(&query))
        script = wg_query_text(&query, 0, arena);
    return script;
}

static void migrate(wg_sql *sql, int format, wg_error *error)
{
    wg_arena arena = {0};
    const char *indexes = format == 1 ? added_indexes(sql, &arena, error) : NULL;
    drop_views(sql, error);
    /* Otherwise renaming a table would rewrite an admin's own views, or fail on them. */
    wg_sql_script(sql, error, "PRAGMA legacy_alter_table = ON");
    for (int from = format; from < WG_DATABASE_FORMAT; from++)
        wg_sql_script(sql, error, wg_scripts_of_format[from].migrate);
    if (indexes)
        wg_sql_script(sql, error, indexes);
    wg_arena_free(&arena);
    make_missing_views(sql, error);
    wg_format_check_schema(sql, WG_DATABASE_FORMAT, error);
}

wg_status wg_format_make_current(wg_sql *sql, int format, wg_error *error)
{
    assert(sql->writes);
    if (error->status != WG_OK || format == WG_DATABASE_FORMAT)
        return make_missing_views(sql, error);
    wg_sql_begin(sql, error);
    if (format == 0)
        wg_sql_script(sql, error, wg_scripts_of_format[WG_DATABASE_FORMAT].schema);
    else
        migrate(sql, format, error);
    wg_sql_script_format(sql, error, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                         WG_APPLICATION_ID, WG_DATABASE_FORMAT);
    if (wg_sql_end(sql, error) != WG_OK && format > 0)
        wg_error_prefix(error, "cannot migrate it from format %d: ", format);
    return error->status;
}

wg_status wg_format_read_as_current(wg_sql *sql, int format, wg_error *error)
{
    assert(!sql->writes && format >= 1 && format <= WG_DATABASE_FORMAT);
    if (format == WG_DATABASE_FORMAT)
        return error->status;
    return wg_sql_script(sql, error, wg_scripts_of_format[format].read);
}
