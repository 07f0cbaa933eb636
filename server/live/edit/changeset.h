/* One edit while the writer builds it. Nothing is written until all its changes have been accepted, so a
 * refusal leaves no trace and needs no rollback. */
#ifndef WG_CHANGESET_H
#define WG_CHANGESET_H

#include "proto/base/table.h"
#include "server/live/base/delta.h"
#include "server/stored/finder.h"
#include "storage/history.h"

/* One feature that the edit has looked at. */
typedef struct wg_change {
    wg_edited before, now;
    bool changed;
} wg_change;

typedef struct wg_changeset {
    wg_workspace *writer;
    wg_finder finder;
    wg_arena *arena; /* holds all that is made here, the delta too */
    wg_error *error;
    wg_table changes; /* by the hash of their id */
    wg_history_edit history;
} wg_changeset;

/* Inside the writer's transaction. Like the registry, these do nothing once `error` holds a failure. */
wg_changeset wg_changeset_begin(wg_workspace *writer, const char *actor, wg_clocks at, wg_arena *arena,
                                wg_error *error);

/* The feature as the edit so far has left it. NULL, and WG_NOT_FOUND, if it never existed. */
wg_change *wg_changeset_find(wg_changeset *set, const char *id);

/* A feature that does not exist yet: it counts as removed until it is set. */
wg_change *wg_changeset_create(wg_changeset *set, const char *id);

/* Makes `next` the feature's new form, and notes it in the history as `op`. Of `next` it takes the feature,
 * `removed` and `restore_at_ms`, and works out the rest. */
void wg_changeset_set(wg_changeset *set, wg_change *change, const char *op, wg_edited next);

/* Fails with WG_LIMIT if the changes bring more features into a chunk than it may hold. */
void wg_changeset_check_room(wg_changeset *set);

/* Writes the changes, if there are any and nothing has failed. It ends every set, failed or not. */
wg_delta wg_changeset_write(wg_changeset *set);

#endif
