/* What the daemons that share a registry tell each other: which world it is, and what each commit did to it.
 * The rules for threads and errors are those of storage/registry.h. Unless noted, these are only for a
 * registry that is shared. */
#ifndef WG_JOURNAL_H
#define WG_JOURNAL_H

#include "storage/registry.h"

/* ---- Epochs ---- */

/* Within an epoch the definition stays the same, and each rev means one thing. */
typedef struct wg_lineage {
    int64_t world;      /* random and positive, and the same for ever */
    int64_t epoch;      /* likewise random; 0 until the first has begun */
    int64_t definition; /* the definition's number, which is the epoch with which it came */
    bool has_moved;     /* the epoch began on another server or in other tables, so revs may have been lost */
    int64_t history_removals; /* how often entries have been taken out of the history */
} wg_lineage;

/* All zeros unless the registry is shared. */
wg_status wg_registry_get_lineage(wg_registry *registry, wg_lineage *lineage, wg_error *error);

typedef enum wg_epoch_cause {
    WG_NEW_DEFINITION, /* it is given a new number */
    WG_LOST_REVS,      /* the rev moves beyond them, as it does whatever the cause if the world has moved */
} wg_epoch_cause;

/* Call it in the writer's transaction. It does nothing unless the registry is shared. */
wg_status wg_registry_begin_epoch(wg_registry *writer, wg_epoch_cause cause, wg_error *error);

/* From now on wg_registry_begin is WG_BUSY unless this is still the epoch. 0 expects none, as at first. */
void wg_registry_expect_epoch(wg_registry *registry, int64_t epoch);

/* Call it in each transaction that reverts or prunes. It does nothing unless the registry is shared. */
wg_status wg_registry_note_history_removal(wg_registry *writer, wg_error *error);

/* ---- The journal ---- */

/* What one commit did. An epoch's first entry has no bytes. */
typedef struct wg_journal_entry {
    int64_t end;  /* about how many bytes the journal has ever had, up to and with this entry */
    int64_t mark; /* tells it from any other entry that has had this `end`, and was lost or rolled back */
    int64_t rev;  /* the world's, afterwards */
    const uint8_t *bytes;
    size_t size;
} wg_journal_entry;

typedef struct wg_journal_reading {
    wg_lineage lineage; /* read after the entries, so none is from a later epoch */
    wg_journal_entry *entries;
    size_t count;
} wg_journal_reading;

/* Reads the last entry whose end is at most `end`, without its bytes, and then all later ones. */
wg_status wg_registry_read_journal(wg_registry *registry, int64_t end, wg_arena *arena,
                                   wg_journal_reading *reading, wg_error *error);

/* Adds an entry after the last, whose `end` it comes with, and moves that on. Old entries are dropped, but
 * never those within `keep_bytes` before it. Listeners get a hint when the transaction commits. */
wg_status wg_registry_add_to_journal(wg_registry *writer, wg_journal_entry *entry, int64_t keep_bytes,
                                     wg_error *error);

/* 60 random bits. */
int64_t wg_registry_random(wg_registry *registry, wg_error *error);

/* ---- Who is there ---- */

/* If any daemon is listening, how long ago the clocks were recorded, by the database's own; otherwise -1. */
wg_status wg_registry_running_ms(wg_registry *registry, int64_t *since_ms, wg_error *error);

/* Listens, outside a transaction, until a hint comes that the journal has grown, the descriptor `wake` can be
 * read or the time is up. Returns whether there was a hint. A new connection counts as one. */
bool wg_registry_await_journal(wg_registry *reader, int wake, int timeout_ms, wg_error *error);

#endif
