/* What a registry remembers of changes to the ground: how far each sample has been moved, and which areas are
 * kept clear. The rules for threads and errors are those of storage/registry.h. */
#ifndef WG_STORAGE_EARTHWORKS_H
#define WG_STORAGE_EARTHWORKS_H

#include "proto/space/outline.h"
#include "storage/registry.h"

/* A block of chunks. Both ends are included. */
typedef struct wg_chunk_block {
    wg_chunk_coord first, last;
} wg_chunk_block;

typedef struct wg_outlines {
    wg_outline *items;
    size_t count;
} wg_outlines;

/* ---- Offsets ---- */

/* How far the samples of one chunk lie above the generated ground. A chunk's last row and column belong to
 * its neighbours, so each sample is kept once and no edge can crack. */
typedef struct wg_offsets {
    wg_chunk_coord at;
    int32_t side;   /* the world's quads along a chunk */
    int32_t *steps; /* side * side, in rows along x; WG_POSITION_STEPS make a metre */
} wg_offsets;

/* The chunks of a block in which players have sculpted or ground is kept, by x and then z. It takes one
 * look-up if there are none in the block's columns. */
wg_status wg_registry_list_sculpted(wg_registry *registry, wg_chunk_block block, wg_arena *arena,
                                    wg_chunk_coord **chunks, size_t *count, wg_error *error);

/* Given `at`, `side` and room for `steps`, fills `steps`: with zeros if the chunk has no offsets. */
wg_status wg_registry_get_offsets(wg_registry *registry, wg_offsets *offsets, wg_error *error);

/* The caller sees to the rest: the revs of the chunks that show these samples, and the stored rows that stand
 * on them. */
wg_status wg_registry_put_offsets(wg_registry *registry, const wg_offsets *offsets, wg_error *error);

/* The `side` that all offsets and strokes have, or 0 if there are none. */
wg_status wg_registry_offsets_side(wg_registry *registry, int32_t *side, wg_error *error);

/* Returns the steps to add to a row's y. */
typedef int32_t wg_row_lifter(void *context, wg_chunk_coord home, const char *source,
                              const wg_placement *row);

/* Lifts a chunk's stored props that stand on terrain, in the current edition. `within` counts from the
 * chunk's corner, and only its rectangle is used. */
wg_status wg_registry_lift_rows(wg_registry *registry, wg_chunk_coord at, const wg_outline *within,
                                wg_row_lifter *lift, void *context, wg_error *error);

typedef struct wg_sculpted_chunk {
    wg_chunk_coord at;
    bool is_undone; /* nothing is left of what players did */
} wg_sculpted_chunk;

/* Up to `most` chunks that players have sculpted, in the order in which they last did. `cursor` starts at 0,
 * and is moved past them. Returns how many. */
size_t wg_registry_sculpted_after(wg_registry *registry, int64_t *cursor, wg_sculpted_chunk *chunks,
                                  size_t most, wg_error *error);

/* ---- Kept ground ----
 *
 * An edition that changes the ground may keep the old in some chunks, and ease it into the new in those
 * around. That takes offsets too. They are part of those above, and last until the ground next changes. */

typedef void wg_kept_ground_visitor(void *context, wg_chunk_coord at, bool kept);

/* Visits the kept chunks and the eased ones. */
wg_status wg_registry_walk_kept_ground(wg_registry *registry, wg_kept_ground_visitor *visit, void *context,
                                       wg_error *error);

/* wg_registry_get_offsets without the players' part. */
wg_status wg_registry_get_kept_offsets(wg_registry *registry, wg_offsets *offsets, wg_error *error);

/* The rectangles of the kept buildings that reach into a chunk. */
wg_status wg_registry_get_kept_yards(wg_registry *registry, wg_chunk_coord at, wg_arena *arena,
                                     wg_outlines *yards, wg_error *error);

/* Makes a chunk a kept or an eased one of the next edition, in place of whatever was prepared for it. */
wg_status wg_registry_prepare_kept_ground(wg_registry *registry, const wg_offsets *offsets, bool kept,
                                          const wg_outlines *yards, wg_error *error);

/* ---- Strokes: what one sculpt has added to the offsets. The history keeps them. ---- */

typedef struct wg_stroke_part {
    wg_chunk_coord at;
    wg_outline bounds;    /* of the samples that it moved */
    const uint8_t *bytes; /* as storage/offset_coding.h has them */
    size_t size;
} wg_stroke_part;

typedef struct wg_stroke {
    wg_stroke_part *parts;
    size_t count;
    bool props_stay;
    int32_t side; /* as in wg_offsets */
} wg_stroke;

/* ---- Clearings: areas in which no generated prop shows ---- */

typedef struct wg_clearing {
    const char *id;
    wg_outline outline;
    int64_t rev; /* of the last edit to make or lift it */
    bool lifted;
} wg_clearing;

/* `owners` holds every chunk whose features may stand in it. */
wg_status wg_registry_put_clearing(wg_registry *registry, const wg_clearing *clearing, wg_chunk_block owners,
                                   wg_error *error);

/* Given `id`, fills in the rest. `rev` stays 0 if there is no such clearing. */
wg_status wg_registry_get_clearing(wg_registry *registry, wg_clearing *clearing, wg_error *error);

/* The outlines of the clearings in force that have this chunk among their owners. */
wg_status wg_registry_clearings_near(wg_registry *registry, wg_chunk_coord at, wg_arena *arena,
                                     wg_outlines *outlines, wg_error *error);

/* The `restore_at_ms` of a feature whose time has come while a clearing keeps it out. */
#define WG_TIMER_HELD INT64_MAX

/* Makes the timers that are held within an outline's bounds due at `at_ms`. */
wg_status wg_registry_release_timers(wg_registry *registry, const wg_outline *outline, int64_t at_ms,
                                     wg_error *error);

/* Whether there are any clearings, even lifted ones. */
wg_status wg_registry_has_clearings(wg_registry *registry, bool *any, wg_error *error);

#endif
