/* What a registry is made of. The statements in this folder serve both back ends; each of those supplies the
 * rest as a wg_backend. */
#ifndef WG_SQL_REGISTRY_H
#define WG_SQL_REGISTRY_H

#include "storage/history.h"
#include "storage/sql/names.h"
#include "storage/upkeep.h"

/* What this release writes, with either back end. Each schema.sql has its tables. */
enum { WG_DATABASE_FORMAT = 2 };

typedef struct wg_backend wg_backend;

/* The one row of `counters`. A back end that locks it for a transaction holds it here meanwhile, and writes
 * it once, before the commit. */
typedef struct wg_held_counters {
    bool is_held, has_changed;
    int64_t rev;
    wg_clocks clocks;
} wg_held_counters;

/* What lineage.c and journal.c keep for a shared registry. */
typedef struct wg_fence {
    int64_t epoch;   /* that transactions expect, or 0 */
    char server[64]; /* what tells this server from its standbys and copies, as read in `session` */
    int64_t session;
    int64_t running_in; /* the session that holds a listener's lock, or 0 */
} wg_fence;

/* Fails unless the epoch is the one that is expected. */
wg_status wg_registry_check_fence(wg_registry *registry, wg_error *error);

typedef struct wg_expectations {
    struct wg_expectation *first;
    wg_arena arena;
} wg_expectations;

/* The first member of each back end's own struct. */
struct wg_registry {
    const wg_backend *backend;
    wg_sql sql;
    wg_name_cache names;
    wg_held_counters counters;
    wg_fence fence;
    wg_expectations expectations;
    int64_t claimed_in; /* the session that has the claim of storage/claim.h, or 0 */
};

/* Of a row of stored_chunks. The + keeps the planner to one search for each chunk. */
#define IS_CURRENT " +edition IN (0, (SELECT number FROM current_edition)) "

/* Stands for the number of the row that has just been added to stored_chunks, which a server need then not be
 * asked for. */
enum { WG_NEWEST_CHUNK = 0 };

/* How generated features are kept: a row for each, or arrays. `number` is that of a row of stored_chunks. */
typedef struct wg_placement_store {
    /* Adds all the chunk's batches to `chunk`, in any order. */
    void (*read)(wg_registry *registry, int64_t number, wg_arena *arena, wg_chunk *chunk, wg_error *error);
    /* Returns the number of the slot's batch type, or 0 if the slot is empty. */
    int64_t (*read_slot)(wg_registry *registry, const wg_slot_id *slot, wg_placement *row, wg_error *error);
    /* Stores the WG_BATCH_NEW batches, but for those of some rules. `number` may be WG_NEWEST_CHUNK. */
    void (*insert)(wg_registry *registry, int64_t number, const wg_chunk *chunk, const char *except_rules,
                   wg_error *error);
    /* As wg_registry_lift_rows. */
    void (*lift)(wg_registry *registry, wg_chunk_coord at, const wg_outline *within, wg_row_lifter *lift,
                 void *context, wg_error *error);
} wg_placement_store;

/* What a registry is known to have none of, so that no chunk need be asked about it. */
typedef struct wg_absences {
    bool no_sculpting, no_kept_ground, no_clearings;
} wg_absences;

wg_absences wg_registry_absences(wg_registry *registry, wg_error *error);

/* Each does what its namesake in storage/registry.h or storage/upkeep.h promises. */
struct wg_backend {
    size_t size; /* of its struct, which `open` is given zeroed. `close` follows even if that fails */
    wg_status (*open)(wg_registry *registry, const char *name, wg_access access, wg_error *error);
    void (*close)(wg_registry *registry);
    wg_status (*begin)(wg_registry *registry, wg_error *error);
    wg_status (*end)(wg_registry *registry, wg_error *error);
    const wg_placement_store *placements;

    wg_status (*measure)(wg_registry *registry, wg_registry_size *size, wg_error *error);
    void (*set_cap)(wg_registry *writer, int64_t bytes);
    wg_status (*lift_cap)(wg_registry *writer, wg_error *error);
    wg_status (*check)(wg_registry *registry, wg_error *error);
    wg_absences (*absences)(wg_registry *registry, wg_error *error); /* optional */

    /* Only a shared back end has these, of storage/sql/signals.h. */
    wg_status (*announce)(wg_registry *writer, wg_error *error);
    bool (*await)(wg_registry *reader, int wake, int timeout_ms, wg_error *error);
};

/* A program without libpq has a wg_postgres_backend that only refuses to open. */
extern const wg_backend wg_sqlite_backend, wg_postgres_backend;

/* Starts the query for a feature's latest entry in the history. */
wg_query wg_query_last_entry(wg_sql *sql, const char *id, wg_error *error);

/* Adds an empty batch of that type to a chunk that is being read. NULL after a failure. */
wg_batch *wg_add_stored_batch(wg_registry *registry, int64_t type, wg_arena *arena, wg_chunk *chunk,
                              wg_error *error);

#endif
