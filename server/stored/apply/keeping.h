/* Which chunks stay as they are under a new definition, and in which the old ground is eased into the new.
 *
 * Both sets only grow, and do not depend on the order in which players' chunks are found. Whatever a growth
 * outdates goes to the worklist. Offsets are worked out when they are needed, so a dry run has them too. */
#ifndef WG_KEEPING_H
#define WG_KEEPING_H

#include "server/stored/apply/easing.h"
#include "server/stored/apply/report.h"
#include "server/stored/apply/worklist.h"

/* Starts zeroed, except for the first fields. It must not move. */
typedef struct wg_keeping {
    wg_apply_report *report;
    wg_worklist *worklist;
    bool keeps_edited;

    bool ground_changed;
    const wg_world *world;
    wg_setup old_setup; /* its world may be NULL, unless `keeps_edited` */
    wg_workspace old;   /* with the registry that it was last lent */
    wg_next_offsets next_offsets;
    wg_table chunks;
    WG_LIST(wg_chunk_coord) inherited; /* kept by the last change of ground, and yet to be kept again */
    wg_arena arena;
} wg_keeping;

/* `workspace` has the new setup, whose world gets its `no_building`. */
void wg_keeping_begin(wg_keeping *keeping, wg_workspace *workspace, const wg_world *old, bool ground_changed,
                      wg_error *error);
void wg_keeping_free(wg_keeping *keeping);

/* Around each step. In between, the workspace reads the offsets that the next edition will have. */
void wg_keeping_enter(wg_keeping *keeping, wg_workspace *workspace);
void wg_keeping_leave(wg_keeping *keeping, wg_workspace *workspace);

/* Keeps one more of the chunks that were kept before. False if none was left. */
bool wg_keeping_inherit(wg_keeping *keeping, wg_error *error);

/* Keeps a chunk in which players have built or sculpted, and the buildings that touch it. Returns whether
 * that was news. */
bool wg_keeping_add(wg_keeping *keeping, wg_chunk_coord at, wg_error *error);

bool wg_keeping_keeps(const wg_keeping *keeping, wg_chunk_coord at);

/* A kept chunk, ready to be prepared: all that the old definition has put there, stored or not. It lasts
 * until the next call. */
wg_status wg_keeping_copy(wg_keeping *keeping, wg_chunk_coord at, wg_chunk *chunk, wg_error *error);

/* Writes the offsets of a chunk that the worklist has given with WG_OUTDATED_GROUND. */
wg_status wg_keeping_prepare_ground(wg_keeping *keeping, wg_chunk_coord at, wg_error *error);

#endif
