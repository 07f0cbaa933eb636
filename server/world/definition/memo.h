/* Remembers what has been worked out from a definition. Entries never change, are counted, and are made once
 * while other threads wait. Those that nobody holds are dropped, the least recently used first, to keep
 * within a number of bytes. Any thread may call any of this. */
#ifndef WG_MEMO_H
#define WG_MEMO_H

#include <stddef.h>
#include <stdint.h>

typedef struct wg_memo wg_memo;
typedef struct wg_memo_entry wg_memo_entry;

typedef struct wg_memo_key {
    const void *kind;
    int32_t x, z;
    uint32_t variant;
} wg_memo_key;

/* In the order in which they are dropped. An entry keeps the highest that it was ever acquired for. */
typedef enum wg_memo_use {
    WG_MEMO_STEP,  /* needed only to build other entries */
    WG_MEMO_CHEAP, /* quick to build again from the results */
    WG_MEMO_RESULT,
    WG_MEMO_USES,
} wg_memo_use;

typedef struct wg_memo_stats {
    size_t entries, bytes;
    uint64_t hits, builds, evictions;
} wg_memo_stats;

/* NULL if memory runs out. */
wg_memo *wg_memo_create(size_t most_bytes);

/* No call may be under way. Entries that are still held last until they are released. NULL is ignored. */
void wg_memo_destroy(wg_memo *memo);

/* Returns the entry's value, made with wg_memo_alloc, or NULL if memory runs out. No lock is held meanwhile,
 * so it may acquire other entries, provided that none of those needs this one. */
typedef const void *wg_memo_builder(const void *context, wg_memo_key key, wg_memo_entry *entry);

/* Finds or builds an entry, and holds it for the caller. NULL if memory runs out. */
wg_memo_entry *wg_memo_acquire(wg_memo *memo, wg_memo_key key, wg_memo_use use, wg_memo_builder *build,
                               const void *context);
const void *wg_memo_value(const wg_memo_entry *entry);
void wg_memo_release(wg_memo_entry *entry);

/* For a builder: zeroed room for `count` items, which lasts as long as the entry. NULL if memory runs out. */
void *wg_memo_alloc(wg_memo_entry *entry, size_t count, size_t item_size);

wg_memo_stats wg_memo_stats_of(wg_memo *memo);

#endif
