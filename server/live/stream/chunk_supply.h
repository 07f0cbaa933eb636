/* Where chunks come from: the cache, and the jobs that fill it. One job serves everyone who waits for its
 * chunk. */
#ifndef WG_CHUNK_SUPPLY_H
#define WG_CHUNK_SUPPLY_H

#include "server/live/stream/storing.h"

typedef struct wg_chunk_supply wg_chunk_supply;

/* A job has ended. Unless it failed or was abandoned, the entry has its bytes. */
typedef struct wg_chunk_arrival {
    wg_cache_entry *entry;
    const wg_error *error;
    uint64_t requester; /* as it was given */
    bool is_new;        /* nobody had explored the chunk */
} wg_chunk_arrival;

typedef struct wg_chunk_supply_options {
    const wg_live_base *base;
    wg_cache *cache;
    wg_storing *storing;
    wg_light_index *lights;
    void (*on_arrival)(void *context, const wg_chunk_arrival *arrival);
    void *context;
} wg_chunk_supply_options;

typedef struct wg_supply_figures {
    uint64_t generated, loaded, cancelled;
    int64_t rev; /* of the last edit that has been published */
} wg_supply_figures;

/* NULL if memory runs out. When it is freed no job is out. */
wg_chunk_supply *wg_chunk_supply_new(const wg_chunk_supply_options *options);
void wg_chunk_supply_free(wg_chunk_supply *supply);

wg_supply_figures wg_chunk_supply_figures(const wg_chunk_supply *supply);

/* Starts a job for an entry that is not loading. False if memory runs out. */
bool wg_chunk_supply_request(wg_chunk_supply *supply, wg_cache_entry *entry, wg_encoding encoding,
                             unsigned layers, uint64_t requester);

/* Someone has lost interest. If nobody is left, the job is dropped unless it has begun, and the entry
 * released. */
void wg_chunk_supply_abandon(wg_chunk_supply *supply, wg_cache_entry *entry);

/* An edit is being published. The bytes of its chunks are dropped rather than patched: holders get the delta,
 * and the next newcomer pays one load. */
void wg_chunk_supply_invalidate(wg_chunk_supply *supply, const wg_delta *delta);

#endif
