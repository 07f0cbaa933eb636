/* The ops that change the ground, and what they do to the props that stand on it. */
#ifndef WG_GROUND_OPS_H
#define WG_GROUND_OPS_H

#include "server/live/edit/changeset.h"

/* Both return the new id, or NULL. `index` is the op's place in its edit. */
const char *wg_sculpt(wg_changeset *set, const wg_brush *brush, size_t index);
const char *wg_clear(wg_changeset *set, const wg_outline *outline, size_t index);

/* Whether an id is of the kind that wg_clear gives. */
bool wg_is_clearing_id(const char *id);

/* Lifts a clearing or puts it back, with an entry whose id and values it fills in. */
void wg_set_clearing(wg_changeset *set, wg_clearing_change *change, wg_history_entry entry, bool lifted);

/* Moves the ground back by a sculpt's stroke. Props follow it, with no entry in the history, except for
 * those that are named in `staying`. */
void wg_undo_stroke(wg_changeset *set, const wg_stroke *stroke, const char *const *staying, size_t count);

/* Whether the outline, grown by `margin` metres, lies wholly in the area. */
bool wg_player_area_holds_outline(const wg_player_area *area, const wg_outline *outline, double margin);

#endif
