/* How two versions of a chunk differ, rule by rule. */
#ifndef WG_CHUNK_DIFFERENCE_H
#define WG_CHUNK_DIFFERENCE_H

#include "server/stored/reading/workspace.h"

typedef struct wg_rule_difference {
    const char *rule;
    uint64_t added, removed;
    uint64_t moved; /* the same id with another position, rotation, scale or asset */
} wg_rule_difference;

/* Starts zeroed, and adds up over many chunks. It lists only rules that differ, by name. */
typedef struct wg_difference {
    wg_rule_difference *rules;
    size_t count;
    wg_arena arena; /* the caller frees it, and checks whether it has failed */
} wg_difference;

/* Returns whether they differ. Either may be an empty chunk. */
bool wg_difference_add(wg_difference *difference, const wg_chunk *before, const wg_chunk *after);

/* The stored features that the definition gives a chunk on today's ground, whatever rows it has. They go to
 * `arena`. */
wg_status wg_generate_afresh(wg_workspace *workspace, wg_chunk_coord at, wg_arena *arena, wg_chunk *chunk,
                             wg_error *error);

#endif
