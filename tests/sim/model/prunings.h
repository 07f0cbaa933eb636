/* Checks what leaves the history, and that the rest of the `edits` view is the model's. */
#ifndef SIM_PRUNINGS_H
#define SIM_PRUNINGS_H

#include "tests/sim/model/model.h"

#include <sqlite3.h>

typedef struct prune_ask {
    int64_t before_unix_ms;
    int64_t sent_rev;
    size_t sent_prunings; /* the model's count then */
    int64_t last_rev;     /* that it may drop: INT64_MAX until its answer says */
} prune_ask;

typedef struct prunings {
    int64_t keep_ms; /* or 0 */
    prune_ask **asks;
    size_t ask_count;
} prunings;

/* Notes a request that is being sent. It lasts as long as the model. */
prune_ask *prunings_add(prunings *self, model *world, int64_t before_unix_ms);

/* Marks the deeds that the view has lost, each of which must have been due. The model has all its edits. */
void prunings_follow(const prunings *self, model *world, sqlite3 *database, int64_t now_ms);

/* Checks an answer. */
void prunings_answered(prune_ask *ask, const model *world, int64_t rev, int64_t dropped);

/* Each row has the values of its deed, and no state is stored that none uses. */
void prunings_audit(const model *world, sqlite3 *database);

#endif
