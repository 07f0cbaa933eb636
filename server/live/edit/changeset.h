/* One edit while the writer builds it. Nothing is written until all its changes have been accepted, so a
 * refusal leaves no trace and needs no rollback. */
#ifndef WG_CHANGESET_H
#define WG_CHANGESET_H

#include "proto/base/table.h"
#include "server/live/base/delta.h"
#include "server/live/edit/groundwork.h"
#include "server/stored/reading/id_lookup.h"

/* One feature that the edit has looked at. */
typedef struct wg_change {
    wg_edited before, now;
    wg_edited entered; /* as the history has it so far */
    bool changed;
    bool shifted;      /* since it was last entered there */
    bool ground_moved; /* beneath it */
} wg_change;

typedef struct wg_changeset {
    wg_workspace *writer;
    wg_id_lookup lookup;
    wg_arena *arena; /* holds all that is made here, the delta too */
    wg_error *error;
    wg_table changes; /* by the hash of their id */
    wg_groundwork ground;
    wg_history_edit history;
    size_t samples_sculpted, features_on_ground; /* toward their limits */
} wg_changeset;

/* Inside the writer's transaction. Like the registry, these do nothing once `error` holds a failure. */
wg_changeset wg_changeset_begin(wg_workspace *writer, const char *actor, wg_clocks at, wg_arena *arena,
                                wg_error *error);

/* The feature as the edit so far has left it. NULL, and WG_NOT_FOUND, if it never existed. */
wg_change *wg_changeset_find(wg_changeset *set, const char *id);

/* The same, but a feature that never existed gives NULL with no failure. */
wg_change *wg_changeset_find_if_any(wg_changeset *set, const char *id);

/* Adds a feature that does not exist yet: it counts as removed until it is set. */
wg_change *wg_changeset_create(wg_changeset *set, const char *id);

/* Makes `next` the feature's new form, and notes it in the history as `op`. Of `next` it takes the feature,
 * `removed`, `restore_at_ms` and a `follows_generator` that is true, and works out the rest. */
void wg_changeset_set(wg_changeset *set, wg_change *change, const char *op, wg_edited next);

/* wg_changeset_set with a whole history entry in place of the op. It fills in the entry's id and values. */
void wg_changeset_enter(wg_changeset *set, wg_change *change, wg_history_entry entry, wg_edited next);

/* Whether a removed feature, once restored, is as if it had never been edited, and so follows the generator.
 */
bool wg_changeset_returns_as_generated(wg_changeset *set, const wg_edited *removed);

/* Moves a feature up or down with no entry in the history. A feature that is not removed must get an entry
 * later. */
void wg_changeset_shift(wg_change *change, wg_edited next);

/* Adds an entry about something that is no feature. */
void wg_changeset_note(wg_changeset *set, wg_history_entry entry);

/* Fails with WG_LIMIT if the changes bring more features into a chunk than it may hold. */
void wg_changeset_check_room(wg_changeset *set);

/* Writes the changes, if there are any and nothing has failed. Call it to end every changeset, failed or
 * not. */
wg_delta wg_changeset_write(wg_changeset *set);

#endif
