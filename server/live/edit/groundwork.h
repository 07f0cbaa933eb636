/* What one edit does to the ground, until it is written: offsets, clearings, and the chunks that show them.
 * Like the changeset that owns it, it does nothing once `error` holds a failure. */
#ifndef WG_GROUNDWORK_H
#define WG_GROUNDWORK_H

#include "server/live/base/delta.h"
#include "server/live/edit/brush.h"
#include "storage/history.h"

/* A clearing that the edit has looked at. */
typedef struct wg_clearing_change {
    wg_clearing before, now;
} wg_clearing_change;

typedef struct wg_groundwork {
    wg_workspace *writer;
    wg_arena *arena; /* holds what outlasts the edit */
    wg_error *error;
    wg_earthworks before, now;
    wg_table chunks;    /* all that could have a feature on the ground that it changes */
    size_t chunk_count; /* how many of `chunks` may look different */
    WG_LIST(wg_clearing_change *) clearings;
    bool released_timers; /* set by writing: some are due at once */
} wg_groundwork;

wg_groundwork wg_groundwork_begin(wg_workspace *writer, wg_arena *arena, wg_error *error);
void wg_groundwork_end(wg_groundwork *work);

/* The chunks whose heights, apron or generated features may lie in a rectangle. They go to `arena`. */
typedef WG_LIST(wg_chunk_coord) wg_owners;
wg_owners wg_groundwork_owners(wg_groundwork *work, const wg_rect *rect, wg_arena *arena);

/* Call it for ground that is about to be read from `now`, or moved. */
void wg_groundwork_survey(wg_groundwork *work, const wg_rect *rect);

/* Moves each sample of a block by its `steps`, which are in rows along x. `stroke`, unless it is NULL, gets
 * the parts that record this. */
void wg_groundwork_move(wg_groundwork *work, const wg_sample_block *block, const int32_t *steps,
                        wg_stroke *stroke);

/* The clearing as the edit so far has left it. NULL, and WG_NOT_FOUND, if it never existed. */
wg_clearing_change *wg_groundwork_find_clearing(wg_groundwork *work, const char *id);

/* WG_LIMIT if there is no room for one more clearing there. */
void wg_groundwork_check_room(wg_groundwork *work, const wg_outline *outline);

/* Adds a clearing that does not exist yet: it counts as lifted. WG_LIMIT if there is no room for it. */
wg_clearing_change *wg_groundwork_create_clearing(wg_groundwork *work, const char *id,
                                                  const wg_outline *outline);

void wg_groundwork_set_clearing(wg_groundwork *work, wg_clearing_change *change, bool lifted, int64_t rev);

/* Writes it all, and lifts the stored rows that stand on ground that has moved. `out`, which has room for
 * `chunk_count`, gets the chunks that look different, without features. Returns their count. */
size_t wg_groundwork_write(wg_groundwork *work, int64_t timer_ms, wg_delta_chunk *out);

#endif
