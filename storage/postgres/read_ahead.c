#include "storage/postgres/read_ahead.h"

#include "storage/postgres/gathering.h"

#include <string.h>

typedef struct wg_question_batch {
    struct wg_question_batch *older;
    wg_gathered_rows unsent;
    wg_answer answer;
} question_batch;

typedef struct early_answer {
    struct early_answer *same_topic;
    const question_batch *batch;
    int64_t question;
    const wg_statement *statement;
    struct early_value {
        const char *bytes; /* NULL for NULL */
        int size;
    } values[];
} early_answer;

static bool is_same_question(const early_answer *early, const wg_statement *statement,
                             const wg_parameters *parameters)
{
    bool same = early->statement == statement;
    for (int i = 0; same && i < parameters->count; i++)
        same = early->values[i].bytes && parameters->bytes[i] &&
               early->values[i].size == parameters->sizes[i] &&
               memcmp(early->values[i].bytes, parameters->bytes[i], (size_t)parameters->sizes[i]) == 0;
    return same;
}

static const early_answer *find(const wg_read_ahead *self, uint64_t topic, const wg_statement *statement,
                                const wg_parameters *parameters)
{
    const early_answer *early = wg_table_get(&self->by_topic, topic);
    while (early && !is_same_question(early, statement, parameters))
        early = early->same_topic;
    return early;
}

bool wg_read_ahead_recall(const wg_read_ahead *self, uint64_t topic, wg_statement *statement,
                          const wg_parameters *parameters)
{
    const early_answer *early = topic ? find(self, topic, statement, parameters) : NULL;
    if (!early || !early->batch->answer.run)
        return false;
    statement->answer = &early->batch->answer;
    statement->question = early->question;
    return true;
}

/* NULL if memory runs out. */
static question_batch *batch_for(wg_read_ahead *self, const wg_statement *for_many)
{
    question_batch *batch = self->newest;
    for (; batch && batch->unsent.statement; batch = batch->older)
        if (batch->unsent.statement == for_many)
            return batch;
    batch = wg_arena_zeroed(&self->arena, 1, sizeof *batch);
    if (batch) {
        batch->older = self->newest;
        self->newest = batch;
    }
    return batch;
}

void wg_read_ahead_add(wg_read_ahead *self, uint64_t topic, const wg_statement *statement,
                       wg_statement *for_many, const wg_parameters *parameters)
{
    if (find(self, topic, statement, parameters))
        return;
    early_answer *early =
        wg_arena_zeroed(&self->arena, 1, sizeof *early + (size_t)parameters->count * sizeof *early->values);
    question_batch *batch = early ? batch_for(self, for_many) : NULL;
    if (!batch)
        return;
    wg_gathered_rows_add(&batch->unsent, for_many, parameters);
    early->same_topic = wg_table_get(&self->by_topic, topic);
    early->batch = batch;
    early->question = (int64_t)batch->unsent.count;
    early->statement = statement;
    for (int i = 0; i < parameters->count; i++)
        if (parameters->bytes[i])
            early->values[i] = (struct early_value){
                wg_arena_copy(&self->arena, parameters->bytes[i], (size_t)parameters->sizes[i], 1),
                parameters->sizes[i]};
    wg_table_put(&self->by_topic, topic, early);
}

void wg_read_ahead_send(wg_sql *sql, wg_error *error)
{
    for (question_batch *batch = sql->postgres->read_ahead->newest; batch && batch->unsent.statement;
         batch = batch->older)
        wg_gathered_rows_send(sql, &batch->unsent, &batch->answer, error);
}

static int64_t question_of(const PGresult *result, int row)
{
    const char *bytes = wg_pq.PQgetvalue(result, row, wg_pq.PQnfields(result) - 1);
    return (int64_t)wg_get_big_endian((const uint8_t *)bytes, sizeof(int64_t));
}

static int first_row_from(const PGresult *result, int64_t question)
{
    int low = 0;
    for (int high = wg_pq.PQntuples(result); low < high;) {
        int middle = low + (high - low) / 2;
        if (question_of(result, middle) < question)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool wg_read_ahead_step(wg_statement *statement)
{
    const PGresult *result = statement->answer->result;
    statement->row = statement->row < 0 ? first_row_from(result, statement->question) : statement->row + 1;
    return statement->row < wg_pq.PQntuples(result) &&
           question_of(result, statement->row) == statement->question;
}

void wg_read_ahead_forget(wg_read_ahead *self, uint64_t topic)
{
    if (topic == 0)
        wg_table_free(&self->by_topic);
    else
        wg_table_remove(&self->by_topic, topic);
}

void wg_read_ahead_free(wg_read_ahead *self)
{
    for (question_batch *batch = self->newest; batch; batch = batch->older) {
        wg_gathered_rows_drop(&batch->unsent);
        wg_pq.PQclear(batch->answer.result);
    }
    wg_table_free(&self->by_topic);
    wg_arena_free(&self->arena);
    *self = (wg_read_ahead){0};
}
