/* Keeps the model in step with the daemon. The history tells it in which order edits were committed, when
 * and by whom, and nothing else: what each edit does, it takes from the request. */
#ifndef SIM_LEDGER_H
#define SIM_LEDGER_H

#include "tests/sim/model/prunings.h"
#include "tests/sim/model/undoing.h"

#include <sqlite3.h>

enum { MOST_OPS = 3 };

/* The clock jumps by whole days, and no run lasts one, so each of its readings still tells the true time. */
#define START_MS INT64_C(1700000000000)
#define DAY_MS INT64_C(86400000)

static inline int64_t true_time(int64_t unix_ms)
{
    return START_MS + ((unix_ms - START_MS) % DAY_MS + DAY_MS) % DAY_MS;
}

/* One request, of `edit` or `revert`; a retry is another. So that the history shows which was committed, no
 * two that may yet be have the same actor, or revert the same. */
typedef struct edit {
    edit_op ops[MOST_OPS];
    size_t count;
    revert_ask revert;       /* in place of ops, if it has a culprit */
    const char *actor;       /* a name; by default its number */
    const char *owner, *key; /* names; the key may be NULL */
    uint64_t digest;         /* of its ops as they were sent */
    size_t line;             /* the number of the connection that sent it */
    int64_t sent_rev, sent_ms;
    size_t sent_prunings;

    size_t number;
    int64_t rev; /* once it is committed */
    bool refused;
    bool in_doubt;    /* the disk failed it, and there has been no commit or restart since */
    bool recovered;   /* it was not in the database until a restart */
    bool idle;        /* it was answered, and had nothing to do */
    int64_t lost_rev; /* that it had, until a backup was restored */
    int64_t day;      /* by the clock: when it was sent, and then when it was committed */
} edit;

typedef struct ledger {
    model model;
    prunings prunings;
    size_t most_reverted;
    int64_t last_at_ms;   /* of the latest edit */
    int64_t started_ms;   /* the daemon */
    int64_t acknowledged; /* the highest rev that any client has been answered with */
    bool opening;         /* what is found now was recovered from the database's log */
    edit **edits;
    size_t edit_count;
    sqlite3 *database;
    sqlite3_stmt *news;
} ledger;

/* It is open while the daemon is. Opening finds all that had been committed still there. `unix_ms` is the
 * clock's reading, here and below. */
void ledger_open(ledger *self, const char *path, int64_t unix_ms);
void ledger_close(ledger *self);

/* Holds the database's write lock, as an admin's program might, or lets it go. */
void ledger_lock(ledger *self, bool locked);
bool ledger_is_locked(const ledger *self);

/* Notes an edit that is being sent. The copy lasts as long as the model. */
edit *ledger_add(ledger *self, const edit *sent);

/* Whether a request may have this actor, or revert this one. */
bool ledger_actor_is_free(const ledger *self, const char *actor);
bool ledger_culprit_is_free(const ledger *self, const char *culprit);

/* Gives the model what has been committed since the last call. */
void ledger_follow(ledger *self, int64_t unix_ms);

/* Each checks an answer. The first returns the edit whose result it must be: itself, or the first with its
 * key. */
const edit *ledger_accepted(ledger *self, edit *answered);
void ledger_refused(ledger *self, edit *answered, moment when, wg_status status);

/* Checks the rev with which a revert is answered, and returns the rev at which it must have been planned. */
int64_t ledger_reverted(ledger *self, edit *answered, int64_t rev);

/* The daemon has stopped, and its database has become this backup; and then, it has started at this rev. */
void ledger_restore(ledger *self, const model *backup);
void ledger_skip_to(ledger *self, int64_t rev);

bool ledger_has_definition(const ledger *self, const wg_world *world);
bool ledger_has_chunk(const ledger *self, wg_chunk_coord at);

/* The views `chunks`, `features`, `edits` and `sculpts` say what the model does. */
void ledger_audit(const ledger *self);

#endif
