#include "server/world/definition/memo.h"

#include "proto/base/hash.h"
#include "proto/base/list.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { FIRST_BUCKETS = 1024, PASSED_OVER_IN_EACH = 8 };

typedef struct piece {
    struct piece *next;
    _Alignas(16) unsigned char bytes[];
} piece;

struct wg_memo_entry {
    wg_memo_key key;
    const void *value;     /* NULL while it is being built */
    atomic_size_t holders; /* the memo is one. It rises only under the mutex */
    piece *pieces;
    size_t bytes;
    wg_memo_entry *next_in_bucket;
    wg_memo_use use;
    wg_link by_use;
};

/* The finished entries of one use. */
typedef struct queue {
    wg_link by_use; /* the least recently used first */
    size_t bytes;
} queue;

struct wg_memo {
    size_t most_bytes;
    pthread_mutex_t mutex; /* guards all below */
    pthread_cond_t build_ended;
    queue queues[WG_MEMO_USES];
    wg_memo_stats stats;
    wg_memo_entry **buckets;
    size_t bucket_count;
};

wg_memo *wg_memo_create(size_t most_bytes)
{
    wg_memo *memo = malloc(sizeof *memo);
    wg_memo_entry **buckets = memo ? calloc(FIRST_BUCKETS, sizeof(wg_memo_entry *)) : NULL;
    if (!buckets) {
        free(memo);
        return NULL;
    }
    *memo = (wg_memo){.most_bytes = most_bytes, .buckets = buckets, .bucket_count = FIRST_BUCKETS};
    pthread_mutex_init(&memo->mutex, NULL);
    pthread_cond_init(&memo->build_ended, NULL);
    for (size_t use = 0; use < WG_MEMO_USES; use++)
        wg_list_init(&memo->queues[use].by_use);
    return memo;
}

void wg_memo_release(wg_memo_entry *entry)
{
    if (atomic_fetch_sub(&entry->holders, 1) > 1)
        return;
    for (piece *part = entry->pieces, *next; part; part = next) {
        next = part->next;
        free(part);
    }
    free(entry);
}

static void release_all(wg_link *entries)
{
    for (wg_link *link; (link = wg_list_pop(entries));)
        wg_memo_release(WG_OWNER(link, wg_memo_entry, by_use));
}

void wg_memo_destroy(wg_memo *memo)
{
    if (!memo)
        return;
    for (size_t use = 0; use < WG_MEMO_USES; use++)
        release_all(&memo->queues[use].by_use);
    pthread_cond_destroy(&memo->build_ended);
    pthread_mutex_destroy(&memo->mutex);
    free(memo->buckets);
    free(memo);
}

/* The pointer to the key's entry, or to the NULL that ends its bucket. */
static wg_memo_entry **place_of(wg_memo *memo, wg_memo_key key)
{
    uint64_t hash = wg_hash_number(wg_hash_number((uintptr_t)key.kind, key.variant), wg_pair(key.x, key.z));
    wg_memo_entry **place = &memo->buckets[hash & (memo->bucket_count - 1)];
    for (; *place; place = &(*place)->next_in_bucket) {
        wg_memo_key other = (*place)->key;
        if (other.kind == key.kind && other.x == key.x && other.z == key.z && other.variant == key.variant)
            break;
    }
    return place;
}

/* A table that is no larger than need be stays in the processor's cache. Without memory it stays as it is. */
static void double_buckets(wg_memo *memo)
{
    wg_memo_entry **old = memo->buckets, **larger = calloc(2 * memo->bucket_count, sizeof(wg_memo_entry *));
    if (!larger)
        return;
    memo->buckets = larger;
    memo->bucket_count *= 2;
    for (size_t i = 0; i < memo->bucket_count / 2; i++) {
        for (wg_memo_entry *entry; (entry = old[i]);) {
            old[i] = entry->next_in_bucket;
            entry->next_in_bucket = NULL;
            *place_of(memo, entry->key) = entry;
        }
    }
    free(old);
}

/* Of a full memo, steps may keep a sixteenth and cheap entries a sixth. One result can take a hundred times
 * its size in steps, so in one queue a few visits to new land would drop the results that all other viewers
 * are using. If the chosen queue seems to have only held entries, the next has its turn. */
