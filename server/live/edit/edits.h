/* Requests that change the world. Each is answered later, unless it leaves a failure in `call`. */
#ifndef WG_EDITS_H
#define WG_EDITS_H

#include "server/live/edit/undo_scope.h"
#include "server/live/edit/writes.h"

typedef enum wg_op_type {
    WG_OP_ADD,
    WG_OP_UPDATE,
    WG_OP_REMOVE,
    WG_OP_RESTORE,
    WG_OP_SCULPT,
    WG_OP_CLEAR
} wg_op_type;

/* By type, and ending with NULL. */
extern const char *const wg_op_names[];

enum {
    WG_GIVES_POSITION = 1,
    WG_GIVES_ROTATION = 2,
    WG_GIVES_SCALE = 4,
    WG_GIVES_STATE = 8,
    WG_GIVES_PRIVATE = 16
};

typedef struct wg_op {
    wg_op_type type;
    wg_feature values; /* `id`; for an add, `rule` or `asset`; for an update, perhaps `asset`; and what
                          `gives` names */
    unsigned gives;
    int64_t if_rev;           /* or -1 */
    int64_t restore_after_ms; /* or -1 */
    wg_brush brush;           /* a sculpt's; a clear has only its `outline` */
} wg_op;

typedef struct wg_edit {
    const wg_op *ops;
    size_t count;
    const char *actor;
    const char *key;   /* or NULL */
    const char *owner; /* of the key */
} wg_edit;

typedef struct wg_revert {
    wg_undo_scope scope;
    int64_t since_rev, since_ms; /* edits from both on are undone */
    bool dry_run;
    const char *actor; /* who reverts */
} wg_revert;

void wg_editor_edit(wg_editor *editor, wg_incoming call, const wg_edit *edit);
void wg_editor_revert(wg_editor *editor, wg_incoming call, const wg_revert *revert);

#endif
