/* What a revert should do, worked out from docs/protocol.md over the model's whole list of deeds. */
#ifndef SIM_UNDOING_H
#define SIM_UNDOING_H

#include "tests/sim/model/draft.h"

enum { MOST_UNDONE = 256 };

typedef struct revert_ask {
    const char *culprit; /* a name */
    int64_t since_rev, since_unix_ms;
    bool dry_run;
} revert_ask;

/* Each list has the indices of deeds. */
typedef struct undoing {
    size_t sculpts[MOST_UNDONE]; /* that are undone, newest first */
    size_t sculpt_count;
    size_t staying[MOST_UNDONE]; /* sculpts with something on top, likewise */
    size_t staying_count;
    size_t earliest[MOST_UNDONE]; /* of each run that is undone */
    size_t count;
    size_t prop_count; /* the first so many of those are of the sculpts' props */
    size_t conflicts[MOST_UNDONE];
    size_t conflict_count;
    bool more;
} undoing;

/* As of a rev, and of a count of prunings. `most` is the limit `revert_features`. */
undoing undoing_of(const model *world, const revert_ask *ask, size_t most, int64_t rev, size_t prunings);

/* Makes it the next edit. */
void undoing_commit(model *world, const undoing *plan, author by);

#endif
