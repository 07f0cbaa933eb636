/* A registry in PostgreSQL: its sessions, its transactions and its size. */
#include "proto/base/clock.h"
#include "proto/base/list.h"
#include "storage/postgres/format.h"
#include "storage/postgres/gathering.h"
#include "storage/postgres/placements.h"
#include "storage/postgres/read_ahead.h"

#include <stdio.h>

/* Measuring looks at every file, so it is done again only after writes, or for those of other daemons. */
enum { MEASURE_AFTER_WRITES_MS = 1000, MEASURE_ANYWAY_MS = 60000 };

typedef struct postgres_registry {
    wg_registry registry;
    wg_postgres postgres;
    wg_read_ahead read_ahead;
    wg_gathering gathering;
    bool is_open;
    int64_t listening_in; /* the session, or 0 */

    int64_t cap_bytes; /* or 0 */
    bool is_cap_lifted;
    int64_t measured_bytes, measured_ms; /* 0 at first */
    int64_t sent_when_measured;
} postgres_registry;

static postgres_registry *own(wg_registry *registry)
{
    return (postgres_registry *)registry;
}

/* Every statement is written for an index, and a plan that was made while its table was empty must still use
 * it. A commit is durable whatever the server's default. A daemon that freezes or vanishes with the lock must
 * not stop the others for long. A missing table must not be found in the next schema of the path. */
static const char settings[] =
    "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_bitmapscan = off;"
    "SET enable_hashjoin = off; SET enable_mergejoin = off; SET enable_material = off; SET jit = off;"
    "SET max_parallel_workers_per_gather = 0; SET standard_conforming_strings = on;"
    "SELECT set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), "
    "false);"
    "SET lock_timeout = '5s'; SET statement_timeout = 0; SET idle_session_timeout = 0;"
    "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3;"
    "SET tcp_user_timeout = '15s';"
    "SELECT set_config('search_path', quote_ident(current_schema()), false) WHERE current_schema() IS NOT "
    "NULL";

static wg_status greet(wg_sql *sql, wg_error *error)
{
    wg_sql_script(sql, error, settings);
    wg_sql_script(sql, error,
                  sql->writes ? "SET idle_in_transaction_session_timeout = '20s'"
                              : "SET idle_in_transaction_session_timeout = 0");
    if (wg_query_number(WG_QUERY_PLAIN(sql, error, "SELECT current_schema() IS NULL")))
        wg_fail(error, WG_STORAGE,
                "no schema of the connection's search_path exists, or its role may use none");
    const postgres_registry *self = WG_OWNER(sql, postgres_registry, registry.sql);
    if (sql->writes && !self->is_open)
        return wg_postgres_make_format(sql, error);
    if (wg_postgres_check_format(sql, error) == WG_NOT_FOUND && self->is_open)
        error->status = WG_STORAGE;
    return error->status;
}

static wg_status open_registry(wg_registry *registry, const char *url, wg_access access, wg_error *error)
{
    postgres_registry *self = own(registry);
    self->postgres =
        (wg_postgres){.greet = greet, .read_ahead = &self->read_ahead, .gathering = &self->gathering};
    self->is_open =
        wg_postgres_connect(&registry->sql, &self->postgres, url, access == WG_WRITE, error) == WG_OK;
    return error->status;
}

static void close_registry(wg_registry *registry)
{
    wg_gathering_send(&registry->sql, 0, &(wg_error){.status = WG_STORAGE});
    wg_postgres_disconnect(&registry->sql);
    wg_read_ahead_free(&own(registry)->read_ahead);
}

/* What has been sent since the last measurement stands for what the database has grown by. */
static wg_status measure(wg_registry *registry, wg_registry_size *size, wg_error *error)
{
    postgres_registry *self = own(registry);
    int64_t sent = self->postgres.sent_bytes - self->sent_when_measured;
    int64_t age_ms = wg_steady_ms() - self->measured_ms;
    bool may_be_full = self->cap_bytes > 0 && self->measured_bytes + sent > self->cap_bytes / 2;
    if (self->measured_bytes == 0 ||
        age_ms >= (sent > 0 || may_be_full ? MEASURE_AFTER_WRITES_MS : MEASURE_ANYWAY_MS)) {
        int64_t bytes = wg_postgres_size(&registry->sql, error);
        if (error->status == WG_OK) {
            self->measured_bytes = bytes;
            self->measured_ms = wg_steady_ms();
            self->sent_when_measured = self->postgres.sent_bytes;
            sent = 0;
        }
    }
    *size = (wg_registry_size){.database_bytes = self->measured_bytes + sent};
    return error->status;
}

static void set_cap(wg_registry *writer, int64_t bytes)
{
    own(writer)->cap_bytes = bytes;
}

