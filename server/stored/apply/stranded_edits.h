/* Goes through the added and edited features, and finds those that a new definition strands. One that is
 * edited meanwhile comes again at the end, so it catches up with them. */
#ifndef WG_STRANDED_EDITS_H
#define WG_STRANDED_EDITS_H

#include "server/stored/apply/chunk_pass.h"

/* Starts zeroed, except for the first fields. */
typedef struct wg_stranded_edits {
    wg_apply_report *report;
    wg_chunk_pass *chunks; /* which has caught up, before each step */
    int64_t first_rev;     /* the world's, when that began */

    int64_t cursor;
    wg_table stranded; /* of wg_stranded, by the hash of their id */
    size_t noted;      /* how many of the report's have had their new ground written */
    wg_arena page;
} wg_stranded_edits;

/* Goes on for a few features. The workspace has the new setup. Returns true if none was left, or on failure.
 */
bool wg_stranded_edits_step(wg_stranded_edits *pass, wg_workspace *workspace, wg_error *error);

/* Once it has caught up for the last time: fills in the report. */
void wg_stranded_edits_end(wg_stranded_edits *pass, wg_workspace *workspace, wg_error *error);

/* Once the definition is applied: records the new ground under a few features, so that they are not reported
 * again. Returns true if none is left. */
bool wg_stranded_edits_note_ground(wg_stranded_edits *pass, wg_workspace *writer, wg_error *error);

void wg_stranded_edits_free(wg_stranded_edits *pass);

#endif
