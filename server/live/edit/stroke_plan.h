/* Works out which of an actor's sculpts a revert will undo.
 *
 * A sculpt goes whole, with all that it did to props, or not at all. So it stays if a later one that stays
 * has moved any of its samples, or if an entry that stays lies on top of one of its props. */
#ifndef WG_STROKE_PLAN_H
#define WG_STROKE_PLAN_H

#include "proto/base/table.h"
#include "server/live/edit/undo_scope.h"
#include "server/world/definition/lists.h"
#include "storage/history.h"

/* Someone's entry that lies on top of the actor's. */
typedef struct wg_conflict {
    const char *actor, *op; /* NULL if there is none */
    int64_t rev;
} wg_conflict;

typedef struct wg_sculpt_verdict {
    const char *id;
    int64_t number; /* of its entry. Those of its props follow at once */
    wg_stroke stroke;
    WG_LIST(const char *) props; /* by id */
    wg_conflict conflict;        /* the sculpt is undone unless it has a conflict */
} wg_sculpt_verdict;

typedef struct wg_stroke_plan {
    wg_undo_scope scope;
    int64_t since_ms;
    int64_t after;      /* the number of the last entry that is too old */
    size_t most;        /* sculpts and props to undo, and conflicts to list */
    size_t most_chunks; /* to change. One sculpt may pass both limits */
    int32_t side;       /* the world's quads along a chunk */

    /* The rest starts zeroed. */
    WG_LIST(wg_sculpt_verdict) verdicts; /* newest first */
    size_t undone_count, prop_count, chunk_count;
    bool more;       /* a limit has left older ones unjudged */
    wg_table undone; /* by the number of their entry */
    wg_table chunks, props;
    wg_arena arena;
} wg_stroke_plan;

/* Inside a transaction. */
wg_status wg_stroke_plan_make(wg_stroke_plan *plan, wg_registry *registry, wg_error *error);

static inline bool wg_stroke_plan_undoes(const wg_stroke_plan *plan, int64_t number)
{
    return wg_table_get(&plan->undone, (uint64_t)number) != NULL;
}

/* Whether an entry after the number `newest` may have changed a verdict. */
bool wg_stroke_plan_is_outdated(const wg_stroke_plan *plan, int64_t newest, wg_registry *registry,
                                wg_error *error);

void wg_stroke_plan_free(wg_stroke_plan *plan);

#endif
