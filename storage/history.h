/* What a registry remembers of edits besides their outcome: when they were made, what each did, and what it
 * was answered. The rules for threads and errors are those of storage/registry.h. */
#ifndef WG_HISTORY_H
#define WG_HISTORY_H

#include "storage/earthworks.h"

/* ---- Clocks ---- */

/* One instant on three clocks. The system's can jump, so the other two measure all spans of time. */
typedef struct wg_clocks {
    int64_t unix_ms;
    int64_t served_ms; /* runs only while the world is served; keys and the history age by it */
    int64_t timer_ms;  /* also counts the time between, as far as the system's clock tells */
} wg_clocks;

/* The latest instant that was recorded, or zeros. A world without edits has no use for clocks, and records
 * none. */
wg_status wg_registry_get_clocks(wg_registry *registry, wg_clocks *clocks, wg_error *error);
wg_status wg_registry_put_clocks(wg_registry *registry, const wg_clocks *clocks, wg_error *error);

/* ---- Writing the history ---- */

enum { WG_UNDOES_NOTHING = -1 };

/* One op, or what it has done to one more feature. */
typedef struct wg_history_entry {
    const char *op;
    const char *id;
    const wg_feature *before, *after;     /* NULL where the feature did not exist */
    const char *before_text, *after_text; /* JSON in their place, for what is no feature */
    /* For a revert, the number of the earliest entry that it undoes, or WG_UNDOES_NOTHING. */
    int64_t undoes;
    const wg_stroke *stroke; /* a sculpt's. An entry that undoes the sculpt has it too, and drops it */
    bool by_sculpt;          /* it is the doing of the last entry with a stroke */
} wg_history_entry;

typedef struct wg_history_edit {
    int64_t rev;
    wg_clocks at;
    const char *actor;
    bool by_timer; /* the daemon made it, whatever `actor` says */
    wg_history_entry *entries;
    size_t count;
} wg_history_edit;

/* Adds an edit's entries to the history. It also makes the edit's rev the world's, and records its time. */
wg_status wg_registry_add_history(wg_registry *registry, const wg_history_edit *edit, wg_error *error);

/* ---- Reading it. Reverts, and the entries that they undid, are left out. ---- */

/* An entry without its values. Its text lasts until the visitor returns. */
typedef struct wg_history_row {
    int64_t number; /* rises with each entry */
    int64_t rev, at_ms;
    const char *id, *actor, *op;
    bool by_timer;
    bool existed;  /* the feature existed before this entry */
    int64_t cause; /* the entry of the sculpt whose doing it is, or 0 */
} wg_history_row;

/* It returns whether to go on, and may start a walk of another kind. */
typedef bool wg_history_visitor(void *context, const wg_history_row *row);

/* The number of the newest entry from before that rev, or 0. */
wg_status wg_registry_history_before(wg_registry *registry, int64_t rev, int64_t *number, wg_error *error);

/* The entries after the number `after`, oldest first. */
wg_status wg_registry_walk_history(wg_registry *registry, int64_t after, wg_history_visitor *visit,
                                   void *context, wg_error *error);

/* The same for the entries that an actor made at or after a Unix time. The daemon's timers are no actor. */
wg_status wg_registry_walk_actor(wg_registry *registry, const char *actor, int64_t since_ms, int64_t after,
                                 wg_history_visitor *visit, void *context, wg_error *error);

/* Of that actor's entries, the sculpts that have moved any ground, newest first. */
wg_status wg_registry_walk_sculpts(wg_registry *registry, const char *actor, int64_t since_ms, int64_t after,
                                   wg_history_visitor *visit, void *context, wg_error *error);

/* The stroke of the sculpt whose entry this is. */
wg_status wg_registry_get_stroke(wg_registry *registry, int64_t number, wg_arena *arena, wg_stroke *stroke,
                                 wg_error *error);

typedef bool wg_stroke_visitor(void *context, const wg_history_row *row, const wg_stroke_part *part);

/* The sculpts that have moved a chunk's samples, between the numbers `after` and `before`, newest first. */
wg_status wg_registry_walk_strokes(wg_registry *registry, wg_chunk_coord at, int64_t after, int64_t before,
                                   wg_stroke_visitor *visit, void *context, wg_error *error);

/* A feature's entries, newest first, down to the number `first`. */
wg_status wg_registry_walk_feature(wg_registry *registry, const char *id, int64_t first,
                                   wg_history_visitor *visit, void *context, wg_error *error);

/* The feature as it was before an entry or, if it did not exist then, after it. */
wg_status wg_registry_history_values(wg_registry *registry, int64_t number, wg_arena *arena,
                                     wg_feature *feature, wg_error *error);

/* ---- Receipts: what an edit with a `key` was answered ---- */

typedef struct wg_receipt {
    const char *owner; /* the token's name */
    const char *key;
    int64_t served_ms;
    uint64_t digest;       /* of its ops */
    const uint8_t *result; /* msgpack */
    size_t result_size;
} wg_receipt;

/* A key is promised a day, from a reply that comes a little after its receipt. */
enum { WG_RECEIPT_LIFE_MS = 25 * 3600 * 1000 };

/* Given `owner` and `key`, fills in the rest. `result` stays NULL if there is no such receipt. */
wg_status wg_registry_get_receipt(wg_registry *registry, wg_arena *arena, wg_receipt *receipt,
                                  wg_error *error);

/* Stores a receipt. It also forgets a few receipts whose life is over, more than it adds. */
wg_status wg_registry_add_receipt(wg_registry *registry, const wg_receipt *receipt, wg_error *error);

/* ---- Pruning ---- */

/* Drops old entries, but none that follows a kept one of its feature, and receipts whose life is over. */
typedef struct wg_pruning {
    int64_t before_ms;
    bool by_age;       /* `before_ms` is on the served clock, and not the system's */
    int64_t served_ms; /* now */
    size_t batch_rows; /* how many entries, and receipts, one batch looks at */

    /* These start zeroed. */
    int64_t rev;    /* the world's at the first batch; later edits are kept */
    int64_t cursor; /* the last entry that was looked at */
    int64_t dropped;
    bool done;
} wg_pruning;

/* A few milliseconds' work. */
enum { WG_PRUNE_BATCH_ROWS = 512 };

/* Runs one batch, in a transaction of its own that may pass the cap. A failure leaves `pruning` as it was. */
wg_status wg_registry_prune(wg_registry *writer, wg_pruning *pruning, wg_error *error);

#endif
