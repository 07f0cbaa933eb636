/* The chunks of which something must be prepared for the next edition, or prepared again: players have
 * sculpted there since, or begun a base nearby. */
#ifndef WG_WORKLIST_H
#define WG_WORKLIST_H

#include "proto/base/list.h"
#include "server/stored/reading/workspace.h"

/* What is out of date, as bits. */
enum { WG_OUTDATED_FEATURES = 1, WG_OUTDATED_GROUND = 2 };

/* It must not move. */
typedef struct wg_worklist {
    wg_table chunks; /* all that were ever in it */
    wg_link queue;
    size_t count;      /* of the queue */
    size_t round_left; /* a round deals with those that were waiting when it began */
    int rounds;        /* since it was last empty */
    wg_arena arena;
} wg_worklist;

void wg_worklist_init(wg_worklist *worklist);
void wg_worklist_free(wg_worklist *worklist);

void wg_worklist_add(wg_worklist *worklist, wg_chunk_block block, unsigned outdated, wg_error *error);

/* Adds the features that may stand in a block. Those of its neighbours may overhang it. */
void wg_worklist_add_features_on(wg_worklist *worklist, wg_chunk_block block, wg_error *error);

/* Notes that a chunk's features are up to date. Returns whether the chunk was ever in the worklist. */
bool wg_worklist_cross_off(wg_worklist *worklist, wg_chunk_coord at);

/* Takes out the chunk that has waited longest. False if there is none. */
bool wg_worklist_take(wg_worklist *worklist, wg_chunk_coord *at, unsigned *outdated);

/* Whether it is empty, or players have refilled it so often that it would never be. */
bool wg_worklist_has_settled(const wg_worklist *worklist);

#endif
