/* Keeps the model in step with the daemon. The database's public views tell it in which order edits were
 * committed, and nothing else: what each edit does, it takes from the request. */
#ifndef SIM_LEDGER_H
#define SIM_LEDGER_H

#include "tests/sim/model.h"

#include <sqlite3.h>

enum { MOST_OPS = 3 };

/* One request. Its `actor` is its number, so a retry is another. */
typedef struct edit {
    edit_op ops[MOST_OPS];
    size_t count;
    const char *owner, *key; /* names; the key may be NULL */
    uint64_t digest;         /* of its ops as they were sent */
    size_t line;             /* the number of the connection that sent it */
    int64_t sent_rev, sent_ms;

    size_t number;
    int64_t rev; /* once it is committed */
    bool refused;
} edit;

typedef struct ledger {
    model model;
    int64_t acknowledged; /* the highest rev that any client has been answered with */
    edit **edits;
    size_t edit_count;
    sqlite3 *database;
    sqlite3_stmt *news;
} ledger;

/* It is open while the daemon is. Opening finds all that had been committed still there. */
void ledger_open(ledger *self, const char *path, int64_t now_ms);
void ledger_close(ledger *self);

/* Holds the database's write lock, as an admin's program might, or lets it go. */
void ledger_lock(ledger *self, bool locked);
bool ledger_is_locked(const ledger *self);

/* Notes an edit that is being sent. The copy lasts as long as the model. */
edit *ledger_add(ledger *self, const edit *sent);

/* Gives the model what has been committed since the last call. */
void ledger_follow(ledger *self, int64_t now_ms);

/* Each checks an answer. The first returns the edit whose result it must be: itself, or the first with its
 * key. */
const edit *ledger_accepted(ledger *self, edit *answered);
void ledger_refused(ledger *self, edit *answered, definition *under, wg_status status);

bool ledger_has_definition(const ledger *self, const wg_world *world);
bool ledger_has_chunk(const ledger *self, wg_chunk_coord at);

/* The views `chunks` and `features` say what the model does. */
void ledger_audit(const ledger *self);

#endif