static queue *queue_to_shorten(wg_memo *memo, size_t passed)
{
    static const size_t shares[] = {[WG_MEMO_STEP] = 16, [WG_MEMO_CHEAP] = 6};
    size_t use = 0;
    while (use < WG_MEMO_RESULT && memo->queues[use].bytes <= memo->most_bytes / shares[use])
        use++;
    use += passed / PASSED_OVER_IN_EACH;
    while (memo->queues[use % WG_MEMO_USES].bytes == 0)
        use++;
    return &memo->queues[use % WG_MEMO_USES];
}

/* Moves entries to `dropped` until the rest fit. One that is held would free nothing, and is likely to be
 * asked for again, so it counts as just used. Where many are held, the next call goes on from there. */
static void make_room(wg_memo *memo, wg_link *dropped)
{
    for (size_t passed = 0;
         passed / PASSED_OVER_IN_EACH < WG_MEMO_USES && memo->stats.bytes > memo->most_bytes;) {
        queue *from = queue_to_shorten(memo, passed);
        wg_memo_entry *entry = WG_OWNER(from->by_use.next, wg_memo_entry, by_use);
        bool held = atomic_load(&entry->holders) > 1;
        wg_list_push(held ? &from->by_use : dropped, &entry->by_use);
        passed += held;
        if (held)
            continue;
        *place_of(memo, entry->key) = entry->next_in_bucket;
        from->bytes -= entry->bytes;
        memo->stats.entries--;
        memo->stats.bytes -= entry->bytes;
        memo->stats.evictions++;
    }
}

/* Holds the key's entry: a finished one, or a new one with no value, which the caller must build. */
static wg_memo_entry *find_or_begin(wg_memo *memo, wg_memo_key key, wg_memo_use use)
{
    pthread_mutex_lock(&memo->mutex);
    wg_memo_entry **place;
    while (*(place = place_of(memo, key)) && !(*place)->value)
        pthread_cond_wait(&memo->build_ended, &memo->mutex);
    wg_memo_entry *entry = *place;
    if (entry) {
        atomic_fetch_add(&entry->holders, 1);
        memo->queues[entry->use].bytes -= entry->bytes;
        entry->use = use > entry->use ? use : entry->use;
        memo->queues[entry->use].bytes += entry->bytes;
        wg_list_push(&memo->queues[entry->use].by_use, &entry->by_use);
        memo->stats.hits++;
    } else if ((entry = malloc(sizeof *entry))) {
        *entry = (wg_memo_entry){.key = key, .holders = 1, .bytes = sizeof *entry, .use = use};
        *place = entry;
    }
    pthread_mutex_unlock(&memo->mutex);
    return entry;
}

/* With no value the entry leaves the memo, and whoever waits for it tries in turn. */
static void end_build(wg_memo *memo, wg_memo_entry *entry, const void *value)
{
    wg_link dropped;
    wg_list_init(&dropped);
    pthread_mutex_lock(&memo->mutex);
    if (value) {
        entry->value = value;
        atomic_fetch_add(&entry->holders, 1);
        wg_list_push(&memo->queues[entry->use].by_use, &entry->by_use);
        memo->queues[entry->use].bytes += entry->bytes;
        memo->stats.entries++;
        memo->stats.bytes += entry->bytes;
        memo->stats.builds++;
        make_room(memo, &dropped);
        if (memo->stats.entries > memo->bucket_count / 2)
            double_buckets(memo);
    } else {
        *place_of(memo, entry->key) = entry->next_in_bucket;
    }
    pthread_mutex_unlock(&memo->mutex);
    pthread_cond_broadcast(&memo->build_ended);
    release_all(&dropped);
}

wg_memo_entry *wg_memo_acquire(wg_memo *memo, wg_memo_key key, wg_memo_use use, wg_memo_builder *build,
                               const void *context)
{
    wg_memo_entry *entry = find_or_begin(memo, key, use);
    if (!entry || entry->value)
        return entry;
    const void *value = build(context, key, entry);
    end_build(memo, entry, value);
    if (value)
        return entry;
    wg_memo_release(entry);
    return NULL;
}

const void *wg_memo_value(const wg_memo_entry *entry)
{
    return entry->value;
}

void *wg_memo_alloc(wg_memo_entry *entry, size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 2)
        return NULL;
    piece *part = calloc(1, sizeof *part + size);
    if (!part)
        return NULL;
    part->next = entry->pieces;
    entry->pieces = part;
    entry->bytes += sizeof *part + size;
    return part->bytes;
}

wg_memo_stats wg_memo_stats_of(wg_memo *memo)
{
    pthread_mutex_lock(&memo->mutex);
    wg_memo_stats stats = memo->stats;
    pthread_mutex_unlock(&memo->mutex);
    return stats;
}
