/* What the world should be, at every rev: generated chunks under a list of all that edits have made. It has
 * no cache, no jobs and no SQL, and shares none of the daemon's code for edits. */
#ifndef SIM_MODEL_H
#define SIM_MODEL_H

#include "server/live/edit/edits.h"
#include "tests/sim/model/earth.h"

/* A feature from the edit at `since` until the one at `until`. */
typedef struct version {
    thing is;
    size_t secret;
    bool removed;
    bool follows; /* it has only followed the ground, or was removed where it was generated */
    /* A timer may go off from the first on, and must by the second. They differ after a crash that has hidden
     * a jump of the clock. */
    int64_t restore_at_ms, restore_by_ms;
    int64_t since, until; /* the first is past `is.rev` if the ground has moved under what is removed */
    size_t forgotten_in;  /* the epoch from which it is unedited again, or SIZE_MAX */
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
    int64_t undone_at;   /* the rev from which reverts do not see it, or INT64_MAX */
    size_t pruned_at;    /* the count of prunings from which it is gone, or SIZE_MAX */
    bool has_values;     /* those of a feature. Otherwise it has only `after.is.id` and `before.removed` */
    size_t cause;        /* the index of the sculpt whose doing it is, or SIZE_MAX */
    const field *stroke; /* of a sculpt that moved anything; or NULL */
    bool props_stay;
} deed;

/* Each kind concerns more clients than the one before. */
typedef enum touch_kind { OF_FEATURES, OF_GROUND, OF_CLEARING } touch_kind;

typedef struct touch {
    int64_t rev;
    wg_chunk_coord at;
    touch_kind kind;
} touch;

/* The ground from one edit on. */
typedef struct stratum {
    earth earth;
    int64_t rev;
    const struct stratum *below;
} stratum;

/* A change of definition. */
typedef struct era {
    size_t epoch;
    int64_t rev;
    const struct era *earlier;
} era;

typedef struct model {
    definition *definition; /* the latest */
    int64_t rev;
    const stratum *ground; /* the latest of each, or NULL */
    const era *era;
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
    size_t epoch;
} moment;

moment model_now(const model *self);

bool version_holds(const version *self, moment when);

const earth *model_earth(moment when);

/* A stored row as it is generated, on the sculpted ground. False if there is none. */
bool model_generated(moment when, const char *id, thing *found);

/* Whether a clearing keeps a feature from being generated, or restored by a timer. */
bool model_keeps_out(moment when, const thing *one);

/* False if it has never existed, or cannot be edited. */
bool model_find(moment when, const char *id, version *found);

/* The rev of the last edit to have touched a chunk. */
int64_t model_chunk_rev(moment when, wg_chunk_coord at);

/* Whether an edit after one rev, and up to another, has touched it in this way or a later one. */
bool model_was_touched(const model *self, wg_chunk_coord at, touch_kind least, int64_t after, int64_t last);

/* Appends the chunk's things to `out`. */
void model_snapshot(moment when, wg_chunk_coord at, wg_buffer *out);

/* The parts of an edit. All but the first belong to the model's rev. */
deed *model_add_deed(model *self, deed done);
void model_replace(model *self, version before, version after);
void model_touch(model *self, wg_chunk_coord at, touch_kind kind);
void model_set_earth(model *self, const earth *next);

void model_reload(model *self, definition *next, size_t epoch);

/* From now on each timer may go off `early_ms` sooner, and must by `late_ms` later, which may be negative. */
void model_shift_timers(model *self, int64_t early_ms, int64_t late_ms);

/* A copy that only model_restore may use, which takes the model back to it. */
model model_back_up(model *self);
void model_restore(model *self, const model *backup);

/* Whether a removed feature is due back. */
bool model_has_timer_due(const model *self, int64_t now_ms);

#endif
