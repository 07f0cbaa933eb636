#include "storage/postgres/pipeline.h"

#include "proto/base/clock.h"

#include <assert.h>
#include <string.h>

enum { MOST_AWAITED = 2048, MOST_AWAITED_BYTES = 1 << 20, SLOW_FAILURE_MS = 900, RETRY_MS = 1000 };

typedef struct awaited {
    enum { PREPARATION, RUN, SYNC } kind;
    wg_statement *statement;
    wg_answer *answer;
    int64_t run;
} awaited;

static wg_status pass_on(const wg_error *failure, wg_error *error)
{
    if (error->status == WG_OK && failure->status != WG_OK)
        *error = *failure;
    return error->status;
}

/* The server rolls back whatever was open. */
static void hang_up(wg_postgres *self)
{
    if (self->link)
        wg_pq.PQfinish(self->link);
    self->link = NULL;
    wg_buffer_clear(&self->awaited);
    self->awaited_bytes = 0;
}

void wg_pipeline_close(wg_sql *sql)
{
    hang_up(sql->postgres);
    wg_buffer_free(&sql->postgres->awaited);
}

static void note_warning(void *context, const PGresult *notice)
{
    const char *severity = wg_pq.PQresultErrorField(notice, PG_DIAG_SEVERITY_NONLOCALIZED);
    ((wg_postgres *)context)->was_warned |= severity && strcmp(severity, "WARNING") == 0;
}

static wg_status connect_again(wg_sql *sql, wg_error *error)
{
    wg_postgres *self = sql->postgres;
    hang_up(self);
    /* Work that has queued up behind a slow failure must not wait for one of its own. */
    if (wg_steady_ms() < self->retry_ms)
        return pass_on(&self->refusal, error);
    int64_t started_ms = wg_steady_ms();
    self->link = wg_pq_connect(self->url, sql->writes, error);
    if (self->link) {
        sql->session++;
        wg_pq.PQsetNoticeReceiver(self->link, note_warning, self);
        wg_pq.PQenterPipelineMode(self->link);
        self->is_greeting = true;
        self->greet(sql, error);
        self->is_greeting = false;
    }
    if (error->status != WG_OK) {
        hang_up(self);
        self->refusal = *error;
        self->retry_ms = wg_steady_ms() + (wg_steady_ms() - started_ms < SLOW_FAILURE_MS ? 0 : RETRY_MS);
    }
    return error->status;
}

wg_status wg_pipeline_ready(wg_sql *sql, wg_error *error)
{
    wg_postgres *self = sql->postgres;
    if (error->status != WG_OK || self->in_transaction)
        return pass_on(&self->failure, error);
    self->failure.status = WG_OK;
    if (self->is_greeting)
        return self->link ? WG_OK : wg_fail(error, WG_STORAGE, "the connection to PostgreSQL was lost");
    return self->link && wg_pq_is_open(self->link) ? WG_OK : connect_again(sql, error);
}

/* `is_sent` is what libpq has returned. */
static bool expect(wg_postgres *self, int is_sent, awaited answer)
{
    wg_buffer_append(&self->awaited, &answer, sizeof answer);
    if (is_sent && !self->awaited.failed)
        return true;
    if (is_sent)
        wg_fail_memory(&self->failure);
    wg_pq_fail(self->link, NULL, &self->failure);
    hang_up(self);
    return false;
}

/* NULL at the end of a statement's results, or once the connection has broken. */
static PGresult *next_result(wg_postgres *self)
{
    wg_error broken = {0};
    while (self->link && wg_pq.PQisBusy(self->link))
        if (wg_pq_wait(self->link, self->url, &broken) != WG_OK) {
            pass_on(&broken, &self->failure);
            hang_up(self);
        }
    return self->link ? wg_pq.PQgetResult(self->link) : NULL;
}

static bool has_succeeded(wg_postgres *self, const PGresult *result)
{
    ExecStatusType status = wg_pq.PQresultStatus(result);
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_PIPELINE_SYNC)
        return true;
    wg_pq_fail(self->link, result, &self->failure);
    /* Unless the server has spoken, there is no telling which answer comes next. */
    if (status != PGRES_PIPELINE_ABORTED && !wg_pq.PQresultErrorField(result, PG_DIAG_SQLSTATE))
        hang_up(self);
    return false;
}

static void receive(wg_postgres *self, awaited next)
{
    PGresult *result = next_result(self);
    bool is_good = has_succeeded(self, result);
    if (next.kind == PREPARATION && !is_good)
        next.statement->prepared_in = 0;
    if (next.kind == RUN && is_good && next.answer && next.answer->run == next.run)
        next.answer->result = result;
    else
        wg_pq.PQclear(result);
    while (next.kind != SYNC && (result = next_result(self)))
        wg_pq.PQclear(result);
}

static size_t count_awaited(const wg_postgres *self)
{
    return self->awaited.size / sizeof(awaited);
}

static void receive_up_to(wg_postgres *self, size_t first, size_t end)
{
    for (size_t i = first; i < end && self->link; i++)
        receive(self, ((const awaited *)(const void *)self->awaited.data)[i]);
    if (end >= count_awaited(self)) {
        wg_buffer_clear(&self->awaited);
        self->awaited_bytes = 0;
    }
}

