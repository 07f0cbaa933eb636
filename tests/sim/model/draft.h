/* An edit in the making: what its ops do to the features and the ground that the model has. */
#ifndef SIM_DRAFT_H
#define SIM_DRAFT_H

#include "tests/sim/model/model.h"

enum { MOST_CHANGES = 256 };

/* A number that is negative is not given. */
typedef struct edit_op {
    wg_op_type type;
    const char *id; /* of what it makes, once it is committed */
    bool light;     /* an add is a lamp, or else a crate */
    bool moves;
    double position[3];
    int note, secret; /* the lengths of `state` and `private` */
    int64_t if_rev, restore_after_ms;
    const char *asset; /* a name, for an update; or NULL */
    wg_brush brush;    /* a clear has only its outline */
} edit_op;

edit_op op_of(wg_op_type type, const char *id);

static inline bool op_makes_id(const edit_op *one)
{
    return one->type == WG_OP_ADD || one->type == WG_OP_SCULPT || one->type == WG_OP_CLEAR;
}

/* A feature that the edit has looked at. */
typedef struct change {
    version before, entered, now; /* the second is as its last deed left it */
    bool changed;
    bool shifted; /* with the ground, since its last deed */
} change;

typedef struct draft {
    moment when; /* before the edit */
    model *into; /* that takes its deeds; NULL if it is only being judged */
    author by;
    earth earth;
    change changes[MOST_CHANGES];
    size_t count;
} draft;

/* The next edit. There is one draft at a time. */
draft *draft_begin(model *into, author by);
void draft_commit(draft *self);

/* NULL if it has never existed, or cannot be edited. */
change *draft_find(draft *self, const char *id);
clearing *draft_find_clearing(draft *self, const char *id);

/* Each is a deed, which it returns. The first is one without a feature's values. */
deed *draft_note(draft *self, const char *op, const char *id);
deed *draft_enter(draft *self, change *one, const char *op, version next);
deed *draft_set_clearing(draft *self, clearing *one, const char *op, bool lifted);

/* Adds a stroke to the ground, or takes it out. Lists the generated props that it moves under, removed or
 * not, by id, each with what it would be if it followed; and returns their count. */
size_t draft_move_ground(draft *self, const field *stroke, int sign, change *props[MOST_CHANGES],
                         version followed[MOST_CHANGES]);

/* Sorts by id. */
void changes_sort(change **changes, size_t count);

/* How an edit would be answered. */
wg_status draft_judge(moment when, const edit_op *ops, size_t count);

/* The next edit, which must be one that is allowed. */
void draft_commit_ops(model *into, const edit_op *ops, size_t count, author by);

#endif
