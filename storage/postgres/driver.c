#include "storage/postgres/driver.h"

#include "storage/postgres/gathering.h"
#include "storage/postgres/read_ahead.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* PostgreSQL takes no more in one message. */
enum { MOST_VALUE_BYTES = 1000 << 20 };

/* What a statement's values are. */
typedef enum form { ONE_SET, GATHERED_ROWS, MANY_QUESTIONS } form;

/* As in SQLite, a ? without a number follows the highest so far. */
static void number_values(const char *text, form given, wg_buffer *out)
{
    long highest = 0;
    for (bool is_quoted = false; *text;) {
        is_quoted ^= *text == '\'';
        if (*text != '?' || is_quoted) {
            wg_buffer_append(out, text++, 1);
            continue;
        }
        size_t digits = strspn(++text, "0123456789");
        long number = digits > 0 ? strtol(text, NULL, 10) : highest + 1;
        assert(number <= WG_MOST_VALUES);
        highest = number > highest ? number : highest;
        wg_buffer_print(out,
                        given == ONE_SET         ? "$%ld"
                        : given == GATHERED_ROWS ? "unnest($%ld)"
                                                 : "asked.v%ld",
                        number);
        text += digits;
    }
}

/* OFFSET keeps the query whole, so that it is planned as it would be for one question. */
static void write_for_many(const char *text, size_t count, wg_buffer *out)
{
    wg_buffer_print(out, "SELECT found.*, asked.question FROM unnest($1");
    for (size_t i = 2; i <= count; i++)
        wg_buffer_print(out, ", $%zu", i);
    wg_buffer_print(out, ") WITH ORDINALITY asked (");
    for (size_t i = 1; i <= count; i++)
        wg_buffer_print(out, "v%zu, ", i);
    wg_buffer_print(out, "question), LATERAL (");
    number_values(text, MANY_QUESTIONS, out);
    wg_buffer_print(out, " OFFSET 0) found ORDER BY asked.question");
}

static wg_statement *find_statement(wg_sql *sql, const char *text, form given, size_t count, wg_error *error)
{
    uintptr_t key = (uintptr_t)text + given;
    wg_statement *statement = wg_table_get(&sql->statements, key);
    if (statement)
        return statement;
    wg_buffer own = {0};
    if (given == MANY_QUESTIONS)
        write_for_many(text, count, &own);
    else
        number_values(text, given, &own);
    statement = own.data && !own.failed ? calloc(1, sizeof *statement + own.size + 1) : NULL;
    if (statement && wg_table_put(&sql->statements, key, statement)) {
        snprintf(statement->name, sizeof statement->name, "s%zu", sql->statements.count);
        memcpy(statement->text, own.data, own.size);
    } else {
        free(statement);
        statement = NULL;
        wg_fail_memory(error);
    }
    wg_buffer_free(&own);
    return statement;
}

static void bind_value(wg_parameters *parameters, const wg_sql_value *value, wg_error *error)
{
    static const Oid types[] = {
        [WG_SQL_INT] = WG_PG_BIGINT, [WG_SQL_BOOL] = WG_PG_BOOL,  [WG_SQL_REAL] = WG_PG_FLOAT8,
        [WG_SQL_TEXT] = WG_PG_TEXT,  [WG_SQL_BLOB] = WG_PG_BYTEA, [WG_SQL_INT_ARRAY] = WG_PG_INTEGER_ARRAY};
    int i = parameters->count++;
    const void *bytes = value->bytes;
    size_t size = !bytes ? 0 : value->size == SIZE_MAX ? strlen(bytes) : value->size;
    if (value->type <= WG_SQL_REAL && !value->is_null && !isnan(value->real)) {
        uint64_t bits = (uint64_t)value->integer;
        double real = value->real + 0.0; /* SQLite keeps no -0 */
        if (value->type == WG_SQL_REAL)
            memcpy(&bits, &real, sizeof bits);
        size = value->type == WG_SQL_BOOL ? 1 : 8;
        wg_put_big_endian(parameters->numbers[i], size, bits);
        bytes = parameters->numbers[i];
    }
    if (size > MOST_VALUE_BYTES)
        wg_fail(error, WG_STORAGE, "%zu MiB is more than PostgreSQL keeps in one value", size >> 20);
    parameters->types[i] = types[value->type];
    parameters->bytes[i] = bytes;
    parameters->sizes[i] = (int)size;
    parameters->formats[i] = 1;
}

static void forget_answer(wg_statement *statement)
{
    wg_pq.PQclear(statement->own.result);
    statement->own = (wg_answer){0};
    statement->answer = &statement->own;
    statement->question = 0;
    statement->row = -1;
}

