/* Where chunks come from: the cache, and the jobs that fill it. One job serves everyone who waits for its
 * chunk. */
#ifndef WG_CHUNK_SUPPLY_H
#define WG_CHUNK_SUPPLY_H

#include "server/live/stream/storing.h"

typedef struct wg_chunk_supply wg_chunk_supply;

/* The outcome of a chunk's job. Unless the job failed, was abandoned or was overtaken by an edit, the entry
 * has its bytes. */
typedef struct wg_chunk_arrival {
    wg_cache_entry *entry;
    const wg_error *error;
    wg_encoded_chunk *chunk; /* or NULL */
    wg_wire_form encoding;
    bool outdated; /* an edit that it lacks has been published, so it is not cached, and lasts only for the
                      call */
    wg_chunk_lights **lights; /* of an outdated chunk, for whoever takes them; NULL without `features` */
    uint64_t requester;       /* as given to wg_chunk_supply_request */
    int64_t spent_us;
    bool is_new; /* nobody had explored the chunk */
} wg_chunk_arrival;

static inline bool wg_arrival_has(const wg_chunk_arrival *arrival, wg_wire_form encoding, unsigned parts)
{
    return arrival->chunk && arrival->encoding == encoding && (parts & ~arrival->chunk->parts) == 0;
}

typedef struct wg_chunk_supply_options {
    const wg_live_base *base;
    wg_cache *cache;
    wg_storing *storing;
    wg_light_index *lights;
    void (*on_arrival)(void *context, const wg_chunk_arrival *arrival);
    void *context;
} wg_chunk_supply_options;

typedef struct wg_supply_figures {
    uint64_t generated, loaded, cancelled, outdated;
    int64_t rev; /* of the last edit that has been published */
} wg_supply_figures;

/* NULL if memory runs out. Free it only when none of its jobs is out. */
wg_chunk_supply *wg_chunk_supply_new(const wg_chunk_supply_options *options);
void wg_chunk_supply_free(wg_chunk_supply *supply);

wg_supply_figures wg_chunk_supply_figures(const wg_chunk_supply *supply);

/* Starts a job for an entry, which must not be loading. The job brings `parts`, the ground, and the parts
 * that are cached now. If they are all cached plain, it compresses those bytes. False if memory runs out. */
bool wg_chunk_supply_request(wg_chunk_supply *supply, wg_cache_entry *entry, wg_wire_form encoding,
                             unsigned parts, uint64_t requester);

/* Call it when an interest or a waiter has left the entry. If nobody is left, the job is dropped unless it
 * has begun, and the entry released. */
void wg_chunk_supply_abandon(wg_chunk_supply *supply, wg_cache_entry *entry);

/* Whether a job is loading the entry, and no edit to its chunk has been published since that began. */
bool wg_chunk_supply_is_current(const wg_chunk_supply *supply, const wg_cache_entry *entry);

/* Call it as an edit is published. The bytes of its chunks are dropped rather than patched: holders get the
 * delta, and the next newcomer pays one load. */
void wg_chunk_supply_invalidate(wg_chunk_supply *supply, const wg_delta *delta);

#endif