/* Such work may also think for long between two statements. */
static wg_status lift_cap(wg_registry *writer, wg_error *error)
{
    own(writer)->is_cap_lifted = true;
    return wg_query_run(WG_QUERY_PLAIN(
        &writer->sql, error, "SELECT set_config('idle_in_transaction_session_timeout', '10min', true)"));
}

/* The edition is read by a statement of its own, whose snapshot is taken once the lock is held. */
static void lock_counters(wg_registry *writer, wg_error *error)
{
    wg_query counters = WG_QUERY_PLAIN(&writer->sql, error,
                                       "SELECT rev, unix_ms, served_ms, timer_ms FROM counters FOR UPDATE");
    wg_registry_read_expected(writer, error);
    wg_names_use_edition(&writer->names, wg_query_number(WG_QUERY_PLAIN(
                                             &writer->sql, error, "SELECT number FROM current_edition")));
    while (wg_query_row(&counters))
        writer->counters = (wg_held_counters){
            .is_held = true,
            .rev = wg_query_int(&counters, 0),
            .clocks = {wg_query_int(&counters, 1), wg_query_int(&counters, 2), wg_query_int(&counters, 3)}};
    if (!writer->counters.is_held)
        wg_sql_damaged(error, "its counters are missing");
}

static wg_status end(wg_registry *registry, wg_error *error)
{
    postgres_registry *self = own(registry);
    wg_held_counters held = registry->counters;
    wg_gathering_send(&registry->sql, 0, error);
    wg_registry_size size;
    if (held.is_held && self->cap_bytes > 0 && !self->is_cap_lifted &&
        measure(registry, &size, error) == WG_OK && size.database_bytes > self->cap_bytes)
        wg_fail(error, WG_STORAGE, "the database has reached its limit, database_mb");
    if (held.has_changed)
        wg_query_run(WG_QUERY(&registry->sql, error,
                              "UPDATE counters SET rev = ?1, unix_ms = ?2, served_ms = ?3, timer_ms = ?4, "
                              "written = CASE WHEN served_ms = ?3 THEN written ELSE clock_timestamp() END",
                              SQL_INT(held.rev), SQL_INT(held.clocks.unix_ms), SQL_INT(held.clocks.served_ms),
                              SQL_INT(held.clocks.timer_ms)));
    registry->counters = (wg_held_counters){0};
    self->is_cap_lifted = false;
    wg_pipeline_end(&registry->sql, error);
    wg_read_ahead_free(&self->read_ahead);
    return error->status;
}

/* Writers take turns by the one row of `counters`. So no two deadlock, each sees all that the last has done,
 * and the numbers that they give to rows rise in the order of their commits. */
static wg_status begin(wg_registry *registry, wg_error *error)
{
    if (wg_pipeline_begin(&registry->sql, error) != WG_OK || !registry->sql.writes) {
        wg_registry_read_expected(registry, error); /* drops the hints, which would pile up in an outage */
        return error->status;
    }
    lock_counters(registry, error);
    return error->status == WG_OK ? WG_OK : end(registry, error);
}

static wg_status check(wg_registry *registry, wg_error *error)
{
    wg_postgres_check_format(&registry->sql, error);
    return wg_postgres_read_all(&registry->sql, error);
}

/* Channels belong to the database, so each schema has one of its own. */
#define CHANNEL "'worldgen_' || md5(current_schema())"

static wg_status announce(wg_registry *writer, wg_error *error)
{
    return wg_query_run(WG_QUERY_PLAIN(&writer->sql, error, "SELECT pg_notify(" CHANNEL ", '')"));
}

static wg_status start_listening(wg_registry *reader, wg_error *error)
{
    char text[64] = "";
    wg_query query = WG_QUERY_PLAIN(&reader->sql, error, "SELECT 'LISTEN ' || " CHANNEL);
    while (wg_query_row(&query))
        snprintf(text, sizeof text, "%s", wg_query_borrow(&query, 0));
    if (wg_sql_script(&reader->sql, error, text) == WG_OK)
        own(reader)->listening_in = reader->sql.session;
    return error->status;
}

static bool await(wg_registry *reader, int wake, int timeout_ms, wg_error *error)
{
    wg_sql *sql = &reader->sql;
    if (wg_pipeline_ready(sql, error) != WG_OK || wg_pipeline_settle(sql, error) != WG_OK)
        return false;
    if (own(reader)->listening_in != sql->session)
        return start_listening(reader, error) == WG_OK;
    return wg_pq_await_notification(sql->postgres->link, wake, timeout_ms);
}

const wg_backend wg_postgres_backend = {
    .size = sizeof(postgres_registry),
    .open = open_registry,
    .close = close_registry,
    .begin = begin,
    .end = end,
    .placements = &wg_postgres_placements,
    .measure = measure,
    .set_cap = set_cap,
    .lift_cap = lift_cap,
    .check = check,
    .announce = announce,
    .await = await,
};