static void *start(wg_sql *sql, const char *text, const wg_sql_value *values, size_t count, wg_error *error)
{
    assert(count <= WG_MOST_VALUES);
    wg_statement *statement = find_statement(sql, text, sql->gathers ? GATHERED_ROWS : ONE_SET, count, error);
    if (!statement)
        return NULL;
    forget_answer(statement);
    wg_parameters parameters;
    parameters.count = 0;
    for (size_t i = 0; i < count; i++)
        bind_value(&parameters, &values[i], error);
    wg_read_ahead *read_ahead = sql->postgres->read_ahead;
    if (sql->reads_ahead) {
        wg_statement *for_many = sql->topic ? find_statement(sql, text, MANY_QUESTIONS, count, error) : NULL;
        if (for_many)
            wg_read_ahead_add(read_ahead, sql->topic, statement, for_many, &parameters);
        return NULL;
    }
    wg_read_ahead_send(sql, error);
    if (strncmp(text, "SELECT", strlen("SELECT")) != 0)
        wg_read_ahead_forget(read_ahead, sql->topic);
    if (sql->gathers) {
        assert(sql->postgres->in_transaction);
        wg_gathering_add(sql, statement, &parameters, error);
        return NULL;
    }
    if (!wg_read_ahead_recall(read_ahead, sql->topic, statement, &parameters)) {
        wg_gathering_send(sql, sql->topic, error);
        wg_pipeline_send(sql, statement, &parameters, &statement->own, error);
    }
    return error->status == WG_OK ? statement : NULL;
}

static bool await_answer(const wg_query *query)
{
    const wg_statement *statement = query->statement;
    if (statement->answer->run && !statement->answer->result)
        wg_pipeline_settle(query->sql, query->error);
    return statement->answer->result && query->error->status == WG_OK;
}

static void stop(const wg_query *query)
{
    forget_answer(query->statement);
}

static bool step(const wg_query *query)
{
    wg_statement *statement = query->statement;
    if (await_answer(query) &&
        (statement->question ? wg_read_ahead_step(statement)
                             : ++statement->row < wg_pq.PQntuples(statement->answer->result)))
        return true;
    stop(query);
    return false;
}

static void run(const wg_query *query)
{
    if (!query->sql->postgres->in_transaction)
        await_answer(query);
    stop(query);
}

static int64_t changes(const wg_query *query)
{
    const wg_statement *statement = query->statement;
    int64_t count = await_answer(query) ? strtoll(wg_pq.PQcmdTuples(statement->answer->result), NULL, 10) : 0;
    stop(query);
    return count;
}

static int64_t inserted_number(wg_sql *sql, wg_error *error)
{
    return wg_query_number(WG_QUERY_PLAIN(sql, error, "SELECT lastval()"));
}

static void script(wg_sql *sql, const char *text, wg_error *error)
{
    wg_read_ahead_forget(sql->postgres->read_ahead, 0);
    wg_gathering_send(sql, 0, error);
    wg_pipeline_script(sql, text, error);
}

static bool is_null(const wg_query *query, int column)
{
    const wg_statement *statement = query->statement;
    return wg_pq.PQgetisnull(statement->answer->result, statement->row, column);
}

static const char *read_text(const wg_query *query, int column)
{
    const wg_statement *statement = query->statement;
    return wg_pq.PQgetvalue(statement->answer->result, statement->row, column);
}

static const void *read_blob(const wg_query *query, int column, size_t *size)
{
    const wg_statement *statement = query->statement;
    *size = (size_t)wg_pq.PQgetlength(statement->answer->result, statement->row, column);
    return *size > 0 ? read_text(query, column) : NULL;
}

/* A boolean, an integer or a bigint. */
static int64_t read_integer(const wg_query *query, int column)
{
    size_t size;
    const uint8_t *bytes = read_blob(query, column, &size);
    uint64_t bits = wg_get_big_endian(bytes, size);
    return size == 4 ? (int32_t)bits : (int64_t)bits;
}

static double read_real(const wg_query *query, int column)
{
    int64_t bits = read_integer(query, column);
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static const wg_sql_driver driver = {
    .start = start,
    .step = step,
    .stop = stop,
    .run = run,
    .changes = changes,
    .inserted_number = inserted_number,
    .script = script,
    .is_null = is_null,
    .integer = read_integer,
    .real = read_real,
    .text = read_text,
    .blob = read_blob,
};

wg_status wg_postgres_connect(wg_sql *sql, wg_postgres *postgres, const char *url, bool writes,
                              wg_error *error)
{
    *sql = (wg_sql){.driver = &driver, .writes = writes, .postgres = postgres};
    postgres->url = strdup(url);
    return postgres->url ? wg_pipeline_ready(sql, error) : wg_fail_memory(error);
}

void wg_postgres_disconnect(wg_sql *sql)
{
    wg_pipeline_close(sql);
    size_t cursor = 0;
    for (wg_statement *statement; (statement = wg_table_next(&sql->statements, &cursor)); free(statement))
        wg_pq.PQclear(statement->own.result);
    wg_table_free(&sql->statements);
    free(sql->postgres->url);
}
