/* The tiles that all clients share: their bytes, the jobs that make them, and which of them edits have
 * outdated.
 *
 * Tiles are not kept in step with deltas. An edit only marks them, and a while later those that are held are
 * made again. So however busy a place is, its tiles are made once in that while. */
#ifndef WG_TILE_CACHE_H
#define WG_TILE_CACHE_H

#include "proto/tile.h"
#include "server/live/base/base.h"
#include "server/live/base/delta.h"

/* That while. A tile that could not be made is tried again after as long. */
enum { WG_TILE_REVIEW_MS = 2000 };

typedef struct wg_tile_cache wg_tile_cache;

/* There is one for every tile that is cached, being made, or of interest to a client. */
typedef struct wg_tile_entry {
    wg_tile_coord at;
    wg_link interests; /* for the cache's users: the entry stays while it has any */
    bool failed;       /* its last job did, and it gets no other until its review */

    /* The rest is the cache's own. */
    wg_encoded_tile *encoded[2]; /* plain and compressed, or NULL */
    int64_t ground_rev;          /* no later edit has changed its ground */
    int64_t features_rev;        /* nor its features */
    struct wg_tile_job *job;     /* or NULL */
    wg_link in_recency, in_reviews;
    int64_t review_ms;
} wg_tile_entry;

typedef struct wg_tile_cache_options {
    const wg_live_base *base;
    /* A job has ended, which took `spent_us` for `requester`. Unless it failed, the entry has its bytes. */
    void (*on_made)(void *context, wg_tile_entry *entry, uint64_t requester, int64_t spent_us);
    /* It is time to replace the copies that edits have outdated, or to try again. */
    void (*on_review)(wg_tile_entry *entry);
    void *context;
} wg_tile_cache_options;

typedef struct wg_tile_cache_figures {
    uint64_t bytes, tiles, made;
} wg_tile_cache_figures;

/* NULL if memory runs out. When it is freed no job is out, and no entry has interests. */
wg_tile_cache *wg_tile_cache_new(const wg_tile_cache_options *options);
void wg_tile_cache_free(wg_tile_cache *cache);

/* For a new definition, while no job is out: forgets all bytes. */
void wg_tile_cache_reset(wg_tile_cache *cache, int64_t rev);

wg_tile_cache_figures wg_tile_cache_get_figures(const wg_tile_cache *cache);

/* Finds the entry or makes it. NULL if memory runs out. */
wg_tile_entry *wg_tile_cache_enter(wg_tile_cache *cache, wg_tile_coord at);

/* Whoever has lost interest calls this. If nobody is left, the entry's job is dropped unless it has begun,
 * and the entry is freed unless it has bytes. */
void wg_tile_cache_leave(wg_tile_cache *cache, wg_tile_entry *entry);

/* The entry's bytes, if it has them with these layers. They count as used. They may be outdated, but then the
 * entry has a review coming. */
wg_encoded_tile *wg_tile_cache_get(wg_tile_cache *cache, wg_tile_entry *entry, bool compressed,
                                   unsigned layers);

/* Starts a job for an entry that has none. False if memory runs out. */
bool wg_tile_cache_request(wg_tile_cache *cache, wg_tile_entry *entry, bool compressed, unsigned layers,
                           uint64_t requester);

/* Whether these layers, as made at `rev`, lack an edit. */
bool wg_tile_is_outdated(const wg_tile_entry *entry, unsigned layers, int64_t rev);

/* An edit is being published. */
void wg_tile_cache_note(wg_tile_cache *cache, const wg_delta *delta);

/* The rev of the last. */
int64_t wg_tile_cache_rev(const wg_tile_cache *cache);

/* The first holds the reviews that are due, and the second gives the milliseconds until the next. */
void wg_tile_cache_review(wg_tile_cache *cache);
int64_t wg_tile_cache_wait_ms(const wg_tile_cache *cache);

/* Evicts until it has at most so many bytes. */
void wg_tile_cache_trim(wg_tile_cache *cache, size_t most_bytes);

#endif