static bool send_sync(wg_postgres *self)
{
    return self->link && expect(self, wg_pq.PQpipelineSync(self->link), (awaited){.kind = SYNC});
}

wg_status wg_pipeline_settle(wg_sql *sql, wg_error *error)
{
    wg_postgres *self = sql->postgres;
    if (count_awaited(self) > 0 && send_sync(self))
        receive_up_to(self, 0, count_awaited(self));
    return pass_on(&self->failure, error);
}

wg_status wg_pipeline_send(wg_sql *sql, wg_statement *statement, const wg_parameters *parameters,
                           wg_answer *answer, wg_error *error)
{
    wg_postgres *self = sql->postgres;
    if (count_awaited(self) >= MOST_AWAITED || self->awaited_bytes >= MOST_AWAITED_BYTES)
        wg_pipeline_settle(sql, error);
    if (wg_pipeline_ready(sql, error) != WG_OK)
        return error->status;
    if (statement->prepared_in != sql->session) {
        if (!expect(self,
                    wg_pq.PQsendPrepare(self->link, statement->name, statement->text, parameters->count,
                                        parameters->types),
                    (awaited){.kind = PREPARATION, .statement = statement}))
            return pass_on(&self->failure, error);
        statement->prepared_in = sql->session;
    }
    for (int i = 0; i < parameters->count; i++) {
        self->awaited_bytes += (size_t)parameters->sizes[i];
        self->sent_bytes += parameters->sizes[i];
    }
    answer->run = ++self->runs;
    expect(self,
           wg_pq.PQsendQueryPrepared(self->link, statement->name, parameters->count, parameters->bytes,
                                     parameters->sizes, parameters->formats, 1),
           (awaited){RUN, statement, answer, answer->run});
    return pass_on(&self->failure, error);
}

/* A pipeline takes only one statement at a time. */
wg_status wg_pipeline_script(wg_sql *sql, const char *text, wg_error *error)
{
    wg_postgres *self = sql->postgres;
    if (wg_pipeline_ready(sql, error) != WG_OK || wg_pipeline_settle(sql, error) != WG_OK)
        return error->status;
    if (!wg_pq.PQexitPipelineMode(self->link) || !wg_pq.PQsendQuery(self->link, text))
        has_succeeded(self, NULL);
    for (PGresult *result; (result = next_result(self)); wg_pq.PQclear(result))
        has_succeeded(self, result);
    if (self->link && !wg_pq.PQenterPipelineMode(self->link))
        has_succeeded(self, NULL);
    return pass_on(&self->failure, error);
}

static bool send_word(wg_postgres *self, const char *text)
{
    return self->link && expect(self, wg_pq.PQsendQueryParams(self->link, text, 0, NULL, NULL, NULL, NULL, 1),
                                (awaited){.kind = RUN});
}

/* A writer must see what was committed while it waited for its lock. */
wg_status wg_pipeline_begin(wg_sql *sql, wg_error *error)
{
    wg_postgres *self = sql->postgres;
    assert(error->status != WG_OK || !self->in_transaction);
    if (wg_pipeline_ready(sql, error) == WG_OK)
        self->in_transaction =
            send_word(self, sql->writes ? "BEGIN ISOLATION LEVEL READ COMMITTED"
                                        : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    return pass_on(&self->failure, error);
}

/* The commit goes out with the statements before it. It has certainly not happened if the server has refused
 * one of those. A warning means that the wait for a synchronous standby was cut short. */
static void commit(wg_postgres *self)
{
    if (!wg_pq_is_open(self->link)) {
        wg_fail(&self->failure, WG_STORAGE, "the connection to PostgreSQL was lost");
        hang_up(self);
        return;
    }
    size_t before = count_awaited(self);
    self->was_warned = false;
    if (send_word(self, "COMMIT") && send_sync(self))
        receive_up_to(self, 0, before);
    bool was_refused = self->link && self->failure.status != WG_OK;
    receive_up_to(self, before, count_awaited(self));
    if (self->was_warned)
        wg_fail(&self->failure, WG_STORAGE, "PostgreSQL's synchronous standby may not have it");
    if (self->failure.status != WG_OK && !was_refused) {
        self->failure.status = WG_IN_DOUBT;
        wg_error_prefix(&self->failure, "the change may or may not have been stored: ");
    }
}

wg_status wg_pipeline_end(wg_sql *sql, wg_error *error)
{
    wg_postgres *self = sql->postgres;
    if (!self->in_transaction)
        return error->status;
    if (pass_on(&self->failure, error) == WG_OK && sql->writes)
        commit(self);
    if (pass_on(&self->failure, error) != WG_OK) {
        wg_pipeline_settle(sql, error);
        send_word(self, "ROLLBACK");
        wg_pipeline_settle(sql, error);
        if (self->link && wg_pq.PQtransactionStatus(self->link) != PQTRANS_IDLE)
            hang_up(self);
    } else if (!sql->writes && send_word(self, "COMMIT")) {
        send_sync(self); /* a reader has all that it came for, and need not wait */
    }
    self->in_transaction = false;
    self->failure.status = WG_OK;
    return error->status;
}
