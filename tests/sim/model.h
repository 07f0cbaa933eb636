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
    int64_t restore_at_ms;
    int64_t until;
} version;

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
void model_commit(model *self, const edit_op *ops, size_t count, int64_t at_ms);

void model_reload(model *self, definition *next);

/* Whether a removed feature is due back. */
bool model_has_timer_due(const model *self, int64_t now_ms);

#endif
