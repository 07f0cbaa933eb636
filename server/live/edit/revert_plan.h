/* Works out what a revert will undo.
 *
 * For each feature, a revert undoes the actor's latest unbroken run of entries. Entries that lie under
 * someone else's are left, and reported. Undone entries and reverts drop out of later reverts' view of the
 * history, so several actors can be peeled off one after another. A clearing counts as a feature.
 *
 * Sculpts are judged first. The props of an undone sculpt are always undone with it, and the entries that a
 * staying sculpt has caused break a run. */
#ifndef WG_REVERT_PLAN_H
#define WG_REVERT_PLAN_H

#include "proto/limits.h"
#include "server/live/edit/stroke_plan.h"
#include "server/world/definition/world.h"

/* What is to become of one feature. Numbers are those of entries in the history. */
typedef struct wg_verdict {
    const char *id;
    int64_t first;  /* the actor's first entry that is asked about */
    int64_t newest; /* the newest entry that has been looked at */

    int64_t earliest; /* of the run, or 0 if there is none */
    bool existed;     /* before the run */
    bool altered;     /* the run has an update that no sculpt has caused */
    bool of_sculpt;   /* it is a prop of a sculpt that goes */

    wg_conflict conflict; /* none if the run reaches `first` */
} wg_verdict;

typedef struct wg_revert_plan {
    wg_undo_scope scope;
    int64_t since_rev, since_ms;
    const wg_world *world;
    const wg_limits *limits;

    /* The rest starts zeroed. */
    bool is_made;
    wg_stroke_plan sculpts;
    size_t most;           /* features to undo */
    wg_verdict **verdicts; /* by `first`. Any after the last that may be undone show that there are more */
    size_t count;
    size_t run_count;
    int64_t rev;                     /* the world's */
    int64_t newest;                  /* entry of the history */
    int64_t cursor;                  /* the actor's entries up to this one have verdicts */
    int64_t epoch, history_removals; /* of a shared registry, when it was made */
    wg_table by_id;
    wg_arena arena;
} wg_revert_plan;

/* Makes the plan, inside a transaction. Called again it brings the plan up to date, at the cost of only the
 * entries that have been added. This daemon may have reverted or pruned nothing in between. If another has,
 * the plan is made anew. */
wg_status wg_revert_plan_update(wg_revert_plan *plan, wg_registry *registry, wg_error *error);

void wg_revert_plan_free(wg_revert_plan *plan);

#endif
