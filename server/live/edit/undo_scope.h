/* Whose edits a revert is about. */
#ifndef WG_UNDO_SCOPE_H
#define WG_UNDO_SCOPE_H

#include "storage/history.h"

#include <stdlib.h>
#include <string.h>

typedef struct wg_undo_scope {
    const char *actor;
    const int64_t *revs; /* rising. If there are any, the actor's other edits count as someone else's */
    size_t rev_count;
} wg_undo_scope;

static inline int wg_compare_revs(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static inline bool wg_undo_scope_holds(const wg_undo_scope *scope, const wg_history_row *row)
{
    return strcmp(row->actor, scope->actor) == 0 &&
           (scope->rev_count == 0 ||
            bsearch(&row->rev, scope->revs, scope->rev_count, sizeof row->rev, wg_compare_revs));
}

#endif
