/* What the world should be, at every rev: generated chunks under a list of all that edits have made. It has
 * no cache, no jobs and no SQL, and shares none of the daemon's code for edits. */
#ifndef SIM_MODEL_H
#define SIM_MODEL_H

#include "server/live/edit/edits.h"
#include "tests/sim/worlds.h"

/* A number that is negative is not given. */
typedef struct edit_op {
    wg_op_type type;
    const char *id; /* of an add, once it is committed */
    bool light;     /* an add is a lamp, or else a crate */
    bool moves;
    double position[3];
    int note, secret; /* the lengths of `state` and `private` */
    int64_t if_rev, restore_after_ms;
} edit_op;

edit_op op_of(wg_op_type type, const char *id);

/* A feature from the edit at `is.rev` until the one at `until`. */
typedef struct version {
    thing is;
    size_t secret;
    bool removed;
    bool follows; /* it was removed where it was generated */
    /* A timer may go off from the first on, and must by the second. They differ after a crash that has hidden
     * a jump of the clock. */
    int64_t restore_at_ms, restore_by_ms;
    int64_t until;
} version;

/* Who made an edit, and when: in true time, which all the model's other times are in, and by the clock. */
typedef struct author {
    const char *actor; /* a name */
    bool is_timer;
    int64_t at_ms, unix_ms;
} author;

/* One op that has taken effect. */
typedef struct deed {
    int64_t rev;
    author by;
    const char *op; /* a name */
    version before, after;
    int64_t undone_at; /* the rev from which reverts do not see it, or INT64_MAX */
    size_t pruned_at;  /* the count of prunings from which it is gone, or SIZE_MAX */
} deed;

typedef struct touch {
    int64_t rev;
    wg_chunk_coord at;
} touch;

typedef struct model {
    definition *definition; /* the latest */
    int64_t rev;
    version *versions;
    size_t version_count;
    touch *touches; /* by rev */
    size_t touch_count;
    deed *deeds;
    size_t deed_count;
    size_t prunings; /* how many times deeds have left the history */
    wg_arena arena;
} model;

/* The world as of one rev. A slow reader may still be in an earlier definition. */
typedef struct moment {
    const model *model;
    definition *definition;
    int64_t rev;
} moment;

moment model_now(const model *self);

/* False if it has never existed, or cannot be edited. */
bool model_find(moment when, const char *id, version *found);

/* The rev of the last edit to have touched a chunk. */
int64_t model_chunk_rev(moment when, wg_chunk_coord at);

/* Appends the chunk's things to `out`. */
void model_snapshot(moment when, wg_chunk_coord at, wg_buffer *out);

/* How an edit would be answered. */
wg_status model_judge(moment when, const edit_op *ops, size_t count);

/* The next edit, which must be one that is allowed. */
void model_commit(model *self, const edit_op *ops, size_t count, author by);

/* The two parts of an edit at the model's rev: an op in the history, and the outcome for a feature. */
deed *model_add_deed(model *self, author by, const char *op, version before, version after);
void model_replace(model *self, version before, version after);

void model_reload(model *self, definition *next);

/* From now on each timer may go off `early_ms` sooner, and must by `late_ms` later, which may be negative. */
void model_shift_timers(model *self, int64_t early_ms, int64_t late_ms);

/* A copy that only model_restore may use, which takes the model back to it. */
model model_back_up(model *self);
void model_restore(model *self, const model *backup);

/* Whether a removed feature is due back. */
bool model_has_timer_due(const model *self, int64_t now_ms);

#endif
