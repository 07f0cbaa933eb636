/* An entry for every chunk that is cached, being made or waited for. A chunk that a client merely keeps has
 * one only if there is something to remember of it: an edit, a failure or its lights. */
#ifndef WG_CACHE_H
#define WG_CACHE_H

#include "proto/base/list.h"
#include "proto/base/table.h"
#include "server/live/lights/light_index.h"
#include "server/live/stream/interests.h"

/* A chunk is kept in those encodings that have been asked for. */
typedef enum wg_wire_form { WG_PLAIN, WG_COMPRESSED, WG_WIRE_FORM_COUNT } wg_wire_form;

typedef struct wg_cache_entry {
    wg_chunk_coord at;
    wg_encoded_chunk *encoded[WG_WIRE_FORM_COUNT]; /* or NULL; up to date with the edits published */
    wg_link recency;                               /* in the cache's list while `encoded` may be evicted */
    wg_link waiters;       /* for the cache's users: the entry stays while it has any */
    bool loading;          /* the entry also stays while this is set */
    int64_t rev;           /* of the last edit to touch it since this entry was made */
    int64_t ground_rev;    /* likewise, of the last to change its ground */
    int64_t unpatched_rev; /* and of the last to do so without a patch */
    int64_t retry_ms;      /* its last job failed, and views pass it by until then */
    uint32_t pins;         /* writes that are pending: it stays until they are done */
    bool unstored;         /* its write was given up, so it must be generated again to be stored */
} wg_cache_entry;

typedef struct wg_cache {
    wg_table entries;
    wg_link recency; /* least recently used first */
    size_t max_bytes;
    size_t bytes, pinned_bytes, chunks;
    wg_light_index *lights; /* which keeps a chunk's lights as long as its entry lasts */
    const wg_interest_index *interests;
} wg_cache;

void wg_cache_init(wg_cache *cache, size_t max_bytes, wg_light_index *lights,
                   const wg_interest_index *interests);
void wg_cache_free(wg_cache *cache);

/* NULL if the chunk has no entry. */
wg_cache_entry *wg_cache_find(const wg_cache *cache, wg_chunk_coord at);

/* Finds the entry or makes it. NULL if memory runs out. */
wg_cache_entry *wg_cache_enter(wg_cache *cache, wg_chunk_coord at);

/* Frees the entry if nothing is left in it. Call it after taking something out of one, and when an interest
 * in its chunk has ended. */
void wg_cache_release(wg_cache *cache, wg_cache_entry *entry);

/* Forgets the entry's bytes, in all encodings. */
void wg_cache_drop(wg_cache *cache, wg_cache_entry *entry);

/* Replaces the entry's bytes in one encoding, and takes ownership of them. */
void wg_cache_fill(wg_cache *cache, wg_cache_entry *entry, wg_wire_form encoding, wg_encoded_chunk *encoded);

/* Takes NULL. */
static inline bool wg_cache_has(const wg_cache_entry *entry, wg_wire_form encoding, unsigned parts)
{
    return entry && entry->encoded[encoding] && (parts & ~entry->encoded[encoding]->parts) == 0;
}

void wg_cache_touch(wg_cache *cache, wg_cache_entry *entry);

/* `change` is 1 or -1. */
void wg_cache_pin(wg_cache *cache, wg_cache_entry *entry, int change);

/* Evicts until the cache is within its size, less what it has lent to others. */
void wg_cache_trim(wg_cache *cache, size_t lent_bytes);

void wg_cache_evict_unstored(wg_cache *cache);

/* Forgets the bytes of every entry. No entry may be pinned. */
void wg_cache_empty(wg_cache *cache);

#endif
